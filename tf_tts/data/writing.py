"""Writing a folder of prepared data, so that an interrupted write never looks finished."""

import contextlib
import dataclasses
import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from tf_tts.audio.settings import AudioSettings
from tf_tts.data import shards
from tf_tts.data.prepared import FORMAT_VERSION, INDEX, MANIFEST, SPLITS, Entry
from tf_tts.data.records import Clip
from tf_tts.errors import UserError
from tf_tts.store import storage
from tf_tts.store.markers import write_marker

REPORT, PAGE = "report.txt", "report.html"
STARTED = "unfinished"  # marks a folder as ours to clear
_MIN_DEVIATION = 0.1  # a band that the recordings lack must not be blown up


def begin(folder: str, flag: str, fingerprint: str) -> None:
    """Claims `folder`, which `flag` named, and removes earlier records: the manifest first, and nothing else."""
    names = storage.names_in(folder)
    visible = [name for name in names if not name.startswith(".")]
    if visible and not {MANIFEST, STARTED} & set(names):
        raise UserError(f"{flag}={folder} holds other files, such as {visible[0]}. Name a new or empty folder.")
    storage.makedirs(folder)
    with storage.open_file(storage.join(folder, STARTED), "wb") as file:
        file.write(fingerprint.encode())
    for name in sorted(names, key=lambda name: name != MANIFEST):
        if name in (MANIFEST, INDEX, REPORT, PAGE) or (name.startswith(SPLITS) and name.endswith(shards.SUFFIX)):
            storage.remove(storage.join(folder, name))


def write_records(folder: str, clips: Iterable[tuple[str, Clip]], audio: AudioSettings) -> dict[str, Any] | None:
    """Writes each clip to its split's shards, and the index. Returns what the manifest says of them.

    None means that there was no clip to train on.
    """
    entries: list[Entry] = []
    moments = np.zeros((3, audio.mel_bins))  # of the training frames: count, sum, sum of squares
    with contextlib.ExitStack() as stack:
        writers = {name: stack.enter_context(contextlib.closing(shards.ShardWriter(folder, name))) for name in SPLITS}
        for split, clip in clips:
            entries.append(writers[split].write(clip))
            if split == "train":
                moments += [np.sum(clip.mel.astype(np.float64) ** power, axis=0) for power in range(3)]
    if not moments[0, 0]:
        return None
    for writer in writers.values():
        writer.verify()
    index = "".join(json.dumps(dataclasses.asdict(entry)) + "\n" for entry in entries)
    storage.write_bytes(storage.join(folder, INDEX), index.encode())
    paths = {name: storage.join(folder, name) for name in [INDEX, *sorted({entry.shard for entry in entries})]}
    mean, square = moments[1:] / moments[0]
    return {
        "audio": audio.to_json(),
        "statistics": {
            "clips": {name: sum(entry.split == name for entry in entries) for name in SPLITS},
            "seconds": sum(entry.frames for entry in entries) / audio.frames_per_second,
            "speakers": sorted({entry.speaker for entry in entries}),
            "mel_mean": mean.tolist(),
            "mel_deviation": np.sqrt(np.maximum(square - mean**2, _MIN_DEVIATION**2)).tolist(),
        },
        "files": {name: {"bytes": storage.size(path), "sha256": storage.sha256(path)} for name, path in paths.items()},
    }


def finish(folder: str, manifest: dict[str, Any]) -> None:
    write_marker(storage.join(folder, MANIFEST), manifest, version=FORMAT_VERSION)
    storage.remove(storage.join(folder, STARTED))
