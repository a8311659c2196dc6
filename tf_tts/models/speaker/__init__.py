"""The speaker encoder: mel frames to a unit vector that says who is talking."""
