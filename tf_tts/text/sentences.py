"""Cutting text into pieces that the decoder can hold its place in."""

import re

MAX_PIECE_CHARACTERS = 160
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.) |(?<=[.!?][\"')]) ")
_BREAKS = (re.compile(r"[,;:] "), re.compile(r" (?![A-Z012 ]*\})"))  # never within phonemes in braces


def split_sentences(text: str) -> list[str]:
    """Splits normalised text at sentences, and a long one at clauses or else words. Nothing is dropped."""
    pieces = []
    for sentence in _SENTENCE_END.split(text):
        start = 0
        while len(sentence) - start > MAX_PIECE_CHARACTERS:
            end = _best_cut(sentence, start)
            pieces.append(sentence[start:end].strip())
            start = end
        pieces.append(sentence[start:].strip())
    return [piece for piece in pieces if piece]


def _best_cut(sentence: str, start: int) -> int:
    """The last good break that leaves neither side a stub."""
    end = start + min(MAX_PIECE_CHARACTERS, len(sentence) - start - MAX_PIECE_CHARACTERS // 8)
    for pattern in _BREAKS:
        if breaks := list(pattern.finditer(sentence, start + MAX_PIECE_CHARACTERS // 8, end)):
            return breaks[-1].end()
    return end
