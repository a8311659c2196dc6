"""From corpora to prepared data."""

import collections
import contextlib
import dataclasses
import hashlib
import json
import logging
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np
import tqdm

from tf_tts import storage
from tf_tts.audio.settings import AudioSettings
from tf_tts.data import shards
from tf_tts.data.corpus import Utterance, fingerprint, read_corpus
from tf_tts.data.features import FeatureExtractor
from tf_tts.data.prepared import FORMAT_VERSION, INDEX, MANIFEST, SPLITS, Entry, PreparedData
from tf_tts.data.records import Clip
from tf_tts.data.settings import DataSettings
from tf_tts.errors import UserError
from tf_tts.text.normalize import normalize

log = logging.getLogger(__name__)

REPORT = "report.txt"
_STARTED = "unfinished"  # marks a folder as ours to clear
_MIN_DEVIATION = 0.1  # a band that the recordings lack must not be blown up
_REJECTS_SHOWN = 10


def prepare(
    corpus_dirs: Sequence[str], data_dir: str, audio: AudioSettings, settings: DataSettings, *, overwrite: bool = False
) -> PreparedData:
    """Prepares `data_dir`, unless it already holds these recordings with these settings."""
    corpora = [read_corpus(folder) for folder in corpus_dirs]
    corpus_fingerprint = fingerprint(corpora)
    if PreparedData.exists(data_dir) and not overwrite:
        return _reuse(PreparedData(data_dir), corpus_fingerprint, audio, settings)
    _clear(data_dir)
    content = _write_records(corpora, data_dir, audio, settings)
    manifest = {
        "audio": audio.to_json(),
        "settings": settings.to_json(),
        "corpus_fingerprint": corpus_fingerprint,
        **content,
    }
    summary, rejects = _summary(content["statistics"]), content["rejects"]
    storage.write_bytes(storage.join(data_dir, REPORT), "\n".join([summary, *rejects, ""]).encode())
    storage.write_marker(storage.join(data_dir, MANIFEST), manifest, version=FORMAT_VERSION)
    storage.gfile.remove(storage.join(data_dir, _STARTED))
    log.info("Prepared %s: %s", data_dir, summary)
    if rejects:
        shown = "\n  ".join(rejects[:_REJECTS_SHOWN])
        log.warning("Left out %d clips, all listed in %s:\n  %s", len(rejects), storage.join(data_dir, REPORT), shown)
    return PreparedData(data_dir)


def _reuse(data: PreparedData, corpus_fingerprint: str, audio: AudioSettings, settings: DataSettings) -> PreparedData:
    changes = [*data.audio.differences(audio), *data.settings.differences(settings)]
    if data.manifest["corpus_fingerprint"] != corpus_fingerprint:
        changes.append("the corpus, whose recordings or transcripts have changed")
    if changes:
        raise UserError(
            f"{data.folder} was prepared differently: {'; '.join(changes)}. "
            "Use a new --data_dir, or replace it by running prepare with --overwrite."
        )
    log.info("%s is up to date: %s", data.folder, _summary(data.manifest["statistics"]))
    return data


def _clear(folder: str) -> None:
    """Removes earlier output, manifest first, and nothing else."""
    names = storage.gfile.listdir(folder) if storage.gfile.isdir(folder) else []
    visible = [name for name in names if not name.startswith(".")]
    if visible and not {MANIFEST, _STARTED} & set(names):
        raise UserError(f"--data_dir={folder} holds other files, such as {visible[0]}. Name a new or empty folder.")
    storage.gfile.makedirs(folder)
    with storage.gfile.GFile(storage.join(folder, _STARTED), "w") as file:
        file.write("prepare has not finished here\n")
    for name in sorted(names, key=lambda name: name != MANIFEST):
        if name in (MANIFEST, INDEX, REPORT) or (name.startswith(SPLITS) and name.endswith(shards.SUFFIX)):
            storage.gfile.remove(storage.join(folder, name))


def _prompt_position(text: str) -> float:
    """A number in [0, 1) that follows from the words alone, so that a prompt has one split for good."""
    letters = "".join(filter(str.isalnum, text.lower()))
    return int.from_bytes(hashlib.sha256(letters.encode()).digest()[:6], "big") / 2**48


