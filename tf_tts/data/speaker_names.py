"""Telling a column of speakers from one of remarks, in a table with no header.

A remark can be any word of any language, so it is the speakers that need evidence.
"""

import re
import unicodedata
from collections.abc import Sequence

from tf_tts.data.given_names import GIVEN_NAMES

# These are remarks even where the clips lie in folders of the same names, or all have the same one.
_REMARK = re.compile(
    r"good|bad|ok(ay)?|fine|great|best|poor|(re)?take|redo|noise|noisy|clean|clear|keep|skip|done|todo|check(ed)?|"
    r"clipped|quiet|loud|approved|accepted|rejected|verified|reviewed|final|true|false|yes|no|none|na|pass|fail|"
    r"tbd|tbc|ng|nr|dnu|chk|pls|thx|hmm+|bg|fx|sfx|rvb|neutral|happy|sad|angry"
)
_ROLE = (
    r"speaker|spkr?|voice|reader|actor|actress|talker|narrator|host|guest|person|user|sprecher(in)?|(fe)?male|(wo)?man"
)
# Such as "narrator", "Speaker B", "spk_12", "p225", "SSB0005", a hash, and initials.
_IDENTIFIER = re.compile(
    rf"({_ROLE})( ?\d+| [a-z]| one| two| three)?|[psfm] ?\d+|\d+|([a-z]+ )?[a-z]{{0,4}}\d{{3,}}|"
    r"(?=.*\d)[\da-f ]{8,}|[b-df-hj-np-tv-xz]{2,3}"
)
_TITLES = {"mr", "mrs", "ms", "miss", "dr", "prof", "herr", "frau", "mme", "sr", "sra"}


def _words(text: str) -> list[str]:
    """In lower case, and without accents."""
    bare = "".join(each for each in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(each))
    return re.findall(r"[^\W_]+", bare)


def _is_name(label: str) -> bool:
    first, *rest = _words(label) or [""]
    is_sentence = " " in label and not label.istitle() and not GIVEN_NAMES.issuperset(rest)  # as in "Anna coughs"
    if first in _TITLES or (first.rstrip("0123456789") in GIVEN_NAMES and not is_sentence):
        return True
    return bool(_IDENTIFIER.fullmatch(" ".join([first, *rest])))


def _is_in(label: str, path: str) -> bool:
    return bool(re.search(rf"(?<![^\W\d]){' ?'.join(_words(label))}(?![^\W\d])", " ".join(_words(path))))


def first_remark(clips: Sequence[tuple[str, str]], *, is_piper: bool) -> str | None:
    """Of each clip's label and path, the first label that may be a remark. None if they are speakers.

    They are if half of them are known as names or are in the paths of all their clips, or if they recur in the column
    where Piper's lists have speakers. A label that all clips share is harmless, as it leaves them one speaker.
    """
    paths: dict[str, list[str]] = {}
    for label, path in clips:
        if label:
            paths.setdefault(label, []).append(path)
    for label in paths:
        if any(_REMARK.fullmatch(word.rstrip("0123456789")) for word in _words(label)) and not _is_full_name(label):
            return label
    if len(paths) < 2 or (is_piper and 2 * len(paths) <= len(clips)):
        return None
    unknown = [label for label in paths if not _is_name(label) and not all(_is_in(label, p) for p in paths[label])]
    return unknown[0] if 2 * len(unknown) > len(paths) else None


def _is_full_name(label: str) -> bool:
    """As "Anna Best" is."""
    return label.istitle() and _words(label)[0] in GIVEN_NAMES
