"""Speaking, in NumPy alone, over the `Acoustic` and `Vocoder` protocols."""
