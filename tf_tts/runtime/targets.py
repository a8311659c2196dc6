"""Writing one stretch of speech to the files that were asked for."""

import contextlib
import json
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tf_tts.audio.files import to_pcm
from tf_tts.audio.formats import Tags, format_for, open_encoder, wav_header
from tf_tts.errors import UserError
from tf_tts.runtime import timestamps
from tf_tts.runtime.options import STANDARD_OUTPUT
from tf_tts.runtime.speech import Speech, Word, join
from tf_tts.store import storage
from tf_tts.store.arrays import npy_bytes
from tf_tts.store.output_files import drafted, is_ordinary, require_writable


class Targets(NamedTuple):
    """Files or, where there is one for each line or chapter, folders."""

    audio: str
    mel: str | None = None
    plot: str | None = None
    timestamps: Sequence[str] = ()  # each in the format that its ending names

    @property
    def paths(self) -> list[str]:
        return [path for path in (self.audio, self.mel, self.plot, *self.timestamps) if path]

    def check_files(self, source: str | None = None) -> None:
        """Refuses now what would fail only after all of the speech is made."""
        format_for(self.audio)
        for path in self.timestamps:
            timestamps.ending_of(path)
        taken = [os.path.realpath(source)] if source else []
        for path in self.paths[self.audio == STANDARD_OUTPUT :]:
            require_writable(path)
            if is_ordinary(path) and os.path.realpath(path) in taken:
                raise UserError(f"{path} is named twice, so one file would replace the other. Choose another path.")
            taken.append(os.path.realpath(path))

    def check_folders(self, audio_ending: str) -> None:
        format_for(f"0001.{audio_ending}")
        for path in self.paths:
            require_writable(path, folder=True)

    def inside(self, name: str, audio_ending: str) -> "Targets":
        """The files of that name in these folders."""
        return Targets(
            storage.join(self.audio, f"{name}.{audio_ending}"),
            self.mel and storage.join(self.mel, f"{name}.npy"),
            self.plot and storage.join(self.plot, f"{name}.png"),
            [storage.join(folder, name + ending) for folder in self.timestamps for ending in timestamps.FORMATS],
        )


def _pipe(parts: Iterable[Speech], rate: int) -> Iterator[Speech]:
    """Writes each part to standard output, and passes it on."""
    out = sys.stdout.buffer
    out.write(wav_header(rate))
    for part in parts:
        out.write(to_pcm(part.audio).tobytes())
        out.flush()
        yield part


def _save(parts: Iterable[Speech], rate: int, path: str, tags: Tags | None) -> Iterator[Speech]:
    """The same for a file, which is replaced only once all of the audio is made."""
    with drafted(path) as draft, contextlib.closing(open_encoder(draft, format_for(path), rate, tags)) as encoder:
        for part in parts:
            encoder.write(part.audio)
            yield part


def write(parts: Iterable[Speech], rate: int, title: str, targets: Targets, tags: Tags | None = None) -> float:
    """Returns the seconds written. Memory does not grow with the audio, unless a mel or a plot needs all of it."""
    kept: list[Speech] = []
    samples = 0
    with tempfile.SpooledTemporaryFile(1 << 16, "w+") as sentences:
        for part in _pipe(parts, rate) if targets.audio == STANDARD_OUTPUT else _save(parts, rate, targets.audio, tags):
            samples += len(part.audio)
            kept += [part] if targets.mel or targets.plot else []
            if part.words and targets.timestamps:
                print(json.dumps(part.words), file=sentences)
        for path in targets.timestamps:
            sentences.seek(0)
            words = ([Word(*word) for word in json.loads(line)] for line in sentences)
            with drafted(path) as draft:
                draft.writelines(map(str.encode, timestamps.FORMATS[timestamps.ending_of(path)](words)))
    if kept:
        _write_spectra(join(kept), title, targets)
    return samples / rate


def _write_spectra(speech: Speech, title: str, targets: Targets) -> None:
    if targets.mel:
        storage.write_output(targets.mel, npy_bytes(speech.mel))
    if targets.plot:
        from tf_tts.plots import plot  # here, since matplotlib takes longer to load than a sentence takes to say

        alignment = _block_diagonal(speech.alignments) if speech.alignments else None
        storage.write_output(targets.plot, plot(title, {"predicted": speech.mel}, alignment))


def _block_diagonal(alignments: Sequence[np.ndarray]) -> np.ndarray:
    ends = np.cumsum([each.shape[1] for each in alignments])
    return np.vstack(
        [np.pad(a, [(0, 0), (end - a.shape[1], ends[-1] - end)]) for a, end in zip(alignments, ends, strict=True)]
    )
