"""The decoder. Its one `step`, with explicit state, is the specification of every other path."""

from typing import NamedTuple

import tensorflow as tf

from tf_tts.models.layers import Dense, Module, like
from tf_tts.models.lstm import Lstm, LstmState
from tf_tts.models.mode import drop
from tf_tts.models.recurrence import Affine
from tf_tts.models.tacotron.attention import AttentionState, LocationAttention, Memory
from tf_tts.models.tacotron.settings import TacotronSettings


class Keep(NamedTuple):
    """Dropout factors, each [..., width], or None for no dropout."""

    prenet: tf.Tensor | None = None  # both layers', side by side
    attention_lstm: tf.Tensor | None = None
    decoder_lstm: tf.Tensor | None = None


class ReaderState(NamedTuple):
    """The half of the decoder that finds its place in the text."""

    lstm: LstmState
    attention: AttentionState
    context: tf.Tensor  # [B, encoder_dim]


class DecoderState(NamedTuple):
    reader: ReaderState
    lstm: LstmState


class Decoded(NamedTuple):
    """One step's outputs or, with a steps axis after the batch axis, many steps'."""

    frames: tf.Tensor  # standardised, [B, r * mels]
    stop_logits: tf.Tensor  # [B]
    alignment: tf.Tensor  # [B, N]


class Decoder(Module):
    def __init__(self, settings: TacotronSettings, mel_bins: int) -> None:
        super().__init__("decoder")
        self.mel_bins, self.separate_stop = mel_bins, settings.stop_learning_rate > 0
        prenet, width, context = settings.prenet_dim, settings.decoder_dim, settings.encoder_dim
        self.prenet = [Dense(f"prenet_{i}", inputs, prenet, bias=False) for i, inputs in enumerate((mel_bins, prenet))]
        self.attention_lstm = Lstm("attention_lstm", prenet, width, feedback=context)
        self.attention = LocationAttention(settings)
        self.decoder_lstm = Lstm("decoder_lstm", width + context, width)
        self.frames = Dense("frames", width + context, settings.reduction * mel_bins)
        self.stop = Dense("stop", width + context, 1)

    def initial_state(self, memory: Memory) -> DecoderState:
        batch, dtype = tf.shape(memory.values)[0], memory.values.dtype
        reader = ReaderState(
            self.attention_lstm.zero_state(batch, dtype),
            self.attention.initial_state(memory),
            tf.zeros([batch, memory.values.shape[-1]], dtype),
        )
        return DecoderState(reader, self.decoder_lstm.zero_state(batch, dtype))

    def step(
        self, state: DecoderState, frame: tf.Tensor, memory: Memory, keep: Keep, reduction: int
    ) -> tuple[DecoderState, Decoded]:
        """From the last standardised `frame` [B, mels] to the next `reduction` of them."""
        gates = self.attention_lstm.gates_now(self.bottleneck(frame, keep.prenet))
        reader = self.read(state.reader, gates, self.attention.query, keep.attention_lstm, memory)
        gates = self.decoder_lstm.gates_now(tf.concat([reader.lstm.output, reader.context], axis=-1))
        lstm = self.recur(state.lstm, gates, keep.decoder_lstm)
        frames, stop_logits = self.emit(lstm.output, reader.context, reduction)
        return DecoderState(reader, lstm), Decoded(frames, stop_logits, reader.attention.weights)

    def bottleneck(self, frames: tf.Tensor, keep: tf.Tensor | None) -> tf.Tensor:
        """The prenet: [..., mels] to [..., prenet_dim]."""
        for layer, factors in zip(self.prenet, [None] * 2 if keep is None else tf.split(keep, 2, -1), strict=True):
            frames = drop(tf.nn.relu(layer(frames)), factors)
        return frames

    def read(
        self, state: ReaderState, gates: Affine, query: Affine, keep: tf.Tensor | None, memory: Memory
    ) -> ReaderState:
        lstm = self.recur(state.lstm, lambda output: gates(tf.concat([state.context, output], axis=-1)), keep)
        attention = self.attention(query(lstm.output), state.attention, memory)
        context = tf.reduce_sum(like(attention.weights, memory.values)[:, :, None] * memory.values, axis=1)
        return ReaderState(lstm, attention, context)

    @staticmethod
    def recur(state: LstmState, gates: Affine, keep: tf.Tensor | None) -> LstmState:
        output, cell = Lstm.update(gates(state.output), state)
        return LstmState(drop(output, keep), cell)

    def emit(self, output: tf.Tensor, context: tf.Tensor, reduction: int) -> tuple[tf.Tensor, tf.Tensor]:
        """Frames [..., r * mels] and stop logits [...]. A smaller r uses the first of the same weights."""
        both = tf.concat([output, context], axis=-1)
        stop_logits = self.stop(tf.stop_gradient(both) if self.separate_stop else both)[..., 0]
        return self.frames(both)[..., : reduction * self.mel_bins], tf.cast(stop_logits, tf.float32)
