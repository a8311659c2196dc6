"""Making the module known to the user's daemon."""

import os
import re
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path

from tf_tts.desktop import daemon_config
from tf_tts.desktop.voices import Voices
from tf_tts.errors import UserError
from tf_tts.loading import can_run
from tf_tts.packs import hub
from tf_tts.packs.finding import VoiceChoice
from tf_tts.packs.given_voices import is_clip, paths_by_name
from tf_tts.packs.pack import packs_at
from tf_tts.store.output_files import write_whole

MODULE = "tf_tts"
_SIGNATURE = "# Written by `tf-tts speech_dispatcher --install`."
_SYMBOLS_ADVICE = (
    "As it is set up, Speech Dispatcher names marks itself, and drops one that is sent alone as text. "
    'To have the voices name them, set SymbolsPreproc "none" in speechd.conf, as docs/desktop.md shows.'
)
_NEXT_STEP = f"""Speech Dispatcher finds the module when it next starts, so log out and in again. Then try:
  spd-say -o {MODULE} "Hello."
In Orca's preferences, choose {MODULE} as the speech synthesizer."""


def install(paths: Mapping[str, str], choice: VoiceChoice) -> str:
    """Checks the voices first, since the daemon would show a mistake to nobody. Returns what to tell the user."""
    # NAME=PATH takes fewer characters in a name than a file's name may have.
    paths = paths and paths_by_name([re.sub(r"[^\w.-]", "_", name) + f"={path}" for name, path in paths.items()])
    _check(paths, choice)
    launcher = daemon_config.user_modules() / f"sd_{MODULE}"
    try:
        _write_launcher(launcher, _flags(paths, choice))
        report = [f"Wrote {launcher.resolve()}."]
        # The daemon finds the launcher by itself, unless it is given a list. Starting one would hide the other modules.
        if (listed := daemon_config.values_of("AddModule")) and MODULE not in listed:
            _add_to_list(daemon_config.user_config())
            report.append(f"Added it to the modules in {daemon_config.user_config()}.")
    except OSError as error:
        raise UserError(f"Cannot write {error.filename}: {error.strerror}. Check who owns that folder.") from error
    if daemon_config.drops_marks():
        report.append(_SYMBOLS_ADVICE)
    return "\n".join([*report, _NEXT_STEP])


def _check(paths: Mapping[str, str], choice: VoiceChoice) -> None:
    voices = Voices(paths, choice, strict=True)
    if choice.lexicon and not voices.can_use_lexicon:
        raise UserError("None of these voices learned ARPAbet, so they cannot use --lexicon. Leave it out.")
    for name in paths or [voices.listed[0].name]:
        voices.engine(name)


def _flags(paths: Mapping[str, str], choice: VoiceChoice) -> list[str]:
    flags = [f"--voice={name}={_lasting(path)}" for name, path in paths.items()]
    flags += [f"--vocoder={_lasting(os.fspath(choice.vocoder))}"] if choice.vocoder else []
    flags += [f"--lexicon={os.path.abspath(choice.lexicon)}"] if choice.lexicon else []
    return flags + ([f"--checkpoint={choice.checkpoint}"] if choice.checkpoint != "latest" else [])


def _lasting(path: str) -> str:
    """The same voice from any folder, and with no network. A name stays a name."""
    if path.startswith(hub.SCHEME):
        return hub.download(path)
    return os.path.abspath(path) if os.path.exists(path) and (is_clip(path) or packs_at(path, can_run)) else path


def _write_launcher(path: Path, flags: list[str]) -> None:
    if path.exists() and _SIGNATURE.encode() not in path.read_bytes():
        raise UserError(f"{path.resolve()} is there already, and this command did not write it. Move it away.")
    command = shlex.join([sys.executable, "-m", "tf_tts.speech_dispatcher", *flags])
    path.parent.mkdir(parents=True, exist_ok=True)
    # In the daemon's working folder, a file could hide a Python package or a voice's name.
    write_whole(str(path), os.fsencode(f"#!/bin/sh\n{_SIGNATURE}\ncd / && exec {command}\n"))
    path.chmod(0o755)


def _add_to_list(config: Path) -> None:
    start = "" if config.exists() else f'Include "{daemon_config.SYSTEM_CONFIG}"\n'
    config.parent.mkdir(parents=True, exist_ok=True)
    with config.open("a", encoding="utf-8") as file:
        file.write(f'{start}\n{_SIGNATURE}\nAddModule "{MODULE}" "sd_{MODULE}" "{MODULE}.conf"\n')
