"""SSML's `say-as`, as text that the rules read in one way only."""

import re
from collections.abc import Callable

from tf_tts.text.english import numbers
from tf_tts.text.english.amounts import amount
from tf_tts.text.english.dates import MONTHS
from tf_tts.text.language import SAID_BY_CHARACTER, SAID_BY_DIGIT

_FRACTION = re.compile(r"([-−])?(?:(\d{1,9})(?: ?[+-] ?| ))?(\d{1,9}) ?[/⁄] ?(\d{1,9})")


def _digits(text: str, _: str) -> str:
    grouped = re.sub(r"(?<=\d)[ ()-]+(?=\d)", ", ", re.sub(r"(?<=\d) ?(?:x|ext\.?) ?(?=\d)", ", extension ", text))
    grouped = re.sub(r"(?<=\d)\.(?=\d)", " point " if grouped.count(".") == 1 else ", ", grouped)
    return re.sub(r"\d+", lambda run: f" {numbers.digit_by_digit(run[0])}", grouped).strip()


def _cardinal(text: str, form: str) -> str:
    """Only a year or a code needs telling apart. The rules read a price, a sign or a fraction."""
    if form in ("ordinal", "digits", "telephone"):
        return (_ordinal if form == "ordinal" else _digits)(text, form)
    plain = re.sub(r"(?<=\d) (?=\d{3}\b)", "", text)
    if re.fullmatch(r"\d{3}", plain):
        return numbers.cardinal(int(plain))
    return f"{int(plain):,}" if re.fullmatch(r"\d{1,15}", plain) else plain


def _ordinal(text: str, _: str) -> str:
    return re.sub(r"(\d+(?:,\d{3})*)(?:st|nd|rd|th)?", lambda number: numbers.ordinal(number[1]), text)


def _date(text: str, form: str) -> str:
    """As "March 4, 2025", which the rules read in one way only. A date that does not fit its format is left."""
    order, values = "".join(dict.fromkeys(re.findall("[dmy]", form))), re.findall(r"\d{1,4}", text)
    if re.fullmatch(r"[\d?]{8}", text):  # a question mark stands for what is not to be said
        fields = re.fullmatch("".join(f"(?P<{key}>.{{{4 if key == 'y' else 2}}})" for key in order or "ymd"), text)
        given = {key: value for key, value in fields.groupdict().items() if value.isdecimal()} if fields else {}
        order, values = "".join(given), list(given.values())
    if not order or len(order) != len(values) or re.search(r"[^\W\d]", text):
        return text
    day, month, year = (dict(zip(order, map(int, values), strict=True)).get(key) for key in "dmy")
    if (month is not None and not 1 <= month <= 12) or (day is not None and not 1 <= day <= 31):
        return text
    spoken_day = "" if day is None else ("" if month else "the ") + numbers.ordinal(str(day))
    spoken_year = "" if year is None else numbers.year(year) if year > 99 else numbers.label(f"{year:02d}")
    return " ".join(filter(None, (MONTHS[month - 1] if month else "", spoken_day, spoken_year)))


def _time(text: str, _: str) -> str:
    """The rules would take minutes and seconds for feet and inches."""
    if not (match := re.fullmatch(r"(\d{1,3})['′] ?(\d\d?)[\"″]", text)):
        return text
    counts = zip(map(int, match.groups()), ("minute", "second"), strict=True)
    return " ".join(f"{count} {unit}{'s' * (count != 1)}" for count, unit in counts)


def _fraction(text: str, _: str) -> str:
    """The rules would take "3+1/2" for a sum, and "9/11" for a date."""
    if not (match := _FRACTION.fullmatch(text)):
        return text
    sign, whole, above, below = match.groups("")
    return "minus " * bool(sign) + amount(f"{whole} {above}/{below}".strip())


# By interpret-as. Those with no function need only the characters' names, or the rules find them by themselves.
SAY_AS: dict[str, Callable[[str, str], str] | None] = {
    **dict.fromkeys(SAID_BY_CHARACTER),
    **dict.fromkeys(SAID_BY_DIGIT, _digits),
    **dict.fromkeys(("cardinal", "number"), _cardinal),
    "ordinal": _ordinal,
    "date": _date,
    "time": _time,
    "fraction": _fraction,
    **dict.fromkeys(("currency", "unit", "address")),
}
