"""The flags that say how to prepare data, which `prepare` and `train` share."""

from typing import Any

from tf_tts.audio.settings import DEFAULT_PRESET, PRESETS, AudioSettings
from tf_tts.cli.command import Command, chosen
from tf_tts.data.settings import DataSettings
from tf_tts.errors import UserError


def add_data_flags(command: Command) -> None:
    command.flag(
        "corpus", list, None, "A folder of recordings with their transcripts, or a list of them. May be repeated."
    )
    command.flag("data_dir", str, "", "The folder of prepared data.")
    command.flag("audio", str, DEFAULT_PRESET, f"The mel settings: {', '.join(PRESETS)}.")
    command.settings(DataSettings, main=["language", "layout"])
    command.settings(AudioSettings)


def audio_values(values: dict[str, Any]) -> dict[str, Any]:
    """The fields that --audio and the --audio.* flags set."""
    if "audio" in values and values["audio"] not in PRESETS:
        raise UserError(f"There is no --audio={values['audio']}. Choose from: {', '.join(PRESETS)}.")
    return (PRESETS[values["audio"]].to_json() if "audio" in values else {}) | chosen(AudioSettings, values)
