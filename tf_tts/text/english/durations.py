"""Lengths of time that are written like times of day, or run together as in "1h30m"."""

import re

from tf_tts.text.english import numbers, units
from tf_tts.text.english.words import word_set
from tf_tts.text.spans import Candidate, Expansion, rule

TIME_START = r"(?<![\w.:])(?<!\d,)"
ZONE = (
    r"(?:[ECMP][SD]?T|UTC|GMT|[BIJHK]ST|[CEW]ES?T|A[ECW][SD]T|(?:AK|NZ|A)[SD]T|SGT|HKT|MSK|Z"
    r"|[ecmp][sd]t|utc|gmt|bst|ces?t)\b"
)
_ELAPSED = word_set("best pb in time record finished ran lasted lasts runtime duration length long took clocked pace")
RATIOS = word_set("ratio scale odds aspect dilution")


def counted(count: str, unit: str) -> str:
    count = re.sub(r"\.0{1,6}$", "", count)
    size = count.lstrip("0") if count[:2] != "0." and count[:3] != "00." else count[count.index(".") - 1 :]
    return size and f"{numbers.decimal(size)} {unit}{'' if size == '1' else 's'}"


def duration(**counts: str) -> str:
    *first, last = list(filter(None, (counted(count, unit) for unit, count in counts.items()))) or ["zero seconds"]
    return f"{', '.join(first)} and {last}" if first else last


def is_stamp(found: Candidate) -> bool:
    """Whether hours, minutes and seconds tell when, and not how long."""
    after_date = re.search(r"\dT$|(?:\d[-/.]\d{2,4}|[A-Z][a-z]{2,8}\.? (?:\d\d?,? )?\d{4}),? $", found.before)
    return found.follows({"at"}) or bool(after_date)


@rule(
    rf"{TIME_START}(?:(?P<hours>\d{{1,3}}):)?(?P<minutes>\d{{1,3}}):(?P<seconds>[0-5]\d(?:\.\d{{1,3}})?)(?!\w|[:.]\d)"
    rf"(?! ?(?:[AaPp]\.? ?[Mm]\b|{ZONE}))(?P<unit> ?(?:min(?:ute)?s?)\b)?(?P<pace> ?/ ?(?:km|mi|mile)\b)?",
    r"\d:\d",
)
def durations(found: Candidate) -> Expansion:
    is_left = found.precedes({"left", "remaining"}) or found.after.startswith((" to go", " to play"))
    if found["hours"] and is_stamp(found) and int(found["hours"]) < 24 and not is_left:
        return None
    if (
        found["hours"]
        or found["unit"]
        or found["pace"]
        or "." in found["seconds"]
        or (is_left and found["minutes"] == "0")
        or (int(found["minutes"]) > 24 and not found.follows(RATIOS, 3) and found.follows(_ELAPSED, 3))
    ):
        words = duration(hour=found["hours"], minute=found["minutes"], second=found["seconds"])
        return {0: words, "pace": units.per(found["pace"])}
    return None


@rule(
    rf"{TIME_START}(?:(?P<day>\d{{1,3}})d,? ?)?(?:(?P<hour>\d{{1,3}})(?: ?hrs?|h),? ?)?"
    r"(?:(?P<minute>[0-5]?\d)(?: ?mins?|m|(?<=[hr]\d\d)|(?<=hrs\d\d))(?:,? ?(?=\d))?)?"
    r"(?:(?P<second>[0-5]?\d(?:\.\d{1,3})?)(?: ?secs?|s))?(?<=\w)(?!\w|[.,]\d)",
    r"\d(?:[dhm]|hrs?|mins?),? ?\d",
)
def compact_durations(found: Candidate) -> Expansion:
    counts = {unit: found[unit] for unit in ("day", "hour", "minute", "second") if found[unit]}
    return duration(**counts) if len(counts) > 1 else None


@rule(
    rf"{TIME_START}(?P<hour>\d{{1,3}}) ?h ?(?P<minute>[0-5]?\d)['′] ?(?:(?P<second>[0-5]?\d)(?:[\"″]|''))?",
    r"\d ?h ?\d",
)
def race_times(found: Candidate) -> Expansion:
    return duration(hour=found["hour"], minute=found["minute"], second=found["second"])


@rule(r"(?<![^\s(]):(?P<second>[0-5]\d)(?= (?:left|remaining|to go|to play))", r":\d")
def seconds_left(found: Candidate) -> Expansion:
    return duration(second=found["second"])
