"""Speaking into files."""

import io
import logging
import tempfile
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import soundfile
import tqdm

from tf_tts import storage
from tf_tts.audio.files import to_pcm
from tf_tts.errors import UserError
from tf_tts.inference.engine import Engine, MelPlayer, Speech, join
from tf_tts.inference.options import SynthesisOptions

log = logging.getLogger(__name__)

T = TypeVar("T")
_REPORT_EVERY = 20


class Targets(NamedTuple):
    """Files, or for `speak_each` folders."""

    audio: str
    mel: str | None
    plot: str | None


def npy_bytes(array: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def _write(speech: Speech, title: str, targets: Targets) -> None:
    speech.save(targets.audio)
    if targets.mel:
        storage.write_output(targets.mel, npy_bytes(speech.mel))
    if targets.plot:
        # Imported here, since they take longer to load than a sentence takes to say.
        from scipy.linalg import block_diag

        from tf_tts.plots import plot

        alignment = block_diag(*speech.alignments) if speech.alignments else None
        storage.write_output(targets.plot, plot(title, {"predicted": speech.mel}, alignment))


def show_text(engine: Engine, text: str, options: SynthesisOptions) -> None:
    """Prints each piece, and under it the symbols that the model gets."""
    script = engine.read(text, split=options.split_sentences)
    script.warn()
    for piece in script.pieces:
        print(f"{piece}\n  {engine.read.symbols(piece)}")


def speak_all(engine: Engine, text: str, targets: Targets, options: SynthesisOptions) -> None:
    """The audio goes to disk as it is made, so memory does not grow with the text."""
    script = engine.read(text, split=options.split_sentences)
    script.warn()
    parts, rate = engine.speak(_progress(script.pieces, "sentence"), options), engine.audio.sample_rate
    if targets.mel or targets.plot:
        _write(speech := join(parts), text, targets)
        samples = len(speech.audio)
    else:
        with tempfile.TemporaryFile() as draft:
            with soundfile.SoundFile(draft, "w", rate, 1, "PCM_16", format="WAV") as wav:
                for part in parts:
                    wav.write(to_pcm(part.audio))
                samples = wav.frames
            draft.seek(0)
            storage.write_output(targets.audio, draft)
    log.info("Wrote %s: %.1f s.", targets.audio, samples / rate)


def speak_each(engine: Engine, source: str, lines: Sequence[str], folders: Targets, options: SynthesisOptions) -> None:
    """Files are numbered from 0001, skipping blank lines. A line that cannot be said stops it before the first."""
    scripts = []
    for number, line in enumerate(map(str.strip, lines), start=1):
        if line:
            try:
                scripts.append((line, engine.read(line, split=options.split_sentences)))
            except UserError as error:
                raise UserError(f"{source}, line {number}: {error}") from error
    for number, (text, script) in enumerate(_progress(scripts, "line"), start=1):
        name = f"{number:0{max(4, len(str(len(scripts))))}d}"
        targets = Targets(
            storage.join(folders.audio, f"{name}.wav"),
            folders.mel and storage.join(folders.mel, f"{name}.npy"),
            folders.plot and storage.join(folders.plot, f"{name}.png"),
        )
        script.warn()
        _write(join(engine.speak(script.pieces, options)), text, targets)
        storage.write_output(storage.join(folders.audio, f"{name}.txt"), f"{text}\n".encode(errors="replace"))
    log.info("Wrote %d clips in %s.", len(scripts), folders.audio)


def _progress(items: Sequence[T], unit: str) -> Iterator[T]:
    """Shows a bar or, where there is no terminal to draw on, a line now and then."""
    bar = tqdm.tqdm(items, "synthesize", unit=unit, disable=len(items) == 1 or None)
    for done, item in enumerate(bar, start=1):
        yield item
        if bar.disable and not done % _REPORT_EVERY:
            log.info("Spoke %s %d of %d.", unit, done, len(items))


def vocode_file(player: MelPlayer, path: str, targets: Targets, options: SynthesisOptions) -> None:
    try:
        mel = np.lib.format.read_array(io.BytesIO(storage.read_bytes(path)), allow_pickle=False)
    except (ValueError, EOFError) as error:
        raise UserError(f"--mel={path} is not a .npy file of numbers. Write it with numpy.save.") from error
    try:
        speech = player(mel, options)
    except UserError as error:
        raise UserError(f"--mel={path}: {error}") from error
    _write(speech, path, targets)
