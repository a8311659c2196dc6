"""Speaks text into 16-bit WAV files.

  python -m tf_tts.synthesize --text="Hello" --output=hello.wav
  python -m tf_tts.synthesize --voice=RUN --text_file=lines.txt --output_dir=OUT

With no --text, --text_file or --mel, the text comes from standard input.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from tf_tts.cli.command import Command, chosen
from tf_tts.cli.voice_flags import add_voice_flags, voice_choice
from tf_tts.errors import UserError
from tf_tts.inference.options import SynthesisOptions
from tf_tts.textfile import decode_lines, read_lines

COMMAND = Command("synthesize", __doc__)
COMMAND.flag("text", str, "", "The text to speak.")
COMMAND.flag("text_file", str, "", "A UTF-8 file of text to speak.")
COMMAND.flag("mel", str, "", "Vocode this [frames, mels] .npy file instead of speaking.")
COMMAND.flag("output", str, "", "The WAV file for all of the text.")
COMMAND.flag("output_dir", str, "", "The folder for a .wav and a .txt for each line.")
COMMAND.flag("mel_output", str, "", "Also write the mel: a .npy file or, with --output_dir, a folder.")
COMMAND.flag("plot", str, "", "Also draw the alignment and the mel: a .png file or, with --output_dir, a folder.")
add_voice_flags(COMMAND)
COMMAND.settings(SynthesisOptions, main=SynthesisOptions().to_json())

_DECODER_FLAGS = ("output_dir", "prenet_dropout", "stop_threshold", "max_frames", "attention_window", "split_sentences")


def _check(given: dict[str, Any]) -> None:
    if len(inputs := [f"--{name}" for name in ("text", "text_file", "mel") if name in given]) > 1:
        raise UserError(f"Give only one of {' and '.join(inputs)}.")
    if bool(given.get("output")) == bool(given.get("output_dir")):
        raise UserError("Give either --output=FILE.wav or --output_dir=FOLDER.")
    if "mel" in given and (idle := [name for name in _DECODER_FLAGS if name in given]):
        raise UserError(f"--{idle[0]} does nothing with --mel. Leave it out.")
    if not inputs and sys.stdin.isatty():
        raise UserError('Give something to say: --text="Hello", --text_file, or text through a pipe.')


def _lines(given: dict[str, Any]) -> tuple[str, list[str]]:
    """What to call the text's source, and its lines."""
    if "text" in given:
        return "--text", given["text"].splitlines()
    if "text_file" in given:
        return given["text_file"], read_lines(given["text_file"])
    return "standard input", decode_lines(sys.stdin.buffer.read(), "standard input")


def read(arguments: Sequence[str]) -> Callable[[], None]:
    given = COMMAND.given(arguments)
    _check(given)
    options, choice = SynthesisOptions(**chosen(SynthesisOptions, given)), voice_choice(given)
    source, lines = ("", []) if "mel" in given else _lines(given)
    if "mel" not in given and not any(map(str.strip, lines)):
        raise UserError(f"There is no text in {source}. Give some words to say.")

    def work() -> None:
        from tf_tts.inference import outputs
        from tf_tts.inference.voice import load_player, load_voice

        targets = outputs.Targets(
            given.get("output") or given["output_dir"], given.get("mel_output"), given.get("plot")
        )
        if "mel" in given:
            outputs.vocode_file(load_player(**choice), given["mel"], targets, options)
        elif given.get("output"):
            outputs.speak_all(load_voice(**choice), lines, targets, options)
        else:
            outputs.speak_each(load_voice(**choice), source, lines, targets, options)

    return work


if __name__ == "__main__":
    COMMAND.main(read)
