"""Emphasis that is typed into plain text: *stars*, _underscores_ and a lone word in CAPITALS."""

import re
from collections.abc import Iterator, Sequence

from tf_tts.text.language import Language
from tf_tts.text.spans import SpokenWord

MOST_WORDS = 4  # a longer stretch in italics is a title or a quotation
_OPENS, _CLOSES = re.compile(r"[\"'“‘(\[]*([*_])\1{0,2}[^\s*_]"), re.compile(r"[^\s*_]([*_])\1{0,2}[^\w*]*$")
_CAPITALS = re.compile(r"\W*([A-Z]{2,}(?:['’][A-Z]{1,2})?)\W*")


def _between_marks(words: Sequence[SpokenWord]) -> Iterator[int]:
    for first, word in enumerate(words):
        if opening := _OPENS.match(word.written):
            closings = [_CLOSES.search(each.written[-12:]) for each in words[first : first + MOST_WORDS]]
            count = next((n for n, closing in enumerate(closings, 1) if closing and closing[1] == opening[1]), 0)
            yield from range(first, first + count)


def _in_capitals(words: Sequence[SpokenWord], language: Language) -> Iterator[int]:
    """Not a heading or a shout, which have capitals all around, and not what is spelled out."""
    for index, word in enumerate(words):
        if (found := _CAPITALS.fullmatch(word.written)) and (plain := found[1].replace("’", "'")) in word.spoken:
            near = [each.written for each in (*words[max(index - 1, 0) : index], *words[index + 1 : index + 2])]
            if near and not any(map(_CAPITALS.fullmatch, near)) and language.is_emphatic(plain):
                yield index


def with_typed_emphasis(words: Sequence[SpokenWord], language: Language) -> list[SpokenWord]:
    """Emphasis that markup has given stays as it is."""
    marked = {*_between_marks(words), *_in_capitals(words, language)}
    return [
        word._replace(prosody=word.prosody._replace(emphasis=word.prosody.emphasis or 1.0)) if index in marked else word
        for index, word in enumerate(words)
    ]
