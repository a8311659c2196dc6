"""Corpora with no table: a transcript beside each clip, or only a folder for each speaker."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from tf_tts.audio.recordings import CLASSIC_SUFFIXES
from tf_tts.data.cues import read_cues
from tf_tts.data.split_names import split_folders
from tf_tts.data.utterance import Folder, Utterance, is_audio, is_common_audio
from tf_tts.errors import UserError
from tf_tts.textfile import read_lines

_SUFFIXES = (".txt", ".lab", ".srt", ".vtt")  # the first that is there is read
_COLLECTIONS = {"datasets_root", "librispeech", "libritts"}  # in which Real-Time-Voice-Cloning has people put theirs
_SILENCES = {"sil", "sp", "pau", "h#", "<sil>"}


def _transcript(path: Path, clip: Path) -> str:
    if (cues := read_cues(path)) is None:
        text = " ".join(read_lines(path)).strip()
        return " ".join(re.sub(rf"^{re.escape(clip.stem)}(\.\w+)?[|\t]", "", text).split())
    labels = [cue.text for cue in cues if cue.text not in _SILENCES]
    is_short = all(re.fullmatch(r"[A-Za-z]{1,2}\d?", label) for label in labels)
    if (is_short and len(labels) > 3) or any(re.search(r"\w\^\w+-\w+\+", label) for label in labels):
        raise UserError(f"{path} holds phones, not words. Put a .txt of what is said beside each clip.")
    return " ".join(filter(None, labels))


def _placed(folder: Folder, is_wanted: Callable[[Path], bool]) -> Iterator[tuple[str, Path, str | None, str | None]]:
    """Each clip's id and path, and the speaker and the split that its folders give.

    Among common audio files, a video or the like is a clip only if it `is_wanted`.
    """
    clips = list(filter(is_audio, folder.files))
    if common := {path.with_suffix("") for path in clips if is_common_audio(path)}:
        clips = [p for p in clips if is_common_audio(p) or (is_wanted(p) and p.with_suffix("") not in common)]
    # A phone's file often stays beside the WAV that was made from it.
    converted = {path.with_suffix("") for path in clips if path.suffix.lower() in CLASSIC_SUFFIXES}
    clips = [path for path in clips if path.suffix.lower() in CLASSIC_SUFFIXES or path.with_suffix("") not in converted]
    splits = split_folders(folder, clips)
    for path in clips:
        name = path.relative_to(folder.path).with_suffix("")
        top = next((parent for parent in path.parents if parent in splits), None)
        parts = [part for part in path.relative_to(top or folder.path).parts[:-1] if part.lower() not in _COLLECTIONS]
        yield name.as_posix(), path, next(iter(parts), None), splits[top] if top else None


def read_sidecars(folder: Folder) -> Iterator[Utterance]:
    """A clip a.wav has an a.txt or an a.wav.txt beside it. A subfolder's name is its speaker's."""
    transcripts = {
        path.with_suffix(""): path
        for suffix in reversed(_SUFFIXES)
        for path in folder.files
        if path.suffix.lower() == suffix
    }

    def transcript_of(clip: Path) -> Path | None:
        return transcripts.get(clip) or transcripts.get(clip.with_suffix(""))

    clips = [(*clip, transcript_of(clip[1])) for clip in _placed(folder, lambda path: bool(transcript_of(path)))]
    if any(transcript for *_, transcript in clips):
        for name, path, speaker, split, transcript in clips:
            text = _transcript(transcript, path) if transcript else ""
            yield Utterance(name, path, text, speaker or folder.name, split)


def read_speakers(folder: Folder) -> Iterator[Utterance]:
    """A subfolder for each speaker, and no text."""
    placed = _placed(folder, lambda _: False)
    clips = [Utterance(name, path, None, speaker, split) for name, path, speaker, split in placed if speaker]
    if len({clip.speaker for clip in clips}) > 1:
        yield from clips
