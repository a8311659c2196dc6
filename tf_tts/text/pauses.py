"""Pauses that a text asks for, written as SSML's break element."""

import re
from collections.abc import Iterable, Mapping

from tf_tts.errors import UserError

MAX_SECONDS = 3600  # of all of a text's pauses together
_TAG = re.compile(r"(<\s*break\b[^<>]{0,100}>)", re.IGNORECASE)
_QUOTE = "[\"'“”„‘’]?"  # a word processor curls them
_TIMED = re.compile(rf"<\s*break\s+time\s*=\s*{_QUOTE}([\w\s.,]*){_QUOTE}\s*/?\s*>", re.IGNORECASE)
_TIME = re.compile(r"\s*(\d+[.,]?\d*|\.\d+)\s*(ms|s)\s*", re.IGNORECASE)
_STRENGTHS = {"none": 0.0, "x-weak": 0.05, "weak": 0.15, "medium": 0.4, "strong": 0.75, "x-strong": 1.25}


def split_at_pauses(text: str) -> list[str | float]:
    """Stretches of text, and between them seconds of silence."""
    parts = [_tag_seconds(part) if index % 2 else part for index, part in enumerate(_TAG.split(text))]
    check_total(parts)
    return parts


def check_total(parts: Iterable[object], limit: int = MAX_SECONDS) -> None:
    if (total := sum(part for part in parts if isinstance(part, float))) > limit:
        raise UserError(f"The text's pauses come to {total:,.0f} s. Shorten them to {limit:,} s in all.")


def break_seconds(attributes: Mapping[str, str]) -> float:
    """For the element in markup, which may give a strength or nothing."""
    if "time" in attributes:
        return _seconds(attributes["time"], f'<break time="{attributes["time"]}"/>')
    if (strength := attributes.get("strength", "medium").lower()) not in _STRENGTHS:
        raise UserError(f'Cannot read <break strength="{strength}"/>. Choose from: {", ".join(_STRENGTHS)}.')
    return _STRENGTHS[strength]


def _tag_seconds(tag: str) -> float:
    return _seconds(match[1] if (match := _TIMED.fullmatch(tag)) else "", tag)


def _seconds(time: str, tag: str) -> float:
    if not (match := _TIME.fullmatch(time)):
        raise UserError(f'Cannot read the pause {tag}. Write it as <break time="500ms"/> or <break time="1.5s"/>.')
    return float(match[1].replace(",", ".")) / (1000 if match[2].lower() == "ms" else 1)
