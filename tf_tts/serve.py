"""Serves voices: OpenAI's speech API, a web page, and Home Assistant's Wyoming protocol.

  tf-tts serve
  tf-tts serve --voice=anna=runs/anna --voice=john --wyoming_port=10200

If TF_TTS_API_KEY is set, HTTP clients must send it as a bearer token.
"""

from collections.abc import Callable, Sequence

from tf_tts.cli.command import Command, chosen
from tf_tts.cli.process import return_freed_memory
from tf_tts.cli.voice_flags import add_device_flag, add_lexicon_flag, add_voice_flags, device_choice, voice_choice
from tf_tts.dependencies import import_extra
from tf_tts.devices import use_device
from tf_tts.serving.settings import ServerSettings

COMMAND = Command("serve", __doc__, needs_tensorflow=False)
COMMAND.flag(
    "voice",
    list,
    None,
    "A voice's name, a run, an export, a .zip or hf://OWNER/REPO, or NAME=PATH. May be repeated, and the first is the "
    "default. Without it, those of synthesize --list_voices.",
)
add_voice_flags(COMMAND)
add_lexicon_flag(COMMAND)
add_device_flag(COMMAND)
COMMAND.settings(ServerSettings, main=ServerSettings().to_json())


def read(arguments: Sequence[str]) -> Callable[[], None]:
    given = COMMAND.given(arguments)
    flags = given.pop("voice", [])
    settings, choice = ServerSettings(**chosen(ServerSettings, given)), voice_choice(given)
    device = device_choice(given)
    for module in ("fastapi", "uvicorn", "prometheus_client", "wyoming", "av"):
        import_extra(module, "serve", "Serving")

    def work() -> None:
        from tf_tts import loading
        from tf_tts.serving.server import serve
        from tf_tts.serving.voices import paths_by_name

        use_device(device)
        return_freed_memory()
        paths = paths_by_name(flags)
        voices = {name: choice._replace(voice=path).find(loading.can_run) for name, path in paths.items()}
        for voice in voices.values():
            loading.warn_of_idle_gpu(device, voice, voice.vocoder)
        serve(settings, voices)

    return work


if __name__ == "__main__":
    COMMAND.main(read)
