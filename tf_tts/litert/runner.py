"""Speaking with a LiteRT export. It needs NumPy and ai-edge-litert, and no TensorFlow."""

import json
import logging
import math
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from tf_tts.audio.settings import AudioSettings
from tf_tts.errors import UserError, import_extra
from tf_tts.inference.options import CAP_SECONDS, CAP_SECONDS_A_SYMBOL, SynthesisOptions
from tf_tts.text.lexicon import LEXICON
from tf_tts.text.reader import Piece, Reader, with_pauses
from tf_tts.text.reading import Reading

log = logging.getLogger(__name__)

CARD, FORMAT_VERSION = "litert.json", 1
Arrays = dict[str, np.ndarray]


def _load(path: Path) -> Callable[..., Arrays]:
    litert = import_extra("ai_edge_litert.interpreter", "litert", "A LiteRT export")
    interpreter = litert.Interpreter(str(path), num_threads=os.cpu_count())
    return interpreter.get_signature_runner()


class Runner:
    def __init__(self, folder: Path) -> None:
        """`folder` is an export, or holds numbered ones, of which it takes the newest."""
        numbered = [path.parent for path in folder.glob(f"*/{CARD}") if path.parent.name.isdecimal()]
        folder = max(numbered, key=lambda path: int(path.name), default=folder)
        try:
            self.card = card = json.loads((folder / CARD).read_bytes())
            if card["format_version"] > FORMAT_VERSION:
                raise UserError(f"{folder} has a newer format than this release reads. Upgrade tf_tts.")
            self.audio = AudioSettings.from_json(card["audio"])
            self.read = Reader(Reading.from_json(card["reading"], (folder / LEXICON).read_bytes))
            names = ["encoder", "decoder", "postnet", "waveform", *(["flows"] if card["vocoder"] == "waveglow" else [])]
            self.models = {name: _load(folder / f"{name}.tflite") for name in names}
        except (OSError, ValueError, KeyError) as error:
            raise UserError(f"{folder} is not a whole LiteRT export ({error}). Export with --format=litert.") from error

    def speak(self, text: str, speaker: str | None = None, seed: int = 0) -> Iterator[np.ndarray]:
        """Float32 samples, for each sentence and each pause."""
        script, chance = self.read(text), np.random.default_rng(seed)
        script.warn()
        for part in with_pauses(script.parts, SynthesisOptions().sentence_pause):
            if isinstance(part, Piece):
                yield self.vocode(self.decode(part.ids, speaker, chance), chance)
            else:
                yield np.zeros(round(part * self.audio.frames_per_second) * self.audio.hop_size, np.float32)

    def decode(self, ids: np.ndarray, speaker: str | None, chance: np.random.Generator, frames: int = 0) -> Arrays:
        """Symbol ids [N] to `mel` [T, mels] and perhaps `linear`. `frames` overrides the stop and the cap."""
        card, speakers = self.card, self.card["speakers"]
        if speaker is not None and speaker not in speakers:
            raise UserError(
                f"This voice has no speaker named {speaker!r}. It has: {', '.join(speakers) or 'only one'}."
            )
        who = {"speaker": np.array(speakers[speaker or next(iter(speakers))], np.float32)} if speakers else {}
        carried, made, rate = self.models["encoder"](ids=ids, **who), [], card["prenet_dropout"]
        cap = frames or int((CAP_SECONDS + CAP_SECONDS_A_SYMBOL * len(ids)) * self.audio.frames_per_second)
        for _ in range(math.ceil(cap / card["reduction"])):
            keep = (chance.random(card["prenet_units"]) >= rate) / np.float32(1 - rate)
            outputs = self.models["decoder"](keep=keep.astype(np.float32), **carried)
            carried |= {name: value for name, value in outputs.items() if name in carried}
            made.append(outputs["frames"])
            if not frames and outputs["stop"][0] > 0.5 and outputs["alignment"].argmax() >= len(ids) // 2:
                break
        else:
            if not frames:
                log.warning("Reached the cap of %d frames without stopping.", cap)
        return self.models["postnet"](frames=np.concatenate(made)[:cap])

    def vocode(self, spectra: Arrays, chance: np.random.Generator) -> np.ndarray:
        mel, sigma = spectra["mel"], self.card["sigma"]
        if self.card["vocoder"] == "griffin_lim":
            phase = chance.uniform(0, 2 * np.pi, (len(mel) + 1, self.audio.fft_bins)).astype(np.float32)
            inputs = {"phase": phase, **spectra}
        else:
            noise = chance.normal(0, 1 if sigma is None else sigma, len(mel) * self.audio.hop_size).astype(np.float32)
            inputs = {"mel": mel, "noise": noise}
            if "flows" in self.models:
                inputs = {"mel": mel, **self.models["flows"](**inputs)}
        return np.clip(np.nan_to_num(self.models["waveform"](**inputs)["audio"]), -1, 1)