def _assign_splits(texts: Sequence[str], settings: DataSettings) -> dict[float, str]:
    """Maps each prompt's position to its split."""
    positions = sorted({_prompt_position(normalize(text, settings.language)) for text in texts})
    splits = dict.fromkeys(positions, "train")
    splits |= {position: "validation" for position in positions if position < settings.validation_share}
    splits |= {position: "test" for position in positions if position >= 1 - settings.test_share}
    # A tiny corpus still needs something to validate on, and something to train on.
    if settings.validation_share and len(positions) > 1:
        splits[positions[0]] = "validation"
    if "train" not in splits.values():
        splits[positions[-1]] = "train"
    return splits


def _extract(corpora: Sequence[Sequence[Utterance]], extractor: FeatureExtractor, rejects: list[str]) -> Iterator[Clip]:
    """Yields usable clips in corpus order, with a few in flight, and adds the others to `rejects`."""
    unique = []
    for corpus in corpora:
        seen: set[str] = set()
        for utterance in corpus:
            if utterance.id in seen:
                rejects.append(f"{utterance.path} repeats the id {utterance.id}")
            else:
                seen.add(utterance.id)
                unique.append(utterance)
    workers = min(os.cpu_count() or 1, 16)
    with ThreadPoolExecutor(workers) as pool:
        ahead = 4 * workers
        pending: collections.deque[Future[Clip]] = collections.deque(pool.submit(extractor, u) for u in unique[:ahead])
        for index, utterance in enumerate(tqdm.tqdm(unique, "prepare", unit="clip", disable=None)):
            pending.extend(pool.submit(extractor, u) for u in unique[index + ahead : index + ahead + 1])
            try:
                yield pending.popleft().result()
            except UserError as reason:
                rejects.append(f"{utterance.path} {reason}")


def _write_records(
    corpora: Sequence[Sequence[Utterance]], folder: str, audio: AudioSettings, settings: DataSettings
) -> dict[str, Any]:
    """Writes the shards and the index, and returns what the manifest says of them."""
    splits = _assign_splits([utterance.text for corpus in corpora for utterance in corpus], settings)
    entries: list[Entry] = []
    rejects: list[str] = []
    moments = np.zeros((3, audio.mel_bins))  # of the training frames: count, sum, sum of squares
    with contextlib.ExitStack() as stack:
        writers = {name: stack.enter_context(contextlib.closing(shards.ShardWriter(folder, name))) for name in SPLITS}
        for clip in _extract(corpora, FeatureExtractor(audio, settings), rejects):
            entries.append(writers[splits[_prompt_position(clip.text)]].write(clip))
            if entries[-1].split == "train":
                moments += [np.sum(clip.mel.astype(np.float64) ** power, axis=0) for power in range(3)]
    if not moments[0, 0]:
        raise UserError("No clip is left to train on. Mend these:\n  " + "\n  ".join(rejects[:_REJECTS_SHOWN]))
    for writer in writers.values():
        writer.verify()
    index = "".join(json.dumps(dataclasses.asdict(entry)) + "\n" for entry in entries)
    storage.write_bytes(storage.join(folder, INDEX), index.encode())
    paths = {name: storage.join(folder, name) for name in [INDEX, *sorted({entry.shard for entry in entries})]}
    mean, square = moments[1:] / moments[0]
    return {
        "statistics": {
            "clips": {name: sum(entry.split == name for entry in entries) for name in SPLITS},
            "seconds": sum(entry.frames for entry in entries) / audio.frames_per_second,
            "speakers": sorted({entry.speaker for entry in entries}),
            "mel_mean": mean.tolist(),
            "mel_deviation": np.sqrt(np.maximum(square - mean**2, _MIN_DEVIATION**2)).tolist(),
        },
        "files": {
            name: {"bytes": storage.gfile.stat(path).length, "sha256": storage.sha256(path)}
            for name, path in paths.items()
        },
        "rejects": rejects,
    }


def _summary(statistics: dict[str, Any]) -> str:
    clips = ", ".join(f"{count} {name}" for name, count in statistics["clips"].items())
    return f"{statistics['seconds'] / 60:.1f} minutes, {len(statistics['speakers'])} speaker(s); clips: {clips}."
