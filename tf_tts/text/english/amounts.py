"""Cardinals, ordinals, decimals, signs and powers, and the words for any amount."""

import math
import re
import unicodedata

from tf_tts.text.english import numbers
from tf_tts.text.english.words import DETERMINERS, FUNCTION_WORDS, LABELS, SECTIONS, word_set
from tf_tts.text.spans import TAKEN_NUMBER, Candidate, Expansion, rule

VULGAR, SUPERSCRIPT = "¼-¾⅐-⅞", "⁰¹²³⁴-⁹"
ANY_NUMBER = rf"[\d{VULGAR}]"
OPERAND = rf"[\d{VULGAR}{TAKEN_NUMBER}]"  # a number's edge, whether or not a rule has taken it
START = r"(?<![\w.])(?<!\d,)"  # not in the middle of a word or a number
INTEGER = r"(?:\d{1,3}(?:,\d\d\d?){0,6},\d{3}(?!\d)|\d{1,40})"
NUMBER = rf"(?:{INTEGER}(?:\.\d{{1,200}})?|\.\d{{1,200}})"
AMOUNT = rf"(?:(?:\d{{1,4}}[ -]?)?[{VULGAR}]|(?<!/)(?:\d{{1,3}}[ +-])?\d\d?/\d{{1,4}}(?![\d/]|,\d)|{NUMBER})"
# For "5k" and "$2bn".
MAGNITUDES = {
    "k": "thousand", "m": "million", "mm": "million", "mn": "million", "mil": "million", "mln": "million",
    "b": "billion", "bn": "billion", "bln": "billion", "t": "trillion", "tn": "trillion", "trn": "trillion",
}  # fmt: skip

_SIGNS = {"-": "minus", "−": "minus", "–": "minus", "+": "plus"}
_DENOMINATORS = {"2": ("half", "halves"), "4": ("quarter", "quarters")}
_BATTING = word_set("batting batted bats hit hitting hits hitter ball slugging season team")


def is_plural(word: str) -> bool:
    irregular = word in ("people", "men", "women", "children", "feet", "staff")
    return irregular or (word.islower() and word not in FUNCTION_WORDS and bool(re.search("[^sui']s$", word)))


def is_attributive(found: Candidate) -> bool:
    """Whether a quantity describes the next word, as in "a $5 bill", where its unit is singular."""
    noun, owner = found.next.lower(), found.previous.lower()
    if ranged := re.search(r"\b([Aa]n?) [\d.]{1,9}[-–]$", found.before):  # "a 5-10 min walk"
        owner = ranged[1].lower()
    described = noun.isalpha() and noun not in FUNCTION_WORDS and not noun.endswith("ed")
    return described and (owner in DETERMINERS or (owner.endswith("'s") and owner[:-2] not in FUNCTION_WORDS))


def split_fraction(written: str) -> tuple[str, ...]:
    """The whole part, the numerator and the denominator; none for a number that is no fraction."""
    plain = re.sub(f"[{VULGAR}]", lambda sign: " " + unicodedata.normalize("NFKC", sign[0]), written)
    match = re.fullmatch(r"(?:(\d+)[ +-]+| )?(\d+)[/⁄](\d+)", plain)
    return match.groups("") if match else ()


def is_proper_fraction(written: str) -> bool:
    return split_fraction(written)[:1] == ("",)


def _has_ordinal_name(above: int, below: int) -> bool:
    """As "three halves" and "nine fiftieths" have. Others are "over"."""
    if above >= below:
        return 1 < below <= 8 and above <= 100 and math.gcd(above, below) == 1
    return below > 1 and (above == 1 or below <= 100 or below in (128, 256) or below % 100 == 0)


def amount(written: str, *, attributive: bool = False) -> str:
    """The words for a match of `AMOUNT`."""
    if not (parts := split_fraction(written)):
        return numbers.decimal(written)
    whole, above, below = parts
    if not _has_ordinal_name(int(above), int(below)):
        return f"{whole and numbers.integer(whole)} {numbers.integer(above)} over {numbers.integer(below)}".strip()
    part = numbers.ordinal(below)
    part = part.removeprefix("one ") if part.count(" ") == 1 else part
    name = _DENOMINATORS.get(below, (part, f"{part}s"))[above != "1" and not attributive]
    if not whole:
        return f"{numbers.integer(above)} {name}"
    return f"{numbers.integer(whole)} and {with_article(name) if above == '1' else f'{numbers.integer(above)} {name}'}"


def with_article(noun: str) -> str:
    return f"{'an' if re.match('[aeio]|hour', noun) else 'a'} {noun}"


def share_of(written: str, unit: str) -> str:
    """What stands between a proper fraction's words and its unit, as in "three quarters of a cup"."""
    words, article = amount(written), with_article(unit).split()[0]
    return f"half {article}" if words == "one half" else f"{words} of {article}"


def power(exponent: str) -> str:
    exponent = unicodedata.normalize("NFKC", exponent).strip("()")
    if exponent.isdigit():
        return {"2": "squared", "3": "cubed", "0": "to the power of zero"}.get(exponent) or (
            f"to the {numbers.ordinal(exponent)}"
        )
    sign, size = (_SIGNS[exponent[0]], exponent[1:]) if exponent[0] in _SIGNS else ("", exponent)
    return f"to the {sign} {size.upper() if size.isalpha() else numbers.decimal(size)}"


