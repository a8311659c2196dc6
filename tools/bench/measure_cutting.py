"""Measures the recogniser's work on a corpus whose transcripts are right. It needs the transcribe and wer extras.

python tools/bench/measure_cutting.py take CORPUS MINUTES [CUT_FLAG...]   joins the last clips into one M4A, and cuts it
python tools/bench/measure_cutting.py check CORPUS CLIPS                  spoils every other transcript, and checks all
"""

import collections
import itertools
import random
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
from tf_tts.data.recognition.checking import check_transcripts
from tf_tts.data.recognition.recognizer import DEFAULT_MODEL, RATE, Recognizer
from tf_tts.data.utterance import Utterance
from tf_tts.text.normalize import plain_words

TAKE_RATE, PAUSES, HISS = 44100, (0.1, 0.7), 3e-4
FAULTS = ("another clip's text", "a word missing", "a word added", "a word changed")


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


def measure_checking(clips: list[Utterance]) -> None:
    chance, texts = random.Random(0), [(clip.text or "").split() for clip in clips]
    vocabulary = [word for words in texts for word in words if word.isalpha() and word.islower()]
    kinds = [FAULTS[index // 2 % 4] if index % 2 else "right" for index in range(len(clips))]
    for index, (kind, words) in enumerate(zip(kinds, texts, strict=True)):
        place = chance.randrange(len(words))
        head, word, tail = words[:place], words[place], words[place + 1 :]
        other = chance.choice([each for each in vocabulary if each != word])
        spoiled = (texts[index - 1], [*head, *tail], [*head, other, word, *tail], [*head, other, *tail])
        texts[index] = dict(zip(FAULTS, spoiled, strict=True)).get(kind, words)
    audio = (read_audio(clip.path, RATE, 60)[0] for clip in clips)
    results = check_transcripts(Recognizer(DEFAULT_MODEL, "en"), list(map(" ".join, texts)), audio)
    named = collections.Counter(kind for kind, found in zip(kinds, results, strict=True) if found and found.match)
    for kind, count in collections.Counter(kinds).items():
        print(f"{kind}: {named[kind]} of {count} named")


if __name__ == "__main__":
    if len(sys.argv) < 4 or sys.argv[1] not in ("take", "check"):
        sys.exit(__doc__)
    utterances = read_corpus(sys.argv[2]).utterances[::-1]
    if sys.argv[1] == "take":
        measure_take(utterances, float(sys.argv[3]), sys.argv[4:])
    else:
        measure_checking(utterances[: int(sys.argv[3])])
