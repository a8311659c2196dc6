"""The audio formats of replies, whole or as a stream."""

import io
from typing import NamedTuple

import numpy as np

from tf_tts.audio.encoders import open_encoder
from tf_tts.audio.formats import FORMATS, WAV, AudioFormat, wav_header
from tf_tts.serving.errors import RequestError

PCM = AudioFormat("PCM")
OPENAI_PCM_RATE = 24_000


class ReplyFormat(NamedTuple):
    media_type: str
    whole: AudioFormat
    streamed: AudioFormat
    rates: tuple[int, ...] = ()  # that a request may ask for; none for any

    def at_rate(self, rate: int) -> "ReplyFormat":
        if self.rates and rate not in self.rates:
            choices = ", ".join(map(str, self.rates))
            message = (
                f"This format cannot have a sample_rate of {rate}. Choose from {choices}, or use wav, flac or pcm."
            )
            raise RequestError(message, "sample_rate", code="invalid_value")
        return self._replace(whole=self.whole._replace(rates=(rate,)), streamed=self.streamed._replace(rates=(rate,)))


# PyAV writes what libsndfile would go back to amend, and its MP3 encoder can be told to hurry.
_MP3 = FORMATS["mp3"]._replace(container="mp3", codec="libmp3lame")
_PCM_24K = PCM._replace(rates=(OPENAI_PCM_RATE,))
_OPUS_RATES = (8000, 12000, 16000, 24000, 48000)
REPLY_FORMATS = {
    "mp3": ReplyFormat("audio/mpeg", _MP3, _MP3, _MP3.rates),
    "opus": ReplyFormat("audio/ogg", FORMATS["opus"], FORMATS["opus"], _OPUS_RATES),
    "aac": ReplyFormat("audio/aac", FORMATS["aac"], FORMATS["aac"], FORMATS["aac"].rates),
    "flac": ReplyFormat("audio/flac", FORMATS["flac"], AudioFormat("flac", "flac")),
    "wav": ReplyFormat("audio/wav", WAV, PCM),
    "pcm": ReplyFormat("audio/pcm", _PCM_24K, _PCM_24K),
}


class _Unseekable(io.BytesIO):
    def seekable(self) -> bool:
        return False


class ReplyEncoder:
    """A `whole` reply comes out only at its end, with its length in its header."""

    def __init__(self, kind: ReplyFormat, rate: int, *, whole: bool) -> None:
        self._whole, self._file = whole, io.BytesIO() if whole else _Unseekable()
        if kind.whole.container == WAV.container and not whole:
            self._file.write(wav_header(kind.streamed.rate_for(rate)))
        self._encoder = open_encoder(self._file, kind.whole if whole else kind.streamed, rate)

    def write(self, audio: np.ndarray) -> bytes:
        self._encoder.write(audio)
        return b"" if self._whole else self._take()

    def close(self) -> bytes:
        self._encoder.close()
        return self._take()

    def _take(self) -> bytes:
        content = self._file.getvalue()
        self._file.seek(0)
        self._file.truncate()
        return content
