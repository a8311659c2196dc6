"""Saying a span as its markup asks, while its words stay as they were written."""

import logging
from collections.abc import Sequence

from tf_tts.errors import UserError
from tf_tts.text.config import TextConfig
from tf_tts.text.documents.form import TextSpan
from tf_tts.text.ipa import arpabet_words, is_known_alphabet
from tf_tts.text.spans import Prosody, SpokenWord

log = logging.getLogger(__name__)


def arpabet_of(written: str, alphabet: str) -> str | None:
    """In braces, or None for another alphabet."""
    if not is_known_alphabet(alphabet):
        return None
    if not (words := arpabet_words(written, alphabet)):
        raise UserError(f'ph="{written}" is not in the alphabet {alphabet}. Correct it, or name its alphabet.')
    return " ".join(f"{{{word}}}" for word in words)


def _to_read(span: TextSpan, config: TextConfig) -> str:
    if span.hint is None:
        return span.text
    (kind, value), text = span.hint, span.text.strip()
    if kind == "arpabet" and not config.reads_arpabet:
        log.warning("This voice did not learn English phonemes, so it reads %r as it is written.", text)
    elif kind in ("sub", "arpabet"):
        text = value
    else:
        text = config.language_rules.say_as(kind, text, value)
    return " " * span.text.startswith(" ") + text + " " * span.text.endswith(" ")


def words_of(spans: Sequence[TextSpan], config: TextConfig, date_order: str) -> list[SpokenWord]:
    """The paragraph is normalised whole. Its words are then traced to their spans by counting characters."""
    texts = [_to_read(span, config) for span in spans]
    words = config.words("".join(texts), date_order)
    if all(span.hint is None and span.prosody == Prosody() for span in spans):
        return words
    # For each character that is not a space: what to show for it, and its span. None continues a hinted span.
    origins: list[tuple[str | None, TextSpan]] = []
    for span, text in zip(spans, texts, strict=True):
        for index, sign in enumerate("".join(text.split())):
            origins.append((sign if text == span.text else None if index else span.text.strip(), span))
    traced: list[SpokenWord] = []
    remaining = iter(origins)
    for word in words:
        own = [(sign, *next(remaining)) if sign != " " else (sign, sign, None) for sign in word.written]
        shown = " ".join("".join(each or "" for _, each, _ in own).split())
        if own[0][1] is None:
            last = traced.pop()
            traced.append(SpokenWord(last.written + shown, f"{last.spoken} {word.spoken}", last.prosody))
        else:
            owner = next((span for sign, _, span in own if sign.isalnum()), own[0][2])
            traced.append(SpokenWord(shown, word.spoken, owner.prosody if owner else Prosody()))
    return traced
