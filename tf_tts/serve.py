"""Serves voices: OpenAI's speech API, a WebSocket, a web page, and Home Assistant's Wyoming protocol.

  tf-tts serve
  tf-tts serve --voice=anna=runs/anna --voice=ben=ben.wav --voice=john --wyoming_port=10200

If TF_TTS_API_KEY is set, HTTP clients must send it as a bearer token.
Options such as --speaking_rate are the defaults of requests that do not give them.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from tf_tts.cli.command import Command, chosen
from tf_tts.cli.process import return_freed_memory
from tf_tts.cli.voice_flags import (
    add_device_flag,
    add_lexicon_flag,
    add_several_voices_flags,
    device_choice,
    voice_choice,
)
from tf_tts.dependencies import import_extra
from tf_tts.devices import use_device
from tf_tts.runtime.options import NAMING_FILES, SynthesisOptions
from tf_tts.serving.settings import ServerSettings

COMMAND = Command("serve", __doc__, needs_tensorflow=False)
add_several_voices_flags(COMMAND)
add_lexicon_flag(COMMAND)
add_device_flag(COMMAND)
COMMAND.settings(ServerSettings, main=ServerSettings().to_json())
COMMAND.settings(
    SynthesisOptions, main=("speaking_rate", "sentence_pause", "pitch", "volume", "sample_rate"), without=NAMING_FILES
)


def read(arguments: Sequence[str]) -> Callable[[], None]:
    given = COMMAND.given(arguments)
    flags = given.pop("voice", [])
    settings, choice = ServerSettings(**chosen(ServerSettings, given)), voice_choice(given)
    device, defaults = device_choice(given), chosen(SynthesisOptions, given)
    defaults.pop("text_format", None)  # which is among the settings, as SSML overrides it
    SynthesisOptions(**defaults)
    for module in ("fastapi", "uvicorn", "prometheus_client", "websockets", "wyoming", "av"):
        import_extra(module, "serve", "Serving")
    if settings.wyoming_port is not None and settings.zeroconf:
        import_extra("zeroconf", "serve", "Announcing Wyoming")

    def work() -> None:
        from tf_tts import loading
        from tf_tts.packs.given_voices import is_clip, paths_by_name
        from tf_tts.serving.server import serve

        use_device(device)
        return_freed_memory()
        paths = paths_by_name(flags)
        voices = {
            name: Path(path) if is_clip(path) else choice._replace(voice=path).find(loading.can_run)
            for name, path in paths.items()
        }
        for voice in voices.values():
            if not isinstance(voice, Path):
                loading.warn_of_idle_gpu(device, voice, voice.vocoder)
        serve(settings, voices, choice._replace(checkpoint="latest", reference=True), defaults)

    return work


if __name__ == "__main__":
    COMMAND.main(read)
