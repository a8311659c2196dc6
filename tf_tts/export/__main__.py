"""Writes a voice as a SavedModel from text to audio, or as LiteRT models, and prints its folder.

python -m tf_tts.export --voice=RUN --export_dir=EXPORTS
"""

from collections.abc import Callable, Sequence

from tf_tts.cli.command import Command, require
from tf_tts.cli.process import unwind_on_sigterm
from tf_tts.cli.voice_flags import add_lexicon_flag, add_voice_flags, voice_choice
from tf_tts.errors import UserError

_FORMATS = ("saved_model", "litert", "litert_int8")

COMMAND = Command("export", __doc__)
add_voice_flags(COMMAND)
add_lexicon_flag(COMMAND)
COMMAND.flag(
    "encoder", str, "", "Export this speaker encoder (a run, or bundled), from waveform to embedding, and no voice."
)
COMMAND.flag("format", str, "saved_model", f"One of: {', '.join(_FORMATS)}.")
COMMAND.flag("export_dir", str, "", "Each export becomes the next numbered folder in here.")


def read(arguments: Sequence[str]) -> Callable[[], None]:
    given = COMMAND.given(arguments)
    require(given, "export_dir")
    voice = voice_choice(given)
    if "encoder" in given and given.keys() & {"voice", "vocoder", "lexicon"}:
        raise UserError("--encoder exports an encoder alone. A voice that clones brings its own, so leave it out.")
    if (form := given.get("format", "saved_model")) not in _FORMATS:
        raise UserError(f"--format={form} must be one of {', '.join(_FORMATS)}.")
    if "encoder" in given and form != "saved_model":
        raise UserError(f"--format={form} is for voices. Leave it out to export an encoder as a SavedModel.")

    def work() -> None:
        from tf_tts.export.saved_model import export_encoder, export_voice

        if "encoder" in given:
            print(export_encoder(given["export_dir"], given["encoder"], voice["checkpoint"]))
        elif form != "saved_model":
            from tf_tts.export.litert import export_litert
            from tf_tts.models.parts import find_parts

            parts = find_parts(**voice, lexicon=given.get("lexicon"))
            print(export_litert(given["export_dir"], *parts, int8=form == "litert_int8"))
        else:
            print(export_voice(given["export_dir"], **voice, lexicon=given.get("lexicon")))

    return work


if __name__ == "__main__":
    unwind_on_sigterm()
    COMMAND.main(read)
