"""Prints the memory that a recipe's tensors take on one device, from one step on the CPU with clips of 10 s.

python tools/bench/measure_recipe_memory.py PRESET [CLIPS]

With fewer CLIPS than the recipe holds at once, all but the weights, their moments and their gradients is scaled up.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import soundfile

from tf_tts import train
from tf_tts.cli.flagfiles import read_preset
from tf_tts.cli.process import configure_process
from tf_tts.store.weights import read_weights

SECONDS, SYMBOLS, RATE = 10, 180, 22050  # about LJ Speech's longest


def measure(preset: str, clips: int, folder: Path) -> str:
    recipe = train.COMMAND.parse(read_preset(preset))[0]
    at_once = recipe.get("max_clips_at_once", recipe["batch_size"])
    clips, accumulates = clips or at_once, at_once < recipe["batch_size"]
    for index in range(clips + 2):
        (speaker := folder / "corpus" / str(index)).mkdir(parents=True)
        soundfile.write(speaker / "a.wav", np.random.default_rng(index).normal(0, 0.1, SECONDS * RATE), RATE)
        (speaker / "a.txt").write_text("a " * (SYMBOLS // 2 - 1))
    flags = f"--preset={preset} --batch_size={clips} --max_steps=1 --eval_every=0 --samples=0 --trim_db=0 --replicas=1"
    if train.COMMAND.run(train.read, [f"--corpus={folder / 'corpus'}", f"--run_dir={folder / 'run'}", *flags.split()]):
        raise SystemExit("Training failed.")
    peak = sys.modules["tensorflow"].config.experimental.get_memory_info("CPU:0")["peak"]
    weights = sum(value.nbytes for value in read_weights(str(folder / "run")).values())
    # Accumulating holds two more gradients: the sum so far, and the next sum.
    need = (4 + 2 * accumulates) * weights + (peak - 4 * weights) * at_once / clips
    return f"{preset}: {need / 1e9:.1f} GB for {at_once} clips at once, from a step with {clips}"


if __name__ == "__main__":
    configure_process(os.environ)
    with tempfile.TemporaryDirectory() as scratch:
        print(measure(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 0, Path(scratch)))
