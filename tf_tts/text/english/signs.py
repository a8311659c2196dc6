"""Symbols that have names."""

import re
import unicodedata

from tf_tts.text.english.amounts import OPERAND
from tf_tts.text.english.capitals import letters
from tf_tts.text.english.words import word_set, word_table
from tf_tts.text.spans import TAKEN_NUMBER, TAKEN_WORDS, Candidate, Expansion, rule

_SIGNS = word_table(
    "+/-: plus or minus, +/−: plus or minus, <=: ≤, >=: ≥, !=: ≠, ==: equals, ->: to, =>: to, &&: and, "
    "&c.: et cetera, "
    "&: and, %: percent, ‰: per mille, +: plus, −: minus, =: equals, @: at, ±: plus or minus, ×: times, ⋅: times, "
    "·: times, "
    "÷: divided by, ≈: approximately, ≠: not equal to, ≡: is equivalent to, ≤: less than or equal to, "
    "≥: greater than or equal to, <: less than, >: greater than, √: the square root of, ∛: the cube root of, "
    "∞: infinity, ∑: the sum of, ∫: the integral of, ∆: delta, ∈: in, ∝: is proportional to, ∴: therefore, "
    "°: degrees, º: degrees, ′: prime, ″: double prime, §§: sections, §: section, ¶: paragraph, ©: copyright, "
    "®: registered trademark, ™: trademark, →: to, ⇒: implies, ←: left arrow, ↑: up, ↓: down, ↔: to and from, "
    "♯: sharp, ♭: flat, †: dagger, ✓: check, ✔: check, ♥: heart, ❤: heart, ★: star, ⌘: command, \\: backslash, "
    "^: caret, #: hash, ~: tilde"
)
_RELATIONS = word_set("≈ ≠ ≤ ≥ < >")
_VERBS = word_set("is are was were be of at for to with if when")
_SLASHED = word_table(
    "and/or: and or, either/or: either or, he/she: he or she, s/he: she or he, his/her: his or her, "
    "him/her: him or her, w/o: without, w/: with, b/c: because, c/o: care of, "
    "y/o: year old, n/a: N ay, a/c: ay C, i/o: I O"
)
_PERIODS = word_set("second minute hour day night week month year person mile gallon liter pound unit")


@rule(r"(?<![^\W_])(?P<mark>[-=*_~#+^·•─━═])(?: ?(?P=mark)){2,}|[•◦▪■●│|·]|\^_{0,3}\^", "[-=*_~#+^|·•─━═◦▪■●│]")
def decorations(found: Candidate) -> Expansion:
    """Rules and bullets are for the eye. Between words they are a pause."""
    if found[0] == "·" and (re.match(r"\w", found.after) or re.search(r"\d \d", found.before[-2:] + found.after[1:2])):
        return None  # a product, or a raised point
    is_emphasis = found["mark"] in ("*", "_") and (found.after[:1].isalnum() or found.before[-1:].strip())
    return "," if re.search(r"\w ?$", found.before) and found.after and not is_emphasis else ""


@rule(rf"(?<![\w/])(?ai:{'|'.join(_SLASHED)})(?:(?<=/)|(?![\w/]))", "/")
def slashed_words(found: Candidate) -> Expansion:
    return _SLASHED[found[0].lower()]


@rule(
    rf"\b(?P<note>[A-GJ])#(?!\w)|\b(?P<grade>[A-F]|AB|O)(?P<sign>[-−]|\+(?!\+))(?![\w{TAKEN_NUMBER}{TAKEN_WORDS}-])",
    r"[A-O][#+−-]",
)
def marked_letters(found: Candidate) -> Expansion:
    if found["note"]:
        return f"{letters(found['note'])} sharp"
    is_blood = found.precedes({"blood"}) or found.follows({"type", "blood"}, 4)
    sign = (("minus", "negative"), ("plus", "positive"))[found["sign"] == "+"][is_blood]
    return f"{letters(found['grade'])} {sign}"


@rule(rf"#(?= ?{OPERAND}| of\b)|(?:(?<=order )|(?<=phone )|(?<=account )|(?<=tracking )|(?<=serial ))#", "#")
def number_signs(found: Candidate) -> Expansion:
    return "" if found.follows({"number", "no"}) else "number"


@rule(rf"(?<!\w)~(?= ?[.{TAKEN_WORDS}]?{OPERAND})", "~")
def approximations(found: Candidate) -> Expansion:
    return "about"


@rule(rf"(?<=[\w{TAKEN_NUMBER}{TAKEN_WORDS}]) ?/ ?(?=[\w{TAKEN_NUMBER}{TAKEN_WORDS}])", "/")
def slashes(found: Candidate) -> Expansion:
    is_period = re.split(r"\W", found.after)[0] in _PERIODS and not found.follows(_PERIODS)
    is_rate = re.match(r"100 ?[a-z]", found.after) and re.search(r"\d ?[A-Za-z]{1,4}$", found.before)
    return "per" if is_period or is_rate else "slash"


@rule(rf"(?<![^\s(])\*(?![^\s\d){TAKEN_NUMBER}.,])", r"\*")
def stars(found: Candidate) -> Expansion:
    """One that touches a word is emphasis, or marks a footnote."""
    return None if "*" in found.after[:30] and found.after[:1] != " " else "star" if found.before else ""


@rule(r"(?<![Ͱ-Ͽ])[Α-ΡΣ-Ωα-ω](?![Ͱ-Ͽ])", "[Α-ω]")
def greek_letters(found: Candidate) -> Expansion:
    return unicodedata.name(found[0]).split()[-1].lower().replace("lamda", "lambda")


@rule("|".join(map(re.escape, _SIGNS)), r"""[^\w\s.,;:!?'"()-]|º""")
def signs(found: Candidate) -> Expansion:
    sign = _SIGNS[found[0]] if _SIGNS[found[0]] in _RELATIONS else found[0]
    if sign in ("<", ">"):
        is_bracket = (
            re.match(r"/?[A-Za-z][^<>]*>", found.after)
            if sign == "<"
            else re.search(r"</?[A-Za-z][^<>]*$", found.before)
        )
        if is_bracket or not (found.after.strip() and (found.before or found.after[0] != " ")):
            return None
    if sign == "→" and re.search(r"\b[a-z] ?$", found.before):
        return "goes to"
    words = _SIGNS[sign].removeprefix("the ") if found.follows({"the"}) else _SIGNS[sign]
    # "x < 5" is a statement, and "in <5 minutes" is not.
    has_subject = (
        found.before.strip() and not found.follows(_VERBS) and found.before.endswith(" ") == found.after.startswith(" ")
    )
    return f"is {words}" if sign in _RELATIONS and has_subject else words
