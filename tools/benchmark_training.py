"""Times a paper-size Tacotron 2 training step against PyTorch's, one after the other on this machine.

  python tools/benchmark_training.py

Both sides take whole float32 steps with dropout: loss, gradient, clipping and Adam. The peer is installed
into .venv-peer on first use. Exits 1 if the ratio is under the target.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import soundfile

from tf_tts.cli.process import configure_process

BATCH, SYMBOLS, FRAMES = 8, 60, 300
TARGET = 2.5
TOOLS = Path(__file__).parent


def peer_python(venv: Path) -> Path:
    python = venv / "bin" / "python"
    if not (venv / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        for requirements in (["torch==2.13.0", "numpy"], ["--no-deps", "torchaudio"]):
            subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
        (venv / "ready").touch()
    return python


def time_peer(python: Path, steps: int) -> tuple[list[float], int]:
    command = [str(part) for part in (python, TOOLS / "peer_tacotron.py", BATCH, SYMBOLS, FRAMES, steps)]
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return result["seconds"], result["parameters"]


def time_ours(folder: Path, steps: int) -> tuple[list[float], int]:
    """Runs the real train command on noise of the right lengths, and reads its own step times."""
    from tf_tts import train
    from tf_tts.inference.weights import read_weights

    corpus, run = folder / "corpus", folder / "run"
    corpus.mkdir()
    for index in range(BATCH):
        noise = np.random.default_rng(index).normal(0, 0.1, (FRAMES - 1) * 256)
        soundfile.write(corpus / f"{index}.wav", noise, 22050)
        (corpus / f"{index}.txt").write_text("a" * (SYMBOLS - 2))  # a full stop and the end mark are added
    flags = f"--preset=tacotron2 --batch_size={BATCH} --max_steps={1 + steps} --log_every=1 --text.units=letters"
    quiet = "--replicas=1 --eval_every=0 --samples=0 --trim_db=0"
    if train.COMMAND.run(train.read, [f"--corpus={corpus}", f"--run_dir={run}", *flags.split(), *quiet.split()]):
        raise SystemExit("Training failed.")
    rows = map(json.loads, (run / "metrics.jsonl").read_text().splitlines()[1:])  # the first step compiles
    return [row["step_seconds"] for row in rows], sum(math.prod(w.shape) for w in read_weights(str(run)).values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--steps", type=int, default=3, help="timed steps on each side, after one to warm up")
    parser.add_argument("--peer_venv", type=Path, default=TOOLS.parent / ".venv-peer")
    arguments = parser.parse_args()
    peer = time_peer(peer_python(arguments.peer_venv), arguments.steps)
    configure_process(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        ours = time_ours(Path(folder), arguments.steps)
    print(f"Batch {BATCH}, {SYMBOLS} symbols, {FRAMES} frames, {os.cpu_count()} cores")
    for name, (seconds, parameters) in (("PyTorch", peer), ("tf_tts", ours)):
        each = ", ".join(f"{value:.2f}" for value in seconds)
        print(f"{name:8} {parameters / 1e6:.1f} M parameters  median {statistics.median(seconds):.2f} s  ({each})")
    ratio = statistics.median(peer[0]) / statistics.median(ours[0])
    print(f"tf_tts is {ratio:.1f} times as fast; the target is {TARGET}.")
    return int(ratio < TARGET)


if __name__ == "__main__":
    sys.exit(main())
