"""Telling that a text is plainly not in a voice's language, by each language's commonest words.

Names, list items and code look like any language, so they count for little or nothing.
"""

import collections
import functools
import itertools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from pathlib import Path
from typing import NamedTuple

from tf_tts.text.english.words import word_set
from tf_tts.text.language import Language
from tf_tts.text.spans import SpokenWord
from tf_tts.text.symbols import ENGLISH, without_region
from tf_tts.text.written import plain_letters

_TABLE = Path(__file__).with_name("data") / "common_words.tsv"
_UNNAMED = "und"  # BCP 47's code for a language that is not known
_TOO_CLOSE = {"da", "no"}
_NAME_PARTICLES = word_set(
    "al d' da dal das de dei del dell' della den der des di do dos du e el en il l' la las le les lo los ter van von y"
)
_WORD = re.compile(r"[^\w-]{0,9}([^\W\d_]{1,40}(?:['-][^\W\d_]{1,40}){0,4})\W{0,9}")
_ELISION = re.compile(r"(?i)(?:[cdjlmnst]|qu|un|dov|[dn]?[ae]ll)'(?=..)")
_CODE = re.compile(r"=|\w[_(]\w|^--?[a-z]")
_LEAST_SCORE = 1.5
_MARGIN = 3  # the score must be this many times the count of words that only the voice's language has
_LEAD, _LEAST_COMMON = 1.15, 0.25  # over the next language, and as a share of the words
_LONGEST_ITEM = 3  # words, in a list
_LONG_PASSAGE = 20  # words, which are more than a quoted phrase


class _CheckedWord(NamedTuple):
    word: str  # in lower case, or empty for code
    may_be_name: bool = False
    in_prose: bool = True  # and not in a list's item or a name that stands alone


@functools.cache
def _languages() -> Mapping[str, tuple[str, frozenset[str]]]:
    """Each code's name and words."""
    rows = (line.split("\t") for line in _TABLE.read_text(encoding="utf-8").splitlines())
    return {code: (name, word_set(words)) for code, name, words in rows}


def language_name(tag: str) -> str:
    """For a message: "English" for "en-GB". A language with no list of words goes by its tag."""
    code = without_region(tag)
    return _languages()[code][0] if code in _languages() else f"the language {tag}"


def common_words_in(text: str, language: str) -> int:
    """How many of its words are among the language's commonest."""
    _, own = _languages().get(without_region(language), ("", frozenset()))
    return sum(part in own for word in re.findall(r"[\w']+", text.lower().replace("’", "'")) for part in _parts(word))


def likeliest_language(text: str) -> str | None:
    """Of a long text, if one language with a list plainly leads."""
    (most, code), (second, _), *_ = sorted(((common_words_in(text, each), each) for each in _languages()), reverse=True)
    return code if most >= max(_LEAD * second, _LEAST_COMMON * len(text.split()), 1) else None


def _tokens(sentence: Sequence[SpokenWord]) -> list[_CheckedWord]:
    """Without numbers, addresses, acronyms, and words that were given their phonemes."""
    written = [word.written.replace("’", "'") for word in sentence if "{" not in word.spoken]
    if len(written) > 2 and "".join(written).isupper():
        written = [word.lower() for word in written]
    ends = [index for index, word in enumerate(written, 1) if word.endswith((",", ";", ":"))]
    phrases = [written[start:end] for start, end in itertools.pairwise([0, *ends, None])]
    tokens = [token for index, each in enumerate(phrases) for token in _phrase_tokens(each, opens_sentence=not index)]
    if len(phrases) > 2 and max(map(len, phrases)) <= _LONGEST_ITEM:
        tokens = [token._replace(in_prose=False) for token in tokens]
    return tokens + [_CheckedWord("") for word in written if _CODE.search(word)]


def _phrase_tokens(phrase: Sequence[str], *, opens_sentence: bool) -> Iterator[_CheckedWord]:
    whole = [match[1] for match in map(_WORD.fullmatch, phrase) if match]
    words = [part for word in whole for part in _parts(word)]
    named = [not word[0].islower() for word in words]
    for index in reversed(range(len(words) - 1)):
        named[index] |= named[index + 1] and words[index] in _NAME_PARTICLES
    in_prose = len(whole) > 1 and not all(named)
    for index, word in enumerate(words):
        is_first = opens_sentence and not index and not (word.lower() in _NAME_PARTICLES and any(named[1:2]))
        if word[1:] == word[1:].lower():
            yield _CheckedWord(word.lower(), named[index] and not is_first, in_prose)


def _parts(word: str) -> Iterator[str]:
    for part in word.split("-"):
        yield from (elided[0], part[elided.end() :]) if (elided := _ELISION.match(part)) else (part,)


