"""An evaluation as one HTML page, with no scripts. Its audio and plots lie beside it."""

from html import escape
from typing import Any
from urllib.parse import quote

_STYLE = """
body { font: 15px/1.4 system-ui, sans-serif; max-width: 75rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse } th { text-align: left; font-weight: normal } td { text-align: right }
th, td { padding: .1rem 1rem .1rem 0 } thead th { font-weight: bold }
article { display: flex; flex-wrap: wrap; gap: 1rem; border-top: 1px solid #bbb; padding: 1rem 0 }
article > div { flex: 1 1 22rem; overflow-wrap: anywhere } img { max-width: 100%; align-self: start }
h3 { margin: 0 } figure { margin: .4rem 0 } .failed { color: #b00020; font-weight: bold }
"""


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)


def summary_rows(report: dict[str, Any]) -> list[list[str]]:
    """A heading, then a row for each figure, with a column for each split."""
    summaries = [split["summary"] for split in report["splits"].values()]
    return [["", *report["splits"]], *([name, *(_cell(s[name]) for s in summaries)] for name in summaries[0])]


def _rows(rows: list[list[str]]) -> str:
    return "".join(
        f'<tr><th scope="row">{escape(name)}</th>{"".join(f"<td>{escape(cell)}</td>" for cell in cells)}</tr>'
        for name, *cells in rows
    )


def _clip(clip: dict[str, Any]) -> str:
    players = "".join(
        f"<figure><figcaption>{kind.replace('_', ' ')}</figcaption>"
        f'<audio controls preload="none" src="{quote(path)}"></audio></figure>'
        for kind, path in clip["audio"].items()
    )
    failed = "" if clip["figures"].get("stopped_properly", True) else '<p class="failed">Did not stop properly</p>'
    return (
        f'<article><div><h3>{escape(clip["id"])}</h3><p dir="auto">{escape(clip["text"])}</p>{failed}{players}'
        f"<table>{_rows([[name, _cell(value)] for name, value in clip['figures'].items()])}</table></div>"
        f'<img loading="lazy" src="{quote(clip["plot"])}" alt="The predicted and the true mel"></article>\n'
    )


def render_page(report: dict[str, Any]) -> str:
    heading, *figures = summary_rows(report)
    sources = "; ".join(f"{name}: {report[name]}" for name in ("voice", "vocoder", "data_dir") if report[name])
    columns = "".join(f"<th>{name}</th>" for name in heading)
    sections = "".join(
        f"<h2>{name}, worst first</h2>\n{''.join(map(_clip, split['clips']))}"
        for name, split in report["splits"].items()
    )
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f'<title>Evaluation</title><link rel="icon" href="data:,"><style>{_STYLE}</style>\n'
        f"<h1>Evaluation</h1><p>{escape(sources)}</p>"
        "<p>Lower is better for losses, MCD (dB) and WER (%), and higher for PESQ and the alignment score.</p>"
        f"<table><thead><tr>{columns}</tr></thead>{_rows(figures)}</table>\n{sections}</html>\n"
    )
