"""Speaks text, or a book, a document or an SSML file, aloud or into audio files.

  tf-tts synthesize --text="Hello" --play
  tf-tts synthesize --language=es --text="Hola" --output=hola.wav
  tf-tts synthesize --text_file=book.epub --output=book.m4b
  tf-tts synthesize --voice=RUN --text_file=lines.txt --output_dir=OUT

With no --text, --text_file or --mel, the text comes from standard input.
"""

import contextlib
import functools
import logging
from collections.abc import Callable, Sequence
from typing import Any

from tf_tts.audio.playback import Player
from tf_tts.cli.command import Command, chosen
from tf_tts.cli.process import unwind_on_sigterm
from tf_tts.cli.synthesize_flags import JIT_CHARACTERS, add_synthesize_flags, check_flags
from tf_tts.cli.text_input import Lines, Pipe, read_text
from tf_tts.cli.voice_flags import device_choice, voice_choice
from tf_tts.dependencies import import_extra
from tf_tts.devices import use_device
from tf_tts.errors import UserError
from tf_tts.outputs.book_tags import TAG_NAMES, require_tags
from tf_tts.outputs.chapters import print_chapters, require_acx_fit
from tf_tts.outputs.mastering import Mastering
from tf_tts.outputs.numbered_files import NumberedFiles
from tf_tts.outputs.paths import OutputPaths
from tf_tts.outputs.progress import Tally
from tf_tts.packs.listing import print_voices
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.text.documents.form import Document
from tf_tts.text.documents.formats import parse_text

log = logging.getLogger("tf_tts")

INCOMPLETE = 3  # the exit status if a sentence could not be said to its end, or lacks a word
_MAX_PLOTTED_CHARACTERS = 2000

COMMAND = Command("synthesize", __doc__, needs_tensorflow=False)
add_synthesize_flags(COMMAND)


def _targets(given: dict[str, Any]) -> OutputPaths:
    mastering = Mastering(**chosen(Mastering, given))
    ending = given.get("output_format", "mp3" if mastering.is_acx else "wav") if given.get("output_dir") else None
    targets = OutputPaths(
        given.get("output") or given.get("output_dir", ""),
        given.get("mel_output"),
        given.get("plot"),
        given.get("timestamps", ()),
        encoding=given.get("encoding"),
        mastering=mastering,
        ending=ending,
    )
    for name in filter(given.__contains__, TAG_NAMES):
        require_tags(targets, name)
    return targets


def _checked_files(targets: OutputPaths, given: dict[str, Any]) -> NumberedFiles | None:
    inputs = [*filter(None, map(given.get, ("text_file", "mel", "lexicon", "cover"))), *given.get("reference", ())]
    if given.get("plot"):
        import_extra("matplotlib", "plot", "--plot")
    if not given.get("output_dir"):
        targets.check_files(inputs)
        return None
    piped = [] if {"text", "text_file"} & given.keys() else ["/dev/stdin"]  # the shell may have opened a file for it
    return NumberedFiles(targets, [*inputs, *piped])


def _sizes(text: Document | Lines | Pipe, given: dict[str, Any]) -> list[int]:
    """The characters for each audio file, as far as they are known."""
    if isinstance(text, Pipe):
        return []
    if isinstance(text, Lines):
        if idle := [name for name in TAG_NAMES if name in given]:
            raise UserError(f"--{idle[0]} does nothing where each line gets a file. Leave it out.")
        return [len(line) for line in text.lines] if isinstance(text.lines, list) else []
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
    check_flags(given)
    targets, choice, device = _targets(given), voice_choice(given), device_choice(given)
    options = targets.options_for(SynthesisOptions(**chosen(SynthesisOptions, given)))
    targets = targets._replace(player=Player() if given.get("play") else None)
    files = _checked_files(targets, given)
    text = None if "mel" in given else read_text(given, options)
    if isinstance(text, Document):
        if given.get("list_chapters"):
            return functools.partial(print_chapters, text, options)
        require_acx_fit(text, targets, options)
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
            given.get("jit", not sizes or sum(sizes) > JIT_CHARACTERS),
        )
        loading.warn_of_idle_gpu(device, voice, voice.vocoder)
        engine = loading.load_engine(voice, jit=jit, others=loading.named_voices(choice.lexicon, jit=jit))
        engine = loading.as_chosen(engine, choice, given.get("language"))
        if given.get("jit") and loading.runs_on_litert(voice):
            log.warning("--jit is for a voice that TensorFlow runs, and LiteRT runs this one.")
        if given.get("list_unknown"):
            from tf_tts.runtime.guessed_words import lexicon_lines

            assert isinstance(text, Document)
            for line in lexicon_lines(engine, text, options):
                print(line)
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
