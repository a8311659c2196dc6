"""What `cut` does: takes, with a recogniser's words, a transcript's or none, into a corpus."""

import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tf_tts.data.cues import Cue, read_cues
from tf_tts.data.recognition.recognizer import RATE, Recognizer, require_recognizer
from tf_tts.data.recognition.transcription import Journal
from tf_tts.data.settings import DataSettings
from tf_tts.data.takes.flagging import flag_passages, misfit
from tf_tts.data.takes.output import CLIPPED, METADATA, PAGE, OutputCorpus
from tf_tts.data.takes.phrasing import SHORTEST_SECONDS, fits, join
from tf_tts.data.takes.review import clock, review_page
from tf_tts.data.takes.settings import CutSettings
from tf_tts.data.takes.sources import find_takes
from tf_tts.data.takes.take import MARGIN_SECONDS, Passage, Take
from tf_tts.data.takes.timed import timed_passages
from tf_tts.data.takes.transcribing import settle_language, transcribe
from tf_tts.errors import UserError, first_lines
from tf_tts.text.documents.formats import read_document
from tf_tts.text.languages import language_for

log = logging.getLogger(__name__)

Cut = tuple[list[Passage], list[str]]  # a take's passages, and the parts of its text that are in none


def cut_takes(source: str, output_dir: str, settings: CutSettings) -> None:
    """Adds to the corpus in `output_dir`. The same call again goes on after an interruption."""
    cues, script = _read_transcript(settings.transcript)
    listens = settings.transcribe or bool(script)
    need = (listens, "--transcribe, or a --transcript of plain text")
    settings.refuse_idle(language=need, recognizer=need, min_pause=(not cues, "a take that has no times"))
    if listens:
        require_recognizer("--transcribe" if settings.transcribe else "A --transcript without times")
    corpus = OutputCorpus(output_dir, [source, settings.transcript or source])
    found = find_takes(Path(source), corpus.own, [settings.transcript, corpus.own.path(METADATA)])
    if cues and len(found) > 1:
        raise UserError(f"The times in {settings.transcript} are of one take. Name it as the --source.")
    if not (takes := [take for take in found if not corpus.has(take)]):
        _write_page(corpus)
        raise corpus.taken(found[0])
    if len(takes) < len(found):
        log.info("%d of the %d takes are already in %s.", len(found) - len(takes), len(found), output_dir)
    timed = timed_passages(takes[0], cues, settings.transcript, settings.max_seconds) if cues else []
    recognizer = journal = None
    cuts: Iterator[Cut]
    if listens:
        recognizer, journal = Recognizer(settings.recognizer, settings.language), Journal(corpus.own)
        settle_language(recognizer, takes)
        if cues:
            cuts = iter([(_checked(takes[0], timed, recognizer, journal), [])])
        else:
            cuts = _heard(takes, script, recognizer, journal, settings, whole=len(found) == 1)
    else:
        cuts = iter([(timed, [])]) if cues else ((_by_level(take, settings), []) for take in takes)
    records = []
    for take, (passages, unread) in zip(takes, cuts, strict=True):
        passages = [_flag_if_long(passage, settings.max_seconds) for passage in passages]
        records.append(corpus.add(take, passages, unread, margins=not (cues and cues[0].exact)))
    if journal:
        journal.remove()
    _write_page(corpus)
    _announce(records, corpus, recognizer.language if recognizer else "")


def _read_transcript(path: str) -> tuple[list[Cue], str]:
    """Its cues, or else its text."""
    if not path:
        return [], ""
    cues = None if re.search(r"(?i)\.(k?epub|x?html?|pdf|docx?|odt|rtf)$", path) else read_cues(Path(path))
    text = "\n".join(chapter.text for chapter in read_document(path).chapters) if cues is None else ""
    if not cues and not any(map(str.isalnum, text)):
        raise UserError(f"--transcript={path} has no words. Check the file.")
    return cues or [], text


