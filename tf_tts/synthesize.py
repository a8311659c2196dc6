"""Speaks text into 16-bit WAV files.

  python -m tf_tts.synthesize --text="Hello" --output=hello.wav
  python -m tf_tts.synthesize --voice=RUN --text_file=lines.txt --output_dir=OUT
  python -m tf_tts.synthesize --text="Hello" --output=- | aplay

With no --text, --text_file or --mel, the text comes from standard input.
"""

import logging
import sys
from collections.abc import Callable, Sequence
from typing import Any

from tf_tts.cli.command import Command, chosen
from tf_tts.cli.voice_flags import add_lexicon_flag, add_voice_flags, voice_choice
from tf_tts.dependencies import import_extra
from tf_tts.errors import UserError
from tf_tts.runtime.options import STANDARD_OUTPUT, SynthesisOptions
from tf_tts.store.bundled import VOICES
from tf_tts.textfile import decode_lines, read_lines

log = logging.getLogger("tf_tts")

_JIT_CHARACTERS = 2000  # about where compiling starts to save more time than it takes

COMMAND = Command("synthesize", __doc__, needs_tensorflow=False)
COMMAND.flag("text", str, "", "The text to speak.")
COMMAND.flag("text_file", str, "", "A UTF-8 file of text to speak.")
COMMAND.flag("mel", str, "", "Vocode this [frames, mels] .npy file instead of speaking.")
COMMAND.flag("output", str, "", "The WAV file for all of the text, or - to pipe it as it is made.")
COMMAND.flag("output_dir", str, "", "The folder for a .wav and a .txt for each line.")
COMMAND.flag("mel_output", str, "", "Also write the mel: a .npy file or, with --output_dir, a folder.")
COMMAND.flag("plot", str, "", "Also draw the alignment and the mel: a .png file or, with --output_dir, a folder.")
COMMAND.flag(
    "timestamps", list, None, "Also write each word's times: a .json or .srt file or, with --output_dir, a folder."
)
COMMAND.flag("show_text", bool, False, "Print what will be spoken. With no output named, do only that.")
COMMAND.flag("list_voices", bool, False, "Print the bundled voices, and do nothing else.")
add_voice_flags(COMMAND)
add_lexicon_flag(COMMAND)
COMMAND.flag(
    "jit", bool, None, f"Compile TensorFlow's decoder with XLA; by default, for over {_JIT_CHARACTERS:,} characters."
)
COMMAND.settings(SynthesisOptions, main=SynthesisOptions().to_json(), without=["reference"])
COMMAND.flag("reference", list, None, "A clip of someone to sound like, with their consent. May be repeated.")

_DECODER_FLAGS = (
    "output_dir",
    "timestamps",
    "speaking_rate",
    "sentence_pause",
    "prenet_dropout",
    "stop_threshold",
    "max_frames",
    "attention_window",
    "split_sentences",
    "date_order",
    "speaker",
    "reference",
    "show_text",
    "lexicon",
    "jit",
)
_MAX_TEXT_BYTES = 1_000_000  # a long novel, and near what a WAV file can hold
_MAX_PLOTTED_CHARACTERS = 2000


def _check(given: dict[str, Any]) -> None:
    if len(inputs := [f"--{name}" for name in ("text", "text_file", "mel") if name in given]) > 1:
        raise UserError(f"Give only one of {' and '.join(inputs)}.")
    outputs = bool(given.get("output")) + bool(given.get("output_dir"))
    only_show = given.get("show_text") and not any(map(given.get, ("plot", "mel_output", "timestamps")))
    if outputs > 1 or not (outputs or only_show):
        raise UserError("Give either --output=FILE.wav or --output_dir=FOLDER.")
    if "mel" in given and (idle := [name for name in _DECODER_FLAGS if name in given]):
        raise UserError(f"--{idle[0]} does nothing with --mel. Leave it out.")
    for path in given.get("timestamps", []) if given.get("output") else []:
        if not path.lower().endswith((".json", ".srt")):
            raise UserError(f"--timestamps={path} names no format. End it in .json or .srt.")
    if given.get("output") == STANDARD_OUTPUT:
        if sys.stdout.isatty():
            raise UserError("--output=- would write audio to the terminal. Pipe it to a player, or name a file.")
        if given.get("show_text"):
            raise UserError("--show_text would print into the audio of --output=-. Leave one out.")
    if not inputs and sys.stdin.isatty():
        raise UserError('Give something to say: --text="Hello", --text_file, or text through a pipe.')


def _lines(given: dict[str, Any]) -> tuple[str, list[str]]:
    """What to call the text's source, and its lines."""
    if "text" in given:
        return "--text", given["text"].splitlines()
    if "text_file" in given:
        return given["text_file"], read_lines(given["text_file"], _MAX_TEXT_BYTES)
    return "standard input", decode_lines(sys.stdin.buffer, "standard input", _MAX_TEXT_BYTES)


def read(arguments: Sequence[str]) -> Callable[[], None]:
    given = COMMAND.given(arguments)
    if given.pop("list_voices", False):
        if given:
            raise UserError(f"--{next(iter(given))} does nothing with --list_voices. Leave one out.")
        return lambda: print("\n".join(f"{name:10}{voice.description}" for name, voice in VOICES.items()))
    _check(given)
    options, choice = SynthesisOptions(**chosen(SynthesisOptions, given)), voice_choice(given)
    source, lines = ("", []) if "mel" in given else _lines(given)
    if "mel" not in given and not any(map(str.strip, lines)):
        raise UserError(f"There is no text in {source}. Give some words to say.")
    text = "\n".join(lines)
    if given.get("plot") and len(max(lines, key=len) if given.get("output_dir") else text) > _MAX_PLOTTED_CHARACTERS:
        raise UserError(
            f"--plot draws at most {_MAX_PLOTTED_CHARACTERS:,} characters. Give less text, or leave it out."
        )

    def work() -> None:
        from tf_tts import loading
        from tf_tts.runtime import outputs

        if given.get("plot"):
            import_extra("matplotlib", "plot", "--plot")
        targets = outputs.Targets(
            given.get("output") or given.get("output_dir", ""),
            given.get("mel_output"),
            given.get("plot"),
            given.get("timestamps", ()),
        )
        if "mel" in given:
            outputs.vocode_file(loading.load_vocoder(**choice), given["mel"], targets, options)
            return
        jit = given.get("jit", len(text) > _JIT_CHARACTERS)
        engine = loading.load_engine(**choice, lexicon=given.get("lexicon"), jit=jit)
        if given.get("jit") and loading.find_litert_voice(choice["path"], choice["checkpoint"]):
            log.warning("--jit is for a voice that TensorFlow runs, and LiteRT runs this one.")
        if given.get("show_text"):
            outputs.show_text(engine, "\n\n".join(lines) if given.get("output_dir") else text, options)
        if given.get("output"):
            outputs.speak_all(engine, text, targets, options)
        elif given.get("output_dir"):
            outputs.speak_each(engine, source, lines, targets, options)

    return work


if __name__ == "__main__":
    COMMAND.main(read)
