"""The Python interface."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tf_tts.errors import UserError
from tf_tts.inference.engine import Engine
from tf_tts.inference.options import SynthesisOptions
from tf_tts.inference.parts import PathLike, find_parts
from tf_tts.inference.speech import Speech, Word, join
from tf_tts.text.reader import Script

__all__ = ["Speech", "Voice", "Word", "load_voice"]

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

        The options are `seed`, `speaker`, `reference`, `speaking_rate`, `sentence_pause`, `prenet_dropout`,
        `stop_threshold`, `max_frames`, `attention_window`, `split_sentences`, `sigma` and `denoise`.
        """
        return join(self._speak(text, SynthesisOptions(**options), early=False))

    def stream(self, text: str, **options: Any) -> Iterator[Speech]:
        """Yields what `synthesize` returns in parts, as they are made. It takes the same options.

        A sentence's last part has its `words`, its alignment and `truncated`. Wrong input raises at once.
        """
        return self._speak(text, SynthesisOptions(**options), early=True)

    def vocode(self, mel: np.ndarray, **options: Any) -> Speech:
        """Turns log-mels [frames, mels] into audio. The options are `seed`, `sigma` and `denoise`."""
        if idle := sorted(set(options) - {"seed", "sigma", "denoise"}):
            raise UserError(f"{idle[0]} does nothing for a mel. Leave it out.")
        return self._engine.player(np.asarray(mel), SynthesisOptions(**options))

    def sentences(self, text: str) -> list[str]:
        """The normalised pieces that `synthesize` would speak. Raises `UserError` if there are none."""
        return [piece.text for piece in self._read(text, split=True).pieces]

    def _speak(self, text: str, options: SynthesisOptions, *, early: bool) -> Iterator[Speech]:
        script = self._read(text, split=options.split_sentences)
        script.warn()
        return self._engine.speak(script.parts, options, early=early)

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
    jit: bool = True,
) -> Voice:
    """Loads a run or an export; by default, the bundled voice.

    `vocoder` is a run, an export, "bundled", "harmonic" or "griffin_lim"; by default, the voice's own.
    `checkpoint` is "latest", "best" or a step. `lexicon` is a file with a word and its ARPAbet on each line.
    `jit` compiles the decoder with XLA.
    """
    return Voice(Engine(*find_parts(path, vocoder, checkpoint, lexicon), jit=jit))
