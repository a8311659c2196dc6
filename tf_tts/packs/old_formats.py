"""What earlier releases stored, as today's cards in JSON. No other module knows those formats."""

from collections.abc import Callable
from typing import Any

from tf_tts.packs.names import GRIFFIN_LIM
from tf_tts.text.lexicon import CMUDICT, CMUDICT_ID

Json = dict[str, Any]
LITERT_VERSION = 2  # the last that had a litert.json
FIRST_BUNDLED_ENCODER = "b95a475075a43e89ec23ec4907ace7f7d1e33143fb84cc315f01a0f189762e55"  # its digest, in 0.1.0


def from_model_json_1(card: Json, read_dictionary: Callable[[], bytes]) -> Json:
    if not card.get("reading"):
        return card | {"role": "encoder" if card["model"] == "speaker_encoder" else "vocoder"}
    reading, vocoder = _reading(card["reading"], read_dictionary), card["settings"].get("vocoder", GRIFFIN_LIM)
    return card | {"role": "voice", "reading": reading, "vocoder": vocoder}


def from_litert_json(card: Json, read_dictionary: Callable[[], bytes]) -> list[Json]:
    """It described the voice, its vocoder and any speaker encoder, whose graphs all lie in one folder."""
    if "stages" not in card:
        card = _unstated_in_litert_json_1(card["vocoder"]) | card
    shared, encoder = {"settings": {}, "audio": card["audio"]}, card["speaker_encoder"]
    voice = {
        "model": "duration" if card.get("decoder_reach") is not None else "tacotron2",
        "role": "voice",
        "reading": _reading(card["reading"], read_dictionary),
        "speakers": {"names": list(card["speakers"]), "earlier": encoder["trained_on"] if encoder else 0},
        "graphs": _voice_graphs(card) | {"speaker_vectors": card["speakers"]},
    }
    cards = [voice, {"model": card["vocoder"], "role": "vocoder", "graphs": _vocoder_graphs(card)}]
    if encoder:
        graphs = {"runner": "embedder", "parts": ["speaker_encoder"], "spec": {"sample_rate": encoder["sample_rate"]}}
        cards.append({"model": "speaker_encoder", "role": "encoder", "graphs": graphs})
    return [shared | each for each in cards]


def _reading(reading: Json, read_dictionary: Callable[[], bytes]) -> Json:
    """No id of the dictionary was stored, so its bytes tell."""
    has_one = reading["settings"].get("units") == "phonemes"
    is_cmu = has_one and (reading.get("uses_package_dictionary") or read_dictionary() == CMUDICT.read_bytes())
    return reading | {"dictionary": CMUDICT_ID if is_cmu else None}


def _unstated_in_litert_json_1(vocoder: str) -> Json:
    """That version does not say how far its models see, so it streams by sentence."""
    return {
        "postnet_reach": None,
        "window_input": None,
        "speaker_encoder": None,
        "stages": [["flows"], ["waveform"]] if vocoder == "waveglow" else [["waveform"]],
        "vocoder_reach": None,
        "draws": "phase" if vocoder == GRIFFIN_LIM else "noise",
        "denoises": False,
    }


def _voice_graphs(card: Json) -> Json:
    if (reach := card.get("decoder_reach")) is not None:
        return {"runner": "duration", "parts": ["encoder", "decoder"], "spec": {"reach": reach}}
    # The encoder gives the voice's own window as one of its outputs, which `window_input` names.
    names = ("reduction", "prenet_units", "prenet_dropout", "postnet_reach", "window_input")
    return {"runner": "autoregressive", "parts": ["encoder", "decoder", "postnet"], "spec": {n: card[n] for n in names}}


def _vocoder_graphs(card: Json) -> Json:
    """A stage listed variants, of which the first whose inputs were at hand ran. In one list, they do the same."""
    spec = {"reach": card["vocoder_reach"], "shifts": card.get("shifts", False)}
    spec |= {name: card[name] for name in ("draws", "sigma", "denoises")} | (card.get("pitched") or {})
    parts = [name for stage in card["stages"] for name in stage]
    return {"runner": "pitched" if card.get("pitched") else "chained", "parts": parts, "spec": spec}
