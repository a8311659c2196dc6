"""Short ways to the models at a name or a path."""

import atexit
import dataclasses
import functools
import json
import shutil
import tempfile
from pathlib import Path

from tf_tts import loading
from tf_tts.models.stored import load, typed_card
from tf_tts.packs.card import Role
from tf_tts.packs.finding import VoiceChoice, default_vocoder, find_all
from tf_tts.packs.installed import BUILT_IN

AMERICAN_VOICES = ("kore", "heart", "sarah", "michael", "eric", "puck")
BRITISH_VOICES = ("emma", "isabella", "lily", "george", "daniel", "fable")
MAIN_VOICES = AMERICAN_VOICES + BRITISH_VOICES  # the speakers of one model
SINGLE_VOICES = ("bundled", "john", "ljspeech")
BUILT_IN_VOICES = MAIN_VOICES + SINGLE_VOICES


def _pack(path, model=None):
    return next(pack for pack in find_all(path, Role.VOICE, "") if model in (None, pack.card.model))


def read_card(path):
    return typed_card(_pack(path))


def read_model(path, model=None):
    return load(_pack(path, model))


def read_weights(path, checkpoint="latest"):
    return dict(dataclasses.replace(_pack(path), checkpoint=checkpoint).open_weights())


def vocoder_of(voice):
    """The one that a `StoredModel` names."""
    return load(default_vocoder(voice.card))


def engine_of(name=None):
    return loading.load_engine(VoiceChoice(name).find(loading.can_run))


@functools.cache
def without_graphs(folder="voice/bundled"):
    """A copy of a built-in pack that only TensorFlow can run."""
    atexit.register(shutil.rmtree, copy := Path(tempfile.mkdtemp()))
    shutil.copytree(BUILT_IN / folder, copy, ignore=shutil.ignore_patterns("*.tflite"), dirs_exist_ok=True)
    card = json.loads((copy / "model.json").read_text())
    del card["graphs"]
    (copy / "model.json").write_text(json.dumps(card))
    return copy
