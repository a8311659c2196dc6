"""The voices that a server was started with, and its clones. A request can only choose among these, by name."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from tf_tts.errors import UserError
from tf_tts.loading import can_run, load_engine
from tf_tts.packs.finding import VoiceChoice
from tf_tts.packs.optional import command_in_checkout, pack_for
from tf_tts.packs.pack import Pack
from tf_tts.runtime.casting import ListedVoice, OtherVoices, best_voice
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.serving.clones import PREFIX, Clones
from tf_tts.text.documents.form import Paragraph, TextSpan
from tf_tts.text.language_id import language_name
from tf_tts.text.languages import language_for
from tf_tts.text.tags import stated_language

_CLONED = "Cloned from a clip."


class ServedVoice(NamedTuple):
    name: str
    engine: Engine
    description: str
    gender: str

    def as_default(self) -> "ServedVoice":
        """For a request that names none of ours, whose SSML may then ask for another language."""
        return self._replace(engine=dataclasses.replace(self.engine, is_default=True))


def _remedy(language: str) -> str:
    """A client is not told this machine's paths."""
    remedy = "Whoever runs the server can add such a voice to those that it starts with."
    folder = pack_for(language)
    return f"{remedy} They can install one with `{command_in_checkout(folder)}`." if folder else remedy


class VoiceTable:
    def __init__(self, packs: Mapping[str, Pack | Path], cloning: VoiceChoice) -> None:
        """A path is that of a clip, for the `cloning` voice."""

        others = OtherVoices(self._listed, lambda name: self.voices[name].engine, _remedy)

        def served(name: str, pack: Pack | Path) -> ServedVoice:
            if isinstance(pack, Path):
                return ServedVoice(name, self.clones.engine_for(pack), _CLONED, "")
            return ServedVoice(name, load_engine(pack, others=others), pack.card.description, pack.card.gender)

        self.clones = Clones(lambda: load_engine(cloning.find(can_run), others=others))
        self.voices: dict[str, ServedVoice] = {name: served(name, pack) for name, pack in packs.items()}
        self.default = next(iter(self.voices.values()))

    def _listed(self) -> list[ListedVoice]:
        return [ListedVoice(name, each.engine.front_end.language, each.gender) for name, each in self.voices.items()]

    def for_language(self, language: str) -> ServedVoice:
        if not (best := best_voice(self._listed(), language)):
            raise UserError(f"No voice here speaks {language_name(language[:40])}. {_remedy(language)}")
        voice = self.voices[str(best.name)]
        return voice._replace(engine=dataclasses.replace(voice.engine, language=stated_language(language)))

    def warm_up(self) -> None:
        """Loads and compiles all that the first request would have to wait for."""
        for voice in self.voices.values():
            texts = language_for(voice.engine.front_end.language).warm_up_texts
            voice.engine.read_parts([Paragraph((TextSpan(text),)) for text in texts], SynthesisOptions())
            voice.engine.sample(SynthesisOptions())

    def like(self, wanted: str) -> ServedVoice | None:
        """The voice of that name, or the first of that gender."""
        return self.voices.get(wanted) or next((each for each in self.voices.values() if each.gender == wanted), None)

    def named(self, name: str | None) -> ServedVoice:
        if name is not None and name not in self.voices:
            if name.startswith(PREFIX):  # its own name is a secret, and must stay out of the log and the metrics
                return ServedVoice("clone", self.clones.named(name), _CLONED, "")
            raise UserError(f"There is no voice named {name[:80]!r}. Choose from: {', '.join(self.voices)}.")
        return self.default.as_default() if name is None else self.voices[name]
