"""From mel frames to one conditioning vector for each group of samples."""

import math

import keras
import tensorflow as tf

from tf_tts.audio.settings import AudioSettings
from tf_tts.models.layers import Module, like, project, regroup, taps
from tf_tts.models.waveglow.settings import WaveGlowSettings


class TransposedConv(Module):
    """A transposed convolution, computed at its input's rate as one matmul."""

    def __init__(self, name: str, settings: WaveGlowSettings, inputs: int, stride: int) -> None:
        super().__init__(name)
        self.settings, self.stride = settings, stride
        self.input_reach = max(settings.upsample_lookahead, settings.upsample_frames - 1 - settings.upsample_lookahead)
        shape = [settings.upsample_frames, inputs, stride, settings.upsample_channels]
        deviation = (settings.upsample_frames * inputs) ** -0.5
        self.kernel = self.weight("kernel", shape, keras.initializers.RandomNormal(stddev=deviation))
        self.bias = self.weight("bias", [settings.upsample_channels], "zeros")

    def spread(self, x: tf.Tensor, group: int) -> tf.Tensor:
        """[B, T, inputs] to [B, T * stride / group, group * upsample_channels]."""
        settings = self.settings
        windows = taps(x, settings.upsample_frames, ahead=settings.upsample_lookahead)
        kernel = tf.reshape(like(self.kernel, x), [windows.shape[-1], -1])
        samples = project(windows, kernel) + tf.tile(like(self.bias, x), [self.stride])
        return regroup(samples, group * settings.upsample_channels)


class TransposedUpsampler(TransposedConv):
    """NVIDIA's: one linear layer whose stride is the hop. Upsamplers take [B, T, inputs] to [B, T * hop / group, C]."""

    def __init__(self, settings: WaveGlowSettings, audio: AudioSettings, inputs: int) -> None:
        super().__init__("upsampler", settings, inputs, audio.hop_size)
        self.output_channels = settings.group * settings.upsample_channels
        self.reach = self.input_reach

    def call(self, frames: tf.Tensor) -> tf.Tensor:
        return self.spread(frames, self.settings.group)


class StackedUpsampler(Module):
    """Transposed convolutions with ReLUs, whose strides multiply to the hop."""

    def __init__(self, settings: WaveGlowSettings, audio: AudioSettings, inputs: int) -> None:
        super().__init__("upsampler")
        self.group, self.output_channels = settings.group, settings.group * settings.upsample_channels
        self.stages = [
            TransposedConv(f"stage_{index}", settings, settings.upsample_channels if index else inputs, stride)
            for index, stride in enumerate(settings.strides)
        ]
        self.reach = sum(
            math.ceil(stage.input_reach / math.prod(settings.strides[:index]))
            for index, stage in enumerate(self.stages)
        )

    def call(self, frames: tf.Tensor) -> tf.Tensor:
        for stage in self.stages:
            frames = tf.nn.relu(stage.spread(frames, self.group if stage is self.stages[-1] else 1))
        return frames


class RepeatUpsampler(Module):
    """All samples of a group share one frame, so the group needs only one copy of it."""

    reach = 0

    def __init__(self, settings: WaveGlowSettings, audio: AudioSettings, inputs: int) -> None:
        super().__init__("upsampler")
        self.repeats, self.output_channels = audio.hop_size // settings.group, inputs

    def call(self, frames: tf.Tensor) -> tf.Tensor:
        return regroup(tf.tile(frames, [1, 1, self.repeats]), self.output_channels)


UPSAMPLERS = {"transposed": TransposedUpsampler, "stacked": StackedUpsampler, "repeat": RepeatUpsampler}
