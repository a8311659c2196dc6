"""Finding the clips whose transcripts are not what is said."""

import functools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tf_tts.data.cues import TranscribedWord, text_of
from tf_tts.data.recognition.comparison import Comparison, compare
from tf_tts.data.recognition.recognizer import RATE, Recognizer
from tf_tts.data.recognition.transcription import LONGEST_SECONDS, Journal, Piece, transcribe_pieces


def check_transcripts(
    recognizer: Recognizer, texts: Sequence[str], clips: Iterable[np.ndarray], journal: Journal
) -> Iterator[Comparison | None]:
    """`clips` are float32 [samples] at `RATE`. One that is too long for Whisper gives None."""
    too_long: set[int] = set()

    def compared(text: str, words: Sequence[TranscribedWord]) -> Comparison:
        return compare(text, text_of(words), recognizer.language)

    def accepts(text: str, words: Sequence[TranscribedWord]) -> bool:
        return not compared(text, words).match

    def pieces() -> Iterator[Piece]:
        for index, (text, clip) in enumerate(zip(texts, clips, strict=True)):
            if len(clip) > LONGEST_SECONDS * RATE:
                too_long.add(index)
                clip = np.zeros(1, np.float32)
            yield Piece(clip, functools.partial(accepts, text))

    transcriptions = transcribe_pieces(recognizer, pieces(), journal)
    for index, (text, words) in enumerate(zip(texts, transcriptions, strict=True)):
        yield None if index in too_long else compared(text, words)
