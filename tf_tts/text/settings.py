"""How a voice reads text."""

import dataclasses
from typing import Any

from tf_tts.settings import Settings, setting

TEXT_FORMATS = ("plain", "markdown", "html", "ssml", "subtitles")


def date_order_setting() -> Any:
    return setting("mdy", "In English, read 3/4/2025 with the month first, or the day.", choices=("mdy", "dmy"))


@dataclasses.dataclass(frozen=True)
class TextSettings(Settings):
    PREFIX = "text."

    units: str = setting(
        "auto",
        "Read words as the dictionary's phonemes, as letters, or as espeak-ng's phonemes; "
        "auto is phonemes for English.",
        choices=("auto", "phonemes", "letters", "espeak"),
    )
    alphabet: str = setting("", "The letters of a language other than English; by default, those in the transcripts.")
    letter_share: float = setting(
        0.1, "Share of known words that training spells in letters, so that a SavedModel can read names.", low=0, high=1
    )
    style: str = setting(
        "native", "Whose symbols and cleaning to use; imported voices have NVIDIA's.", choices=("native", "nvidia")
    )

    def check(self) -> None:
        if self.style == "nvidia" and self.units in ("phonemes", "espeak"):
            self.refuse("units", "cannot go with --text.style=nvidia, which reads letters and {ARPAbet} in braces")
        if self.units == "espeak":
            self.refuse_idle(alphabet=(False, "--text.units=letters"))
