"""Writes a voice as a SavedModel that takes text and gives audio, and prints its folder.

python -m tf_tts.export --voice=RUN --export_dir=EXPORTS
"""

from collections.abc import Callable, Sequence

from tf_tts.cli.command import Command, require
from tf_tts.cli.voice_flags import add_lexicon_flag, add_voice_flags, voice_choice
from tf_tts.errors import UserError

COMMAND = Command("export", __doc__)
add_voice_flags(COMMAND)
add_lexicon_flag(COMMAND)
COMMAND.flag("encoder", str, "", "Export this speaker encoder, from waveform to embedding, and no voice.")
COMMAND.flag("export_dir", str, "", "Each export becomes the next numbered folder in here.")


def read(arguments: Sequence[str]) -> Callable[[], None]:
    given = COMMAND.given(arguments)
    require(given, "export_dir")
    voice = voice_choice(given)
    if "encoder" in given and given.keys() & {"voice", "vocoder", "lexicon"}:
        raise UserError("--encoder exports an encoder alone. A voice that clones brings its own, so leave it out.")

    def work() -> None:
        from tf_tts.inference.export import export_encoder, export_voice

        if "encoder" in given:
            print(export_encoder(given["export_dir"], given["encoder"], voice["checkpoint"]))
        else:
            print(export_voice(given["export_dir"], **voice, lexicon=given.get("lexicon")))

    return work


if __name__ == "__main__":
    COMMAND.main(read)
