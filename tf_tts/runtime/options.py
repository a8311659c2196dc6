"""What a request may choose."""

import dataclasses
import os
import reprlib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from tf_tts.errors import UserError
from tf_tts.settings import Settings, setting
from tf_tts.text.settings import TEXT_FORMATS, date_order_setting

STANDARD_OUTPUT = "-"
CAP_SECONDS, CAP_SECONDS_A_SYMBOL = 1.0, 0.2  # about three times as slow as people talk
MAX_SEED, MAX_SIGMA, MAX_SENTENCE_PAUSE = 2**31 - 1, 10, 10
MAX_SEMITONES, VOLUMES, RATES = 12, (-60, 20), (0.25, 4)
NAMING_FILES = ("reference", "dialogue_voice")  # the options that a server's clients may not give


def require_type(name: str, value: Any, kinds: type | tuple[type, ...], wanted: str) -> None:
    """For an argument that a Python caller gave."""
    if not isinstance(value, kinds):
        raise UserError(f"{name}={reprlib.repr(value)} must be {wanted}.")


@dataclasses.dataclass(frozen=True)
class SynthesisOptions(Settings):
    """None leaves the choice to the voice or the vocoder."""

    seed: int = setting(0, "The same seed gives the same audio.", low=0, high=MAX_SEED)
    speaker: str | None = setting(None, "Who speaks, in a voice that has several; by default, the first.")
    reference: Any = setting(None, "A clip of someone to sound like, or a list of clips.")
    dialogue_voice: str | None = setting(None, "A second voice or speaker, for what is in quotation marks.")
    speaking_rate: float = setting(
        1.0, "How fast to speak, at the same pitch; 2 is twice as fast.", low=RATES[0], high=RATES[1]
    )
    sentence_pause: float = setting(0.25, "Seconds of silence between two sentences.", low=0, high=MAX_SENTENCE_PAUSE)
    prenet_dropout: float | None = setting(None, "Prenet dropout; by default, the voice's own.", low=0, high=0.95)
    stop_threshold: float = setting(0.5, "Stop above this probability; 1 runs to the cap.", low=0, high=1)
    max_frames: int | None = setting(
        None, "Cap on each sentence's frames; by default it grows with the text.", low=1, high=20000
    )
    attention_window: int | None = setting(
        None, "Attend only this many symbols past the last peak, and a third as many back; 0 for all.", low=0, high=1000
    )
    split_sentences: bool = setting(True, "Decode each sentence apart; otherwise, up to 1,000 bytes at once.")
    sigma: float | None = setting(
        None, "Deviation of WaveGlow's noise; by default, the vocoder's own.", low=0, high=MAX_SIGMA
    )
    denoise: float | None = setting(None, "Strength of WaveGlow's denoiser; by default, the vocoder's own.", low=0)
    pitch: float = setting(0.0, "Semitones higher, or lower if negative.", low=-MAX_SEMITONES, high=MAX_SEMITONES)
    volume: float = setting(0.0, "Decibels louder, or softer if negative.", low=VOLUMES[0], high=VOLUMES[1])
    sample_rate: int | None = setting(None, "In hertz; by default, the voice's own.", low=8000, high=48_000)
    date_order: str = date_order_setting()
    text_format: str | None = setting(None, "By default, a file's extension tells.", choices=TEXT_FORMATS)

    @classmethod
    def from_keywords(cls, given: Mapping[str, Any]) -> "SynthesisOptions":
        names = [field.name for field in dataclasses.fields(cls)]
        if unknown := sorted(set(given) - set(names)):
            raise UserError(f"There is no option named {unknown[0]}. Choose from: {', '.join(names)}.")
        return cls(**given)

    def check(self) -> None:
        if self.references and self.speaker is not None:
            self.refuse("speaker", "cannot go with --reference; give one of them")
        if self.dialogue_voice == "":  # most often a shell variable that was not set
            self.refuse("dialogue_voice", "is empty; name a voice, or leave it out")

    def for_another_voice(self, *, shifts: bool) -> "SynthesisOptions":
        """Without those that belong to one kind of model, or to one voice's speakers."""
        shared = ("seed", "speaking_rate", "sentence_pause", "split_sentences", "volume", "date_order")
        return SynthesisOptions(**{name: getattr(self, name) for name in shared}, pitch=self.pitch * shifts)

    @property
    def runs_to_cap(self) -> bool:
        """On purpose, so that a sentence which does has not failed."""
        return self.stop_threshold == 1

    @property
    def pitch_ratio(self) -> np.float32:
        return np.float32(2 ** (self.pitch / 12))

    @property
    def references(self) -> list[Path]:
        if self.reference is None:
            return []
        several = isinstance(self.reference, Collection) and not isinstance(self.reference, str | bytes)
        paths = list(self.reference) if several else [self.reference]
        for path in paths:
            require_type("reference", path, (str, os.PathLike), "a clip's path, or a list of them")
        return [Path(path) for path in paths]
