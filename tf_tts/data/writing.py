"""Writing a folder of prepared data, so that an interrupted write never looks finished."""

import contextlib
import dataclasses
import json
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from tf_tts.audio.settings import AudioSettings
from tf_tts.data import shards
from tf_tts.data.prepared import FORMAT_VERSION, INDEX, MANIFEST, SPLITS, Entry
from tf_tts.data.records import Clip
from tf_tts.errors import UserError
from tf_tts.store import storage
from tf_tts.store.markers import read_marker, write_marker
from tf_tts.store.output_files import write_whole
from tf_tts.store.ownership import OwnFiles

REPORT, PAGE = "report.txt", "report.html"
STARTED = "unfinished"  # holds the fingerprint of what is being written
_FINGERPRINT_BYTES = 64
_SHARD = re.compile(rf"(?:{'|'.join(SPLITS)})-\d{{5}}\{shards.SUFFIX}")
_MIN_DEVIATION = 0.1  # a band that the recordings lack must not be blown up


def own_files(folder: str, flag: str) -> OwnFiles:
    """Data that was copied without its hidden list, or is older than such lists, is known by its markers."""
    own = OwnFiles(folder, flag)
    with contextlib.suppress(UserError, KeyError, TypeError):
        manifest = read_marker(own.path(MANIFEST), version=FORMAT_VERSION)
        own.adopt([MANIFEST, *manifest["files"], *((REPORT, PAGE) if "rejects" in manifest else ())])
    if not own.is_listed() and started_with(folder):
        own.adopt([STARTED, INDEX, REPORT, PAGE, *filter(_SHARD.fullmatch, storage.names_in(folder))])
    return own


def started_with(folder: str) -> str:
    """The fingerprint of the unfinished data in `folder`, if there is any."""
    path = storage.join(folder, STARTED)
    is_marker = storage.exists(path) and not storage.isdir(path) and storage.size(path) == _FINGERPRINT_BYTES
    return storage.read_bytes(path).decode(errors="replace") if is_marker else ""


def begin(folder: str, flag: str, fingerprint: str) -> OwnFiles:
    """Claims `folder`, which `flag` named, and removes our earlier data from it, the manifest first."""
    own, names = own_files(folder, flag), storage.names_in(folder)
    if MANIFEST not in own and STARTED not in own and (visible := [name for name in names if name[0] != "."]):
        raise UserError(f"{flag}={folder} holds other files, such as {visible[0]}. Name a new or empty folder.")
    earlier = [MANIFEST, INDEX, REPORT, PAGE, *filter(_SHARD.fullmatch, names)]
    own.claim(STARTED, *earlier)
    write_whole(own.path(STARTED), fingerprint.encode())
    own.remove(earlier)
    return own


def write_records(own: OwnFiles, clips: Iterable[tuple[str, Clip]], audio: AudioSettings) -> dict[str, Any] | None:
    """Writes each clip to its split's shards, and the index. Returns what the manifest says of them.

    None means that there was no clip to train on.
    """
    entries: list[Entry] = []
    moments = np.zeros((3, audio.mel_bins))  # of the training frames: count, sum, sum of squares
    with contextlib.ExitStack() as stack:
        writers = {name: stack.enter_context(contextlib.closing(shards.ShardWriter(own, name))) for name in SPLITS}
        for split, clip in clips:
            entries.append(writers[split].write(clip))
            if split == "train":
                moments += [np.sum(clip.mel.astype(np.float64) ** power, axis=0) for power in range(3)]
    if not moments[0, 0]:
        return None
    for writer in writers.values():
        writer.verify()
    index = "".join(json.dumps(dataclasses.asdict(entry)) + "\n" for entry in entries)
    storage.write_bytes(own.path(INDEX), index.encode())
    paths = {name: own.path(name) for name in [INDEX, *sorted({entry.shard for entry in entries})]}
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


def finish(own: OwnFiles, manifest: dict[str, Any]) -> None:
    write_marker(own.path(MANIFEST), manifest, version=FORMAT_VERSION)
    own.remove([STARTED])
