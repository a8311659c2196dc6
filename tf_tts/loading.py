"""Choosing a backend for each model that a request names. The voice and its vocoder may get different ones."""

import logging
import numbers
import os
from types import ModuleType

import numpy as np

from tf_tts.audio.settings import AudioSettings
from tf_tts.backends.litert import model as litert
from tf_tts.backends.litert.voice import LiteRtExport
from tf_tts.dependencies import import_tensorflow, is_installed
from tf_tts.models import parts
from tf_tts.models.stored import StoredModel, top_folder
from tf_tts.models.vocoder_names import NAMED_VOCODERS, SOURCE_FILTER, UNTRAINED_VOCODERS
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.once import once
from tf_tts.runtime.options import require_type
from tf_tts.runtime.protocols import Vocoder
from tf_tts.runtime.voice import Voice
from tf_tts.store import bundled, storage
from tf_tts.store.publishing import is_litert_export, newest_first
from tf_tts.store.storage import PathLike
from tf_tts.store.weights import require_no_step

log = logging.getLogger(__name__)

_BUNDLED_TRAINED = "waveglow"


def load_voice(
    path: PathLike | None = None,
    *,
    vocoder: PathLike | None = None,
    checkpoint: str | int = "latest",
    lexicon: PathLike | None = None,
    jit: bool = True,
) -> Voice:
    """Loads a run, a SavedModel, a LiteRT export or a bundled voice by its name; by default, "bundled".

    `vocoder` is a run, an export, "source_filter", "bundled", "harmonic" or "griffin_lim"; by default, the voice's own.
    `checkpoint` is "latest", "best" or a step. `lexicon` is a file with a word and its ARPAbet on each line.
    `jit` compiles the decoder with XLA, where TensorFlow runs it.
    """
    for name, value in (("path", path), ("vocoder", vocoder), ("lexicon", lexicon)):
        require_type(name, value, (str, os.PathLike, type(None)), "a path, as a string or a Path")
    require_type("checkpoint", checkpoint, (str, numbers.Integral), '"latest", "best" or a step')
    require_type("jit", jit, (numbers.Integral, np.bool_), "True or False")
    return Voice(load_engine(path, vocoder, checkpoint, lexicon, jit=bool(jit)))


def load_engine(
    path: PathLike | None = None,
    vocoder: PathLike | None = None,
    checkpoint: str | int = "latest",
    lexicon: PathLike | None = None,
    *,
    jit: bool = True,
) -> Engine:
    voice, chosen = _voice_and_vocoder(path, vocoder, checkpoint)
    if isinstance(voice, LiteRtExport):
        engine = voice.engine(chosen, lexicon)
    else:
        engine = _tensorflow_backend().make_engine(voice, chosen, lexicon, jit=jit)
    load = once(lambda name: load_engine(name, lexicon=lexicon, jit=jit))
    engine.other_voice = lambda wanted: load(name) if (name := bundled.voice_for(wanted)) else None
    return engine


def load_vocoder(path: PathLike | None, vocoder: PathLike | None, checkpoint: str | int) -> Vocoder:
    """The one that `load_engine` would take. One that is named alone need not fit the bundled voice."""
    if vocoder and parts.names_a_vocoder_alone(path, vocoder):
        return _trained_vocoder(vocoder, checkpoint)
    return _voice_and_vocoder(path, vocoder, checkpoint)[1]


def _voice_and_vocoder(
    path: PathLike | None, vocoder: PathLike | None, checkpoint: str | int
) -> tuple[LiteRtExport | StoredModel, Vocoder]:
    if export := find_litert_voice(path, checkpoint):
        return export, _vocoder_for(export, vocoder, checkpoint)
    if export := _find_litert_vocoder(vocoder):
        voice = parts.find_voice(path, checkpoint)
        parts.require_same_audio(export.folder, export.audio, voice.card.audio)
        return voice, export.vocoder()
    voice, stored_vocoder = parts.find_parts(path, vocoder, checkpoint)
    return voice, _tensorflow_backend().make_vocoder(voice, stored_vocoder)


