"""Street addresses, and the states of the United States."""

import re

from tf_tts.text.english import numbers
from tf_tts.text.english.amounts import is_plural
from tf_tts.text.english.capitals import letters
from tf_tts.text.english.words import FUNCTION_WORDS, full_stop, opens_sentence, starts_sentence, word_set, word_table
from tf_tts.text.spans import Candidate, Expansion, rule

_STREETS = word_table(
    "St: Street, Dr: Drive, Ave: Avenue, Av: Avenue, Rd: Road, Blvd: Boulevard, Ln: Lane, Ct: Court, Pl: Place, "
    "Sq: Square, Pkwy: Parkway, Hwy: Highway, Ter: Terrace, Terr: Terrace, Cir: Circle, Expy: Expressway, Trl: Trail"
)
_STREET = "|".join([*_STREETS, *_STREETS.values(), "Way", "Plaza", "Loop", "Row"])
_SIDES = word_table("N: North, S: South, E: East, W: West, NE: Northeast, NW: Northwest, SE: Southeast, SW: Southwest")
_STATES = word_table(
    "AL Ala: Alabama, AK: Alaska, AZ Ariz: Arizona, AR Ark: Arkansas, CA Calif Cal: California, CO Colo: Colorado, "
    "CT Conn: Connecticut, DE Del: Delaware, FL Fla: Florida, GA Ga: Georgia, HI: Hawaii, ID: Idaho, "
    "IL Ill: Illinois, IN Ind: Indiana, IA: Iowa, KS Kan Kans: Kansas, KY Ky: Kentucky, LA La: Louisiana, ME: Maine, "
    "MD Md: Maryland, MA Mass: Massachusetts, MI Mich: Michigan, MN Minn: Minnesota, MS Miss: Mississippi, "
    "MO Mo: Missouri, MT Mont: Montana, NE Neb Nebr: Nebraska, NV Nev: Nevada, NH N.H: New Hampshire, "
    "NJ N.J: New Jersey, NM N.M: New Mexico, NY N.Y: New York, NC N.C: North Carolina, ND N.D: North Dakota, "
    "OH: Ohio, OK Okla: Oklahoma, OR Ore: Oregon, PA Pa Penn: Pennsylvania, RI R.I: Rhode Island, "
    "SC S.C: South Carolina, SD S.D: South Dakota, TN Tenn: Tennessee, TX Tex: Texas, UT: Utah, VT Vt: Vermont, "
    "VA Va: Virginia, WA Wash: Washington, WV W.Va: West Virginia, WI Wis Wisc: Wisconsin, WY Wyo: Wyoming"
)
_STATE_NAMES = {short: name for shorts, name in _STATES.items() for short in shorts.split()}
_ALSO_WORDS = word_set("OK HI OH ME OR IN ID MD MA MS PA LA Miss Pa Del Cal Tex Penn")
_UNMISTAKABLE = word_set("Calif Fla Ariz Okla Tenn Colo Nebr Wisc Wyo Conn Minn Mich")
_PLACES = word_set("in to from near at of outside")


@rule(
    r"(?<![\w.,$])(?P<number>\d{1,5})(?P<letter>[A-Z])?(?: (?P<side>[NSEW]|[NS][EW])\b\.?)?"
    rf"(?=(?: (?:[A-Z][\w'.]{{1,20}}|\d{{1,3}}(?:st|nd|rd|th))){{1,3}} (?:{_STREET})\b"
    r"| Broadway| (?:North|South|East|West) [A-Z])",
    r"\d[A-Z]? [A-Z\d]",
)
def house_numbers(found: Candidate) -> Expansion:
    is_year = found.follows({"in", "since", "by", "until"}) or any(map(is_plural, found.after.lower().split()[1:3]))
    if found.next.lower() in FUNCTION_WORDS or (is_year and found.next in _SIDES.values()):
        return None
    return {
        "number": numbers.label(found["number"]),
        "letter": letters(found["letter"]),
        "side": _SIDES.get(found["side"], ""),
    }


