"""What terminals, web pages and JSON leave in text that is copied or piped out of them."""

import html
import html.entities
import json
import re

_TERMINAL_CODE = re.compile(
    r"\x1b\[[0-?]{0,80}[ -/]{0,4}[@-~]"  # colours, and the cursor's moves
    r"|\x1b\][^\x07\x1b\n]{0,4000}(?:\x07|\x1b\\)"  # a window's title, or a link's address
    r"|\x1b(?:[()][0-~]|[=>78Mc])?"  # the short ones, such as `tput sgr0` writes
    r"|[^\n]?\x08|\x07"  # a manual page's bold and underlined letters, and the bell
)
# As a log, or `echo` without -e, shows one.
_SHOWN_COLOUR = re.compile(r"(?:\\(?:0?33|[eE]|x1[bB]|u001[bB])|\^\[|[␛←])\[[\d;]{0,40}[mK]")
# HTML lets some go without a semicolon, but "?a=1&copy=2" holds none. Feeds often escape twice.
_REFERENCE = re.compile(r"&(?:amp;){0,3}(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z][A-Za-z\d]{1,31};)")
_CODE_POINTS = re.compile(r"(?:\\u[\da-fA-F]{4})+")
_QUOTE = re.compile(r"""\\(?="|(?<=[^\W\d]\\)')""")
# Not the "\n" of "C:\new", nor one that the text is about.
_LINE_ENDS = re.compile(r"(?<=[^\s\\])(?:(?:\\r)?\\n){1,9}(?=[A-Z\d]|- |$)")


def without_terminal_codes(text: str) -> str:
    return _TERMINAL_CODE.sub("", text)


def unescaped(text: str) -> str:
    """With "&#x27;" and "\\u2019" as the characters that they stand for."""
    text = _SHOWN_COLOUR.sub("", text)
    text = _CODE_POINTS.sub(lambda run: json.loads(f'"{run[0]}"').encode(errors="replace").decode(), text)
    text = _LINE_ENDS.sub(lambda run: "\n" * run[0].count("n"), _QUOTE.sub("", text))
    return _REFERENCE.sub(_character, text)


def _character(reference: re.Match[str]) -> str:
    if reference[1].startswith("#") or reference[1] in html.entities.html5:
        return html.unescape(f"&{reference[1]}")
    return f"&{reference[1]}"
