"""Signs and letters that are arithmetic only between operands."""

import re

from tf_tts.text.english.amounts import OPERAND, SUPERSCRIPT, VULGAR
from tf_tts.text.english.capitals import letters
from tf_tts.text.english.words import FUNCTION_WORDS, word_set
from tf_tts.text.spans import TAKEN_NUMBER, TAKEN_WORDS, Candidate, Expansion, rule

_TASKS = word_set("solve multiply compute calculate evaluate what what's simplify out")
_POWER = re.compile(rf"(?:[{SUPERSCRIPT}]|\^\d+)$")
_ONLY_TERM = rf"\d+(?![\d^{SUPERSCRIPT}]| ?[a-z]{{1,2}}[²³])"  # as in 2³²-1, unlike the ranges 10³-10⁶ and 5 m²-9 m²


def in_formula(found: Candidate) -> bool:
    """Whether an equals sign, or a word for one, is near with no other word between."""
    term = r"(?:[^A-Za-z,;]|\b[A-Za-z]{1,2}\b|(?<=\d)[a-z])"
    ahead = re.match(
        rf"{term}{{0,30}}?(?:[=<>≤≥≈]|\b(?:is|equals|gives|makes) [-\d]|\b(?:equals|gives)\b)", found.after
    )
    return bool(ahead or re.search(rf"[=≤≥≈]{term}{{0,30}}$", found.before[-40:]))


@rule(rf"(?<={OPERAND})(?P<gap> ?)[x×](?P=gap)(?={OPERAND})|(?<=\d)[x×](?!\w)", "[x×]")
def crosses(found: Candidate) -> Expansion:
    if not re.match(rf" ?[\d.{VULGAR}$£€]", found.after):
        is_variable = re.match(r" ?[-+−=*/^²³)]", found.after) or re.search(r"[-+−=] ?[\d.]+$", found.before)
        return "X" if is_variable and found[0] == "x" else "times"
    is_scaled = re.match(rf" ?(?:10[{SUPERSCRIPT}⁻^]|[$£€])", found.after) or found.before.endswith("%")
    are_fractions = re.search(r"(?<![\d-])(?<!\d )\d/\d$", found.before) and re.match(
        r' ?\d/\d(?![\d"]| ?in)', found.after
    )
    return "times" if is_scaled or are_fractions or in_formula(found) or found.follows(_TASKS, 3) else "by"


@rule(rf"(?<=[\w){TAKEN_NUMBER}{TAKEN_WORDS}])(?P<gap> ?)(?P<sign>[*/–^-])(?P=gap)(?=[\w({TAKEN_NUMBER}])", "[*/–^-]")
def operators(found: Candidate) -> Expansion:
    if found["sign"] == "^":
        return "to the power of" if found.after.startswith("(") else None
    if found["sign"] in "-–" and _POWER.search(found.before) and re.match(_ONLY_TERM, found.after):
        return "minus"
    if not re.match(r"[\d($]|[a-z]\b", found.after) or not re.search(
        r"(?:[\d)²³%]|(?:\b|\d)[a-z])$", found.before[-2:]
    ):
        return None
    if found["sign"] == "*":
        return "times"
    is_sum = in_formula(found) or (bool(found["gap"]) and found.follows(_TASKS, 3))
    if found["sign"] == "/":
        return "divided by" if is_sum or found["gap"] else None
    return "minus" if is_sum else None


@rule(
    r"(?:(?<=\b[a-z])|(?<=\d[a-z])|(?<=[π)]))/(?=[\d(π])|(?<=\d)/(?=[a-z]\b(?!\.\w)|[(π√])|(?<=\b[abxy])/(?=[bcxyz]\b)|(?<=\bd[a-z])/(?=d[a-z]\b)",
    "/",
)
def quotients(found: Candidate) -> Expansion:
    """A fraction with a variable in it."""
    return "over"


@rule(
    rf"(?<![A-Za-z'])(?:[a-z]{{2}}(?![A-Za-z'])|[aA](?=[₀-₉{TAKEN_NUMBER}{TAKEN_WORDS}]))",
    rf"=|[aA][₀-₉{TAKEN_NUMBER}{TAKEN_WORDS}]",
)
def products(found: Candidate) -> Expansion:
    """Variables that would pass for a word: two side by side, as in "E = mc²", or the one in "a₁"."""
    if len(found[0]) == 1:
        return letters(found[0]) if re.match(rf"[₀-₉{SUPERSCRIPT}⁻ⁿ^]", found.after) else None
    is_term = re.search(r"[=+−] ?\d*$", found.before) and re.match(r"[²³^]| ?[-+−=]|\.?$", found.after)
    return letters(found[0]) if is_term and found[0] not in FUNCTION_WORDS and found[0] != "pi" else None


@rule(r"(?<=\d)!(?= ?=| [a-z])", r"\d!")
def factorials(found: Candidate) -> Expansion:
    return "factorial" if found.precedes({"=", "is", "equals", "ways"}) or found.after[0] == "=" else None
