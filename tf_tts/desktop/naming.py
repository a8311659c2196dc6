"""Saying keys, punctuation and spelled words by their names."""

import itertools
import re
import unicodedata
from collections.abc import Iterator

from tf_tts.desktop.settings import ClientSettings
from tf_tts.text.characters import CharacterNames, characters_of
from tf_tts.text.documents.form import Hint, Paragraph, TextSpan

_SOME = "#%&*+/<=>@\\^_|~•"
_NAMED_MARKS = {"some": _SOME, "most": _SOME + "\"'‘’“”„«»()[]{}:;-–—`"}
_ENDINGS = ".,:;!?…"
# A piece of text to look at by itself. A number's separators and a word's apostrophe are no punctuation.
_PIECE = re.compile(r"(?:[^\W_]|(?<=\d)[.,](?=\d)|(?<=\w)['’](?=\w)|\s)+|.", re.DOTALL)


def key_name(key: str, names: CharacterNames, *, capitals: bool) -> str:
    """From a character, or from a key in the daemon's notation, such as control_alt_delete or kp-5."""
    if len(characters_of(key)) == 1:
        return names.name(key, capitals=capitals)
    if len(keys := re.split("(?<=[^_])_(?=.)", key)) > 1:
        return ", ".join(key_name(each, names, capitals=capitals) for each in keys)
    if keypad := re.fullmatch("kp-(.{1,5})", key):
        return names.phrase("keypad", key_name(keypad[1], names, capitals=capitals))
    if function := re.fullmatch(r"[fF](\d\d?)", key):
        return f"{names.name('f')} {function[1]}"
    return names.key(key)


def with_names(paragraph: Paragraph, names: CharacterNames, settings: ClientSettings) -> Paragraph:
    """As substitutions, so the words keep their written form, by which index marks are placed."""
    spans: list[TextSpan] = []
    for span in paragraph.spans:
        if span.hint:
            spans.append(span)
            continue
        for is_kept, run in itertools.groupby(_readings(span.text, names, settings), lambda pair: pair[1] is None):
            if is_kept:
                spans.append(span._replace(text="".join(written for written, _ in run)))
            else:
                spans += [span._replace(text=written, hint=Hint("sub", str(said))) for written, said in run]
    return paragraph._replace(spans=tuple(spans))


def _readings(text: str, names: CharacterNames, settings: ClientSettings) -> Iterator[tuple[str, str | None]]:
    """Each piece as it is written, and what to say for it, or None to read it as usual."""
    if settings.spelling_mode == "on":
        for character in characters_of(text):
            yield character, f"{names.name(character, capitals=settings.cap_let_recogn != 'none')}, "
        return
    for piece in _PIECE.finditer(text):
        if len(piece[0]) == 1 and _is_named(piece[0], settings.punctuation_mode):
            ends_phrase = piece[0] in _ENDINGS and not text[piece.end() : piece.end() + 1].strip()
            yield piece[0], f" {names.name(piece[0])}{piece[0] * ends_phrase} "
        else:  # braces on a screen hold code, and never phonemes
            yield piece[0], " " if piece[0] in "{}" else None


def _is_named(sign: str, mode: str) -> bool:
    return unicodedata.category(sign)[0] in "PS" if mode == "all" else sign in _NAMED_MARKS.get(mode, "")
