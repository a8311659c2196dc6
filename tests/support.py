"""A synthetic corpus, tiny recipes, and ways to run the commands."""

import functools
import importlib.util
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared" / "data"
LIGHT = not importlib.util.find_spec("tensorflow")  # as under tools/ci/test_light
needs_shared = pytest.mark.skipif(not SHARED.parent.is_dir(), reason="needs the development data beside the checkout")

TEXTS = [
    "One.", "Two cats.", "Three old dogs.", "Four, or five?", "Six green bottles.", "Seven!", "Eight is late.",
    "Nine lives, they say.", "Ten.", "Zorblax came home.", "A dozen eggs.", "No more than that.",
]  # fmt: skip
TACOTRON = (
    "--model=tacotron2 --text.units=letters --tacotron.encoder_dim=8 --tacotron.encoder_layers=1 "
    "--tacotron.norm=layer --tacotron.prenet_dim=6 --tacotron.decoder_dim=8 --tacotron.attention_dim=4 "
    "--tacotron.location_filters=2 --tacotron.location_width=3 --tacotron.postnet_dim=6 "
    "--tacotron.postnet_layers=2 --tacotron.reduction=3 --tacotron.guided_weight=1 --tacotron.conv_width=3"
).split()
WAVEGLOW = (
    "--model=waveglow --waveglow.group=8 --waveglow.flows=1 --waveglow.layers=1 --waveglow.channels=4 "
    "--waveglow.upsample_channels=1 --waveglow.upsample_frames=1 --waveglow.segment_frames=4 --waveglow.whiten"
).split()
DURATION = (
    "--model=duration --text.units=letters --duration.encoder_dim=8 --duration.encoder_blocks=1 "
    "--duration.pitch_dim=4 --duration.decoder_dim=8 --duration.decoder_blocks=1"
).split()
SOURCE_FILTER = (
    "--model=source_filter --source_filter.channels=8 --source_filter.blocks=1 --source_filter.pitch_channels=4 "
    "--source_filter.discriminator_channels=2 --source_filter.segment_frames=8"
).split()
# For a test of what a run stores: with little to train, the step is quick to trace.
POSTNET_ONLY = "--freeze=^(?!postnet)"
TOY = ["--model=toy"]
QUICK = "--batch_size=4 --buckets=2 --jit=false --samples=0 --eval_every=0 --log_every=1".split()


def require(present, what):
    """Skips a test that needs something optional, but not in CI, which installs it all."""
    if not present:
        (pytest.fail if os.environ.get("TF_TTS_NO_SKIPS") else pytest.skip)(f"needs {what}")


def require_modules(*names):
    for name in names:
        require(importlib.util.find_spec(name), name)


def voiced(seconds, pitch=150.0, rate=16000):
    """A buzz with a wobbling pitch, over a little noise."""
    time_axis = np.arange(round(seconds * rate)) / rate
    phase = 2 * np.pi * pitch * (time_axis + 0.005 * np.sin(9 * time_axis))
    noise = np.random.default_rng(0).normal(0, 0.005, len(time_axis))
    return (sum(0.2 / k * np.sin(k * phase) for k in range(1, 20)) + noise).astype(np.float32)


def write_corpus(folder, texts=TEXTS):
    (folder / "wavs").mkdir(parents=True)
    for index, text in enumerate(texts):
        soundfile.write(folder / "wavs" / f"c{index}.wav", voiced(0.15 + 0.02 * len(text), 120 + 7 * index), 16000)
    (folder / "metadata.csv").write_text("".join(f"c{i}|{text}\n" for i, text in enumerate(texts)), encoding="utf-8")
    return folder


def command_module(name):
    return importlib.import_module("tf_tts.export.__main__" if name == "export" else f"tf_tts.{name}")


def run(name, *arguments, status=0):
    """Runs a command in this process."""
    if LIGHT and name not in ("synthesize", "serve", "cut", "embed"):
        pytest.skip("needs the full install")
    module = command_module(name)
    assert module.COMMAND.run(module.read, [str(argument) for argument in arguments]) == status


@functools.cache
def _bundled_voice(backend, vocoder):
    from tests.stored import without_graphs
    from tf_tts import load_voice

    return load_voice(without_graphs() if backend == "tensorflow" else "bundled", vocoder=vocoder)


def bundled_voice(backend, vocoder=None):
    """One for all of a process's tests, so that it is traced and compiled once."""
    return _bundled_voice(backend, vocoder)


@functools.cache
def default_voice():
    from tf_tts import load_voice

    return load_voice()


def assert_alike(ours, theirs, tolerance):
    """Two `Speech`es. The `tolerance` is the audio's error, relative to its norm."""
    np.testing.assert_allclose(ours.mel, theirs.mel, atol=2e-3)
    assert np.linalg.norm(ours.audio - theirs.audio) < tolerance * np.linalg.norm(theirs.audio)


def usual_controls(rows):
    """The inputs of a SavedModel's signatures that change nothing."""
    zeros = np.zeros(rows, np.float32)
    return {
        "seed": np.zeros(rows, np.int64),
        "speaker": [""] * rows,
        "sigma": zeros - 1,
        "pitch": zeros,
        "volume": zeros,
    }


def train_flags(data, folder, *flags):
    return [f"--data_dir={data}", f"--run_dir={folder}", *QUICK, *flags]


def train(data, folder, *flags, status=0):
    run("train", *train_flags(data, folder, *flags), status=status)
    return folder


def spawn(name, *arguments, prefix=(), **options):
    """Starts a command as a process of its own."""
    module = ["tests.toy", name] if TOY[0] in arguments else [f"tf_tts.{name}"]
    return _start([*prefix, sys.executable, "-m", *module, *map(str, arguments)], **options)


def python_without(packages, code, *arguments):
    """Starts a Python in which these packages cannot be imported."""
    blocking = f"import sys; sys.modules.update(dict.fromkeys({list(packages)!r}))\n"
    return _start([sys.executable, "-c", blocking + code, *arguments])


def _start(command, **options):
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)


def finish(process, status=0):
    try:
        output = process.communicate(timeout=300)[0]
    finally:
        process.kill()
    assert process.returncode == status, output
    return output


def metrics(folder):
    path = Path(folder) / "metrics.jsonl"
    lines = path.read_text().splitlines(keepends=True) if path.exists() else []
    return [json.loads(line) for line in lines if line.endswith("\n")]


def wait_for_step(process, folder, step):
    deadline = time.monotonic() + 300
    while not any(row["step"] >= step for row in metrics(folder)):
        assert process.poll() is None, process.stdout.read()
        assert time.monotonic() < deadline
        time.sleep(0.02)


def stored(folder, group="weights", checkpoint="latest"):
    from tf_tts.store.weights import choose_checkpoint, read_group

    return read_group(choose_checkpoint(str(folder), checkpoint), group)


def assert_same(ours, theirs, tolerance=0.0):
    assert ours and ours.keys() == theirs.keys()
    for name in ours:
        np.testing.assert_allclose(ours[name], theirs[name], rtol=0, atol=tolerance, err_msg=name)


def snapshot(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.name not in (".lock", ".tf_tts_files"))
    return {path.relative_to(folder): path.read_bytes() for path in files}
