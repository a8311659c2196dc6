"""Writing one stretch of speech to the files that were asked for, and playing it."""

import contextlib
import dataclasses
import json
import sys
import tempfile
from collections.abc import Generator, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tf_tts.audio.encoders import closing_encoder, finished, open_encoder
from tf_tts.audio.files import to_bytes
from tf_tts.audio.formats import ENCODINGS, FORMATS, TELEPHONE_RATE, AudioFormat, format_for, wav_header
from tf_tts.audio.leveling import Level
from tf_tts.audio.playback import Player
from tf_tts.audio.tags import Tags
from tf_tts.errors import UserError
from tf_tts.outputs import timestamp_files
from tf_tts.outputs.mastering import Mastering
from tf_tts.runtime.options import STANDARD_OUTPUT, SynthesisOptions
from tf_tts.runtime.speech import Speech, Word, join
from tf_tts.store.arrays import npy_bytes
from tf_tts.store.output_files import drafted, hold_outputs, is_ordinary, naming_failure, require_writable, write_whole
from tf_tts.store.ownership import same_file


class OutputPaths(NamedTuple):
    """Files or, where there is one for each line or chapter, folders."""

    audio: str  # empty if the speech is only played
    mel: str | None = None
    plot: str | None = None
    timestamps: Sequence[str] = ()  # each in the format that its ending names
    player: Player | None = None
    encoding: str | None = None  # of WAV files
    mastering: Mastering = Mastering()
    ending: str | None = None  # of the audio files in a folder

    @property
    def is_piped(self) -> bool:
        return self.audio == STANDARD_OUTPUT

    @property
    def is_stored(self) -> bool:
        return bool(self.audio) and not self.is_piped

    @property
    def takes_early_blocks(self) -> bool:
        """Of a sentence that is not yet whole. A sound device would run dry between them, and a level needs all."""
        return self.is_piped and not self.mastering

    @property
    def audio_format(self) -> AudioFormat:
        return self.mastering.format_for(self._usual_format)

    @property
    def level(self) -> Level:
        return self.mastering.level_for(self._usual_format)

    @property
    def _usual_format(self) -> AudioFormat:
        if self.ending is not None and self.ending not in FORMATS:
            raise UserError(f"--output_format={self.ending} must be one of {', '.join(FORMATS)}.")
        return format_for(f"0001.{self.ending}" if self.ending else self.audio, self.encoding)

    @property
    def paths(self) -> list[str]:
        return [path for path in (self.audio, self.mel, self.plot, *self.timestamps) if path]

    def options_for(self, options: SynthesisOptions) -> SynthesisOptions:
        """Refuses those that these files cannot have, and sets the rate where it goes with them."""
        kind = self.audio_format
        options = self.mastering.options_for(options)
        kind.require_rate(options.sample_rate)
        if kind.subtype != ENCODINGS["pcm"] and options.sample_rate is None:
            return dataclasses.replace(options, sample_rate=TELEPHONE_RATE)
        return options

    def check_files(self, inputs: Sequence[str] = ()) -> None:
        """Refuses now what would fail only after all of the speech is made."""
        for path in self.timestamps:
            timestamp_files.ending_of(path)
        taken = list(inputs)
        for path in self.paths[self.is_piped :]:
            require_writable(path)
            if is_ordinary(path) and any(same_file(path, other) for other in taken):
                raise UserError(f"{path} is named twice, so one file would replace the other. Choose another path.")
            taken.append(path)

    def locked(self) -> contextlib.AbstractContextManager[None]:
        """Keeps other runs off these files."""
        return hold_outputs(self.paths[self.is_piped :])


def _pipe(parts: Iterable[Speech], rate: int, subtype: str) -> Generator[Speech, None, None]:
    """Writes each part to standard output, and passes it on."""
    _print_bytes(wav_header(rate, subtype))
    for part in parts:
        _print_bytes(to_bytes(part.audio, subtype))
        yield part


def _print_bytes(content: bytes) -> None:
    try:
        with naming_failure("standard output"):
            sys.stdout.buffer.write(content)
            sys.stdout.buffer.flush()
    except UserError:
        with contextlib.suppress(OSError):
            sys.stdout.close()  # or Python would try the same bytes again as it exits
        raise


def _save(parts: Iterable[Speech], rate: int, targets: OutputPaths, tags: Tags | None) -> Generator[Speech, None, None]:
    """The same for a file, which is replaced only once all of the audio is made."""
    kind, samples = targets.audio_format, 0
    with (
        drafted(targets.audio, lambda file: finished(file, kind, rate, samples / rate, tags or Tags())) as draft,
        closing_encoder(open_encoder(draft, kind, rate)) as encoder,
    ):
        for part in parts:
            encoder.write(part.audio)
            samples += len(part.audio)
            yield part


def write(parts: Iterable[Speech], rate: int, title: str, targets: OutputPaths, tags: Tags | None = None) -> float:
    """Returns the seconds written. Memory does not grow with the audio, unless a mel or a plot needs all of it."""
    kept: list[Speech] = []
    samples = 0
    if targets.is_piped:
        written = _pipe(parts, rate, targets.audio_format.subtype)
    else:
        written = _save(parts, rate, targets, tags) if targets.audio else (part for part in parts)
    with (
        naming_failure(" or ".join(targets.timestamps) or targets.audio),
        tempfile.SpooledTemporaryFile(1 << 16, "w+") as sentences,
        contextlib.closing(written),
    ):
        for part in written:
            if targets.player:
                targets.player.play(part.audio, rate)
            samples += len(part.audio)
            kept += [part] if targets.mel or targets.plot else []
            if part.words and targets.timestamps:
                print(json.dumps(part.words), file=sentences)
        for path in targets.timestamps:
            sentences.seek(0)
            words = ([Word(*word) for word in json.loads(line)] for line in sentences)
            with drafted(path) as draft:
                draft.writelines(map(str.encode, timestamp_files.FORMATS[timestamp_files.ending_of(path)](words)))
    if kept:
        _write_spectra(join(kept), title, targets)
    return samples / rate


def _write_spectra(speech: Speech, title: str, targets: OutputPaths) -> None:
    if targets.mel:
        write_whole(targets.mel, npy_bytes(speech.mel))
    if targets.plot:
        from tf_tts.plots import plot  # here, since matplotlib takes longer to load than a sentence takes to say

        alignment = _block_diagonal(speech.alignments) if speech.alignments else None
        write_whole(targets.plot, plot(title, {"predicted": speech.mel}, alignment))


def _block_diagonal(alignments: Sequence[np.ndarray]) -> np.ndarray:
    ends = np.cumsum([each.shape[1] for each in alignments])
    return np.vstack(
        [np.pad(a, [(0, 0), (end - a.shape[1], ends[-1] - end)]) for a, end in zip(alignments, ends, strict=True)]
    )
