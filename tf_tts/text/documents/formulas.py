"""Subscripts, powers, MathML and TeX, as the one line of text that the normaliser reads."""

import re
from collections.abc import Sequence

from turbohtml import Axis, Element, Node, Text

from tf_tts.text.documents.html_roles import attribute, is_placeholder, is_power, short_text
from tf_tts.text.english.words import word_set, word_table

_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# The raised end of an ordinal or of a shortened word: 1st, nth, 2e, Mr, No, ye.
_ENDING = re.compile(r"\^(?:st|nd|rd|th)s?$|\d\^(?:[adeo]|er|re|[eè][mr]e)$|[A-Z]\^(?:[cemort]|rs|me|lle)$|y\^[et]$")
_NAMES = {"sin": "sine", "cos": "cosine", "tan": "tangent", "lim": "the limit", "-": "−", "∗": "*", "∕": "/"} | (
    word_table("⋯: ..., ⊂: is a subset of, ⊆: is a subset of, ∉: not in, ∪: union, ∩: intersection, ∂: partial")
    | word_table("∏: the product of, ⇔: if and only if, ∀: for all, ∃: there exists, ¯: bar, ˙: dot")
)
_RANGED = {"∑": "the sum", "∏": "the product", "∫": "the integral"}
_TEX_SIGNS = word_table(
    "cdot: ×, times: ×, div: ÷, pm: ±, le: ≤, leq: ≤, ge: ≥, geq: ≥, ne: ≠, neq: ≠, approx: ≈, infty: ∞, sqrt: √, "
    "sum: ∑, int: ∫, to: →, rightarrow: →, ldots: ..., cdots: ..., dots: ..."
)
_TEX_LAYOUT = word_set(
    "left right text textbf mathrm mathbf mathit mathbb mathcal operatorname displaystyle quad qquad"
)


def _exponent(text: str, *, raised: bool = False) -> str:
    """With a caret by default, since the normaliser takes a raised number after a word for a note's mark."""
    if re.fullmatch(r"[-−]?\d{1,4}", text):
        return text.translate(_RAISED) if raised else f"^{text} "
    if re.fullmatch(r"\d?[-−+]|[′″*]+", text):  # an ion's charge, or a prime
        return f" {text.replace('-', '−')} "
    return f"^{text} " if re.fullmatch(r"[a-z]|[-−]?\d+\.\d+", text) else f" ^ ({text.replace('-', '−')}) "


def _index(text: str) -> str:
    return text.translate(_LOWERED) if text.isdecimal() else f" {re.sub('(?<![a-z]{2})-', ' − ', text)} "


def script_contents(element: Element, before: str) -> Sequence[Node | str]:
    """Of a `sub` or `sup`. `before` is the text that leads up to it."""
    text = short_text(element).replace("–", "-") if element.tag == "sup" else short_text(element)
    if not text or not before[-1:].strip():
        follows_index = element.tag == "sup" and getattr(element.previous_sibling, "tag", "") == "sub"
        return [_exponent(text)] if text and follows_index else [" ", *element.children, " "]
    if element.tag == "sub":
        return [_index(text)]
    if re.fullmatch(r"\d\d", text) and re.search(r"[$£€]\d+$", before):
        return [f".{text}"]
    if _ENDING.search(f"{before[-1]}^{text}") or text in ("®", "™"):
        return [text]
    if text in ("TM", "SM"):
        return ["™"]
    if is_power(before) or re.fullmatch(r"[-−]\d+|\d?[-−+]", text):
        if element.find(["sub", "sup"]):
            return [" ^ (", *element.children, ") "]
        is_unit = re.search(r"\d [a-z ]+$", before[-16:])
        return [_exponent(text, raised=bool(is_unit) or not re.search(r"[a-z]{3}$", before))]
    return [text if text.isalpha() and text.islower() and len(text) <= 3 else f" {text} "]


