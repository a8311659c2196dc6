"""Pounds, shillings and pence, as they were written before 1971."""

import re

from tf_tts.text.english import numbers
from tf_tts.text.english.amounts import INTEGER, START, amount, is_attributive
from tf_tts.text.english.dates import CALENDAR_WORDS
from tf_tts.text.english.words import LABELS, SECTIONS, closing_stop, word_set
from tf_tts.text.spans import Candidate, Expansion, rule

_PRICED = word_set(
    "cost costs costing paid pay pays paying price prices priced worth sum fee fees fare fined fine rent wage wages "
    "charge charged sold sell bought buy owe owed owes earned earn spent lent postage shillings pence pounds salary "
    "income amounted amounting"
)
_BEFORE_DECADES = word_set("his her their my your our its early mid late the")
_TIMED = word_set("timeout wait waited took takes lasted lasts delay sleep every within after")
_PENCE = r"(?:\d\d?(?: ?[¼½¾]|[ -][13]/[24])?|[¼½¾])"
_SMALL_COINS = {"½": "a halfpenny", "¼": "a farthing", "¾": "three farthings"}
# In plain text, the letters may be between underscores for italics.
_MARK = r" ?_?{}(?:\._?|_\.?|(?![A-Za-z]))".format


def _counted(count: str, one: str, many: str) -> str:
    return "" if not count.strip("0-–=") else f"{amount(count.lstrip('0'))} {one if count.lstrip('0') == '1' else many}"


def _sum(found: Candidate, *, attributive: bool = False) -> Expansion:
    coins = _SMALL_COINS | {"6": "sixpenny" if attributive else "sixpence"}
    pence = coins.get(found["pence"]) or _counted(found["pence"], "penny", "penny" if attributive else "pence")
    parts: dict[str | int, str] = {
        "pounds": _counted(found["pounds"], "pound", "pound" if attributive else "pounds"),
        "shillings": _counted(found["shillings"], "shilling", "shilling" if attributive else "shillings"),
        "pence": pence,
    }
    said = [name for name, words in parts.items() if words]
    if not said:
        return None
    parts["pence"] = f"and {pence}" if pence and len(said) > 1 else pence
    parts[said[-1]] += closing_stop(found[0].rstrip("_"), found.after)
    return parts


def _is_priced(found: Candidate) -> bool:
    return found.follows(_PRICED, 5) or bool(re.search(r"£|\d[sd]\.[,;]? ", found.before[-40:]))


def _is_one_coin(found: Candidate) -> bool:
    """Alone, "10s." may be seconds or a decade, "3d." an ordinal, and "5l." liters."""
    written = found[0]
    if found["shillings"] and found.follows(_BEFORE_DECADES | _TIMED) or found.follows(LABELS | SECTIONS):
        return False
    if found["pence"] in ("2", "3", "22", "23") and (
        found.follows(CALENDAR_WORDS | {"the"}) or found.precedes(CALENDAR_WORDS | {"of", "ed", "edition", "inst"})
    ):
        return False
    if "_" in written or re.search("[¼½¾]", written):
        return True
    if found["pounds"]:
        return "." in written and _is_priced(found) and not found.precedes({"of"})
    if "." not in written:
        is_penny = bool(found["pence"]) and found["pence"] not in ("2", "3") and found.follows(_PRICED, 2)
        return " " not in written and (is_penny or found.follows({"price", "fare", "fee", "paid"}))
    goes_on = bool(re.match(r"[,;:)]| [a-z]", found.after)) and " " not in written
    is_penny = found["pence"].isdigit() and 3 < int(found["pence"]) < 12 and " " not in written
    return goes_on or is_penny or _is_priced(found)


@rule(
    rf"(?<![\w.,$€/-])(?=[£L\d¼½¾])(?:(?:(?P<sign>£ ?|L\.?(?=\d{{1,6}},? \d\d?s))|(?={INTEGER}{_MARK('l')}))"
    rf"(?P<pounds>{INTEGER})(?(sign)(?:\.(?= \d))?|{_MARK('l')})(?:[,:]? (?=[\d¼½¾]))?)?"
    rf"(?:(?<!\d)(?P<shillings>\d{{1,3}}){_MARK('s')}(?:,? ?(?={_PENCE}{_MARK('d')}))?)?"
    rf"(?:(?<!\d)(?P<pence>{_PENCE}){_MARK('d')})?(?<![ ,:])(?<=[sdl._])(?![\w'])",
    r"[\d¼½¾] ?_?[sdl](?![a-z])",
)
def sums(found: Candidate) -> Expansion:
    parts = sum(bool(found[name]) for name in ("pounds", "shillings", "pence"))
    if parts == 1 and (found["sign"] or not _is_one_coin(found)):
        return None
    return _sum(found, attributive=parts == 1 and found.follows({"a", "an"}) and is_attributive(found))


@rule(
    rf"(?:£(?P<pounds>{INTEGER})(?:(?P<mark>[/.:-])| (?=\d\d?/))|{START}(?<![/£$-]))(?P<shillings>\d\d?|-)"
    rf"(?(mark)(?P=mark)|/)(?P<pence>(?:1[01]|0?\d)[¼½¾]?|[-–=])(?P<coin>d\b(?:\.(?!\.))?)?(?![\w/%]|[.,:-]\d)",
    r"\d/[-–=\d]|£\d",
)
def slashed_sums(found: Candidate) -> Expansion:
    """A pair such as "2/6" is a price only where something shows that it is no fraction or date."""
    shillings, pence = found["shillings"], found["pence"]
    is_round = not pence[0].isdigit()
    if found["pounds"]:
        return None if not shillings.isdigit() or int(shillings) > 19 else _sum(found)
    if not shillings.isdigit() or is_round or found["coin"]:
        return _sum(found)
    is_price = found.follows({"cost", "costs", "costing", "price", "priced", "paid", "fare", "fee"}, 2)
    if not is_price or pence not in ("6", "9", "11") or found.precedes({"of"}) or found.follows({"on", "by"}):
        return None
    return f"{numbers.integer(shillings)} and {numbers.integer(pence)}"


@rule(rf"{START}(?P<count>{INTEGER}) ?(?:gns?|gs(?=\.))\b\.?", r"\d ?g[ns]")
def guineas(found: Candidate) -> Expansion:
    words = _counted(found["count"], "guinea", "guineas")
    return words + closing_stop(found[0], found.after) if words else None
