"""A duration voice as one ONNX graph in Piper's format, which sherpa-onnx also reads."""
