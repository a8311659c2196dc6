"""Runs a pack's LiteRT graphs, without TensorFlow."""
