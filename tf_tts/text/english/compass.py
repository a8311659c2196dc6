"""Points of the compass, which are told from initials and states by their neighbours."""

import re

from tf_tts.text.english.words import closing_stop, full_stop, word_set, word_table
from tf_tts.text.spans import Candidate, Expansion, rule

_SIDES = word_table("N: north, S: south, E: east, W: west")
_POINTS = word_set("N S E W NE NW SE SW NNE ENE ESE SSE SSW WSW WNW NNW")
_POINT = r"[NSEW](?:\.? ?[NSEW]){0,2}"
_DISTANCES = word_set("mile miles mi km kilometers kilometres m leagues league yards feet ft meters metres degrees")
_HEADINGS = word_set(
    "due wind winds steer steered steering heading headed bearing bore bears course sailed sailing facing faces "
    "veered veering backing blowing blew moving flows flowing runs running trending turned turns lies lying"
)
_DIRECTED = word_set(
    "wind winds gale gales breeze swell monsoon trades corner coast side shore end part tip direction quadrant face "
    "slope ridge aspect edge angle extremity passage territory territories provinces frontier"
)
_BEFORE_INITIALS = word_set("initials signed letters mr mrs miss dr marked")


def point(written: str) -> str:
    """As in "north-northwest"."""
    *first, last = (_SIDES[letter] for letter in re.findall("[NSEW]", written))
    return f"{first[0]}-{first[1]}{last}" if len(first) == 2 else "".join([*first, last])


def _is_bearing(found: Candidate) -> bool:
    after_distance = found.follows(_DISTANCES) or bool(re.search(r"\d(?:km|mi|m) $", found.before))
    return after_distance or (found.follows(_HEADINGS) and found.previous[-1].isalpha())


def _is_toward(found: Candidate) -> bool:
    return found.follows({"the"}) and found.follows({"to", "from", "toward", "towards"}, 2)


def _is_before_name(found: Candidate) -> bool:
    return found.next[:1].isupper() and not full_stop(found[0], found.after)


def _is_lone_point(found: Candidate) -> bool:
    """One letter is more often an initial, a unit or a width."""
    if found["last"] or found.next in ("x", "×", "by"):
        return False
    if _is_bearing(found):
        return not _is_before_name(found) or found.follows(_DISTANCES)
    return found[0].endswith(".") and found.follows({"the"}) and not _is_before_name(found)


def _is_point(found: Candidate, letters: str) -> bool:
    if found["last"] and ("b" in found["link"] or len(letters) > 1 or found.precedes(_DIRECTED | {"axis", "line"})):
        return not _is_before_name(found) or _is_bearing(found)
    if len(letters) == 1:
        return _is_lone_point(found)
    if _is_bearing(found) or found.precedes(_DIRECTED) or (found.precedes({"of"}) and found.previous.islower()):
        return True
    if _is_before_name(found):  # "in N.W. London", but "S.E. Hinton"
        return found.follows({"in", "the"}) and " " not in found[0]
    if "." in found["first"]:
        return (found.previous.islower() and not found.follows(_BEFORE_INITIALS)) or len(letters) == 3
    is_wind = re.match(r" (?:at )?\d.{0,8}(?:mph|km|kt|knots)", found.after)
    return letters in ("NNE", "NNW", "SSW", "WSW", "WNW") or _is_toward(found) or bool(is_wind)


@rule(
    rf"(?<![\w.'&/-])(?<![A-Z]\. )(?P<first>{_POINT})(?:(?P<link>\.? ?(?:by|b\.?) ?|\.?[-–/])(?P<last>{_POINT}))?"
    r"(?![\w'&]|\.[A-Za-z]|-\d)(?:\.(?!\.))?",
    r"\b[NSEW]{1,3}\b",
)
def points(found: Candidate) -> Expansion:
    first, last = (re.sub(r"\W", "", found[name]) for name in ("first", "last"))
    if not {first, last or first} <= _POINTS or not _is_point(found, first):
        return None
    is_closed = _is_bearing(found) or _is_toward(found)
    stop = (closing_stop if is_closed and not found.precedes(_DIRECTED) else full_stop)(found[0], found.after)
    return point(first) + (last and f" {'by' if 'b' in found['link'] else 'to'} {point(last)}") + stop


@rule(r"\b(?P<short>[Ll](?:at|ong?))\.(?= ?\d{1,3}(?:\.\d{1,9})? ?(?:[°º]|deg|[NSEW]\b))", r"[Ll](?:at|ong?)\.")
def axes(found: Candidate) -> Expansion:
    return "latitude" if found["short"].lower() == "lat" else "longitude"
