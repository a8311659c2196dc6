"""Speaks text, or a Markdown, HTML, EPUB or SSML file, aloud or into audio files.

  tf-tts synthesize --text="Hello" --play
  tf-tts synthesize --language=es --text="Hola" --output=hola.wav
  tf-tts synthesize --text_file=book.epub --output=book.m4b
  tf-tts synthesize --voice=RUN --text_file=lines.txt --output_dir=OUT

With no --text, --text_file or --mel, the text comes from standard input.
"""

import contextlib
import logging
import sys
from collections.abc import Callable, Sequence
from typing import Any

from tf_tts.audio.formats import ENCODINGS, FORMATS, TELEPHONE_RATE, AudioFormat, format_for
from tf_tts.audio.playback import Player
from tf_tts.cli.command import Command, chosen
from tf_tts.cli.process import unwind_on_sigterm
from tf_tts.cli.text_input import Lines, Pipe, read_text
from tf_tts.cli.voice_flags import add_device_flag, add_lexicon_flag, add_voice_flags, device_choice, voice_choice
from tf_tts.dependencies import import_extra
from tf_tts.devices import use_device
from tf_tts.errors import UserError
from tf_tts.outputs.numbered_files import NumberedFiles
from tf_tts.outputs.paths import OutputPaths
from tf_tts.outputs.progress import Tally
from tf_tts.packs.listing import print_voices
from tf_tts.runtime.options import STANDARD_OUTPUT, SynthesisOptions
from tf_tts.text.documents.form import Document
from tf_tts.text.documents.formats import parse_text

log = logging.getLogger("tf_tts")

INCOMPLETE = 3  # the exit status if a sentence could not be said to its end, or lacks a word
_RARE_OPTIONS = {"prenet_dropout", "stop_threshold", "attention_window", "sigma", "denoise"}
_JIT_CHARACTERS = 2000  # about where compiling starts to save more time than it takes

COMMAND = Command("synthesize", __doc__, needs_tensorflow=False)
COMMAND.flag("text", str, "", "The text to speak.")
COMMAND.flag("text_file", str, "", "A file to speak: .md, .html, .epub, .ssml, or plain UTF-8 text.")
COMMAND.flag("mel", str, "", "Vocode this [frames, mels] .npy file instead of speaking.")
COMMAND.flag("output", str, "", "The file for all of it, such as a .wav, .mp3 or .m4b, or - to pipe WAV as it is made.")
COMMAND.flag("output_dir", str, "", "The folder for audio and a .txt for each line, or each chapter of a document.")
COMMAND.flag("play", bool, False, "Play the speech as it is made, alone or beside --output or --output_dir.")
COMMAND.flag("output_format", str, "wav", "The type of the audio files in --output_dir.", level=1)
COMMAND.flag("encoding", str, "pcm", "Of WAV files: pcm, or a telephone's mulaw or alaw, by default at 8 kHz.", level=1)
COMMAND.flag("title", str, "", "Of an M4B or M4A file; by default, the document's own.", level=1)
COMMAND.flag("author", str, "", "Of an M4B or M4A file; by default, the document's own.", level=1)
COMMAND.flag("cover", str, "", "A JPEG or PNG for an M4B or M4A file; by default, an EPUB's own.", level=1)
COMMAND.flag("mel_output", str, "", "Also write the mel: a .npy file or, with --output_dir, a folder.")
COMMAND.flag("plot", str, "", "Also draw the alignment and the mel: a .png file or, with --output_dir, a folder.")
COMMAND.flag(
    "timestamps",
    list,
    None,
    "Also write each word's times: a .json, .srt or .vtt file or, with --output_dir, a folder.",
)
COMMAND.flag("show_text", bool, False, "Print what will be spoken. With no output named, do only that.")
COMMAND.flag("list_voices", bool, False, "Print the voices that have names, and do nothing else.")
COMMAND.flag("language", str, "", "Chooses a voice, as by es or pt-BR; by default, the document's own.")
add_voice_flags(COMMAND)
add_lexicon_flag(COMMAND)
add_device_flag(COMMAND, level=1)
COMMAND.flag(
    "jit", bool, None, f"Compile TensorFlow's decoder with XLA; by default, for over {_JIT_CHARACTERS:,} characters."
)
COMMAND.settings(SynthesisOptions, main=set(SynthesisOptions().to_json()) - _RARE_OPTIONS, without=["reference"])
COMMAND.flag("reference", list, None, "A clip of someone to sound like, with their consent. May be repeated.")

