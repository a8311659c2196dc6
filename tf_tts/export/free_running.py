"""What `runtime.decoding` does, for a batch and inside one graph, as a SavedModel must."""

from typing import Any, NamedTuple

import tensorflow as tf

from tf_tts.backends.tensorflow.tacotron import TacotronGraph
from tf_tts.export.batch_decoder import Mels, Status, SymbolBatch, status_of
from tf_tts.export.word_tracking import BatchWordTracker, Tracked
from tf_tts.models.mode import Mode, keep_factors
from tf_tts.models.recurrence import shaped_like
from tf_tts.models.tacotron.attention import Memory, within_window
from tf_tts.models.tacotron.decoder import DecodedSteps, DecoderState, DropoutMasks
from tf_tts.models.tacotron.model import Prediction, Tacotron
from tf_tts.models.tacotron.second_decoders import step_counts, ungroup
from tf_tts.models.tacotron.teacher_forcing import swap_batch_and_time
from tf_tts.runtime.decoding import REPEATS, RETRY_DROPOUT
from tf_tts.runtime.options import CAP_SECONDS, CAP_SECONDS_A_SYMBOL, SynthesisOptions
from tf_tts.runtime.word_tracking import Levels, kinds_of


class LoopControls(NamedTuple):
    stop_threshold: float
    prenet_dropout: float
    seed: tf.Tensor | int  # one for all rows, or [B]
    window: int = 0


class Generated(NamedTuple):
    prediction: Prediction
    stopped: tf.Tensor  # bool [B]: by itself, and not at its cap
    dropped: tf.Tensor  # bool [B]: whether a word got no time in any try


class _Rows(NamedTuple):
    """Where each row stands between two runs of the decoder. Each is [B] unless it says otherwise."""

    start: tf.Tensor  # the symbol from which the next run reads
    repeats: tf.Tensor  # how many runs have dropped the word there
    after_pause: tf.Tensor
    levels: tf.Tensor  # [B, 2]
    steps: tf.Tensor  # that were kept
    stopped: tf.Tensor
    dropped: tf.Tensor


def decode_batch(graph: TacotronGraph, batch: SymbolBatch, speakers: tf.Tensor, seeds: tf.Tensor) -> Mels:
    model, settings = graph.model, graph.model.settings
    seconds = CAP_SECONDS + CAP_SECONDS_A_SYMBOL * tf.cast(batch.lengths, tf.float32)
    caps = tf.where(batch.silent, 0, tf.cast(seconds * model.audio.frames_per_second, tf.int32))
    controls = LoopControls(SynthesisOptions().stop_threshold, settings.synthesis_dropout, seeds, settings.window)
    prediction, stopped, dropped = generate(model, batch.ids, batch.lengths, caps, controls, speakers)
    spectra = {"mel": prediction.mel} | ({} if prediction.linear is None else {"linear": prediction.linear})
    faults = status_of({Status.TRUNCATED: ~stopped & ~batch.silent, Status.LEFT_OUT: dropped})
    return Mels(spectra, prediction.lengths, batch.status | faults)


def generate(
    model: Tacotron,
    ids: tf.Tensor,
    lengths: tf.Tensor,
    max_frames: tf.Tensor,
    controls: LoopControls,
    speaker: tf.Tensor | None = None,
) -> Generated:
    """Each row of `ids` [B, N] goes to its own stop or to its `max_frames` [B], and does not depend on the others."""
    reduction, (batch, size) = model.reduction, tf.unstack(tf.shape(ids))
    most, step_seconds = step_counts(max_frames, reduction), reduction / model.audio.frames_per_second

    def room(rows: _Rows) -> tf.Tensor:
        return tf.where(rows.stopped, 0, most - rows.steps)

    def run(rows: _Rows, kept: DecodedSteps) -> tuple[_Rows, DecodedSteps]:
        rest, left, live = _shifted(ids, -rows.start), lengths - rows.start, room(rows) > 0
        kinds = tf.gather(kinds_of(model.symbols), rest) * int(controls.stop_threshold < 1)
        tracker = BatchWordTracker(kinds, left, step_seconds, rows.after_pause, tf.equal(rows.repeats, REPEATS))
        memory = model.make_memory(rest, left, speaker)
        last, made = _take_steps(model, memory, tracker, tracker.start(rows.levels), room(rows), rows.repeats, controls)
        again = last.ended & tracker.is_due(last)
        after = _Rows(
            rows.start + tf.where(again, last.due, 0),
            tf.where(last.due > 0, 0, rows.repeats + 1),
            tracker.due_must_be_loud(last),
            last.levels,
            rows.steps + tf.where(again, tracker.steps_before_due(last), last.steps),
            rows.stopped | last.ended & ~again,
            rows.dropped | live & tracker.last_try_failed(last),
        )
        made = made._replace(alignment=_shifted(made.alignment, rows.start, axis=2))
        total = tf.maximum(tf.reduce_max(after.steps), 1)
        joined = tf.nest.map_structure(lambda old, new: _joined(old, new, rows.steps, total), kept, made)
        return shaped_like(after, rows), joined

    zeros, width = tf.zeros([batch], tf.int32), reduction * model.audio.mel_bins
    first = _Rows(zeros, zeros, zeros > 0, tf.tile([list(Levels())], [batch, 1]), zeros, zeros > 0, zeros > 0)
    nothing = DecodedSteps(tf.zeros([batch, 1, width]), tf.zeros([batch, 1]), tf.zeros([batch, 1, size]))
    shapes = DecodedSteps(*map(tf.TensorShape, ([None, None, width], [None, None], [None, None, None])))
    rows, kept = tf.while_loop(
        lambda rows, _: tf.reduce_any(room(rows) > 0),
        run,
        (first, nothing),
        shape_invariants=(_Rows(*(part.shape for part in first)), shapes),
    )
    frames = tf.minimum(rows.steps * reduction, max_frames)
    decoded = ungroup(DecodedSteps(*map(swap_batch_and_time, kept)), frames, reduction, model.audio.mel_bins)
    return Generated(model.finish(decoded, frames, Mode(), tuned=False), rows.stopped, rows.dropped)


