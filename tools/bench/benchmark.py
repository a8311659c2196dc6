"""Times tf_tts against PyTorch, Piper and hibari-tts, one after the other on this machine, and prints a table.

  python -m tools.bench.benchmark [--only CASE...] [--text_file FILE]

It installs the peers into .venv-peer on first use. Each case runs in a process of its own,
whose peak memory is shown. A missed target is in bold. It exits 1 if a figure is past its limit,
which is its target unless the row states another.
"""

import argparse
import functools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from tools.bench import live, matmuls, memory, serving, workload
from tools.bench.environment import ROOT, python_with
from tools.bench.targets import Target

OUR_CASES, PEER_CASES = ("-m", "tools.bench.our_cases"), ("-m", "tools.bench.peer_cases")
PEERS = (
    "torch==2.13.0 librosa matplotlib fastdtw piper-tts[http]==1.8.0 hibari-tts[fast]==0.2.1 huggingface_hub",
    "--no-deps torchaudio waveglow-cli==0.0.2",
)


def _cpu_has(*features: str) -> bool:
    return not set(features).isdisjoint(Path("/proc/cpuinfo").read_text().split())


def _share(goal: float, limit: float) -> Target:
    return Target(goal, limit, "{:.0%}")


def _gigabytes(goal: float, limit: float | None = None) -> Target:
    return Target(goal, limit, "{:.3g} GB", at_most=True)


class Row(NamedTuple):
    title: str
    peer: str  # its case in peer_cases.py
    ratio: Target | None = None  # how many times as fast
    share: Target | None = None  # of the matmul rate
    setup: str = ""
    memory: Callable[[float], Target] | None = None  # for our peak, given the peer's


_VNNI = _cpu_has("avx512_vnni", "avx_vnni")  # without an 8-bit dot product, int8 saves only memory
_BFLOAT16_ROWS = {
    "tacotron_bfloat16": Row("Tacotron 2, a step in bfloat16, beside the peer's float32", "tacotron_training"),
    "waveglow_bfloat16": Row("WaveGlow, a step in bfloat16, beside the peer's float32", "waveglow_training"),
}
# By our case in our_cases.py.
ROWS = {
    "tacotron_training": Row(
        "Tacotron 2, a training step",
        "tacotron_training",
        Target(4.5, 3),
        _share(0.7, 0.35),
        memory=lambda _: _gigabytes(2.2, 2.35),
    ),
    "tacotron_inference": Row("Tacotron 2, inference", "tacotron_inference", Target(1.5, 1.2), setup="setup_tacotron"),
    "tacotron_int8": Row("The same in int8, by LiteRT", "tacotron_inference", Target(4), setup="setup_tacotron"),
    "waveglow_training": Row(
        "WaveGlow, a training step", "waveglow_training", share=_share(0.8, 0.55), memory=_gigabytes
    ),
    "waveglow_recomputing": Row("The same, recomputing", "waveglow_training"),
    "waveglow_batch": Row("The same at batch 3, recomputing", "waveglow_batch"),
    "waveglow_inference": Row(
        "WaveGlow, inference", "waveglow_inference", share=_share(0.8, 0.55), setup="setup_waveglow", memory=_gigabytes
    ),
    "waveglow_int8": Row(
        "The same in int8, by LiteRT", "waveglow_inference", Target(3) if _VNNI else None, setup="setup_waveglow"
    ),
    **(_BFLOAT16_ROWS if _cpu_has("avx512_bf16", "amx_bf16", "bf16") else {}),
    "one_core": Row(
        "The default voice on one core, a second of audio, beside hibari-tts",
        "one_core",
        Target(1.5, 1.3 if _VNNI else 0.9),
    ),
    "speech": Row("The default voice, a second of audio", "speech", Target(3)),
    "tensorflow_speech": Row("The same through TensorFlow", "speech", Target(1.5)),
    "tacotron_speech": Row("`bundled`, at 16 kHz, a second of audio", "speech", Target(1.5)),
    "waveglow_speech": Row("`bundled` and WaveGlow, a second of audio", "speech"),
    "exported_speech": Row("That pair's SavedModel", "speech", setup="setup_export"),
    "first_audio": Row("That pair's first audio of 20 words", "first_audio", Target(3)),
}
PROCESS, PROCESS_SPEED, PROCESS_MEMORY, PROCESS_REPEATS = "process", Target(5, 4), 0.7, 5
IN_PIPER, IN_PIPER_SPEED = "in_piper", Target(3)
LIMITS = {
    "start": ("From the shell, a first sentence through TensorFlow takes {:.1f} s more than importing it.", 3),
    "growth": ("Ten times the text takes {:.1f} times as long.", 11),
    "exit_time": ("On one core, `train` exits {:.1f} s after it has finished.", 10),
}


class Result(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.gigabytes:.2f} GB"


