"""An evaluation as one HTML page. Its audio and plots lie beside it."""

from html import escape
from typing import Any
from urllib.parse import quote

from tf_tts import pages
from tf_tts.training.verdict import Verdict


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)


def summary_rows(report: dict[str, Any]) -> list[list[str]]:
    """A heading, then a row for each figure, with a column for each split."""
    summaries = [split["summary"] for split in report["splits"].values()]
    return [["", *report["splits"]], *([name, *(_cell(s[name]) for s in summaries)] for name in summaries[0])]


def _clip(clip: dict[str, Any]) -> str:
    sounds = {kind.replace("_", " "): quote(path) for kind, path in clip["audio"].items()}
    failed = "" if clip["figures"].get("stopped_properly", True) else '<p class="failed">Did not stop properly</p>'
    figures = pages.table((name, _cell(value)) for name, value in clip["figures"].items())
    return pages.clip_section(clip["id"], clip["text"], sounds, quote(clip["plot"]), failed + figures)


def render_page(report: dict[str, Any], verdict: Verdict | None) -> bytes:
    heading, *figures = summary_rows(report)
    sources = "; ".join(f"{name}: {report[name]}" for name in ("voice", "vocoder", "data_dir") if report[name])
    body = [
        f"<p>{escape(sources)}</p>",
        *([f"<p>{escape(str(verdict))}</p>"] if verdict else []),
        "<p>Lower is better for losses, MCD (dB) and WER (%), and higher for PESQ and the alignment score.</p>",
        pages.table(figures, heading),
        *(f"<h2>{name}, worst first</h2>\n{''.join(map(_clip, s['clips']))}" for name, s in report["splits"].items()),
    ]
    return pages.page("Evaluation", "".join(body))
