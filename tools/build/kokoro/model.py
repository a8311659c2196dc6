"""Kokoro's ONNX graph in stages, so that its pitch can be changed and its residual blocks run faster."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download

from tools.build.kokoro.residual_blocks import ResidualBlock

REPOSITORY, SAMPLE_RATE = "onnx-community/Kokoro-82M-v1.0-ONNX", 24000
PITCH_RATE = 80  # values a second
_GENERATOR, _STYLE_SIZE = "/decoder/decoder/generator/", 256
_DURATIONS, _PITCH, _ENERGY = (f"/encoder/{name}_output_0" for name in ("Clip", "F0_proj/Conv", "N_proj/Conv"))


class Plan(NamedTuple):
    """All that is decided before any sound is made."""

    inputs: dict[str, np.ndarray]
    durations: np.ndarray  # [1, symbols + 2], each in pairs of pitch values; a pause comes first and last
    hz: np.ndarray  # [1, 1, T], near 0 where there is no voice
    energy: np.ndarray


def _stage(model: onnx.ModelProto, inputs: list[str], outputs: list[str]) -> onnxruntime.InferenceSession:
    """The nodes between those tensors."""
    wanted, nodes = set(outputs), []
    for node in reversed(model.graph.node):
        if (wanted - set(inputs)) & set(node.output):
            nodes.append(node)
            wanted.update(node.input)
    kinds = {each.name: each.type.tensor_type.elem_type for each in model.graph.input}
    first, last = (
        [onnx.helper.make_tensor_value_info(name, kinds.get(name, onnx.TensorProto.FLOAT), None) for name in names]
        for names in (inputs, outputs)
    )
    weights = [each for each in model.graph.initializer if each.name in wanted]
    graph = onnx.helper.make_graph(nodes[::-1], "stage", first, last, weights)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a process on each core is faster
    stage = onnx.helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)
    return onnxruntime.InferenceSession(stage.SerializeToString(), options)


def _generator_weights(model: onnx.ModelProto) -> dict[str, np.ndarray]:
    """By their names in PyTorch. The export folded weight norm into the kernels, and named those by their place."""
    stored = {each.name: onnx.numpy_helper.to_array(each) for each in model.graph.initializer}
    weights = {name.removeprefix("decoder.decoder.generator."): value for name, value in stored.items()}
    for node in model.graph.node:
        if node.op_type == "Conv" and node.name.startswith(_GENERATOR):
            weights[node.name.removeprefix(_GENERATOR).replace("/Conv", ".weight").replace("/", ".")] = stored[
                node.input[1]
            ]
    return weights


def _tensors(*names: str) -> list[str]:
    return [f"{_GENERATOR}{name}_output_0" for name in names]


class Kokoro:
    def __init__(self, voices: Path) -> None:
        """`voices` is the folder of that name in the npm package kokoro-js."""
        model, self._voices = onnx.load(hf_hub_download(REPOSITORY, "onnx/model.onnx")), voices
        self._ids = json.loads(Path(hf_hub_download(REPOSITORY, "tokenizer.json")).read_bytes())["model"]["vocab"]
        self._plan = _stage(model, ["input_ids", "style", "speed"], [_DURATIONS, _PITCH, _ENERGY])
        self._retimed = _stage(model, ["input_ids", "style", _DURATIONS], [_PITCH, _ENERGY])
        self._start = _stage(
            model,
            ["input_ids", "style", _DURATIONS, _PITCH, _ENERGY],
            _tensors("ups.0/ConvTranspose", "noise_convs.0/Conv", "noise_convs.1/Conv"),
        )
        self._after_blocks = [
            _stage(model, _tensors("Add_4"), _tensors("reflection_pad/Pad")),
            _stage(model, _tensors("Add_7"), ["waveform"]),
        ]
        weights = _generator_weights(model)
        self._source_blocks = [ResidualBlock(weights, f"noise_res.{index}") for index in range(2)]
        self._blocks = [[ResidualBlock(weights, f"resblocks.{3 * index + n}") for n in range(3)] for index in range(2)]

    def plan(self, phonemes: str, voice: str) -> Plan:
        """A `voice` such as "a+b" has the prosody of the first, and the mean timbre of both."""
        files = [np.fromfile(self._voices / f"{name}.bin", np.float32) for name in voice.split("+")]
        styles = np.reshape(files, (len(files), -1, _STYLE_SIZE))[:, len(phonemes) - 1]  # one for each length of text
        styles[0, : _STYLE_SIZE // 2] = styles[:, : _STYLE_SIZE // 2].mean(axis=0)
        inputs = {
            "input_ids": np.array([[0, *(self._ids[symbol] for symbol in phonemes), 0]]),
            "style": styles[:1],
        }
        return Plan(inputs, *self._plan.run(None, inputs | {"speed": np.ones(1, np.float32)}))

    def retimed(self, plan: Plan, durations: np.ndarray) -> Plan:
        return Plan(plan.inputs, durations, *self._retimed.run(None, plan.inputs | {_DURATIONS: durations}))

    def say(self, plan: Plan) -> np.ndarray:
        """[samples]."""
        style = plan.inputs["style"][0, : _STYLE_SIZE // 2]
        x, *sources = self._start.run(
            None, plan.inputs | {_DURATIONS: plan.durations, _PITCH: plan.hz, _ENERGY: plan.energy}
        )
        for source, source_block, blocks, after in zip(
            sources, self._source_blocks, self._blocks, self._after_blocks, strict=True
        ):
            x = source_block(source[0].T.copy(), style) + x[0].T
            total = sum(block(x, style) for block in blocks)
            (x,) = after.run(None, {after.get_inputs()[0].name: np.ascontiguousarray(np.transpose(total))[None]})
        return x[0]
