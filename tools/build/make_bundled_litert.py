"""Makes the bundled LiteRT files from the bundled weights. Run it when those, or the graphs, change.

python -m tools.build.make_bundled_litert
"""

import collections
import copy
import os
import shutil
from pathlib import Path

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from tf_tts.backends.litert.card import write_card
from tf_tts.backends.tensorflow.vocoders import UNTRAINED, VocoderGraph
from tf_tts.export.litert import write_vocoder, write_voice
from tf_tts.models.parts import find_vocoder, find_voice
from tf_tts.models.vocoder_names import SOURCE_FILTER
from tf_tts.store import bundled
from tf_tts.store.dictionary import USES_PACKAGE_DICTIONARY


def round_kernels(path: Path) -> None:
    """Rounds each float to 13 significant bits, so that the wheel is smaller. The stored weights have only 11."""
    content = bytearray(path.read_bytes())
    model = schema.Model.GetRootAs(content)
    for graph in map(model.Subgraphs, range(model.SubgraphsLength())):
        for tensor in map(graph.Tensors, range(graph.TensorsLength())):
            buffer = model.Buffers(tensor.Buffer())
            if tensor.Type() == schema.TensorType.FLOAT32 and buffer.DataLength() > 4096:
                bits = buffer.DataAsNumpy().view("<u4")
                bits[:] = (bits + 0x400) & 0xFFFFF800
    path.write_bytes(content)


def halve_kernels(path: Path) -> None:
    """Stores in float16 each kernel that loses nothing by it. LiteRT widens them once, as it loads the model."""
    model = schema.ModelT.InitFromPackedBuf(bytearray(path.read_bytes()))
    graph, widen = model.subgraphs[0], schema.BuiltinOperator.DEQUANTIZE
    uses = collections.Counter(tensor.buffer for each in model.subgraphs for tensor in each.tensors)
    widenings = []
    for index, tensor in enumerate(graph.tensors[:]):
        buffer = model.buffers[tensor.buffer]
        if tensor.type != schema.TensorType.FLOAT32 or buffer.data is None or uses[tensor.buffer] > 1:
            continue
        values = buffer.data.view("<f4")
        if len(values) > 4096 and np.array_equal(values, values.astype("<f2")):
            half = copy.copy(tensor)
            half.type, buffer.data, tensor.buffer = schema.TensorType.FLOAT16, values.astype("<f2").view(np.uint8), 0
            widenings.append(schema.OperatorT(len(model.operatorCodes), [len(graph.tensors)], [index]))
            graph.tensors.append(half)
    if widenings:
        model.operatorCodes.append(schema.OperatorCodeT(deprecatedBuiltinCode=widen, version=3, builtinCode=widen))
        graph.operators[:0] = widenings
        builder = flatbuffers.Builder()
        builder.Finish(model.Pack(builder), b"TFL3")
        path.write_bytes(builder.Output())


def write_bundled_voice(folder: str, target: str) -> None:
    """It names its vocoder, and does not hold it."""
    voice = find_voice(folder, "latest")
    os.makedirs(target)
    card = write_voice(target, voice)
    card.update(audio=voice.card.audio.to_json(), vocoder=SOURCE_FILTER, stages=[])
    card["reading"][USES_PACKAGE_DICTIONARY] = True
    write_card(target, card)


def write_bundled_vocoder(name: str, graph: VocoderGraph, target: str) -> None:
    os.makedirs(target)
    write_card(target, write_vocoder(target, name, graph))


def main() -> None:
    for folder in list(Path(bundled.VOICE).rglob("litert")):
        shutil.rmtree(folder)
    for voice in bundled.VOICES.values():
        write_bundled_voice(voice.folder, bundled.litert_of(voice.folder))
    for source in bundled.SOURCE_FILTERS.values():
        write_bundled_vocoder(SOURCE_FILTER, find_vocoder(source, "latest").graph(), bundled.litert_of(source))
    waveglow = find_vocoder(bundled.WAVEGLOW, "latest")
    graphs = {name: make(waveglow.card.audio) for name, make in UNTRAINED.items()} | {"waveglow": waveglow.graph()}
    for name, graph in graphs.items():
        write_bundled_vocoder(name, graph, os.path.join(bundled.LITERT, name))
    round_kernels(Path(bundled.LITERT, "waveglow", "flows.tflite"))  # folding its layers fills all of a float's bits
    for path in Path(bundled.VOICE).rglob("*.tflite"):
        halve_kernels(path)


if __name__ == "__main__":
    main()
