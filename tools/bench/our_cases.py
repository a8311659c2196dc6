"""Our side of `benchmark.py`. Each case takes a scratch folder, in which `setup_*` has left what it needs."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

import tf_tts
from tf_tts.cli.process import configure_process
from tf_tts.loading import can_run, load_engine, load_vocoder
from tf_tts.packs.card import Role
from tf_tts.packs.finding import VoiceChoice, default_vocoder, find
from tf_tts.packs.names import DEFAULT_VOICES
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.vocoding import vocode_mel
from tools.bench import workload
from tools.bench.matmuls import matmul

_IDS = np.random.default_rng(0).integers(2, 20, workload.SYMBOLS, np.int32)
_MEL = np.random.default_rng(0).normal(-5, 2, (workload.VOCODED_FRAMES, 80)).astype(np.float32)


def _noise_data(corpus: Path, clips: int) -> str:
    """Prepares noise of the right lengths, in a process of its own as the peer prepares nothing. Gives its flag."""
    import soundfile

    corpus.mkdir()
    for index in range(clips):
        noise = np.random.default_rng(index).normal(0, 0.1, (workload.FRAMES - 1) * workload.HOP)
        soundfile.write(corpus / f"{index}.wav", noise, 22050)
        (corpus / f"{index}.txt").write_text("a" * (workload.SYMBOLS - 2))  # a full stop and the end mark are added
    flags = [f"--data_dir={corpus}_data", f"--corpus={corpus}", "--audio=22k", "--trim_db=0"]
    subprocess.run([sys.executable, "-m", "tf_tts.prepare", *flags], check=True)
    return flags[0]


def _timed_training(folder: Path, preset: str, clips: int, *more: str) -> float:
    """Runs the real train command, and reads its own step times."""
    from tf_tts import train

    run = Path(tempfile.mkdtemp(dir=folder), "run")
    data = _noise_data(run.with_name("corpus"), clips)
    flags = f"--preset={preset} --batch_size={clips} --max_steps={1 + workload.SLOW_REPEATS} --log_every=1"
    quiet = "--replicas=1 --eval_every=0 --samples=0"
    if train.COMMAND.run(train.read, [data, f"--run_dir={run}", *f"{flags} {quiet}".split(), *more]):
        raise SystemExit("Training failed.")
    rows = map(json.loads, (run / "metrics.jsonl").read_text().splitlines()[1:])  # the first step compiles
    return statistics.median(row["step_seconds"] for row in rows)


def tacotron_training(folder: Path, *more: str) -> float:
    return _timed_training(folder, "tacotron2", workload.BATCH, "--text.units=letters", *more)


def tacotron_bfloat16(folder: Path) -> float:
    return tacotron_training(folder, "--precision=bfloat16")


def waveglow_training(folder: Path, clips: int = 1, *more: str) -> float:
    return _timed_training(folder, "waveglow", clips, f"--waveglow.segment_frames={workload.CROP_FRAMES}", *more)


def waveglow_bfloat16(folder: Path) -> float:
    return waveglow_training(folder, 1, "--precision=bfloat16")


def waveglow_recomputing(folder: Path) -> float:
    return waveglow_training(folder, 1, "--waveglow.recompute")


def waveglow_batch(folder: Path) -> float:
    return waveglow_training(folder, workload.WAVEGLOW_BATCH, "--waveglow.recompute")


def exit_time(folder: Path) -> float:
    """From `train`'s last line to its exit, on one core. It runs long enough for any tuner's naps to grow."""
    recipe = "--preset=waveglow_small --audio=22k --waveglow.group=32"
    flags = f"{recipe} --batch_size=2 --max_minutes=1 --eval_every=0 --samples=0".split()
    command = [sys.executable, "-m", "tf_tts.train", _noise_data(folder / "exit", 4), f"--run_dir={folder}/exit_run"]
    workload.keep_to_one_core()
    with subprocess.Popen([*command, *flags], stderr=subprocess.PIPE, text=True) as process:
        lines = [(line, time.perf_counter()) for line in process.stderr or ()]
    if process.returncode:
        raise SystemExit("".join(line for line, _ in lines))
    return time.perf_counter() - next(moment for line, moment in lines if line.startswith("Finished"))


def _random_model(preset: str) -> Any:
    """A recipe's model, untrained."""
    from tf_tts import train
    from tf_tts.audio.settings import PRESETS
    from tf_tts.cli.command import chosen
    from tf_tts.cli.flagfiles import read_preset
    from tf_tts.models.catalog import CATALOG, new_card
    from tf_tts.models.stored import StoredModel

    flags = train.COMMAND.parse(read_preset(preset))[0]
    name, kind = flags["model"], CATALOG[flags["model"]].settings
    text = VoiceChoice("bundled").find().card.text if CATALOG[name].role is Role.VOICE else None
    card = new_card(name, kind(**chosen(kind, flags)), PRESETS[flags["audio"]], text)
    chance, weights = np.random.default_rng(0), CATALOG[card.model].build(card).named_weights()
    # A converter would drop a layer that starts at zero, and all that feeds it.
    values = {path: w.numpy() + 1e-3 * chance.standard_normal(w.shape, np.float32) for path, w in weights.items()}
    return StoredModel(card, values)


