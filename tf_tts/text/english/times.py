"""Times of day, and durations written like them."""

from tf_tts.text.english import numbers
from tf_tts.text.english.capitals import letters
from tf_tts.text.english.words import word_set
from tf_tts.text.spans import Candidate, Expansion, rule

_START = r"(?<![\w.:])(?<!\d,)"
_ZONE = r"(?:[ECMP][SD]?T|UTC|GMT|[BIJHK]ST|CES?T|AE[SD]T)\b|Z\b"
# The last dot of "p.m." is left for the sentence if one starts after it.
_GOES_ON = rf"[,;:)?!–-]| (?:[a-z(\d–-]|{_ZONE}|[A-Z][a-z]{{1,6}}(?:day|ern|ral|ific|ain)\b)"
_HALF = rf"(?P<half>[AaPp])(?:\. ?[Mm]\b(?:\.(?={_GOES_ON}))?|[Mm]\b|(?<=:\d\d[ap])\b)"
_HALVES = {"a": "ay em", "p": "pee em"}
_ELAPSED = word_set("in time record finished ran lasted lasts runtime duration length long took clocked pace")
_RATIOS = word_set("ratio scale odds aspect dilution")


def _counted(count: str, unit: str) -> str:
    size = count.lstrip("0") if count[:2] != "0." and count[:3] != "00." else count[count.index(".") - 1 :]
    return size and f"{numbers.decimal(size)} {unit}{'' if size == '1' else 's'}"


def _duration(hours: str, minutes: str, seconds: str) -> str:
    counts = [_counted(*pair) for pair in ((hours, "hour"), (minutes, "minute"), (seconds, "second"))]
    *first, last = [count for count in counts if count] or ["zero seconds"]
    return f"{', '.join(first)} and {last}" if first else last


@rule(
    rf"{_START}(?P<hour>[01]?\d|2[0-4])(?:(?P<mark>[:.])(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d{{1,6}})?))?)?"
    rf"(?![\d%]|[.:,]\d)(?: ?{_HALF})?(?: ?(?P<zone>{_ZONE}))?(?!(?!ish)[A-Za-z])",
    r"\d(?:[:.]\d| ?[AaPp]\.? ?[Mm])",
)
def clock_times(found: Candidate) -> Expansion:
    hour, minute, half, zone = int(found["hour"]), found["minute"], found["half"].lower(), found["zone"]
    if not half and (found["mark"] != ":" or found.follows(_RATIOS, 3) or found.precedes(_RATIOS)):
        return None
    if found["second"] and not (half or zone or found.follows({"at"}) or found.before.endswith("T")):
        return _duration(found["hour"], minute, found["second"])
    # Hours of the day are "o'clock", and those of a 24-hour clock "hundred".
    on_the_hour = "" if half else "o'clock" if 1 <= hour <= 12 else "hundred"
    words = "midnight" if not hour and minute == "00" else numbers.pair(hour, int(minute or 0), on_the_hour)
    if found.precedes({"o'clock", "noon", "midnight"}):
        words = words.removesuffix(" o'clock")
    seconds = _counted(found["second"], "second")
    return {
        "hour": f"{words} and {seconds}" if seconds else words,
        "half": _HALVES.get(half, ""),
        "zone": letters("UTC" if zone == "Z" else zone),
    }


@rule(
    rf"{_START}(?:(?P<hours>\d{{1,3}}):)?(?P<minutes>\d{{1,3}}):(?P<seconds>[0-5]\d(?:\.\d{{1,3}})?)(?![\w:])", r"\d:\d"
)
def durations(found: Candidate) -> Expansion:
    is_left = found.precedes({"left", "remaining"})
    if (
        found["hours"]
        or "." in found["seconds"]
        or (is_left and found["minutes"] == "0")
        or (int(found["minutes"]) > 24 and found.follows(_ELAPSED, 3))
    ):
        return _duration(found["hours"], found["minutes"], found["seconds"])
    return None


@rule(rf"{_START}(?P<hour>[01]\d|2[0-3])(?P<minute>[0-5]\d)(?P<hours> ?(?:hours|hrs)\b)", r"\d ?h")
def military_times(found: Candidate) -> Expansion:
    if found["hour"][0] != "0" and not found.follows({"at", "until"}):
        return None
    words = numbers.pair(int(found["hour"]), int(found["minute"]), "hundred")
    return {"hour": f"oh {words}" if found["hour"][0] == "0" else words, "hours": "hours"}


@rule(rf"{_START}(?P<hours>\d\d?)h ?(?P<minutes>[0-5]?\d)m(?:in)?(?: ?(?P<seconds>[0-5]?\d)s)?\b", r"\dh")
def compact_durations(found: Candidate) -> Expansion:
    return _duration(found["hours"], found["minutes"], found["seconds"])


@rule(r"(?:(?<=UTC)|(?<=GMT)) ?(?P<sign>[-+−–])(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d))?\b", "UTC|GMT")
def zone_offsets(found: Candidate) -> Expansion:
    offset = numbers.pair(int(found["hours"]), int(found["minutes"] or 0), "")
    return f"{'plus' if found['sign'] == '+' else 'minus'} {offset}"
