"""A Tacotron's encoder, decoder step and postnet, for one sentence at a time."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from tf_tts.backends.tensorflow.acoustic import AcousticGraph
from tf_tts.backends.tensorflow.portable import Portable, Subgraph
from tf_tts.backends.tensorflow.tracing import Tensors, by_name, trace
from tf_tts.data.pipeline import Batch
from tf_tts.models.mode import Mode
from tf_tts.models.recurrence import shaped_like
from tf_tts.models.tacotron.attention import Memory, within_window
from tf_tts.models.tacotron.decoder import DecoderState, DropoutMasks
from tf_tts.models.tacotron.model import Tacotron
from tf_tts.runtime.decoding import Autoregressive, DecoderSpec, Steps
from tf_tts.runtime.frames import Arrays
from tf_tts.runtime.once import once

_PADDED_SYMBOLS = 192  # holds any segment of split text, so the decoder compiles once; unsplit text takes a multiple


class StepState(NamedTuple):
    decoder: DecoderState
    frame: tf.Tensor  # the last one, standardised [1, mels]


class TacotronGraph(AcousticGraph):
    """Keeps the r that the model has now."""

    def __init__(self, model: Tacotron) -> None:
        super().__init__(model)
        settings = model.settings
        self.spec = DecoderSpec(
            model.reduction, 2 * settings.prenet_dim, settings.synthesis_dropout, model.postnet.reach
        )
        self.postnet_inputs = {"frames": tf.TensorSpec([None, self.audio.mel_bins])}

    def acoustic(self, *, jit: bool) -> Autoregressive:
        return Autoregressive(_Stepper(self, jit=jit), self.spec, self.audio, self.model.symbols)

    def encode(self, inputs: Tensors, padded_length: tf.Tensor | None = None) -> tuple[Memory, StepState]:
        """For `ids` [N] and, in a voice that has several, a `speaker` [size]."""
        ids, speaker = inputs["ids"], inputs.get("speaker", tf.zeros([0]))
        memory = self.model.make_memory(ids[None], tf.shape(ids), speaker[None], padded_length)
        return memory, StepState(self.model.decoder.initial_state(memory), tf.zeros([1, self.audio.mel_bins]))

    def step(
        self, memory: Memory, state: StepState, window: tf.Tensor, factors: tf.Tensor
    ) -> tuple[StepState, list[tf.Tensor]]:
        """With the prenet's dropout `factors` [units]. Gives frames [r, mels], a stop [1] and an alignment [N]."""
        mels = self.audio.mel_bins
        memory = within_window(memory, state.decoder.attention.alignment, window)
        after, decoded = self.model.decoder.step(*state, memory, DropoutMasks(factors[None]), self.spec.reduction)
        outputs = [tf.reshape(decoded.frames, [-1, mels]), tf.sigmoid(decoded.stop_logits), decoded.alignment[0]]
        return StepState(after, decoded.frames[:, -mels:]), outputs

    def postnet(self, inputs: Tensors) -> Tensors:
        """`frames` [T, mels] to `mel` [T, mels] and, if the voice predicts it, `linear` [T, bins]."""
        frames = inputs["frames"]
        mel, linear = self.model.refine(frames[None], tf.ones([1, tf.shape(frames)[0]], tf.bool))
        return {"mel": mel[0]} if linear is None else {"mel": mel[0], "linear": linear[0]}

    def force_batch(self, batch: Batch) -> tuple[Tensors, tf.Tensor]:
        frames = tf.shape(batch["mel"])[1]
        padded = tf.pad(batch["mel"], [[0, 0], [0, -frames % self.spec.reduction], [0, 0]])
        inputs = batch["ids"], batch["id_lengths"], padded, batch["mel_lengths"]
        prediction = self.model(*inputs, mode=Mode(), speaker=batch["speaker"]).prediction
        spectra = {"mel": prediction.mel, "linear": prediction.linear}
        return {name: each[:, :frames] for name, each in spectra.items() if each is not None}, prediction.alignment

    def portable(self) -> Portable:
        """The encoder gives `memory_*` and the first `state_*`. The decoder takes one step."""
        settings = self.model.settings

        def step(inputs: Tensors) -> Tensors:
            memory, state = tf.nest.pack_sequence_as(layout, [inputs[name] for name in carried])
            after, outputs = self.step(memory, state, inputs["window"], inputs["keep"])
            return dict(zip(Steps._fields, outputs, strict=True)) | _numbered((), after)

        layout = trace(self.encode, self.encoder_inputs).structured_outputs
        carried = {name: tf.TensorSpec(each.shape, each.dtype) for name, each in _numbered(*layout).items()}
        controls = {"keep": tf.TensorSpec([self.spec.prenet_units]), "window": tf.TensorSpec([], tf.int32)}
        parts = {
            "encoder": Subgraph(lambda inputs: _numbered(*self.encode(inputs)), self.encoder_inputs, True),
            "decoder": Subgraph(step, controls | carried, True),
            # Linear magnitudes pass through fixed filters, whose range 8 bits cannot hold.
            "postnet": Subgraph(self.postnet, self.postnet_inputs, not settings.predicts_linear),
        }
        spec = {name: value for name, value in self.spec._asdict().items() if name != "takes_window"}
        return Portable("autoregressive", parts, spec, {"window": settings.window})


