"""Stores a tiny data set, run and export in today's formats, for later releases' tests to open.

python -m tools.make_format_fixture tests/formats/v1
"""

import gzip
import json
import shutil
import sys
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np

from tests import support
from tf_tts import load_voice


def write_fixture(work: Path) -> Path:
    folder, lexicon = work / "fixture", work / "lexicon.tsv.gz"
    lexicon.write_bytes(gzip.compress(b"two\tT UW1\n"))  # the whole dictionary would dwarf the rest
    run, corpus = folder / "run", support.write_corpus(work / "corpus", support.TEXTS[:3])
    flags = "--model=tacotron2,waveglow --text.units=phonemes --tacotron.norm=batch --average_decay=0.9 --max_steps=2"
    with mock.patch("tf_tts.training.run.CMUDICT", lexicon):
        support.train(run / "data", run, f"--corpus={corpus}", *support.TACOTRON, *support.WAVEGLOW, *flags.split())
    support.run("export", f"--voice={run}", f"--export_dir={folder / 'export'}")
    np.save(folder / "hello.npy", load_voice(run).synthesize("Two cats").audio)
    further = shutil.copytree(run, work / "further")
    support.run("train", f"--run_dir={further}", "--max_steps=3", "--jit=false")
    losses = {model: support.metrics(further / model)[-1]["loss"] for model in (".", "waveglow")}
    (folder / "next_losses.json").write_text(json.dumps(losses))
    for diary in ("train.log", "events.out.*"):  # these name the machine that made them
        for path in run.rglob(diary):
            path.unlink()
    return folder


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        print(shutil.make_archive(sys.argv[1], "xztar", write_fixture(Path(directory))))
