"""Whisper, through faster-whisper: from up to 30 s of speech to its words and their times."""

import logging

import numpy as np

from tf_tts.cores import usable_cores
from tf_tts.data.cues import TranscribedWord
from tf_tts.dependencies import import_extra
from tf_tts.errors import UserError
from tf_tts.text.symbols import ENGLISH, without_region

log = logging.getLogger(__name__)

DEFAULT_MODEL = "openai/whisper-small"
RATE, WINDOW_SECONDS = 16000, 30
_SURE = 0.9  # of a language. Whisper is less sure of a few words, or of an accent, and is then often wrong.
_TOKENS_A_SECOND = 15  # more than anyone says, in any script: it stops a loop
_WHISPER_CODES = {"nb": "no", "jv": "jw", "fil": "tl", "cmn": "zh"}


def require_recognizer(purpose: str, extra: str = "transcribe") -> None:
    for module in ("faster_whisper", "rapidfuzz", "safetensors"):
        import_extra(module, extra, purpose)


class Recognizer:
    def __init__(self, model: str, language: str) -> None:
        """With no `language`, `settle_language` finds it."""
        import faster_whisper

        from tf_tts.data.recognition.model_files import find_model

        try:
            self._whisper = faster_whisper.WhisperModel(
                str(find_model(model)), device="cpu", compute_type="int8", cpu_threads=min(usable_cores(), 8)
            )
        except (RuntimeError, ValueError) as error:
            raise UserError(f"Cannot load --recognizer={model} ({error}). Fetch or copy it again.") from error
        self.model, self.language = model, language
        if language and self._code not in (known := self._whisper.supported_languages):
            raise UserError(f"--recognizer={model} has no --language={language}. It has: {' '.join(sorted(known))}.")

    @property
    def _code(self) -> str:
        return _WHISPER_CODES.get(code := without_region(self.language), code)

    def settle_language(self, speech: np.ndarray) -> None:
        """Told the wrong language, Whisper translates, and its text looks as good as any."""
        heard, probability = ENGLISH, 0.0
        if len(self._whisper.supported_languages) > 1:
            heard, probability, _ = self._whisper.detect_language(speech)
        if not self.language:
            self.language = heard if probability >= _SURE else ENGLISH
            log.info("Taking the speech to be in --language=%s.", self.language)
        elif heard != self._code and probability >= _SURE:
            log.warning("The speech sounds like --language=%s, not %s. Check what is written.", heard, self.language)

    def holds_speech(self, audio: np.ndarray) -> bool:
        """Given a cough or a door, Whisper makes up a sentence."""
        from faster_whisper.vad import get_speech_timestamps

        return bool(get_speech_timestamps(np.pad(audio, RATE // 4)))

    def __call__(self, audio: np.ndarray) -> list[TranscribedWord]:
        """`audio` is float32 [samples] at `RATE`."""
        segments, _ = self._whisper.transcribe(
            audio,
            language=self._code,
            temperature=0,
            without_timestamps=True,
            word_timestamps=True,
            no_speech_threshold=None,
            max_new_tokens=min(20 + _TOKENS_A_SECOND * len(audio) // RATE, 440),
        )
        # The first segment is of all of the audio. Later ones are what it imagines after the last word.
        first = next(iter(segments), None)
        words = first.words if first else []
        return [
            TranscribedWord(each.word, float(each.start), float(each.end), float(each.probability)) for each in words
        ]
