"""The pronunciations that a page gives with `ssml:ph`, and the lexicons that it links."""

import itertools
import logging

from turbohtml import Element, Node

from tf_tts.errors import UserError
from tf_tts.text.documents.builder import as_shown
from tf_tts.text.documents.form import Hint
from tf_tts.text.documents.hints import arpabet_of
from tf_tts.text.documents.html_roles import attribute

log = logging.getLogger(__name__)

_MOST_NODES = 40


def phoneme_hint(element: Element, alphabet: str, warned: set[str]) -> Hint | None:
    """For its whole text. A fault in a pronunciation must not stop a book, so it only gives a warning."""
    if not (written := attribute(element, "ssml:ph").strip()):
        return None
    is_small = len(list(itertools.islice(element.descendants, _MOST_NODES))) < _MOST_NODES
    try:
        # A tag that was never closed can hold all the rest of a page.
        if not is_small or len(as_shown(element.text)) > 3 * len(written) + 30:
            raise UserError(f'ssml:ph="{written}" is too short for the text that it holds. Close its tag.')
        if (phonemes := arpabet_of(written, alphabet)) is None:
            raise UserError(f'ssml:alphabet="{alphabet}" is not known. Use ipa.')
    except UserError as error:
        if str(error) not in warned:
            log.warning("%s The words are read as they are written.", error)
            warned.add(str(error))
        return None
    return Hint("arpabet", phonemes) if element.text.strip() else None


def lexicon_links(tree: Node) -> list[str]:
    links = tree.find_all("link")
    return [attribute(link, "href") for link in links if "pronunciation" in attribute(link, "rel").lower().split()]