def _ends_a_name(found: Candidate) -> bool:
    """Whether "St." or "Dr." belongs to the words before it, and not to a name after it."""
    name = found.previous
    if not re.fullmatch(r"[A-Z][\w']*|\d+(?:st|nd|rd|th)", name) or name.lower() in FUNCTION_WORDS:
        return False
    if not found.next[:1].isupper() or opens_sentence(found.after[1:]) or found.next in (*_SIDES, "Apt", "Suite"):
        return True
    earlier = found.before[: -len(name) - 1]
    numbered = name[0].isdigit() or re.search(r"\d[A-Z]?(?: [A-Z][\w.]*)* $", earlier)
    return bool(numbered) or (not starts_sentence(earlier) and found.follows({"on", "onto", "along", "down"}, 2))


@rule(
    r"\b(?P<short>[A-Z][a-z]{1,3})\b(?P<dot>\.)?(?:,? (?P<side>[NS]\.?[EW]\b\.?|[NSEW]\b(?=[,.]|$)))?",
    "|".join(_STREETS),
)
def streets(found: Candidate) -> Expansion:
    short = found["short"]
    if short not in _STREETS or not (
        _ends_a_name(found) or short in ("Blvd", "Pkwy", "Hwy", "Rd") or found[0] == "Ave."
    ):
        return None
    side = _SIDES.get(found["side"].replace(".", ""), "")
    return {
        "short": _STREETS[short] + ("" if side else full_stop(found[0], found.after)),
        "side": side and side + full_stop(found[0], found.after),
    }


@rule(rf"(?<![\w.])(?P<side>[NSEW])\.(?= (?:[A-Z]\w{{1,20}}|\d{{1,3}}[a-z]{{2}}) (?:{_STREET})\b)", r"\b[NSEW]\. ")
def street_sides(found: Candidate) -> Expansion:
    return _SIDES[found["side"]]


@rule(r"\b(?P<road>I|US|SR)-(?P<number>\d{1,3}) ?(?P<side>[NSEW])\b", r"[ISR]-\d")
def highways(found: Candidate) -> Expansion:
    return {"road": f"{letters(found['road'])} {numbers.label(found['number'])}", "side": _SIDES[found["side"]]}


@rule(
    r"(?<![\w.])(?P<state>[A-Z]{2}|[A-Z]\.[A-Z]a?|[A-Z][a-z]{1,4}(?=\.))\b(?P<dot>(?<![A-Z]{2})\.)?"
    r"(?: (?P<zip>\d{5}(?:-\d{4})?)\b)?",
    r"[A-Z]{2}|[A-Z][a-z]{0,4}\.",
)
def states(found: Candidate) -> Expansion:
    short, code = found["state"], found["zip"]
    after_town = bool(re.search(r"\b[A-Z][\w.]+, $", found.before))
    is_word = short in _ALSO_WORDS and not (found.follows(_PLACES, 4) and found.after[:1] != "?")
    is_placed = (after_town and not is_word) or short in _UNMISTAKABLE
    if short == "DC" and code:
        name = letters(short)
    elif short not in _STATE_NAMES or not (code or is_placed):
        return None
    else:
        name = _STATE_NAMES[short] + full_stop(found[0], found.after)
    return {"state": name, "zip": numbers.digit_groups(code)}


@rule(r"(?<![\w.,])\d{5}(?:-\d{4})?(?![\w%]|[.,]\d)", r"\d{5}")
def postal_codes(found: Candidate) -> Expansion:
    is_named = found.precedes({"zip"}, 5)
    after_state = found.before.rstrip(", ").endswith(tuple(_STATES.values())) and not found.next.endswith("s")
    return numbers.digit_groups(found[0]) if after_state or is_named or "-" in found[0] else None