class LanguageCheck:
    """For one voice. A `dictionary` that is not empty lets it notice words that are in no list, too."""

    def __init__(self, language: Language, dictionary: Collection[str]) -> None:
        self._language, self._dictionary = language, dictionary
        self._code = code = language.word_list or without_region(language.tag)
        lists = {each: words for each, (_, words) in _languages().items()}
        self._own = lists.get(code, frozenset()) | language.function_words
        # Without a list of its own, a language could not be told from its relatives.
        others = [each for each in lists if each != code and {each, code} != _TOO_CLOSE] if self._own else [ENGLISH]
        self._least_certain = 1 if dictionary else 2 if self._own else 3
        self._least_share = 0.25 if self._own else 0.4  # of a point for each word
        self._others: dict[str, list[str]] = collections.defaultdict(list)  # the languages that have each word
        for other in others:
            for word in lists[other]:
                self._others[word].append(other)

    def warning(self, sentences: Sequence[Sequence[SpokenWord]], unreadable: Set[str]) -> str:
        """Empty, unless most of the text or a long passage of it is in another language. It quotes none of the text."""
        tokens = [_tokens(sentence) for sentence in sentences]
        whole = [token for sentence in tokens for token in sentence]
        if other := self._other_language(whole) or _other_script(sentences, unreadable):
            return self._message("The text", other)
        foreign = [sentence for sentence in tokens if self._other_language(sentence)] if len(tokens) > 1 else []
        passage = [token for sentence in foreign for token in sentence]
        if len(passage) >= min(_LONG_PASSAGE, len(whole) / 2) and (other := self._other_language(passage)):
            return self._message("Some of the text", other)
        return ""

    def _other_language(self, tokens: Sequence[_CheckedWord]) -> str | None:
        """A language scores 1 for each of its words, and a half for a doubtful one or one that is in no dictionary."""
        own = [token for token in tokens if not token.word or token.word in self._own]
        shared = collections.Counter(language for token in own for language in self._others.get(token.word, ()))
        scores: dict[str, float] = collections.defaultdict(float)
        certain: dict[str, set[str]] = collections.defaultdict(set)
        for token in tokens:
            for language in () if token.word in self._own else self._others.get(token.word, ()):
                scores[language] += 0.5 if (is_doubtful := self._is_doubtful(token)) else 1
                certain[language].update(() if is_doubtful else [token.word])
        unknown = [token for token in tokens if token.in_prose and self._is_unknown(token.word)]
        plain = [token.word for token in unknown if not token.may_be_name]
        accented = sum(not word.isascii() for word in plain)
        ranked = sorted(((scores[each] + shared[each], each) for each in scores), reverse=True)
        for place, (total, language) in enumerate(ranked[:2]):
            score = scores[language] + (len(unknown) + accented) / 2
            against = len(own) - shared[language]
            is_all_foreign = not against and total >= 1 and len(plain) > 1  # "La lavadora ha terminado"
            if (
                (is_all_foreign or len(certain[language]) + accented >= self._least_certain)
                and score >= max(_LEAST_SCORE, self._least_share * len(tokens))
                and score > _MARGIN * against
            ):
                leads = not place and all(total >= rival + 1 for rival, _ in ranked[1:2])
                return language if leads and len(certain[language]) > 1 else _UNNAMED
        # A language with no list. Names of drugs or programs are in no dictionary either, but are seldom so short.
        has_short_word = any(len(word) < 5 and word[-1] in "aeiou" for word in plain)
        is_unlisted = (accented or has_short_word) and len(plain) >= max(4, 0.6 * len(tokens), 8 * len(own) + 1)
        return _UNNAMED if is_unlisted else None

    def _is_doubtful(self, token: _CheckedWord) -> bool:
        """Whether another language's word could well stand in a text in the voice's."""
        is_short = len(token.word) < (2 if token.in_prose else 4) and token.word.isascii()
        return token.may_be_name or is_short or token.word in self._language.shared_words

    def _is_unknown(self, word: str) -> bool:
        if not self._dictionary or not word or word in self._dictionary or word in self._others:
            return False
        return plain_letters(word).removesuffix("'s") not in self._dictionary

    def _message(self, subject: str, other: str) -> str:
        own = language_name(self._code if self._own else self._language.tag)
        name, code = ("another language", "CODE") if other == _UNNAMED else (_languages()[other][0], other)
        return (
            f"{subject} seems to be in {name}, but this voice speaks {own} and will mispronounce it. "
            f"Translate it, or use a voice for that language: synthesize --language={code} chooses one."
        )


def _other_script(sentences: Sequence[Sequence[SpokenWord]], unreadable: Set[str]) -> str | None:
    """If the voice cannot read most of the letters. This needs no list, and no spaces between words."""
    if not unreadable:
        return None
    letters = [sign for words in sentences for word in words for sign in word.written.lower() if sign.isalpha()]
    return _UNNAMED if 2 * sum(sign in unreadable for sign in letters) > len(letters) else None
