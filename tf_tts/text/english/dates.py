"""Dates, years, decades and eras.

A day after a month is an ordinal, as most people say it.
"""

import re

from tf_tts.text.english import numbers
from tf_tts.text.english.amounts import START, is_plural
from tf_tts.text.english.capitals import letters
from tf_tts.text.english.words import FUNCTION_WORDS, closing_stop, full_stop, starts_sentence, word_set, word_table
from tf_tts.text.spans import TAKEN_NUMBER, TAKEN_WORDS, Candidate, Expansion, rule

MONTHS = "January February March April May June July August September October November December".split()
_MONTH_NAMES = {name[:length].lower(): name for name in MONTHS for length in (3, None)} | {"sept": "September"}
_WEEKDAYS = word_table(
    "Mon: Monday, Tue: Tuesday, Tues: Tuesday, Wed: Wednesday, Weds: Wednesday, Thu: Thursday, Thur: Thursday, "
    "Thurs: Thursday, Fri: Friday, Sat: Saturday, Sun: Sunday"
)
_WEEKDAY_INITIALS = word_table(
    "M: Monday, Tu: Tuesday, W: Wednesday, Th: Thursday, F: Friday, Sa: Saturday, Su: Sunday"
)
_WEEKDAY = rf"(?ai:{'|'.join(_WEEKDAYS)})|{'|'.join(_WEEKDAY_INITIALS)}"
CALENDAR_WORDS = frozenset(word.lower() for word in (*_MONTH_NAMES, *_WEEKDAYS, *_WEEKDAYS.values()))
_ALSO_WORDS = word_set("Jan Mar Wed Sat Sun Mon May")
_BEFORE_DATES = word_set("on by due until till since from through before after dated starting expires deadline")
_BEFORE_YEARS = CALENDAR_WORDS | word_set(
    "in since by until till from of year circa c ca around before after during early late mid the spring summer "
    "fall autumn winter"
)
_MONTH = r"\b(?P<month>[JFMASONDjfmasond][A-Za-z]{2,8})\b"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?i:st|nd|rd|th)?"
_YEAR = r"(?:[12]\d{3}|'\d\d)(?![\w:]|[.,]\d)"
_ERA = r"(?:(?:BCE?|AD|CE)(?![A-Za-z])|(?:B\. ?C(?:\. ?E)?|A\. ?D|C\. ?E)\b\.?)"
_ERA_NEEDS = r"B\.? ?C|A\.? ?[DH]|C\.? ?E"
_END = r"(?![\w%°]|[.,:/]\d)"


def _year(written: str) -> str:
    digits = written.lstrip("'")
    if len(digits) == 2 and digits[0] == "0":
        return "two thousand" if digits == "00" else f"oh {numbers.integer(digits[1])}"
    return numbers.year(int(digits)) if len(digits) == 4 and digits[0] != "0" else digits and numbers.integer(digits)


def _era_years(found: Candidate) -> dict[str | int, str]:
    link = found["dash"].strip(" -–") or found["dash"] and "to"
    first, last = (numbers.label(each) if len(each) == 3 else _year(each) for each in (found["first"], found["year"]))
    return {"first": first, "dash": link, "year": last}


def _day(written: str) -> str:
    return written and numbers.ordinal(re.sub(r"\D", "", written))


def _month(found: Candidate) -> str | None:
    """In lower case, "may" and "march" are verbs unless a year shows otherwise."""
    written = found["month"]
    is_verb = written in ("may", "march", "mar", "august") and not found["year"]
    return None if is_verb else _MONTH_NAMES.get(written.lower())


def _the(found: Candidate) -> str:
    return "" if found.follows({"the"}) else "the "


def _date(found: Candidate, day: str, month: str, year: str, *, day_first: bool) -> str | None:
    name = _MONTH_NAMES.get(month.lower()) or (month.isdigit() and 1 <= int(month) <= 12 and MONTHS[int(month) - 1])
    if not name or not 1 <= int(day) <= 31:
        return None
    if day_first:
        return f"{_the(found)}{_day(day)} of {name} {_year(year)}".strip()
    return f"{name} {_day(day)}{year and ', '}{_year(year)}"


