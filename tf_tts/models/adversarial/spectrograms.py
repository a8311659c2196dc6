"""Judging audio by its spectrograms at three resolutions, cheaply enough to train on a CPU."""

import functools

import numpy as np
import tensorflow as tf

from tf_tts.audio import spectrogram, stft
from tf_tts.audio.settings import AudioSettings
from tf_tts.models.adversarial.losses import DiscriminatorOutput, sum_of_means
from tf_tts.models.adversarial.patches import PatchDiscriminator
from tf_tts.models.layers import Module, project
from tf_tts.models.mode import Mode
from tf_tts.store.weights import DISCRIMINATOR

_SPLITS = (1, 2, 8)  # frames to each of the mel's: harmonics show in the first, and single pulses in the last
_PATCHES = ((2, 16), (4, 8), (8, 4))  # frames by bins
_OVERLAP = 4
_QUIET = 1e-4  # the deviation of noise that is too soft to matter


@functools.cache
def resolutions(audio: AudioSettings) -> list[AudioSettings]:
    """Each hop divides the mel's."""
    divisors, analyses = [n for n in range(1, audio.hop_size + 1) if not audio.hop_size % n], []
    for split in _SPLITS:
        hop = min(divisors, key=lambda divisor: abs(divisor - audio.hop_size / split))
        size = max(_OVERLAP * hop, 32)
        analyses.append(
            AudioSettings(audio.sample_rate, size, size, hop, min(100, size // 8), 0, audio.sample_rate / 2)
        )
    return analyses


def row_powers(signals: tf.Tensor, analysis: AudioSettings, margin: int) -> tf.Tensor:
    """[B, T * hop] to [B, T - 2 * margin, bins]. Rows are transformed as one signal, so their ends are left out."""
    with stft.by_matmul():  # the gradient of TensorFlow's FFT is slower than this
        real, imaginary = stft.stft(tf.reshape(signals, [-1]), analysis)
    shape = [-1, signals.shape[1] // analysis.hop_size, analysis.fft_bins]
    return tf.reshape((tf.square(real) + tf.square(imaginary))[:-1], shape)[:, margin:-margin]


def magnitudes(signals: tf.Tensor, audio: AudioSettings, margin: int) -> list[tf.Tensor]:
    """At each resolution, less `margin` of the mel's frames at each end. White noise has about 1."""
    results = []
    for analysis in resolutions(audio):
        power = row_powers(signals, analysis, margin * audio.hop_size // analysis.hop_size)
        results.append(tf.sqrt(power * np.exp(-2 * spectrogram.noise_level(analysis)) + _QUIET**2))
    return results


def band_distance(real: list[tf.Tensor], generated: list[tf.Tensor], audio: AudioSettings) -> tf.Tensor:
    """Of log mel bands, summed over the batch. Unlike bins, they forgive a high harmonic that is slightly off."""
    distances = []
    for one, other, analysis in zip(real, generated, resolutions(audio), strict=True):
        bank = spectrogram.mel_filters(analysis).T + np.float32(1e-12)
        theirs, ours = (tf.math.log(project(x, bank)) for x in (one, other))
        distances.append(sum_of_means(tf.abs(theirs - ours)))
    return tf.add_n(distances) / len(distances)


class SpectrogramDiscriminators(Module):
    """They see magnitudes relative to the mel's envelope, so soft sounds count as much as loud ones."""

    def __init__(self, audio: AudioSettings, channels: int) -> None:
        super().__init__(DISCRIMINATOR)
        self._audio = audio
        self.members = [
            PatchDiscriminator(f"resolution_{index}", analysis.fft_bins, patch, channels)
            for index, (analysis, patch) in enumerate(zip(resolutions(audio), _PATCHES, strict=True))
        ]

    def call(self, spectra: list[tf.Tensor], envelope: tf.Tensor, *, mode: Mode) -> list[DiscriminatorOutput]:
        """`envelope` [B, T + 1, mels] has the log levels from the spectra's first frame to just past their last."""
        outputs = []
        for member, spectrum, analysis in zip(self.members, spectra, resolutions(self._audio), strict=True):
            level = self._expected(envelope, analysis)
            ratio = 1.5 * tf.math.log(spectrum * tf.exp(-level) + 0.1)
            outputs.append(member(tf.cast(ratio, mode.dtype), tf.cast(level / 2 + 2, mode.dtype)))
        return outputs

    def _expected(self, envelope: tf.Tensor, analysis: AudioSettings) -> tf.Tensor:
        audio, times = self._audio, self._audio.hop_size // analysis.hop_size
        steps = [envelope[:, :-1] + part / times * (envelope[:, 1:] - envelope[:, :-1]) for part in range(times)]
        fine = tf.reshape(tf.concat(steps, axis=2), [-1, (envelope.shape[1] - 1) * times, audio.mel_bins])
        to_bins = spectrogram.interpolation(spectrogram.centres_hz(audio), analysis)
        return tf.maximum(project(fine, to_bins), float(np.log(_QUIET)))
