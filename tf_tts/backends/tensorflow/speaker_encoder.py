"""From a waveform to its speaker's embedding, in TensorFlow ops."""

import functools
import math

import tensorflow as tf

from tf_tts.audio import spectrogram
from tf_tts.backends.tensorflow.portable import Portable, Subgraph
from tf_tts.backends.tensorflow.tracing import Tensors, by_name
from tf_tts.models.mode import Mode
from tf_tts.models.speaker.model import SpeakerEncoder
from tf_tts.runtime.embedder import Embedder

_SPEECH_BELOW_PEAK = 35 / 20 * math.log(10)  # 35 dB
_SILENT_PEAK = 1e-3


class SpeakerEncoderGraph:
    def __init__(self, model: SpeakerEncoder) -> None:
        self.model, self.audio = model, model.audio
        self._inputs = {"waveform": tf.TensorSpec([None])}

    def __call__(self, inputs: Tensors, *, batched: bool = True) -> Tensors:
        """From a `waveform` [samples] to a unit `embedding` [D], and the `seconds` of speech in it: 0 for silence.

        LiteRT cannot convert an LSTM over a batch of unknown size, so for it the windows are not `batched`.
        """
        waveform, audio, size = inputs["waveform"], self.audio, self.model.settings.crop_frames
        mel = spectrogram.log_mel(tf.pad(waveform, [[0, tf.maximum(audio.fft_size - tf.size(waveform), 0)]]), audio)
        level = tf.reduce_logsumexp(spectrogram.natural_log(mel, audio), axis=1)
        level = tf.where(level > -math.inf, level, -math.inf)  # without NaN, some frame is always the loudest
        loud = tf.cast(tf.where(level >= tf.reduce_max(level) - _SPEECH_BELOW_PEAK)[:, 0], tf.int32)
        first, frames = loud[0], loud[-1] + 1 - loud[0]
        # Windows overlap by at least half, and the last ends with the speech. Too little of it is repeated.
        spare = tf.maximum(frames - size, 0)
        gaps = -(-spare // (size // 2))
        starts = tf.range(gaps + 1) * spare // tf.maximum(gaps, 1)
        windows = tf.gather(mel, first + (starts[:, None] + tf.range(size)) % frames)
        embed = self._embed if batched else functools.partial(tf.map_fn, lambda window: self._embed(window[None])[0])
        embedding = tf.math.l2_normalize(tf.reduce_mean(embed(windows), axis=0))
        audible = tf.reduce_max(tf.abs(waveform)) > _SILENT_PEAK
        seconds = tf.where(audible, tf.cast(tf.size(loud), tf.float32) / audio.frames_per_second, 0.0)
        return {"embedding": embedding, "seconds": seconds}

    def _embed(self, windows: tf.Tensor) -> tf.Tensor:
        return self.model(windows, mode=Mode())

    def portable(self) -> Portable:
        parts = {"speaker_encoder": Subgraph(functools.partial(self, batched=False), self._inputs)}
        return Portable("embedder", parts, {"sample_rate": self.audio.sample_rate})

    def embedder(self) -> Embedder:
        graph = by_name(lambda inputs: self(inputs), self._inputs)  # a traced `__call__` would require `batched`
        return Embedder(self.audio.sample_rate, graph)
