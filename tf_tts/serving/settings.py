"""How a server listens and shares its cores, and the limits on one request."""

import dataclasses

from tf_tts.errors import UserError
from tf_tts.serving.hosts import host_name
from tf_tts.serving.origins import origin
from tf_tts.settings import Settings, setting
from tf_tts.text.settings import TEXT_FORMATS

KEY_VARIABLE = "TF_TTS_API_KEY"
MAX_CHARACTERS = 10_000
MAX_BODY_BYTES = 1 << 17  # that many characters, each escaped as JSON may
MAX_WAITING_CHARACTERS = 100_000  # that a WebSocket's client may send ahead of the audio
CLONES_PATH, STREAM_PATH = "/api/clones", "/api/stream"
KEY_PROTOCOL = "bearer"  # a browser's WebSocket takes no headers, so the key follows this among its subprotocols
MAX_CLIP_BYTES, MAX_UPLOADS = 25_000_000, 4  # two minutes of 16-bit stereo at 48 kHz; and so many clips at once
CLONES_KEPT = 500
MAX_PAUSE_SECONDS, MAX_AUDIO_SECONDS = 600, 1800
MAX_FRAMES = 6000  # of a sentence, which holds a worker until it is done
STALL_SECONDS = 300  # a client that neither reads nor writes for so long loses its place


@dataclasses.dataclass(frozen=True)
class ServerSettings(Settings):
    host: str = setting("127.0.0.1", "The address to listen on; 0.0.0.0 lets other machines in.")
    allow_host: list | None = setting(
        None, "Also answer requests for this host name, such as a reverse proxy's. May be repeated."
    )
    allow_origin: list | None = setting(
        None, "Let web pages of this origin, such as https://app.example.org, call the server. May be repeated."
    )
    port: int = setting(8000, "The HTTP port; 0 takes a free one.", low=0, high=65535)
    wyoming_port: int | None = setting(
        None, "Also speak Home Assistant's Wyoming protocol on this port, usually 10200.", low=0, high=65535
    )
    zeroconf: bool = setting(True, "Off loopback, announce the Wyoming port to Home Assistant.")
    workers: int | None = setting(
        None, "Sentences spoken at once, which share the cores; by default, one more than the cores.", low=1, high=256
    )
    max_requests: int = setting(64, "Requests under way or waiting; any more get 429.", low=1)
    early_audio: bool = setting(False, "Send audio before its sentence is decoded: sooner, for more work.")
    uploads: bool = setting(True, "Let clients send a clip, and hear its speaker cloned.")
    text_format: str | None = setting(
        None, "Of text that does not say; markdown suits a language model's replies.", choices=TEXT_FORMATS
    )

    def check(self) -> None:
        if not self.host:  # which would mean every address
            self.refuse("host", "is empty; name an address, or leave the flag out")
        if wrong := [name for name in self.allow_host or () if not host_name(name)]:
            remedy = "Give one name in ASCII, such as tts.example.org, with no scheme or wildcard."
            raise UserError(f"--allow_host={wrong[0]} is not a host name or an address. {remedy}")
        if wrong := [each for each in self.allow_origin or () if not origin(each)]:
            remedy = "Give one scheme, host and port with no path, such as http://localhost:3000, or * for every page."
            raise UserError(f"--allow_origin={wrong[0]} is not an origin. {remedy}")
        self.refuse_idle(zeroconf=(self.wyoming_port is not None, "--wyoming_port"))

    @property
    def origins(self) -> list[str]:
        return [str(origin(each)) for each in self.allow_origin or ()]
