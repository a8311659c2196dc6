"""What every corpus reader gives, and how they find audio."""

import dataclasses
import os
import unicodedata
from pathlib import Path

from tf_tts.audio.recordings import COMMON_SUFFIXES, SUFFIXES
from tf_tts.packs.files import CARD
from tf_tts.store.ownership import OwnFiles


@dataclasses.dataclass(frozen=True)
class Utterance:
    id: str  # unique within its corpus only
    path: Path
    text: str | None  # None in a layout that has no transcripts
    speaker: str
    split: str | None = None  # from the corpus's own lists
    mel: Path | None = None  # ready-made
    embedding: Path | None = None  # ready-made, of the speaker


def visible_files(folder: Path) -> list[Path]:
    """Files at any depth, through links too, less hidden ones such as macOS's "._name.wav", and a run's samples."""
    found, seen = [], set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        seen.add(os.path.realpath(parent))
        run = OwnFiles(parent, "--run_dir").names() if CARD in names else []
        folders[:] = [n for n in folders if n[0] != "." and os.path.realpath(os.path.join(parent, n)) not in seen]
        folders[:] = [name for name in folders if name not in run]
        found += [Path(parent, name) for name in names if name[0] != "."]
    return sorted(found)


def is_audio(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def is_common_audio(path: Path) -> bool:
    return path.suffix.lower() in COMMON_SUFFIXES


def clip_id(name: str) -> str:
    """A clip's name as a table may write it, with forward slashes and without an audio suffix."""
    name = unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")
    stem, suffix = os.path.splitext(name)
    return stem if suffix.lower() in SUFFIXES else name


def _shared_folders(name: str, clip: Path) -> int:
    """How many of the folders before a clip's name are the ones that it lies in."""
    ours, theirs = (clip_id(path).lower().split("/")[-2::-1] for path in (name.replace("\\\\", "\\"), str(clip)))
    return len(os.path.commonprefix([ours, theirs]))


class Folder:
    """A corpus's files, listed once."""

    def __init__(self, path: Path) -> None:
        self.path, self.name, self.files = path, path.resolve().name, visible_files(path)
        self._clips: dict[str, list[Path]] = {}
        for clip in sorted(filter(is_audio, self.files), key=lambda clip: SUFFIXES.index(clip.suffix.lower())):
            namesakes = self._clips.setdefault(clip_id(clip.name).lower(), [])
            if is_common_audio(clip) or not (namesakes and is_common_audio(namesakes[0])):  # or it is the clip's source
                namesakes.append(clip)

    def matching(self, pattern: str) -> list[Path]:
        return [path for path in self.files if path.match(pattern)]

    def find(self, name: str) -> Path | None:
        """The clip that a table means by `name`: an id, a file name, or a path that may begin elsewhere."""
        wanted, exact = clip_id(name), name.replace("\\", "/")
        if is_audio(Path(exact)):
            for base in (self.path, self.path.parent, Path()):
                if os.path.isfile(base / exact):
                    return base / exact
        clips = self._clips.get(wanted.rpartition("/")[2].lower(), [])
        if len(clips) > 1:
            shared = [_shared_folders(name, clip) for clip in clips]
            nearest = max(shared)
            clips = [clip for clip, count in zip(clips, shared, strict=True) if count == nearest]
        for ending in (f"/{wanted}", f"{self.path}/wavs/{wanted}", f"{self.path}/{wanted}"):
            narrowed = [clip for clip in clips if clip_id(f"/{clip}").endswith(ending)]
            clips = narrowed or clips
        # One name in several folders could be anyone's recording.
        return clips[0] if len({clip.parent for clip in clips}) == 1 else None
