"""The attention mechanisms.

Each ends in a masked softmax, so one window serves all, and none can escape guided attention by leaving the text.
Unlike Battenberg et al., the dynamic one has a softer floor on its prior, and the mixture is normalised over the text.
"""

import abc
import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import keras
import numpy as np
import tensorflow as tf

from tf_tts.models.layers import Dense, Module, convolve, like, project, taps
from tf_tts.models.tacotron.settings import TacotronSettings

_SYMBOLS_A_FRAME = 0.2  # about how fast people talk, at 80 frames a second
_RECOMPUTED_WIDTH = 128  # a narrower attention takes little memory, and is much of its model's time


class Memory(NamedTuple):
    """What the decoder reads of one batch of encoded texts."""

    values: tf.Tensor  # [B, N, encoder_dim]
    mask: tf.Tensor  # bool [B, N]: where attention may look
    constants: tuple[tf.Tensor, ...] = ()  # what an attention works out once, rather than at each step
    speaker_mean: tuple[tf.Tensor, ...] = ()  # the speaker's mean frame, standardised [B, mels], if the voice knows it


class AlignmentState(NamedTuple):
    weights: tf.Tensor  # float32 [B, N]
    carried: tf.Tensor  # float32 [B, ...]: the rest of its state: cumulative weights, or the means of a mixture


Align = Callable[[tf.Tensor, AlignmentState, Memory], AlignmentState]  # an attention, or something that calls one


class Attention(Module):
    """Scores each symbol. The weights are the softmax of those scores, over the memory's mask."""

    def __init__(self, settings: TacotronSettings) -> None:
        super().__init__("attention")
        self.query = Dense("query", settings.query_width, settings.attention_dim, bias=False)

    def make_memory(self, values: tf.Tensor, mask: tf.Tensor) -> Memory:
        return Memory(values, mask)

    def initial_state(self, memory: Memory) -> AlignmentState:
        """All weight on the first symbol."""
        batch, symbols = tf.unstack(tf.shape(memory.mask))
        return AlignmentState(tf.one_hot(tf.zeros([batch], tf.int32), symbols), tf.zeros([batch, 1]))

    @abc.abstractmethod
    def call(self, query: tf.Tensor, state: AlignmentState, memory: Memory) -> AlignmentState:
        """The next alignment, given the projected `query` [B, attention_dim]."""

    def for_training(self) -> Align:
        """An equal of this call, which may be faster, or keep less for its backward pass."""
        return self

    def steer(self, state: AlignmentState, place: tf.Tensor, memory: Memory) -> AlignmentState:
        """Slides the last step's alignment to its true `place` [B], by a symbol at most.

        It keeps its shape, so attention must learn to stay sharp by itself, as it will have to in synthesis. No
        gradient passes, since one through many steps of sharpening explodes.
        """
        state = AlignmentState(*map(tf.stop_gradient, state))
        shift = tf.clip_by_value(place - mean_place(state.weights), -1.0, 1.0)[:, None]
        padded = tf.pad(state.weights, [[0, 0], [1, 1]])
        moved = tf.nn.relu(shift) * padded[:, :-2] + tf.nn.relu(-shift) * padded[:, 2:]
        weights = tf.where(memory.mask, moved + (1 - tf.abs(shift)) * state.weights, 0.0)
        total = tf.maximum(tf.reduce_sum(weights, axis=1, keepdims=True), 0.5)  # a first state may have no weights
        return AlignmentState(weights / total, self.slide(state.carried, shift))

    def slide(self, carried: tf.Tensor, shift: tf.Tensor) -> tf.Tensor:
        """The rest of the state, once the weights have moved by `shift` [B, 1]."""
        return carried


def mean_place(weights: tf.Tensor) -> tf.Tensor:
    """[..., N] to [...], in symbols."""
    return tf.reduce_sum(weights * tf.cast(tf.range(tf.shape(weights)[-1]), tf.float32), axis=-1)


def _weights(scores: tf.Tensor, memory: Memory) -> tf.Tensor:
    return tf.nn.softmax(tf.where(memory.mask, scores, -1e9))


def _energies(hidden: tf.Tensor, vector: tf.Tensor) -> tf.Tensor:
    """[B, N, attention_dim] to float32 [B, N]."""
    return tf.cast(project(tf.tanh(hidden), like(vector, hidden))[:, :, 0], tf.float32)


