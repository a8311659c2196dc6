"""Rounds the kernels of a LiteRT graph's hidden layers to 8 bits. Those layers are most of its work.

The converter can only round all kernels or none, and the signal processing's matrices need their precision.
"""

import re

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

_LAYERS = re.compile(rb"/(expand|contract|input|curves)/")


def with_int8_layers(content: bytes) -> bytes:
    """LiteRT then rounds each row of those matmuls' inputs as it runs, so a frame does not depend on its window."""
    model = schema.ModelT.InitFromPackedBuf(content)
    tensors = model.subgraphs[0].tensors
    matmuls = [
        op
        for op in model.subgraphs[0].operators
        if model.operatorCodes[op.opcodeIndex].builtinCode == schema.BuiltinOperator.FULLY_CONNECTED
        and _LAYERS.search(tensors[op.outputs[0]].name)
    ]
    if not matmuls:
        raise ValueError("The converter no longer names a matmul after its layer.")
    for op in matmuls:
        tensor = tensors[op.inputs[1]]
        buffer = model.buffers[tensor.buffer]
        kernel = np.frombuffer(buffer.data.tobytes(), np.float32).reshape(tensor.shape)
        steps = np.maximum(np.abs(kernel).max(axis=1), 1e-9) / 127
        buffer.data = np.rint(kernel / steps[:, None]).astype(np.int8).view(np.uint8).ravel()
        tensor.type, op.builtinOptions.asymmetricQuantizeInputs = schema.TensorType.INT8, True
        tensor.quantization = schema.QuantizationParametersT(scale=steps, zeroPoint=np.zeros(len(steps), np.int64))
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())