@rule(
    rf"{START}(?<!\d[-/])(?P<year>[12]\d{{3}})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?:(?P<at>T)(?=\d)|(?!-\d){_END})",
    r"\d[-/.]\d",
)
def year_first(found: Candidate) -> Expansion:
    date = _date(found, found["day"], found["month"], found["year"], day_first=found.options.date_order == "dmy")
    return date and date + " at" * bool(found["at"])


def _is_in_range(found: Candidate) -> bool:
    """As in "11/28-12/2", where one of the two can be no common fraction."""
    other = re.match(r"[-–](\d\d?/\d\d?)\b", found.after) or re.search(r"\b(\d\d?/\d\d?)[-–]$", found.before)
    return other is not None and not all(re.fullmatch(r"\d/(?:[2348]|16)", each) for each in (found[0], other[1]))


@rule(r"\b(?P<day>\d\d?)(?P<month>[A-Z][A-Za-z]{2})(?P<year>[12]\d{3}|\d\d)\b", r"\d[A-Z]")
def compact(found: Candidate) -> Expansion:
    return _date(found, found["day"], found["month"], found["year"], day_first=True)


@rule(
    rf"{START}(?<!\d/)(?<!(?<!/)(?<!/\d)\d-)(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?|[A-Za-z]{{3}})"
    rf"(?:(?P=mark)(?P<year>[12]\d{{3}}|\d\d))?{_END}(?!(?P=mark)\d)",
    r"\d[-/.]\w",
)
def all_numeric(found: Candidate) -> Expansion:
    first, second, year, mark = found["first"], found["second"], found["year"], found["mark"]
    dated = found.follows(_BEFORE_DATES | CALENDAR_WORDS) or first[0] == "0"
    dated = dated or _is_in_range(found)
    if not year:
        is_share = found.precedes({"of"}) or (
            second in ("2", "3", "4", "8") and int(first) < int(second) and not found.follows({"on", "due"})
        )
        if mark != "/" or not dated or is_share or is_plural(found.next):
            return None
    elif len(year) == 2 and mark != "/" and not (dated or second.isalpha() or second[0] == "0"):
        return None  # as likely a version or a score
    if found.follows({"version", "v", "release", "section"}):
        return None
    day_first = second.isalpha() or int(first) > 12 or (found.options.date_order == "dmy" and int(second) <= 12)
    return _date(found, *((first, second) if day_first else (second, first)), year, day_first=day_first)


@rule(rf"{START}(?<!/)(?P<month>0?[1-9]|1[0-2])/(?P<year>(?:19|20)\d\d){_END}", r"\d/\d{4}")
def month_and_year(found: Candidate) -> Expansion:
    return None if found.precedes({"of"}) else f"{MONTHS[int(found['month']) - 1]} {_year(found['year'])}"


@rule(
    rf"{START}(?:(?P<first>{_DAY})(?P<dash> ?[-–] ?| to | and ))?(?P<day>{_DAY}) (?P<of>of )?{_MONTH}"
    rf"(?:\.(?=,| [a-z\d]))?(?:(?P<comma>,)? (?P<year>{_YEAR})|(?! \d\d?\b(?!:)))"
)
def day_then_month(found: Candidate) -> Expansion:
    if not (month := _month(found)) or (found["of"] and found["day"].isdigit()):
        return None
    return {
        "first": found["first"] and _the(found) + _day(found["first"]),
        "dash": found["dash"] and ("and" if "and" in found["dash"] else "to"),
        "day": ("the " if found["first"] else _the(found)) + _day(found["day"]),
        "of": "of",
        "month": month + found["comma"],
        "year": _year(found["year"]),
    }


