"""The Python interface."""

from typing import Any

import numpy as np

from tf_tts.errors import UserError
from tf_tts.inference.engine import Engine, Speech, join
from tf_tts.inference.options import SynthesisOptions
from tf_tts.inference.parts import PathLike, find_parts
from tf_tts.inference.reader import Script

MAX_TEXT_CHARACTERS = 100_000  # about two hours of speech, which `synthesize` holds in memory


class Voice:
    """Made by `load_voice`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @property
    def sample_rate(self) -> int:
        return self._engine.audio.sample_rate

    @property
    def speakers(self) -> tuple[str, ...]:
        """The names that `speaker` takes; none for a voice of one speaker."""
        return self._engine.speakers

    def synthesize(self, text: str, **options: Any) -> Speech:
        """Speaks `text`, a sentence at a time.

        The options are `seed`, `prenet_dropout`, `stop_threshold`, `max_frames`, `attention_window`,
        `split_sentences`, `speaker`, `reference`, `sigma` and `denoise`.
        """
        chosen = SynthesisOptions(**options)
        script = self._read(text, split=chosen.split_sentences)
        script.warn()
        return join(self._engine.speak(script.pieces, chosen))

    def vocode(self, mel: np.ndarray, **options: Any) -> Speech:
        """Turns log-mels [frames, mels] into audio. The options are `seed`, `sigma` and `denoise`."""
        return self._engine.player(np.asarray(mel), SynthesisOptions(**options))

    def sentences(self, text: str) -> list[str]:
        """The normalised pieces that `synthesize` would speak. Raises `UserError` if there are none."""
        return self._read(text, split=True).pieces

    def _read(self, text: str, *, split: bool) -> Script:
        if len(text) > MAX_TEXT_CHARACTERS:
            raise UserError(f"The text has {len(text):,} characters. Give at most {MAX_TEXT_CHARACTERS:,} at a time.")
        return self._engine.read(text, split=split)


def load_voice(
    path: PathLike | None = None,
    *,
    vocoder: PathLike | None = None,
    checkpoint: str | int = "latest",
    lexicon: PathLike | None = None,
) -> Voice:
    """Loads a run or an export; by default, the bundled voice.

    `vocoder` is a run, an export or "griffin_lim"; by default, the voice's own vocoder or else Griffin-Lim.
    `checkpoint` is "latest", "best" or a step. `lexicon` is a file with a word and its ARPAbet on each line.
    """
    return Voice(Engine(*find_parts(path, vocoder, checkpoint, lexicon)))
