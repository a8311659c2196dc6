"""Voices as LiteRT models. Only `conversion` needs TensorFlow."""