@rule(
    rf"{_MONTH}(?:\.? |-(?=\d\d?-\d{{4}}))(?P<the>the )?(?P<day>{_DAY})"
    rf"(?:(?P<dash> ?[-–] ?| (?:to|and|or|through) )(?P<last>{_DAY})"
    rf"(?! (?:people|[ap]\.?m|(?:day|week|month|year|hour|time)s)\b))?{_END}(?:(?P<comma>,)?[ -](?P<year>{_YEAR}))?"
)
def month_then_day(found: Candidate) -> Expansion:
    counts = found.follows({"in", "last", "during"}) and is_plural(found.next) and not found["year"]
    if not (month := _month(found)) or counts or (found["month"] in MONTHS and f"{found['month']}." in found[0]):
        return None
    days = [_day(found["day"]), _day(found["last"])]
    days[bool(found["last"])] += found["comma"]
    link = found["dash"].strip(" -–") or found["dash"] and "to"
    return {
        "month": month,
        "the": found["the"],
        "day": days[0],
        "dash": link,
        "last": days[1],
        "year": _year(found["year"]),
    }


@rule(rf"(?<![\w-])(?P<first>{_WEEKDAY})\.?(?P<dash> ?[-–] ?)(?P<last>{_WEEKDAY})(?![\w-])(?:\.(?!\.))?", "[-–]")
def weekday_ranges(found: Candidate) -> Expansion:
    """In a range, even "M-F" and "SAT-SUN" are plain."""
    first, last = ((_WEEKDAYS | _WEEKDAY_INITIALS).get(found[end].title()) for end in ("first", "last"))
    is_other = len(found["first"]) == len(found["last"]) == 1 and (found["first"], found["last"]) != ("M", "F")
    if not first or not last or first == last or is_other:
        return None
    return {"first": first, "dash": "to", "last": last + closing_stop(found[0], found.after)}


@rule(r"\b(?P<name>[JFMASONDTW][a-z]{2,4})\b(?:\.(?![a-z]))?", r"\b[JFMASONDTW][a-z]{2,4}\b")
def short_names(found: Candidate) -> Expansion:
    short = found["name"]
    name = _WEEKDAYS.get(short) or _MONTH_NAMES.get(short.lower())
    if not name or name == short:
        return None
    if short in _ALSO_WORDS:
        near = re.findall(r"\w+", found.after.lower())[:2] + re.findall(r"\w+", found.before.lower())[-2:]
        goes_on = found[0].endswith(".") and re.match(r",| [a-z]", found.after)
        dated = re.match(r",? '?\d", found.after) or any(word in CALENDAR_WORDS - {"may", "sun"} for word in near)
        if not (goes_on or dated or (found.follows({"on", "every", "in"}) and short != "Jan")):
            return None
    return name + full_stop(found[0], found.after)


@rule(rf"(?<=[a-z\d.{TAKEN_WORDS}{TAKEN_NUMBER}]) ?[-–] ?(?=[A-Z{TAKEN_WORDS}{TAKEN_NUMBER}])", "[-–]")
def calendar_ranges(found: Candidate) -> Expansion:
    first, second = re.search(r"(?:([A-Za-z]+)\.?(?: [\d, ]+)?)?$", found.before), re.match("[A-Za-z]*", found.after)
    return "to" if first and second and {(first[1] or "").lower(), second[0].lower()} <= CALENDAR_WORDS else None


@rule(rf"(?<={TAKEN_NUMBER})(?:, {_DAY}){{0,6}},? (?:&|and|or) {_DAY}{_END}", r"[&dr] \d")
def further_days(found: Candidate) -> Expansion:
    """As in "April 2, 9 and 16"."""
    first = re.search(r"([A-Za-z]+)\.? \d\d?$", found.before)
    if not first or first[1].lower() not in _MONTH_NAMES or is_plural(found.next):
        return None
    return re.sub(_DAY, lambda day: _day(day[0]), found[0].replace("&", "and")).strip()


@rule(rf"{START}(?<![A-Z]-)'?(?P<digits>\d{{1,4}})(?:'(?<=0'))?s\b", r"\d'?s")
def decades(found: Candidate) -> Expansion:
    """And other plurals, such as "747s"."""
    digits = found["digits"]
    if digits == "00":
        return "two thousands"
    if digits in ("100", "1000") and found.precedes({"of"}):
        return numbers.plural(numbers.integer(digits).removeprefix("one "))
    return numbers.plural(_year(digits) if len(digits) == 4 else numbers.label(digits))


