"""The packs under the checkout's voices/, of which an install has no copy, and how to get one."""

import json
import shlex
from typing import NamedTuple

from tf_tts.packs.names import MULTILINGUAL_MODEL
from tf_tts.text.symbols import MULTILINGUAL, without_region


class OptionalPack(NamedTuple):
    language: str
    voices: tuple[str, ...]  # the first is the language's default


# By folder.
OPTIONAL_PACKS = {
    "bdl": OptionalPack("en-US", ("bdl",)),
    "de": OptionalPack("de-DE", ("kerstin", "lukas")),
    "es": OptionalPack("es-ES", ("lucia", "diego")),
    "fr": OptionalPack("fr-FR", ("camille", "julien")),
    "it": OptionalPack("it-IT", ("giulia", "marco")),
    "pt": OptionalPack("pt-BR", ("beatriz", "rafael")),
    MULTILINGUAL_MODEL: OptionalPack(MULTILINGUAL, (MULTILINGUAL_MODEL,)),
}
PACK_OF_VOICE = {name: folder for folder, pack in OPTIONAL_PACKS.items() for name in pack.voices}


def command_in_checkout(folder: str) -> str:
    return f"pip install ./voices/{folder}"


def install_command(folder: str) -> str:
    """From wherever pip took tf_tts itself."""
    from importlib import metadata

    ours = (each for project in ("tf_tts", "tf_tts_lite") for each in metadata.distributions(name=project))
    origin = json.loads(next(filter(None, (each.read_text("direct_url.json") for each in ours)), "{}"))
    if "vcs_info" in origin:
        source = f"git+{origin['url']}@{origin['vcs_info']['commit_id']}#subdirectory=voices/{folder}"
    elif "dir_info" in origin:
        source = f"{origin['url'].removesuffix('/lite')}/voices/{folder}"
    else:
        return f"{command_in_checkout(folder)}  # in a checkout of tf_tts"
    return f"pip install {shlex.quote(source)}"


def pack_for(language: str) -> str | None:
    """The folder of the one that speaks it."""
    return code if (code := without_region(language)) in OPTIONAL_PACKS else None


def remedy_for(language: str) -> str:
    """Where no installed voice speaks it."""
    if folder := pack_for(language):
        return f"Install one with: {install_command(folder)}"
    return f"No pack has that language. Name a --voice to read it, or train one with --language={language}."
