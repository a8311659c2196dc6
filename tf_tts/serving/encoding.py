"""The audio formats of replies, whole or as a stream."""

import io
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from tf_tts.audio.encoders import open_encoder
from tf_tts.audio.formats import ENCODINGS, FORMATS, RAW, TELEPHONE_RATE, WAV_COMMENT, AudioFormat, wav_header
from tf_tts.errors import UserError
from tf_tts.serving.errors import RequestError, for_clients

_OPENAI_PCM_RATE = 24_000


class ReplyFormat(NamedTuple):
    media_type: str
    whole: AudioFormat
    streamed: AudioFormat
    usual_rate: int | None = None  # that a client takes for granted, where no header tells it

    def with_rate(self, controls: Mapping[str, Any]) -> dict[str, Any]:
        """A request's `controls`, with the `sample_rate` that goes with this format."""
        try:
            self.whole.require_rate(rate := controls.get("sample_rate", self.usual_rate))
        except UserError as error:
            raise RequestError(for_clients(str(error)), "sample_rate", code="invalid_value") from error
        return {**controls, "sample_rate": rate} if rate else dict(controls)


def _headerless(media_type: str, encoding: str, rate: int) -> ReplyFormat:
    return ReplyFormat(media_type, kind := RAW._replace(subtype=ENCODINGS[encoding]), kind, rate)


# PyAV writes what libsndfile would go back to amend, and its MP3 encoder can be told to hurry.
_MP3 = FORMATS["mp3"]._replace(container="mp3", codec="libmp3lame")
# libsndfile would write it through calls back into Python, which take a twentieth of a reply's time.
_WAV = ReplyFormat("audio/wav", RAW, RAW)
FormatName = Literal["mp3", "opus", "aac", "flac", "wav", "pcm", "mulaw", "ulaw", "alaw"]
REPLY_FORMATS = {
    "mp3": ReplyFormat("audio/mpeg", _MP3, _MP3),
    "opus": ReplyFormat("audio/ogg", FORMATS["opus"], FORMATS["opus"]),
    "aac": ReplyFormat("audio/aac", FORMATS["aac"], FORMATS["aac"]),
    "flac": ReplyFormat("audio/flac", FORMATS["flac"], AudioFormat("flac", "flac")),
    "wav": _WAV,
    "pcm": _headerless("audio/pcm", "pcm", _OPENAI_PCM_RATE),
    **dict.fromkeys(("mulaw", "ulaw"), _headerless("audio/PCMU", "mulaw", TELEPHONE_RATE)),
    "alaw": _headerless("audio/PCMA", "alaw", TELEPHONE_RATE),
}


class _Unseekable(io.BytesIO):
    def seekable(self) -> bool:
        return False


class ReplyEncoder:
    """A `whole` reply comes out only at its end, with its length in its header."""

    def __init__(self, kind: ReplyFormat, rate: int, *, whole: bool) -> None:
        self._whole, self._file = whole, io.BytesIO() if whole else _Unseekable()
        self._rate, self._is_wav = rate, kind is _WAV
        if self._is_wav and not whole:
            self._file.write(wav_header(rate))
        self._encoder = open_encoder(self._file, kind.whole if whole else kind.streamed, rate)

    def write(self, audio: np.ndarray) -> bytes:
        self._encoder.write(audio)
        return b"" if self._whole else self._take()

    def close(self) -> bytes:
        self._encoder.close()
        content = self._take()
        if self._is_wav and self._whole:
            return b"".join([wav_header(self._rate, size=len(content)), content, WAV_COMMENT])
        return content

    def _take(self) -> bytes:
        content = self._file.getvalue()
        self._file.seek(0)
        self._file.truncate()
        return content
