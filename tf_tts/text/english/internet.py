"""Web and e-mail addresses, file names, handles and hashtags."""

import re

from tf_tts.text.english import numbers
from tf_tts.text.english.capitals import CAMEL_PART, letters, word_or_letters
from tf_tts.text.english.words import word_set
from tf_tts.text.spans import Candidate, Expansion, rule

_DOMAINS = "com org net edu gov mil info biz io co ai app dev tv uk ca de fr au eu jp cn ru nl ch nz ly fm xyz"
_EXTENSIONS = (
    "pdf txt doc docx xls xlsx ppt pptx csv tsv json xml yaml yml toml html htm css js ts py rb rs cpp sh md zip gz "
    "tar exe dll jpg jpeg png gif svg mp3 mp4 wav flac ini cfg conf log php sql"
)
_ENDINGS = word_set(f"{_DOMAINS} {_EXTENSIONS}")
_WORDS = word_set("com org net gov mil biz co app dev doc zip tar gif wav log bin")
_MARKS = {
    ".": "dot", "/": "slash", "\\": "backslash", ":": "colon", "@": "at", "-": "dash", "_": "underscore",
    "?": "question mark", "=": "equals", "&": "and", "#": "hash", "%": "percent", "+": "plus", "~": "tilde",
}  # fmt: skip
_PATH = r"[\w/.?=&#%+~:@-]{0,500}[\w/]"


def _digits(written: str) -> str:
    if re.fullmatch(r"(?:19|20)\d\d", written):
        return numbers.year(int(written))
    return numbers.integer(written) if len(written) < 3 else numbers.digit_by_digit(written)


def _spoken(address: str, found: Candidate) -> str:
    def part(written: str) -> str:
        if written.isdecimal():
            return _digits(written)
        if written in _MARKS or not written.isascii():
            return _MARKS.get(written, written)
        if written.lower() in _WORDS or written.lower() in found.options.pronunciations:
            return written.lower()
        return word_or_letters(written) if len(written) > 1 else letters(written)

    return " ".join(map(part, re.findall(rf"\d+|{CAMEL_PART}|.", address)))


@rule(
    rf"(?<![\w@.+-])(?:[a-z]{{2,8}}://{_PATH}"
    rf"|localhost:\d{{1,5}}(?:/{_PATH})?|(?P<user>[\w.+%-]{{1,64}}@)?(?P<host>(?:[\w-]{{1,63}}\.){{1,8}})(?P<ending>[A-Za-z][A-Za-z\d]{{1,11}})\b"
    rf"(?::\d{{1,5}})?(?:/(?:{_PATH})?)?)",
    r"\w\.[A-Za-z]|://|localhost",
)
def addresses(found: Candidate) -> Expansion:
    ending, host = found["ending"], found["host"]
    # "It ended.Co-workers left" only lacks a space.
    is_known = ending.lower() in _ENDINGS and (ending.islower() or found[0].isupper()) and not host[:-1].isdigit()
    if not host or found["user"] or host.lower().startswith("www.") or is_known:
        return _spoken(found[0], found)
    return _spoken(found[0], found) if found[0].islower() and host.count(".") > 1 and len(host) > 8 else None


@rule(r"(?<![^\s(\"'])(?:(?:~|\.\.?)?/[A-Za-z.][\w.-]{0,63}/|~/|[A-Z]:\\)(?:[\w\\/.-]{0,500}[\w/])?", r"[/\\]")
def paths(found: Candidate) -> Expansion:
    return _spoken(found[0], found)


@rule(r"(?<![^\s(\"'*])\.(?P<ending>[A-Za-z][A-Za-z\d]{1,3})\b", r"\.[A-Za-z]")
def bare_endings(found: Candidate) -> Expansion:
    return _spoken(found[0], found) if found["ending"].lower() in _ENDINGS else None


@rule(r"(?<![\w&])(?P<mark>[@#])(?P<name>[A-Za-z_]\w{0,139})", "[@#]")
def tags(found: Candidate) -> Expansion:
    return f"{'at' if found['mark'] == '@' else 'hashtag'} {_spoken(found['name'], found)}"


@rule(r"(?<!\w)[A-Za-z\d]{1,40}(?:_[A-Za-z\d]{1,40}){1,10}(?!\w)", "_")
def identifiers(found: Candidate) -> Expansion:
    return _spoken(found[0], found)
