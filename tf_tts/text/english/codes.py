"""Versions, codes, and numbers that name something."""

import re

from tf_tts.text.english import numbers
from tf_tts.text.english.amounts import START, is_plural
from tf_tts.text.english.capitals import CAMEL_PART, letters, word_or_letters
from tf_tts.text.english.technical import technical_word
from tf_tts.text.english.words import LABELS, word_set
from tf_tts.text.spans import Candidate, Expansion, rule

_VERSIONED = word_set(
    "version ver v release python ubuntu macos ios android linux kernel java php ruby node go django tensorflow "
    "firmware chapter section figure fig table versions releases chapters sections figures figs tables pytorch "
    "numpy keras cuda gcc clang perl rust kotlin swift scala debian fedora postgres postgresql mysql kubernetes "
    "docker react rails openssl cpython pypy pip npm glibc cmake blender minecraft"
)
# What may lie between a name and one of its versions: "Python >= 3.10", "Python 3.9, 3.10 or 3.11".
_LISTED_VERSION = r"\d{1,5}(?:\.[\dx]{1,5}){1,3}(?: LTS)?(?:,? (?:and|or|to|through|vs\.?|&|but not) |, ?| ?[-–/] ?)"
_NAME_OF_VERSION = rf"\b([A-Za-z]+)\.?(?: ?[<>=~≥≤]=? ?| from | )(?:v?{_LISTED_VERSION}){{0,9}}$"
_SPELLED = word_set(
    "pin code passcode password zip postcode account acct id serial order tracking confirmation reference ref "
    "invoice ticket isbn badge license plate policy case combination box otp error status"
)
_ALSO_VERBS = word_set("order box case bus model form exit seat track lot ticket plate")
_TAX_FORMS = word_set("1040 1095 1098 1099")
_LINKS = word_set("is was number no num")


def _hexadecimal(digit: str) -> str:
    return numbers.digit_by_digit(digit) if digit.isdigit() else letters(digit)


def _version(written: str) -> str:
    return " point ".join(part.upper() if part == "x" else numbers.integer(part) for part in written.split("."))


@rule(
    r"(?<![\w.])(?P<address>\d{1,3}(?:\.\d{1,3}){3})(?::(?P<port>\d{1,5})|/(?P<bits>\d\d?))?(?!\w|\.\d)",
    r"\d\.\d{1,3}\.\d",
)
def network_addresses(found: Candidate) -> Expansion:
    if found.follows(_VERSIONED):
        return None
    words = " dot ".join(
        numbers.digit_by_digit(part) if len(part) > 2 else numbers.integer(part) for part in found["address"].split(".")
    )
    port, bits = found["port"], found["bits"]
    return words + (port and f" colon {numbers.label(port)}") + (bits and f" slash {numbers.integer(bits)}")


@rule(r"(?<![\w:])(?:[\da-fA-F]{0,4}:){2,7}[\da-fA-F]{1,4}(?![\w:])", r"::|(?::\w{1,4}){7}")
def long_network_addresses(found: Candidate) -> Expansion:
    """Those of IPv6."""
    if ("::" not in found[0] and found[0].count(":") < 7) or not re.search(r"\d", found[0]):
        return None
    return " ".join("colon" if sign == ":" else _hexadecimal(sign) for sign in found[0])


@rule(
    r"(?<![\w.])(?P<v>[vV]\.?)?(?P<parts>\d{1,5}(?:\.(?:\d{1,5}|x\b)){0,5})(?!\d|\.\d|,\d{3})"
    r"(?P<stage>-(?:rc|alpha|beta|dev)\.?(?P<build>\d{1,4})?\b)?",
    r"\d\.[\dx]|[vV]\.?\d",
)
def versions(found: Candidate) -> Expansion:
    parts, name = found["parts"], re.search(_NAME_OF_VERSION, found.before)
    is_quantity = found.after.startswith("%") or found.next in ("percent", "million", "billion", "times", "seconds")
    is_listed = (name and name[1].lower() in _VERSIONED) or re.search(rf"\bv{_LISTED_VERSION}$", found.before)
    is_named = found.follows(_VERSIONED) or bool(is_listed and not is_quantity)
    if re.fullmatch(r"[1-9]\d{0,2}(?:\.\d{3}){2,}", found[0]) and not is_named:
        return numbers.integer(parts.replace(".", ""))  # thousands, as in Europe
    if "." in parts:
        is_version = bool(found["v"] or found["stage"]) or parts.count(".") > 1 or "x" in parts or is_named
    else:  # "V8" is a code
        is_version = found["v"] == "v" and len(parts) < 3 and not found.after[:1].isalpha()
    stage = re.sub(r"[\W\d]", "", found["stage"]).replace("rc", "R C")
    words = (
        "version" * (bool(found["v"]) and not found.follows({"version"})),
        _version(parts),
        stage,
        found["build"] and numbers.integer(found["build"]),
    )
    return " ".join(filter(None, words)) if is_version else None