_TAG_FLAGS = ("title", "author", "cover")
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
    "text_format",
    *_TAG_FLAGS,
    "language",
    "speaker",
    "reference",
    "show_text",
    "lexicon",
    "jit",
)
_MAX_PLOTTED_CHARACTERS = 2000


def _audio_format(given: dict[str, Any]) -> AudioFormat:
    return format_for(given.get("output") or f"0001.{given.get('output_format', 'wav')}", given.get("encoding"))


def _check(given: dict[str, Any]) -> None:
    if len(inputs := [f"--{name}" for name in ("text", "text_file", "mel") if name in given]) > 1:
        raise UserError(f"Give only one of {' and '.join(inputs)}.")
    outputs = bool(given.get("output")) + bool(given.get("output_dir"))
    only_show = given.get("show_text") and not any(map(given.get, ("plot", "mel_output", "timestamps")))
    if outputs > 1 or not (outputs or only_show or given.get("play")):
        raise UserError("Give either --output=FILE.wav or --output_dir=FOLDER. --play goes with one, or alone.")
    if "mel" in given and (idle := [name for name in _DECODER_FLAGS if name in given]):
        raise UserError(f"--{idle[0]} does nothing with --mel. Leave it out.")
    if "output_format" in given and not given.get("output_dir"):
        raise UserError("--output_format is for --output_dir. With --output, the file's extension names its type.")
    if given.get("output_format", "wav") not in FORMATS:
        raise UserError(f"--output_format={given['output_format']} must be one of {', '.join(FORMATS)}.")
    if "encoding" in given and not outputs:
        raise UserError("--encoding is for --output or --output_dir. Leave it out.")
    kind = _audio_format(given)
    kind.require_rate(given.get("sample_rate"))
    if not kind.has_chapters and (idle := [name for name in _TAG_FLAGS if name in given]):
        raise UserError(f"--{idle[0]} is stored only in M4B and M4A files. Write one of those, or leave it out.")
    if given.get("output") == STANDARD_OUTPUT:
        if sys.stdout.isatty():
            raise UserError("--output=- would write audio to the terminal. Pipe it to a player, or name a file.")
        if given.get("show_text"):
            raise UserError("--show_text would print into the audio of --output=-. Leave one out.")
    if not inputs and (sys.stdin is None or sys.stdin.isatty()):
        raise UserError('Give something to say: --text="Hello", --text_file, or text through a pipe.')


def _targets(given: dict[str, Any]) -> tuple[OutputPaths, NumberedFiles | None]:
    audio = given.get("output") or given.get("output_dir", "")
    player = Player() if given.get("play") else None
    targets = OutputPaths(
        audio, given.get("mel_output"), given.get("plot"), given.get("timestamps", ()), player, given.get("encoding")
    )
    inputs = [*filter(None, map(given.get, ("text_file", "mel", "lexicon", "cover"))), *given.get("reference", ())]
    if given.get("plot"):
        import_extra("matplotlib", "plot", "--plot")
    if not given.get("output_dir"):
        targets.check_files(inputs)
        return targets, None
    piped = [] if {"text", "text_file"} & given.keys() else ["/dev/stdin"]  # the shell may have opened a file for it
    return targets, NumberedFiles(targets, given.get("output_format", "wav"), [*inputs, *piped])