def math_contents(element: Element) -> Sequence[Node | str]:
    """Of a MathML element: its children, and the words for how they are laid out."""
    name = element.tag
    if name == "math":
        alternative = attribute(element, "alttext") or attribute(element, "aria-label")
        is_tex = re.search(r"[\\^_{]", alternative)
        if not is_placeholder(alternative) and not (is_tex and element.find(True)):
            return [from_tex(alternative) if is_tex else alternative]
    if name in ("mi", "mn", "mo") and (text := short_text(element)):
        is_next_digit = name == "mn" and _is_digit_run(element)
        return [" " * (text not in ",.;:!)]" and not is_next_digit) + _NAMES.get(text, text)]
    if name == "mtext":
        return [" ", *element.children]
    children = [child for child in element.children if not isinstance(child, Text) or child.data.strip()]
    match name, children:
        case "mfrac", [above, below]:
            return [above, " choose " if attribute(element, "linethickness") in ("0", "0pt") else " over ", below]
        case "msqrt", _:
            return [" the square root of ", *children]
        case "mroot", [base, Element() as degree]:
            named = {"2": "square", "3": "cube"}.get(short_text(degree), f"{short_text(degree)}th")
            return [f" the {named} root of ", base]
        case "msubsup" | "munderover", [Element() as base, below, above] if short_text(base) in _RANGED:
            return [f" {_RANGED[short_text(base)]} from ", below, " to ", above, " of "]
        case "msub", [base, below]:
            return [base, *_math_script(below, raised=False)]
        case "msup", [base, above]:
            return [base, *_math_script(above, raised=True)]
        case "msubsup", [base, below, above]:
            return [base, *_math_script(below, raised=False), *_math_script(above, raised=True)]
        case "mfenced" | "mtr" | "mtable", _:
            separator = ";" if name == "mtable" else ","
            filled = (child for child in children if any(child.stripped_strings))
            listed: list[Node | str] = [each for child in filled for each in (separator, child)]
            return [" (", *listed[1:], ")"] if name == "mfenced" else listed[1:]
        case "semantics" | "maction", _:
            return children[:1]
    return children


def _is_digit_run(number: Element) -> bool:
    """Whether it goes on from the `mn` before it. Some converters give each digit its own."""
    in_row = getattr(number.parent, "tag", "") in ("math", "mrow", "mtd", "msqrt", "mstyle")
    return in_row and getattr(number.find(True, axis=Axis.PREVIOUS_SIBLINGS), "tag", "") == "mn"


def _math_script(script: Node, *, raised: bool) -> list[Node | str]:
    if isinstance(script, Element) and script.tag in ("mi", "mn", "mo", "mrow"):
        is_flat = all(getattr(child, "tag", None) in (None, "mi", "mn", "mo") for child in script.children)
        text = "".join(short_text(script).split())
        if is_flat and re.fullmatch(r"[-−]?\d+|[a-z]|[′″*+−]" if raised else r"\d+", text):
            return [_exponent(text) if raised else _index(text)]
    return [" to the power of ", script, " "] if raised else [" ", script]


def from_tex(tex: str) -> str:
    """Fractions, scripts and the commonest signs. Any other command is read by its name."""
    group = r"\{((?:[^{}]|\{[^{}]{0,200}\}){0,200})\}"
    text = re.sub(r"\\(?:begin|end)\{[\w*]{1,20}\}|\\[,;:! ]|&", " ", tex).replace("\\\\", "; ")
    text = re.sub(rf"\\[dt]?frac{group}{group}", r" \1 over \2 ", text)
    text = re.sub(r"\\([A-Za-z]+)", lambda name: " " + _tex_command(name[1]) + " ", text)
    text = re.sub(r" ?([_^])(?:\{([^{}]{1,200})\}|(\w)(?!\w{2}))", _tex_script, text)
    return " ".join(re.sub(r"[{}\\]", " ", text).replace("-", " − ").split())


def _tex_command(name: str) -> str:
    return "" if name in _TEX_LAYOUT else _TEX_SIGNS.get(name) or _NAMES.get(name, name)


def _tex_script(found: re.Match[str]) -> str:
    text = (found[2] or found[3]).strip()
    return _index(text) if found[1] == "_" else _exponent(text)