def _numbered(memory: Any, state: Any) -> Tensors:
    named = (("memory", memory), ("state", state))
    return {f"{prefix}_{i}": tensor for prefix, nest in named for i, tensor in enumerate(tf.nest.flatten(nest))}


class _Stepper:
    """A `DecoderBackend` of three graphs, each for all lengths.

    The decoder's steps are many small ops, which XLA runs several times as fast. It gets text padded to one size.
    """

    stride = 16  # a call into TensorFlow costs as much as several steps of a small voice

    def __init__(self, graph: TacotronGraph, *, jit: bool) -> None:
        self._graph, self._jit = graph, jit
        self._traced, self._postnet = once(self._trace), by_name(graph.postnet, graph.postnet_inputs)

    def encode(self, ids: np.ndarray, speaker: np.ndarray, window: int | None) -> Any:
        window = self._graph.model.settings.window if window is None else window
        return len(ids), *self._traced()["encode"](tf.constant(ids), tf.constant(speaker)), tf.constant(window)

    def step(self, state: Any, prenet_factors: np.ndarray) -> tuple[Any, Steps]:
        (symbols, memory, before, window), count = state, len(prenet_factors)
        padded = tf.constant(np.pad(prenet_factors, [[0, self.stride - count], [0, 0]]))
        after, outputs = self._traced()["steps"](memory, before, window, padded, tf.constant(count))
        frames, stop, alignment = (output.numpy()[:count] for output in outputs)
        return (symbols, memory, after, window), Steps(np.concatenate(frames), stop[:, 0], alignment[:, :symbols])

    def postnet(self, frames: np.ndarray) -> Arrays:
        return self._postnet({"frames": frames})

    def _trace(self) -> dict[str, Callable]:
        graph, number = self._graph, tf.TensorSpec([], tf.int32)
        encode = trace(self._encode, tf.TensorSpec([None], tf.int32), tf.TensorSpec([graph.speaker_size]))
        carried = tf.nest.map_structure(tf.TensorSpec.from_tensor, encode.structured_outputs)
        factors = tf.TensorSpec([self.stride, graph.spec.prenet_units])
        return {"encode": encode, "steps": trace(self._steps, *carried, number, factors, number, jit=self._jit)}

    def _encode(self, ids: tf.Tensor, speaker: tf.Tensor) -> tuple[Memory, StepState]:
        return self._graph.encode({"ids": ids, "speaker": speaker}, tf.size(ids) + -tf.size(ids) % _PADDED_SYMBOLS)

    def _steps(
        self, memory: Memory, first: StepState, window: tf.Tensor, factors: tf.Tensor, count: tf.Tensor
    ) -> tuple[Any, ...]:
        """Takes `count` steps. XLA needs the outputs' size, so they are padded to `stride`."""

        def body(index: tf.Tensor, state: StepState, stacks: list[tf.TensorArray]) -> tuple[Any, ...]:
            after, outputs = self._graph.step(memory, state, window, factors[index])
            stacks = [stack.write(index, output) for stack, output in zip(stacks, outputs, strict=True)]
            return index + 1, shaped_like(after, state), stacks

        empty = [tf.TensorArray(tf.float32, self.stride) for _ in Steps._fields]
        _, last, stacks = tf.while_loop(lambda index, *_: index < count, body, (0, first, empty))
        return last, [stack.stack() for stack in stacks]