@rule(
    rf"\b(?P<era>{_ERA}|A\.? ?H\b\.?) ?(?P<first>\d{{1,4}})(?:(?P<dash>[-–]| to )(?P<year>\d{{1,4}}))?{_END}",
    _ERA_NEEDS,
)
def eras_before_years(found: Candidate) -> Expansion:
    if found["era"][0] != "A" and found["era"][:2] != "B.":  # "CE 2" and "BC 5" are as likely codes
        return None
    return {"era": letters(re.sub(r"\W", "", found["era"]))} | _era_years(found)


@rule(
    rf"\b(?<![.,])(?:(?P<first>\d{{1,4}})(?P<dash> ?[-–] ?| to | and ))?(?P<year>\d{{1,4}}) ?"
    rf"(?P<era>{_ERA}|A\.?H\b\.?|a\.d\.|b\.c\.(?:e\.)?|c\.e\.|(?:bce?|ad|ce)\b)",
    rf"{_ERA_NEEDS}|\d ?[abc]\.?[cde]\b",
)
def eras(found: Candidate) -> Expansion:
    era = found["era"]
    if era in ("ad", "ce") and (found.next[:1].isalpha() and found.next not in FUNCTION_WORDS or found.follows({"a"})):
        return None  # "300 ad slots"
    # "In 476 A.D. Rome fell" is one sentence.
    is_opening = re.search(
        r"(?:^|[.!?\"] ?)(?:In|By|About|Around|From|After|Before|Since|Until)[a-z ]{0,16} $", found.before
    )
    stop = "." * (era.endswith(".") and not found.after) if is_opening else closing_stop(era, found.after)
    return _era_years(found) | {"era": letters(re.sub(r"\W", "", era)) + stop}


@rule(
    rf"(?:{START}|(?<=\bFY))(?<!\d[-/])(?P<first>1\d{{3}}|20\d\d)"
    rf"(?P<dash> ?[-–/] ?)(?P<last>\d{{4}}|\d\d|present){_END}(?!-\d)",
    r"\d{4}",
)
def year_ranges(found: Candidate) -> Expansion:
    first, last = found["first"], found["last"]
    if last.isdigit() and not 0 < (int(last) - int(first)) % 10 ** len(last) < (1000 if len(last) == 4 else 60):
        return None
    link = "" if "/" in found["dash"] else "and" if found.follows({"between"}) else "to"
    return {"first": _year(first), "dash": link, "last": _year(last) if last.isdigit() else last}


@rule(rf"(?<![\d.])(?<!\d,)(?:[12]\d{{3}}(?![\d%]|[.,]\d| ?[-–+*×=] ?{TAKEN_NUMBER})|(?<!\w)'\d\d(?!\w|'(?!s)))")
def years(found: Candidate) -> Expansion:
    written, dated = found[0], found.follows(_BEFORE_YEARS)
    if written.startswith("'"):
        return _year(written) if not re.match(r"[^']*\w[.,!?]?'(?!\w)", found.after) else None
    dated = (
        dated
        or bool(re.search(r"(?<!\d)-$|\d{4}-$", found.before))
        or (starts_sentence(found.before) and found.precedes({"was", "saw"}))
    )
    counts = is_plural(found.next) and (not dated or found.follows({"of", "around", "by", "from"}))
    if counts and starts_sentence(found.before) and written[:2] in ("19", "20"):
        counts = not found.next.endswith(("was", "seems", "marks", "brings", "looks"))
    usual = 1100 <= int(written) < 2100 or (dated and not found.follows({"the", "of", "around", "from"}))
    usual = usual or bool(re.search(r"\d{4} ?[x×] ?$", found.before))  # a screen's size
    return _year(written) if usual and (not counts or written.endswith("00")) else None
