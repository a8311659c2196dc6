"""A language model's reasoning, which it writes between <think> tags before its reply."""

import re

OPENING = "<think"
_TAG = "think(?:ing)?"
_BLOCKS = re.compile(
    r"(?P<code>^ {0,3}(?P<fence>```|~~~)[^`\n]*\n.*?(?:^ {0,3}(?P=fence)|\Z))"
    # A reply that was cut off leaves its block open. Within a line, a lone tag is what the text speaks of.
    rf"|(?:\A\s*<{_TAG}>|^<{_TAG}>[ \t\r]*\n).*?(?:</{_TAG}>|(?P<open>\Z))"
    rf"|(?<!`)<{_TAG}>(?:(?!<{_TAG}>).)*?</{_TAG}>"
    rf"|^</{_TAG}>",
    re.DOTALL | re.MULTILINE,
)
_KEPT = len("</thinking>")  # of an open block's end, which may be the start of its closing tag


def without_reasoning(markdown: str) -> str:
    return _BLOCKS.sub(lambda found: found["code"] or " " * _is_within_line(found), markdown)


def _is_within_line(found: re.Match[str]) -> bool:
    return found.string[found.start() - 1 : found.start()] not in ("", "\n")


def with_reasoning_emptied(markdown: str) -> str:
    """For the start of a text. It reads the same, whatever follows, and stays short however long the model thinks."""

    def emptied(found: re.Match[str]) -> str:
        if found["code"] or len(found[0]) <= 3 * _KEPT:
            return found[0]
        return "<think></think>" if found["open"] is None else f"<think>\n{found[0][-_KEPT:]}"

    return _BLOCKS.sub(emptied, markdown)
