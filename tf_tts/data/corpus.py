"""From a folder of recordings, or a list of them, to `Utterance`s."""

import dataclasses
import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tf_tts.audio.settings import PRESETS, AudioSettings
from tf_tts.data import columns, layouts
from tf_tts.data.utterance import Folder, Utterance
from tf_tts.errors import UserError
from tf_tts.textfile import read_lines


class Corpus(NamedTuple):
    path: str
    layout: str
    utterances: list[Utterance]

    @property
    def audio(self) -> AudioSettings | None:
        """The settings that its ready-made mels have. Such a layout is named after their preset."""
        return PRESETS.get(self.layout)


def read_corpus(path: str | Path, layout: str = "auto") -> Corpus:
    source, table_layout = Path(path), layout if layout in columns.LAYOUTS else None
    if not str(path) or not source.exists():
        raise UserError(f"--corpus={path} is not a folder or a file. Name the folder that holds the recordings.")
    if source.is_file():
        if not table_layout and layout not in ("auto", "commonvoice"):
            raise UserError(f"--layout={layout} reads a folder, and --corpus={path} is a file. Name its folder.")
        folder = Folder(source.parents[1] if source.parent.name == "filelists" else source.parent)
        readers = {
            layout: lambda top: columns.read_listing(source, top, table_layout, layouts.split_named(source.stem))
        }
    elif table_layout:
        folder, readers = Folder(source), {layout: lambda top: layouts.read_tables(top, table_layout)}
    else:
        folder, readers = Folder(source), {n: read for n, read in layouts.READERS.items() if layout in ("auto", n)}
    for name, read in readers.items():
        if utterances := list(read(folder)):
            unlisted = source.is_dir() and name not in PRESETS and not utterances[0].split
            return Corpus(str(path), name, _apply_lists(utterances, folder) if unlisted else utterances)
    raise UserError(
        f"Found no transcribed recordings in {path}"
        + ("" if layout == "auto" else f" with --layout={layout}")
        + ". Put a .txt beside each clip, or a metadata.csv of id|text lines beside a wavs folder."
    )


def _apply_lists(utterances: list[Utterance], folder: Folder) -> list[Utterance]:
    """Lists of ids place the clips that they name. A train list leaves out the rest; without one, they train."""
    splits: dict[Path | None, str] = {}
    for split, path in layouts.split_lists(folder).items():
        names = (re.split(r"[|\t,;]", line)[0].strip() for line in read_lines(path))
        splits |= {folder.find(name): split for name in names if name}
    splits.pop(None, None)
    if not splits:
        return utterances
    rest = None if "train" in splits.values() else "train"
    placed = (dataclasses.replace(utterance, split=splits.get(utterance.path, rest)) for utterance in utterances)
    return [utterance for utterance in placed if utterance.split]


def fingerprint(corpora: Sequence[Corpus]) -> str:
    """Changes when any text, split or file does, but not when a corpus is moved, renamed or copied."""
    digest = hashlib.sha256()
    for corpus in corpora:
        for utterance in corpus.utterances:
            content = hashlib.sha256()
            for path in (utterance.path, utterance.mel, utterance.embedding):
                if path and path.is_file():
                    with path.open("rb") as file:
                        while block := file.read(1 << 20):
                            content.update(block)
            digest.update(json.dumps([utterance.id, utterance.text, utterance.split, content.hexdigest()]).encode())
    return digest.hexdigest()
