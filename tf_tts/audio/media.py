"""Encoding through PyAV, which is the `media` extra."""

import gc
import itertools
from fractions import Fraction
from typing import IO, Any

import av
import numpy as np

from tf_tts.audio.files import require_room
from tf_tts.audio.formats import SYNTHETIC, AudioFormat

# Bits a second. At their default effort, these encoders take as long as the speech does to make.
_CODECS = {
    "aac": (64_000, {"aac_coder": "fast"}),
    "libmp3lame": (64_000, {"compression_level": "7"}),
    "libopus": (40_000, {"compression_level": "5"}),
}
_OPENED, _COLLECT_EVERY = itertools.count(1), 16


class MediaEncoder:
    def __init__(self, file: IO[bytes], kind: AudioFormat, rate: int) -> None:
        # PyAV's encoders lie in reference cycles of a few objects and half a megabyte, which Python is slow to notice.
        if next(_OPENED) % _COLLECT_EVERY == 0:
            gc.collect()
        # With bitexact, Ogg's serial number is not random, so the same audio gives the same bytes.
        options = {"fflags": "+bitexact", "flush_packets": str(int(not file.seekable()))}
        options |= {"page_duration": "200000"} if kind.container == "ogg" else {}
        # A buffer's failed write fails again at each seek, and PyAV prints a traceback for every error but the last.
        self._file, self._failed = getattr(file, "raw", file), False
        self._container = av.open(self._file, "w", format=kind.container, container_options=options)
        bit_rate, effort = _CODECS.get(kind.codec, (0, {}))
        bit_rate = kind.bit_rate or bit_rate
        self._stream: Any = self._container.add_stream(kind.codec, rate, effort, layout="mono", bit_rate=bit_rate)
        self._rate, self._samples = rate, 0
        self._container.metadata["comment"] = SYNTHETIC

    def write(self, audio: np.ndarray) -> None:
        if len(audio):
            frame = av.AudioFrame.from_ndarray(audio[None], format="flt", layout="mono")
            frame.rate, frame.pts, frame.time_base = self._rate, self._samples, Fraction(1, self._rate)
            self._samples += len(audio)
            self._mux(self._stream.encode(frame))

    def _mux(self, packets: list[av.Packet]) -> None:
        if not self._failed:  # FFmpeg crashes on a packet that follows a failed one
            self._failed = True
            self._container.mux(packets)
            self._failed = False

    def close(self) -> None:
        try:
            with self._container:
                self._mux(self._stream.encode(None))
        finally:
            require_room(self._file)  # PyAV may pass over a short write, or give an error that hides the system's
