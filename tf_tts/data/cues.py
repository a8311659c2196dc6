"""Transcripts with times: SRT, WebVTT, Whisper's JSON and Audacity's labels."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tf_tts.data.tables import quoted_cells
from tf_tts.errors import UserError
from tf_tts.text.subtitles import TIMING, shown_text, srt_or_vtt
from tf_tts.textfile import read_lines

MAX_BYTES = 50_000_000
_SECONDS = r"\d{1,12}(?:[.,]\d*)?(?:[eE][-+]\d\d?)?"
_LABEL = re.compile(rf"({_SECONDS})\s+({_SECONDS})(?:\s+(.*))?")
_SHEET_ROW = re.compile(rf'"?{_SECONDS}"?([\t;]) ?"?\d|"?\d+\.[\deE+-]+"?(,) ?"?\d+\.\d')
# Subtitles also name sounds and speakers.
_UNSPOKEN = re.compile(r"\[[^\[\]]{0,200}\]|[♪♫]|^\([^()]*\)$|^(?:-|>>)\s+|^[A-Z][A-Z_ ]{1,20}\d*:(?= .*[a-z])")


class TranscribedWord(NamedTuple):
    text: str  # with the space before it, where the language has one
    start: float
    end: float
    probability: float = 1.0


def text_of(words: Iterable[TranscribedWord]) -> str:
    return "".join(word.text for word in words).strip()


class Cue(NamedTuple):
    start: float
    end: float
    text: str
    place: str  # in its file, such as "line 3"
    words: tuple[TranscribedWord, ...] = ()
    exact: bool = False  # whether a person chose its times as cuts


def read_cues(path: Path) -> list[Cue] | None:
    """In order of time. None if the file is plain text."""
    lines, suffix = [line.strip() for line in read_lines(path, MAX_BYTES)], path.suffix.lower()
    if suffix == ".json":
        cues = _whisper(path, "\n".join(lines))
    elif suffix in (".srt", ".vtt") or any(map(TIMING.fullmatch, lines)):
        cues = _subtitles(path, lines)
    elif _are_labels(rows := list(map(_as_audacity_wrote, lines))):
        cues = list(_labels(path, rows))
    else:
        return None
    for cue in cues:
        if not 0 <= cue.start <= cue.end:
            raise UserError(f"{path}, {cue.place}: it ends before it starts. Mend its times.")
    return sorted(cues, key=lambda cue: cue.start)


def _spoken(text: str) -> str:
    return " ".join(_UNSPOKEN.sub(" ", text.strip()).split())


def _subtitles(path: Path, lines: list[str]) -> list[Cue]:
    try:
        cues = list(srt_or_vtt(lines, lambda line: _spoken(shown_text(line))))
    except UserError as error:
        raise UserError(f"{path}, {error}") from error
    return [Cue(cue.start, cue.end, cue.text, f"line {cue.line}") for cue in cues]


def _as_audacity_wrote(line: str) -> str:
    """Labels are often typed into a spreadsheet, which saves them with its own delimiter and quotes."""
    if not (match := _SHEET_ROW.match(line)):
        return line
    delimiter = match[1] or match[2]
    start, end, *text = quoted_cells(line, delimiter) or line.split(delimiter)
    return f"{start}\t{end}\t{delimiter.join(text).strip(delimiter)}".strip()


def _are_labels(lines: list[str]) -> bool:
    """Two whole numbers and a space may also begin a sentence, unless they count samples, as TIMIT's and HTK's do."""
    filled = [line for line in lines if line and not line.startswith("\\")]
    timed = [
        match
        for line in filled
        if (match := _LABEL.fullmatch(line))
        and ("\t" in line or re.search(r"[.,]\d\d", match[2]) or (match[2].isdecimal() and len(match[2]) > 4))
    ]
    return bool(timed) and 2 * len(timed) >= len(filled)


def _labels(path: Path, lines: list[str]) -> Iterator[Cue]:
    """A label at a point runs to the next one. A line that begins with a backslash gives frequencies."""
    labels = []
    for number, line in enumerate(lines, start=1):
        if match := _LABEL.fullmatch(line):
            start, end = (float(match[part].replace(",", ".")) for part in (1, 2))
            labels.append(Cue(start, end, " ".join((match[3] or "").split()), f"line {number}", exact=True))
        elif re.search(r"^-?\d|^(?!\\).*\d[.,]\d+\t", line) or (labels and line and line[0] not in "\\#"):
            raise UserError(f"{path}, line {number}: write it as start, end and text, with tabs between them.")
    labels.sort(key=lambda label: label.start)
    for label, following in zip(labels, [*(label.start for label in labels[1:]), math.inf], strict=True):
        if label.end != label.start:
            yield label
        elif label.text:
            yield label._replace(end=following)


def _segment(entry: dict[str, Any], place: str) -> Cue:
    """As OpenAI's Whisper, faster-whisper and WhisperX write it, or Transformers, or whisper.cpp."""
    if "offsets" in entry:
        start, end = (entry["offsets"][name] / 1000 for name in ("from", "to"))
    else:
        start, end = entry.get("timestamp") or (entry["start"], entry["end"])
    timed = entry.get("words") or []
    words: tuple[TranscribedWord, ...] = ()
    if all("start" in word and "end" in word for word in timed):
        space = " " * (" " in entry["text"].strip() and not any(word["word"].startswith(" ") for word in timed))
        words = tuple(TranscribedWord(space + word["word"], float(word["start"]), float(word["end"])) for word in timed)
    return Cue(float(start), math.inf if end is None else float(end), _spoken(entry["text"]), place, words)


def _whisper(path: Path, text: str) -> list[Cue]:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not JSON ({error}). Mend it, or save it again.") from error
    if isinstance(content, dict):
        content = next((content[name] for name in ("segments", "chunks", "transcription") if name in content), None)
    if not isinstance(content, list):
        raise UserError(f'{path} has no list of "segments" with times. Give the JSON that Whisper wrote.')
    cues = []
    for number, entry in enumerate(content, start=1):
        try:
            cues.append(_segment(entry, f"segment {number}"))
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise UserError(
                f'{path}, segment {number}: give it a "start" and an "end" in seconds, and a "text".'
            ) from error
    return [cue for cue in cues if cue.text]