def _sizes(text: Document | Lines | Pipe, given: dict[str, Any]) -> list[int]:
    """The characters for each audio file, as far as they are known."""
    if isinstance(text, Pipe):
        return []
    if isinstance(text, Lines):
        if idle := [name for name in _TAG_FLAGS if name in given]:
            raise UserError(f"--{idle[0]} does nothing where each line gets a file. Leave it out.")
        return [len(line) for line in text.lines] if isinstance(text.lines, list) else []
    if "title" in given and given.get("output_dir"):
        raise UserError("--title does nothing with --output_dir, where each file has its chapter's. Leave it out.")
    sizes = [len(chapter.text) for chapter in text.chapters]
    return sizes if given.get("output_dir") else [sum(sizes)]


def _status(tally: Tally) -> int:
    faults = [f"{tally.cut_off} sentence(s), named above, were cut off."] if tally.cut_off else []
    faults += [f"{tally.dropped} word(s), named above, were not spoken."] if tally.dropped else []
    if faults:
        log.warning("%s All else is written.", " ".join(faults))
    return INCOMPLETE if faults else 0


def read(arguments: Sequence[str]) -> Callable[[], int | None]:
    given = COMMAND.given(arguments)
    if given.pop("list_voices", False):
        if given:
            raise UserError(f"--{next(iter(given))} does nothing with --list_voices. Leave one out.")
        return print_voices
    _check(given)
    if _audio_format(given).subtype != ENCODINGS["pcm"]:
        given.setdefault("sample_rate", TELEPHONE_RATE)
    options, choice = SynthesisOptions(**chosen(SynthesisOptions, given)), voice_choice(given)
    device, (targets, files) = device_choice(given), _targets(given)
    text = None if "mel" in given else read_text(given, options)
    sizes = _sizes(text, given) if text else []
    if given.get("plot") and max(sizes, default=0) > _MAX_PLOTTED_CHARACTERS:
        raise UserError(
            f"--plot draws at most {_MAX_PLOTTED_CHARACTERS:,} characters. Give less text, or leave it out."
        )

    def work() -> int:
        from tf_tts import loading
        from tf_tts.outputs import speaking

        use_device(device)
        if text is None:
            voice, vocoder = choice.find_for_mels(loading.can_run)
            loading.warn_of_idle_gpu(device, voice, vocoder)
            speaking.vocode_file(loading.load_vocoder(vocoder, voice), given["mel"], targets, options)
            return 0
        voice, jit = (
            loading.find_voice(choice, given.get("language")),
            given.get("jit", not sizes or sum(sizes) > _JIT_CHARACTERS),
        )
        loading.warn_of_idle_gpu(device, voice, voice.vocoder)
        engine = loading.load_engine(voice, jit=jit, others=loading.named_voices(choice.lexicon, jit=jit))
        engine = loading.as_chosen(engine, choice, given.get("language"))
        if given.get("jit") and loading.runs_on_litert(voice):
            log.warning("--jit is for a voice that TensorFlow runs, and LiteRT runs this one.")
        if given.get("show_text") and not isinstance(text, Pipe):
            whole = parse_text("\n\n".join(text.lines), "plain") if isinstance(text, Lines) else text
            speaking.show_text(engine, whole, options)
        if not (targets.audio or targets.player):
            return 0
        if isinstance(text, Lines):
            assert files
            tally = speaking.speak_each(engine, *text, files, options)
        elif isinstance(text, Pipe):
            tally = speaking.speak_as_it_comes(engine, *text, targets, options)
        elif files:
            tally = speaking.speak_chapters(engine, text, files, options)
        else:
            tally = speaking.speak_document(engine, text, targets, options)
        return 0 if options.runs_to_cap else _status(tally)

    def locked_work() -> int:
        with targets.player or contextlib.nullcontext(), files.locked() if files else targets.locked():
            return work()

    return locked_work


if __name__ == "__main__":
    unwind_on_sigterm()
    COMMAND.main(read)
