"""Writes a built-in pack, or one under voices/, with its LiteRT graphs and with kernels in half precision.

python -m tools.build.make_pack FOLDER RUN    from a run; the folder keeps its notice, description and language
python -m tools.build.make_pack FOLDER        from its own weights
python -m tools.build.make_pack               every pack from its own weights; run this when a graph changes
"""

import dataclasses
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from tf_tts.export.litert import write_pack
from tf_tts.models.stored import load
from tf_tts.packs.card import NamedVoice, Role
from tf_tts.packs.dictionary import LEXICON
from tf_tts.packs.files import CARD
from tf_tts.packs.installed import BUILT_IN
from tf_tts.packs.names import DEFAULT_VOICES, MULTILINGUAL_MODEL
from tf_tts.packs.pack import packs_at
from tf_tts.store.weights import halved
from tf_tts.text.lexicon import CMUDICT_NOTICE
from tools.build.float16_kernels import with_float16_kernels
from tools.build.int8_layers import with_int8_layers
from tools.build.kokoro.voices import OTHER_LANGUAGES, TeacherVoice
from tools.build.kokoro.voices import VOICES as TEACHER_VOICES
from tools.build.mixed_speakers import BORROWED, with_mixed_speakers

VOICES = Path(__file__).parents[2] / "voices"
# The default voice's encoder stays exact, since any error in a pitch adds up in the pulses' phase.
# The cloning and multilingual ones cannot, or the wheel and the packs would be too large.
_INT8_GRAPHS = {
    "english": ["decoder"],
    MULTILINGUAL_MODEL: ["encoder", "decoder"],
    "source_filter-22k": ["waveform"],
    "cloning": ["encoder", "decoder", "analyser"],
}

_DEFAULT_PACKS = ("english", "source_filter-22k")  # float16 kernels would cost each of their interpreters 10 MB


def _named(teachers: Iterable[TeacherVoice]) -> dict[str, NamedVoice]:
    return {each.name: NamedVoice(each.language, each.gender, each.description) for each in teachers}


_NAMED_VOICES = {
    "english": _named(sorted(TEACHER_VOICES, key=lambda voice: voice.name not in DEFAULT_VOICES)),  # a server's first
    MULTILINGUAL_MODEL: _named(OTHER_LANGUAGES)
    | {name: each.voice for name, each in BORROWED.items()}
    | {
        "kerstin": NamedVoice(
            "de-DE", "female", "A German woman. Learned from her recordings, and a third from synthetic speech."
        )
    },
}


def make_pack(folder: Path, source: Path) -> None:
    model = with_mixed_speakers(load(packs_at(str(source))[0]))
    # The graphs must hold the same rounded values as the weights.
    weights = {name: halved(value).astype(np.float32) for name, value in model.weights.items()}
    model = dataclasses.replace(model, weights=weights, pack=None)
    for earlier in packs_at(str(folder))[:1]:
        card = dataclasses.replace(model.card, description=earlier.card.description, gender=earlier.card.gender)
        if card.text and earlier.card.text:  # a corpus seldom states its region
            card = dataclasses.replace(card, text=dataclasses.replace(card.text, language=earlier.card.text.language))
        model = dataclasses.replace(model, card=card)
    named = _NAMED_VOICES.get(folder.name, {})
    voices = {name: voice for name, voice in named.items() if name in model.card.speakers.names}
    model = dataclasses.replace(model, card=dataclasses.replace(model.card, voices=voices))
    if model.card.role is Role.ENCODER:  # those folders are this machine's, and a warm start would inherit them
        settings = dataclasses.replace(model.card.settings, noise_dir="", impulse_dir="")
        model = dataclasses.replace(model, card=dataclasses.replace(model.card, settings=settings))
    write_pack(str(folder), model, half=True)
    for graph in (folder / f"{part}.tflite" for part in _INT8_GRAPHS.get(folder.name, ())):
        graph.write_bytes(with_int8_layers(graph.read_bytes()))
    for graph in () if folder.name in _DEFAULT_PACKS else folder.glob("*.tflite"):
        graph.write_bytes(with_float16_kernels(graph.read_bytes()))
    if model.card.text and model.card.text.dictionary_id:  # the package has that one
        for name in (LEXICON, CMUDICT_NOTICE.name):
            (folder / name).unlink()


if __name__ == "__main__":
    every = [card.parent for card in (*BUILT_IN.glob(f"*/*/{CARD}"), *VOICES.glob(f"*/{CARD}"))]
    for each in map(Path, sys.argv[1:2] or every):
        make_pack(each, Path(sys.argv[2]) if sys.argv[2:] else each)
