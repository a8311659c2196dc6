"""What a voice gives back."""

import dataclasses
import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import soxr

from tf_tts.audio.encoders import encode
from tf_tts.audio.files import to_bytes
from tf_tts.audio.formats import format_for, subtype_of
from tf_tts.audio.settings import AudioSettings
from tf_tts.runtime.limiter import limit
from tf_tts.runtime.options import require_type
from tf_tts.store.output_files import write_whole

_SILENCE_FRAMES = 1000  # in one part


class Word(NamedTuple):
    text: str  # as it was written
    start: float  # in seconds, from the start of the whole text
    end: float


@dataclasses.dataclass(frozen=True)
class Speech:
    audio: np.ndarray  # float32 [samples], within -1 and 1
    sample_rate: int
    mel: np.ndarray  # float32 [frames, mels]
    alignments: tuple[np.ndarray, ...] = ()  # one [steps, symbols] for each sentence
    truncated: bool = False  # whether a sentence ran to the decoder's cap
    words: tuple[Word, ...] = ()
    dropped: tuple[str, ...] = ()  # the words, as written, that the decoder gave no time
    voice: str | None = None  # who says a part, where it is not the main voice

    def save(self, path: str | os.PathLike[str], *, encoding: str | None = None) -> None:
        """Writes the type of file that the extension names, such as .wav, .flac, .mp3, .m4b or .ulaw.

        A .wav file may have the `encoding` "mulaw" or "alaw".
        """
        require_type("path", path, (str, os.PathLike), "a string or a Path")
        write_whole(os.fspath(path), encode(self.audio, format_for(os.fspath(path), encoding), self.sample_rate))

    def to_bytes(self, encoding: str = "pcm") -> bytes:
        """The samples with no header: 16 bits, little-endian, for "pcm", or 8 for "mulaw" and "alaw"."""
        return to_bytes(self.audio, subtype_of(encoding))


def join(parts: Iterable[Speech]) -> Speech:
    parts = list(parts)
    return Speech(
        np.concatenate([part.audio for part in parts]),
        parts[0].sample_rate,
        np.concatenate([part.mel for part in parts]),
        tuple(alignment for part in parts for alignment in part.alignments),
        any(part.truncated for part in parts),
        tuple(word for part in parts for word in part.words),
        tuple(word for part in parts for word in part.dropped),
    )


def delayed(speech: Speech, seconds: float) -> Speech:
    """With its words' times counted from so much earlier."""
    words = tuple(Word(text, round(start + seconds, 3), round(end + seconds, 3)) for text, start, end in speech.words)
    return dataclasses.replace(speech, words=words)


def _silent_mel(frames: int, audio: AudioSettings) -> np.ndarray:
    return np.full((frames, audio.mel_bins), audio.silence, np.float32)


def silence(seconds: float, audio: AudioSettings, rate: int) -> Iterator[Speech]:
    """Whole frames of `audio`, as samples at `rate`."""
    for left in range(round(seconds * audio.frames_per_second), 0, -_SILENCE_FRAMES):
        frames = min(left, _SILENCE_FRAMES)
        samples = round(frames * audio.hop_size * rate / audio.sample_rate)
        yield Speech(np.zeros(samples, np.float32), rate, _silent_mel(frames, audio))


def at_audio_settings(speech: Speech, audio: AudioSettings) -> Speech:
    """Another voice's sentence, resampled to whole frames of ours. Its mel means nothing here, so it is silence."""
    samples = soxr.resample(speech.audio, speech.sample_rate, audio.sample_rate)
    samples = limit(np.pad(samples, (0, -len(samples) % audio.hop_size)).reshape(-1, audio.hop_size)).ravel()
    mel = _silent_mel(len(samples) // audio.hop_size, audio)
    return dataclasses.replace(speech, audio=samples, sample_rate=audio.sample_rate, mel=mel)
