"""From text as people write it to the words that they would say."""

import re

from tf_tts.text.languages import language_for
from tf_tts.text.spans import RuleOptions, spoken_text
from tf_tts.text.symbols import ENGLISH

UNSPACED = r"\u0e01-\u0eff\u3041-\u30fa\u3400-\u9fff"  # Thai, Lao, kana and Chinese characters


def normalize(text: str, language: str = ENGLISH, date_order: str = "mdy") -> str:
    return spoken_text(language_for(language).words(text, RuleOptions(date_order)))


def plain_words(text: str, language: str) -> list[str]:
    """As they are said, without case or marks, for comparing two texts. Where there are no spaces, each character."""
    return re.findall(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+", re.sub("['’]", "", normalize(text, language).lower()))
