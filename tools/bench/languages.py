"""Prints the speed of each installed language's default voice, as a share of English's. Run it on one core:

taskset -c 0 python -m tools.bench.languages
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import soundfile

from tf_tts import load_voice
from tf_tts.loading import listed_voices
from tools.bench.benchmark import execute
from tools.bench.workload import FRESH_SENTENCES

TARGET, _REPEATS = 0.7, 3


def in_process(language: str, text: Path) -> float:
    """Seconds of audio a second, for a voice that is loaded but has met none of the words."""
    voice = load_voice(language=language)
    voice.synthesize("1")
    start = time.perf_counter()
    samples = sum(len(voice.synthesize(line).audio) for line in text.read_text("utf-8").splitlines())
    return samples / voice.sample_rate / (time.perf_counter() - start)


def whole_command(language: str, text: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        flags = (f"--language={language}", f"--text_file={text}", f"--output={folder}/a.wav")
        seconds = execute(sys.executable, "-m", "tf_tts.synthesize", *flags)[1].seconds
        return soundfile.info(f"{folder}/a.wav").duration / seconds


def main() -> int:
    installed, missed = {voice.language[:2] for voice in listed_voices()}, False
    print("| Language | In a process | The whole command |\n|---|---|---|")
    for text in sorted(FRESH_SENTENCES.with_name("sentences").glob("*.txt")):
        if text.stem in installed:
            ratios = [
                statistics.median(speed(text.stem, text) / speed("en", FRESH_SENTENCES) for _ in range(_REPEATS))
                for speed in (in_process, whole_command)
            ]
            print(f"| {text.stem} | {ratios[0]:.2f} | {ratios[1]:.2f} |", flush=True)
            missed |= min(ratios) < TARGET
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
