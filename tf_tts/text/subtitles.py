"""The cues of subtitle files."""

import html
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tf_tts.errors import UserError

_CLOCK = r"(?:\d{1,3}:)?\d{1,3}:\d{1,2}(?:[.,]\d{1,9})?"
TIMING = re.compile(rf"(\[?)({_CLOCK})\s*(?:-+ ?>|[–—]>|→)\s*({_CLOCK})\b\]?(.*)")
_BAD_TIMING = re.compile(r"\d\s?-->|-->\s?\d|^-->|^\d\d:\d\d:\d\d[.,]\d+\W+\d\d:")
_MARKUP = re.compile(r"</?[A-Za-z\d][^<>]{0,200}>|\{\\[^{}]{0,200}\}")
SUBVIEWER_TIMING = re.compile(r"(\d\d?:\d\d:\d\d\.\d{2,3}),(\d\d?:\d\d:\d\d\.\d{2,3})")
_SUBSTATION_EVENT = re.compile(rf"Dialogue:[^,]*, *({_CLOCK}), *({_CLOCK}),(?:[^,]*,){{6}}(.*)")
_MICRODVD_CUE = re.compile(r"\{(\d{1,9})\}\{(\d{1,9})\}(.*)")
_MICRODVD_RATE = 25  # frames a second, which is near enough to tell a long gap
_LYRIC = re.compile(rf"((?:\[{_CLOCK}\] ?){{1,20}})(.*)")


class Subtitle(NamedTuple):
    start: float  # seconds
    end: float
    text: str
    line: int  # in its file, from 1


def shown_text(line: str) -> str:
    return html.unescape(_MARKUP.sub("", line))


def _seconds(clock: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(reversed(clock.replace(",", ".").split(":"))))


def read_subtitles(lines: Sequence[str], spoken: Callable[[str], str]) -> list[Subtitle]:
    """Of any format, in the order of time. `spoken` gives the words of a cue's line, which may have markup."""
    for read in (_substation, _microdvd, _timed_text, _subviewer, srt_or_vtt, _lyrics):
        if cues := list(read(lines, spoken)):
            return sorted(cues, key=lambda cue: cue.start)
    return []


def srt_or_vtt(lines: Sequence[str], spoken: Callable[[str], str]) -> Iterator[Subtitle]:
    """Or what Whisper prints. The `lines` are stripped."""
    timings = {index: match for index, line in enumerate(lines) if (match := TIMING.fullmatch(line))}
    for index, line in enumerate(lines):
        if index not in timings and _BAD_TIMING.search(line):
            raise UserError(f"line {index + 1}: write its times as 00:00:01,500 --> 00:00:04,000.")
    is_vtt = next(filter(None, lines), "").startswith("WEBVTT")
    rolls = any("<c>" in line for line in lines)  # YouTube's own captions show each line in two or three cues
    shown = ""
    for index, end in itertools.pairwise([*timings, len(lines)]):
        bracket, start, stop, rest = timings[index].groups()
        body = [] if not bracket and re.match(r"\s*\w+:\S", rest) else [rest]  # its place on the screen, or its words
        body += [] if bracket else _cue_lines(lines[index + 1 : end], end < len(lines), is_vtt)
        body = list(filter(None, map(spoken, body)))
        fresh, shown = body[rolls and body[:1] == [shown] :], body[-1] if body else shown
        if fresh:
            yield Subtitle(_seconds(start), _seconds(stop), " ".join(fresh), index + 1)


def _cue_lines(lines: Sequence[str], is_followed: bool, is_vtt: bool) -> list[str]:
    """Of the lines between two timings, less comments and the next cue's number or name."""
    blocks = [list(block) for filled, block in itertools.groupby(lines, bool) if filled]
    if is_vtt:
        is_named = is_followed and lines[-2:-1] == [""] and lines[-1] and len(blocks) > 1
        blocks = blocks[: -1 if is_named else None]
        blocks = [block for block in blocks if not re.match(r"(NOTE|STYLE|REGION)(\s|$)", block[0])]
    text = [line for block in blocks for line in block]
    return text[:-1] if is_followed and not is_vtt and text and text[-1].isdecimal() else text


def _joined(text: str, line_break: str, spoken: Callable[[str], str]) -> str:
    return " ".join(filter(None, map(spoken, re.split(line_break, text))))


def _subviewer(lines: Sequence[str], spoken: Callable[[str], str]) -> Iterator[Subtitle]:
    """And YouTube's SBV."""
    timings = {index: match for index, line in enumerate(lines) if (match := SUBVIEWER_TIMING.fullmatch(line))}
    for index, end in itertools.pairwise([*timings, len(lines)]):
        text = _joined("\n".join(lines[index + 1 : end]), r"\n|\[br\]", spoken)
        yield Subtitle(_seconds(timings[index][1]), _seconds(timings[index][2]), text, index + 1)


def _substation(lines: Sequence[str], spoken: Callable[[str], str]) -> Iterator[Subtitle]:
    """ASS and SSA, where braces hold styles and comments, and an event may be a drawing or another's shadow."""
    seen: set[tuple[str, str]] = set()
    for number, line in enumerate(lines, start=1):
        if (event := _SUBSTATION_EVENT.fullmatch(line)) and not re.search(r"\\p[1-9]", line):
            text = _joined(re.sub(r"\{[^{}]*\}", "", event[3]), r"\\[Nnh]", spoken)
            if (event[1], text) not in seen:
                seen.add((event[1], text))
                yield Subtitle(_seconds(event[1]), _seconds(event[2]), text, number)


def _microdvd(lines: Sequence[str], spoken: Callable[[str], str]) -> Iterator[Subtitle]:
    """A first cue of no length gives the frame rate."""
    for number, line in enumerate(lines, start=1):
        if (cue := _MICRODVD_CUE.fullmatch(line)) and cue[1] != cue[2]:
            text = _joined(re.sub(r"\{[^{}]*\}", "", cue[3]), r"\|", spoken)
            yield Subtitle(int(cue[1]) / _MICRODVD_RATE, int(cue[2]) / _MICRODVD_RATE, text, number)


def _timed_text(lines: Sequence[str], spoken: Callable[[str], str]) -> Iterator[Subtitle]:
    """TTML and DFXP. Their times have many forms, and are not read."""
    if re.search(r"<(?:\w+:)?tt\s", markup := " ".join(lines)):
        for paragraph in re.split(r"<(?:\w+:)?p(?:\s[^<>]*)?>", markup)[1:]:
            text = re.split(r"</(?:\w+:)?p>", paragraph)[0]
            yield Subtitle(0.0, 0.0, _joined(text, r"<(?:\w+:)?br\b[^<>]*>", spoken), 1)


def _lyrics(lines: Sequence[str], spoken: Callable[[str], str]) -> Iterator[Subtitle]:
    """LRC, which gives a line's start each time that it is sung, and no end."""
    for number, line in enumerate(lines, start=1):
        if lyric := _LYRIC.fullmatch(line):
            text = spoken(lyric[2])
            yield from (Subtitle(start, start, text, number) for start in map(_seconds, re.findall(_CLOCK, lyric[1])))
