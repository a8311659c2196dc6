"""Text that arrives in pieces."""

import re

from tf_tts.text.documents.form import Paragraph, TextSpan
from tf_tts.text.front_end import TextFrontEnd

_ANY_OPENING = "Robin"


def finished_length(front_end: TextFrontEnd, arriving: str) -> int:
    """How many characters of a text that is still arriving are whole lines and sentences."""
    rest = arriving.rpartition("\n")[2]
    # After a space, a word that could start a sentence shows whether the last one has ended.
    line = Paragraph((TextSpan(rest + _ANY_OPENING * rest[-1:].isspace()),))
    sentences = front_end.read([line], split=True, date_order="mdy").segments
    finished = "".join(word.written for sentence in sentences[:-1] for word in sentence.words)
    ends = [0, *(sign.end() for sign in re.finditer(r"\S", rest))]
    return len(arriving) - len(rest) + ends[min(len(finished.replace(" ", "")), len(ends) - 1)]
