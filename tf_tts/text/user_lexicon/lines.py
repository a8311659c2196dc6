"""A lexicon as a text file: on each line a word or a phrase, and then a respelling, IPA or ARPAbet."""

import difflib
import re
from collections.abc import Sequence

from tf_tts.errors import UserError
from tf_tts.text.escapes import without_terminal_codes
from tf_tts.text.ipa import arpabet_words
from tf_tts.text.symbols import without_stress
from tf_tts.text.user_lexicon import arpabet_lines
from tf_tts.text.user_lexicon.arpabet_lines import SEPARATORS
from tf_tts.text.user_lexicon.respelling import Respeller
from tf_tts.text.user_words import entry_fault
from tf_tts.text.written import english_form

_MAX_LINE, _HEADER_WITHIN = 1000, 6
_ADVICE = "Write a word or a phrase, a tab or =, and how to say it, as in: Hermione = her-MY-oh-nee"
_OTHER_ORDER = "its columns are in another order; put the words first, and their sounds second"
# In order of trust. The sounds end at the next of the same kind, where a spreadsheet may have a column of notes.
_COLUMN_BREAKS = tuple(
    re.compile(rf"(?<=\S) *(?:{pattern})\s*")
    for pattern in (r"\t", "=", r"\|", ";", r"(?<!\d),|,(?!\d)", r": ", r" [-–—] ", r"  ", r"(?<!\d):(?!/)")
)
_WORD_COLUMN = re.compile(r"(?i)(?:word|term|name|text|entry|phrase|written|spelling|grapheme)s?\b")
_SOUNDS_COLUMN = re.compile(r"(?i)pronunciation|pronounced|phone(?:me|tic)|respelling|ipa\b|arpabet|sound|say\b|alias")
_TITLE = re.compile(r"(?i)[a-z' ]*\b(?:lexicon|pronunciations?|dictionary|glossary|list|names|words)\b[\w' ]*")
_STRESSED_SYLLABLE = re.compile(r"[a-z]-[A-Z]{2,}\b|\b[A-Z]{2,}-[a-z]")
_IPA_LETTER = re.compile("[\u0250-\u02ffæðθŋøœβχᵻᵊε]")
_IPA_WORD = re.compile(rf"\s(?:[/\[]|\S*{_IPA_LETTER.pattern})")
_ACRONYM = re.compile(r"\d|[+#&]|^[A-Z.]{2,}$|\w\.\w")
_ALIKE, _CLEAR_LEAD = 0.5, 0.1  # how alike a line's halves must be, and more so than at any other space
_MOST_WORDS = 8  # of an entry that only a space ends


def parse_lines(lines: Sequence[str], source: str, respeller: Respeller) -> dict[str, str]:
    """Each entry's ARPAbet. An entry's first line wins."""
    entries: dict[str, str] = {}
    rows = [(number, row) for number, line in enumerate(lines, 1) if (row := _tidied(line))]
    for index, (number, row) in enumerate(rows[_after_header(rows, source) :]):
        try:
            if not index and _is_title(row, [each for _, each in rows[1:_HEADER_WITHIN]]):
                raise UserError("it seems to be a title; if it is, start it with #")
            entry, sounds = _entry(row, respeller, is_unended=number == len(lines))
        except UserError as error:
            raise UserError(f"{source}, line {number}: {error}. {_ADVICE}") from error
        entries.setdefault(entry.lower(), sounds)
    return entries


def _tidied(line: str) -> str:
    """Without a comment, or a spreadsheet's empty cells."""
    line = line[: 2 * _MAX_LINE]  # one that is too long is refused all the same
    line = re.sub("[“”]", '"', without_terminal_codes(line).replace("\xa0", " "))
    line = re.sub(r'(^"?|[\s,;]"?(?=# )|\s)(#|;;;(?!;)(?=.*\w)).*', "", line).strip()
    line = re.sub("=>|->|→", "=", line).strip(SEPARATORS + " ")
    return line if line.strip(SEPARATORS + ' "') else ""


def _after_header(rows: Sequence[tuple[int, str]], source: str) -> int:
    """The index of the row that follows the columns' names, if any row has those."""
    for index, (number, row) in enumerate(rows[:_HEADER_WITHIN]):
        cells = [cell.strip(' "') for cell in re.split(f"[{SEPARATORS}]+| {{2,}}", row[:_MAX_LINE])]
        if any(map(_WORD_COLUMN.match, cells)) and any(map(_SOUNDS_COLUMN.match, cells)):
            if not (_WORD_COLUMN.match(cells[0]) and _SOUNDS_COLUMN.match(cells[1])):
                raise UserError(f"{source}, line {number}: {_OTHER_ORDER}.")
            return index + 1
    return 0


