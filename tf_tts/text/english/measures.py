"""Amounts with units."""

import re

from tf_tts.text.english import numbers, units
from tf_tts.text.english.amounts import AMOUNT, ANY_NUMBER, START, amount, is_attributive, is_proper_fraction, share_of
from tf_tts.text.english.compass import point
from tf_tts.text.english.words import LABELS, SECTIONS, closing_stop, word_set, word_table
from tf_tts.text.spans import Candidate, Expansion, rule

_DIMENSIONS = word_set("x × by long wide tall thick apart")
_HEAT = word_set(
    "oven bake roast preheat heat temperature temperatures fever high highs low lows degrees freezes boils"
)
_LIQUIDS = word_set("of milk cream water beer stock")
_IN_RECIPES = word_table("t: tsp, T: tbsp, C: c")
_INGREDIENTS = word_set(
    "salt pepper sugar flour butter oil milk water cream vanilla cinnamon baking soda vinegar honey lemon rice oats "
    "cocoa chopped ground melted grated"
)
_BEFORE_SECONDS = word_set("in for after took every wait within")
_MARKETS = word_set("rate rates cut cuts hike hikes yield yields spread spreads margin margins fed")
_ADMITTING = word_set("let lets letting put got brought bring took take sent send")
_ELECTRIC = word_set("fuse current draws draw rated charger circuit breaker supply socket outlet delivers output")
_LONGEST_QUOTATION = 400
# A unit's dot, where no sentence can start after it.
_DOT = r"(?:\.(?= [a-z(\d]|[,;:)]| [NSEW][NSEW.]{0,5} (?:of|by|from)\b))?"


def _is_in_recipe(found: Candidate) -> bool:
    return bool(re.fullmatch(r"\d|.*(?:/\d|[¼-¾⅐-⅞])", found["size"])) and found.precedes(_INGREDIENTS, 2)


def _is_unit(found: Candidate) -> bool:
    """Short symbols are also words, initials and parts of names."""
    symbol, size, spaced = found["unit"], found["size"], bool(found["gap"])
    starts_code = re.match(r"-\d" if spaced else r"-\d+(?![\d.]*[A-Za-z])", found.after)  # "2 F-16s", "5W-30"
    if len(symbol) == 1 and symbol.isalpha() and (starts_code or found.follows(LABELS | SECTIONS)):
        return False
    if symbol == "in":
        ends = found.after[:1] in ("", ".", ")") and not found.follows(_ADMITTING, 2)
        return not spaced or ends or found[0].endswith(".") or found.next in _DIMENSIONS or found.follows({"ft"})
    if symbol == "c":
        return spaced and bool(re.match(r" [a-z]", found.after))
    if symbol in ("C", "F"):
        return found.follows(_HEAT, 6) or found.before.endswith(("-", "−")) or "." in size or len(size) > 2
    if symbol == "s":
        is_range = bool(re.search(r" \d{1,3}[-–]$", found.before))
        return spaced or "." in size or found.follows(_BEFORE_SECONDS, 1 + is_range)
    if symbol in ("K", "st", "N", "t", "J", "ac"):
        return found["gap"] == " " and not found.next[:1].isupper() and not re.match(r"\. [A-Z]\w+ [A-Z]", found.after)
    if symbol == "A" and found["gap"] != " ":
        return found.follows(_ELECTRIC, 5) or found.precedes(_ELECTRIC, 3) or "V" in found.before[-6:]
    return symbol not in ("A", "W", "V", "L") or not spaced or not re.match(r"\.? [A-Z\d]", found.after)


