"""Runs a LiteRT export, without TensorFlow."""