def _is_title(row: str, following: Sequence[str]) -> bool:
    """Plain words that name a lexicon, or that stand above a table."""
    if "  " in row or not re.fullmatch(r"[\w' ]+", row):
        return False
    is_above_table = len(following) > 1 and all(re.search("[\t,;]", each) for each in following)
    return bool(_TITLE.fullmatch(row)) or (is_above_table and not re.search("[A-Z]{2}", row) and row.isascii())


def _entry(line: str, respeller: Respeller, *, is_unended: bool) -> tuple[str, str]:
    if len(line) > _MAX_LINE:
        raise UserError(f"it is over {_MAX_LINE:,} characters")
    entry, fields = arpabet_lines.split_line(plain := english_form(line))
    if "{" in plain[len(entry) :] or (not _IPA_LETTER.search(line[len(entry) :]) and _is_arpabet(line, entry, fields)):
        sounds = [field.upper() for field in fields]
        if fault := arpabet_lines.fault_in(entry, sounds, plain) or is_unended and arpabet_lines.cut_off(entry, sounds):
            raise UserError(fault)
        said = " ".join(sounds)
    else:
        entry, written = _columns(line, respeller)
        if _shows_sounds(entry) and re.fullmatch(r"[A-Z][^\W\dA-Z]+", written) and not _shows_sounds(written):
            raise UserError(_OTHER_ORDER)
        said = _sounds(entry, written, respeller) if written else ""
    entry = re.sub(r"(?<=\w)\(\d\)$", "", " ".join(english_form(entry).split()))  # the CMU dictionary numbers variants
    if fault := entry_fault(entry) or (not said and f"{entry[:40]!r} has no sounds after it"):
        raise UserError(fault)
    return entry, said


def _shows_sounds(text: str) -> bool:
    return bool(_STRESSED_SYLLABLE.search(text) or re.search("[ˈˌəɪʃ]", text))


def _is_arpabet(line: str, entry: str, fields: Sequence[str]) -> bool:
    """Capitals alone are not, after a respelling's first syllables, as in "Siobhan = shiv AWN"."""
    has_stress = any(field[-1].isdigit() for field in fields)
    is_whole_column = has_stress or not any(each.search(entry) for each in _COLUMN_BREAKS[:2])
    return is_whole_column and arpabet_lines.is_arpabet(entry, fields)


def _columns(line: str, respeller: Respeller) -> tuple[str, str]:
    """The entry, and what is written for its sounds."""
    quoted = re.match(r'"([^"]+)"', line)
    start = quoted.end() if quoted else 0
    for pattern in _COLUMN_BREAKS:
        if found := pattern.search(line, start):
            rest = line[found.end() :].lstrip(SEPARATORS + " ")
            if rest.startswith('"') and '"' not in rest[1:]:
                raise UserError("a quote is not closed, so the line may be cut off")
            written = rest.split('"')[1] if rest.startswith('"') else pattern.split(rest)[0]
            return quoted[1] if quoted else line[: found.start()].rstrip(":,"), written
    if quoted:
        return quoted[1], line[start:].strip(' "')
    if found := re.search(r'\s(?=["(])', line) or _IPA_WORD.search(line):
        return line[: found.start()], line[found.end() - len(found[0]) :].strip(' "()')
    return _at_likeliest_space(line.split(), respeller)


def _at_likeliest_space(words: Sequence[str], respeller: Respeller) -> tuple[str, str]:
    """Where the two halves sound most alike, or else after an acronym."""

    def likeness(cut: int) -> float:
        usual, given = respeller.words(" ".join(words[:cut]), {}), respeller(" ".join(words[cut:]))
        return difflib.SequenceMatcher(None, without_stress(usual).split(), without_stress(given).split()).ratio()

    cut = 1
    if len(words) > 2:
        (score, best), (second, _) = sorted((likeness(cut), cut) for cut in range(1, len(words[:_MOST_WORDS])))[:-3:-1]
        if score >= _ALIKE and score - second >= _CLEAR_LEAD:
            cut = best
        elif not (_ACRONYM.search(words[0]) or (best == 1 and words[0].istitle())) or _ACRONYM.search(words[1]):
            raise UserError("it is not clear where the phrase ends and its sounds begin")
    return " ".join(words[:cut]), " ".join(words[cut:])


def _sounds(entry: str, written: str, respeller: Respeller) -> str:
    """Some respellings have IPA's "ə", but no IPA has capitals."""
    is_enclosed = written[0] in "/[" and not re.search("[A-Z]", written)
    if written[0] in "/[" and written[-1] not in "/]":
        raise UserError("a slash or a bracket is not closed, so the line may be cut off")
    if is_enclosed or _IPA_LETTER.search(written.replace("ə", "") if re.search("[A-Z]", written) else written):
        if not (words := arpabet_words(written, "ipa")):
            raise UserError(f"{written[:40]!r} has a sign that is not IPA for an English sound")
        return " ".join(words)
    if not (sounds := respeller(written.strip("/[]"), entry)):
        raise UserError(f"{written[:40]!r} is not a respelling in English letters")
    return sounds
