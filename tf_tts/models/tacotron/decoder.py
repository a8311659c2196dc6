"""The decoders. Their one `step`, with explicit state, is the specification of every other path."""

import abc
from collections.abc import Callable
from typing import NamedTuple

import tensorflow as tf

from tf_tts.models.cells import Cell, CellState, Gru, Lstm
from tf_tts.models.layers import Dense, Module, like
from tf_tts.models.mode import Mode, drop
from tf_tts.models.recurrence import Affine
from tf_tts.models.tacotron.attention import Align, AlignmentState, Memory, make_attention
from tf_tts.models.tacotron.settings import TacotronSettings

# Runs the decoder's LSTM of some index on an input, for one step or for all, and gives its output.
RunLstm = Callable[[int, tf.Tensor], tf.Tensor]


class DropoutMasks(NamedTuple):
    """Dropout factors, each [..., width], or None for no dropout."""

    prenet: tf.Tensor | None = None  # both layers', side by side
    query: tf.Tensor | None = None
    lstms: tf.Tensor | None = None  # side by side


def split_masks(factors: tf.Tensor | None, count: int) -> list[tf.Tensor | None]:
    return [None] * count if factors is None else tf.split(factors, count, axis=-1)


def subtract_speaker_mean(frames: tf.Tensor, memory: Memory) -> tf.Tensor:
    """[..., B, mels], less the speaker's mean frame."""
    return frames - like(memory.speaker_mean[0], frames) if memory.speaker_mean else frames


def add_speaker_mean(frames: tf.Tensor, memory: Memory, reduction: int) -> tf.Tensor:
    """[..., B, r * mels], plus the speaker's mean frame."""
    return frames + like(tf.tile(memory.speaker_mean[0], [1, reduction]), frames) if memory.speaker_mean else frames


class AttentionState(NamedTuple):
    """The state of the attention RNN, of the attention, and of the context vector."""

    cell: CellState
    alignment: AlignmentState
    context: tf.Tensor  # [B, encoder_dim]


class DecoderState(NamedTuple):
    attention: AttentionState
    lstms: tuple[CellState, ...]


class DecodedSteps(NamedTuple):
    """One step's outputs or, with a steps axis, many steps'."""

    frames: tf.Tensor  # standardised, [B, r * mels]
    stop_logits: tf.Tensor  # [B]
    alignment: tf.Tensor  # [B, N]


