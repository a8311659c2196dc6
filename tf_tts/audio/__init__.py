"""The one mel definition, and the ways between it and a waveform."""
