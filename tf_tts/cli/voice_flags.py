"""The flags that choose a voice, which every command that reads one shares."""

import re
from typing import Any

from tf_tts.cli.command import Command
from tf_tts.errors import UserError
from tf_tts.packs.finding import VoiceChoice


def add_voice_flags(command: Command, *, vocoder: bool = True) -> None:
    command.flag("voice", str, "", "A voice's name, a run, an export, a .zip or hf://OWNER/REPO; by default, kore.")
    if vocoder:
        command.flag("vocoder", str, "", "A run, source_filter, harmonic, griffin_lim or bundled (WaveGlow).")
    command.flag("checkpoint", str, "latest", "Which checkpoint of a run: latest, best or a step.")


def add_several_voices_flags(command: Command) -> None:
    """With the --voice that `paths_by_name` takes."""
    command.flag(
        "voice",
        list,
        None,
        "A voice's name, a run, an export, a .zip, hf://OWNER/REPO or a clip to clone, or NAME=PATH. May be repeated, "
        "and the first is the default. Without it, those of synthesize --list_voices.",
    )
    add_voice_flags(command)


def add_device_flag(command: Command, *, level: int = 0) -> None:
    command.flag(
        "device", str, "", "Where TensorFlow runs: cpu, gpu or gpu:N; by default, the first GPU if any.", level=level
    )


def device_choice(given: dict[str, Any]) -> str:
    """The argument of `use_device`."""
    device = given.get("device", "").strip().lower().replace("cuda", "gpu")
    if not re.fullmatch(r"(cpu|gpu(:\d{1,3})?)?", device):
        raise UserError(f"--device={given['device']} must be cpu, gpu, or a GPU's number as in gpu:1.")
    return device


def add_lexicon_flag(command: Command) -> None:
    command.flag(
        "lexicon",
        str,
        "",
        "Your own pronunciations: lines such as 'SQL sequel', with a respelling, IPA or ARPAbet; or PLS.",
    )


def voice_choice(given: dict[str, Any]) -> VoiceChoice:
    for name in ("voice", "vocoder"):
        if given.get(name) == "":  # most often a shell variable that was not set
            raise UserError(f"--{name} is empty. Name a folder, or leave the flag out.")
    return VoiceChoice(**{name: given[name] for name in VoiceChoice._fields if name in given})
