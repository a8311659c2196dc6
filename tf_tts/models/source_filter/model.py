"""The generator. It hears only a mel's envelope, so it can sound at any pitch and is not misled by blurred harmonics.

Its filters are curves over hertz, so the same weights nearly fit another sample rate.
"""

import dataclasses
import math

import numpy as np
import tensorflow as tf

from tf_tts.audio import excitation, harmonic_comb, spectrogram, stft
from tf_tts.audio.factored_dft import FactoredDft
from tf_tts.audio.settings import AudioSettings
from tf_tts.audio.sibilance import pulses_to_noise, sibilance
from tf_tts.models.convnext import ConvNeXt
from tf_tts.models.layers import Conv, Dense, Module, Standardizer
from tf_tts.models.mode import Mode
from tf_tts.models.pitch_finder import PitchFinder, PitchLogits
from tf_tts.packs.card import ModelCard

_ABOVE = 1 + np.arange(1, 9) / 16  # points of a curve beyond the mel's top, as multiples of it
_MIDDLE_HZ = 170.0
_CURVES = 3  # the pulses' log gain, their phase, and the noise's log gain
_MOST_GAIN = 4.0


def _points_hz(audio: AudioSettings) -> np.ndarray:
    return np.append(spectrogram.centres_hz(audio), audio.max_hz * _ABOVE)


class SourceFilter(Module):
    def __init__(self, card: ModelCard) -> None:
        super().__init__("source_filter")
        settings, audio = card.settings, card.audio
        self.settings, self.audio = settings, audio
        analysis = excitation.filter_analysis(audio)
        self._analysis = dataclasses.replace(analysis, fft_size=analysis.window_size + analysis.window_size % 2)
        self._points, self._parts = audio.mel_bins + len(_ABOVE), excitation.subframes(audio)
        self.statistics = Standardizer(audio.mel_bins)
        self.pitch = PitchFinder(audio, settings.pitch_channels)
        self.input_layer = Conv("input", audio.mel_bins + 2, settings.channels, 3)
        self.network = ConvNeXt("network", settings.channels, 5, [1] * settings.blocks)
        self.curves = Dense("curves", settings.channels, self._parts * _CURVES * self._points, zero=True)
        self.breath = Dense("breath", settings.channels, 2, zero=True)
        self.filter_reach = math.ceil(self._analysis.fft_size / audio.hop_size) + 1
        self.reach = 1 + self.network.reach + self.filter_reach

    def find_pitch(self, mel: tf.Tensor, mode: Mode) -> PitchLogits:
        return self.pitch(self.statistics(mel), harmonic_comb.bounded_levels(mel, self.audio), mode=mode)

    def envelope(self, mel: tf.Tensor, hz: tf.Tensor) -> tf.Tensor:
        """Mels [B, T, mels] at pitches [B, T] to band levels with no harmonics, where white noise has 0."""
        levels = harmonic_comb.bounded_levels(mel, self.audio)
        smooth = harmonic_comb.remove(tf.reshape(levels, [-1, self.audio.mel_bins]), tf.reshape(hz, [-1]), self.audio)
        return tf.reshape(smooth, tf.shape(levels)) - spectrogram.noise_level(self.audio)

    def call(
        self, envelope: tf.Tensor, pitch: tf.Tensor, phase: tf.Tensor, noise: tf.Tensor, *, mode: Mode
    ) -> tf.Tensor:
        """`pitch` [B, T, 2] is hertz and voicing, and `phase` [B, T, hop] is in cycles. Gives [B * T * hop] samples.

        Rows are filtered as one signal, so each one's first and last `filter_reach` frames hear the next row.
        """
        hz, voicing = pitch[:, :, :1], pitch[:, :, 1:]
        features = tf.concat([envelope / 2 + 2, 2 * tf.math.log(hz / _MIDDLE_HZ), 2 * voicing - 1], axis=2)
        hidden = self.network(self.input_layer(tf.cast(features, mode.dtype)), mode=mode)
        curves, breath = (
            tf.reshape(tf.cast(layer(hidden), tf.float32), [-1, width])
            for layer, width in ((self.curves, _CURVES * self._points), (self.breath, 2))
        )
        phase = tf.reshape(phase, [-1, self.audio.hop_size])
        pulses = excitation.pulses(
            phase, excitation.per_sample(tf.reshape(hz, [-1]), self.audio) / self.audio.sample_rate
        )
        pulse_gain, delay, noise_gain = self._filters(envelope, voicing, stft.with_closing_frame(curves))
        if not mode.training:  # or the network could learn to undo it
            share = sibilance(tf.reshape(envelope, [-1, self.audio.mel_bins]), spectrogram.centres_hz(self.audio))
            breath, fine = breath * (1 - share), excitation.upsample(stft.with_closing_frame(share), self._parts)
            points, nyquist = _points_hz(self.audio), self.audio.sample_rate / 2
            pulse_gain, noise_gain = pulses_to_noise(pulse_gain, noise_gain, fine, points, nyquist)
        # Breath comes in puffs, once in each cycle.
        puffs = 1 + breath[:, :1] * tf.cos(2 * np.pi * phase) + breath[:, 1:] * tf.sin(2 * np.pi * phase)
        sources = tf.reshape(pulses, [-1]), tf.reshape(puffs, [-1]) * tf.reshape(noise, [-1])
        return self._filter(*sources, pulse_gain, delay, noise_gain)

    def _filters(self, envelope: tf.Tensor, voicing: tf.Tensor, curves: tf.Tensor) -> list[tf.Tensor]:
        """Each [subframes, points]. The network's curves correct a plain guess: low harmonics, and noise above."""
        mels = self.audio.mel_bins
        frames = tf.reshape(tf.concat([envelope, voicing], axis=2), [-1, mels + 1])
        fine = excitation.upsample(stft.with_closing_frame(frames), self._parts)
        level = tf.concat([fine[:, :mels], fine[:, mels - 1 : mels] - np.ones(len(_ABOVE), np.float32)], axis=1)
        voiced, height = fine[:, mels:], np.minimum(_points_hz(self.audio) / 8000, 1).astype(np.float32)
        pulse_gain, delay, noise_gain = tf.split(curves, _CURVES, axis=1)
        pulse_gain += level - 2 * (1 - voiced) - height
        noise_gain += level - 2 * voiced * (1 - height)
        return [tf.minimum(pulse_gain, _MOST_GAIN), delay, tf.minimum(noise_gain, _MOST_GAIN)]

    def _filter(
        self, pulses: tf.Tensor, noise: tf.Tensor, pulse_gain: tf.Tensor, delay: tf.Tensor, noise_gain: tf.Tensor
    ) -> tf.Tensor:
        analysis, dft = self._analysis, FactoredDft(self._analysis.fft_size)
        to_bins = spectrogram.interpolation(_points_hz(self.audio), analysis)
        to_phase = np.vstack([to_bins @ excitation.minimum_phase(analysis.fft_bins), to_bins])
        to_gain, to_phase = to_bins[:, dft.bins], (to_phase[:, dft.bins] * dft.signs).astype(np.float32)
        voice, breath = (dft.forward(stft.windowed_frames(source, analysis)) for source in (pulses, noise))
        phase = tf.concat([pulse_gain, delay], axis=1) @ to_phase
        voice = excitation.apply_filter(voice, tf.exp(pulse_gain @ to_gain), phase)
        breath = stft.scale(breath, tf.exp(noise_gain @ to_gain))
        both = stft.Spectrum(voice.real + breath.real, voice.imaginary + breath.imaginary)
        return stft.from_frames(dft.backward(both), analysis)