@rule(rf"{START}\d{{3,40}}(?:-\d{{1,12}})?(?![\w%]|[.,:]\d)", r"\d{3}")
def named_numbers(found: Candidate) -> Expansion:
    digits = found[0]
    is_apart = found.previous.endswith((",", ".")) and len(found.previous) > len("acct.")
    if is_apart or (is_plural(found.next) and found.follows(_ALSO_VERBS)):  # "order 500 copies"
        return None
    is_flight = found.follows({"flight"}, 2) and found.previous.isupper()
    is_model = re.fullmatch(r"7[0-8]7", digits) and found.follows({"a", "the"})
    if "-" not in digits and (found.follows(LABELS) or found.precedes({"error"}) or is_flight or is_model):
        return numbers.label(digits)
    is_spelled = found.follows(_SPELLED) or (found.follows(_LINKS) and found.follows(_SPELLED, 3))
    is_numbered = (found.before.endswith("#") or found.follows({"no", "number"})) and len(digits) > 4
    is_long = len(digits) > 9 and digits.isdigit() and not digits.endswith("000")
    return numbers.digit_groups(digits) if is_spelled or is_numbered or is_long else None


def _code_part(part: str, is_simple: bool) -> str:
    """A simple code is one name and one number, as "A380" is."""
    if part.isdigit():
        is_round = len(part) == 4 and (part.endswith("00") or part[:2] in ("19", "20") or part in _TAX_FORMS)
        if is_simple and is_round and part[:2] == "20":
            return numbers.year(int(part))
        return numbers.label(part) if is_simple and (len(part) < 4 or is_round) else numbers.digit_by_digit(part)
    is_word = len(part) > 2 and not part.isupper() and re.search("[aeiouy]", part.lower())
    if said := part.islower() and technical_word(part):
        return said
    return part if is_word else word_or_letters(part) if len(part) > 3 else letters(part)


@rule(r"(?<![A-Za-z\d])0x(?P<hex>[\dA-Fa-f]{1,64})\b|#(?P<color>(?=\d{0,5}[A-Fa-f])[\dA-Fa-f]{6})\b", "0x|#")
def hexadecimals(found: Candidate) -> Expansion:
    digits = found["hex"] or found["color"]
    return f"{'zero X' if found['hex'] else 'hash'} {' '.join(map(_hexadecimal, digits))}"


@rule(
    r"(?<![A-Za-z\d])(?<!\d[.,])(?:[A-Z]{1,5}-(?=\d)|\d{1,6}-(?=[A-Z]{1,3}\b|[A-Z]{1,9}\d))?[A-Za-z\d]{1,64}(?:-[A-Z\d]{1,12}\b|-[a-f\d]{4,12}\b){0,8}(?![A-Za-z\d]|\.\d)",
    r"[A-Za-z]-?\d|\d-?[A-Za-z]",
)
def codes(found: Candidate) -> Expansion:
    """Letters and digits together."""
    written = found[0]
    runs = re.findall(rf"\d+|{CAMEL_PART}", written)
    if not any(map(str.isdigit, runs)) or not any(map(str.isalpha, runs)):
        return None
    if len(runs) == 2 and "-" in written and not runs[0].isupper() and not runs[1].isupper():
        return None  # "mid-1990", "10-fold"
    if plural := len(runs) > 2 and runs[-1] == "s" and runs[0].isupper():
        runs.pop()
    is_simple = len(runs) == 2 or (len(runs) == 3 and len(written) < 8 and max(map(len, runs)) < 4)
    words = " ".join(_code_part(run, is_simple) for run in runs)
    return numbers.plural(words) if plural else words


@rule(r"\b802\.11(?P<amendment>[a-z]{0,2})\b", "802")
def wireless_standards(found: Candidate) -> Expansion:
    return f"eight oh two point eleven {letters(found['amendment'])}".strip()


@rule(r"\b(?P<plan>40[13]|457|501) ?\(?(?P<letter>[kKbc])\b\)?", r"40[13]|457|501")
def tax_plans(found: Candidate) -> Expansion:
    return f"{numbers.label(found['plan'])} {letters(found['letter'])}"
