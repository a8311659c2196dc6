"""The words by which a question that falls, such as "Where is it?", is told from one that rises."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

STOPS = ".!?"


def falls(question: str, patterns: tuple[str, str]) -> bool:
    return [bool(re.search(each, question)) for each in patterns] == [True, False]


class Questions(NamedTuple):
    """The words with which a question's clause opens."""

    falling: frozenset[str]  # such as "where"
    rising: frozenset[str]  # such as "did"
    passed_over: frozenset[str]  # those that may come before either, such as "and" or "in"

    def patterns(self, any_of: Callable[[Collection[str]], str]) -> tuple[str, str]:
        """A question falls if it has the first, and not the second. They mean the same to RE2 and to Python."""
        falling, rising, passed_over = map(any_of, self)
        opening = f"(?:^ ?|[,:;] )(?:{passed_over} )*"
        # A question word that is the whole sentence asks for a repeat, and rises.
        return rf"{opening}{falling}[ ,]|(?:[,:;]|^ ?{passed_over}) {falling}\?", f"{opening}{rising} "

    def with_full_stops(self, normalized: str) -> str:
        """In place of the mark of each question that falls."""
        if "?" not in normalized:
            return normalized
        patterns = self.patterns(lambda words: f"(?:{'|'.join(sorted(words))})")

        def marked(sentence: re.Match[str]) -> str:
            words = " ".join(re.sub(r"[^\w,:;?']|_|(?<!\w)'|'(?!\w)", " ", sentence[0].lower()).split())
            return (
                sentence[1] + "."
                if falls(re.sub(" (?=[,:;?])", "", words).rstrip("?") + "?", patterns)
                else sentence[0]
            )

        return re.sub(f"(?<![^{STOPS}])([^{STOPS}]*)\\?+", marked, normalized)
