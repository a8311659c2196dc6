"""Elisions such as "th'" and "goin'", and stammers such as "wh-what".

Both keep their spelling, and take their sounds from the whole words that they stand for.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from tf_tts.text.english.words import FUNCTION_WORDS, starts_sentence, word_set
from tf_tts.text.language import Token
from tf_tts.text.lexicon import cmu_dictionary
from tf_tts.text.spans import TAKEN_WORDS, Candidate, Expansion, rule

# Tidying drops hyphens, and apostrophes at a word's edge. These stand in for them, as the text is then in lower case.
_APOSTROPHE, _HYPHEN = "A", "H"
MARK_FORMS = {_APOSTROPHE: _APOSTROPHE, _HYPHEN: _HYPHEN}

# Their sounds are in data/corrections.tsv. Others, such as "'tis" and "'bout", sound right without the apostrophe.
_CLIPPED = re.compile(
    r"(?<![\w'])(?:'(?:em|n'?|cause|ud|scuse|cos)(?![\w'])"
    r"|(?:th|o|t|wi|an|ha|gi|yo|ol|fo|mo|jes|jus)'(?=[ -]['a-z])|(?:ol|yo|fo|mo)'"
    r"|i'(?= (?:th|faith|good|a |my |his |her |your )))|(?<=')(?<!\w')(?:th|wi|ol)'(?= [a-z])"
)
_ENDS_IN_IN = re.compile(r"(?<!\w)([a-z]{2,30}in)'(?!\w)")
_NOT_ING = word_set("robin basin ruin matin satin latin martin cabin rosin bobbin muffin puffin coffin")
_DROPPED_H = re.compile(r"(?<![\w'])'([aeiou][a-z]{0,20}(?:'[a-z]{1,2})?)(?!\w)")
# The dictionary has these too, with other sounds than they have after an h.
_LOSE_H = word_set("ave ere ow ead eart eard alf ouse ome ook eaven eavy orse ole ope urt")

_STAMMER = re.compile(r"(?<![\w'-])(?:[a-z]{1,4}-){1,8}(?P<word>[a-z]{1,30})")
_PREFIXES = FUNCTION_WORDS | word_set("re de co pre pro un non mid mis dis sub ex bi tri ant anti")
_NAMED_BY_LETTER = word_set(
    "d-day d-dimer b-ball b-boy b-boys b-band b-battery t-test t-tests t-top t-tube t-type t-tail t-track c-clamp "
    "c-clamps c-class c-corp c-corporation c-chord c-clef s-shaped s-shape s-series r-rated r-rating p-plate "
    "p-plates m-mode l-lysine l-leucine f-factor g-grade e-edition"
)
_VOWEL_LETTER = re.compile(r"(?<!q)[aeiou]|(?<=.)y")
_ONE_SOUND = re.compile(r"[cpstw]h|wr|kn|gn|.")


@rule(
    r"(?<![\w'-])(?P<start>[A-Za-z]{1,4})(?P<gap>-|- |--|—|–|\.\.\. ?)(?:(?i:(?P=start))(?P=gap)){0,7}"
    r"(?=(?i:(?P=start))[A-Za-z'])",
    r"[A-Za-z](?:[-—–]|\.\.\.)",
)
def stammers(found: Candidate) -> Expansion:
    """Keeps the broken-off starts from being spelled, and joins them to their word by hyphens."""
    start, gap = found["start"], found["gap"]
    is_letter = len(start) == 1 and start.isupper() and not starts_sentence(found.before)  # "plan B—but"
    if gap != "-" and (is_letter or _VOWEL_LETTER.search(start.lower())):
        return None
    is_compound = _VOWEL_LETTER.search(start.lower()) and len(start) > 1 and start.lower() in cmu_dictionary()
    return None if is_compound or start == "I" else found[0].replace(gap, "-")


@rule(rf"(?<={TAKEN_WORDS})-(?=[A-Za-z])", "-")
def hyphens_after_letters(found: Candidate) -> Expansion:
    """Once it is spelled, "USB-based" would pass for a stammer."""
    return "" if found.before.rstrip(".")[-1:].lower() == found.after[0].lower() else None


def _mark_stammer(match: re.Match[str]) -> str:
    """What follows the stammered word may be a compound's rest, as in "g-good-bye"."""
    parts = match[0].split("-")
    last = next((index for index, part in enumerate(parts) if len(part) > len(parts[0])), 0)
    while 0 < last < len(parts) - 1 and parts[last + 1].startswith(parts[last]):  # "w-wh-what"
        last += 1
    starts, word = parts[:last], parts[last]
    is_stammer = starts and all(map(word.startswith, starts)) and starts[0] not in _PREFIXES - {"a", "i"}
    if not is_stammer or "-".join(parts[: last + 1]) in _NAMED_BY_LETTER:
        return match[0]
    return "".join(f"{start}{_HYPHEN} " for start in starts) + "-".join(parts[last:])


