"""Stores a tiny data set, run and SavedModel, or packs, in today's formats, for later releases to open.

python -m tests.formats.make_fixture tests/formats/vN
python -m tests.formats.make_fixture --pack tests/formats/pack/vN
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
from tests.untrained import DURATIONS, FLOWS, untrained, untrained_voice
from tf_tts import load_voice
from tf_tts.models.stored import write_models
from tf_tts.packs.card import Speakers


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


def write_pack_fixture(work: Path) -> Path:
    """A .zip of each kind of voice, beside what its weights say through TensorFlow."""
    tacotron = untrained_voice(speakers=Speakers(("ann", "bob"), 2), attention="forward", window=3)
    cases = {
        "tacotron": [tacotron, untrained("waveglow", **FLOWS, whiten=True)],
        "duration": [untrained("duration", **DURATIONS, vocoder="harmonic")],
    }
    folder = work / "fixture"
    for name, models in cases.items():
        write_models(models, str(work / name))
        support.run("export", f"--voice={work / name}", f"--output={folder / name}.zip")
        speech = load_voice(work / name, jit=False).synthesize("Two cats", max_frames=60)
        np.savez(folder / f"{name}.npz", mel=speech.mel, audio=speech.audio)
    return folder


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        write = write_pack_fixture if sys.argv[1] == "--pack" else write_fixture
        print(shutil.make_archive(sys.argv[-1], "xztar", write(Path(directory))))
