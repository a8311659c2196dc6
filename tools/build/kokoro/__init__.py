"""Kokoro-82M as a teacher: it reads the corpus that the built-in voices learn from."""
