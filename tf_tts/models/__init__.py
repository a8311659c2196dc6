"""Keras layers: tensors in, named tensors out."""
