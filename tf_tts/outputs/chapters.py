"""What can be told of a document's chapters before they are spoken."""

import logging
import re

import tqdm

from tf_tts.errors import UserError
from tf_tts.outputs.mastering import ACX_SECONDS
from tf_tts.outputs.paths import OutputPaths
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.text.documents.form import Chapter, Document, Paragraph, parts_of

log = logging.getLogger(__name__)

# The default voice's seconds for each letter, word, digit and sign, fitted to passages of nine books.
_SECONDS = {r"[^\W\d_]": 0.095, r"[^\W\d_]+": -0.091, r"\d": 0.45, r"[/<>=#@%&]": 0.34}
_SENTENCE_END = re.compile(r"[.!?]\W{0,3}\s[^\w\s]?[^\W\da-z]")
# A quotation may be said in one piece, and a long sentence in two.
_PAUSES_A_SENTENCE, _PAUSES_A_CHARACTER = 0.8, 0.0038
_MOST_NAMED, _TITLE_CHARACTERS = 12, 70


def likely_seconds(chapter: Chapter, options: SynthesisOptions) -> float:
    """From its characters alone."""
    speech = pauses = breaks = 0.0
    follows_words = False
    for part in parts_of(chapter):
        if isinstance(part, Paragraph):
            speech += sum(_spoken_seconds(span.text) / span.prosody.rate for span in part.spans)
            sentences = 1 + len(_SENTENCE_END.findall(part.text))
            pieces = _PAUSES_A_SENTENCE * sentences + _PAUSES_A_CHARACTER * len(part.text)
            pauses += part.pause * follows_words + max(pieces - 1, 0) * options.split_sentences
        else:
            breaks += part
        follows_words = isinstance(part, Paragraph)
    return speech / options.speaking_rate + pauses * options.sentence_pause + breaks


def _spoken_seconds(text: str) -> float:
    return sum(seconds * len(re.findall(kind, text)) for kind, seconds in _SECONDS.items())


def _clock(seconds: float) -> str:
    return tqdm.tqdm.format_interval(round(seconds))


def _shown_title(chapter: Chapter) -> str:
    title = " ".join((chapter.title or chapter.text[:_TITLE_CHARACTERS]).split())
    return "".join(filter(str.isprintable, title))[:_TITLE_CHARACTERS]


def print_chapters(document: Document, options: SynthesisOptions) -> None:
    """A line for each: its number, its likely length, its title, and whether it is matter or left out."""
    chosen, total = {chapter.number for chapter in document.chapters}, 0.0
    for chapter in sorted((*document.chapters, *document.left_out), key=lambda chapter: chapter.number):
        seconds, is_chosen = likely_seconds(chapter, options), chapter.number in chosen
        total += seconds * is_chosen
        note = ", ".join(filter(None, (chapter.matter, "" if is_chosen else "left out")))
        print(f"{chapter.number:>3}  {_clock(seconds):>8}  {_shown_title(chapter)}" + f"  [{note}]" * bool(note))
    log.info("%d chapter(s) would be read, in about %s.", len(chosen), _clock(total))


def report_left_out(document: Document) -> None:
    if document.left_out:
        names = [f'{each.number} "{_shown_title(each)}" ({each.matter})' for each in document.left_out[:_MOST_NAMED]]
        more = len(document.left_out) - len(names)
        log.info(
            "Left out as front or back matter: %s. --list_chapters lists all, and --chapters=all reads them.",
            ", ".join(names) + f" and {more} more" * bool(more),
        )


def require_acx_length(chapter: Chapter, seconds: float) -> None:
    if seconds > ACX_SECONDS:
        raise UserError(
            f'Chapter {chapter.number}, "{_shown_title(chapter)}", needs {seconds / 60:.0f} minutes or so, and ACX '
            f"takes files of up to {ACX_SECONDS // 60}. Divide it with a heading, or leave it out with --chapters."
        )


def require_acx_fit(document: Document, targets: OutputPaths, options: SynthesisOptions) -> None:
    """Refuses now what ACX would."""
    if not targets.mastering.is_acx:
        return
    if not targets.ending and len(document.chapters) > 1:
        raise UserError(
            "--mastering=acx writes a file for each chapter. Give --output_dir, or choose one with --chapters."
        )
    for chapter in document.chapters:
        require_acx_length(chapter, likely_seconds(chapter, options))
