"""An `Acoustic` for a duration model, which knows every symbol's frames before it makes any."""

from collections.abc import Mapping

import numpy as np

from tf_tts.audio.settings import AudioSettings
from tf_tts.errors import UserError
from tf_tts.runtime.frames import Arrays, Frames, Function, apply_in_windows
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.protocols import TimedSentence, Timing
from tf_tts.text.front_end import NO_CUES, Cues
from tf_tts.text.questions import QuestionMarks

_FIRST_SECONDS = 0.5  # the first audio comes soon, and lasts until the rest is made


class DurationBased:
    """Its `parts` take these inputs, by name.

    - encoder: `ids` [N] and a `speaker`, to `rows` [T, width] and the `ends` [N + 1] of a first pause and each symbol.
      If it shapes its intonation, it takes `emphasis` [N] and `unfinished` too, and we have `questions`.
    - decoder: `rows`, of which it sees `reach` to either side, and the `speaker`, to `frames` [T, mels + 2]:
      the mel and then the pitch.
    """

    def __init__(
        self, parts: Mapping[str, Function], reach: int, audio: AudioSettings, questions: QuestionMarks | None
    ) -> None:
        self._questions, self.takes_cues = questions, questions is not None
        self._encoder, self._decoder, self._reach, self._audio = parts["encoder"], parts["decoder"], reach, audio

    def check(self, options: SynthesisOptions) -> None:
        for name in ("prenet_dropout", "stop_threshold", "attention_window"):
            if getattr(options, name) != getattr(SynthesisOptions, name):
                raise UserError(f"--{name} is for a Tacotron, and this voice predicts durations. Leave it out.")

    def second_try(self, options: SynthesisOptions) -> None:
        return None

    def __call__(
        self,
        ids: np.ndarray,
        speaker: np.ndarray,
        options: SynthesisOptions,
        lead: int | None = None,
        cues: Cues = NO_CUES,
    ) -> TimedSentence:
        inputs = {"ids": self._questions(ids) if self._questions else ids, "speaker": speaker}
        inputs["emphasis"] = np.zeros(len(ids), np.float32) if cues.emphasis is None else cues.emphasis
        encoded = self._encoder(inputs | {"unfinished": np.array(cues.unfinished, np.float32)})
        rows, ends = Frames(rows=encoded["rows"][: options.max_frames]), encoded["ends"]
        count, truncated = len(rows), bool(len(rows) < ends[-1])
        first = count if lead is None else round(_FIRST_SECONDS * self._audio.frames_per_second) + lead + self._reach
        blocks = [rows.cut(0, first, last=False), rows.cut(first)] if first < count else [rows]
        timing = Timing(ends[:-1][ends[:-1] < count + (not truncated)], alignment_of(ends)[:count], truncated)

        def decode(window: Frames, _: int) -> Arrays:
            frames = self._decoder(window.fields | {"speaker": speaker})["frames"]
            return {"mel": frames[:, : self._audio.mel_bins], "pitch": frames[:, self._audio.mel_bins :]}

        return TimedSentence(apply_in_windows(blocks, decode, self._reach), timing)


def alignment_of(ends: np.ndarray) -> np.ndarray:
    """[frames, N], with a 1 at each frame's symbol. The first pause counts as the first symbol's."""
    return np.repeat(np.eye(len(ends) - 1, dtype=np.float32), np.diff(ends[1:], prepend=0), axis=0)
