"""From mel frames to one conditioning vector for each group of samples."""

import keras
import tensorflow as tf

from tf_tts.audio.settings import AudioSettings
from tf_tts.models.layers import Module, like, project, taps
from tf_tts.models.waveglow.settings import WaveGlowSettings


class TransposedUpsampler(Module):
    """A transposed convolution whose stride is the hop, computed at the frame rate as one matmul."""

    def __init__(self, settings: WaveGlowSettings, audio: AudioSettings) -> None:
        super().__init__("upsampler")
        self.settings, self.hop = settings, audio.hop_size
        self.output_channels = settings.group * settings.upsample_channels
        shape = [settings.upsample_frames, audio.mel_bins, audio.hop_size, settings.upsample_channels]
        deviation = (settings.upsample_frames * audio.mel_bins) ** -0.5
        self.kernel = self.weight("kernel", shape, keras.initializers.RandomNormal(stddev=deviation))
        self.bias = self.weight("bias", [settings.upsample_channels], "zeros")

    def call(self, frames: tf.Tensor) -> tf.Tensor:
        """[B, T, mels] to [B, T * hop / group, output_channels]."""
        settings = self.settings
        windows = taps(frames, settings.upsample_frames, ahead=settings.upsample_lookahead)
        kernel = tf.reshape(like(self.kernel, frames), [windows.shape[-1], -1])
        samples = project(windows, kernel) + tf.tile(like(self.bias, frames), [self.hop])
        groups = tf.shape(frames)[1] * (self.hop // settings.group)
        return tf.reshape(samples, [tf.shape(frames)[0], groups, self.output_channels])
