"""Kills a real training command at random moments, then checks that its weights equal an unbroken run's.

python -m tools.bench.check_kills [--kills 20] [--seed 0]

A third of the kills land anywhere from the start of the process, so in prepare and in restoring too. The others
land among the steps, each of which validates and saves.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

from tests import support

RECIPE = [
    *support.QUICK,
    *support.WAVEGLOW,
    "--save_every=1",
    "--eval_every=1",
    "--backup_every=7",
    "--average_decay=0.9",
]


def last_step(run: Path) -> int:
    return max((row["step"] for row in support.metrics(run)), default=0)


def check(work: Path, kills: int, chance: random.Random) -> None:
    flags = [f"--corpus={support.write_corpus(work / 'corpus')}", *RECIPE]
    run, whole = work / "run", work / "whole"
    start = time.monotonic()
    support.finish(support.spawn("train", *flags, f"--run_dir={whole}", "--max_steps=1"))
    startup = time.monotonic() - start
    for kill in range(kills):
        process = support.spawn("train", *flags, f"--run_dir={run}")
        try:
            if kill % 3:
                support.wait_for_step(process, run, last_step(run) + 2)
            time.sleep(chance.uniform(0, 0.3) if kill % 3 else chance.uniform(0.4, 1.0) * startup)
        finally:
            process.kill()
        output = support.finish(process, -9)
        assert "damaged" not in output, output
        print(
            f"Kill {kill + 1}: at step {last_step(run)}, {len(list(run.glob('*/*_temp*')))} save(s) cut short",
            flush=True,
        )
    end = last_step(run) + 2
    for folder in (run, whole):
        support.finish(support.spawn("train", *flags, f"--run_dir={folder}", f"--max_steps={end}"))
    for group in ("weights", "average", "first_moment", "second_moment"):
        support.assert_same(support.stored(run, group), support.stored(whole, group), 1e-6)
    support.assert_same(support.stored(run, checkpoint="best"), support.stored(whole, checkpoint="best"), 1e-6)
    assert [row["step"] for row in support.metrics(run)] == list(range(1, end + 1))
    print(f"After {kills} kills and {end} steps, the weights, the optimizer and the best equal the unbroken run's.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        check(Path(directory), arguments.kills, random.Random(arguments.seed))