def _mark_ing(match: re.Match[str]) -> str:
    """A closing quotation mark can follow "begin" or "Martin" too."""
    word, known = match[1], cmu_dictionary()
    is_ing = (f"{word}g" in known or word not in known) and word not in _NOT_ING and re.search("[aeiouy]", word[:-2])
    return word + _APOSTROPHE if is_ing else match[0]


def _mark_h(match: re.Match[str]) -> str:
    """An opening quotation mark can precede "is" or "old" too."""
    word, known = match[1], cmu_dictionary()
    is_dropped = f"h{word}" in known and (word not in known or word in _LOSE_H)
    return _APOSTROPHE + word if is_dropped and not match.string.startswith(" maria", match.end()) else match[0]


def marked(text: str) -> str:
    """Normalised lower-case text, with stand-ins for the marks that show an elision or a stammer."""
    if "-" in text:
        text = _STAMMER.sub(_mark_stammer, text)
    if "'" in text:
        text = _CLIPPED.sub(lambda match: match[0].replace("'", _APOSTROPHE), text)
        text = _DROPPED_H.sub(_mark_h, _ENDS_IN_IN.sub(_mark_ing, text))
    return text


def _in_full(word: str) -> str:
    """With the e of "heav'n" and "lov'd", if that makes a word."""
    known, full = cmu_dictionary(), re.sub("(?<=[^aeiou])y'd$", "ied", word).replace("'", "e")
    is_clitic = re.search(r"'(?:s|t|ll|ve|re)$", word) or word.removesuffix("'d") in FUNCTION_WORDS
    return full if word not in known and not is_clitic and word.index("'") > 1 and full in known else word


def _sounds(word: str, pronounce: Callable[[str], Token]) -> tuple[str, ...]:
    def of(whole: str) -> tuple[str, ...]:
        return pronounce(whole).phonemes

    if word.endswith("in'"):
        sounds = of(f"{word[:-1]}g")
        return (*sounds[:-1], "N") if sounds[-1:] == ("NG",) else of(word[:-1])
    if word[0] == "'" and word[1] in "aeiou" and word not in ("'em", "'ud"):
        sounds = of(f"h{word[1:]}")
        return sounds[1:] if sounds[:1] == ("HH",) else sounds
    if joined := re.fullmatch(r"(o'er|th')([a-z]{3,})", word):  # "o'erthrown", "th'other"
        first, rest = of(joined[1]), of(joined[2])
        return first and rest and (*(first[:-1] if joined[1] == "th'" and joined[2][0] in "aeiou" else first), *rest)
    if verb := re.fullmatch(r"([a-z]{3,})'st", word):  # "know'st", "mov'st"
        stem = of(verb[1] if verb[1] in cmu_dictionary() else f"{verb[1]}e")
        return stem and (*stem, "S", "T")
    return of(_in_full(word) if word.strip("'") == word else word)


def pronouncing(pronounce: Callable[[str], Token]) -> Callable[[str], Token]:
    """For the words of `marked` text. A stammer's start is left to `with_stammers`."""

    def token(word: str) -> Token:
        if word.endswith(_HYPHEN):
            return Token(word)
        written, letters = word.replace(_APOSTROPHE, "'"), word.replace(_APOSTROPHE, "")
        sounds = _sounds(written, pronounce) if "'" in written and written.replace("'", "").isalpha() else ()
        return Token(letters, sounds) if sounds else pronounce(letters)

    return token


def _start_of(letters: str, sounds: tuple[str, ...]) -> tuple[str, ...]:
    """The first of a word's `sounds`, as far as its first `letters` go. Consonants need a vowel to be heard."""
    vowel = next((index for index, sound in enumerate(sounds) if sound[-1].isdigit()), len(sounds))
    if written := _VOWEL_LETTER.search(letters):
        return sounds[: vowel + 1 + len(_ONE_SOUND.findall(letters[written.end() :].lstrip("aeiouwy")))]
    return (*sounds[: min(vowel, len(_ONE_SOUND.findall(letters)))], "AH0") if vowel else sounds[:1]


def with_stammers(tokens: Iterable[Token]) -> Iterator[Token]:
    waiting: list[Token] = []
    for token in tokens:
        if token.letters.endswith(_HYPHEN) or (waiting and token.letters == " "):
            waiting.append(token)
            continue
        for each in waiting:
            letters = each.letters.removesuffix(_HYPHEN)
            yield each if each.letters == " " else Token(letters, _start_of(letters, token.phonemes))
        waiting = []
        yield token
