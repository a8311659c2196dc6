"""One reader for each layout of corpus. Each yields nothing from a folder that is not in its layout."""

import dataclasses
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from tf_tts.data.columns import read_listing
from tf_tts.data.utterance import Folder, Utterance, is_audio
from tf_tts.errors import UserError
from tf_tts.textfile import read_lines

_SPLIT_WORDS = {"train": "train|training", "validation": "val|valid|validation|dev|eval", "test": "test"}
_TABLES = (".csv", ".tsv", ".txt")


def split_named(name: str) -> str | None:
    """The split that a name such as "ljs_val_filelist" or "dev-clean" stands for."""
    words = re.split(r"[\W_]+", name.lower())
    found = [split for split, forms in _SPLIT_WORDS.items() if set(words) & set(forms.split("|"))]
    return found[0] if len(found) == 1 else None


def split_lists(folder: Folder) -> dict[str, Path]:
    """The corpus's own lists, by split."""
    lists: dict[str, Path] = {}
    for path in folder.files:
        listlike = path.parent in (folder.path, folder.path / "filelists") and path.suffix in (*_TABLES, ".scp")
        if listlike and (split := split_named(path.stem)) and not folder.find(path.stem):
            if split in lists:
                raise UserError(
                    f"{lists[split]} and {path} are both {split} lists. Name each list to use as a --corpus."
                )
            lists[split] = path
    return lists


def _lines(path: Path, pattern: str, form: str) -> Iterator[tuple[str, ...]]:
    for number, line in enumerate(map(str.strip, read_lines(path)), start=1):
        if line:
            if not (match := re.fullmatch(pattern, line)):
                raise UserError(f"{path}, line {number}: write it as {form}.")
            yield match.groups()


def _clip(folder: Folder, name: str, expected: Path) -> Path:
    return expected if expected.is_file() else folder.find(f"{expected.parent.name}/{name}") or expected


def read_tables(folder: Folder, layout: str | None = None) -> Iterator[Utterance]:
    """LJSpeech, Piper, NVIDIA's lists and Common Voice: a list for each split, or else one table."""
    listed = [u for split, path in split_lists(folder).items() for u in _listed_with_text(path, folder, layout, split)]
    if any(utterance.split == "train" for utterance in listed):
        yield from listed
        return
    tops = [path for path in folder.files if path.parent == folder.path and path.suffix.lower() in _TABLES]
    tables = [path for path in tops if path.stem.lower() in ("metadata", "validated", "filelist", "transcripts")]
    if len(tables) > 1:
        raise UserError(f"{tables[0]} and {tables[1]} could each be the transcripts. Name one as the --corpus.")
    for path in tables:
        yield from read_listing(path, folder, layout)


def _listed_with_text(path: Path, folder: Folder, layout: str | None, split: str) -> Iterator[Utterance]:
    if any(re.search(r"[|\t,;]", line.strip()) for line in read_lines(path)):
        yield from read_listing(path, folder, layout, split)


def _read_sidecars(folder: Folder) -> Iterator[Utterance]:
    """Each clip has a .txt beside it. A subfolder's name is its speaker's."""
    transcripts = {path.with_suffix(""): path for path in folder.files if path.suffix.lower() == ".txt"}
    clips = list(filter(is_audio, folder.files))
    if any(path.with_suffix("") in transcripts for path in clips):
        for path in clips:
            transcript, name = transcripts.get(path.with_suffix("")), path.relative_to(folder.path).with_suffix("")
            text = " ".join(" ".join(read_lines(transcript)).split()) if transcript else ""
            yield Utterance(name.as_posix(), path, text, name.parts[0] if len(name.parts) > 1 else folder.name)


def _read_arctic(folder: Folder) -> Iterator[Utterance]:
    tables = folder.matching("etc/txt.done.data")
    for table in tables:
        top = table.parents[1]
        for name, text in _lines(table, r'\(\s*(\S+)\s+"(.*)"\s*\)', '( id "text" )'):
            speaker, path = top.resolve().name, _clip(folder, name, top / "wav" / f"{name}.wav")
            yield Utterance(f"{speaker}/{name}" if len(tables) > 1 else name, path, text.replace('\\"', '"'), speaker)


