"""What `synthesize` does: a document, its chapters or some lines, spoken into files, a pipe or a sound device."""

import contextlib
import dataclasses
import itertools
import logging
import os
from collections.abc import Iterable, Iterator, Sequence

from tf_tts.audio.formats import MAX_WAV_SAMPLES, WAV, format_for
from tf_tts.errors import UserError
from tf_tts.outputs.book_tags import tags_of
from tf_tts.outputs.chapters import require_acx_fit, require_acx_length
from tf_tts.outputs.mastering import ACX_MARGINS
from tf_tts.outputs.narration import Narration
from tf_tts.outputs.numbered_files import NumberedFiles
from tf_tts.outputs.passages import at_level, mastered
from tf_tts.outputs.paths import OutputPaths, write
from tf_tts.outputs.progress import ProgressBar, Tally
from tf_tts.outputs.unfinished import UnfinishedWork
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.live import LiveSpeech
from tf_tts.runtime.options import STANDARD_OUTPUT, SynthesisOptions
from tf_tts.runtime.protocols import Vocoder
from tf_tts.runtime.speech import Speech
from tf_tts.runtime.vocoding import vocode_mel
from tf_tts.store import storage
from tf_tts.store.arrays import read_npy
from tf_tts.store.output_files import is_ordinary
from tf_tts.text.blocks import is_rule
from tf_tts.text.documents.form import Document, characters_in, parts_of, sections_of
from tf_tts.text.documents.formats import MAX_BYTES
from tf_tts.text.front_end import ParsedText
from tf_tts.text.live import takes

log = logging.getLogger(__name__)

_CHARACTERS_A_SECOND = 14  # of slow speech
_UNFINISHED = ".unfinished"


def show_text(engine: Engine, document: Document, options: SynthesisOptions) -> None:
    """Prints each segment, and under it the symbols that the model gets."""
    engine.require_speech(document, options)
    for parsed in engine.read_sections(document, options):
        for segment in parsed.segments:
            print(f"{segment.in_words}\n  {engine.symbols(segment)}")


def _log_result(targets: OutputPaths, tally: Tally) -> None:
    action = {"": "Spoke", STANDARD_OUTPUT: "Wrote to the pipe"}.get(targets.audio, f"Wrote {targets.audio}")
    log.info("%s: %s.", action, tally)


@contextlib.contextmanager
def _narrated(
    engine: Engine,
    document: Document,
    targets: OutputPaths,
    folder: str | None,
    options: SynthesisOptions,
    tally: Tally,
    *,
    joined: bool,
) -> Iterator[Iterator[tuple[int, Speech]]]:
    """Until the block ends well, `folder` keeps what is spoken of a text that has several sections."""
    engine.require_speech(document, options)
    engine.check(options)  # before any file is made
    require_acx_fit(document, targets, options)
    is_long = len(document.chapters) + len(document.left_out) > 1 or len(list(sections_of(document))) > 1
    kept = UnfinishedWork(folder, engine, options) if folder and is_long and not (targets.mel or targets.plot) else None
    margins = ACX_MARGINS if targets.mastering.is_acx else None
    narration = Narration(engine, options, tally, kept, early=targets.takes_early_blocks, margins=margins)
    try:
        with contextlib.ExitStack() as stack:
            parts = stack.enter_context(contextlib.closing(narration.speak(document, joined=joined)))
            if targets.mastering:
                checked = _within_acx_length(parts, document) if margins else parts
                parts = at_level(checked, targets, live=not targets.is_stored, ahead=targets.is_stored)
            yield stack.enter_context(contextlib.closing(parts))
    except BaseException:
        if kept and kept.holds_speech():
            log.info("What is spoken so far is in %s. The same command goes on from there.", folder)
        elif kept:
            kept.remove()
        raise
    if kept:
        kept.remove({chapter.number for chapter in document.left_out})


def _within_acx_length(parts: Iterable[tuple[int, Speech]], document: Document) -> Iterator[tuple[int, Speech]]:
    """For a voice that is slower than was likely."""
    for index, own in itertools.groupby(parts, lambda pair: pair[0]):
        seconds = 0.0
        for _, part in own:
            require_acx_length(document.chapters[index], seconds := seconds + len(part.audio) / part.sample_rate)
            yield index, part


def speak_document(engine: Engine, document: Document, targets: OutputPaths, options: SynthesisOptions) -> Tally:
    rate, tally, tags = engine.sample_rate(options), Tally(), tags_of(document, targets)
    seconds = characters_in(parts_of(document)) / _CHARACTERS_A_SECOND / options.speaking_rate
    if targets.is_stored and format_for(targets.audio) == WAV and seconds * rate > MAX_WAV_SAMPLES:
        raise UserError(f"About {seconds / 3600:.0f} hours do not fit in {targets.audio}. Write FLAC, MP3 or M4B.")

    def marked(parts: Iterable[tuple[int, Speech]]) -> Iterator[Speech]:
        samples = 0
        for index, own in itertools.groupby(parts, lambda pair: pair[0]):
            title = document.chapters[index].title or f"Part {document.chapters[index].number}"
            tags.chapters.append((samples / rate, title))
            for _, part in own:
                samples += len(part.audio)
                yield part

    has_folder = targets.is_stored and is_ordinary(targets.audio)
    folder = os.path.abspath(targets.audio) + _UNFINISHED if has_folder else None
    with _narrated(engine, document, targets, folder, options, tally, joined=True) as parts:
        tally.written = write(marked(parts), rate, document.chapters[0].text, targets, tags)
    _log_result(targets, tally)
    return tally


