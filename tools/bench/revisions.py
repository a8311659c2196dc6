"""Times `train` in this checkout and in another, in turns, and prints a table.

  python -m tools.bench.revisions CHECKOUT --data_dir=/ABSOLUTE/PATH TRAIN_FLAG...

Give a limit in steps or epochs, so that both do the same work. A run's other time is all but its steps: starting,
tracing, compiling, validating, making samples and saving.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tools.bench.environment import ROOT

_COMPILING = 5  # times the median; a longer step includes compiling


class Times(NamedTuple):
    step: float
    other: float
    whole: float


def time_run(checkout: Path, flags: list[str]) -> Times:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "tf_tts.train", f"--run_dir={folder}/run", "--log_every=1", *flags]
        start = time.perf_counter()
        if (done := subprocess.run(command, cwd=checkout, capture_output=True, text=True)).returncode:
            raise SystemExit(done.stderr)
        whole = time.perf_counter() - start
        rows = Path(folder, "run/metrics.jsonl").read_text().splitlines()
    steps = [json.loads(row)["step_seconds"] for row in rows]
    longest = _COMPILING * statistics.median(steps)
    step = statistics.fmean(each for each in steps if each < longest)
    return Times(step, whole - step * len(steps), whole)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    arguments, flags = parser.parse_known_args()
    if not (arguments.checkout / "tf_tts").is_dir():
        parser.error(f"{arguments.checkout} is no checkout of tf_tts. Make one with git worktree add.")
    rounds = [[time_run(each, flags) for each in (arguments.checkout, ROOT)] for _ in range(arguments.rounds)]
    print("| | The other checkout | This one | Times as fast |\n|---|---|---|---|")
    for index, title in enumerate(("A step", "Other time", "The whole run")):
        theirs, ours = (statistics.median(run[index] for run in side) for side in zip(*rounds, strict=True))
        print(f"| {title} | {theirs:.3g} s | {ours:.3g} s | {theirs / ours:.2f} |")


if __name__ == "__main__":
    main()
