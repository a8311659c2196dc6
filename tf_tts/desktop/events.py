"""From a message to its events: audio, with each index mark at the moment of its word."""

import collections
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from tf_tts.audio.files import to_pcm
from tf_tts.desktop.message import Message, parse_message
from tf_tts.desktop.naming import key_name, with_names
from tf_tts.desktop.protocol import Audio, Event, IndexMark, SoundIcon
from tf_tts.desktop.settings import ClientSettings
from tf_tts.desktop.voices import Voices
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.speech import join
from tf_tts.text.documents.form import Paragraph, Part, TextSpan
from tf_tts.text.front_end import Segment, with_pauses
from tf_tts.text.languages import language_for

SOUND_ICONS = Path("/usr/share/sounds/sound-icons")  # where the daemon's other modules look too
_CHUNK_SECONDS = 0.05  # the daemon stops or pauses only between two chunks


def events_of(command: str, text: str, settings: ClientSettings, voices: Voices) -> Iterator[Event]:
    """`command` is SPEAK, CHAR, KEY or SOUND_ICON."""
    message = parse_message(text) if command == "SPEAK" else Message([], [], "", text)
    engine = voices.engine(voices.choose(settings._replace(language=message.language or settings.language)))
    names = language_for(engine.front_end.language).character_names
    parts: Iterable[Part]
    if command == "SOUND_ICON":
        if icon := _icon(text):
            yield icon
        parts = [] if icon else [Paragraph((TextSpan(text.replace("_", " ").replace("-", " ")),))]
    elif message.character:
        is_capital = len(message.character) == 1 and message.character.isupper()
        if icon := _icon("capital") if is_capital and settings.cap_let_recogn == "icon" else None:
            yield icon
        name = key_name(message.character, names, capitals=settings.cap_let_recogn != "none" and not icon)
        parts = [Paragraph((TextSpan(f"{name}."),))]
    else:
        parts = (with_names(part, names, settings) if isinstance(part, Paragraph) else part for part in message.parts)
    yield from _MarkedSpeech(message, engine, settings).events(parts)


def _icon(name: str) -> SoundIcon | None:
    path = SOUND_ICONS / name
    return SoundIcon(str(path)) if path.name == name and os.path.isfile(path) else None


class _MarkedSpeech:
    def __init__(self, message: Message, engine: Engine, settings: ClientSettings) -> None:
        self._written, self._marks = message.written, collections.deque(message.marks)
        self._engine, self._options, self._gain = engine, settings.options(shifts=engine.vocoder.shifts), settings.gain
        self._place = 0  # in the written text, where the last sentence ended

    def events(self, parts: Iterable[Part]) -> Iterator[Event]:
        read = (each for part in parts for each in self._engine.read_parts([part], self._options).parts)
        for part in with_pauses(read, self._options.sentence_pause):
            if isinstance(part, Segment):
                yield from self._sentence(part)
            else:
                for speech in self._engine.speak([part], self._options):
                    yield from self._chunks(speech.audio)
        yield from self._marks_before(len(self._written) + 1)

    def _sentence(self, segment: Segment) -> Iterator[Event]:
        yield from self._marks_before(self._place + 1)
        end = self._place
        for word in segment.words:
            end = self._end_of(word.written, end)
        if self._marks and self._marks[0].offset < end:  # words are timed only once their sentence is whole
            speech, sent = join(self._engine.speak([segment], self._options)), 0
            for text, start, _ in speech.words:
                self._place = self._end_of(text, self._place)
                if marks := list(self._marks_before(self._place)):
                    sample = max(round(start * speech.sample_rate), sent)
                    yield from self._chunks(speech.audio[sent:sample])
                    yield from marks
                    sent = sample
            yield from self._chunks(speech.audio[sent:])
        else:
            for speech in self._engine.speak([segment], self._options, early=True):
                yield from self._chunks(speech.audio)
        self._place = end
        yield from self._marks_before(end)
        while self._marks and self._marks[0].offset == end and self._marks[0].before_pause:
            yield IndexMark(self._marks.popleft().name)

    def _end_of(self, word: str, start: int) -> int:
        """By a search, since a stretch of text that has no sound has no words either."""
        found = self._written.find(joined := "".join(word.split()), start)
        return start if found < 0 else found + len(joined)

    def _marks_before(self, offset: int) -> Iterator[IndexMark]:
        while self._marks and self._marks[0].offset < offset:
            yield IndexMark(self._marks.popleft().name)

    def _chunks(self, audio: np.ndarray) -> Iterator[Audio]:
        pcm, rate = to_pcm(audio * self._gain), self._engine.audio.sample_rate
        size = round(_CHUNK_SECONDS * rate)
        return (Audio(pcm[start : start + size], rate) for start in range(0, len(pcm), size))
