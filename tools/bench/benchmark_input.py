"""Measures the small recipe's wait for input, and peak memory on a corpus and on ten copies of it.

python tools/bench/benchmark_input.py CORPUS

Exits 1 if a figure is over its limit. It needs the disk for the ten copies' records.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

COPIES, STEPS, COMPILING_STEPS = 10, 120, 40
MAX_WAIT, MAX_GROWTH = 0.05, 1.3


def peak_gigabytes(command: str, *flags: str) -> float:
    process = subprocess.Popen([sys.executable, "-m", f"tf_tts.{command}", *flags])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed.")
    return usage.ru_maxrss / 2**20


def measure(corpus: str, copies: int) -> tuple[float, float, float]:
    """The peak memory of prepare and of train, and the share of a step that is spent waiting."""
    with tempfile.TemporaryDirectory() as folder:
        data, run = f"--data_dir={folder}/data", f"--run_dir={folder}/run"
        prepare = peak_gigabytes("prepare", data, *[f"--corpus={corpus}"] * copies)
        train = peak_gigabytes("train", data, run, "--preset=tacotron2_small", f"--max_steps={STEPS}", "--log_every=40")
        rows = map(json.loads, Path(folder, "run/metrics.jsonl").read_text().splitlines())
        warm = [row for row in rows if row["step"] > COMPILING_STEPS]
    return prepare, train, sum(row["input_seconds"] for row in warm) / sum(row["step_seconds"] for row in warm)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    corpus = parser.parse_args().corpus
    one, many = measure(corpus, 1), measure(corpus, COPIES)
    for name, small, large in zip(("prepare", "train"), one, many, strict=False):
        print(f"{name}: {small:.2f} GB, and {large:.2f} GB on {COPIES} copies: {large / small:.2f} times")
    print(f"waiting for input: {one[2]:.1%} of a step, and {many[2]:.1%} on {COPIES} copies")
    return int(max(many[0] / one[0], many[1] / one[1]) > MAX_GROWTH or max(one[2], many[2]) > MAX_WAIT)


if __name__ == "__main__":
    sys.exit(main())
