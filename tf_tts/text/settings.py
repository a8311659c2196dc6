"""How a voice reads text."""

import dataclasses

from tf_tts.settings import Settings, setting


@dataclasses.dataclass(frozen=True)
class TextSettings(Settings):
    PREFIX = "text."

    units: str = setting(
        "auto",
        "Read words as phonemes (letters for unknown words) or as letters; auto is phonemes for English.",
        choices=("auto", "phonemes", "letters"),
    )
    letter_share: float = setting(
        0.1, "Share of known words that training spells in letters, so that names work.", low=0, high=1
    )
