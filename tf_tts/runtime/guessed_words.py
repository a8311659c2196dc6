"""The words of a text whose sounds a voice would guess, as a lexicon to mend."""

import collections
from collections.abc import Iterator

from tf_tts.errors import UserError
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.text.documents.form import Document
from tf_tts.text.front_end import TextFrontEnd


def lexicon_lines(engine: Engine, document: Document, options: SynthesisOptions) -> Iterator[str]:
    """The most frequent first: a word as it is most often written, its guessed sounds, and its count as a comment."""
    engine.require_speech(document, options)
    forms: dict[str, collections.Counter[tuple[str, str, TextFrontEnd]]] = collections.defaultdict(collections.Counter)
    can_guess = False
    for parsed in engine.read_sections(document, options):
        for segment in parsed.segments:
            front_end = engine.front_end_of(segment)
            can_guess |= front_end.guesses_words
            for written, sounds in front_end.guessed_words(segment):
                forms[written.lower()][written, sounds, front_end] += 1
    if not can_guess:
        raise UserError("--list_unknown is for a voice that reads English phonemes, and this text would have another.")
    for _, counts in sorted(forms.items(), key=lambda pair: (-pair[1].total(), pair[0])):
        written, sounds, front_end = counts.most_common(1)[0][0]
        yield f"{written}\t{front_end.respelled(written, sounds)}\t# {counts.total()}"