class Decoder(Module):
    """A prenet, a cell that queries the attention, and LSTMs. A subclass makes the cells and joins them."""

    query_cell: Cell
    lstms: list[Lstm]
    frames: Dense

    def __init__(self, name: str, settings: TacotronSettings, mel_bins: int, reduction: int) -> None:
        super().__init__(name)
        self.settings, self.mel_bins, width = settings, mel_bins, settings.prenet_dim
        self.prenet = [Dense(f"prenet_{i}", inputs, width, bias=False) for i, inputs in enumerate((mel_bins, width))]
        self.attention = make_attention(settings, reduction)
        self.stop = Dense("stop", settings.decoder_dim + settings.encoder_dim, 1)

    @abc.abstractmethod
    def output_features(self, query: tf.Tensor, context: tf.Tensor, run: RunLstm) -> tuple[tf.Tensor, tf.Tensor]:
        """From the attention RNN's output and the context to the inputs of the frame layer and of the stop net."""

    @abc.abstractmethod
    def lstm_step(self, state: CellState, gates: Affine, keep: tf.Tensor | None) -> CellState:
        """One step of one of `lstms`."""

    def draw_masks(self, mode: Mode, steps: tf.Tensor) -> DropoutMasks:
        """Factors [B, steps, width]."""
        settings = self.settings
        return DropoutMasks(
            mode.keep(f"{self.name}/prenet", settings.prenet_dropout, steps, 2 * settings.prenet_dim),
            None,
            mode.keep(f"{self.name}/lstms", settings.decoder_dropout, steps, len(self.lstms) * settings.decoder_dim),
        )

    def initial_state(self, memory: Memory) -> DecoderState:
        batch, dtype = tf.shape(memory.values)[0], memory.values.dtype
        attention = AttentionState(
            self.query_cell.zero_state(batch, dtype),
            self.attention.initial_state(memory),
            tf.zeros([batch, memory.values.shape[-1]], dtype),
        )
        return DecoderState(attention, tuple(lstm.zero_state(batch, dtype) for lstm in self.lstms))

    def step(
        self,
        state: DecoderState,
        frame: tf.Tensor,
        memory: Memory,
        keep: DropoutMasks,
        reduction: int,
        align: Align | None = None,
    ) -> tuple[DecoderState, DecodedSteps]:
        """From the last standardised `frame` [B, mels] to the next `reduction` of them."""
        gates = self.query_cell.gates_now(self.apply_prenet(subtract_speaker_mean(frame, memory), keep.prenet))
        attention = self.attend(
            state.attention, gates, self.attention.query, keep.query, memory, align or self.attention
        )
        lstms, factors = list(state.lstms), split_masks(keep.lstms, len(self.lstms))

        def run(index: int, x: tf.Tensor) -> tf.Tensor:
            lstms[index] = self.lstm_step(lstms[index], self.lstms[index].gates_now(x), factors[index])
            return lstms[index].output

        frames, stop_logits = self.project_outputs(attention.cell.output, attention.context, run, reduction)
        decoded = DecodedSteps(add_speaker_mean(frames, memory, reduction), stop_logits, attention.alignment.weights)
        return DecoderState(attention, tuple(lstms)), decoded

    def apply_prenet(self, frames: tf.Tensor, keep: tf.Tensor | None) -> tf.Tensor:
        """The prenet: [..., mels] to [..., prenet_dim]."""
        for layer, factors in zip(self.prenet, split_masks(keep, 2), strict=True):
            frames = drop(tf.nn.relu(layer(frames)), factors)
        return frames

    def attend(
        self,
        state: AttentionState,
        gates: Affine,
        query: Affine,
        keep: tf.Tensor | None,
        memory: Memory,
        align: Align,
    ) -> AttentionState:
        output, cell = self.query_cell.update(gates(tf.concat([state.context, state.cell.output], -1)), state.cell)
        output = drop(output, keep)
        alignment = align(query(output), state.alignment, memory)
        context = tf.reduce_sum(like(alignment.weights, memory.values)[:, :, None] * memory.values, axis=1)
        return AttentionState(CellState(output, cell), alignment, context)

    def project_outputs(
        self, query: tf.Tensor, context: tf.Tensor, run: RunLstm, reduction: int
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """Frames [..., r * mels] and stop logits [...]. A smaller r uses the first of the same weights."""
        for_frames, for_stop = self.output_features(query, context, run)
        stop_logits = self.stop(tf.stop_gradient(for_stop) if self.settings.stop_learning_rate else for_stop)[..., 0]
        return self.frames(for_frames)[..., : reduction * self.mel_bins], tf.cast(stop_logits, tf.float32)


class StackedDecoder(Decoder):
    """Tacotron 2's: an attention LSTM and a second LSTM, both with dropout."""

    def __init__(self, name: str, settings: TacotronSettings, mel_bins: int, reduction: int) -> None:
        super().__init__(name, settings, mel_bins, reduction)
        width, context = settings.decoder_dim, settings.encoder_dim
        self.query_cell = Lstm("attention_lstm", settings.prenet_dim, settings.query_width, feedback=context)
        self.lstms = [Lstm("decoder_lstm", settings.query_width + context, width)]
        self.frames = Dense("frames", width + context, reduction * mel_bins)

    def draw_masks(self, mode: Mode, steps: tf.Tensor) -> DropoutMasks:
        query = mode.keep(f"{self.name}/query", self.settings.decoder_dropout, steps, self.settings.query_width)
        return super().draw_masks(mode, steps)._replace(query=query)

    def output_features(self, query: tf.Tensor, context: tf.Tensor, run: RunLstm) -> tuple[tf.Tensor, tf.Tensor]:
        both = tf.concat([run(0, tf.concat([query, context], axis=-1)), context], axis=-1)
        return both, both

    def lstm_step(self, state: CellState, gates: Affine, keep: tf.Tensor | None) -> CellState:
        output, cell = Lstm.update(gates(state.output), state)
        return CellState(drop(output, keep), cell)


class ResidualDecoder(Decoder):
    """Tacotron 1's: an attention GRU, then two residual LSTMs with zoneout."""

    def __init__(self, name: str, settings: TacotronSettings, mel_bins: int, reduction: int) -> None:
        super().__init__(name, settings, mel_bins, reduction)
        width, context = settings.decoder_dim, settings.encoder_dim
        self.query_cell = Gru("attention_gru", settings.prenet_dim, settings.query_width, feedback=context)
        self.merge = Dense("merge", settings.query_width + context, width)
        self.lstms = [Lstm(f"residual_lstm_{index}", width, width) for index in range(2)]
        self.frames = Dense("frames", width, reduction * mel_bins)

    def output_features(self, query: tf.Tensor, context: tf.Tensor, run: RunLstm) -> tuple[tf.Tensor, tf.Tensor]:
        x = self.merge(tf.concat([query, context], axis=-1))
        for index in range(len(self.lstms)):
            x += run(index, x)
        return x, tf.concat([x, context], axis=-1)

    def lstm_step(self, state: CellState, gates: Affine, keep: tf.Tensor | None) -> CellState:
        """A unit that is zoned out keeps its last output. Outside training, each gets the expected mix."""
        output, cell = Lstm.update(gates(state.output), state)
        renewed = 1 - self.settings.decoder_dropout if keep is None else tf.sign(keep)
        return CellState(state.output + renewed * (output - state.output), cell)