def setup_tacotron(folder: Path) -> None:
    from tf_tts.export.litert import export_litert
    from tf_tts.models.stored import load

    (voice := _random_model("tacotron2")).write(str(folder / "tacotron"))
    export_litert(str(folder / "tacotron_int8"), voice, load(default_vocoder(voice.card)), int8=True)


def setup_waveglow(folder: Path) -> None:
    from tf_tts.export.litert import export_litert
    from tf_tts.models.stored import write_models

    write_models(models := [_random_model("tacotron2"), _random_model("waveglow")], str(folder / "waveglow"))
    export_litert(str(folder / "waveglow_int8"), *models, int8=True)


def setup_export(folder: Path) -> None:
    flags = [f"--export_dir={folder / 'export'}", "--vocoder=bundled"]
    subprocess.run([sys.executable, "-m", "tf_tts.export", *flags], check=True, stdout=subprocess.DEVNULL)


def _weights_alone(folder: Path) -> Path:
    """The default voice without its graphs, so that TensorFlow runs it."""
    if not (voice := folder / "weights").exists():
        flags = ["strip", f"--run_dir={DEFAULT_VOICES[0]}", f"--output_dir={voice}"]
        subprocess.run([sys.executable, "-m", "tf_tts.checkpoint", *flags], check=True)
    return voice


def _timed_decoding(voice: Path) -> float:
    acoustic, options = (
        load_engine(VoiceChoice(voice).find(can_run)).acoustic,
        SynthesisOptions(stop_threshold=1, max_frames=workload.FRAMES),
    )
    return workload.timed(lambda: list(acoustic(_IDS, np.zeros(0, np.float32), options)), workload.SLOW_REPEATS)


def tacotron_inference(folder: Path) -> float:
    return _timed_decoding(folder / "tacotron")


def tacotron_int8(folder: Path) -> float:
    return _timed_decoding(folder / "tacotron_int8")


def waveglow_inference(folder: Path) -> float:
    vocoder = load_vocoder(find(folder / "waveglow", Role.VOCODER), None)
    return workload.timed(lambda: vocode_mel(vocoder, _MEL, SynthesisOptions(denoise=0)), workload.SLOW_REPEATS)


def waveglow_int8(folder: Path) -> float:
    vocoder = load_vocoder(find(folder / "waveglow_int8", Role.VOCODER), None)
    return workload.timed(lambda: vocode_mel(vocoder, _MEL, SynthesisOptions()), workload.SLOW_REPEATS)


def _timed_speech(voice: Any) -> float:
    return workload.timed_speech(lambda line: len(voice.synthesize(line).audio) / voice.sample_rate)


def speech(folder: Path) -> float:
    return _timed_speech(tf_tts.load_voice())


def one_core(folder: Path) -> float:
    workload.keep_to_one_core()
    voice = tf_tts.load_voice()
    return workload.timed_fresh_speech(lambda line: len(voice.synthesize(line).audio) / voice.sample_rate)


def tacotron_speech(folder: Path) -> float:
    return _timed_speech(tf_tts.load_voice("bundled"))


def tensorflow_speech(folder: Path) -> float:
    return _timed_speech(tf_tts.load_voice(_weights_alone(folder)))


def waveglow_speech(folder: Path) -> float:
    return _timed_speech(tf_tts.load_voice(vocoder="bundled"))


def exported_speech(folder: Path) -> float:
    import tensorflow as tf

    model = tf.saved_model.load(str(folder / "export/1"))

    def speak(line: str) -> float:
        said = model.signatures["serving_default"](text=tf.constant([line]))
        return float(said["lengths"][0] / said["sample_rate"][0])

    return workload.timed_speech(speak)


def first_audio(folder: Path) -> float:
    voice = tf_tts.load_voice(vocoder="bundled")
    return workload.timed(lambda: next(voice.stream(workload.TWENTY_WORDS)), workload.QUICK_REPEATS)


def start(folder: Path) -> float:
    """How much longer the shell takes to write a sentence through TensorFlow than to import it."""

    def seconds(*arguments: str) -> float:
        return workload.timed(lambda: subprocess.run([sys.executable, *arguments], check=True), 3)

    flags = [f"--voice={_weights_alone(folder)}", f"--text={workload.SENTENCES[0]}", f"--output={folder / 'first.wav'}"]
    return seconds("-m", "tf_tts.synthesize", *flags) - seconds("-c", "import tensorflow")


def growth(folder: Path) -> float:
    """How many times as long ten times the text takes."""
    voice, text = tf_tts.load_voice(), " ".join(workload.SENTENCES[:3]) + " "

    def seconds(times: int) -> float:
        return workload.timed(lambda: voice.synthesize(times * text), 1)

    # In turns, so that a busy spell slows both.
    return statistics.median(seconds(10) / seconds(1) for _ in range(workload.QUICK_REPEATS))


if __name__ == "__main__":
    configure_process(os.environ)
    workload.run_case(
        *(setup_tacotron, tacotron_training, tacotron_inference, tacotron_int8),
        *(setup_waveglow, waveglow_training, waveglow_recomputing, waveglow_batch, waveglow_inference, waveglow_int8),
        *(speech, one_core, tacotron_speech, tensorflow_speech, waveglow_speech, first_audio),
        *(matmul, tacotron_bfloat16, waveglow_bfloat16),
        *(start, growth, exit_time, setup_export, exported_speech),
    )
