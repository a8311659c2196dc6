"""Location-sensitive attention."""

from typing import NamedTuple

import tensorflow as tf

from tf_tts.models.layers import Dense, Module, convolve, like
from tf_tts.models.tacotron.settings import TacotronSettings


class Memory(NamedTuple):
    """What the decoder reads of one batch of encoded texts. It is the same at every step."""

    values: tf.Tensor  # [B, N, encoder_dim]
    mask: tf.Tensor  # bool [B, N]
    keys: tf.Tensor  # [B, N, attention_dim]
    location_kernel: tf.Tensor  # [width, 2, attention_dim]


class AttentionState(NamedTuple):
    weights: tf.Tensor  # float32 [B, N]
    cumulative: tf.Tensor  # float32 [B, N]


class LocationAttention(Module):
    def __init__(self, settings: TacotronSettings) -> None:
        super().__init__("attention")
        width, filters = settings.attention_dim, settings.location_filters
        self.query = Dense("query", settings.decoder_dim, width, bias=False)
        self.key = Dense("key", settings.encoder_dim, width, bias=False)
        self.filters = self.weight("location_filters", [settings.location_width, 2, filters], "glorot_uniform")
        self.location = Dense("location", filters, width, bias=False)
        self.energy = self.weight("energy", [width, 1], "glorot_uniform")

    def remember(self, values: tf.Tensor, mask: tf.Tensor) -> Memory:
        # The location filters and the dense layer after them are both linear, so they make one kernel.
        kernel = tf.ensure_shape(self.location(self.filters), [*self.filters.shape[:2], self.energy.shape[0]])
        return Memory(values, mask, self.key(values), like(kernel, values))

    def initial_state(self, memory: Memory) -> AttentionState:
        return AttentionState(*[tf.zeros_like(memory.mask, tf.float32)] * 2)

    def call(self, query: tf.Tensor, state: AttentionState, memory: Memory) -> AttentionState:
        """Moves on, given the projected `query` [B, attention_dim]."""
        history = like(tf.stack(state, axis=-1), query)
        hidden = tf.tanh(query[:, None] + memory.keys + convolve(history, memory.location_kernel))
        energies = tf.cast(tf.reduce_sum(hidden * like(self.energy, query)[:, 0], axis=-1), tf.float32)
        weights = tf.nn.softmax(tf.where(memory.mask, energies, -1e9))
        return AttentionState(weights, state.cumulative + weights)
