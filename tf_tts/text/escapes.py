"""What terminals, web pages, JSON and Markdown leave in text that is copied or piped out of them."""

import html
import html.entities
import json
import re

from tf_tts.text.lexicon import cmu_dictionary

_TERMINAL_CODE = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]{0,80}[ -/]{0,4}[@-~]"  # colours, and the cursor's moves
    r"|\x1b\][^\x07\x1b\n]{0,4000}(?:\x07|\x1b\\)"  # a window's title, or a link's address
    r"|\x1b(?:[()][0-~]|[=>78Mc])?"  # the short ones, such as `tput sgr0` writes
    r"|[^\n]?\x08|\x07"  # a manual page's bold and underlined letters, and the bell
)
# As a log, or `echo` without -e, shows one.
_SHOWN_COLOUR = re.compile(r"(?:\\(?:0?33|[eE]|x1[bB]|u001[bB])|\^\[|[␛←])\[[\d;]{0,40}[mK]")
# A log that was pasted often lacks the escape character. Without a reset somewhere, "[31m" could be a length.
_BARE_COLOUR = re.compile(r"\[(?:\d{1,3};){0,9}\d{0,3}m(?!\w*\])")
_BARE_RESET = re.compile(r"\[(?:0?0|39)m(?!\w*\])")
# HTML lets some go without a semicolon, but "?a=1&copy=2" holds none. Feeds often escape twice.
_REFERENCE = re.compile(r"&(?:amp;){0,3}(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z][A-Za-z\d]{1,31};)")
_CODE_POINTS = re.compile(r"(?:\\u[\da-fA-F]{4})+")
_BYTES = re.compile(r"(?<=\w)(?:\\x[89a-f][\da-f])+|(?:\\x[89a-f][\da-f])+(?=[A-Za-z])")  # not "the byte \xff"
_MARK = re.compile(r"""(?<!\\)\\(?=["/_*#$%&!.()\[\]-]|(?<=[^\W\d]\\)')""")
# A Windows path, from a drive, a dot, a variable or a host. Its backslashes are no escapes.
_PATH = re.compile(
    r"""((?<![^\s"'(])(?:[A-Za-z]:(?!\\n[A-Z\\])|\.\.?|~|%\w{1,40}%|\\\\[\w.-]{1,80})\\[^\s"]*(?<!\\))"""
)
# Not a "\n" that the text is about, which follows a space.
_SPACING = re.compile(r"(?<=[^\s\\])((?:\\[nrt]){1,18})(?=([a-z]{0,40})(\\[^nrt]|\.[a-z])?)")


def without_terminal_codes(text: str) -> str:
    return _TERMINAL_CODE.sub("", text)


def unescaped(text: str) -> str:
    """With "&#x27;" and "\\u2019" as the characters that they stand for."""
    text = _SHOWN_COLOUR.sub("", text)
    if _BARE_RESET.search(text):
        text = _BARE_COLOUR.sub("", text)
    if "\\" in text:
        pieces = _PATH.split(text)
        text = "".join(piece if index % 2 else _without_backslashes(piece) for index, piece in enumerate(pieces))
    return _REFERENCE.sub(_character, text)


def _without_backslashes(text: str) -> str:
    text = _CODE_POINTS.sub(lambda run: re.sub("[\ud800-\udfff]", "\ufffd", json.loads(f'"{run[0]}"')), text)
    return _MARK.sub("", _SPACING.sub(_spacing, _BYTES.sub(_decoded, text)))


def _decoded(run: re.Match[str]) -> str:
    """Python writes a string's character as one byte, and a byte string's as UTF-8."""
    content = bytes.fromhex(run[0].replace("\\x", ""))
    return content.decode("utf-8" if len(content) > 1 else "latin-1", errors="replace")


def _spacing(found: re.Match[str]) -> str:
    r"""In "docs\notes", the "n" begins a word."""
    run, word, rest_of_path = found.groups()
    if word and len(run) == 2 and found.string[found.start() - 1].isalnum():
        known = cmu_dictionary()
        if rest_of_path or word not in known or run[1] + word in known:
            return run
    return "\n" * run.count("n") or " "


def _character(reference: re.Match[str]) -> str:
    if reference[1].startswith("#") or reference[1] in html.entities.html5:
        return html.unescape(f"&{reference[1]}")
    return f"&{reference[1]}"
