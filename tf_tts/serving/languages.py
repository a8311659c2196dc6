"""Language tags, as Wyoming's clients write them."""

import locale
import re

from tf_tts.text.symbols import without_region
from tf_tts.text.tags import canonical

_NO_REGIONS = ("DL", "EN", "ZS")  # which Python's table of locales has for English


def language_tags(language: str) -> list[str]:
    """Every tag under which to offer a voice, since Home Assistant refuses one that is not listed letter for letter.

    It writes en-US, and automations that were made for Piper write en_US.
    """
    base = without_region(language)
    found = (re.match(r"([a-z]+)_([A-Z]{2})\b", name) for name in locale.locale_alias.values())
    regional = sorted(
        {f"{base}-{match[2]}" for match in found if match and match[1] == base and match[2] not in _NO_REGIONS}
    )
    tags = [canonical(language), base, *regional]
    return list(dict.fromkeys([language, *tags, *(tag.replace("-", "_") for tag in tags)]))
