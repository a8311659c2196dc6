"""Corpus readers: a folder of recordings becomes `Utterance`s."""

import dataclasses
import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from tf_tts.audio.files import SUFFIXES
from tf_tts.errors import UserError
from tf_tts.textfile import read_lines


@dataclasses.dataclass(frozen=True)
class Utterance:
    id: str  # unique within its corpus only
    path: Path
    text: str
    speaker: str


def _clips(folder: Path) -> list[Path]:
    """Audio files at any depth, less hidden ones such as macOS's "._name.wav"."""
    found = (path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES)
    return sorted(path for path in found if not any(p.startswith(".") for p in path.relative_to(folder).parts))


def _read_ljspeech(folder: Path) -> Iterator[Utterance]:
    """metadata.csv holds `id|text` or `id|raw text|normalised text`; the audio is wavs/id.wav."""
    metadata = folder / "metadata.csv"
    if not metadata.is_file():
        return
    clips = {name: path for path in _clips(folder) for name in (path.stem, path.name)}
    for number, line in enumerate(read_lines(metadata), start=1):
        if not line.strip():
            continue
        name, *texts = (field.strip() for field in line.split("|"))
        if len(texts) not in (1, 2):
            raise UserError(f"{metadata}, line {number}: write it as id|text or id|text|normalised text.")
        if texts[-1] and not any(map(str.isalpha, texts[-1])) and any(map(str.isalpha, texts[0])):
            raise UserError(f"{metadata}, line {number}: the third column is not text. Remove that column.")
        path = clips.get(name, folder / "wavs" / f"{name}.wav")
        yield Utterance(path.stem, path, texts[-1] or texts[0], folder.resolve().name)


def _read_sidecars(folder: Path) -> Iterator[Utterance]:
    """Each clip has a .txt beside it. A subfolder's name is its speaker's."""
    clips = _clips(folder)
    if not any(path.with_suffix(".txt").is_file() for path in clips):
        return
    for path in clips:
        transcript, name = path.with_suffix(".txt"), path.relative_to(folder).with_suffix("")
        text = " ".join(read_lines(transcript)).strip() if transcript.is_file() else ""
        speaker = name.parts[0] if len(name.parts) > 1 else folder.resolve().name
        yield Utterance(name.as_posix(), path, text, speaker)


_READERS: tuple[Callable[[Path], Iterator[Utterance]], ...] = (_read_ljspeech, _read_sidecars)


def read_corpus(folder: str | Path) -> list[Utterance]:
    """Reads a corpus with the first reader that finds its layout there."""
    if not Path(folder).is_dir():
        raise UserError(f"--corpus={folder} is not a folder. Name the folder that holds the recordings.")
    for reader in _READERS:
        if utterances := list(reader(Path(folder))):
            return utterances
    raise UserError(
        f"Found no transcribed recordings in {folder}. Put a .txt beside each clip, "
        "or a metadata.csv of id|text lines beside a wavs folder."
    )


def fingerprint(corpora: Sequence[Sequence[Utterance]]) -> str:
    """Changes when any text or audio does, but not when a corpus is moved, renamed or copied."""
    digest = hashlib.sha256()
    for corpus in corpora:
        for utterance in corpus:
            audio = hashlib.sha256()
            if utterance.path.is_file():
                with utterance.path.open("rb") as file:
                    while block := file.read(1 << 20):
                        audio.update(block)
            digest.update(json.dumps([utterance.id, utterance.text, audio.hexdigest()]).encode())
    return digest.hexdigest()
