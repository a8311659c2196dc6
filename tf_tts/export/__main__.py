"""Writes a voice as a pack in one file, a SavedModel from text to audio, LiteRT models or a Piper voice.

tf-tts export --voice=RUN --output=mine.zip
tf-tts export --voice=RUN --export_dir=EXPORTS
tf-tts export --voice=RUN --export_dir=EXPORTS --format=piper

It prints the path of what it wrote.
"""

from collections.abc import Callable, Sequence
from typing import Any

from tf_tts.cli.command import Command
from tf_tts.cli.process import unwind_on_sigterm
from tf_tts.cli.voice_flags import add_lexicon_flag, add_voice_flags, voice_choice
from tf_tts.dependencies import require_extra
from tf_tts.errors import UserError
from tf_tts.packs.card import Role
from tf_tts.packs.finding import find
from tf_tts.store.output_files import require_writable

_FORMATS = ("saved_model", "litert", "litert_int8", "piper")
_FOLDERS = {"saved_model": "A SavedModel", "piper": "A Piper voice"}

COMMAND = Command("export", __doc__)
add_voice_flags(COMMAND)
add_lexicon_flag(COMMAND)
COMMAND.flag("output", str, "", "A .zip to write: a pack that speaks in either install, and is an --init_from.")
COMMAND.flag("export_dir", str, "", "Or a folder, in which each export becomes the next numbered one.")
COMMAND.flag("format", str, "", f"One of {', '.join(_FORMATS)}; by default the first or, for a .zip, the second.")
COMMAND.flag(
    "encoder", str, "", "Export this speaker encoder (a run, or bundled), from waveform to embedding, and no voice."
)


def _format(given: dict[str, Any]) -> str:
    if bool(output := given.get("output")) == bool(given.get("export_dir")):
        raise UserError("Give either --export_dir=FOLDER or --output=NAME.zip.")
    if (form := given.get("format", "litert" if output else "saved_model")) not in _FORMATS:
        raise UserError(f"--format={form} must be one of {', '.join(_FORMATS)}.")
    if "encoder" in given and given.keys() & {"voice", "vocoder", "lexicon"}:
        raise UserError("--encoder exports an encoder alone. A voice that clones brings its own, so leave it out.")
    if "encoder" in given and (output or form != "saved_model"):
        flag = "--output" if output else f"--format={form}"
        raise UserError(f"{flag} is for voices. Leave it out to export an encoder as a SavedModel.")
    if output and not output.lower().endswith(".zip"):
        raise UserError(f"--output={output} must end in .zip. For a folder, give --export_dir.")
    if output and form in _FOLDERS:
        raise UserError(f"{_FOLDERS[form]} is a folder. Give --export_dir, or leave out --format.")
    for module in ("tf2onnx", "onnxruntime", "espeakng_loader") if form == "piper" else ():
        require_extra(module, "piper", "--format=piper")
    if output:
        require_writable(output)
    return form


def read(arguments: Sequence[str]) -> Callable[[], None]:
    given = COMMAND.given(arguments)
    form, choice, output = _format(given), voice_choice(given), given.get("output")

    def export() -> str:
        from tf_tts.export import litert, saved_model
        from tf_tts.models.stored import load

        if "encoder" in given:
            encoder = load(find(given["encoder"], Role.ENCODER, choice.checkpoint))
            return saved_model.export_encoder(given["export_dir"], encoder)
        voice = choice.find()
        assert voice.vocoder
        models = load(voice), load(voice.vocoder)
        if form == "saved_model":
            return saved_model.export_voice(given["export_dir"], *models)
        if form == "piper":
            from tf_tts.export.piper.files import export_piper

            return export_piper(given["export_dir"], *models)
        write = litert.export_zip if output else litert.export_litert
        return write(output or given["export_dir"], *models, int8=form == "litert_int8")

    return lambda: print(export())


if __name__ == "__main__":
    unwind_on_sigterm()
    COMMAND.main(read)
