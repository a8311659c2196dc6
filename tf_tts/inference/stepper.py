"""Decoding one sentence in this process, a few steps at a time."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import tensorflow as tf

from tf_tts.inference.acoustic import Acoustic, DecoderControls
from tf_tts.inference.blocks import WHOLE, Block, overlapping
from tf_tts.inference.options import SynthesisOptions
from tf_tts.models.tacotron import free_running
from tf_tts.models.tacotron.second_decoders import step_counts

_FIRST_SECONDS, _DOUBLINGS = 0.15, 4  # the first audio comes soon, and later blocks waste less on their margins
_ROOM_SYMBOLS = 192  # holds any piece of split text, so the decoder compiles once; unsplit text takes a multiple
_ROOM_STEPS = 64


class Stepper:
    """Three graphs, each for all lengths: the encoder, some decoder steps, and the postnet.

    The decoder's steps are many small ops, which XLA runs several times as fast. It gets text padded to one size.
    """

    def __init__(self, acoustic: Acoustic, *, jit: bool) -> None:
        self._acoustic, model = acoustic, acoustic.model
        self.reduction, self.postnet_reach = model.reduction, model.postnet.reach
        self.first_frames = round(_FIRST_SECONDS * acoustic.audio.frames_per_second)
        signature = (tf.TensorSpec([None], tf.int32), acoustic.controls(SynthesisOptions()))
        self.begin = tf.function(self._begin, autograph=False).get_concrete_function(*signature)
        begun = tf.nest.map_structure(tf.TensorSpec.from_tensor, self.begin.structured_outputs[:3])
        self.advance = tf.function(
            self._advance, [*begun, tf.TensorSpec([], tf.int32)], autograph=False, jit_compile=jit
        )
        self.refine = tf.function(self._refine, [tf.TensorSpec([None, acoustic.audio.mel_bins])], autograph=False)

    def _begin(self, ids: tf.Tensor, controls: DecoderControls) -> tuple[Any, ...]:
        model, cap = self._acoustic.model, self._acoustic.cap(tf.shape(ids), controls)
        room = tf.size(ids) + -tf.size(ids) % _ROOM_SYMBOLS
        memory = model.remember(ids[None], tf.shape(ids), controls.speaker, room)
        steering = free_running.Steering(
            step_counts(cap, self.reduction),
            controls.stop_threshold,
            controls.prenet_dropout,
            controls.seed,
            controls.window,
        )
        return free_running.first_place(model.decoder, memory), memory, steering, cap[0]

    def _advance(self, place: Any, memory: Any, steering: Any, steps: tf.Tensor) -> tuple[Any, ...]:
        decoder = self._acoustic.model.decoder
        place, decoded = free_running.advance(decoder, place, memory, steering, self.reduction, steps, _ROOM_STEPS)
        frames = tf.reshape(decoded.frames, [-1, decoder.mel_bins])
        return place, frames, decoded.alignment[:, 0], free_running.running(place, steering)

    def _refine(self, frames: tf.Tensor) -> tf.Tensor:
        spectra = self._acoustic.model.refine(frames[None], tf.ones([1, tf.shape(frames)[0]], tf.bool))
        return tf.concat([part[0] for part in spectra if part is not None], axis=-1)


class Take:
    """One sentence being decoded. `alignment` and `truncated` are final once `blocks` has given its last."""

    def __init__(self, stepper: Stepper, ids: np.ndarray, controls: DecoderControls) -> None:
        self._stepper, self._ids, self._controls = stepper, ids, controls
        self._alignments: list[np.ndarray] = []
        self.frames, self.truncated = 0, False

    @property
    def alignment(self) -> np.ndarray:
        """[steps, symbols]."""
        return np.concatenate(self._alignments)

    def blocks(self, lead: int | None) -> Iterator[Block]:
        """Mels, with any linear magnitudes after them: the first few with `lead` to spare, or for None all at once."""
        stepper, reach = self._stepper, self._stepper.postnet_reach
        sizes: Iterator[int] = iter([WHOLE])
        if lead is not None and reach is not None:
            later = (stepper.first_frames << min(index, _DOUBLINGS) for index in itertools.count(1))
            sizes = itertools.chain([stepper.first_frames + lead + reach], later)
        return overlapping(self._decode(sizes), lambda frames, _: stepper.refine(frames).numpy(), reach)

    def _decode(self, sizes: Iterator[int]) -> Iterator[Block]:
        stepper = self._stepper
        place, memory, steering, cap = stepper.begin(tf.constant(self._ids), self._controls)
        more, taken = True, 0
        while more:
            goal, made = taken + step_counts(next(sizes), stepper.reduction), []
            while more and taken < goal:
                limit = tf.constant(min(goal - taken, _ROOM_STEPS))
                place, frames, alignment, running = stepper.advance(place, memory, steering, limit)
                more, steps = running.numpy()[0], int(place.time) - taken
                made.append(frames.numpy()[: steps * stepper.reduction])
                self._alignments.append(alignment.numpy()[:steps, : len(self._ids)])
                taken += steps
            frames = np.concatenate(made)[: int(cap) - self.frames]
            self.frames, self.truncated = self.frames + len(frames), not place.stopped.numpy()[0]
            yield Block(frames, not more)
