"""Voices, vocoders and export."""
