"""Joins the last clips of a corpus into one M4A take, runs `cut --transcribe` on it, and prints the WER and the cost.

  python -m tools.bench.measure_cutting CORPUS MINUTES [CUT_FLAG...]

The corpus's transcripts must be right. It needs the transcribe extra, and jiwer.
"""

import itertools
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import jiwer
import numpy as np

from tf_tts.audio.recordings import read_audio
from tf_tts.data.corpus import read_corpus
from tf_tts.data.utterance import Utterance
from tf_tts.text.normalize import plain_words

TAKE_RATE, PAUSES, HISS = 44100, (0.1, 0.7), 3e-4


def write_take(path: Path, clips: Iterable[Utterance], seconds: float) -> Iterator[tuple[str, float]]:
    """Yields each clip's text, and the take's length so far."""
    chance, length = np.random.default_rng(0), 0.0
    with av.open(path, "w") as file:
        stream = file.add_stream("aac", TAKE_RATE, {"aac_coder": "fast"}, layout="mono", bit_rate=64000)
        for clip in clips:
            audio = np.pad(read_audio(clip.path, TAKE_RATE, 60)[0], (0, int(TAKE_RATE * chance.uniform(*PAUSES))))
            audio += chance.normal(0, HISS, len(audio))
            frame = av.AudioFrame.from_ndarray(audio[None], "fltp", "mono")
            frame.rate, length = TAKE_RATE, length + len(audio) / TAKE_RATE
            file.mux(stream.encode(frame))
            yield clip.text or "", length
            if length >= seconds:
                break
        file.mux(stream.encode(None))


def measure_take(clips: list[Utterance], minutes: float, flags: list[str]) -> None:
    language = next((flag.partition("=")[2] for flag in flags if flag.startswith("--language=")), "en")
    with tempfile.TemporaryDirectory() as folder:
        take, output = Path(folder, "take.m4a"), Path(folder, "corpus")
        texts, lengths = zip(*write_take(take, itertools.cycle(clips), 60 * minutes), strict=True)
        start = time.monotonic()
        command = ["-m", "tf_tts.cut", "--transcribe", f"--source={take}", f"--output_dir={output}", *flags]
        subprocess.run([sys.executable, *command], check=True)
        share = (time.monotonic() - start) / lengths[-1]
        heard = [clip.text or "" for clip in read_corpus(output).utterances]
    wanted, found = (" ".join(plain_words(" ".join(side), language)) for side in (texts, heard))
    gigabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9
    print(f"WER {100 * jiwer.wer(wanted, found):.1f}%, in {share:.2f} of its length and {gigabytes:.2f} GB")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    measure_take(read_corpus(sys.argv[1]).utterances[::-1], float(sys.argv[2]), sys.argv[3:])
