"""The page on which a person listens to the flagged clips, and to what was left out."""

import urllib.parse
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import PurePath
from typing import Any

from tf_tts import pages


def clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02d}:{rest:02d}"


def _section(source: str, entry: Mapping[str, Any], text: str) -> str:
    notes = "".join(f'<p class="failed">{escape(note)}</p>' for note in entry["notes"])
    sounds = {f"{source}, at {clock(entry['start'])}": urllib.parse.quote(entry["path"], errors="replace")}
    return pages.clip_section(PurePath(entry["path"]).stem, text, sounds, details=notes)


def review_page(records: Iterable[Mapping[str, Any]], texts: Mapping[str, str]) -> bytes:
    """`texts` are those of metadata.csv, by clip."""
    parts: dict[str, list[str]] = {"To check": [], "Left out": [], "Text that no clip has": [], "The other clips": []}
    for record in records:
        source = record["source"]
        for entry in record["clips"]:
            if (text := texts.get(PurePath(entry["path"]).stem)) is not None:
                parts["To check" if entry["notes"] else "The other clips"].append(_section(source, entry, text))
        parts["Left out"] += [_section(source, entry, entry["text"]) for entry in record["left_out"]]
        parts["Text that no clip has"] += [f'<p dir="auto">{escape(text)}</p>\n' for text in record["unread"]]
    advice = "<p>Where a text is not what is said, mend its line in metadata.csv, or delete the line.</p>\n"
    body = (f"<h2>{title} ({len(sections)})</h2>\n{''.join(sections)}" for title, sections in parts.items() if sections)
    return pages.page("Clips to review", advice + "".join(body))
