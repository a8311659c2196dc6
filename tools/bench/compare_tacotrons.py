"""Trains each attention and each Tacotron at small size for the same steps, and has each one speak.

python tools/bench/compare_tacotrons.py DATA_DIR OUTPUT_DIR [--steps 2000] [--only forward dtc]

It prints the step at which each aligned. For a recogniser to score, OUTPUT_DIR/NAME_single gets 40 sentences that
no model has seen, and OUTPUT_DIR/NAME_joined the same ones, five at a time and decoded unsplit.
"""

import argparse
import json
import os
from pathlib import Path

from tf_tts import synthesize, train
from tf_tts.cli.process import configure_process

SENTENCES, JOINED, ALIGNED = 40, 5, 0.7
BY_ALIGNER = "--tacotron.aligner_weight=0.1 --tacotron.guided_weight=0"  # for those with no content term
VARIANTS = {
    "location": "--preset=tacotron2_small --tacotron.attention=location",
    "forward": "--preset=tacotron2_small --tacotron.attention=forward",
    "dynamic": "--preset=tacotron2_small --tacotron.attention=dynamic --tacotron.location_filters=8 "
    f"--tacotron.location_width=21 {BY_ALIGNER}",
    "mixture": f"--preset=tacotron2_small --tacotron.attention=mixture {BY_ALIGNER}",
    "tacotron1": "--preset=tacotron1_small --tacotron.attention=forward",
    "dtc": "--preset=dtc_small --tacotron.attention=forward",
}


def compare(name: str, data_dir: str, folder: Path, steps: int) -> None:
    run, lines = (
        folder / name,
        (Path(__file__).parents[1] / "build/quickstart_prompts.txt").read_text().splitlines()[:SENTENCES],
    )
    flags = f"{VARIANTS[name]} --max_steps={steps} --log_every=50 --eval_every={steps}".split()
    if train.COMMAND.run(train.read, [f"--data_dir={data_dir}", f"--run_dir={run}", *flags]):
        raise SystemExit(f"{name} did not finish.")
    joined = [" ".join(lines[start : start + JOINED]) for start in range(0, SENTENCES, JOINED)]
    for kind, texts in (("single", lines), ("joined", joined)):
        flags = [f"--voice={run}", f"--output_dir={run}_{kind}", "--split_sentences=false", "--vocoder=griffin_lim"]
        synthesize.COMMAND.run(synthesize.read, [*flags, "--text=" + "\n".join(texts)])
    rows = [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]
    aligned = next((row["step"] for row in rows if row["alignment_score"] >= ALIGNED), None)
    print(f"{name}: alignment score {ALIGNED} at step {aligned}, and {rows[-1]['alignment_score']:.2f} at the end")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data_dir")
    parser.add_argument("output_dir", type=Path)
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--only", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    arguments = parser.parse_args()
    configure_process(os.environ)
    for variant in arguments.only:
        compare(variant, arguments.data_dir, arguments.output_dir, arguments.steps)
