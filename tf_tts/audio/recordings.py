"""Reading a recording from start to end, a block at a time, in any form that a device saves."""

import contextlib
import dataclasses
import io
import math
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
import soundfile
import soxr

from tf_tts.audio.channels import mix_down
from tf_tts.dependencies import install_command, is_installed
from tf_tts.errors import UserError

# In the order in which they are preferred, where one recording is there in two forms.
CLASSIC_SUFFIXES = (".wav", ".flac", ".ogg", ".mp3")
_MEDIA_SUFFIXES = (".m4a", ".m4b", ".mp4", ".aac", ".webm", ".weba", ".mka", ".3gp", ".amr", ".wma", ".caf")
COMMON_SUFFIXES = (*CLASSIC_SUFFIXES, ".aiff", ".aif", ".opus", ".oga", *_MEDIA_SUFFIXES)
# Videos and the like. In a corpus, these are more often what the clips were made from than the clips.
_RARE_MEDIA_SUFFIXES = (
    *(".mov", ".qta", ".mkv", ".m4v", ".3g2", ".avi", ".wmv", ".asf", ".flv", ".ogv", ".mpg", ".mpeg", ".ts", ".mts"),
    *(".m2ts", ".mxf", ".m4r", ".3ga", ".mp2", ".ac3", ".wv", ".ape"),
)
SUFFIXES = (*COMMON_SUFFIXES, ".aifc", ".w64", ".rf64", *_RARE_MEDIA_SUFFIXES)
_BLOCK = 1 << 16
_HEADER_BYTES = 1 << 16
_UNKNOWN_LENGTH = 1 << 62
_MAX_UPLOAD_RATE = 192_000  # over all channels, or a small file could unpack to gigabytes


class UnreadableAudio(UserError):
    """Its message follows the file's name."""

    def __init__(self, reason: str = "cannot be read as audio; save it as WAV, FLAC, Ogg or MP3") -> None:
        super().__init__(reason)


def needing_media() -> str:
    """Follows "is" or "are" in a message."""
    return f"of a type that needs the media extra: {install_command('media')}"


class NeedsMedia(UnreadableAudio):
    def __init__(self) -> None:
        super().__init__(f"is {needing_media()}")


class TooLong(UserError):
    """Its message follows the file's name. A caller with no --max_seconds can end `lasts` in its own way."""

    def __init__(self, lasts: str, max_seconds: float) -> None:
        super().__init__(f"{lasts} --max_seconds={max_seconds:g}; python -m tf_tts.cut can cut it")
        self.lasts = lasts


@dataclasses.dataclass(frozen=True)
class Upload:
    """A file that is only in memory."""

    content: bytes = dataclasses.field(repr=False)

    def __str__(self) -> str:
        return "The clip"


class Recording(NamedTuple):
    kind: str  # such as "WAV PCM_16"
    rate: int
    channels: int
    seconds: float | None  # if its header says
    blocks: Iterator[np.ndarray]  # float32 [samples, channels]

    @property
    def form(self) -> str:
        channels = {1: "mono", 2: "stereo"}.get(self.channels, f"{self.channels} channels")
        return f"{self.kind}, {self.rate} Hz, {channels}"


class _ForwardFile(soundfile.SoundFile):
    """soundfile seeks after each read, which makes an MP3's decoder lose its place and complain."""

    def seekable(self) -> bool:
        return False


class _UnfinishedWav:
    """Reads as if the lengths in the header said "to the end". A recorder that is cut off leaves them at 0."""

    def __init__(self, file: Any, length_at: int) -> None:
        self._file, self.seek, self.tell = file, file.seek, file.tell
        self._unset = (*range(4, 8), *range(length_at, length_at + 4))

    def readinto(self, buffer: Any) -> int:
        start, count = self.tell(), self._file.readinto(buffer) or 0
        for place in self._unset:
            if start <= place < start + count:
                memoryview(buffer)[place - start] = 0xFF
        return count


def _blocks(file: _ForwardFile) -> Iterator[np.ndarray]:
    while len(block := file.read(_BLOCK, dtype="float32", always_2d=True)):
        yield block


