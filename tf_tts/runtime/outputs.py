"""Speaking into files."""

import logging
import os
import struct
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import tqdm

from tf_tts.audio.files import open_wav, to_pcm
from tf_tts.errors import UserError
from tf_tts.runtime import timestamps
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.options import STANDARD_OUTPUT, SynthesisOptions
from tf_tts.runtime.protocols import Vocoder
from tf_tts.runtime.speech import Speech, Word, join
from tf_tts.runtime.vocoding import vocode_mel
from tf_tts.store import storage
from tf_tts.store.arrays import npy_bytes, read_npy
from tf_tts.text.blocks import is_rule

log = logging.getLogger(__name__)

T = TypeVar("T")
_REPORT_EVERY = 20


class Targets(NamedTuple):
    """Files, or for `speak_each` folders."""

    audio: str
    mel: str | None
    plot: str | None
    timestamps: Sequence[str] = ()  # each in the format that its ending names


def _pipe(parts: Iterable[Speech], rate: int) -> Iterator[Speech]:
    """Writes each part to standard output, and passes it on. The header claims the most samples that a WAV holds."""
    unknown, out = 0xFFFFFFFF, sys.stdout.buffer
    out.write(
        struct.pack(
            "<4sI8sIHHIIHH4sI", b"RIFF", unknown, b"WAVEfmt ", 16, 1, 1, rate, 2 * rate, 2, 16, b"data", unknown
        )
    )
    for part in parts:
        out.write(to_pcm(part.audio).tobytes())
        out.flush()
        yield part


def _save(parts: Iterable[Speech], rate: int, path: str) -> Iterator[Speech]:
    """The same for a file, which is replaced only once all of the audio is made."""
    with tempfile.TemporaryFile() as draft:
        with open_wav(draft, rate) as wav:
            for part in parts:
                wav.writeframesraw(to_pcm(part.audio).tobytes())
                yield part
        draft.seek(0)
        storage.write_output(path, draft)


def _write(parts: Iterable[Speech], rate: int, title: str, targets: Targets) -> float:
    """Returns the seconds written. Memory does not grow with the audio, unless a mel or a plot needs all of it."""
    kept: list[Speech] = []
    words: list[Word] = []
    samples = 0
    for part in _pipe(parts, rate) if targets.audio == STANDARD_OUTPUT else _save(parts, rate, targets.audio):
        samples += len(part.audio)
        words += part.words
        kept += [part] if targets.mel or targets.plot else []
    for path in targets.timestamps:
        storage.write_output(path, timestamps.FORMATS[os.path.splitext(path)[1].lower()](words))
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


def show_text(engine: Engine, text: str, options: SynthesisOptions) -> None:
    """Prints each segment, and under it the symbols that the model gets."""
    parsed = engine.read(text, options)
    parsed.warn()
    for segment in parsed.segments:
        print(f"{segment.text}\n  {engine.front_end.symbols(segment)}")


def speak_all(engine: Engine, text: str, targets: Targets, options: SynthesisOptions) -> None:
    parsed = engine.read(text, options)
    parsed.warn()
    piped = targets.audio == STANDARD_OUTPUT
    parts = engine.speak(parsed.parts if piped else _progress(parsed.parts, "sentence"), options, early=piped)
    seconds = _write(parts, engine.audio.sample_rate, text, targets)
    if not piped:
        log.info("Wrote %s: %.1f s.", targets.audio, seconds)


def speak_each(engine: Engine, source: str, lines: Sequence[str], folders: Targets, options: SynthesisOptions) -> None:
    """Files are numbered from 0001, skipping blank lines and rules. A line that cannot be said stops it at once."""
    texts = []
    for number, line in enumerate(map(str.strip, lines), start=1):
        if line and not is_rule(line):
            try:
                texts.append((line, engine.read(line, options)))
            except UserError as error:
                raise UserError(f"{source}, line {number}: {error}") from error
    for number, (text, parsed) in enumerate(_progress(texts, "line"), start=1):
        name = f"{number:0{max(4, len(str(len(texts))))}d}"
        targets = Targets(
            storage.join(folders.audio, f"{name}.wav"),
            folders.mel and storage.join(folders.mel, f"{name}.npy"),
            folders.plot and storage.join(folders.plot, f"{name}.png"),
            [storage.join(folder, name + ending) for folder in folders.timestamps for ending in timestamps.FORMATS],
        )
        parsed.warn()
        _write(engine.speak(parsed.parts, options), engine.audio.sample_rate, text, targets)
        storage.write_output(storage.join(folders.audio, f"{name}.txt"), f"{text}\n".encode(errors="replace"))
    log.info("Wrote %d clips in %s.", len(texts), folders.audio)


def _progress(items: Sequence[T], unit: str) -> Iterator[T]:
    """Shows a bar or, where there is no terminal to draw on, a line now and then."""
    bar = tqdm.tqdm(items, "synthesize", unit=unit, disable=len(items) == 1 or None)
    for done, item in enumerate(bar, start=1):
        yield item
        if bar.disable and not done % _REPORT_EVERY:
            log.info("Spoke %s %d of %d.", unit, done, len(items))


def vocode_file(vocoder: Vocoder, path: str, targets: Targets, options: SynthesisOptions) -> None:
    try:
        mel = read_npy(path)
    except (ValueError, EOFError) as error:
        raise UserError(f"--mel={path} is not a .npy file of numbers. Write it with numpy.save.") from error
    try:
        speech = vocode_mel(vocoder, mel, options)
    except UserError as error:
        raise UserError(f"--mel={path}: {error}") from error
    _write([speech], speech.sample_rate, path, targets)
