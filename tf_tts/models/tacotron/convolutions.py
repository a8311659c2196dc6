"""The encoder and the postnet, Tacotron 2's two stacks of convolutions."""

import itertools

import tensorflow as tf

from tf_tts.models import winograd
from tf_tts.models.cells import Bidirectional, Lstm
from tf_tts.models.layers import NORMS, Conv, Module, convolve, masked
from tf_tts.models.mode import Mode
from tf_tts.models.tacotron.settings import Tacotron2Settings

EMBEDDING_DEVIATION = 0.5


def _recomputed(x: tf.Tensor, kernel: tf.Tensor, dilation: int) -> tf.Tensor:
    """Winograd's operands are twice the size of these, and quick to make again for the backward pass."""
    return tf.recompute_grad(lambda x, kernel: winograd.convolve(x, kernel, dilation))(x, kernel)


class ConvBlock(Module):
    def __init__(self, name: str, inputs: int, units: int, width: int, norm: str | None) -> None:
        super().__init__(name)
        self.conv = Conv("conv", inputs, units, width)
        self.norm = NORMS[norm]("norm", units) if norm else None

    def call(self, x: tf.Tensor, mask: tf.Tensor, *, mode: Mode) -> tf.Tensor:
        """[B, T, inputs] with a bool `mask` [B, T] to [B, T, units]."""
        by_winograd = mode.training and winograd.is_exact(x.dtype) and winograd.gains(self.conv.kernel)
        y = self.conv.apply(_recomputed if by_winograd else convolve, masked(x, mask))
        return y if self.norm is None else self.norm(y, mask, mode=mode)


class ConvEncoder(Module):
    def __init__(self, settings: Tacotron2Settings, symbols: int) -> None:
        super().__init__("encoder")
        self.settings, width = settings, settings.encoder_dim
        widths = [settings.embedding_dim or width, *[width] * settings.encoder_layers]
        self.embedding = self.symbol_embedding(symbols, widths[0], EMBEDDING_DEVIATION)
        self.blocks = [
            ConvBlock(f"block_{index}", inputs, width, settings.conv_width, settings.norm)
            for index, inputs in enumerate(widths[:-1])
        ]
        self.lstm = Bidirectional("lstm", Lstm, widths[-1], width // 2)

    def call(self, ids: tf.Tensor, mask: tf.Tensor, *, mode: Mode, tuned: bool) -> tf.Tensor:
        """Symbol ids [B, N] with a bool `mask` [B, N] to [B, N, encoder_dim]."""
        x = tf.cast(tf.gather(self.embedding, ids), mode.dtype)
        for block in self.blocks:
            y = tf.nn.relu(block(x, mask, mode=mode))
            y = mode.dropout(y, f"encoder/{block.name}", self.settings.encoder_dropout)
            x = x + y if self.settings.encoder_residual and x.shape[-1] == y.shape[-1] else y
        return self.lstm(x, mask, tuned=tuned)


class ConvPostnet(Module):
    def __init__(self, settings: Tacotron2Settings, mel_bins: int) -> None:
        super().__init__("postnet")
        self.settings = settings
        self.reach = settings.postnet_layers * (settings.conv_width // 2)  # frames to either side that one depends on
        widths = [mel_bins, *[settings.postnet_dim] * (settings.postnet_layers - 1), mel_bins]
        # Layer norm on the last block would force a correction of one size on every frame.
        normed = settings.postnet_layers - (settings.norm == "layer")
        self.blocks = [
            ConvBlock(f"block_{index}", inputs, units, settings.conv_width, settings.norm if index < normed else None)
            for index, (inputs, units) in enumerate(itertools.pairwise(widths))
        ]

    def call(self, frames: tf.Tensor, mask: tf.Tensor, *, mode: Mode, tuned: bool) -> tf.Tensor:
        """Refines standardised frames [B, T, mels] that have a bool `mask` [B, T]."""
        x = frames
        for block in self.blocks:
            x = block(x, mask, mode=mode)
            x = x if block is self.blocks[-1] else tf.tanh(x)
            x = mode.dropout(x, f"postnet/{block.name}", self.settings.postnet_dropout)
        return frames + x
