"""Takes in which each word is a tone of its own, and a recogniser that hears them, so that tests know every time."""

import numpy as np
import soundfile

from tf_tts.data.cues import TranscribedWord

RATE = 16000
SENTENCES = [
    "The harbour lay quiet under fog.",
    "Nobody expected seven ships before morning.",
    "Their captains argued, shouted, and finally dropped anchor.",
    "A lighthouse keeper counted every lamp twice.",
    "Breakfast came cold that Thursday.",
    "Children gathered along the wooden pier.",
]
VOCABULARY = sorted({*" ".join(SENTENCES).split(), "Sorry,", "wrong", "page."})
_LOWEST, _STEP, _HOP = 300, 100, 160


def say(text, pause=0.8, between=0.04):
    """The audio, and each word with its times. A long word has a stop consonant's silence in its middle."""
    parts, words = [np.zeros(RATE // 2)], []
    for word in text.split():
        start, length = sum(map(len, parts)) / RATE, (len(word) + 1) * 6 * _HOP
        tone = 0.3 * np.sin(2 * np.pi * (_LOWEST + _STEP * VOCABULARY.index(word)) * np.arange(length) / RATE)
        tone[length // 2 - 6 * _HOP : length // 2 + 6 * _HOP] *= len(word) < 8
        parts += [tone, np.zeros(round(RATE * {".": pause, ",": max(0.16, between)}.get(word[-1], between)))]
        words.append(TranscribedWord(word, start, start + length / RATE))
    audio = np.concatenate(parts)
    return audio + np.random.default_rng(0).normal(0, 1e-3, len(audio)), words


def write_take(path, sentences=SENTENCES, **pauses):
    audio, words = say(" ".join(sentences), **pauses)
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, audio, RATE)
    return words


class ToneRecognizer:
    windows = 0

    def __init__(self, model, language):
        self.model, self.language = model, language or "en"

    def settle_language(self, speech):
        pass

    def holds_speech(self, audio):
        return True

    def __call__(self, audio):
        assert len(audio) <= 30 * RATE
        ToneRecognizer.windows += 1
        spectra = np.abs(np.fft.rfft(audio[: len(audio) // _HOP * _HOP].reshape(-1, _HOP)))
        words = []
        for frame in np.flatnonzero(spectra.max(axis=1) > 0.18 * _HOP):
            text = " " + VOCABULARY[spectra[frame].argmax() - _LOWEST // _STEP]
            start = words.pop().start if words and words[-1].text == text else frame / 100
            words.append(TranscribedWord(text, start, (frame + 1) / 100, 0.2 if text == " Thursday." else 0.9))
        return words
