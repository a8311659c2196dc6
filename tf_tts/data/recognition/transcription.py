"""Transcribing many pieces of speech. Whisper takes as long over 3 s as over 30, so they go several to a window."""

import contextlib
import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tf_tts.data.cues import TranscribedWord
from tf_tts.data.recognition.recognizer import RATE, WINDOW_SECONDS, Recognizer
from tf_tts.store.line_files import JsonLines
from tf_tts.store.ownership import OwnFiles

LONGEST_SECONDS = WINDOW_SECONDS - 2
_GAP, _LEAD = np.zeros(RATE // 2, np.float32), np.zeros(RATE // 5, np.float32)
_JOURNAL = ".heard.jsonl"


class Piece(NamedTuple):
    audio: np.ndarray  # float32 [samples] at `RATE`, of `LONGEST_SECONDS` at most
    # Among others, Whisper passes over what is said twice. A piece whose words fail this is transcribed alone.
    accepts: Callable[[Sequence[TranscribedWord]], bool]


class Journal:
    """Each piece's words, by its hash. It is kept until the work is done, so that an interrupted command can go on."""

    def __init__(self, own: OwnFiles) -> None:
        own.claim(_JOURNAL)
        self._own, self._file = own, JsonLines(own.path(_JOURNAL))
        self.words: dict[str, list[TranscribedWord]] = {}
        for window in self._file.stored:
            with contextlib.suppress(ValueError, TypeError):  # what another release wrote is transcribed again
                self.words |= {key: [TranscribedWord(*word) for word in words] for key, words in window}

    def add(self, words: dict[str, list[TranscribedWord]]) -> None:
        self._file.append(list(words.items()))
        self._file.flush()

    def remove(self) -> None:
        self._own.remove([_JOURNAL])


def _windows(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    window: list[Piece] = []
    for piece in pieces:
        if window and sum(len(each.audio) + len(_GAP) for each in (*window, piece)) > LONGEST_SECONDS * RATE:
            yield window
            window = []
        window.append(piece)
    if window:
        yield window


def _transcribe_together(recognizer: Recognizer, pieces: Sequence[Piece]) -> list[list[TranscribedWord]]:
    levelled = [piece.audio * (0.5 / max(np.abs(piece.audio).max(), 1e-4)) for piece in pieces]
    audio = np.concatenate([_LEAD, *(part for each in levelled for part in (each, _GAP))], dtype=np.float32)
    lengths = np.array([len(piece.audio) for piece in pieces]) / RATE
    starts = len(_LEAD) / RATE + np.cumsum([0, *(lengths[:-1] + len(_GAP) / RATE)])
    words: list[list[TranscribedWord]] = [[] for _ in pieces]
    for word in recognizer(audio):
        # Whisper often starts a word in the pause before it, so its end says more.
        overlaps = np.minimum(word.end, starts + lengths) - np.maximum(max(word.start, word.end - 0.6), starts)
        start = float(starts[index := int(np.argmax(overlaps))])
        words[index].append(word._replace(start=round(word.start - start, 3), end=round(word.end - start, 3)))
    return words


def _transcribe_window(recognizer: Recognizer, window: Sequence[Piece]) -> list[list[TranscribedWord]]:
    spoken = {index: piece for index, piece in enumerate(window) if recognizer.holds_speech(piece.audio)}
    words = dict(zip(spoken, _transcribe_together(recognizer, list(spoken.values())) if spoken else (), strict=True))
    for index, piece in spoken.items():
        if len(spoken) > 1 and not piece.accepts(words[index]):
            (words[index],) = _transcribe_together(recognizer, [piece])
    return [words.get(index, []) for index in range(len(window))]


def transcribe_pieces(
    recognizer: Recognizer, pieces: Iterable[Piece], journal: Journal
) -> Iterator[list[TranscribedWord]]:
    """The words of each piece, timed from its start. It holds one window of audio at a time."""
    setup = f"{recognizer.model} {recognizer.language}".encode(errors="replace")
    for window in _windows(pieces):
        keys = [hashlib.sha256(setup + piece.audio.tobytes()).hexdigest()[:32] for piece in window]
        if all(key in journal.words for key in keys):
            yield from (journal.words[key] for key in keys)
            continue
        words = _transcribe_window(recognizer, window)
        journal.add(dict(zip(keys, words, strict=True)))
        yield from words