def _by_level(take: Take, settings: CutSettings) -> list[Passage]:
    return take.stretches(settings.min_pause, SHORTEST_SECONDS, settings.max_seconds - 2 * MARGIN_SECONDS)


def _checked(take: Take, passages: list[Passage], recognizer: Recognizer, journal: Journal) -> list[Passage]:
    from tf_tts.data.recognition.checking import check_transcripts

    clips = take.read_mono(map(take.with_margins, passages), RATE)
    comparisons = check_transcripts(recognizer, [passage.text for passage in passages], clips, journal)
    return [
        passage.flagged(f"Check it: {comparison}.") if comparison and comparison.match else passage
        for passage, comparison in zip(passages, comparisons, strict=True)
    ]


def _heard(
    takes: Sequence[Take], text: str, recognizer: Recognizer, journal: Journal, settings: CutSettings, *, whole: bool
) -> Iterator[Cut]:
    from tf_tts.data.takes.script import Script

    def is_stub(one: Passage, other: Passage) -> bool:
        shorter = min(one.end - one.start, other.end - other.start)
        return shorter < SHORTEST_SECONDS and other.start - one.end < 3 * settings.min_pause

    script = Script(text, recognizer.language) if text else None
    for take, passages in zip(takes, transcribe(takes, recognizer, settings, journal), strict=True):
        unread: list[str] = []
        if script:
            faults = (each.left_out or misfit(take, each, recognizer.language) for each in passages)
            passages = [each._replace(left_out=fault) for each, fault in zip(passages, faults, strict=True)]
            passages, unread = script.apply(passages, whole=whole)
        else:
            passages = flag_passages(take, passages, recognizer.language)
        yield join(passages, is_stub, settings.max_seconds), unread


def _flag_if_long(passage: Passage, max_seconds: float) -> Passage:
    if fits(passage.start, passage.end, max_seconds + 2 * MARGIN_SECONDS):
        return passage
    return passage.flagged(f"It is over --max_seconds={max_seconds:g}, with no pause between known words to cut at.")


def _write_page(corpus: OutputCorpus) -> None:
    corpus.own.write(PAGE, review_page(corpus.records(), corpus.texts()))


def _announce(records: Sequence[dict[str, Any]], corpus: OutputCorpus, language: str) -> None:
    clips, own = [clip for record in records for clip in record["clips"]], corpus.own
    left_out = [
        f"{record['source']} at {clock(entry['start'])}: {entry['notes'][0]} {entry['text']}"
        for record in records
        for entry in record["left_out"]
    ]
    if left_out:
        log.warning("Left out %d passage(s):%s", len(left_out), first_lines(left_out))
    if unread := [text for record in records for text in record["unread"]]:
        log.warning("%d part(s) of the text were skipped, or are in no clip:%s", len(unread), first_lines(unread))
    if empty := [record["source"] for record in records if not record["clips"]]:
        problem = "no speech that could be used" if left_out else "no speech that stands out from the background"
        if not clips:
            raise UserError(f"Found {problem} in {', '.join(empty[:3])}. Check the recording, and any transcript.")
        log.warning("Found %s in:%s", problem, first_lines(empty))
    if clipped := [own.path(clip["path"]) for clip in clips if CLIPPED in clip["notes"]]:
        log.warning(
            "%d clip(s) are heavily clipped. Record them again with less gain:%s", len(clipped), first_lines(clipped)
        )
    minutes = sum(clip["end"] - clip["start"] for clip in clips) / 60
    log.info("Wrote %d clips, of %.1f minutes, in %s.", len(clips), minutes, own.folder)
    if not all(clip["text"] for clip in clips):
        log.info("Type what each says after its | in %s. %s plays them.", own.path(METADATA), own.path(PAGE))
    elif flagged := sum(bool(clip["notes"]) for clip in clips):
        log.info("%d are flagged. Listen in %s, and mend %s.", flagged, own.path(PAGE), own.path(METADATA))
    if language and not language_for(DataSettings.language).includes(language):  # which is its default
        log.info("Give prepare --language=%s.", language)