@rule(
    rf"(?<![^\s(\[=:\"~≈<>≤≥×*/])(?<![\d{TAKEN_NUMBER}] )(?<!\d\")(?<!\+/|\^\()[-−–+](?=[$£€¥]?\.?{ANY_NUMBER})",
    ANY_NUMBER,
)
def signs(found: Candidate) -> Expansion:
    return _SIGNS[found[0]]


@rule(
    rf"(?<=[\w){TAKEN_NUMBER}])(?:(?P<raised>[⁻⁺]?[{SUPERSCRIPT}]{{1,4}}|ⁿ)"
    r"| ?\^ ?(?P<typed>[-−]?\d{1,4}(?:\.\d{1,4})?|\([-−]?\d{1,4}\)|[a-z]\b))|(?<=\d)\*\*(?P<starred>\d{1,4})",
    rf"[{SUPERSCRIPT}ⁿ^*]",
)
def powers(found: Candidate) -> Expansion:
    if found["raised"].isdigit() and re.search("[a-z]{3}$", found.before):
        return f"note {numbers.integer(unicodedata.normalize('NFKC', found[0]))}"
    return power(found["raised"] or found["typed"] or found["starred"])


@rule(rf"{START}(?P<size>\d{{1,3}}(?:\.\d{{1,20}})?)[eE](?P<exponent>[-+−]?\d{{1,3}})(?![\w-])", r"\d[eE]")
def scientific(found: Candidate) -> Expansion:
    exponent = re.sub(r"^\+|(?<!\d)0+(?=\d)", "", found["exponent"])
    return f"{numbers.decimal(found['size'])} times ten {power(exponent)}"


@rule(
    rf"{START}(?<!\d/)(?P<digits>{NUMBER})"
    r"(?:(?i:st|nd|rd|th)|(?<=[23])d(?:\.(?= of| inst)|(?= [A-Z]| ed| of| inst))|ⁿd)(?P<plural>s)?(?!\w)"
)
def ordinals(found: Candidate) -> Expansion:
    digits = found["digits"]
    if "." in digits:
        return f"{numbers.decimal(digits).rpartition(' ')[0]} {numbers.ordinal(digits[-1])}"
    words = numbers.ordinal(digits)
    return (words.removeprefix("one ") if found.follows({"a"}) else words) + found["plural"]


@rule(rf"{START}(?P<digits>{NUMBER})(?P<magnitude>[kKMBm]|bn)\b", r"\d[kKMBmb]")
def magnitudes(found: Candidate) -> Expansion:
    """As in "10k followers", but not the race, the screen or the apartment."""
    digits, magnitude = found["digits"], found["magnitude"]
    is_name = found.follows({"a", "an", "the"} | LABELS | SECTIONS) or found[0] in ("4K", "8K")
    counts = is_plural(found.next) and not is_name and found.next not in ("upwards", "downwards", "across")
    if (
        counts
        or magnitude == "bn"
        or (magnitude != "m" and "." in digits)
        or (magnitude == "M" and digits != "3" and not is_name)
    ):
        return f"{numbers.decimal(digits)} {MAGNITUDES[magnitude.lower()]}"
    return None


@rule(
    rf"{START}(?<!\d )(?P<whole>[1-9]\d{{0,2}}(?: \d{{3}}){{1,4}})(?![\w,.]\d|[\w-])|\d{{1,3}}·\d{{1,9}}", r"\d \d{3}|·"
)
def spaced_numbers(found: Candidate) -> Expansion:
    """With spaces between the thousands, or a raised point."""
    is_round = found["whole"].endswith("00") or found["whole"].count(" ") > 1 or " 0" in found["whole"]
    if found["whole"] and (not is_round or found.follows(LABELS | SECTIONS)):
        return None
    return numbers.decimal(found[0].replace(" ", "").replace("·", "."))


@rule(r"(?<![\w.])\.(?:\d\d|357|30[38]|223)(?=[ -](?i:cal|magnum|special|revolver|rifle|pistol))", r"\.\d")
def calibers(found: Candidate) -> Expansion:
    return numbers.label(found[0][1:])


@rule(r"(?<![\w.])\.[1-9]\d\d(?![\w%])", r"\.\d{3}")
def averages(found: Candidate) -> Expansion:
    """As baseball says them."""
    return numbers.label(found[0][1:]) if found.follows(_BATTING, 3) or found.precedes(_BATTING, 2) else None


@rule(rf"(?:{INTEGER}(?!\d)|\d+)(?:\.\d+)?|(?<![\w.!?)\"{TAKEN_NUMBER}])\.\d+")
def cardinals(found: Candidate) -> Expansion:
    return numbers.decimal(found[0])


@rule(rf"[{SUPERSCRIPT}]+|[₀-₉]+|[①-⑳]", r"[^\x00-\x7f]")
def small_digits(found: Candidate) -> Expansion:
    return numbers.integer(unicodedata.normalize("NFKC", found[0]))
