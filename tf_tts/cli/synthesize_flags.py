"""The flags of `synthesize`, and which of them go together."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

from tf_tts.cli.command import Command
from tf_tts.cli.voice_flags import add_device_flag, add_lexicon_flag, add_voice_flags
from tf_tts.errors import UserError
from tf_tts.outputs.book_tags import TAG_NAMES
from tf_tts.outputs.mastering import Mastering
from tf_tts.runtime.options import STANDARD_OUTPUT, SynthesisOptions

JIT_CHARACTERS = 2000  # about where compiling starts to save more time than it takes
_RARE_OPTIONS = {
    "prenet_dropout",
    "stop_threshold",
    "max_frames",
    "attention_window",
    "split_sentences",
    "sigma",
    "denoise",
}
_LISTINGS = ("list_chapters", "list_unknown")
_OUTPUT_FLAGS = (
    *("output", "output_dir", "play", "output_format", "encoding", "loudness", "mastering", *TAG_NAMES),
    *("mel_output", "plot", "timestamps", "show_text"),
)
_DECODER_FLAGS = (
    *("output_dir", "timestamps", "mastering", "chapters", *_LISTINGS, *TAG_NAMES, "show_text"),
    *("speaking_rate", "sentence_pause", "split_sentences", "date_order", "text_format", "lexicon"),
    *("prenet_dropout", "stop_threshold", "max_frames", "attention_window", "jit"),
    *("language", "speaker", "reference", "dialogue_voice"),
)


def add_synthesize_flags(command: Command) -> None:
    flag = command.flag
    flag("text", str, "", "The text to speak.")
    flag("text_file", str, "", "A file to speak: .epub, .pdf, .docx, .md, .html, .ssml, or plain text.")
    flag("chapters", str, "", "Which to read, as in 2-4,7 or all; by default, all but front and back matter.")
    flag("mel", str, "", "Vocode this [frames, mels] .npy file instead of speaking.", level=1)
    flag("output", str, "", "The file for all of it, such as a .wav, .mp3 or .m4b, or - to pipe WAV as it is made.")
    flag("output_dir", str, "", "The folder for audio and a .txt for each line, or each chapter of a document.")
    flag("play", bool, False, "Play the speech as it is made, alone or beside --output or --output_dir.")
    flag("output_format", str, "wav", "The type of the audio files in --output_dir.", level=1)
    flag("encoding", str, "pcm", "Of WAV files: pcm, or a telephone's mulaw or alaw, by default at 8 kHz.", level=1)
    command.settings(Mastering, main=("loudness", "mastering"))
    flag("title", str, "", "The book's, for the files' tags; by default, the document's own.", level=1)
    flag("author", str, "", "For the files' tags; by default, the document's own.", level=1)
    flag("cover", str, "", "A JPEG or PNG for the files' tags; by default, an EPUB's own.", level=1)
    flag("mel_output", str, "", "Also write the mel: a .npy file or, with --output_dir, a folder.", level=1)
    flag("plot", str, "", "Also draw the alignment and the mel: a .png file or, with --output_dir, a folder.", level=1)
    flag("timestamps", list, None, "Also write word times: a .json, .srt or .vtt file or, with --output_dir, a folder.")
    flag("show_text", bool, False, "Print what will be spoken. With no output named, do only that.")
    flag("list_chapters", bool, False, "Print each chapter's number, likely length and title, and do nothing else.")
    flag("list_unknown", bool, False, "Print the words whose sounds are guessed, as a lexicon, and do nothing else.")
    flag("list_voices", bool, False, "Print the voices that have names, and do nothing else.")
    flag("language", str, "", "Chooses a voice, as by es or pt-BR; by default, the document's own.")
    add_voice_flags(command)
    add_lexicon_flag(command)
    add_device_flag(command, level=1)
    jit = f"Compile TensorFlow's decoder with XLA; by default, for over {JIT_CHARACTERS:,} characters."
    flag("jit", bool, None, jit, level=1)
    command.settings(SynthesisOptions, main=set(SynthesisOptions().to_json()) - _RARE_OPTIONS, without=["reference"])
    flag("reference", list, None, "A clip of someone to sound like, with their consent. May be repeated.")


def _refuse_idle(given: Mapping[str, Any], names: Iterable[str], beside: str) -> None:
    if idle := [name for name in names if name in given and name != beside]:
        raise UserError(f"--{idle[0]} does nothing with --{beside}. Leave it out.")


def check_flags(given: Mapping[str, Any]) -> None:
    if len(inputs := [f"--{name}" for name in ("text", "text_file", "mel") if name in given]) > 1:
        raise UserError(f"Give only one of {' and '.join(inputs)}.")
    outputs = bool(given.get("output")) + bool(given.get("output_dir"))
    only_show = given.get("show_text") and not any(map(given.get, ("plot", "mel_output", "timestamps")))
    if listings := list(filter(given.get, _LISTINGS)):
        _refuse_idle(given, (*listings, *_OUTPUT_FLAGS), listings[0])
    elif outputs > 1 or not (outputs or only_show or given.get("play")):
        raise UserError("Give either --output=FILE.wav or --output_dir=FOLDER. --play goes with one, or alone.")
    elif not (outputs or given.get("play")):
        _refuse_idle(given, ("loudness", "mastering"), "show_text alone")
    if "mel" in given:
        _refuse_idle(given, _DECODER_FLAGS, "mel")
    if "output_format" in given and not given.get("output_dir"):
        raise UserError("--output_format is for --output_dir. With --output, the file's extension names its type.")
    if "encoding" in given and not outputs:
        raise UserError("--encoding is for --output or --output_dir. Leave it out.")
    if given.get("output") == STANDARD_OUTPUT:
        if sys.stdout.isatty():
            raise UserError("--output=- would write audio to the terminal. Pipe it to a player, or name a file.")
        if given.get("show_text"):
            raise UserError("--show_text would print into the audio of --output=-. Leave one out.")
    if not inputs and (sys.stdin is None or sys.stdin.isatty()):
        raise UserError('Give something to say: --text="Hello", --text_file, or text through a pipe.')
