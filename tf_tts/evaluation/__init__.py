"""Measuring a trained voice and vocoder on prepared data."""