def _open(path: Path | Upload, stack: contextlib.ExitStack) -> Recording:
    raw: IO[bytes] = io.BytesIO(path.content) if isinstance(path, Upload) else stack.enter_context(path.open("rb"))
    header = raw.read(_HEADER_BYTES)
    raw.seek(0)
    chunk = header.find(b"data") if header.startswith(b"RIFF") else -1
    source: Any = raw if isinstance(path, Upload) else path
    if chunk > 0 and header[chunk + 4 : chunk + 8] == bytes(4):
        source = _UnfinishedWav(raw, chunk + 4)
    try:
        file = stack.enter_context(_ForwardFile(source))
    except (soundfile.LibsndfileError, TypeError) as error:  # it wants to be told the rate of a .raw
        # Browsers record WebM or MP4, whatever name the page gives the file.
        is_media = header[4:8] == b"ftyp" or header[:4] == b"\x1aE\xdf\xa3"
        is_media |= isinstance(path, Path) and path.suffix.lower() in (*_MEDIA_SUFFIXES, *_RARE_MEDIA_SUFFIXES)
        if not is_installed("av"):
            raise (NeedsMedia if is_media else UnreadableAudio)() from error
        from tf_tts.audio.media_decoding import decode

        raw.seek(0)
        return Recording(*stack.enter_context(decode(raw, UnreadableAudio)))
    seconds = file.frames / file.samplerate if file.frames < _UNKNOWN_LENGTH else None
    return Recording(f"{file.format} {file.subtype}", file.samplerate, file.channels, seconds, _blocks(file))


def _checked(blocks: Iterator[np.ndarray]) -> Iterator[np.ndarray]:
    try:
        for block in blocks:
            if not np.isfinite(block).all():
                raise UnreadableAudio
            yield block
    except soundfile.LibsndfileError as error:
        raise UnreadableAudio from error


@contextlib.contextmanager
def open_recording(path: Path | Upload) -> Iterator[Recording]:
    """Raises `UnreadableAudio`, as it opens or as its blocks are read."""
    with contextlib.ExitStack() as stack:
        try:
            recording = _open(path, stack)
        except OSError as error:
            raise UnreadableAudio(f"cannot be read ({error.strerror}); check the path") from error
        yield recording._replace(blocks=_checked(recording.blocks))


def check_length(seconds: float, max_seconds: float, *, whole: bool = True) -> None:
    if seconds > max_seconds:
        raise TooLong(f"lasts {seconds:.1f} s, over" if whole else "lasts over", max_seconds)


def resample(waveform: np.ndarray, rate: int, target: int) -> np.ndarray:
    if rate == target:
        return waveform
    length = math.ceil(len(waveform) * (target / rate))  # as `librosa.load` gives
    return np.pad(soxr.resample(waveform, rate, target), (0, 1))[:length]


def read_channels(path: Path | Upload, max_seconds: float) -> tuple[np.ndarray, int, str]:
    """Reads a clip as float32 [samples, channels], with its rate and its form."""
    with open_recording(path) as recording:
        check_length(recording.seconds or 0, max_seconds)
        if isinstance(path, Upload) and recording.rate * recording.channels > _MAX_UPLOAD_RATE:
            raise UnreadableAudio(f"is {recording.form}, which is too much; save it in stereo at 96 kHz, or less")
        blocks, samples = [np.zeros((0, recording.channels), np.float32)], 0
        for block in recording.blocks:
            blocks.append(block)
            samples += len(block)
            check_length(samples / recording.rate, max_seconds, whole=False)
    return np.concatenate(blocks), recording.rate, recording.form


def read_audio(path: Path | Upload, sample_rate: int, max_seconds: float) -> tuple[np.ndarray, str]:
    """Reads a clip as mono float32 [samples] at `sample_rate`, and says what form it had."""
    samples, rate, form = read_channels(path, max_seconds)
    return resample(mix_down(samples, rate).waveform, rate, sample_rate), form
