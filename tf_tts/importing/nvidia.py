"""From one of NVIDIA's files to a model in a run."""

import logging

import numpy as np

from tf_tts.audio.settings import PRESETS
from tf_tts.errors import UserError
from tf_tts.importing.tacotron2 import convert_tacotron2
from tf_tts.importing.tensors import Tensors, Weights
from tf_tts.importing.torch_file import read_checkpoint
from tf_tts.importing.waveglow import convert_waveglow
from tf_tts.models.catalog import CATALOG, new_card
from tf_tts.models.stored import StoredModel
from tf_tts.packs.card import ModelCard
from tf_tts.packs.pack import packs_at
from tf_tts.store import storage
from tf_tts.text.config import TextConfig
from tf_tts.text.settings import TextSettings
from tf_tts.text.symbols import ENGLISH, NVIDIA_SYMBOLS

log = logging.getLogger(__name__)

_AUDIO = PRESETS["22k"]  # the files do not say, and this is what NVIDIA's code uses
_TEXT = TextConfig(TextSettings(units="letters", style="nvidia"), ENGLISH, NVIDIA_SYMBOLS, b"")


def import_file(source: str, run_dir: str) -> None:
    """Makes `run_dir` a run or, if it already is one, adds the model that it lacks."""
    for path in (source, run_dir):
        storage.require_support(path)
    if storage.isdir(source):
        raise UserError(f"--source={source} is a folder. Name the checkpoint file.")
    card, weights = _convert(source)
    _check(card, weights, source)
    folder = _place(card, run_dir)
    StoredModel(card, weights).write(folder)
    log.info("Imported %s, %s values, into %s.", card.model, f"{sum(w.size for w in weights.values()):,}", folder)


def _convert(source: str) -> tuple[ModelCard, Weights]:
    checkpoint = read_checkpoint(storage.read_bytes(source), source)
    tensors = Tensors(checkpoint.tensors)
    try:
        if "embedding.weight" in tensors:
            voice, weights = convert_tacotron2(tensors)
            card = new_card("tacotron2", voice, _AUDIO, _TEXT)
        elif "upsample.weight" in tensors:
            old = checkpoint.origin.startswith("glow_old.")
            vocoder, weights = convert_waveglow(tensors, _AUDIO.hop_size, alternate_halves=old)
            card = new_card("waveglow", vocoder, _AUDIO)
        else:
            raise _foreign(source, "it has neither an embedding.weight nor an upsample.weight")
    except KeyError as error:
        raise _foreign(source, f"it lacks {error.args[0]}") from error
    except (ValueError, IndexError) as error:
        raise _foreign(source, f"its sizes do not fit together ({error})") from error
    if unused := tensors.unused():
        raise _foreign(source, f"it has other parts too, such as {unused[0]}")
    ones = np.ones(_AUDIO.mel_bins, np.float32)
    return card, weights | {"mel_statistics/mean": 0 * ones, "mel_statistics/deviation": ones}


def _foreign(source: str, reason: str) -> UserError:
    return UserError(f"{source} is not NVIDIA's Tacotron 2 or WaveGlow: {reason}. Only those can be imported.")


def _check(card: ModelCard, weights: Weights, source: str) -> None:
    for name, variable in CATALOG[card.model].build(card).named_weights().items():
        if weights[name].shape != variable.shape:
            shapes = f"{list(weights[name].shape)}, not {list(variable.shape)}"
            raise _foreign(source, f"with 80 mels and 148 symbols, its {name} is {shapes}")
        if not np.isfinite(weights[name]).all():
            raise UserError(f"{source} has weights that are not finite, in {name}. Import an earlier checkpoint.")


def _place(card: ModelCard, run_dir: str) -> str:
    if not ModelCard.exists(run_dir):
        if storage.exists(run_dir) and (not storage.isdir(run_dir) or storage.names_in(run_dir)):
            raise UserError(f"--run_dir={run_dir} is taken, and is not a run. Name a new or empty folder.")
        return run_dir
    held = [pack.card for pack in packs_at(run_dir)]
    for each in held:
        if each.role is card.role:
            raise UserError(f"--run_dir={run_dir} already holds a {each.model}. Name a new folder.")
    if differences := list(held[0].audio.differences(card.audio)):
        raise UserError(f"--run_dir={run_dir} has other audio settings: {', '.join(differences)}. Name a new folder.")
    return storage.join(run_dir, card.model)
