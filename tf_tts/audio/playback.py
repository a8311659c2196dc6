"""Playing audio on the default sound device, through miniaudio."""

import contextlib
import time
from collections.abc import Generator, Iterator
from types import ModuleType
from typing import Any

import numpy as np

from tf_tts.audio.files import to_pcm
from tf_tts.dependencies import import_extra, without_native_notices
from tf_tts.errors import UserError

QUEUE_SECONDS = 30  # longer than a sentence, so that the next one is made while this one plays
_PERIOD_SECONDS, _PERIODS = 0.1, 3  # the device's own buffer
_TAIL_SECONDS = 0.5  # of silence, since closing a device may drop what is in its buffer
_SAMPLE_BYTES = 2


@contextlib.contextmanager
def _miniaudio() -> Iterator[ModuleType]:
    """The library, with one message in place of its errors and of all that ALSA prints."""
    miniaudio = import_extra("miniaudio", "play", "--play")
    try:
        with without_native_notices():
            yield miniaudio
    except miniaudio.MiniaudioError as error:
        raise UserError(
            "--play found no sound device. Connect one (Linux also needs PulseAudio, PipeWire or ALSA), "
            "or write a file with --output instead."
        ) from error


def _open_device(miniaudio: ModuleType, rate: int) -> Any:
    return miniaudio.PlaybackDevice(
        miniaudio.SampleFormat.SIGNED16,
        nchannels=1,
        sample_rate=rate,
        buffersize_msec=round(1000 * _PERIOD_SECONDS),
        callback_periods=_PERIODS,
        # By default it falls back on a backend that discards the audio.
        backends=[backend for backend in miniaudio.Backend if backend.name != "NULL"],
        app_name="tf_tts",
    )


class Player:
    """Queues audio for the device, which takes it on a thread of its own.

    Its `with` block ends with the sound, or stops the sound at once after an exception, such as Ctrl-C.
    """

    def __init__(self) -> None:
        """Refuses now if there is no sound device."""
        with _miniaudio() as miniaudio:
            _open_device(miniaudio, 48_000).close()  # the audio's own rate is known only once a voice is loaded
        self._queue = bytearray()  # one thread only appends, and the other only removes, so it needs no lock
        self._device: Any = None
        self._rate = 0

    def play(self, audio: np.ndarray, rate: int) -> None:
        """Takes float32 [samples], always at one rate. It waits only while over `QUEUE_SECONDS` are queued."""
        self._queue.extend(to_pcm(audio).tobytes())
        if self._device is None:
            next(blocks := self._blocks())
            with _miniaudio() as miniaudio:
                self._device, self._rate = _open_device(miniaudio, rate), rate
                self._device.start(blocks)
        self._wait_until_queued(QUEUE_SECONDS)

    def __enter__(self) -> None:
        pass

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if self._device is not None:
            with contextlib.closing(self._device):
                if error_type is None:
                    self.play(np.zeros(round(_TAIL_SECONDS * self._rate), np.float32), self._rate)
                    self._wait_until_queued(0)

    def _blocks(self) -> Generator[bytearray, int, None]:
        """The device sends the number of samples that it wants, and fills a short block with silence."""
        block = bytearray()
        while True:
            samples = yield block
            block = self._queue[: samples * _SAMPLE_BYTES]
            del self._queue[: len(block)]

    def _wait_until_queued(self, seconds: float) -> None:
        while len(self._queue) > seconds * self._rate * _SAMPLE_BYTES:
            if not self._device.running:
                raise UserError("The sound device stopped during --play. Check that it is connected.")
            time.sleep(_PERIOD_SECONDS / 2)
