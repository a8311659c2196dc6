"""Writes a voice as a SavedModel that takes text and gives audio, and prints its folder.

python -m tf_tts.export --voice=RUN --export_dir=EXPORTS
"""

from collections.abc import Callable, Sequence

from tf_tts.cli.command import Command, require
from tf_tts.cli.voice_flags import add_lexicon_flag, add_voice_flags, voice_choice

COMMAND = Command("export", __doc__)
add_voice_flags(COMMAND)
add_lexicon_flag(COMMAND)
COMMAND.flag("export_dir", str, "", "Each export becomes the next numbered folder in here.")


def read(arguments: Sequence[str]) -> Callable[[], None]:
    given = COMMAND.given(arguments)
    require(given, "export_dir")
    voice = voice_choice(given)

    def work() -> None:
        from tf_tts.inference.export import export_voice

        print(export_voice(given["export_dir"], **voice, lexicon=given.get("lexicon")))

    return work


if __name__ == "__main__":
    COMMAND.main(read)