def _convolve_by_gather(x: tf.Tensor, kernel: tf.Tensor) -> tf.Tensor:
    """As `convolve`, whose slices are an op for each tap. Within a loop, so many small ones are slow."""
    (width, inputs, outputs), (batch, length) = kernel.shape, tf.unstack(tf.shape(x))[:2]
    padded = tf.reshape(tf.pad(x, [[0, 0], [width - 1 - width // 2, width // 2], [0, 0]]), [batch, -1])
    windows = tf.gather(padded, inputs * tf.range(length)[:, None] + tf.range(width * inputs), axis=1)
    return project(windows, tf.reshape(kernel, [-1, outputs]))


class LocationAttention(Attention):
    """Additive attention that also sees its last weights and their running sum (Chorowski et al., 2015)."""

    def __init__(self, settings: TacotronSettings) -> None:
        super().__init__(settings)
        width, filters = settings.attention_dim, settings.location_filters
        self.key = Dense("key", settings.encoder_dim, width, bias=False)
        self.filters = self.weight("location_filters", [settings.location_width, 2, filters], "glorot_uniform")
        self.location = Dense("location", filters, width, bias=False)
        self.energy = self.weight("energy", [width, 1], "glorot_uniform")

    def make_memory(self, values: tf.Tensor, mask: tf.Tensor) -> Memory:
        # The location filters and the dense layer after them are both linear, so they make one kernel.
        kernel = tf.ensure_shape(self.location(self.filters), [*self.filters.shape[:2], self.energy.shape[0]])
        return Memory(values, mask, (self.key(values), like(kernel, values)))

    def initial_state(self, memory: Memory) -> AlignmentState:
        return AlignmentState(*[tf.zeros_like(memory.mask, tf.float32)] * 2)

    def for_training(self) -> Align:
        return functools.partial(self.call, tuned=True)

    def call(self, query: tf.Tensor, state: AlignmentState, memory: Memory, *, tuned: bool = False) -> AlignmentState:
        convolution = _convolve_by_gather if tuned else convolve

        def score(
            query: tf.Tensor, alignments: tf.Tensor, keys: tf.Tensor, kernel: tf.Tensor, vector: tf.Tensor
        ) -> tf.Tensor:
            return _energies(query[:, None] + keys + convolution(like(alignments, query), kernel), vector)

        if tuned and self.energy.shape[0] >= _RECOMPUTED_WIDTH:
            score = tf.recompute_grad(score)  # or every step's hidden layer [B, N, attention_dim] is kept
        keys, kernel = memory.constants
        energies = score(query, tf.stack(state, axis=-1), keys, kernel, tf.convert_to_tensor(self.energy))
        weights = _weights(self.with_prior(energies, query, state), memory)
        return AlignmentState(weights, state.carried + weights)

    def with_prior(self, energies: tf.Tensor, query: tf.Tensor, state: AlignmentState) -> tf.Tensor:
        return energies


class ForwardAttention(LocationAttention):
    """Weighs location-sensitive scores by the paths that stay or move on one symbol (Zhang et al., 2018)."""

    _FLOOR = 1e-4  # lets strong evidence jump a symbol, which fast speech needs when r is large

    def __init__(self, settings: TacotronSettings) -> None:
        super().__init__(settings)
        self.transition = Dense("transition", settings.attention_dim, 1, zero=True)

    def initial_state(self, memory: Memory) -> AlignmentState:
        return super().initial_state(memory)._replace(weights=Attention.initial_state(self, memory).weights)

    def with_prior(self, energies: tf.Tensor, query: tf.Tensor, state: AlignmentState) -> tf.Tensor:
        move = tf.sigmoid(tf.cast(self.transition(tf.tanh(query)), tf.float32))
        paths = (1 - move) * state.weights + move * tf.pad(state.weights, [[0, 0], [1, 0]])[:, :-1]
        return energies + tf.math.log(paths + self._FLOOR)


def _beta_binomial(count: int, alpha: float, beta: float) -> np.ndarray:
    """The chance of each of 0 to `count`."""
    chances = [math.comb(count, k) * math.gamma(k + alpha) * math.gamma(count - k + beta) for k in range(count + 1)]
    return np.array(chances, np.float32) / sum(chances)


class DynamicAttention(Attention):
    """Fixed and query-made filters over the last weights, with no content term (Battenberg et al., 2020)."""

    _PRIOR = _beta_binomial(10, 0.1, 0.9)  # of how many symbols a step moves on
    _FLOOR = 1e-6

    def __init__(self, settings: TacotronSettings) -> None:
        super().__init__(settings)
        width, filters, self.width = settings.attention_dim, settings.location_filters, settings.location_width
        self.filters = self.weight("location_filters", [self.width, filters], "glorot_uniform")
        self.location = Dense("location", filters, width, bias=False)
        self.maker = Dense("filter_maker", width, self.width * filters, bias=False)
        self.dynamic = Dense("dynamic", filters, width)
        self.energy = self.weight("energy", [width, 1], "glorot_uniform")

    def make_memory(self, values: tf.Tensor, mask: tf.Tensor) -> Memory:
        return Memory(values, mask, (like(self.location(self.filters), values),))

    def call(self, query: tf.Tensor, state: AlignmentState, memory: Memory) -> AlignmentState:
        last = state.weights[:, :, None]
        made = tf.reshape(self.maker(tf.tanh(query)), [-1, *self.filters.shape])
        windows = like(taps(last, self.width), query)
        hidden = convolve(windows, memory.constants[0][None]) + self.dynamic(windows @ made)
        prior = tf.reduce_sum(taps(last, len(self._PRIOR), ahead=0) * self._PRIOR[::-1], axis=-1)
        scores = _energies(hidden, self.energy) + tf.math.log(tf.maximum(prior, self._FLOOR))
        return state._replace(weights=_weights(scores, memory))


class MixtureAttention(Attention):
    """Gaussians whose means only move forward (Graves, 2013), with softplus steps and widths."""

    _FIRST_WIDTH, _LEAST_WIDTH = 3.0, 0.25  # in symbols

    def __init__(self, settings: TacotronSettings, reduction: int) -> None:
        super().__init__(settings)
        self.mixtures = count = settings.mixtures
        # Starting at the pace of speech is what makes it align quickly.
        start = np.repeat([0.0, *np.log(np.expm1([_SYMBOLS_A_FRAME * reduction, self._FIRST_WIDTH]))], count)
        small = keras.initializers.RandomNormal(stddev=0.02)
        self.kernel = self.weight("kernel", [settings.attention_dim, 3 * count], small)
        self.bias = self.weight("bias", [3 * count], lambda shape, dtype: keras.ops.cast(start, dtype))

    def initial_state(self, memory: Memory) -> AlignmentState:
        return super().initial_state(memory)._replace(carried=tf.zeros([tf.shape(memory.mask)[0], self.mixtures]))

    def call(self, query: tf.Tensor, state: AlignmentState, memory: Memory) -> AlignmentState:
        shares, steps, widths = tf.split(tf.tanh(tf.cast(query, tf.float32)) @ self.kernel + self.bias, 3, axis=-1)
        means, widths = state.carried + tf.nn.softplus(steps), tf.nn.softplus(widths) + self._LEAST_WIDTH
        places = tf.cast(tf.range(tf.shape(memory.mask)[1]), tf.float32) + 0.5
        distances = (places - means[:, :, None]) / widths[:, :, None]
        densities = (shares - tf.math.log(widths))[:, :, None] - tf.square(distances) / 2
        return AlignmentState(_weights(tf.reduce_logsumexp(densities, axis=1), memory), means)

    def slide(self, carried: tf.Tensor, shift: tf.Tensor) -> tf.Tensor:
        return carried + shift


def make_attention(settings: TacotronSettings, reduction: int) -> Attention:
    if settings.attention == "mixture":
        return MixtureAttention(settings, reduction)
    kinds = {"location": LocationAttention, "forward": ForwardAttention, "dynamic": DynamicAttention}
    return kinds[settings.attention](settings)


def within_window(memory: Memory, state: AlignmentState, ahead: tf.Tensor | int) -> Memory:
    """Hides all but `ahead` symbols after the last peak and a third as many before it; 0 hides nothing."""
    offsets = tf.range(tf.shape(memory.mask)[1]) - tf.argmax(state.weights, axis=1, output_type=tf.int32)[:, None]
    visible = tf.equal(ahead, 0) | ((offsets >= -(ahead // 3)) & (offsets <= ahead))
    return memory._replace(mask=memory.mask & visible)