def _read_vctk(folder: Folder) -> Iterator[Utterance]:
    if any((folder.path / name).is_dir() for name in ("wav48_silence_trimmed", "wav48")):
        for transcript in folder.matching("txt/*/*.txt"):
            speaker, name = transcript.parent.name, transcript.stem
            path = folder.find(f"{name}_mic1") or _clip(folder, name, folder.path / "wav48" / speaker / f"{name}.wav")
            yield Utterance(name, path, " ".join(read_lines(transcript)).strip(), f"VCTK_{speaker}")


def _libri_split(folder: Folder, table: Path) -> str | None:
    return next(filter(None, map(split_named, table.relative_to(folder.path).parts[:-3])), None)


def _read_libritts(folder: Folder) -> Iterator[Utterance]:
    for table in folder.matching("*trans.tsv"):
        for name, text in _lines(table, r"(\S+)\t(?:.*\t)?(.*)", "id, raw text and normalised text, with tabs"):
            path = _clip(folder, name, table.with_name(f"{name}.wav"))
            yield Utterance(name, path, text, f"LTTS_{name.split('_')[0]}", _libri_split(folder, table))


def _read_librispeech(folder: Folder) -> Iterator[Utterance]:
    for table in folder.matching("*.trans.txt"):
        for name, text in _lines(table, r"(\S+)\s+(.*)", "id, a space and the text"):
            path = _clip(folder, name, table.with_name(f"{name}.flac"))
            yield Utterance(name, path, text.lower(), name.split("-")[0], _libri_split(folder, table))


def _read_mailabs(folder: Folder) -> Iterator[Utterance]:
    for table in folder.matching("metadata.csv"):
        parts = table.resolve().parts
        if "by_book" in parts[:-3] and table.parent != folder.path:
            kind, speaker = parts[parts.index("by_book") + 1 :][:2]
            for utterance in read_listing(table, Folder(table.parent), "ljspeech"):
                yield dataclasses.replace(utterance, speaker=kind if kind == "mix" else speaker)


def _read_rtvc(folder: Folder) -> Iterator[Utterance]:
    """The counts in its rows differ between forks, so lengths come from the arrays."""
    top = folder.path
    if (top / "train.txt").is_file() and (top / "mels").is_dir():
        form = "audio.npy|mel.npy|embed.npy|samples|frames|text"
        for audio, mel, embed, text in _lines(top / "train.txt", r"(.+?)\|(.+?)\|(.+?)\|\d+\|\d+\|(.*)", form):
            name, embedding = Path(audio).stem.removeprefix("audio-"), top / "embeds" / embed
            ready = (top / "mels" / mel, embedding if embedding.is_file() else None)
            yield Utterance(name, top / "audio" / audio, text, folder.name, None, *ready)


def _read_weixsong(folder: Folder) -> Iterator[Utterance]:
    """Lists of bare ids, a folder of WAV files and a folder of .mel files. It has no text."""
    mels = {path.stem: path for path in folder.matching("*.mel")}
    for split, table in split_lists(folder).items() if mels else ():
        for (name,) in _lines(table, r"(\S+)", "one id"):
            path, mel = folder.find(name) or folder.path / f"{name}.wav", mels.get(name, folder.path / f"{name}.mel")
            yield Utterance(name, path, None, folder.name, split, mel)


def _read_speakers(folder: Folder) -> Iterator[Utterance]:
    """A subfolder for each speaker, and no text."""
    names = {path: path.relative_to(folder.path).with_suffix("") for path in filter(is_audio, folder.files)}
    nested = {path: name for path, name in names.items() if len(name.parts) > 1}
    if len({name.parts[0] for name in nested.values()}) > 1:
        yield from (Utterance(name.as_posix(), path, None, name.parts[0]) for path, name in nested.items())


# In the order in which they are tried.
READERS: dict[str, Callable[[Folder], Iterator[Utterance]]] = {
    "rtvc": _read_rtvc,
    "weixsong": _read_weixsong,
    "commonvoice": read_tables,  # with no layout given, it reads any table by its header or its cells
    "arctic": _read_arctic,
    "vctk": _read_vctk,
    "libritts": _read_libritts,
    "librispeech": _read_librispeech,
    "mailabs": _read_mailabs,
    "sidecars": _read_sidecars,
    "speakers": _read_speakers,
}
