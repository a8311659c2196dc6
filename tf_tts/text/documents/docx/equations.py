"""Word's equations as MathML."""

import html
import re

from tf_tts.text.documents.docx.package import Element, name_of

# MathML's element for each of Word's, and the children that it takes in order.
_LAYOUTS = {
    "f": ("mfrac", "num", "den"),
    "sSup": ("msup", "e", "sup"),
    "sSub": ("msub", "e", "sub"),
    "sSubSup": ("msubsup", "e", "sub", "sup"),
}
_GROUPS = {"m": "mtable", "mr": "mtr", "eqArr": "mtable", "d": "mfenced", "oMath": "math"}


def as_mathml(element: Element | None) -> str:
    if element is None:
        return "<mrow></mrow>"
    name = name_of(element)
    if name == "t":
        tokens = re.findall(r"(\d+(?:\.\d+)?)|([^\W\d]+|\S)", element.text or "")
        return "".join(f"<mn>{number}</mn>" if number else f"<mi>{html.escape(sign)}</mi>" for number, sign in tokens)
    if name.endswith("Pr") or name in ("del", "moveFrom", ""):
        return ""

    def child(name: str) -> str:
        return as_mathml(element.find(f"{{*}}{name}"))

    if name in _LAYOUTS:
        tag, *children = _LAYOUTS[name]
        return f"<{tag}>{''.join(map(child, children))}</{tag}>"
    if name == "rad":
        has_degree = element.find("{*}deg//{*}t") is not None
        return f"<mroot>{child('e')}{child('deg')}</mroot>" if has_degree else f"<msqrt>{child('e')}</msqrt>"
    if name == "nary":
        signs = (value for each in element.iterfind("{*}naryPr/{*}chr") for value in each.values())
        sign = f"<mo>{html.escape(next(signs, '∫'))}</mo>"
        has_range = element.find("{*}sup//{*}t") is not None
        return (f"<msubsup>{sign}{child('sub')}{child('sup')}</msubsup>" if has_range else sign + child("sub")) + child(
            "e"
        )
    inside = "".join([as_mathml(each) for each in element])
    return inside if name == "r" else f"<{_GROUPS.get(name, 'mrow')}>{inside}</{_GROUPS.get(name, 'mrow')}>"