def execute(*command: str | Path) -> tuple[str, Result]:
    """What a process prints, and what all of it takes."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=output, stderr=errors).pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if status:
            raise SystemExit(errors.read())
        return output.read(), Result(seconds, usage.ru_maxrss * 1024 / 1e9)


@functools.cache
def measure(*command: str | Path) -> Result:
    """For a case, which prints its own figure last."""
    output, whole = execute(*command)
    return whole._replace(seconds=json.loads(output.splitlines()[-1]))


def matmul_rate() -> float:
    return matmuls.SQUARE_OPERATIONS / measure(sys.executable, *OUR_CASES, "matmul").seconds


def report(row: Row, theirs: Result, ours: Result, share: float | None = None) -> bool:
    """Prints a line of the table. True if it fails."""
    ratio = theirs.seconds / ours.seconds
    memory_target = row.memory(theirs.gigabytes) if row.memory else None
    pairs = (row.ratio, ratio), (row.share, share or 0.0), (memory_target, ours.gigabytes)
    judged = [(target, figure) for target, figure in pairs if target]
    targets = "; ".join(target.describe(figure) for target, figure in judged)
    print(
        f"| {row.title} | {theirs} | {ours} | {ratio:.2f} | {f'{share:.0%}' if share else ''} | {targets} |", flush=True
    )
    return any(target.fails(figure) for target, figure in judged)


def piper_model(peer: Path) -> str:
    return json.loads(execute(peer, *PEER_CASES, "piper_model")[0].splitlines()[-1])


def _piper_command(peer: Path, model: str, text_file: Path, folder: str) -> list[str | Path]:
    return [peer, "-m", "piper", "--model", model, "--input-file", text_file, "--output-file", f"{folder}/peer.wav"]


def _in_turns(*commands: list[str | Path]) -> Iterator[Result]:
    """Each command from start to exit, after one run to warm the disk's cache."""
    turns = [[execute(*command)[1] for command in commands] for _ in range(1 + PROCESS_REPEATS)][1:]
    return (Result(*map(statistics.median, zip(*runs, strict=True))) for runs in zip(*turns, strict=True))


def compare_in_piper(peer: Path, text_file: Path, folder: str) -> bool:
    """The default voice's export beside Piper's own voice. True if ours fails."""
    export = execute(sys.executable, "-m", "tf_tts.export", "--format=piper", f"--export_dir={folder}/piper")[0].strip()
    speech = measure(peer, *PEER_CASES, "speech"), measure(peer, *PEER_CASES, "exported_speech", export)
    models = piper_model(peer), f"{export}/voice.onnx"
    rows = {
        "The default voice's export in Piper, a second of audio": speech,
        f"The same, the whole of `piper` on {text_file.name}": tuple(
            _in_turns(*(_piper_command(peer, model, text_file, folder) for model in models))
        ),
    }
    failures = [report(Row(title, "", IN_PIPER_SPEED), theirs, ours) for title, (theirs, ours) in rows.items()]
    return any(failures)


def compare_processes(peer: Path, text_file: Path, folder: str) -> bool:
    """True if ours fails."""
    theirs, ours = _in_turns(
        _piper_command(peer, piper_model(peer), text_file, folder),
        [sys.executable, "-m", "tf_tts.synthesize", f"--text_file={text_file}", f"--output={folder}/ours.wav"],
    )
    failed = report(Row(f"The whole command, on {text_file.name}", "", PROCESS_SPEED), theirs, ours)
    share = ours.gigabytes / theirs.gigabytes
    print(
        f"\nThe whole command takes {share:.2f} of the peer's peak memory. The limit is {PROCESS_MEMORY}.", flush=True
    )
    return failed or share > PROCESS_MEMORY


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    cases = [*ROWS, IN_PIPER, PROCESS, *LIMITS, "serving", "workers", "live", *memory.CASES]
    parser.add_argument("--only", nargs="+", choices=cases, default=cases, metavar="CASE")
    parser.add_argument("--text_file", type=Path, default=workload.FRESH_SENTENCES, help="for the whole command")
    parser.add_argument("--peer_venv", type=Path, default=ROOT / ".venv-peer")
    arguments, missed = parser.parse_args(), False
    if matmuls.OPERATIONS.keys() & arguments.only:
        print(f"This CPU's matmul rate is {matmul_rate() / 1e9:.0f} GFLOPS in float32.\n")
    print("| Work | Peer | tf_tts | Times as fast | Share of the matmul rate | Target |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:

        def ours(case: str) -> Result:
            return measure(sys.executable, *OUR_CASES, case, folder)

        for case, row in ROWS.items():
            if case in arguments.only:
                if row.setup:
                    ours(row.setup)
                peer = measure(python_with(PEERS, arguments.peer_venv), *PEER_CASES, row.peer)
                share = None
                if operations := matmuls.OPERATIONS.get(case):
                    share = operations / ours(case).seconds / matmul_rate()
                missed |= report(row, peer, ours(case), share)
        if IN_PIPER in arguments.only:
            missed |= compare_in_piper(python_with(PEERS, arguments.peer_venv), arguments.text_file, folder)
        if PROCESS in arguments.only:
            missed |= compare_processes(python_with(PEERS, arguments.peer_venv), arguments.text_file, folder)
        for case, (sentence, limit) in LIMITS.items():
            if case in arguments.only:
                print(f"\n{sentence.format(ours(case).seconds)} The limit is {limit}.", flush=True)
                missed |= ours(case).seconds > limit
        if "serving" in arguments.only:
            peer_command = python_with(PEERS, arguments.peer_venv)
            missed |= serving.compare(peer_command, piper_model(peer_command))
        if "workers" in arguments.only:
            missed |= serving.compare_workers()
        if "live" in arguments.only:
            missed |= live.measure()
        for case, measure_growth in memory.CASES.items():
            if case in arguments.only:
                missed |= measure_growth(Path(folder))
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
