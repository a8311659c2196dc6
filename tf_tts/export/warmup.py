"""The requests with which TensorFlow Serving warms a model up before it takes traffic.

They are encoded here because `tensorflow-serving-api` pins TensorFlow.
"""

from collections.abc import Mapping

import tensorflow as tf

FILE = "tf_serving_warmup_requests"


def _field(number: int, content: bytes) -> bytes:
    """A length-delimited protobuf field. Serving's own Python package would pin TensorFlow, for these few."""
    length, size = bytearray(), len(content)
    while size > 127:
        length.append(size & 127 | 128)
        size >>= 7
    return bytes([number << 3 | 2, *length, size]) + content


def _prediction_log(signature: str, inputs: Mapping[str, tf.Tensor]) -> bytes:
    """PredictionLog.predict_log (6) .request (1), which has .model_spec (1) .signature_name (3) and .inputs (2)."""
    request = _field(1, _field(3, signature.encode()))
    for name, tensor in inputs.items():
        value = tf.make_tensor_proto(tensor.numpy(), tensor.dtype).SerializeToString()
        request += _field(2, _field(1, name.encode()) + _field(2, value))
    return _field(6, _field(1, request))


def write_warmup(path: str, requests: Mapping[str, Mapping[str, tf.Tensor]]) -> None:
    """`requests` has the inputs for each signature, by its name."""
    with tf.io.TFRecordWriter(path) as writer:
        for signature, inputs in requests.items():
            writer.write(_prediction_log(signature, inputs))
