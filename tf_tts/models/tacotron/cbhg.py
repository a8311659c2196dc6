"""The encoder and the postnet of Tacotron 1: each a convolution bank, highways and a bidirectional GRU."""

import tensorflow as tf

from tf_tts.models.cells import Bidirectional, Gru
from tf_tts.models.layers import Dense, Module
from tf_tts.models.mode import Mode
from tf_tts.models.tacotron.convolutions import EMBEDDING_DEVIATION, ConvBlock
from tf_tts.models.tacotron.settings import Tacotron1Settings


class Cbhg(Module):
    def __init__(self, settings: Tacotron1Settings, inputs: int, width: int) -> None:
        super().__init__("cbhg")
        norm, size = settings.norm, settings.bank_size
        self.bank = [ConvBlock(f"bank_{taps}", inputs, width, taps, norm) for taps in range(1, size + 1)]
        self.projections = [
            ConvBlock("projection_0", size * width, width, 3, norm),
            ConvBlock("projection_1", width, inputs, 3, norm),
        ]
        self.widen = Dense("widen", inputs, width, bias=False) if inputs != width else None
        self.highways = [Dense(f"highway_{index}", width, 2 * width) for index in range(settings.highways)]
        self.gru = Bidirectional("gru", Gru, width, width // 2)

    def call(self, x: tf.Tensor, mask: tf.Tensor, *, mode: Mode, tuned: bool) -> tf.Tensor:
        """[B, T, inputs] with a bool `mask` [B, T] to [B, T, width]."""
        bank = tf.concat([tf.nn.relu(block(x, mask, mode=mode)) for block in self.bank], axis=-1)
        pooled = tf.maximum(bank, tf.pad(bank, [[0, 0], [1, 0], [0, 0]])[:, :-1])
        x += self.projections[1](tf.nn.relu(self.projections[0](pooled, mask, mode=mode)), mask, mode=mode)
        x = x if self.widen is None else self.widen(x)
        for highway in self.highways:
            candidate, gate = tf.split(highway(x), 2, axis=-1)
            x += tf.sigmoid(gate - 1) * (tf.nn.relu(candidate) - x)  # at first, mostly carry
        return self.gru(x, mask, tuned=tuned)


class CbhgEncoder(Module):
    def __init__(self, settings: Tacotron1Settings, symbols: int) -> None:
        super().__init__("encoder")
        self.settings, width = settings, settings.encoder_dim
        embedding = settings.embedding_dim or width
        self.embedding = self.symbol_embedding(symbols, embedding, EMBEDDING_DEVIATION)
        self.prenet = [Dense(f"prenet_{index}", inputs, width) for index, inputs in enumerate((embedding, width))]
        self.cbhg = Cbhg(settings, width, width)

    def call(self, ids: tf.Tensor, mask: tf.Tensor, *, mode: Mode, tuned: bool) -> tf.Tensor:
        """Symbol ids [B, N] with a bool `mask` [B, N] to [B, N, encoder_dim]."""
        x = tf.cast(tf.gather(self.embedding, ids), mode.dtype)
        for layer in self.prenet:
            x = mode.dropout(tf.nn.relu(layer(x)), f"encoder/{layer.name}", self.settings.encoder_dropout)
        return self.cbhg(x, mask, mode=mode, tuned=tuned)


class CbhgPostnet(Module):
    reach = None  # each frame depends on all of the others

    def __init__(self, settings: Tacotron1Settings, mel_bins: int, outputs: int) -> None:
        super().__init__("postnet")
        self.cbhg = Cbhg(settings, mel_bins, settings.postnet_dim)
        self.projection = Dense("projection", settings.postnet_dim, outputs)

    def call(self, frames: tf.Tensor, mask: tf.Tensor, *, mode: Mode, tuned: bool) -> tf.Tensor:
        """Standardised frames [B, T, mels] with a bool `mask` [B, T] to [B, T, outputs]."""
        return self.projection(self.cbhg(frames, mask, mode=mode, tuned=tuned))
