"""The voices that can be asked for by name."""

import logging
from collections.abc import Iterator

from tf_tts.errors import UserError
from tf_tts.packs import installed
from tf_tts.packs.card import ModelCard, Role
from tf_tts.packs.finding import named
from tf_tts.packs.names import CLONING, MULTILINGUAL_MODEL
from tf_tts.packs.optional import OPTIONAL_PACKS, install_command

log = logging.getLogger(__name__)

_NOBODY = (CLONING, MULTILINGUAL_MODEL)  # by themselves


def voice_cards() -> Iterator[tuple[str, ModelCard]]:
    """By name, the built-in ones first. One damaged pack must not hide the others."""
    for name in (each for each in installed.names(Role.VOICE) if each not in _NOBODY):
        try:
            yield name, named(name, Role.VOICE)[0].card
        except UserError as error:
            log.warning("%s", error)


def print_voices() -> None:
    """A line for each that can speak now. Those that could be installed go to the log."""
    for name, card in voice_cards():
        assert card.text
        line = f"{name:9} {card.text.language:6} {card.description or f'A {card.model} voice.'}"
        print("".join(each if each.isprintable() else " " for each in line))
    present = {*installed.names(Role.VOICE), *_NOBODY}
    for folder, (language, voices) in OPTIONAL_PACKS.items():
        if present.isdisjoint(voices):
            log.info("Not installed: %s (%s). %s", " and ".join(voices), language, install_command(folder))
