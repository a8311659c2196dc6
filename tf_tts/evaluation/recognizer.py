"""Word errors in Whisper's transcription of a clip."""

import numpy as np
import soxr

from tf_tts.data.cues import text_of
from tf_tts.data.recognition import recognizer as whisper
from tf_tts.text.normalize import plain_words


class WordErrorCounter:
    def __init__(self, model: str, language: str, sample_rate: int) -> None:
        whisper.require_recognizer("--recognizer", extra="wer")
        self._whisper, self._language, self._rate = whisper.Recognizer(model, language), language, sample_rate

    def __call__(self, audio: np.ndarray, text: str) -> dict[str, str | int]:
        """The keys are those of evaluation.json."""
        from rapidfuzz.distance import Levenshtein  # it is in the extra

        samples = np.pad(soxr.resample(audio, self._rate, whisper.RATE), whisper.RATE // 10)
        transcript = text_of(self._whisper(samples[: whisper.WINDOW_SECONDS * whisper.RATE]))
        wanted = plain_words(text, self._language)
        errors = Levenshtein.distance(wanted, plain_words(transcript, self._language))
        return {"heard": transcript, "word_errors": errors, "words": len(wanted)}
