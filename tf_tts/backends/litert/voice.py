"""A LiteRT export as the runtime's parts."""

import contextlib
from collections.abc import Iterator, Sequence

import numpy as np

from tf_tts.audio.settings import AudioSettings
from tf_tts.backends.litert.card import read_card
from tf_tts.backends.litert.model import load, vocoder_window
from tf_tts.errors import UserError
from tf_tts.runtime.decoding import Autoregressive, DecoderSpec, Steps
from tf_tts.runtime.duration import DurationBased
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.pitched import PARTS, PitchedSpec, PitchedVocoder
from tf_tts.runtime.protocols import Acoustic, Vocoder
from tf_tts.runtime.speakers import Embedder, SpeakerTable
from tf_tts.runtime.vocoding import Arrays, BackendVocoder, VocoderSpec
from tf_tts.store.dictionary import read_text_config
from tf_tts.store.storage import PathLike


class _Stepper:
    """A `DecoderBackend`. The encoder gives `memory_*` and the first `state_*`, and each step gives the next state."""

    stride = 1

    def __init__(self, folder: str, window_input: str) -> None:
        self._encoder, self._decoder, self._postnet = (load(folder, name) for name in ("encoder", "decoder", "postnet"))
        self._window_input = window_input

    def encode(self, ids: np.ndarray, speaker: np.ndarray, window: int | None) -> Arrays:
        state = self._encoder({"ids": ids, "speaker": speaker})
        return state if window is None else state | {self._window_input: np.array(window, np.int32)}

    def step(self, state: Arrays, prenet_factors: np.ndarray) -> tuple[Arrays, Steps]:
        outputs = self._decoder(state | {"keep": prenet_factors[0]})
        return state | outputs, Steps(outputs["frames"], outputs["stop"], outputs["alignment"][None])

    def postnet(self, frames: np.ndarray) -> np.ndarray:
        spectra = self._postnet({"frames": frames})
        return np.hstack([spectra[name] for name in ("mel", "linear") if name in spectra])


class LiteRtExport:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        with self._reporting_damage():
            self._card = read_card(folder)
            self.audio, self.vocoder_name = AudioSettings.from_json(self._card["audio"]), self._card["vocoder"]
            self.holds_vocoder = bool(self._card["stages"])  # the bundled voices share theirs

    def engine(self, vocoder: Vocoder, lexicon: PathLike | None = None) -> Engine:
        card = self._card
        with self._reporting_damage():
            text = read_text_config(self.folder, card["reading"])
            acoustic = self._acoustic(text.symbols)
            vectors = {name: np.array(vector, np.float32) for name, vector in card["speakers"].items()}
            speakers = SpeakerTable(vectors, self._embedder, (card["speaker_encoder"] or {}).get("trained_on", 0))
        return Engine(text.with_lexicon(lexicon), speakers, acoustic, vocoder)

    def _acoustic(self, symbols: Sequence[str]) -> Acoustic:
        card = self._card
        if (reach := card["decoder_reach"]) is not None:
            return DurationBased(load(self.folder, "encoder"), load(self.folder, "decoder"), reach, self.audio)
        window = card["window_input"]
        spec = DecoderSpec(
            card["reduction"], card["prenet_units"], card["prenet_dropout"], card["postnet_reach"], bool(window)
        )
        return Autoregressive(_Stepper(self.folder, window), spec, self.audio, symbols)

    def vocoder(self) -> Vocoder:
        card = self._card
        with self._reporting_damage():
            spec = VocoderSpec(card["vocoder_reach"], card["draws"], card["sigma"], card["denoises"], card["shifts"])
            if card["pitched"]:
                parts = {name: load(self.folder, name) for name in PARTS}
                return PitchedVocoder(parts, spec, PitchedSpec(**card["pitched"]), self.audio, vocoder_window())
            stages = [[load(self.folder, name) for name in stage] for stage in card["stages"]]

        def run(arrays: Arrays) -> np.ndarray:
            for stage in stages:
                if not (fitting := [model for model in stage if arrays.keys() >= set(model.inputs)]):
                    raise UserError(
                        f"The vocoder in {self.folder} takes only its own voice's spectra. Export it again."
                    )
                arrays = arrays | fitting[0](arrays)
            return arrays["audio"]

        return BackendVocoder(run, spec, self.audio)

    def _embedder(self) -> Embedder | None:
        if not (encoder := self._card["speaker_encoder"]):
            return None
        model = load(self.folder, "speaker_encoder")

        def of_waveform(waveform: np.ndarray) -> tuple[np.ndarray, float]:
            outputs = model({"waveform": waveform if len(waveform) else np.zeros(1, np.float32)})
            return outputs["embedding"], float(outputs["seconds"])

        return Embedder(encoder["sample_rate"], of_waveform)

    @contextlib.contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise UserError(f"{self.folder} is not a whole LiteRT export ({error!r}). Export it again.") from error
