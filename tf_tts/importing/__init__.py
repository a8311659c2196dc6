"""Turning the checkpoints of other toolkits into runs."""
