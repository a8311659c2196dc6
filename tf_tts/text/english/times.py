"""Times of day."""

import re

from tf_tts.text.english import numbers, units
from tf_tts.text.english.amounts import is_plural
from tf_tts.text.english.capitals import letters
from tf_tts.text.english.dates import CALENDAR_WORDS
from tf_tts.text.english.durations import RATIOS, TIME_START, ZONE, counted, duration, is_stamp
from tf_tts.text.english.words import closing_stop, word_set
from tf_tts.text.spans import Candidate, Expansion, rule

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.? \d"
# The last dot of "p.m." is left for the sentence if one starts after it.
_GOES_ON = rf"[,;:)?!/–-]| (?:[a-z(\d&–-]|{ZONE}|[A-Z][a-z]{{1,6}}(?:day|ern|ral|ific|ain)\b|{_MONTH})"
_HALF = rf"(?P<half>[AaPp])(?:\. ?[Mm]\b(?:\.(?={_GOES_ON}))?|[Mm]\b|(?<=[:.]\d\d[ap])\b)"
_HALVES = {"a": "ay em", "p": "pee em"}
_HOURS = r" ?(?:hours|hrs?|h)\b(?:\.(?= [a-z]|,))?"
_WHEN = word_set("at until till by from before after between around about")
_TO = "(?: ?[-–] ?| to | and )"
_OF_THE_DAY = CALENDAR_WORDS - {"may", "march", "sun"} | word_set(
    "morning afternoon evening night tonight today tomorrow yesterday daily weekdays sharp o'clock train express bus "
    "boat ferry flight service arrive arrives arrived arriving arrival depart departs departed departure leave leaves "
    "left leaving open opens meet met meeting start starts started begin begins began breakfast lunch dinner supper "
    "tea woke wake bed home kick-off clock doors finish finishes ends due noon midnight"
)
_OF_AMOUNTS = word_set(
    "price priced prices closed closing trading traded sold valued rate rates index stood shares stock dollar euro "
    "yen pound ratio average averaged mean score scored set estimated measured fixed gpa version yield ph "
    "rose fell risen fallen increased dropped grew cut raised python upgrade upgraded"
)
_VEHICLES = word_set("train express bus boat ferry flight service from to up down")
_CATCHING = word_set("catch caught take took miss missed by on")


def _is_of_the_day(found: Candidate) -> bool:
    near = re.findall("[a-z'-]+", found.before.lower())[-5:] + re.findall("[a-z'-]+", found.sentence_rest.lower())[:3]
    return not _OF_THE_DAY.isdisjoint(near)


def _is_amount(found: Candidate) -> bool:
    word = found.next
    has_unit = word in ("percent", "per", "each", "apiece", "million", "billion") or (
        word not in ("in", "") and units.unit(word, plural=False)
    )
    return (bool(has_unit or is_plural(word)) and word not in _OF_THE_DAY) or found.follows(_OF_AMOUNTS, 4)


def _is_dotted_time(found: Candidate) -> bool:
    """As in "the 4.50 from Paddington", where it could be a decimal."""
    is_padded = bool(re.fullmatch(r"0\d", found["hour"]))
    if re.match(rf"{_TO}\d\d?(?:[.:]\d\d)? ?(?:(?i:[ap]\.?m)\b|{ZONE})", found.after):
        return True
    if found["hours"]:
        return is_padded or (len(found["hour"]) == 2 and found.follows({"at", "until"}))
    if _is_amount(found):
        return False
    is_train = found.follows({"the"}) and (found.precedes(_VEHICLES) or found.follows(_CATCHING, 2))
    is_told = found.follows({"watch", "clock"}, 2) or found.precedes({"watch", "clock", "o'clock"}, 3)
    is_round = found["minute"] in ("00", "15", "30", "45") and found.follows({"at", "until", "till"})
    if found["zone"] or is_padded or is_train or is_told or is_round or found.follows({"dep", "arr"}):
        return True
    in_range = re.search(rf"\b\d\d?\.[0-5]\d{_TO}$", found.before) or re.match(
        rf"{_TO}\d\d?\.[0-5][05]\b(?!%)", found.after
    )
    is_timed = found.follows(_WHEN if found["minute"][1] in "05" else {"at", "until", "till"})
    return bool(in_range or is_timed) and _is_of_the_day(found)


def _on_the_hour(hour: int) -> str:
    """Hours of the day are "o'clock", and those of a 24-hour clock "hundred"."""
    return "o'clock" if 1 <= hour <= 12 else "hundred"


@rule(rf"{TIME_START}(?P<hour>1[0-2]|0?[1-9])(?P<gap>[ -]?)(?P<minute>[0-5]\d) ?{_HALF}", r"\d ?[AaPp]\.? ?[Mm]")
def times_without_colons(found: Candidate) -> Expansion:
    """As in "930am" and "10-30 p.m.", unlike "9-11 am" and "May 3 10 am"."""
    if found["gap"] and (int(found["minute"]) in (10, 11, 12) or found.follows(CALENDAR_WORDS - {"may"})):
        return None
    return {"hour": numbers.pair(int(found["hour"]), int(found["minute"]), ""), "half": _HALVES[found["half"].lower()]}


