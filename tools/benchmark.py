"""Times tf_tts against PyTorch and Piper, one after the other on this machine, and prints a table.

  python tools/benchmark.py [--only CASE...]

It needs the litert extra, and installs the peers into .venv-peer on first use. Each case runs in a process of its own,
whose peak memory is shown. It exits 1 if a row misses its target.
"""

import argparse
import functools
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

TOOLS = Path(__file__).parent
PEERS = (
    "torch==2.13.0 librosa matplotlib fastdtw piper-tts==1.8.0 huggingface_hub",
    "--no-deps torchaudio waveglow-cli==0.0.2",
)


class Row(NamedTuple):
    title: str
    peer: str  # its case in speed_peers.py
    target: float | None  # how many times as fast
    setup: str = ""


# By our case in speed_ours.py.
ROWS = {
    "tacotron_training": Row("Tacotron 2, a training step", "tacotron_training", 4),
    "tacotron_inference": Row("Tacotron 2, inference", "tacotron_inference", 1.5, "setup_tacotron"),
    "tacotron_int8": Row("The same in int8, by LiteRT", "tacotron_inference", 4, "setup_tacotron"),
    "waveglow_training": Row("WaveGlow, a training step", "waveglow_training", 1.5),
    "waveglow_inference": Row("WaveGlow, inference", "waveglow_inference", 2, "setup_waveglow"),
    "waveglow_int8": Row("The same in int8, by LiteRT", "waveglow_inference", 3, "setup_waveglow"),
    "speech": Row("Bundled voice, a second of audio", "speech", 1.5),
    "waveglow_speech": Row("The same with the bundled WaveGlow", "speech", None),
    "exported_speech": Row("That pair's SavedModel", "speech", None, "setup_export"),
    "first_audio": Row("That pair's first audio of 20 words", "first_audio", 3),
}
LIMITS = {
    "start": ("From the shell, a first sentence takes {:.1f} s more than importing TensorFlow.", 3),
    "growth": ("Ten times the text takes {:.1f} times as long.", 11),
}


class Result(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.gigabytes:.1f} GB"


@functools.cache
def peer_python(venv: Path) -> Path:
    python = venv / "bin" / "python"
    if not (venv / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        for requirements in PEERS:
            subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements.split()], check=True)
        (venv / "ready").touch()
    return python


@functools.cache
def measure(*command: str | Path) -> Result:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=output, stderr=errors).pid, 0)
        output.seek(0)
        errors.seek(0)
        if status:
            raise SystemExit(errors.read())
        return Result(json.loads(output.readlines()[-1]), usage.ru_maxrss * 1024 / 1e9)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=[*ROWS, *LIMITS], default=[*ROWS, *LIMITS], metavar="CASE")
    parser.add_argument("--peer_venv", type=Path, default=TOOLS.parent / ".venv-peer")
    arguments, missed = parser.parse_args(), False
    print("| Work | Peer | tf_tts | Times as fast | Target |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:

        def ours(case: str) -> Result:
            return measure(sys.executable, TOOLS / "speed_ours.py", case, folder)

        for case, row in ROWS.items():
            if case in arguments.only:
                if row.setup:
                    ours(row.setup)
                peer = measure(peer_python(arguments.peer_venv), TOOLS / "speed_peers.py", row.peer)
                ratio = peer.seconds / ours(case).seconds
                print(f"| {row.title} | {peer} | {ours(case)} | {ratio:.2f} | {row.target or ''} |", flush=True)
                missed |= ratio < (row.target or 0)
        for case, (sentence, limit) in LIMITS.items():
            if case in arguments.only:
                print(f"\n{sentence.format(ours(case).seconds)} The limit is {limit}.", flush=True)
                missed |= ours(case).seconds > limit
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
