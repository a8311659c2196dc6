"""Cutting one long recording into a corpus that lacks only its transcripts."""

import dataclasses
import logging
import re
from pathlib import Path

import numpy as np
import soundfile

from tf_tts.audio.cutting import cut_at_pauses, decibels
from tf_tts.errors import UserError
from tf_tts.settings import Settings, setting

log = logging.getLogger(__name__)

_FRAMES_A_SECOND = 50
_SHORTEST_SECONDS, _CLICK_SECONDS, _MARGIN_SECONDS = 1.5, 0.15, 0.15


@dataclasses.dataclass(frozen=True)
class CutSettings(Settings):
    min_pause: float = setting(0.5, "Seconds of quiet that end a clip.", low=0.05, high=60)
    max_seconds: float = setting(12.0, "Cut speech that runs on longer than this at its quietest moment.", low=2)


def cut_take(source: str, output_dir: str, settings: CutSettings) -> None:
    """Reads `source` twice, a little at a time. It adds to the corpus in `output_dir`, and overwrites nothing."""
    name, folder = re.sub(r"[^\w-]+", "_", Path(source).stem), Path(output_dir)
    if next(folder.glob(f"wavs/{name}_[0-9][0-9][0-9][0-9].wav"), None):
        raise UserError(
            f"{folder / 'wavs'} already has clips of {name}. Name another --output_dir, or rename the take."
        )
    try:
        with soundfile.SoundFile(source) as take:
            names = _write_clips(take, folder / "wavs", name, settings)
    except soundfile.LibsndfileError as error:
        raise UserError(f"Cannot read --source={source}. Check the path; it may be WAV, FLAC, Ogg or MP3.") from error
    if not names:
        raise UserError(f"Found no speech that stands out from the background in {source}. Check the recording.")
    with (folder / "metadata.csv").open("a", encoding="utf-8") as metadata:
        metadata.write("\n" * bool(metadata.tell()) + "".join(f"{clip}|\n" for clip in names))
    log.info("Wrote %d clips. Type what each says after its | in %s.", len(names), folder / "metadata.csv")


def _write_clips(take: soundfile.SoundFile, folder: Path, name: str, settings: CutSettings) -> list[str]:
    hop = take.samplerate // _FRAMES_A_SECOND
    levels = decibels(np.array([np.std(block) for block in take.blocks(hop, dtype="float32")] or [0.0]))
    seconds = (settings.min_pause, _SHORTEST_SECONDS, settings.max_seconds - 2 * _MARGIN_SECONDS, _MARGIN_SECONDS)
    *limits, margin = (int(each * _FRAMES_A_SECOND) for each in seconds)
    pieces = [(a, b) for a, b in cut_at_pauses(levels, *limits) if b - a >= _CLICK_SECONDS * _FRAMES_A_SECOND]
    names = []
    for index, (start, end) in enumerate(pieces):
        # The margins stop half way to the neighbours.
        start = max(start - margin, (pieces[index - 1][1] + start) // 2 if index else 0)
        end = min(end + margin, (end + pieces[index + 1][0]) // 2 if index + 1 < len(pieces) else len(levels))
        names.append(f"{name}_{index + 1:04d}")
        folder.mkdir(parents=True, exist_ok=True)
        take.seek(start * hop)
        subtype = take.subtype if take.subtype in ("PCM_16", "FLOAT") else "PCM_24"
        soundfile.write(folder / f"{names[-1]}.wav", take.read((end - start) * hop), take.samplerate, subtype)
    return names