def _take_steps(
    model: Tacotron,
    memory: Memory,
    tracker: BatchWordTracker,
    first: Tracked,
    room: tf.Tensor,
    repeats: tf.Tensor,
    controls: LoopControls,
) -> tuple[Tracked, DecodedSteps]:
    """Until every row has ended, or has taken its `room` [B]. The outputs are batch-major."""
    decoder, reduction, mels = model.decoder, model.reduction, model.audio.mel_bins
    seeds = tf.bitwise.bitwise_xor(tf.cast(controls.seed, tf.int64), tf.cast(repeats, tf.int64))
    dropout = tf.where(repeats > 0, max(controls.prenet_dropout, RETRY_DROPOUT), float(controls.prenet_dropout))

    def running(tracked: Tracked) -> tf.Tensor:
        return ~tracked.ended & (tracked.steps < room)

    def step(time: tf.Tensor, tracked: Tracked, state: DecoderState, frame: tf.Tensor, stacks: Any) -> tuple[Any, ...]:
        keys = tf.stack([seeds, tf.zeros_like(seeds) + tf.cast(time, tf.int64)], axis=1)
        keep = keep_factors(keys, "prenet", dropout[:, None, None], 1, 2 * decoder.settings.prenet_dim)[:, 0]
        visible = within_window(memory, state.attention.alignment, controls.window)
        after, decoded = decoder.step(state, frame, visible, DropoutMasks(keep), reduction)
        stops = tf.sigmoid(decoded.stop_logits) > controls.stop_threshold
        added = tracker.add(tracked, tf.reshape(decoded.frames, [-1, reduction, mels]), stops, decoded.alignment)
        live = running(tracked)
        added = tf.nest.map_structure(lambda new, old: tf.where(_by_row(live, old), new, old), added, tracked)
        carried = shaped_like((added, after, decoded.frames[:, -mels:]), (tracked, state, frame))
        return time + 1, *carried, [stack.write(time, value) for stack, value in zip(stacks, decoded, strict=True)]

    empty = [tf.TensorArray(tf.float32, 0, dynamic_size=True) for _ in DecodedSteps._fields]
    start = (0, first, decoder.initial_state(memory), tf.zeros([tf.size(room), mels]), empty)
    _, last, *_, stacks = tf.while_loop(lambda _, tracked, *__: tf.reduce_any(running(tracked)), step, start)
    return last, DecodedSteps(*(swap_batch_and_time(stack.stack()) for stack in stacks))


def _by_row(values: tf.Tensor, like: tf.Tensor) -> tf.Tensor:
    """With axes of size 1 after its own, so that it broadcasts against `like`."""
    return values[(..., *[None] * (like.shape.rank - values.shape.rank))]


def _shifted(values: tf.Tensor, by: tf.Tensor, axis: int = 1, size: tf.Tensor | None = None) -> tf.Tensor:
    """Each row moved `by` [B] places along an axis, which then has that `size`. Zeros fill what is left."""
    had, padding = tf.shape(values)[axis], [[0, int(each == axis)] for each in range(values.shape.rank)]
    sources = tf.range(had if size is None else size) - by[:, None]
    sources = tf.where((sources >= 0) & (sources < had), sources, had)
    return tf.gather(tf.pad(values, padding), sources, axis=axis, batch_dims=1)


def _joined(kept: tf.Tensor, made: tf.Tensor, steps: tf.Tensor, total: tf.Tensor) -> tf.Tensor:
    """[B, total, ...]: each row's first `steps` [B] that were kept, and then those that were made."""
    is_kept = _by_row(tf.sequence_mask(steps, total), kept)
    return tf.where(is_kept, _shifted(kept, 0 * steps, size=total), _shifted(made, steps, size=total))
