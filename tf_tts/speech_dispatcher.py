"""Offers voices to Linux's screen readers and browsers, as an output module of Speech Dispatcher.

  tf-tts speech_dispatcher --install
  tf-tts speech_dispatcher --install --voice=anna=runs/anna --voice=john --lexicon=words.txt

Without --install it is the module itself, which Speech Dispatcher starts.
"""

import sys
from collections.abc import Callable, Sequence

from tf_tts.cli.command import Command
from tf_tts.cli.voice_flags import add_lexicon_flag, add_several_voices_flags, voice_choice
from tf_tts.errors import UserError

COMMAND = Command("speech_dispatcher", __doc__, needs_tensorflow=False)
COMMAND.flag("install", bool, False, "Set the module up for this user, with the other flags that are given.")
add_several_voices_flags(COMMAND)
add_lexicon_flag(COMMAND)


def read(arguments: Sequence[str]) -> Callable[[], None]:
    given = COMMAND.given(arguments)
    flags, choice = given.pop("voice", []), voice_choice(given)
    if not given.get("install") and sys.stdin.isatty():
        raise UserError("Speech Dispatcher starts this command itself. To set that up, give --install.")

    def work() -> None:
        from tf_tts.desktop.install import install
        from tf_tts.desktop.module import run_module
        from tf_tts.packs.given_voices import paths_by_name

        paths = paths_by_name(flags) if flags else {}
        if given.get("install"):
            print(install(paths, choice))
        else:
            run_module(paths, choice)

    return work


if __name__ == "__main__":
    COMMAND.main(read)
