"""Tacotron: symbols to mel frames."""
