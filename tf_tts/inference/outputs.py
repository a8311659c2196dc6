"""Speaking into files."""

import io
import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import tqdm

from tf_tts import storage
from tf_tts.errors import UserError
from tf_tts.inference.options import SynthesisOptions
from tf_tts.inference.voice import MelPlayer, Speech, Voice

log = logging.getLogger(__name__)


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

        from tf_tts.inference.plots import plot

        alignment = block_diag(*speech.alignments) if speech.alignments else None
        storage.write_output(targets.plot, plot(title, {"predicted": speech.mel}, alignment))


def speak_all(voice: Voice, lines: Sequence[str], targets: Targets, options: SynthesisOptions) -> None:
    text = "\n".join(lines)
    speech = voice.synthesize(text, **options.to_json())
    _write(speech, text, targets)
    log.info("Wrote %s: %.1f s.", targets.audio, len(speech.audio) / speech.sample_rate)


def speak_each(voice: Voice, source: str, lines: Sequence[str], folders: Targets, options: SynthesisOptions) -> None:
    """Files are numbered from 0001, skipping blank lines. A line that cannot be said stops it before the first."""
    texts = []
    for number, line in enumerate(map(str.strip, lines), start=1):
        if line:
            try:
                voice.sentences(line)
            except UserError as error:
                raise UserError(f"{source}, line {number}: {error}") from error
            texts.append(line)
    for number, text in enumerate(tqdm.tqdm(texts, "synthesize", unit="line", disable=None), start=1):
        name = f"{number:0{max(4, len(str(len(texts))))}d}"
        targets = Targets(
            storage.join(folders.audio, f"{name}.wav"),
            folders.mel and storage.join(folders.mel, f"{name}.npy"),
            folders.plot and storage.join(folders.plot, f"{name}.png"),
        )
        _write(voice.synthesize(text, **options.to_json()), text, targets)
        storage.write_output(storage.join(folders.audio, f"{name}.txt"), f"{text}\n".encode(errors="replace"))
    log.info("Wrote %d clips in %s.", len(texts), folders.audio)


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
