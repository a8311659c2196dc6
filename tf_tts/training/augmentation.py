"""Noise, reverberation and masking for a speaker encoder's crops. Every draw follows from the example's key."""

import functools
from pathlib import Path

import librosa
import numpy as np
import soundfile
import tensorflow as tf

from tf_tts.audio.channels import mix_down
from tf_tts.audio.recordings import CLASSIC_SUFFIXES
from tf_tts.data.utterance import visible_files
from tf_tts.errors import UserError
from tf_tts.models.mode import site_seed
from tf_tts.models.speaker.settings import EncoderSettings

_MAX_FILES = 500  # spread over the folder; with the next two, this bounds the memory
_NOISE_SECONDS, _IMPULSE_SECONDS = 5.0, 0.5


def _read_folder(flag: str, folder: str, rate: int, seconds: float) -> list[np.ndarray]:
    paths = [path for path in visible_files(Path(folder)) if path.suffix.lower() in CLASSIC_SUFFIXES]
    sounds = []
    for path in paths[:: max(-(-len(paths) // _MAX_FILES), 1)]:
        try:
            with soundfile.SoundFile(path) as file:
                channels = np.atleast_2d(librosa.load(file, sr=rate, duration=seconds, mono=False)[0])
                sounds.append(mix_down(channels.T, rate).waveform)
        except (soundfile.LibsndfileError, librosa.ParameterError) as error:
            raise UserError(f"{path}, in --encoder.{flag}, cannot be read as audio. Remove it.") from error
    if not (sounds := [sound for sound in sounds if sound.any()]):
        raise UserError(f"--encoder.{flag}={folder} holds no sound. Name a folder of WAV, FLAC, Ogg or MP3 files.")
    return sounds


def _uniform(key: tf.Tensor, site: str, low: float = 0.0, high: float = 1.0) -> tf.Tensor:
    return tf.random.stateless_uniform([], site_seed(key, site), low, high)


def _below(key: tf.Tensor, site: str, limit: tf.Tensor | int) -> tf.Tensor:
    return tf.random.stateless_uniform([], site_seed(key, site), 0, limit, tf.int32)


def _power(waveform: tf.Tensor) -> tf.Tensor:
    return tf.reduce_mean(tf.square(waveform)) + 1e-12


class Augmenter:
    def __init__(self, settings: EncoderSettings, sample_rate: int) -> None:
        self._settings, self._noise, self._impulses = settings, None, None
        if settings.noise_dir:
            self._noise = tf.constant(
                np.concatenate(_read_folder("noise_dir", settings.noise_dir, sample_rate, _NOISE_SECONDS))
            )
        if settings.impulse_dir:
            sounds, size = (
                _read_folder("impulse_dir", settings.impulse_dir, sample_rate, _IMPULSE_SECONDS),
                int(_IMPULSE_SECONDS * sample_rate),
            )
            # From the direct sound on, at unit energy.
            direct = [librosa.util.fix_length(sound[np.abs(sound).argmax() :], size=size) for sound in sounds]
            self._impulses = tf.constant(librosa.util.normalize(np.stack(direct), norm=2, axis=1))

    def waveform(self, crop: tf.Tensor, key: tf.Tensor) -> tf.Tensor:
        """[samples], of a static length: through a room, then with noise."""
        samples, settings, impulses, noises = crop.shape[0], self._settings, self._impulses, self._noise

        def reverberate(x: tf.Tensor) -> tf.Tensor:
            assert impulses is not None
            size = [1 << (samples + impulses.shape[1]).bit_length()]
            impulse = impulses[_below(key, "room", impulses.shape[0])]
            return tf.signal.irfft(tf.signal.rfft(x, size) * tf.signal.rfft(impulse, size), size)[:samples]

        def add(x: tf.Tensor, noise: tf.Tensor, site: str) -> tf.Tensor:
            snr = _uniform(key, f"{site} snr", settings.min_snr, settings.max_snr)
            return x + noise * tf.sqrt(_power(x) / _power(noise)) * 10 ** (-snr / 20)

        def add_recorded(x: tf.Tensor) -> tf.Tensor:
            assert noises is not None
            places = (_below(key, "noise start", noises.shape[0]) + tf.range(samples)) % noises.shape[0]
            return add(x, tf.gather(noises, places), "recorded")

        def add_white(x: tf.Tensor) -> tf.Tensor:
            return add(x, tf.random.stateless_normal([samples], site_seed(key, "white")), "white")

        steps = (
            (impulses is not None, reverberate),
            (noises is not None, add_recorded),
            (settings.gaussian_noise, add_white),
        )
        for change in (change for wanted, change in steps if wanted):
            chosen = _uniform(key, change.__name__) < settings.augment_share
            crop = tf.cond(chosen, functools.partial(change, crop), functools.partial(tf.identity, crop))
        return crop

    def mel(self, mel: tf.Tensor, key: tf.Tensor) -> tf.Tensor:
        """Hides a stretch of frames and a stretch of bands of [T, mels] under the crop's mean."""
        for axis, most in enumerate((self._settings.time_mask, self._settings.frequency_mask)):
            if most := min(most, mel.shape[axis]):
                width = 1 + _below(key, f"mask width {axis}", most)
                places = tf.range(mel.shape[axis]) - _below(key, f"mask start {axis}", mel.shape[axis] - width + 1)
                hidden = (
                    (places >= 0) & (places < width) & (_uniform(key, f"mask {axis}") < self._settings.augment_share)
                )
                mel = tf.where(tf.expand_dims(hidden, 1 - axis), tf.reduce_mean(mel), mel)
        return mel
