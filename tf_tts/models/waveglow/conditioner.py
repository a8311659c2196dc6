"""Networks that read the mel at its own rate before it is upsampled: [B, T, mels] to [B, T, output_channels].

Each one's `reach` is how many frames to either side an output depends on, or None for all.
"""

import tensorflow as tf

from tf_tts.models.cells import Bidirectional, Lstm
from tf_tts.models.layers import Conv, Module
from tf_tts.models.mode import Mode

_CONV_WIDTH = 5


class NoConditioner(Module):
    reach = 0

    def __init__(self, mel_bins: int, width: int) -> None:
        super().__init__("conditioner")
        self.output_channels = mel_bins

    def call(self, frames: tf.Tensor, *, mode: Mode) -> tf.Tensor:
        return frames


class ConvConditioner(Module):
    reach = 2 * (_CONV_WIDTH // 2)

    def __init__(self, mel_bins: int, width: int) -> None:
        super().__init__("conditioner")
        self.output_channels = width
        self.convs = [Conv(f"conv_{i}", inputs, width, _CONV_WIDTH) for i, inputs in enumerate((mel_bins, width))]

    def call(self, frames: tf.Tensor, *, mode: Mode) -> tf.Tensor:
        for conv in self.convs:
            frames = tf.nn.relu(conv(frames))
        return frames


class LstmConditioner(Module):
    reach = None

    def __init__(self, mel_bins: int, width: int) -> None:
        super().__init__("conditioner")
        self.output_channels = 2 * width
        self.lstms = [Bidirectional(f"lstm_{i}", Lstm, inputs, width) for i, inputs in enumerate((mel_bins, 2 * width))]

    def call(self, frames: tf.Tensor, *, mode: Mode) -> tf.Tensor:
        for lstm in self.lstms:
            frames = lstm(frames, tf.ones(tf.shape(frames)[:2], tf.bool), tuned=mode.training)
        return frames


CONDITIONERS = {"none": NoConditioner, "conv": ConvConditioner, "lstm": LstmConditioner}
