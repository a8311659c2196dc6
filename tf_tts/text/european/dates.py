"""Dates, which have the day first, and times."""

import re

from tf_tts.text.european.abbreviations import closing_dot
from tf_tts.text.european.grammar import LETTER, WORD_END, Grammar, any_of
from tf_tts.text.european.units import Units
from tf_tts.text.spans import Candidate, Expansion, Rule

_START, _END = r"(?<!\d)(?<!\d[.,:/])", r"(?!\d|[.,:/]\d)"
_DAY, _MONTH = r"(?P<day>[12]\d|3[01]|0?[1-9])", r"(?P<month>1[0-2]|0?[1-9])"
_HOUR, _MINUTE = r"(?P<hour>2[0-4]|[01]?\d)", r"(?P<minute>[0-5]\d)"


class Dates:
    def __init__(self, grammar: Grammar, units: Units) -> None:
        self._grammar, self._units = grammar, units
        self._hours = any_of(grammar.terms["hours"].split("/"))

    def rules(self) -> list[Rule]:
        grammar, year = self._grammar, r"(?P<year>[12]\d{3})"
        name, weekday = rf"(?P<name>(?i:{any_of(grammar.cldr.months)})){WORD_END}", any_of(grammar.cldr.weekdays)
        of, to, first = f"(?: {grammar.terms['date']})?", grammar.terms["to"], rf"(?i)(?<!\w)(?P<first>{weekday})"
        date_ahead = rf"(?=,? (?:{LETTER}{{2,3}} )?\d\d?(?:[./:]\d|\S{{0,2}}{of} {name}))"
        in_digits = rf"{_DAY}(?P<mark>[-/.]) ?{_MONTH}(?P=mark) ?(?P<year>[12]\d{{3}}|(?<! )\d\d)(?!\d|[-./]\d)"
        with_name = rf"{_DAY}(?:{grammar.day_ending}){of}[ /-]{name}(?P<dot>\.)?(?:{of}[ /-]{year}{_END})?"
        clock = rf"(?P<mark>[:.,]){_MINUTE}(?::(?P<second>[0-5]\d))?{_END}(?P<unit> ?{self._hours}{WORD_END})?"
        with_h = rf"(?P<unit>{grammar.hour_mark}){_MINUTE}(?:min|m)?{WORD_END}(?! min)"
        return [
            Rule(rf"{first}\.?(?: ?- ?| {to} )(?P<last>{weekday}){WORD_END}\.?", self._weekdays, f"-| {to} "),
            Rule(rf"{first}\.{date_ahead}", self._weekdays, r"\d"),
            Rule(rf"{_START}{year}-{_MONTH}-{_DAY}{_END}", self._date, r"\d-"),
            Rule(_START + in_digits, self._date, r"\d[-/.]"),
            Rule(rf"{_START}{_DAY}(?:/|\.(?=\d\d?\.)){_MONTH}{_END}(?P<dot>\.)?", self._day_and_month, r"\d[/.]"),
            Rule(_START + with_name, self._named, r"\d"),
            Rule(rf"(?<!\w){name}\.(?={of} [12]\d{{3}}\b)", self._month, r"\d"),
            Rule(_START + _HOUR + clock, self._time, r"\d[:.,]"),
            Rule(_START + _HOUR + with_h, self._time, r"\d ?[hH]"),
        ]

    def _weekdays(self, found: Candidate) -> Expansion:
        names, last = self._grammar.cldr.weekdays, found.match.groupdict().get("last")
        first = names[found["first"].lower()]
        if not last:
            return first
        return f"{first} {self._grammar.terms['to']} {names[last.lower()]}{closing_dot(found, self._grammar)}"

    def _said(self, found: Candidate, month: int, year: str) -> tuple[str, str, str]:
        grammar, of = self._grammar, self._grammar.terms["date"]
        number = int(year or 0) + 2000 * year.startswith("0")
        said = f"{of} {grammar.year(number)}" if year else ""
        return grammar.day(int(found["day"]), found), f"{of} {grammar.cldr.month(month)}".strip(), said.strip()

    def _date(self, found: Candidate) -> Expansion:
        return " ".join(self._said(found, int(found["month"]), found["year"]))

    def _day_and_month(self, found: Candidate) -> Expansion:
        """Unlike a fraction, a score or a decimal at a sentence's end."""
        grammar, day, month = self._grammar, found["day"], found["month"]
        if "/" in found[0]:
            is_fraction = int(day) < int(month) <= 4 and len(day + month) == 2
            is_date = len(day + month) == 4 or "0" in (day[0], month[0]) or found.follows(grammar.date_cues)
            dot = found["dot"]
        else:
            is_fraction, is_date = False, grammar.is_ordinal(found)
            dot = closing_dot(found, grammar)
        return " ".join(self._said(found, int(month), "")).strip() + dot if is_date and not is_fraction else None

    def _named(self, found: Candidate) -> Expansion:
        grammar = self._grammar
        month = grammar.cldr.months[found["name"].lower()]
        is_whole = found["name"].lower() == grammar.cldr.month(month).lower()
        if is_whole and found["dot"] and found["year"]:  # the year opens the next sentence
            return None
        day, name, year = self._said(found, month, found["year"])
        dot = found["dot"] if is_whole else closing_dot(found, grammar)
        return {0: day, "name": name + dot, "year": year}

    def _month(self, found: Candidate) -> Expansion:
        name = self._grammar.cldr.month(self._grammar.cldr.months[found["name"].lower()])
        return None if name.lower() == found["name"].lower() else name

    def _time(self, found: Candidate) -> Expansion:
        grammar, parts = self._grammar, found.match.groupdict()
        if parts.get("mark") == "," and not (
            found.follows(grammar.clock_words) or found["unit"].strip().lower() in grammar.clock_words
        ):
            return None
        if parts.get("mark") == "." and not found["unit"]:
            starts_range = re.match(rf"(?: ?- ?| \w+ )\d\d?\.\d\d ?{self._hours}{WORD_END}", found.after)
            ends_range = re.search(r"\d\.\d\d ?- ?$", found.before) and found.follows(grammar.hour_cues, within=4)
            if not (found.follows(grammar.hour_cues) or starts_range or ends_range) or self._units.sign_in(found.after):
                return None
        said = grammar.time(int(found["hour"]), int(found["minute"]), found, has_unit=bool(found["unit"]))
        if second := int(parts.get("second") or 0):
            seconds = grammar.counted(second, found, grammar.cldr.unit("duration-second", second))
            said += f" {grammar.terms['and']} {seconds}"
        return said + closing_dot(found, grammar)