@rule(
    rf"(?:{START}|(?<=\d[x×]))(?<![A-Z]-)(?P<size>{AMOUNT})(?P<scale> (?:thousand|[mb]illion))?(?P<gap>[ -]?)"
    rf"(?P<unit>{units.UNIT})(?![^\Wx]|x[a-z]|'[a-z]|&|\.[A-Za-z]\.)(?:(?<![%°]){_DOT})?",
    ANY_NUMBER,
)
def measures(found: Candidate) -> Expansion:
    size, scale = found["size"], found["scale"]
    attributive = found["gap"] == "-" or is_attributive(found)
    is_spooned = found["unit"] in _IN_RECIPES and _is_in_recipe(found)
    symbol = _IN_RECIPES[found["unit"]] if is_spooned else found["unit"]
    in_range = bool(re.search(r"\d ?(?:-|–|to) ?$", found.before))
    partial = is_proper_fraction(size)
    name = units.unit(symbol, plural=not attributive and not partial and (size != "1" or in_range or bool(scale)))
    if not name or not (is_spooned or _is_unit(found)):
        return None
    if name.startswith("point") and found.precedes(_LIQUIDS):
        name = name.replace("point", "pint")
    if symbol == "bps" and found.follows(_MARKETS, 5) and not found.follows({"bit", "data", "baud", "transfer"}, 6):
        name = "basis point" + "s" * (not attributive)
    words = share_of(size, name) if partial and not attributive else amount(size, attributive=attributive)
    return {"size": words, "scale": scale, "unit": name}


@rule(
    r"\b(?:km/h|m/s|mph|kph|mg/dL|kWh|sq\.? ?(?:ft|km|mi))\b|[°º][CF]\b"
    r"|(?:(?<=per )|(?P<per>(?<=\w)/))(?P<divisor>(?:[kc]?m[²³]|k[gm]|lb|oz|hr|yr|mo|min|sec|m[lL]))(?!\w)",
    "[/°º]|ph|Wh|sq|per ",
)
def bare_units(found: Candidate) -> Expansion:
    if found["divisor"]:
        return f"{found['per'] and 'per'} {units.unit(found['divisor'], plural=False)}".strip()
    return units.unit(found[0], plural=not found.follows({"per", "a", "one"}))


@rule(
    rf"{START}(?P<degrees>\d{{1,3}}(?:\.\d{{1,9}})?)[°º](?: ?(?P<minutes>\d\d?(?:\.\d{{1,9}})?)['′])?"
    r"""(?: ?(?P<seconds>\d\d?(?:\.\d{1,9})?)["″])?(?: ?(?P<side>[NSEW])\b(?:\.(?!\.))?)?""",
    "[°º]",
)
def coordinates(found: Candidate) -> Expansion:
    if not found["minutes"] and not found["side"]:
        return None
    parts: dict[str | int, str] = {
        name: f"{numbers.decimal(found[name].lstrip('0') or '0')} {name[:-1] if found[name] == '1' else name}"
        for name in ("degrees", "minutes", "seconds")
        if found[name]
    }
    return parts | {"side": found["side"] and point(found["side"]) + closing_stop(found[0], found.after)}


@rule(
    rf"""(?:{START}|(?<=[x×]))(?:(?P<feet>\d{{1,3}})['′][ -]?(?P<inches>{AMOUNT})(?:"|″|'')?(?!\w)"""
    rf"""|(?P<size>{AMOUNT})(?P<mark>["″′']|'')(?![^\Wx]))""",
    rf"{ANY_NUMBER}['′\"″]",
)
def feet_and_inches(found: Candidate) -> Expansion:
    if found["feet"]:
        return {"feet": f"{numbers.integer(found['feet'])} foot", "inches": amount(found["inches"])}
    size, mark = found["size"], found["mark"]
    earlier = found.match.string[max(found.match.start() - _LONGEST_QUOTATION, 0) : found.match.start()]
    if re.search(rf"(?<![^\s(\[]){mark}(?:[^{mark}]|\b'\b)*$", earlier):  # it closes a quotation
        return None
    if mark == "'" and re.search(r"\b(?:45|90|120)\+$", found.before):  # a goal in added time
        return amount(size)
    single = size == "1" or is_attributive(found) or is_proper_fraction(size)
    name = units.unit("ft" if mark in ("′", "'") else "in", plural=not single)
    return f"{amount(size)} {name}"
