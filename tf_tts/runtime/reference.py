"""From reference clips to the vector that a cloning voice takes, or to a message that says why they will not do."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tf_tts.audio.recordings import Upload
from tf_tts.errors import UserError
from tf_tts.runtime.embedder import MAX_SECONDS, SPARE_SECONDS, Embedder, read_waveform, unit_mean
from tf_tts.runtime.frames import Function

MIN_SECONDS, _MIN_SPEECH_SECONDS = 5.0, 2.0
_SILENT_PEAK, _SILENT_SHARE, _LEVEL = 1e-3, 1e-3, 0.05  # the second is of a clip's loudest moment
_MARGIN_SECONDS = 0.25  # of a pause, kept beside speech
# Chosen on held-out readers in simulated rooms, and on music, as docs/results.md says.
_LEAST_CLARITY, _LEAST_LIKENESS = 1.15, 0.35  # the first is less the steadiness
_WINDOW_SECONDS, _WINDOWS = 1.6, (12, 60)
_REMEDY = "Give about 15 s of one person talking."


class Reference(NamedTuple):
    waveform: np.ndarray  # its clips in turn, at the encoder's rate and at one level, with no long pauses
    seconds: float
    embedding: np.ndarray
    profile: np.ndarray

    @property
    def vector(self) -> np.ndarray:
        return np.concatenate([self.embedding, self.profile])


def analyse(clips: Sequence[Path | Upload], embedder: Embedder, analyser: Function) -> Reference:
    """The `analyser` gives a waveform's `profile`, and the shares of the `sounds` [steps, sounds], pause first."""
    waveform, rate, name = _read(clips, embedder.sample_rate), embedder.sample_rate, _name(clips)
    outputs = analyser({"waveform": waveform})
    is_speech = outputs["sounds"][:, 0] < 0.5
    if (seconds := is_speech.mean() * len(waveform) / rate) < _MIN_SPEECH_SECONDS:
        raise UserError(f"{name} has {seconds:.1f} s of speech, which is too little. {_REMEDY}")
    if len(shorter := _without_long_pauses(waveform, is_speech, rate)) < len(waveform):
        waveform, outputs = shorter, analyser({"waveform": shorter})
        is_speech = outputs["sounds"][:, 0] < 0.5
    if clarity(outputs["sounds"][is_speech, 1:]) - steadiness(waveform, rate) < _LEAST_CLARITY:
        raise UserError(f"{name} sounds like music or noise, or like speech that is lost in them. {_REMEDY}")
    if likeness_within(_kept(waveform, is_speech), embedder) < _LEAST_LIKENESS:
        raise UserError(f"{name} seems to have several people in it, or parts that sound very unlike. {_REMEDY}")
    return Reference(waveform, len(waveform) / rate, embedder.of_waveform(waveform)[0], outputs["profile"])


def _name(clips: Sequence[Path | Upload]) -> str:
    return str(clips[0]) if len(clips) == 1 else f"The reference ({', '.join(map(str, clips))})"


def _read(clips: Sequence[Path | Upload], rate: int) -> np.ndarray:
    waveforms, seconds = [], 0.0
    for clip in clips:
        waveform = read_waveform(clip, rate)
        if not len(waveform) or np.ptp(waveform) < 2 * _SILENT_PEAK:
            raise UserError(f"{clip} is silent. Check the microphone, and record it again.")
        if (seconds := seconds + len(waveform) / rate) > MAX_SECONDS + SPARE_SECONDS:
            raise UserError(f"{_name(clips)} lasts over the limit of {MAX_SECONDS:g} s in all. Give fewer clips.")
        levels = np.array([part.std() for part in np.array_split(waveform, max(50 * len(waveform) // rate, 1))])
        waveform = _without_long_pauses(waveform, levels >= _SILENT_SHARE * levels.max(), rate)
        waveforms.append((waveform - waveform.mean()) * (_LEVEL / waveform.std()))
    if seconds < MIN_SECONDS - SPARE_SECONDS:
        raise UserError(f"{_name(clips)} is too short: it lasts {seconds:.1f} s, under {MIN_SECONDS:g}. {_REMEDY}")
    return np.concatenate(waveforms)


def _kept(waveform: np.ndarray, keep: np.ndarray) -> np.ndarray:
    """`keep` has a bool for each of some equal steps."""
    return waveform[keep[np.arange(len(waveform)) * len(keep) // len(waveform)]]


def _without_long_pauses(waveform: np.ndarray, is_sound: np.ndarray, rate: int) -> np.ndarray:
    """The models learned from clips that have none."""
    reach = round(_MARGIN_SECONDS * rate * len(is_sound) / len(waveform))
    return _kept(waveform, np.convolve(is_sound, np.ones(2 * reach + 1))[reach : reach + len(is_sound)] > 0)


def clarity(sounds: np.ndarray) -> float:
    """Of shares [steps, sounds], in nats: high if each step is plainly one sound, and they are many different ones."""

    def entropy(shares: np.ndarray) -> float:
        return float(-np.mean(np.sum(shares * np.log(shares + 1e-9), axis=-1)))

    sounds = sounds / sounds.sum(axis=1, keepdims=True)
    return entropy(sounds.mean(axis=0)) - entropy(sounds)


def steadiness(waveform: np.ndarray, rate: int) -> float:
    """How alike its harmonics are a tenth of a second apart, up to 1. A note holds its pitch, and speech does not."""
    size = round(0.064 * rate)
    frames = np.lib.stride_tricks.sliding_window_view(waveform, size)[:: size // 2] * np.hanning(size)
    spectra = np.abs(np.fft.rfft(frames))[:, 14:202]  # about 250 to 3,100 Hz
    peaks = spectra[:, 2:-2] - (spectra[:, :-4] + spectra[:, 4:]) / 2
    sizes = np.linalg.norm(peaks, axis=1)
    return float(np.sum(peaks[:-3] * peaks[3:]) / (sizes[:-3] @ sizes[3:] + 1e-12))


def likeness_within(speech: np.ndarray, embedder: Embedder) -> float:
    """The cosine between the two parts of `speech` that are least alike, each a quarter of its windows."""
    size = min(round(_WINDOW_SECONDS * embedder.sample_rate), len(speech))
    starts = np.linspace(0, len(speech) - size, np.clip(2 * len(speech) // size, *_WINDOWS)).astype(int)
    vectors = np.array([embedder.of_waveform(speech[start : start + size])[0] for start in starts])
    ordered = vectors[np.argsort(np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)[0][:, 0])]
    return float(unit_mean(ordered[: len(ordered) // 4]) @ unit_mean(ordered[-(len(ordered) // 4) :]))