def find_litert_voice(path: PathLike | None, checkpoint: str | int) -> LiteRtExport | None:
    """The export that `path` means, or None if it is for TensorFlow."""
    if folder := parts.bundled_voice(path):
        export = LiteRtExport(bundled.litert_of(folder)) if litert.is_available() else None
    else:
        export = _find_litert(os.fspath(path or ""))
    if export:
        require_no_step(export.folder, checkpoint)
    return export


def warn_of_idle_gpu(device: str, path: PathLike | None, vocoder: PathLike | None, checkpoint: str | int) -> None:
    if not device.startswith("gpu") or not find_litert_voice(path, checkpoint):
        return
    if vocoder in (None, bundled.NAME, *NAMED_VOCODERS) or _find_litert_vocoder(vocoder):
        log.warning("--device is for runs and SavedModels. LiteRT runs %s, on the CPU.", path or bundled.NAME)


def _find_litert(path: str) -> LiteRtExport | None:
    """Among versions of both kinds, the newest that this install can run decides."""
    versions = [(folder, is_litert_export(folder)) for folder in newest_first(path)]
    found = [(folder, lite) for folder, lite in versions if lite or top_folder(folder)]
    runnable = [
        (folder, lite) for folder, lite in found if (litert.is_available() if lite else is_installed("tensorflow"))
    ]
    folder, lite = (runnable or found or [(path, False)])[0]
    return LiteRtExport(folder) if lite else None


def _find_litert_vocoder(vocoder: PathLike | None) -> LiteRtExport | None:
    """The export that a --vocoder's path means."""
    if vocoder is None or vocoder in (bundled.NAME, *NAMED_VOCODERS):
        return None
    export = _find_litert(os.fspath(vocoder))
    if export and (export.vocoder_name in UNTRAINED_VOCODERS or not export.holds_vocoder):
        raise parts.no_vocoder_in(os.fspath(vocoder))
    return export


def _vocoder_for(voice: LiteRtExport, vocoder: PathLike | None, checkpoint: str | int) -> Vocoder:
    if voice.holds_vocoder and (vocoder is None or (vocoder in UNTRAINED_VOCODERS and vocoder == voice.vocoder_name)):
        return voice.vocoder()
    vocoder = vocoder or voice.vocoder_name
    if vocoder == SOURCE_FILTER:
        return LiteRtExport(bundled.litert_of(parts.source_filter_for(voice.audio))).vocoder()
    if vocoder in UNTRAINED_VOCODERS:
        return _untrained_vocoder(str(vocoder), voice.audio)
    chosen = _trained_vocoder(vocoder, parts.vocoder_checkpoint(checkpoint))
    parts.require_same_audio(vocoder, chosen.audio, voice.audio)
    return chosen


def _bundled_vocoder(name: str) -> LiteRtExport:
    return LiteRtExport(storage.join(bundled.LITERT, name))


def _untrained_vocoder(name: str, audio: AudioSettings) -> Vocoder:
    if (export := _bundled_vocoder(name)).audio == audio:
        return export.vocoder()
    import_tensorflow(f"--vocoder={name}, for an export that was not made with it,")
    from tf_tts.backends.tensorflow.vocoders import UNTRAINED

    return UNTRAINED[name](audio).vocoder()


def _trained_vocoder(vocoder: PathLike, checkpoint: str | int) -> Vocoder:
    bundled_lite = vocoder == bundled.NAME and litert.is_available()
    if export := _bundled_vocoder(_BUNDLED_TRAINED) if bundled_lite else _find_litert_vocoder(vocoder):
        require_no_step(export.folder, checkpoint)
        return export.vocoder()
    stored = parts.find_vocoder(os.fspath(vocoder), checkpoint)
    return _tensorflow_backend().make_vocoder(None, stored)


def _tensorflow_backend() -> ModuleType:
    import_tensorflow("A run or a SavedModel, unlike a LiteRT export,")
    from tf_tts.backends.tensorflow import voice

    return voice
