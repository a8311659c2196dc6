"""Writing the graph and the files that describe it."""

import json
import logging
from typing import Any

import onnx
import tensorflow as tf
import tf2onnx

from tf_tts.audio import stft
from tf_tts.audio.formats import SYNTHETIC
from tf_tts.backends.tensorflow.duration import DurationGraph
from tf_tts.backends.tensorflow.voice import make_engine
from tf_tts.errors import UserError
from tf_tts.export.piper.check import check_export
from tf_tts.export.piper.graph import PiperGraph
from tf_tts.export.piper.spelling import PAD, START, STOP, WORD_BREAKS, Spelling, spelling_for
from tf_tts.export.piper.symbols import SymbolMapper
from tf_tts.models.stored import StoredModel
from tf_tts.packs.card import ModelCard
from tf_tts.packs.pack import NOTICE
from tf_tts.store import storage
from tf_tts.store.publishing import publish

log = logging.getLogger(__name__)

MODEL, CONFIG, TOKENS = "voice.onnx", "voice.onnx.json", "tokens.txt"
_OPSET = 15  # that of Piper's own voices, so that any runtime of those takes it


def export_piper(export_dir: str, voice: StoredModel, vocoder: StoredModel) -> str:
    """Publishes the next numbered folder of `export_dir`, and returns it."""
    card, acoustic = voice.card, voice.graph()
    if not isinstance(acoustic, DurationGraph):
        raise UserError(
            f"--format=piper takes a duration voice, not a {card.model}. Train one with --preset=duration_small."
        )
    assert card.text
    spelling, vocoder_graph = spelling_for(card.text), vocoder.graph()
    if not spelling.espeak_voice:
        log.warning("This voice reads letters, so Piper will not say its numbers. Write those in words.")
    engine, symbols = make_engine(card, acoustic, vocoder_graph.vocoder()), SymbolMapper(spelling, card.text)
    speakers = [engine.speakers.vector(name) for name in card.speakers.names or [None]]

    def write(draft: str) -> None:
        model = _converted(PiperGraph(acoustic, vocoder_graph, symbols, speakers))
        model.doc_string = SYNTHETIC
        onnx.helper.set_model_props(model, {name: str(value) for name, value in _metadata(card, spelling).items()})
        notices = dict.fromkeys(each.pack.notice for each in (voice, vocoder) if each.pack and each.pack.notice)
        texts = {
            CONFIG: json.dumps(_config(card, spelling), indent=1),
            TOKENS: "".join(f"{character} {index}\n" for index, character in enumerate(spelling.characters)),
            NOTICE: "\n".join([f"{SYNTHETIC}\n", *notices]),
        }
        for name, text in texts.items():
            storage.write_bytes(storage.join(draft, name), text.encode())
        storage.write_bytes(storage.join(draft, MODEL), model.SerializeToString())
        check_export(storage.join(draft, MODEL), engine, card, spelling, symbols)

    return publish(export_dir, write, last=[MODEL])


def _converted(graph: PiperGraph) -> onnx.ModelProto:
    logging.getLogger("tf2onnx").setLevel(logging.CRITICAL)  # what it fails at, the check reports
    with stft.by_matmul():
        return tf2onnx.convert.from_function(tf.function(graph, autograph=False), graph.inputs, _OPSET)[0]


def _config(card: ModelCard, spelling: Spelling) -> dict[str, Any]:
    """What Piper reads."""
    assert card.text
    names = card.speakers.names if len(card.speakers.names) > 1 else ()
    return {
        "audio": {"sample_rate": card.audio.sample_rate},
        "espeak": {"voice": spelling.espeak_voice or card.text.language.lower()},
        "language": {"code": card.text.language.replace("-", "_")},
        "inference": {"noise_scale": 0.0, "length_scale": 1.0, "noise_w": 0.0},
        "phoneme_type": "espeak" if spelling.espeak_voice else "text",
        "num_symbols": len(spelling.characters),
        "num_speakers": len(names) or 1,
        "speaker_id_map": {name: index for index, name in enumerate(names)},
        "phoneme_id_map": {character: [index] for index, character in enumerate(spelling.characters)},
    }


def _metadata(card: ModelCard, spelling: Spelling) -> dict[str, Any]:
    """What sherpa-onnx reads."""
    assert card.text
    shared = {"model_type": "vits", "comment": "piper", "language": card.text.language}
    shared |= {"sample_rate": str(card.audio.sample_rate), "n_speakers": str(len(card.speakers.names) or 1)}
    if spelling.espeak_voice:
        return shared | {"voice": spelling.espeak_voice, "has_espeak": 1}
    pad, start, stop = map(list(spelling.characters).index, (PAD, START, STOP))
    marks = {"blank_id": pad, "pad_id": pad, "bos_id": start, "eos_id": stop, "add_blank": 1, "use_eos_bos": 1}
    return {**shared, **marks, "frontend": "characters", "punctuation": " ".join(WORD_BREAKS.strip())}
