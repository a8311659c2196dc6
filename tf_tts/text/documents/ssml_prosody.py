"""The values of SSML's prosody and emphasis elements."""

import math
import re
from collections.abc import Mapping

from tf_tts.errors import UserError
from tf_tts.text.spans import Prosody

_NAMED = {
    "rate": {"x-slow": 0.5, "slow": 0.75, "medium": 1.0, "fast": 1.3, "x-fast": 1.75, "default": 1.0},
    "pitch": {"x-low": -6.0, "low": -3.0, "medium": 0.0, "high": 3.0, "x-high": 6.0, "default": 0.0},
    "volume": {
        "silent": -200.0,
        "x-soft": -12.0,
        "soft": -6.0,
        "medium": 0.0,
        "loud": 3.0,
        "x-loud": 6.0,
        "default": 0.0,
    },
}
_EMPHASES = {"strong": 1.5, "moderate": 1.0, "none": 0.0, "reduced": -0.6}
_EXAMPLES = {"rate": "80% or +20%", "pitch": "+2st or -10%", "volume": "+6dB or -50%"}
_AMOUNT = re.compile(r"([+-]?)(\d{1,5}(?:\.\d*)?|\.\d+) ?(%|st|db|hz|)")
_TYPICAL_HZ = 160  # between men's and women's, for a change in hertz
# Azure's users leave the plus off a change. Under these percentages, a multiplier would be absurd.
_LEAST_MULTIPLIER = {"rate": 50, "pitch": 60, "volume": 25}


def changed_prosody(outer: Prosody, values: Mapping[str, str], *, azure: bool = False) -> tuple[Prosody, list[str]]:
    """The prosody inside the element, and the attributes it cannot follow. For `azure`, any percentage is a change."""
    changed, unread = outer._asdict(), []
    for name, written in values.items():
        value = _signed(name, written.strip().lower().replace("−", "-"), azure)
        if name not in _NAMED or (name == "pitch" and re.fullmatch(r"[\d.]+ ?hz", value)):
            unread.append(f'{name}="{written}"')
        elif value in _NAMED[name]:
            changed[name] = _NAMED[name][value]
        elif (change := _change(name, value)) is None:
            raise UserError(
                f'Cannot read {name}="{written}". Give a value such as {_EXAMPLES[name]}, '
                f"or one of: {', '.join(_NAMED[name])}."
            )
        elif name == "rate":  # in SSML 1.1, a multiplier is of the default rate, and not of the outer one
            changed[name] = change * (changed[name] if value.startswith(("+", "-")) else 1)
        else:
            changed[name] += change
    return Prosody(**changed), unread


def emphasis_level(values: Mapping[str, str]) -> float:
    if (level := _EMPHASES.get(values.get("level", "moderate").strip().lower())) is None:
        raise UserError(f'Cannot read level="{values["level"]}". Give one of: {", ".join(_EMPHASES)}.')
    return level


def _signed(name: str, value: str, azure: bool) -> str:
    """With a plus if it is a change that was written without one."""
    if name not in _NAMED or not (match := _AMOUNT.fullmatch(value)):
        return value
    sign, number, unit = match[1], float(match[2]), match[3]
    if not number and name != "volume" and unit in ("", "hz"):
        return "+0%"
    return f"+{value}" if not sign and unit == "%" and (azure or number < _LEAST_MULTIPLIER[name]) else value


def _change(name: str, value: str) -> float | None:
    """A factor of the rate, semitones, or decibels."""
    if not (match := _AMOUNT.fullmatch(value)):
        return None
    signed, number, unit = bool(match[1]), float(match[1] + match[2]), match[3]
    if (name, unit) in (("pitch", "st"), ("volume", "db")):
        return number
    scales = {("rate", ""): 1, ("volume", ""): 100, ("pitch", "hz"): _TYPICAL_HZ, (name, "%"): 100}
    if (name, unit) not in scales:
        return None
    factor = max(signed + number / scales[name, unit], 1e-10)
    return {"rate": factor, "pitch": 12 * math.log2(factor), "volume": 20 * math.log10(factor)}[name]
