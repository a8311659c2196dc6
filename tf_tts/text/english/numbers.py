"""English words for numbers."""

import re

DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_BELOW_TWENTY = (
    *DIGITS, "ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen",
    "nineteen",
)  # fmt: skip
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = ((10**12, "trillion"), (10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"))
_IRREGULAR_ORDINALS = {
    "one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth",
    "twelve": "twelfth",
}  # fmt: skip
_MAX_DIGITS = 15


def cardinal(number: int) -> str:
    if number < 20:
        return _BELOW_TWENTY[number]
    if number < 100:
        return _TENS[number // 10 - 2] + (f"-{DIGITS[number % 10]}" if number % 10 else "")
    size, name = next(scale for scale in _SCALES if number >= scale[0])
    head, rest = f"{cardinal(number // size)} {name}", number % size
    return f"{head} {cardinal(rest)}" if rest else head


def digit_by_digit(digits: str) -> str:
    return " ".join(DIGITS[int(digit)] for digit in digits)


def digit_groups(digits: str) -> str:
    """Reads "63101-2204" digit by digit, with a pause at each hyphen."""
    return ", ".join(map(digit_by_digit, digits.split("-")))


def integer(digits: str) -> str:
    """Reads "1,200" as a quantity, and "007" or a very long number as a code."""
    digits = digits.replace(",", "")
    if len(digits) > _MAX_DIGITS or (digits.startswith("0") and len(digits) > 1):
        return digit_by_digit(digits)
    return cardinal(int(digits))


def decimal(number: str) -> str:
    whole, _, fraction = number.partition(".")
    words = integer(whole) if whole else ""
    return f"{words} point {digit_by_digit(fraction)}".strip() if fraction else words


def ordinal(digits: str) -> str:
    *head, last = re.split("(?<=[ -])", integer(digits.lstrip("0") or "0"))
    regular = f"{last[:-1]}ieth" if last.endswith("y") else f"{last}th"
    return "".join([*head, _IRREGULAR_ORDINALS.get(last, regular)])


def plural(words: str) -> str:
    return f"{words[:-1]}ies" if words.endswith("y") else f"{words}es" if words.endswith("x") else f"{words}s"


def pair(first: int, second: int, round_word: str) -> str:
    """Reads years and times: "nineteen oh five", "ten thirty", "ten o'clock"."""
    if second == 0:
        return f"{cardinal(first)} {round_word}".strip()
    return f"{cardinal(first)} {'oh ' if second < 10 else ''}{cardinal(second)}"


def year(number: int) -> str:
    return cardinal(number) if number % 1000 < 10 else pair(number // 100, number % 100, "hundred")


def label(digits: str) -> str:
    """A room's, a house's or a model's number: "one oh one", "seven forty-seven"."""
    if len(digits) > 4 or digits.startswith("0"):
        return digit_by_digit(digits)
    number = int(digits)
    return cardinal(number) if number < 100 or number % 1000 == 0 else pair(number // 100, number % 100, "hundred")
