"""The voices that the module offers, and the choice among them. Each is loaded when it first speaks."""

import contextvars
import logging
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from tf_tts.backends.litert.model import concurrent_calls
from tf_tts.desktop.settings import ClientSettings
from tf_tts.loading import can_run, load_engine
from tf_tts.packs.finding import VoiceChoice
from tf_tts.packs.given_voices import is_clip, paths_by_name
from tf_tts.packs.optional import remedy_for
from tf_tts.packs.pack import Pack
from tf_tts.runtime.casting import ListedVoice, OtherVoices
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.once import once
from tf_tts.text.tags import canonical, closeness, stated_language

log = logging.getLogger(__name__)

DEFAULT_TYPE = "male1"  # which the daemon sends when a client has chosen none


class _Source(NamedTuple):
    pack: Pack
    clip: Path | None = None
    speaker: str | None = None


def _sources(name: str, path: str, choice: VoiceChoice) -> Iterator[tuple[str, _Source]]:
    """The voice, and NAME/SPEAKER for each speaker if it has several."""
    if is_clip(path):
        yield name, _Source(choice._replace(checkpoint="latest", reference=True).find_alone(can_run), Path(path))
        return
    pack = choice._replace(voice=path).find_alone(can_run)
    yield name, _Source(pack)
    if len(speakers := pack.card.speakers.names) > 1:
        yield from ((f"{name}/{speaker}", _Source(pack, speaker=speaker)) for speaker in speakers)


def _listed(name: str, source: _Source) -> ListedVoice:
    card = source.pack.card
    assert card.text
    return ListedVoice(name, canonical(card.text.language), card.gender)


class Voices:
    def __init__(self, paths: Mapping[str, str], choice: VoiceChoice, *, strict: bool = False) -> None:
        """With no `paths`, all that are listed. Unless it is `strict`, it logs a voice's fault and does without it."""
        self._choice, self._strict = choice, strict
        given = self._find(paths)
        self._user_chose, self._sources = bool(given), given or self._find(paths_by_name(()))
        self.listed = [_listed(name, source) for name, source in self._sources.items()]
        with concurrent_calls(1):  # voices that are loaded in this context share their models
            context = contextvars.copy_context()
        self.engine = once(lambda name: context.run(self._load_or_stand_in, name))

    def choose(self, settings: ClientSettings) -> str:
        """By name, or else by language and then by type. The first voice's language stands in for one that has none."""
        if named := next((name for name in self._sources if name.lower() == settings.synthesis_voice.lower()), None):
            return named
        language = stated_language(settings.language)
        if not any(closeness(language, voice.language) for voice in self.listed):
            language = self.listed[0].language
        voices = [voice for voice in self.listed if closeness(language, voice.language)]
        # The daemon's own defaults, for the type and for the region, must not hide the first voice that the user gave.
        if self._user_chose and settings.voice.lower() in ("", DEFAULT_TYPE):
            return str(voices[0].name)
        voices.sort(key=lambda voice: -closeness(language, voice.language))
        if not (kind := re.search(r"(female|male)([1-3]?)", settings.voice.lower())):
            return str(voices[0].name)
        voices = [voice for voice in voices if voice.gender == kind[1]] or voices
        return str(voices[(int(kind[2] or 1) - 1) % len(voices)].name)

    @property
    def can_use_lexicon(self) -> bool:
        return any(source.pack.takes_lexicon for source in self._sources.values())

    def _find(self, paths: Mapping[str, str]) -> dict[str, _Source]:
        found: dict[str, _Source] = {}
        for name, path in paths.items():
            try:
                found.update(_sources(name, path, self._choice))
            except Exception as error:
                if self._strict:
                    raise
                log.warning("The voice %s is left out. %s", name, error)
        return {re.sub(r"\s", "_", name): source for name, source in found.items()}  # clients' commands split at spaces

    def _load_or_stand_in(self, name: str) -> Engine:
        try:
            return self._load(self._sources[name], self._choice)
        except Exception as error:
            if self._strict:
                raise
            log.warning("Cannot load %s, so a built-in voice speaks for it. %s", name, error)
            return self._load(_Source(VoiceChoice().find_alone(can_run)), VoiceChoice())

    def _load(self, source: _Source, choice: VoiceChoice) -> Engine:
        pack, clip, speaker = source
        if not pack.takes_lexicon:
            choice = choice._replace(lexicon=None)
        others = OtherVoices(lambda: self.listed, self.engine, remedy_for)
        engine = load_engine(choice.complete(pack, can_run), others=others)
        if clip:
            return engine.as_speaker(engine.speakers.of_clips([clip]))
        return engine.as_speaker(engine.speakers.vector(speaker)) if speaker else engine
