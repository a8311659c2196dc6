"""Transcribing recordings with Whisper. It needs the `transcribe` extra."""