@rule(
    rf"{TIME_START}(?P<hour>[01]?\d|2[0-4])(?:(?P<mark>[:.])(?P<minute>[0-5]\d)"
    rf"(?:(?P=mark)(?P<second>[0-5]\d(?:\.\d{{1,6}})?))?)?(?![\d%]|[.:,]\d)"
    rf"(?: ?{_HALF}|(?P<hours>{_HOURS}))?(?: ?(?P<zone>{ZONE}))?(?!(?!ish)[A-Za-z])",
    r"\d(?:[:.]\d| ?[AaPp]\.? ?[Mm])",
)
def clock_times(found: Candidate) -> Expansion:
    hour, minute, half, zone = int(found["hour"]), found["minute"], found["half"].lower(), found["zone"]
    if not half:
        if not minute or found.follows(RATIOS, 3) or found.precedes(RATIOS):
            return None
        if found["mark"] == "." and (found["second"] or not _is_dotted_time(found)):
            return None
    if found["second"] and not (half or zone or is_stamp(found)):
        return None
    if found["hours"] and found["hour"][0] == "0" and hour:
        return {"hour": f"oh {numbers.pair(hour, int(minute), 'hundred')}", "hours": "hours", "zone": letters(zone)}
    if found["hours"] and len(found["hour"]) == 1 and not found.follows({"at", "until"}):
        return duration(hour=found["hour"], minute=minute)
    on_the_hour = "" if half else "hundred" if found["hours"] else _on_the_hour(hour)
    words = "midnight" if not hour and minute == "00" else numbers.pair(hour, int(minute or 0), on_the_hour)
    if found.precedes({"o'clock", "noon", "midnight"}):
        words = words.removesuffix(" o'clock")
    seconds = counted(found["second"], "second")
    return {
        "hour": f"{words} and {seconds}" if seconds else words,
        "half": _HALVES.get(half, ""),
        "hours": "hours" if found["hours"] and words != "midnight" else "",
        "zone": letters("UTC" if zone == "Z" else zone),
    }


def _is_military(found: Candidate) -> bool:
    is_padded = found["hour"][0] == "0"  # so it is no year or count
    other = re.search(rf"\b([012]\d[0-5]\d){_TO}$", found.before) or re.match(
        rf"{_TO}([012]\d[0-5]\d)\b(?!-)", found.after
    )
    if (other and (is_padded or other[1][0] == "0")) or found["zone"] in ("Z", "UTC", "GMT"):
        return True
    if found["hours"]:
        return is_padded or found.follows({"at", "until", "till"}) or _is_of_the_day(found)
    if not is_padded:
        return bool(found["zone"]) and found.follows({"at"})
    is_timed = found["zone"] or found.follows(_WHEN) or found.follows({"time", "h-hour", "eta"}, 2)
    return bool(is_timed) and not re.match(r"[ -]\d", found.after)  # a telephone's


@rule(
    rf"{TIME_START}(?<![$£€#])(?P<hour>[01]\d|2[0-4])(?P<minute>[0-5]\d)(?:(?P<hours>{_HOURS})|(?![\d%]|[.,:/]\d))"
    rf"(?: ?(?P<zone>{ZONE}))?(?!\w)",
    r"\d{4}",
)
def military_times(found: Candidate) -> Expansion:
    if not _is_military(found):
        return None
    words = numbers.pair(int(found["hour"]), int(found["minute"]), "hundred")
    return {
        "hour": f"{'zero' if found['hour'] == '00' else 'oh'} {words}" if found["hour"][0] == "0" else words,
        "hours": found["hours"] and "hours",
        "zone": "Zulu" if found["zone"] == "Z" else letters(found["zone"]),
    }


@rule(rf"{TIME_START}(?P<hour>[01]?\d|2[0-4])h(?P<minute>[0-5]\d)\b", r"\dh\d")
def continental_times(found: Candidate) -> Expansion:
    hour = int(found["hour"])
    is_time = found.follows(_WHEN - {"about", "around"})
    return numbers.pair(hour, int(found["minute"]), _on_the_hour(hour)) if is_time else None


@rule(rf"{TIME_START}(?P<hour>1[0-2]|[1-9])(?P<half>[ap])\b(?!\.m)", r"\d[ap]\b")
def short_halves(found: Candidate) -> Expansion:
    """As in "9a-5p", unlike "5p each" and "Figure 2a"."""
    is_range = re.match(r" ?[-–] ?\d\d?(?::\d\d)?p\b", found.after) and found["half"] == "a"
    is_range = is_range or (re.search(r"\da ?[-–] ?$", found.before) and found["half"] == "p")
    is_timed = found.follows({"at", "until", "till"}) and not found.precedes({"each", "a", "per"})
    is_timed = is_timed and (_is_of_the_day(found) or found.follows({"you"}, 2))
    return f"{numbers.integer(found['hour'])} {_HALVES[found['half']]}" if is_range or is_timed else None


@rule(r"(?<=\d) ?o'c(?:lk|l)?\b\.?", "o'c")
def short_oclocks(found: Candidate) -> Expansion:
    return "o'clock" + closing_stop(found[0], found.after)


@rule(rf"{TIME_START}(?P<east>1[0-2]|[2-9])(?::30)?/(?P<central>1[01]|[1-9])(?::30)? ?(?:c|C|CT)\b", r"/\d")
def broadcast_times(found: Candidate) -> Expansion:
    if int(found["east"]) != int(found["central"]) + 1:
        return None
    minutes = " thirty" * (":" in found[0])
    return f"{numbers.integer(found['east'])}{minutes}, {numbers.integer(found['central'])}{minutes} central"


@rule(
    r"(?:(?<=UTC)|(?<=GMT)|(?<=\d:\d\d:\d\d)(?= ?[-+](?:0\d|1[0-4]):?(?:00|30|45)(?![\d:]))) ?"
    r"(?P<sign>[-+−–])(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d))?\b",
    r"UTC|GMT|:\d\d ?[-+]",
)
def zone_offsets(found: Candidate) -> Expansion:
    offset = numbers.pair(int(found["hours"]), int(found["minutes"] or 0), "")
    return f"{'plus' if found['sign'] == '+' else 'minus'} {offset}"
