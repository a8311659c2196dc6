"""The passages of takes, with the words that a recogniser finds in them."""

import functools
import itertools
from collections.abc import Iterator, Sequence

import numpy as np
import tqdm

from tf_tts.data.cues import TranscribedWord
from tf_tts.data.recognition.recognizer import RATE, WINDOW_SECONDS, Recognizer
from tf_tts.data.recognition.transcription import LONGEST_SECONDS, Journal, Piece, transcribe_pieces
from tf_tts.data.takes.flagging import misfit
from tf_tts.data.takes.phrasing import divide, of_words
from tf_tts.data.takes.settings import CutSettings
from tf_tts.data.takes.take import MARGIN_SECONDS, Passage, Take


def _shifted(words: Sequence[TranscribedWord], seconds: float) -> list[TranscribedWord]:
    return [word._replace(start=word.start + seconds, end=word.end + seconds) for word in words]


def settle_language(recognizer: Recognizer, takes: Sequence[Take]) -> None:
    """By the first half minute of speech."""
    sample: list[np.ndarray] = [np.zeros(1, np.float32)]
    for take in takes:
        for audio in take.read_mono(map(take.with_margins, take.stretches(0.5, 0, WINDOW_SECONDS)), RATE):
            sample.append(audio)
            if sum(map(len, sample)) >= WINDOW_SECONDS * RATE:
                return recognizer.settle_language(np.concatenate(sample))
    return recognizer.settle_language(np.concatenate(sample))


def transcribe(
    takes: Sequence[Take], recognizer: Recognizer, settings: CutSettings, journal: Journal
) -> Iterator[list[Passage]]:
    """For each take in turn. Short takes share the recogniser's windows."""
    stretches = [take.stretches(settings.min_pause, 0, LONGEST_SECONDS - 2 * MARGIN_SECONDS) for take in takes]

    def worded(take: Take, stretch: Passage, words: Sequence[TranscribedWord]) -> Passage:
        return of_words(stretch.start, stretch.end, _shifted(words, take.with_margins(stretch)[0]))

    def accepts(take: Take, stretch: Passage, words: Sequence[TranscribedWord]) -> bool:
        return bool(words) and not misfit(take, worded(take, stretch, words), recognizer.language)

    pieces = (
        Piece(audio, functools.partial(accepts, take, stretch))
        for take, own in zip(takes, stretches, strict=True)
        for stretch, audio in zip(own, take.read_mono(map(take.with_margins, own), RATE), strict=True)
    )
    transcriptions = transcribe_pieces(recognizer, pieces, journal)
    total = sum(round(stretch.end - stretch.start) for stretch in itertools.chain(*stretches))
    with tqdm.tqdm(desc="transcribe", total=total, unit="s", disable=None) as progress:
        for take, own in zip(takes, stretches, strict=True):
            passages = []
            for stretch, words in zip(own, transcriptions, strict=False):
                passages += divide(take, worded(take, stretch, words), settings.max_seconds)
                progress.update(round(stretch.end - stretch.start))
            yield [
                each if any(map(str.isalnum, each.text)) else each._replace(left_out="No words were heard.")
                for each in passages
            ]
