"""Stores a LiteRT graph's kernels in half precision, where that loses nothing. LiteRT widens them as it loads."""

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

_LEAST_BYTES = 20_000


def with_float16_kernels(content: bytes) -> bytes:
    model = schema.ModelT.InitFromPackedBuf(content)
    graph, widen = model.subgraphs[0], schema.BuiltinOperator.DEQUANTIZE
    matmuls = (
        op
        for op in graph.operators
        if model.operatorCodes[op.opcodeIndex].builtinCode == schema.BuiltinOperator.FULLY_CONNECTED
    )
    added = []
    for index in sorted({int(op.inputs[1]) for op in matmuls}):
        tensor = graph.tensors[index]
        data = model.buffers[tensor.buffer].data
        is_shared = sum(each.buffer == tensor.buffer for each in graph.tensors) > 1
        if tensor.type != schema.TensorType.FLOAT32 or data is None or len(data) < _LEAST_BYTES or is_shared:
            continue
        kernel = np.frombuffer(data.tobytes(), np.float32)
        if np.array_equal(half := kernel.astype(np.float16), kernel):
            model.buffers[tensor.buffer].data = half.view(np.uint8)
            graph.tensors.append(
                schema.TensorT(tensor.shape, schema.TensorType.FLOAT16, tensor.buffer, tensor.name + b"_half")
            )
            tensor.buffer = 0
            added.append(schema.OperatorT(len(model.operatorCodes), [len(graph.tensors) - 1], [index]))
    if not added:
        return content
    model.operatorCodes.append(schema.OperatorCodeT(deprecatedBuiltinCode=widen, version=3, builtinCode=widen))
    graph.operators[:0] = added
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())
