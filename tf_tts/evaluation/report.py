"""Evaluating splits into a folder."""

import contextlib
import json
import logging
import math
import statistics
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import tqdm

from tf_tts.audio.encoders import encode
from tf_tts.audio.files import wav_bytes
from tf_tts.audio.formats import WAV
from tf_tts.data.prepared import SPLITS, Entry, PreparedData, file_names
from tf_tts.errors import UserError
from tf_tts.evaluation.clips import RECORDING, ClipEvaluator, severity
from tf_tts.evaluation.page import render_page, summary_rows
from tf_tts.evaluation.settings import EvaluationSettings
from tf_tts.models.catalog import CATALOG
from tf_tts.models.stored import StoredModel
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.store import storage
from tf_tts.store.ownership import OwnFiles
from tf_tts.training.validation import Validation

log = logging.getLogger(__name__)

FIGURES, PAGE = "evaluation.json", "index.html"
_UNLISTED = ".evaluation"  # marks what a release without lists of its files wrote
_LOSS_BATCH = 4


def evaluate(
    voice: StoredModel | None,
    vocoder: StoredModel,
    data_dir: str,
    output_dir: str,
    settings: EvaluationSettings,
    options: SynthesisOptions,
) -> str:
    """Writes the figures and the page, and returns a table of the figures and the verdict."""
    data = PreparedData(data_dir)
    models = {prefix: model for prefix, model in (("", voice), ("vocoder_", vocoder)) if model and model.weights}
    for model in models.values():
        data.require_audio(model.card.audio, model.folder)
    if voice:
        data.require_for_voice()
    chosen = _choose_clips(data, settings)
    evaluator = ClipEvaluator(voice, vocoder, data, options, settings.recognizer)
    own = _cleared(output_dir)
    tasks = {prefix: CATALOG[model.card.model].make_task(model.card, data) for prefix, model in models.items()}
    for prefix, task in tasks.items():
        models[prefix].load_into(task.model)
    splits = {}
    for split, entries in chosen.items():
        clips = _evaluate_split(evaluator, data, split, entries, own)
        summary: dict[str, Any] = {"clips": len(clips)}
        for prefix, task in tasks.items():
            summary |= {prefix + name: value for name, value in Validation(task, entries, _LOSS_BATCH)().items()}
        splits[split] = {"summary": _finite(summary | _means(clips)), "clips": clips}
    report: dict[str, Any] = {
        "voice": voice and voice.folder,
        "vocoder": vocoder.folder if vocoder.weights else vocoder.card.model,
        "data_dir": data_dir,
        "splits": splits,
    }
    verdict = evaluator.verdict([entry for entries in chosen.values() for entry in entries]) if voice else None
    if verdict:
        report["verdict"] = {"outcome": verdict.outcome.value, "reasons": verdict.reasons}
    own.write(PAGE, render_page(report, verdict))
    own.write(FIGURES, json.dumps(report, indent=2).encode())
    log.info("Wrote %s and %s.", own.path(FIGURES), own.path(PAGE))
    lines = [f"{name:32}" + "".join(f"{cell:>12}" for cell in cells) for name, *cells in summary_rows(report)]
    return "\n".join([*lines, *([str(verdict)] if verdict else [])])


def _choose_clips(data: PreparedData, settings: EvaluationSettings) -> dict[str, list[Entry]]:
    """The same clips each time, from all over each split."""
    chosen = {}
    for split in settings.splits:
        entries = data.split(split)
        if picks := sorted(np.random.RandomState(0).permutation(len(entries))[: settings.clips or None]):
            chosen[split] = [entries[index] for index in picks]
    if not chosen:
        raise UserError(f"{data.folder} has no clips in --split={settings.split}. Try --split=train.")
    for split in set(settings.splits) - set(chosen):
        log.warning("%s has no %s clips.", data.folder, split)
    return chosen


def _cleared(folder: str) -> OwnFiles:
    """Removes an earlier evaluation, whose clips would mix with this one's."""
    own = OwnFiles(folder, "--output_dir")
    if not own.is_listed() and storage.exists(own.path(_UNLISTED)):
        own.adopt([FIGURES, PAGE, *_named_in(own.path(FIGURES))])
    own.require_free([FIGURES, PAGE])
    own.remove(name for name in own.names() if name in (FIGURES, PAGE) or name.partition("/")[0] in SPLITS)
    return own


def _named_in(figures: str) -> Iterator[str]:
    with contextlib.suppress(UserError, ValueError, KeyError):
        for split in json.loads(storage.read_bytes(figures))["splits"].values():
            for clip in split["clips"]:
                yield clip["plot"]
                yield from (path.removesuffix("wav") + end for path in clip["audio"].values() for end in ("wav", "txt"))


def _evaluate_split(
    evaluator: ClipEvaluator, data: PreparedData, split: str, entries: Sequence[Entry], own: OwnFiles
) -> list[dict]:
    """Writes each clip's audio and plot, and returns their figures, worst first."""
    rows: list[dict[str, Any]] = []
    for entry, name in zip(tqdm.tqdm(entries, split, unit="clip", disable=None), file_names(entries), strict=True):
        result = evaluator(data.read(entry))
        paths = {kind: f"{split}/{kind}/{name}.wav" for kind in result.audio}
        picture = f"{split}/plots/{name}.png"
        files = {picture: result.picture}
        for kind, path in paths.items():
            audio, rate = result.audio[kind], data.audio.sample_rate
            files[path] = wav_bytes(audio, rate) if kind == RECORDING else encode(audio, WAV, rate)
            files[path.removesuffix("wav") + "txt"] = f"{entry.text}\n".encode()
        for path, content in files.items():
            own.write(path, content)
        rows.append({"id": entry.id, "text": entry.text, "audio": paths, "plot": picture, "figures": result.figures})
    rows.sort(key=lambda row: severity(row["figures"]), reverse=True)
    return [row | {"figures": _finite(row["figures"])} for row in rows]


def _means(clips: Sequence[dict]) -> dict[str, Any]:
    columns = {name: [clip["figures"][name] for clip in clips] for name in clips[0]["figures"]}
    means: dict[str, Any] = {}
    if columns.pop("heard", None):
        means["wer"] = 100 * sum(columns.pop("word_errors")) / max(sum(columns.pop("words")), 1)
    for name, values in columns.items():
        measured = [value for value in values if value is not None]
        means[name] = statistics.fmean(measured) if measured else None
    return means


def _finite(figures: dict[str, Any]) -> dict[str, Any]:
    """JSON has no NaN."""
    return {name: None if isinstance(v, float) and not math.isfinite(v) else v for name, v in figures.items()}
