"""Checks that each way of conditioning WaveGlow uses its mels.

python tools/bench/compare_conditioners.py DATA_DIR [--steps 500]

Each mode trains a tiny model twice, on the plain waveform: with true mels, and with each crop given another crop's.
It prints the held-out loss of both, and exits 1 unless true mels always do better. The data's hop must be 200.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any
from unittest import mock

from tf_tts import train
from tf_tts.cli.process import configure_process

RECIPE = (
    "--model=waveglow --waveglow.group=40 --waveglow.flows=4 --waveglow.layers=1 --waveglow.channels=32 "
    "--waveglow.max_log_scale=3 --waveglow.segment_frames=12 --waveglow.upsample_channels=4 --batch_size=8 "
    "--learning_rate=3e-3 --schedule=cosine --samples=0 --jit=false"
)
_CONV, _LSTM = (f"--waveglow.conditioner={kind} --waveglow.conditioner_dim=16" for kind in ("conv", "lstm"))
_STACKED = "--waveglow.upsampler=stacked --waveglow.upsample_strides=10,20 --waveglow.upsample_lookahead=2"
MODES = {
    "transposed": "",
    "repeat": "--waveglow.upsampler=repeat",
    "conv, repeat": f"{_CONV} --waveglow.upsampler=repeat",
    "lstm, repeat": f"{_LSTM} --waveglow.upsampler=repeat",
    "stacked": _STACKED,
    "conv, stacked": f"{_CONV} {_STACKED}",
    "lstm, stacked": f"{_LSTM} {_STACKED}",
}


def held_out_loss(flags: list[str], *, shuffled: bool) -> float:
    import tensorflow as tf

    from tf_tts.training.tasks.waveglow import WaveGlowTask

    terms = WaveGlowTask.terms

    def shuffled_terms(task: WaveGlowTask, batch: dict[str, Any], mode: Any) -> Any:
        return terms(task, batch | {"mel": tf.roll(batch["mel"], 1, axis=0)}, mode)

    with (
        tempfile.TemporaryDirectory() as run,
        mock.patch.object(WaveGlowTask, "terms", shuffled_terms if shuffled else terms),
    ):
        if train.COMMAND.run(train.read, [f"--run_dir={run}", *flags]):
            raise SystemExit("Training failed.")
        return json.loads(Path(run, "metrics.jsonl").read_text().splitlines()[-1])["validation_loss"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data_dir")
    parser.add_argument("--steps", type=int, default=500)
    arguments = parser.parse_args()
    configure_process(os.environ)
    gains = []
    for name, mode in MODES.items():
        flags = [f"--data_dir={arguments.data_dir}", f"--max_steps={arguments.steps}", *RECIPE.split(), *mode.split()]
        true, shuffled = (held_out_loss(flags, shuffled=choice) for choice in (False, True))
        print(f"{name:14} true mels {true:.3f}  shuffled {shuffled:.3f}", flush=True)
        gains.append(shuffled - true)
    return int(min(gains) <= 0)


if __name__ == "__main__":
    sys.exit(main())
