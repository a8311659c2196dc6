"""Saying a clip's transcript whole, to compare it with the recording."""

from typing import NamedTuple

import numpy as np

from tf_tts.runtime.engine import Engine
from tf_tts.runtime.frames import Frames, at_speaking_rate
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.protocols import Timing
from tf_tts.runtime.vocoding import vocode_frames

_DEFAULTS = SynthesisOptions()


class Spoken(NamedTuple):
    mel: np.ndarray  # [T, mels]
    audio: np.ndarray
    sounds: np.ndarray  # bool [N]: which symbols are sounds
    timing: Timing


def say_transcript(engine: Engine, text: str, speaker: str, options: SynthesisOptions = _DEFAULTS) -> Spoken | None:
    """Free-running, with no normalising, splitting or second tries. None if the voice can read none of it."""
    ids = engine.front_end.ids(text)
    sounds = np.array([engine.front_end.sounds_in(symbol) for symbol in ids[:, None]], bool)
    if not sounds.any():
        return None
    sentence = engine.acoustic(ids, engine.speakers.vector_for_clip(speaker), options)
    frames = Frames.joined(at_speaking_rate(sentence, options.speaking_rate))
    return Spoken(frames.mel, vocode_frames(engine.vocoder, frames, options), sounds, sentence.timing())
