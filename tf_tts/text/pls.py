"""W3C's Pronunciation Lexicon Specification, as users and EPUBs give it."""

import collections
import logging
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from tf_tts.errors import UserError
from tf_tts.text.ipa import arpabet_words, is_known_alphabet
from tf_tts.text.lexicon import cmu_dictionary
from tf_tts.text.symbols import ENGLISH, without_region
from tf_tts.text.user_lexicon.respelling import Respeller
from tf_tts.text.user_words import entry_fault
from tf_tts.text.written import english_form

log = logging.getLogger(__name__)

_LANGUAGE, _LONGEST_TEXT = "{http://www.w3.org/XML/1998/namespace}lang", 1000


def parse_pls(content: bytes, *, lenient: bool = False, respeller: Respeller | None = None) -> dict[str, str]:
    """Each written form's ARPAbet. If `lenient`, as for a book's own, what is wrong is left out with a warning."""
    faults: list[str] = []
    try:
        lexicon = _root(content)
        if without_region(language := lexicon.get(_LANGUAGE) or ENGLISH) != ENGLISH:
            if lenient:
                return {}
            raise UserError(f'It is for the language "{language[:20]}". Give an English one.')
        entries = _entries(lexicon, respeller or Respeller(), faults)
    except UserError as error:
        entries, faults = {}, [str(error)]
    if faults and not lenient:
        raise UserError(faults[0])
    if faults:
        log.warning("The book's lexicon has %d fault(s), and what they concern is not used. %s", len(faults), faults[0])
    return entries


def _root(content: bytes) -> Element:
    try:
        root = ElementTree.fromstring(content.lstrip())
    except DefusedXmlException as error:
        raise UserError("It declares XML entities, which are not read. Write them out.") from error
    except (ParseError, LookupError, ValueError) as error:
        raise UserError(f"It is not well-formed XML ({error}). Correct it.") from error
    if root.tag.rpartition("}")[2] != "lexicon":
        raise UserError("It is not a PLS lexicon. Put its <lexeme> elements within <lexicon>.")
    return root


def _text(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def _entries(lexicon: Element, respeller: Respeller, faults: list[str]) -> dict[str, str]:
    """An alias is said with the lexicon's phonemes, but never with its other aliases."""
    chosen = _chosen(lexicon, faults)
    phonemes: dict[str, str] = {}
    aliases: dict[str, str] = {}
    for written, element in sorted(chosen.items(), key=lambda pair: pair[1].tag.endswith("alias")):
        text, alphabet = _text(element), element.get("alphabet") or lexicon.get("alphabet") or "ipa"
        if len(text) > _LONGEST_TEXT:
            faults.append(f"The sounds of {written!r} are over {_LONGEST_TEXT:,} characters. Shorten them.")
        elif element.tag.endswith("alias"):
            if sounds := respeller.words(text, phonemes):
                aliases |= dict.fromkeys(_forms(written), sounds)
            else:
                faults.append(f"The alias of {written!r} cannot be said. Write it in English words.")
        elif not is_known_alphabet(alphabet):
            faults.append(f"{written!r} is in the alphabet {alphabet[:40]!r}. Use ipa, x-sampa or x-arpabet.")
        elif words := arpabet_words(text, alphabet):
            phonemes |= dict.fromkeys(_forms(written), " ".join(words))
        else:
            faults.append(f"{text[:40]!r}, for {written!r}, is not in the alphabet {alphabet}. Correct it.")
    return aliases | phonemes


def _chosen(lexicon: Element, faults: list[str]) -> dict[str, Element]:
    """Each grapheme's first preferred <phoneme> or <alias>, or else its first."""
    offered: dict[str, list[Element]] = collections.defaultdict(list)
    roles: dict[str, set[str]] = collections.defaultdict(set)
    for number, lexeme in enumerate(lexicon.iterfind("{*}lexeme"), 1):
        readings = [each for each in lexeme if each.tag.rpartition("}")[2] in ("phoneme", "alias")]
        graphemes = [english_form(_text(each)) for each in lexeme.iterfind("{*}grapheme")]
        if not (readings and graphemes and all(graphemes)):
            faults.append(f"Lexeme {number} lacks a <grapheme>, or a <phoneme> or <alias>. Give it both.")
        elif fault := next(filter(None, map(entry_fault, graphemes)), ""):
            faults.append(f"In lexeme {number}, {fault}. Shorten it.")
        else:
            for written in graphemes:
                offered[written] += readings
                roles[written].add(lexeme.get("role", ""))
    return {
        written: max(readings, key=lambda each: each.get("prefer") == "true")
        for written, readings in offered.items()
        # No text says which role a word has, and the voice's own choice is better than always the first.
        if len(roles[written]) == 1 or written.lower() not in cmu_dictionary()
    }


def _forms(written: str) -> Iterator[str]:
    """Capitals count where they tell two words apart, as in "Reading" and "US"."""
    if written.lower().rstrip(".") in cmu_dictionary() and written != written.lower():
        yield from (written, written.upper())
    else:
        yield written.lower()
