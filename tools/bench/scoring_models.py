"""The models behind `score.py`, which runs this in an environment of its own. It prints a table row for each folder."""

import contextlib
import functools
import statistics
import sys
from pathlib import Path
from typing import Any
from unittest import mock

import jiwer
import librosa
import numpy as np
import torch
import transformers
from speechmos import plcmos

RATE = 16000  # of all the models
WHISPER, MULTILINGUAL_WHISPER, WAV2VEC2 = "openai/whisper-base", "openai/whisper-small", "facebook/wav2vec2-base-960h"
PEAK, MARGIN_SECONDS = 0.8, 0.1


def read_clip(path: Path) -> np.ndarray:
    """At one peak level and with silence around it, so that neither volume nor trimming affects a score."""
    audio = librosa.load(path, sr=RATE)[0]
    return np.pad(audio * (PEAK / np.abs(audio).max(initial=1e-6)), round(MARGIN_SECONDS * RATE))


@functools.cache
def recognizer(model: str) -> Any:
    return transformers.pipeline("automatic-speech-recognition", model, device="cpu")


@functools.cache
def distill_mos_model() -> Any:
    # The package imports torchaudio only for its command line, and torchaudio must be built for this exact PyTorch.
    sys.modules["torchaudio"] = mock.Mock(__spec__=None)
    import distillmos

    del sys.modules["torchaudio"]  # or Transformers would try to use it
    with contextlib.redirect_stdout(sys.stderr):  # it prints the path of its weights
        return distillmos.ConvTransformerSQAModel().eval()


def error_rates(clips: list[np.ndarray], texts: list[str]) -> tuple[float, float]:
    """WER and CER in percent, over all clips together. Whisper's normaliser evens out case, spelling and numbers."""
    whisper, wav2vec2 = recognizer(WHISPER), recognizer(WAV2VEC2)
    normalize = whisper.tokenizer.normalize
    references = [normalize(text) for text in texts]
    greedy_english = {"language": "en", "num_beams": 1}
    by_whisper = [normalize(whisper(clip, generate_kwargs=dict(greedy_english))["text"]) for clip in clips]
    by_wav2vec2 = [normalize(wav2vec2(clip)["text"]) for clip in clips]
    return 100 * jiwer.wer(references, by_whisper), 100 * jiwer.cer(references, by_wav2vec2)


def word_error_rate(clips: list[np.ndarray], texts: list[str], language: str) -> float:
    """Outside English, where the small Whisper is needed, and wav2vec2 is of no use."""
    whisper, greedy = recognizer(MULTILINGUAL_WHISPER), {"language": language, "num_beams": 1}
    heard = [whisper(clip, generate_kwargs=dict(greedy))["text"] for clip in clips]
    return 100 * jiwer.wer(*([*map(whisper.tokenizer.basic_normalize, each)] for each in (texts, heard)))


def table_row(folder: Path, language: str) -> str:
    paths = sorted(folder.glob("*.wav"))
    clips = [read_clip(path) for path in paths]
    wer = cer = ""
    if paths[0].with_suffix(".txt").exists():
        texts = [path.with_suffix(".txt").read_text(encoding="utf-8") for path in paths]
        if language == "en":
            wer, cer = (f"{rate:.1f}" for rate in error_rates(clips, texts))
        else:
            wer = f"{word_error_rate(clips, texts, language):.1f}"
    with torch.inference_mode():
        scores = [distill_mos_model()(torch.from_numpy(clip)[None]).item() for clip in clips]
    standard_error = f"{statistics.stdev(scores) / len(scores) ** 0.5:.2f}" if len(scores) > 1 else ""
    np.random.seed(0)  # PLCMOS draws its raters from NumPy's global generator
    second_mos = statistics.mean(plcmos.run(clip, sr=RATE)["plcmos"] for clip in clips)
    cells = (folder.name, len(clips), wer, cer, f"{statistics.mean(scores):.2f}", standard_error, f"{second_mos:.2f}")
    return f"| {' | '.join(map(str, cells))} |"


if __name__ == "__main__":
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    print("| Speech | Clips | WER % | CER % | MOS | Its standard error | PLCMOS |\n|---|---|---|---|---|---|---|")
    for name in sys.argv[2:]:
        print(table_row(Path(name).resolve(), sys.argv[1]), flush=True)
