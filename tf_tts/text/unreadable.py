"""The words of a text that a voice leaves out, wholly or in part, because it cannot read their characters."""

import collections
from collections.abc import Sequence

from tf_tts.text.documents.form import Part, paragraphs_of
from tf_tts.text.front_end import ParsedText
from tf_tts.text.symbols import printable
from tf_tts.text.written import english_form, written_words


def unreadable_words(parts: Sequence[Part], parsed: ParsedText) -> list[str]:
    """As they were written. `parsed` is the reading of `parts`."""
    if not (signs := set(parsed.unreadable.split())):
        return []

    def has_sign(text: str) -> bool:
        return any(printable(sign) in signs for sign in text.lower())

    # The written form is not enough, since a sign such as "§" may be read in one place and not in another.
    words = [word for segment in parsed.segments for word in segment.words]
    readable = collections.Counter(
        each for word in words if not has_sign(word.spoken) for each in written_words(word.written)
    )
    found = []
    for word in (each for paragraph in paragraphs_of(parts) for each in written_words(paragraph.text)):
        if readable[word]:
            readable[word] -= 1
        elif has_sign(word + english_form(word)):
            found.append(word)
    return found
