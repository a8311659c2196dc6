"""Telling a person what was prepared: a few lines, a text file, and a page to look at and listen to."""

import collections
from collections.abc import Sequence
from html import escape
from typing import Any

import tensorflow as tf

from tf_tts import pages, plots
from tf_tts.audio import spectrogram
from tf_tts.audio.files import wav_bytes
from tf_tts.audio.griffin_lim import griffin_lim, random_phase, sharpen
from tf_tts.data import writing
from tf_tts.data.prepared import Entry, PreparedData
from tf_tts.store import storage
from tf_tts.store.ownership import OwnFiles
from tf_tts.text.symbols import printable

_SAMPLES, _LISTED = 3, 500


def summary(manifest: dict[str, Any]) -> str:
    statistics = manifest["statistics"]
    clips = ", ".join(f"{count} {name}" for name, count in statistics["clips"].items())
    return f"{statistics['seconds'] / 60:.1f} minutes, {len(statistics['speakers'])} speaker(s); clips: {clips}."


def conversions(manifest: dict[str, Any]) -> list[str]:
    return [
        *(f"{count} of {form}" for form, count in manifest["forms"].items()),
        f"Stored as mono at {manifest['audio']['sample_rate']} Hz, "
        f"less {manifest['trimmed_seconds']:.1f} s of silence that was trimmed.",
    ]


def unknown_characters(manifest: dict[str, Any]) -> list[str]:
    return [f"{printable(c)} ({count})" for c, count in manifest["unknown_characters"].items()]


def _to_check(manifest: dict[str, Any]) -> list[str]:
    return [*manifest.get("mismatches", ()), *manifest["doubts"]]


def _text(manifest: dict[str, Any]) -> bytes:
    lines = [summary(manifest), *conversions(manifest)]
    if unknown := unknown_characters(manifest):
        lines.append(f"Unknown characters: {' '.join(unknown)}")
    lines += [f"Left out: {line}" for line in manifest["rejects"]]
    lines += [f"Check: {line}" for line in _to_check(manifest)]
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def _section(title: str, lines: Sequence[str]) -> str:
    more = [f"and {len(lines) - _LISTED} more, in report.txt"] if len(lines) > _LISTED else []
    items = "".join(f"<li>{escape(line)}</li>" for line in (*lines[:_LISTED], *more))
    return f"<h2>{title}</h2>" + (f"<ul>{items}</ul>\n" if lines else "<p>None.</p>\n")


def _sample(data: PreparedData, entry: Entry) -> str:
    clip, audio = data.read(entry), data.audio
    magnitudes = sharpen(spectrogram.mel_to_magnitudes(clip["mel"], audio))
    sounds = {
        "recording": clip["audio"],
        "its mel, by Griffin-Lim": griffin_lim(
            magnitudes, audio, random_phase(len(magnitudes), audio, tf.zeros([2], tf.int64))
        ),
    }
    urls = {name: pages.data_url("audio/wav", wav_bytes(x.numpy(), audio.sample_rate)) for name, x in sounds.items()}
    picture = pages.data_url("image/png", plots.plot("", {"stored": clip["mel"].numpy()}))
    return pages.clip_section(entry.id, entry.text, urls, picture)


def _page(data: PreparedData) -> bytes:
    manifest, entries = data.manifest, data.entries()
    seconds = [entry.frames / data.audio.frames_per_second for entry in entries]
    by_speaker = collections.defaultdict(list)
    for entry, length in zip(entries, seconds, strict=True):
        by_speaker[entry.speaker].append(length)
    speakers = [(name, len(each), f"{sum(each) / 3600:.3f}") for name, each in sorted(by_speaker.items())]
    lengths = plots.histograms({"seconds": seconds, "characters": [len(entry.text) for entry in entries]})
    body = [
        f"<p>{sum(seconds) / 3600:.2f} hours: {escape(summary(manifest))}</p>",
        "<h2>Speakers</h2>" + pages.table(speakers, ("speaker", "clips", "hours")),
        f'<h2>Lengths</h2><img src="{pages.data_url("image/png", lengths)}" alt="Histograms of the clips\' lengths">',
        _section("Audio", conversions(manifest)),
        _section("Unknown characters", unknown_characters(manifest)),
        _section("Left out", manifest["rejects"]),
        _section("To check", _to_check(manifest)),
        "<h2>Samples</h2><p>Each should say its text, and sound a little rough but whole by Griffin-Lim.</p>",
        *(_sample(data, entry) for entry in entries[:: -(-len(entries) // _SAMPLES)]),
    ]
    return pages.page("Prepared data", "".join(body))


def write(own: OwnFiles, data: PreparedData) -> None:
    """Writes both reports, and then the manifest that they are of."""
    storage.write_bytes(own.path(writing.REPORT), _text(data.manifest))
    storage.write_bytes(own.path(writing.PAGE), _page(data))
    writing.finish(own, data.manifest)
