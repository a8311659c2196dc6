"""An `Acoustic` made of a backend that knows every symbol's frames before it makes any."""

from collections.abc import Callable, Iterator

import numpy as np

from tf_tts.audio.settings import AudioSettings
from tf_tts.errors import UserError
from tf_tts.runtime.blocks import Block, apply_in_windows
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.protocols import Timing
from tf_tts.runtime.vocoding import Arrays

_FIRST_SECONDS = 0.5  # the first audio comes soon, and lasts until the rest is made


class DurationBased:
    """`encode` takes `ids` [N] and a `speaker`, and gives `rows` [T, width] and the symbols' `ends` [N + 1].

    The first of those is a pause. `decode` takes rows, sees `reach` of them to either side, and gives `frames`.
    """

    def __init__(
        self, encode: Callable[[Arrays], Arrays], decode: Callable[[Arrays], Arrays], reach: int, audio: AudioSettings
    ) -> None:
        self._encode, self._decode, self._reach, self._audio = encode, decode, reach, audio

    def check(self, options: SynthesisOptions) -> None:
        for name in ("prenet_dropout", "stop_threshold", "attention_window"):
            if getattr(options, name) != getattr(SynthesisOptions, name):
                raise UserError(f"--{name} is for a Tacotron, and this voice predicts durations. Leave it out.")

    def second_try(self, options: SynthesisOptions) -> None:
        return None

    def __call__(
        self, ids: np.ndarray, speaker: np.ndarray, options: SynthesisOptions, lead: int | None = None
    ) -> "_Sentence":
        encoded = self._encode({"ids": ids, "speaker": speaker})
        rows = encoded["rows"][: options.max_frames]
        first = (
            len(rows) if lead is None else round(_FIRST_SECONDS * self._audio.frames_per_second) + lead + self._reach
        )
        blocks = [Block(rows[:first], False), Block(rows[first:], True)] if first < len(rows) else [Block(rows, True)]
        frames = apply_in_windows(blocks, lambda rows, _: self._decode({"rows": rows})["frames"], self._reach)
        return _Sentence(frames, encoded["ends"], len(rows))


class _Sentence:
    """One sentence's `SentenceStream`."""

    def __init__(self, blocks: Iterator[Block], ends: np.ndarray, frames: int) -> None:
        self._blocks, self._ends, self._frames = blocks, ends, frames

    def __iter__(self) -> Iterator[Block]:
        return self._blocks

    def timing(self) -> Timing:
        starts, truncated = self._ends[:-1], bool(self._frames < self._ends[-1])
        return Timing(
            starts[starts < self._frames + (not truncated)], alignment_of(self._ends)[: self._frames], truncated
        )


def alignment_of(ends: np.ndarray) -> np.ndarray:
    """[frames, N], with a 1 at each frame's symbol. The first pause counts as the first symbol's."""
    return np.repeat(np.eye(len(ends) - 1, dtype=np.float32), np.diff(ends[1:], prepend=0), axis=0)
