"""All that the runtime knows of models."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from tf_tts.audio.settings import AudioSettings
from tf_tts.runtime.frames import Frames
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.text.front_end import NO_CUES, Cues


class Timing(NamedTuple):
    symbol_starts: np.ndarray  # the frame at which each symbol starts, up to the last that was reached
    alignment: np.ndarray  # [steps, symbols], for plots and `Speech.alignments`
    truncated: bool  # whether the sentence was cut off at its cap
    dropped: tuple[int, ...] = ()  # the first symbol of each word that got no time in any try


class SentenceStream(Protocol):
    def __iter__(self) -> Iterator[Frames]:
        """Its frames, a block at a time."""

    def timing(self) -> Timing:
        """Known once the last block has been given."""


class TimedSentence:
    """A `SentenceStream` whose timing is known before its frames are read."""

    def __init__(self, blocks: Iterable[Frames], timing: Timing) -> None:
        self._blocks, self._timing = blocks, timing

    def __iter__(self) -> Iterator[Frames]:
        return iter(self._blocks)

    def timing(self) -> Timing:
        return self._timing


class Acoustic(Protocol):
    takes_cues: bool  # whether it follows them

    def check(self, options: SynthesisOptions) -> None:
        """Refuses an option that this model cannot follow."""

    def __call__(
        self,
        ids: np.ndarray,
        speaker: np.ndarray,
        options: SynthesisOptions,
        lead: int | None = None,
        cues: Cues = NO_CUES,
    ) -> SentenceStream:
        """Says symbol `ids` [N] as the speaker with that vector [size].

        With a `lead`, a short first block comes early, and holds that many frames more for the vocoder to look at.
        """

    def second_try(self, options: SynthesisOptions) -> SynthesisOptions | None:
        """Other options, for a sentence that ran to its cap with these; None if it always would."""


class Vocoder(Protocol):
    audio: AudioSettings
    reach: int | None  # how many frames to either side a frame's audio depends on, or None for all
    shifts: bool  # whether it can change the pitch

    def check(self, options: SynthesisOptions) -> None:
        """Refuses an option that this model cannot follow."""

    def __call__(self, blocks: Iterable[Frames], options: SynthesisOptions) -> Iterator[Frames]:
        """From one sentence's frames, as they come, to their `mel` and `samples`."""
