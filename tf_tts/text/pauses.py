"""Pauses that a text asks for, written as SSML's break element."""

import re

from tf_tts.errors import UserError

MAX_SECONDS = 3600  # of all of a text's pauses together
_TAG = re.compile(r"(<\s*break\b[^<>]{0,100}>)", re.IGNORECASE)
_QUOTE = "[\"'“”„‘’]?"  # a word processor curls them
_TIMED = re.compile(
    rf"<\s*break\s+time\s*=\s*{_QUOTE}\s*(\d+[.,]?\d*|\.\d+)\s*(ms|s)\s*{_QUOTE}\s*/?\s*>", re.IGNORECASE
)


def split_at_pauses(text: str) -> list[str | float]:
    """Stretches of text, and between them seconds of silence."""
    parts = [_seconds(part) if index % 2 else part for index, part in enumerate(_TAG.split(text))]
    if (total := sum(part for part in parts if isinstance(part, float))) > MAX_SECONDS:
        raise UserError(f"The text's pauses come to {total:,.0f} s. Shorten them to {MAX_SECONDS:,} s in all.")
    return parts


def _seconds(tag: str) -> float:
    if not (match := _TIMED.fullmatch(tag)):
        raise UserError(f'Cannot read the pause {tag}. Write it as <break time="500ms"/> or <break time="1.5s"/>.')
    return float(match[1].replace(",", ".")) / (1000 if match[2].lower() == "ms" else 1)
