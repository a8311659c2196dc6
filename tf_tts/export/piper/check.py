"""Running an export as Piper would, before it is published."""

import difflib

import numpy as np
import onnxruntime
import tensorflow as tf

from tf_tts.errors import UserError
from tf_tts.export.piper.graph import NOISE_FRAMES
from tf_tts.export.piper.spelling import Spelling, espeak_language
from tf_tts.export.piper.symbols import SymbolMapper
from tf_tts.packs.card import ModelCard
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speech import join
from tf_tts.text.config import TextConfig
from tf_tts.text.front_end import Segment
from tf_tts.text.symbols import is_letter

_LEAST_AGREEMENT = 0.8  # of the symbols; espeak-ng and our dictionary differ in a few vowels
_LENGTH_SCALES = (1.0, 2.0)
_TOLERANCE = 0.05  # relative, of the spectra
_REMEDY = "It was not published. Check that the run's weights are finite, or try --vocoder=source_filter."


def _probe(text: TextConfig, spelling: Spelling) -> str:
    if not spelling.espeak_voice:
        return "".join([each for each in text.symbols if len(each) == 1 and is_letter(each)][:8])
    return "The judge chose a boat." if text.settings.units == "phonemes" else "12, 345."


def _spectra(audio: np.ndarray, hop: int) -> np.ndarray:
    """Rounding shifts the phase of high harmonics, which no ear hears."""
    return np.abs(np.fft.rfft(audio.reshape(-1, hop)[: NOISE_FRAMES // 2] * np.hanning(hop)))


def check_export(path: str, engine: Engine, card: ModelCard, spelling: Spelling, symbols: SymbolMapper) -> None:
    """It must read a text much as the voice does, and sound as the voice does at two speeds."""
    assert card.text
    probe = _probe(card.text, spelling)
    sent = spelling.ids(spelling.sent_for(probe, espeak_language(card.text)))
    ids = symbols(tf.constant(sent)).numpy()
    if difflib.SequenceMatcher(None, ids.tolist(), engine.front_end.ids(probe).tolist()).ratio() < _LEAST_AGREEMENT:
        raise UserError(
            f"The export reads {probe!r} otherwise than the voice, so it was not published. Upgrade espeak-ng."
        )
    names = card.speakers.names if len(card.speakers.names) > 1 else ()
    inputs = {"input": [sent], "input_lengths": [len(sent)]} | ({"sid": [len(names) - 1]} if names else {})
    all_found = _run(path, {name: np.array(value, np.int64) for name, value in inputs.items()})
    for scale, found in zip(_LENGTH_SCALES, all_found, strict=True):
        options = SynthesisOptions(speaking_rate=1 / scale, speaker=names[-1] if names else None)
        expected = join(engine.speak([Segment(probe, ids)], options)).audio
        if found.shape == expected.shape:
            ours, theirs = (_spectra(audio, card.audio.hop_size) for audio in (expected, found))
            if np.linalg.norm(theirs - ours) <= _TOLERANCE * np.linalg.norm(ours):
                continue
        raise UserError(f"In ONNX Runtime, the export gave other audio than the voice. {_REMEDY}")


def _run(path: str, inputs: dict[str, np.ndarray]) -> list[np.ndarray]:
    """The audio at each length scale."""
    try:
        session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
        feeds = (inputs | {"scales": np.array([0, scale, 0], np.float32)} for scale in _LENGTH_SCALES)
        return [session.run(None, feed)[0].ravel() for feed in feeds]
    except Exception as error:  # ONNX Runtime's errors have no other class in common
        raise UserError(f"ONNX Runtime cannot run the export ({error!s:.300}). {_REMEDY}") from error
