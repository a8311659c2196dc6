"""The names of characters and keys, for spelling and for a character that stands alone."""

import csv
import re
import unicodedata
from pathlib import Path

# A column for each language. A row's first cell lists its characters or keys, and U+0020 stands for a space.
# A row such as <capital> is a phrase that takes a name.
_TABLE = Path(__file__).with_name("data") / "character_names.tsv"
_JOINER, _REGIONAL_A = "\u200d", 0x1F1E6
# These only choose how an emoji is drawn: a keycap, variation selectors, skin tones and tags.
_STYLES = "\u20e3\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f"
_FLAG = "[\U0001f1e6-\U0001f1ff]{2}"
_MODIFIED = f".[\u0300-\u036f{_STYLES}]*"
_CHARACTER = re.compile(f"{_FLAG}|{_MODIFIED}(?:{_JOINER}{_MODIFIED})*", re.DOTALL)


def characters_of(text: str) -> list[str]:
    """As a reader counts them: a letter with its accents is one, and so is an emoji of several code points."""
    return _CHARACTER.findall(text)


def _key(written: str) -> str:
    return chr(int(written[2:], 16)) if written.startswith("U+") else written


class CharacterNames:
    def __init__(self, code: str) -> None:
        """A language that the table lacks leaves its letters and digits to the voice, and has English for the rest."""
        with _TABLE.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        self._is_listed = code in rows[0]
        column = code if self._is_listed else "en"
        self._names = {_key(key): row[column] for row in rows if row[column] for key in row["character"].split()}

    def name(self, character: str, *, capitals: bool = False) -> str:
        """Of one of `characters_of`. With `capitals`, a capital letter is said to be one."""
        if capitals and character.isupper():
            return self.phrase("capital", self.name(character))
        if re.fullmatch(_FLAG, character):
            return self.phrase("flag", " ".join(self.name(chr(ord(c) - _REGIONAL_A + ord("a"))) for c in character))
        shown = re.sub(f"[{_JOINER}{_STYLES}]", "", character) or character
        return " ".join(map(self._code_point, unicodedata.normalize("NFC", shown).lower()))

    def spell(self, text: str, *, between: str = " ", capitals: bool = False) -> str:
        """Each character's name, with a comma after each word."""
        words = ([self.name(each, capitals=capitals) for each in characters_of(word)] for word in text.split())
        return ", ".join(map(between.join, words))

    def key(self, name: str) -> str:
        """Of a key such as "backspace". One that the table lacks keeps its name."""
        return self._names.get(name.lower(), name.replace("-", " "))

    def phrase(self, kind: str, name: str) -> str:
        """`kind` is "capital", "flag" or "keypad"."""
        return self._names[f"<{kind}>"].format(name)

    def _code_point(self, sign: str) -> str:
        if sign.isalnum() and not self._is_listed:
            return sign
        if known := self._names.get(str(int(sign)) if sign.isdecimal() else sign):
            return known
        parts = unicodedata.normalize("NFKD", sign).lower()  # a letter and its accents, a ligature, or a wide form
        if all(part in self._names for part in parts):
            return " ".join(self._names[part] for part in parts)
        words = unicodedata.name(sign, "").lower().replace("lamda", "lambda").split()
        if words[:3] == ["greek", "small", "letter"]:
            return " ".join(words[3:])
        words = [word for word in words if word not in ("latin", "small")] if sign.isalpha() else words
        return " ".join(self._names[word] if len(word) == 1 else word for word in words or f"u+{ord(sign):04x}")
