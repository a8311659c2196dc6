"""A whole voice as one function with Piper's inputs."""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from tf_tts.backends.tensorflow.duration import DurationGraph
from tf_tts.backends.tensorflow.tracing import Tensors
from tf_tts.backends.tensorflow.vocoders import VocoderGraph
from tf_tts.export.limiter import at_volume
from tf_tts.export.piper.symbols import SymbolMapper
from tf_tts.runtime import draws

_LENGTH_SCALES = (0.1, 10.0)
NOISE_FRAMES = 512  # after which the noise repeats, too late for an ear to tell


def _stretched(frames: tf.Tensor, scale: tf.Tensor) -> tf.Tensor:
    """As `at_speaking_rate`. Unlike longer or shorter durations, this has no floor of a frame for each state."""
    last = tf.shape(frames)[0] - 1
    places = tf.cast(tf.range(tf.cast(tf.cast(last, tf.float32) * scale, tf.int32) + 1), tf.float32) / scale
    below = tf.minimum(tf.cast(places, tf.int32), last)
    first, second = tf.gather(frames, below), tf.gather(frames, tf.minimum(below + 1, last))
    return first + (places - tf.cast(below, tf.float32))[:, None] * (second - first)


class PiperGraph:
    def __init__(
        self, voice: DurationGraph, vocoder: VocoderGraph, symbols: SymbolMapper, speakers: Sequence[np.ndarray]
    ) -> None:
        self._voice, self._vocoder, self._symbols, self._speakers = voice, vocoder, symbols, np.array(speakers)
        self.inputs = [
            tf.TensorSpec([1, None], tf.int64, "input"),
            tf.TensorSpec([1], tf.int64, "input_lengths"),
            tf.TensorSpec([3], tf.float32, "scales"),
            *[tf.TensorSpec([1], tf.int64, "sid")] * (len(speakers) > 1),
        ]

    def __call__(self, sent: tf.Tensor, lengths: tf.Tensor, scales: tf.Tensor, sid: tf.Tensor | None = None) -> Tensors:
        """Gives `output` [1, 1, samples]. The other two `scales` are of VITS's noises, which this model has not."""
        ids = self._symbols(tf.cast(sent[0], tf.int32)[: tf.cast(lengths[0], tf.int32)])
        speaker = tf.constant(self._speakers[0]) if sid is None else tf.gather(self._speakers, sid[0])
        frames = self._voice.plain_frames(ids, speaker)
        frames, mels = _stretched(frames, tf.clip_by_value(scales[1], *_LENGTH_SCALES)), self._voice.audio.mel_bins
        audio = self._vocoder({"mel": frames[:, :mels], "pitch": frames[:, mels:]} | self._draws(tf.shape(frames)[0]))
        return {"output": tf.reshape(at_volume(audio, self._voice.audio.hop_size, tf.zeros([])), [1, 1, -1])}

    def _draws(self, frames: tf.Tensor) -> Tensors:
        """Those of seed 0, so that the graph always gives the same audio."""
        spec, audio, rows = self._vocoder.spec, self._vocoder.audio, tf.range(frames + 1) % NOISE_FRAMES
        if spec.draws == "phase":
            return {"phase": tf.gather(draws.phases(0, NOISE_FRAMES, audio.fft_bins), rows)}
        noise = np.float32(1 if spec.sigma is None else spec.sigma) * draws.noise(0, 0, NOISE_FRAMES, audio.hop_size)
        return {"noise": tf.reshape(tf.gather(noise.reshape(NOISE_FRAMES, -1), rows[:-1]), [-1])} if spec.draws else {}