def speak_chapters(engine: Engine, document: Document, files: NumberedFiles, options: SynthesisOptions) -> Tally:
    """A file for each chosen chapter, under its number in the whole document."""
    tally, written, folders = Tally(), [], files.folders
    count, book = len(document.chapters) + len(document.left_out), tags_of(document, folders)
    count = max(count, *(chapter.number for chapter in document.chapters))
    files.expect([chapter.number for chapter in document.chapters], count)
    folder = None if storage.is_remote(folders.audio) else storage.join(folders.audio, _UNFINISHED)
    with _narrated(engine, document, folders, folder, options, tally, joined=False) as parts:
        for index, own in itertools.groupby(parts, lambda pair: pair[0]):
            chapter, speech = document.chapters[index], (part for _, part in own)
            title = chapter.title or f"Part {chapter.number}"
            tags = dataclasses.replace(book, title=title, track=(chapter.number, count))
            tally.written += files.write(chapter.number, speech, engine.sample_rate(options), chapter.text, tags)
            written.append(chapter.number)
    is_whole = all(chapter.matter for chapter in document.left_out)
    files.remove_earlier(written, [chapter.number for chapter in document.left_out] if is_whole else None)
    if stale := [str(each.number) for each in document.left_out if files.holds_other_text(each.number, each.text)]:
        log.warning("%s also holds another text under the numbers %s, which stay.", folders.audio, ", ".join(stale))
    log.info("Wrote %d chapters in %s: %s.", len(written), folders.audio, tally)
    return tally


def _read_lines(
    engine: Engine, source: str, lines: Iterable[str], options: SynthesisOptions
) -> Iterator[tuple[str, ParsedText]]:
    """Skips blank lines and rules."""
    for number, line in enumerate(map(str.strip, lines), start=1):
        if line and not is_rule(line):
            try:
                yield line, engine.read(line, options)
            except UserError as error:
                raise UserError(f"{source}, line {number}: {error}") from error


def speak_each(
    engine: Engine, source: str, lines: Iterable[str], files: NumberedFiles, options: SynthesisOptions
) -> Tally:
    """A file for each line. A list of lines is checked first, and others are said as they come."""
    texts, tally, number = _read_lines(engine, source, lines, options), Tally(), 0
    known = list(texts) if isinstance(lines, Sequence) else []
    files.expect(range(1, len(known) + 1), len(known))
    with contextlib.closing(ProgressBar(sum(len(text) for text, _ in known))) as progress:
        for number, (text, parsed) in enumerate(known or texts, start=1):
            parsed.warn()
            speech = mastered(tally.timed(engine.speak(parsed.parts, options, retry=True)), files.folders)
            tally.written += files.write(number, speech, engine.sample_rate(options), text)
            progress.advance(len(text))
    files.remove_earlier(range(1, number + 1))
    log.info("Wrote %d clips in %s: %s.", number, files.folders.audio, tally)
    return tally


def speak_as_it_comes(
    engine: Engine, source: str, texts: Iterable[Iterable[str]], targets: OutputPaths, options: SynthesisOptions
) -> Tally:
    """As one stretch of audio, each sentence as it ends. Each of the `texts` is in pieces."""
    tally, rate = Tally(), engine.sample_rate(options)
    engine.check(options)  # before the first text comes

    def parts() -> Iterator[Speech]:
        samples = 0
        for pieces in texts:
            live = LiveSpeech(engine, options, MAX_BYTES, early=targets.takes_early_blocks, retry=True, start=samples)
            try:
                for taken in takes(live.text, pieces):
                    yield from tally.timed(live.say(taken))
            except UserError as error:
                if live.text.text_format != "ssml":
                    raise
                log.warning("%s: %s", source, error)  # the lines after it can still be said
            samples = live.samples
        if not samples:
            raise UserError(f"There is nothing to say in {source}. Give some words.")

    tally.written = write(mastered(parts(), targets, live=True), rate, source, targets)
    _log_result(targets, tally)
    return tally


def vocode_file(vocoder: Vocoder, path: str, targets: OutputPaths, options: SynthesisOptions) -> None:
    try:
        mel = read_npy(path)
    except (ValueError, EOFError) as error:
        raise UserError(f"--mel={path} is not a .npy file of numbers. Write it with numpy.save.") from error
    try:
        speech = vocode_mel(vocoder, mel, options)
    except UserError as error:
        raise UserError(f"--mel={path}: {error}") from error
    write(mastered([speech], targets), speech.sample_rate, path, targets)
