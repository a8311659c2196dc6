"""From a pack's card and graphs to the runtime's parts."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import numpy as np

from tf_tts.backends.litert.model import Model, load, shared, vocoder_window
from tf_tts.errors import UserError
from tf_tts.packs.card import Graphs
from tf_tts.packs.files import CARD
from tf_tts.packs.pack import Pack, naming_damage
from tf_tts.packs.typed_json import typed
from tf_tts.runtime.decoding import Autoregressive, DecoderSpec, Steps
from tf_tts.runtime.duration import DurationBased
from tf_tts.runtime.embedder import Embedder
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.frames import Arrays, Function
from tf_tts.runtime.pitched import PitchedSpec, PitchedVocoder
from tf_tts.runtime.protocols import Acoustic, Vocoder
from tf_tts.runtime.speakers import SpeakerTable
from tf_tts.runtime.vocoding import BackendVocoder, VocoderSpec
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.text.questions import QuestionMarks

T = TypeVar("T")
Parts = Mapping[str, Model]
Runner = Callable[[Pack, Graphs, Parts], T]


def make_engine(voice: Pack, vocoder: Vocoder) -> Engine:
    card, encoder = voice.card, voice.encoder
    assert card.text and card.graphs
    vectors = {name: np.array(vector, np.float32) for name, vector in card.graphs.speaker_vectors.items()}
    only, text = voice.speaker.name if voice.speaker else None, card.text
    acoustic = _run(voice, _ACOUSTICS)
    analyser = load(voice.files, "analyser") if voice.files and "analyser" in card.graphs.parts else None
    speakers = SpeakerTable(
        vectors, lambda: make_embedder(encoder) if encoder else None, card.speakers.trained_on, only, analyser
    )
    front_end = shared((voice.path, text.language, *text.pronunciations.items()), lambda: TextFrontEnd(text))
    return Engine(front_end, speakers, acoustic, vocoder)


def make_vocoder(pack: Pack) -> Vocoder:
    return _run(pack, _VOCODERS)


def make_embedder(pack: Pack) -> Embedder:
    return _run(pack, _EMBEDDERS)


def _run(pack: Pack, runners: Mapping[str, Runner[T]]) -> T:
    assert pack.files
    pack.require_no_step()
    if not (graphs := pack.card.graphs) or graphs.runner not in runners:
        raise UserError(f"{pack.path} has no graphs that this release can run. Upgrade tf_tts, or export it again.")
    with naming_damage(pack.files, CARD):
        return runners[graphs.runner](pack, graphs, {name: load(pack.files, name) for name in graphs.parts})


def _spec(kind: type[T], graphs: Graphs, **more: Any) -> T:
    return typed(kind, {name: value for name, value in graphs.spec.items() if name in kind.__annotations__} | more)


class _Stepper:
    """A `DecoderBackend`. The encoder gives `memory_*` and the first `state_*`, and each step gives the next state."""

    stride = 1

    def __init__(self, parts: Parts, window_input: str, defaults: Mapping[str, float]) -> None:
        self._encoder, self._decoder, self._postnet = parts["encoder"], parts["decoder"], parts["postnet"]
        self._window_input, self._own_window = window_input, defaults.get(window_input)

    def encode(self, ids: np.ndarray, speaker: np.ndarray, window: int | None) -> Arrays:
        state, size = self._encoder({"ids": ids, "speaker": speaker}), self._own_window if window is None else window
        return state if size is None else state | {self._window_input: np.array(size, np.int32)}

    def step(self, state: Arrays, prenet_factors: np.ndarray) -> tuple[Arrays, Steps]:
        outputs = self._decoder(state | {"keep": prenet_factors[0]})
        return state | outputs, Steps(outputs["frames"], outputs["stop"], outputs["alignment"][None])

    def postnet(self, frames: np.ndarray) -> Arrays:
        return self._postnet({"frames": frames})


def _autoregressive(pack: Pack, graphs: Graphs, parts: Parts) -> Acoustic:
    assert pack.card.text
    window_input = graphs.spec.get("window_input", "window")
    spec = _spec(DecoderSpec, graphs, takes_window=window_input is not None)
    return Autoregressive(_Stepper(parts, window_input, graphs.defaults), spec, pack.card.audio, pack.card.text.symbols)


def _duration(pack: Pack, graphs: Graphs, parts: Parts) -> Acoustic:
    assert pack.card.text
    questions = QuestionMarks(pack.card.text) if graphs.spec.get("takes_cues") else None
    return DurationBased(parts, typed(int, graphs.spec["reach"]), pack.card.audio, questions)


def _in_turn(pack: Pack, graphs: Graphs, parts: Iterable[Model]) -> Function:
    """Each part runs if its inputs are at hand and its outputs are not. One of them must give `audio`."""
    defaults = {name: np.array(value, np.float32) for name, value in graphs.defaults.items()}

    def run(given: Arrays) -> Arrays:
        arrays = defaults | given
        for part in parts:
            if arrays.keys() >= set(part.inputs) and arrays.keys().isdisjoint(part.outputs):
                arrays |= part(arrays)
        if "audio" not in arrays:
            raise UserError(f"The vocoder in {pack.path} takes only its own voice's spectra. Export it again.")
        return arrays

    return run


def _pitched(pack: Pack, graphs: Graphs, parts: Parts) -> Vocoder:
    """WaveGlow's flows are a part of their own, so that only they are quantised."""
    waveform = _in_turn(pack, graphs, [parts["flows"], parts["waveform"]]) if "flows" in parts else parts["waveform"]
    specs = _spec(VocoderSpec, graphs), _spec(PitchedSpec, graphs)
    return PitchedVocoder({**parts, "waveform": waveform}, *specs, pack.card.audio, vocoder_window())


def _chained(pack: Pack, graphs: Graphs, parts: Parts) -> Vocoder:
    run = _in_turn(pack, graphs, parts.values())
    return BackendVocoder(lambda given: run(given)["audio"], _spec(VocoderSpec, graphs), pack.card.audio)


def _embedder(pack: Pack, graphs: Graphs, parts: Parts) -> Embedder:
    return Embedder(typed(int, graphs.spec["sample_rate"]), parts["speaker_encoder"])


_ACOUSTICS: dict[str, Runner[Acoustic]] = {"autoregressive": _autoregressive, "duration": _duration}
_VOCODERS: dict[str, Runner[Vocoder]] = {"pitched": _pitched, "chained": _chained}
_EMBEDDERS: dict[str, Runner[Embedder]] = {"embedder": _embedder}
