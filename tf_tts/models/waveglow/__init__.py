"""WaveGlow: mel frames to a waveform."""
