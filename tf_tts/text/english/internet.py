"""Web and e-mail addresses, file names, handles and hashtags."""

import re

from tf_tts.text.english import numbers
from tf_tts.text.english.capitals import CAMEL_PART, letters, word_or_letters
from tf_tts.text.english.joined_words import split_joined
from tf_tts.text.english.technical import technical_word
from tf_tts.text.english.words import word_set
from tf_tts.text.spans import Candidate, Expansion, rule

_DOMAINS = (
    "com org net edu gov mil int info biz io co ai app dev tv uk ca de fr au eu jp cn ru nl ch nz ly fm xyz br es se "
    "dk fi pl pt ie za mx kr tw hk sg ar cz gr hu ro tr ua il ph vn pk ng ke gg cc ws gl gd tk nu"
)
# These are words too, and may start a sentence that lacks its space.
_WORDLIKE_DOMAINS = word_set(
    "us in it me be no to at is so my am id im la tech online site store shop blog news cloud live page wiki club "
    "art design studio museum travel jobs name pro space world social network media email link chat games health "
    "foundation local example test community academy agency digital life today zone run tools"
)
_EXTENSIONS = (
    "pdf txt doc docx xls xlsx ppt pptx csv tsv json xml yaml yml toml html htm css js ts py rb rs cpp sh md zip gz "
    "tar exe dll jpg jpeg png gif svg mp3 mp4 wav flac ini cfg conf log php sql asp aspx jsp jsx tsx epub rtf odt "
    "mov avi mkv webm webp ogg m4a m4b bmp tif tiff iso dmg apk msi deb rpm jar java bat ps1 ipynb onnx env git bak"
)
_ENDINGS = word_set(f"{_DOMAINS} {_EXTENSIONS}")
_WORDS = word_set("com org net gov mil int biz co app dev doc zip tar gif wav log bin git env web ox ad")
_SPELLED = word_set("mit edu usa faq api ibm aol nyu ups usc abc irs fda epa ceo cfo nba rte nih gsa un")
_VISITING = word_set("at on to from via visit see try open use site website domain or and")
_MARKS = {
    ".": "dot", "/": "slash", "\\": "backslash", ":": "colon", "@": "at", "-": "dash", "_": "underscore",
    "?": "question mark", "=": "equals", "&": "and", "#": "hash", "%": "percent", "+": "plus", "~": "tilde",
    "*": "star",
}  # fmt: skip
_PATH = r"[\w/.?=&#%+~:@-]{0,500}[\w/]"


def _digits(written: str, is_port: bool) -> str:
    if re.fullmatch(r"(?:19|20)\d\d", written):
        return numbers.year(int(written))
    if (is_port and len(written) == 4) or re.fullmatch(r"[1-9]\d?00|365|360", written):
        return numbers.label(written)
    return numbers.integer(written) if len(written) < 3 else numbers.digit_by_digit(written)


def _word(written: str, found: Candidate) -> str:
    word = written.lower()
    if word in _WORDS or word in found.options.pronunciations:
        return word
    if word in _SPELLED or len(word) == 1:
        return letters(word)
    if said := technical_word(word):
        return said
    parts = split_joined(word)
    return " ".join(_word(part, found) for part in parts) if len(parts) > 1 else word_or_letters(written)


def _spoken(address: str, found: Candidate) -> str:
    def part(match: re.Match[str]) -> str:
        written = match[0]
        if written.isdecimal():
            return _digits(written, address[match.start() - 1 : match.start()] == ":")
        return _word(written, found) if written.isascii() and written.isalpha() else _MARKS.get(written, written)

    return " ".join(map(part, re.finditer(rf"\d+|{CAMEL_PART}|.", address)))


@rule(
    rf"(?<![\w@.+-])(?:(?:[a-z][a-z\d+]{{1,9}}|HTTPS?|Https?)://{_PATH}|localhost(?::\d{{1,5}}(?:/{_PATH})?|/{_PATH})"
    r"|(?P<user>(?:mailto:)?\w(?:[\w.+%'-]{0,62}[\w+-])?@|(?<!\S)@(?:\w{1,64}@)?)?(?P<host>(?:\*\.)?(?:[\w-]{1,63}\.){1,8})"
    rf"(?P<ending>[A-Za-z][A-Za-z\d]{{1,11}})\b(?P<path>(?::\d{{1,5}})?(?:/(?:{_PATH})?|(?:[?#]|:(?=\w{{1,40}}/))(?=\w){_PATH})?))",
    r"\w\.[A-Za-z]|://|localhost",
)
def addresses(found: Candidate) -> Expansion:
    ending, host = found["ending"], found["host"]
    # "It ended.Co-workers left" only lacks a space.
    is_plain = ending.islower() or found[0].isupper() or ending in ("Com", "Org", "NET", "COM")
    is_known = ending.lower() in _ENDINGS and is_plain and (not host[:-1].isdigit() or ending in ("com", "org", "net"))
    is_visited = ending in _WORDLIKE_DOMAINS and (found.follows(_VISITING) or not (found.before or found.after))
    is_long = found[0].islower() and len(ending) > 3 and found.follows({"visit", "website", "domain", "url"})
    is_visited = is_visited or is_long
    has_path = ending.islower() and len(host) > 1 and len(found["path"]) > 1 and found["path"][0] in "/:"
    if not host or found["user"] or host.lower().startswith("www.") or is_known or is_visited or has_path:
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
