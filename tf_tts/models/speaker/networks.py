"""Networks from normalised frames [B, T, mels] to one vector [B, embedding_dim].

The ResNet's strided 1x1 shortcut is a slice and a matmul: with AVX-512, oneDNN's filter gradient for that convolution
corrupts the heap at some sizes.
"""

import tensorflow as tf

from tf_tts.models.cells import Lstm, run_cell
from tf_tts.models.layers import NORMS, Dense, Module, like, project
from tf_tts.models.mode import Mode
from tf_tts.models.speaker.settings import EncoderSettings

_SQUEEZE, _POOLING_WIDTH = 8, 128


class LstmNetwork(Module):
    def __init__(self, settings: EncoderSettings, mel_bins: int) -> None:
        super().__init__("network")
        width, size, layers = settings.lstm_dim, settings.embedding_dim, range(settings.lstm_layers)
        self.lstms = [Lstm(f"lstm_{index}", size if index else mel_bins, width) for index in layers]
        self.projections = [Dense(f"projection_{index}", width, size, bias=False) for index in layers]

    def call(self, frames: tf.Tensor, *, mode: Mode) -> tf.Tensor:
        x = tf.transpose(frames, [1, 0, 2])
        for lstm, projection in zip(self.lstms, self.projections, strict=True):
            x = projection(run_cell(lstm, x, tf.ones_like(x[..., :1]), tuned=mode.training))
        return x[-1]


class NormedConv(Module):
    """A convolution over time and frequency, on [B, T, F, C]."""

    def __init__(self, name: str, inputs: int, units: int, width: int, stride: int, norm: str) -> None:
        super().__init__(name)
        self.stride = stride
        self.kernel = self.weight("kernel", [width, width, inputs, units], "he_normal")
        self.norm = NORMS[norm]("norm", units)

    def call(self, x: tf.Tensor, *, mode: Mode) -> tf.Tensor:
        kernel, stride = like(self.kernel, x), self.stride
        if kernel.shape[0] == 1:  # oneDNN's gradient of a strided 1x1 convolution writes past its buffer
            y = project(x[:, ::stride, ::stride], kernel[0, 0])
        else:
            y = tf.nn.conv2d(x, kernel, stride, "SAME")
        flat = tf.reshape(y, [-1, y.shape[1] * y.shape[2], y.shape[3]])
        return tf.reshape(self.norm(flat, tf.ones(tf.shape(flat)[:2], tf.bool), mode=mode), [-1, *y.shape[1:]])


class ExcitedBlock(Module):
    """A residual block whose channels are scaled by a gate on their means."""

    def __init__(self, name: str, inputs: int, units: int, stride: int, norm: str) -> None:
        super().__init__(name)
        self.convs = [
            NormedConv("conv_0", inputs, units, 3, stride, norm),
            NormedConv("conv_1", units, units, 3, 1, norm),
        ]
        narrow = max(units // _SQUEEZE, 2)
        self.squeeze, self.excite = Dense("squeeze", units, narrow), Dense("excite", narrow, units)
        self.shortcut = NormedConv("shortcut", inputs, units, 1, stride, norm) if inputs != units else None

    def call(self, x: tf.Tensor, *, mode: Mode) -> tf.Tensor:
        y = self.convs[1](tf.nn.relu(self.convs[0](x, mode=mode)), mode=mode)
        gate = tf.sigmoid(self.excite(tf.nn.relu(self.squeeze(tf.reduce_mean(y, axis=[1, 2])))))
        return tf.nn.relu(y * gate[:, None, None] + (x if self.shortcut is None else self.shortcut(x, mode=mode)))


class ResNet(Module):
    def __init__(self, settings: EncoderSettings, mel_bins: int) -> None:
        super().__init__("network")
        width, bands, blocks = settings.channels, -(-mel_bins // settings.stem_stride), []
        self.stem = NormedConv("stem", 1, width, 3, settings.stem_stride, settings.norm)
        for stage, depth in enumerate(map(int, settings.depths.split(","))):
            for index in range(depth):
                stride = 2 if stage and not index else 1
                blocks.append(ExcitedBlock(f"block_{stage}_{index}", width, width * stride, stride, settings.norm))
                width, bands = width * stride, -(-bands // stride)
        self.blocks = blocks
        self.attend = Dense("attend", width * bands, _POOLING_WIDTH)
        self.weigh = Dense("weigh", _POOLING_WIDTH, width * bands, bias=False)
        self.projection = Dense("projection", 2 * width * bands, settings.embedding_dim)

    def call(self, frames: tf.Tensor, *, mode: Mode) -> tf.Tensor:
        x = tf.nn.relu(self.stem(frames[..., None], mode=mode))
        for block in self.blocks:
            x = block(x, mode=mode)
        x = tf.reshape(x, [-1, x.shape[1], x.shape[2] * x.shape[3]])
        # Each feature's mean and deviation over time, under an attention of its own.
        weights = tf.nn.softmax(tf.cast(self.weigh(tf.tanh(self.attend(x))), tf.float32), axis=1)
        wide = tf.cast(x, tf.float32)
        mean = tf.reduce_sum(weights * wide, axis=1)
        deviation = tf.sqrt(tf.reduce_sum(weights * tf.square(wide - mean[:, None]), axis=1) + 1e-5)
        return self.projection(like(tf.concat([mean, deviation], axis=-1), x))
