"""The peers' side of `benchmark.py`, which runs this in an environment of its own.

torchaudio's Tacotron 2 and waveglow-cli's WaveGlow follow NVIDIA's code.
"""

import importlib
import importlib.util
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tools.bench import workload

_HIBARI_RATE = 24000


def _torch() -> Any:
    import torch

    torch.set_flush_denormal(True)  # as TensorFlow does; denormal gradients would slow the peer unfairly
    return torch


def _bare(module: str) -> Any:
    """Imports a module without its packages' __init__, which want native code or more packages."""
    parts = module.split(".")
    for depth in range(1, len(parts)):
        spec = importlib.util.find_spec(name := ".".join(parts[:depth]))
        assert spec
        sys.modules.setdefault(name, importlib.util.module_from_spec(spec))
    return importlib.import_module(module)


def _timed_steps(model: Any, loss: Callable[[], Any], clip: bool) -> float:
    torch = _torch()
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-4)

    def step() -> None:
        optimizer.zero_grad()
        loss().backward()
        if clip:
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()

    return workload.timed(step, workload.SLOW_REPEATS)


def tacotron_training() -> float:
    torch, model = _torch(), _bare("torchaudio.models.tacotron2").Tacotron2().train()
    ids, mel = (
        torch.randint(1, 100, (workload.BATCH, workload.SYMBOLS)),
        torch.randn(workload.BATCH, 80, workload.FRAMES),
    )
    symbols, frames = (torch.full((workload.BATCH,), length) for length in (workload.SYMBOLS, workload.FRAMES))
    functions = torch.nn.functional
    stop = functions.one_hot(frames - 1, workload.FRAMES).float()

    def loss() -> Any:
        before, after, stop_logits, _ = model(ids, symbols, mel, frames)
        errors = functions.mse_loss(before, mel) + functions.mse_loss(after, mel)
        return errors + functions.binary_cross_entropy_with_logits(stop_logits, stop)

    return _timed_steps(model, loss, clip=True)


def tacotron_inference() -> float:
    torch, peer = _torch(), _bare("torchaudio.models.tacotron2")
    model = peer.Tacotron2(decoder_max_step=workload.FRAMES, decoder_early_stopping=False).eval()
    ids = torch.randint(1, 100, (1, workload.SYMBOLS))
    with torch.inference_mode():
        return workload.timed(lambda: model.infer(ids), workload.SLOW_REPEATS)


def _waveglow() -> Any:
    return _bare("waveglow.model").WaveGlow(_bare("waveglow.hparams").HParams())


def waveglow_training(clips: int = 1) -> float:
    torch, model = _torch(), _waveglow().train()
    mel, audio = (
        torch.randn(clips, 80, workload.CROP_FRAMES),
        0.1 * torch.randn(clips, workload.CROP_FRAMES * workload.HOP),
    )

    def loss() -> Any:
        z, log_scales, log_determinants = model((mel, audio))
        return (z.square().sum() / 2 - sum(each.sum() for each in log_scales) - sum(log_determinants)) / z.numel()

    return _timed_steps(model, loss, clip=False)


def waveglow_batch() -> float:
    return waveglow_training(workload.WAVEGLOW_BATCH)


def waveglow_inference() -> float:
    torch, model = _torch(), _waveglow()
    model, mel = model.remove_weightnorm(model).eval(), torch.randn(1, 80, workload.VOCODED_FRAMES)
    with torch.inference_mode():
        return workload.timed(lambda: model.infer(mel, sigma=0.6), workload.SLOW_REPEATS)


def piper_model() -> str:
    """Fetches the voice, and its settings beside it."""
    from huggingface_hub import hf_hub_download

    model = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
    return [hf_hub_download("rhasspy/piper-voices", name) for name in (model, f"{model}.json")][0]


def _piper() -> Any:
    from piper import PiperVoice

    return PiperVoice.load(piper_model())


def speech() -> float:
    return _timed_piper(_piper())


def _timed_piper(voice: Any) -> float:
    return workload.timed_speech(
        lambda line: sum(len(part.audio_float_array) / part.sample_rate for part in voice.synthesize(line))
    )


def exported_speech(folder: Path) -> float:
    """Of our own export, in the same program."""
    from piper import PiperVoice

    return _timed_piper(PiperVoice.load(folder / "voice.onnx"))


def one_core() -> float:
    workload.keep_to_one_core()
    from hibari import Hibari

    voice = Hibari(threads=1)
    return workload.timed_fresh_speech(lambda line: len(voice(line)) / _HIBARI_RATE)


def first_audio() -> float:
    voice = _piper()
    return workload.timed(lambda: next(iter(voice.synthesize(workload.TWENTY_WORDS))), workload.QUICK_REPEATS)


if __name__ == "__main__":
    workload.run_case(
        *(tacotron_training, tacotron_inference, waveglow_training, waveglow_batch, waveglow_inference),
        *(speech, exported_speech, one_core, first_audio, piper_model),
    )
