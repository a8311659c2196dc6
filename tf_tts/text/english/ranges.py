"""What joins two numbers: ranges, scores, ratios and verses."""

import re

from tf_tts.text.english import numbers
from tf_tts.text.english.amounts import OPERAND, is_plural
from tf_tts.text.english.arithmetic import in_formula
from tf_tts.text.english.capitals import letters
from tf_tts.text.english.words import word_set, word_table
from tf_tts.text.spans import TAKEN_NUMBER, TAKEN_WORDS, Candidate, Expansion, rule

_TALLYING = r"\b(?:(?:fell|falls|improved|improves|dropped|moved) to|record of|record is|went)"
_NUMBER_WORD = "|".join(map(numbers.cardinal, [*range(20), *range(20, 100, 10)]))
_TIMES_OF_DAY = word_set("noon midday midnight dawn dusk sunrise sunset")
_SEASONS = word_set("spring summer autumn fall winter")
_THREADS_AN_INCH = word_set("13 14 16 18 20 24 28")
_BOOKS = word_set(
    "genesis exodus leviticus numbers deuteronomy joshua judges samuel kings job psalm psalms proverbs ecclesiastes "
    "isaiah jeremiah ezekiel daniel matthew mark luke john acts romans corinthians galatians ephesians philippians "
    "timothy hebrews james peter revelation surah ruth ezra nehemiah esther chronicles hosea amos jonah micah "
    "zechariah malachi lamentations colossians thessalonians titus jude"
)
_SHORT_BOOKS = word_table(
    "Gen: Genesis, Exod: Exodus, Lev: Leviticus, Num: Numbers, Deut: Deuteronomy, Ps: Psalm, Prov: Proverbs, "
    "Eccl: Ecclesiastes, Isa: Isaiah, Jer: Jeremiah, Ezek: Ezekiel, Matt: Matthew, Mk: Mark, Lk: Luke, Jn: John, "
    "Rom: Romans, Cor: Corinthians, Gal: Galatians, Eph: Ephesians, Phil: Philippians, Heb: Hebrews, Rev: Revelation"
)


@rule(
    r"\b(?P<book>[A-Z][a-z]{1,12})\.? (?P<chapter>\d{1,3}):(?P<verse>\d{1,3})"
    r"(?:(?P<dash>[-–])(?P<last>\d{1,3}:\d{1,3}))?(?![\d:]| ?[AaPp]\.?[Mm]\b)",
    r"\d:\d",
)
def verses(found: Candidate) -> Expansion:
    book = found["book"]
    if book.lower() not in _BOOKS and book not in _SHORT_BOOKS:
        return None
    return {
        "book": _SHORT_BOOKS.get(book, book),
        "chapter": f"{numbers.integer(found['chapter'])} {numbers.integer(found['verse'])}",
        "dash": found["dash"] and "to",
        "last": " ".join(map(numbers.integer, re.findall(r"\d+", found["last"]))),
    }


@rule(rf"(?<=\d):(?={OPERAND})", r"\d:")
def ratios(found: Candidate) -> Expansion:
    return "to"


def _is_tally(found: Candidate) -> bool:
    """A team's wins and losses."""
    return bool(re.match(r"[\d–-]* record", found.after) or re.search(rf"{_TALLYING} [\d–-]*$", found.before))


@rule(r"(?<![\w.,-])\d\d?(?:[-–]\d\d?){2,4}(?![\w-]|[.,]\d)", r"\d[-–]\d")
def series(found: Candidate) -> Expansion:
    """Three numbers are no range: "4-4-2", "9-1-1"."""
    if in_formula(found):
        return None
    return (" and " if _is_tally(found) else " ").join(map(numbers.integer, re.findall(r"\d+", found[0])))


@rule(rf"(?<={OPERAND})(?:(?P<gap> ?)[-–](?P=gap)| ?-- ?|[~─])(?=\.?{OPERAND}|noon|midnight|present)", "[-–~─]")
def ranges(found: Candidate) -> Expansion:
    """A score is said as a range is."""
    first, second = re.split(r"\D", found.before)[-1], re.split(r"\D", found.after)[0]
    is_name = first == second == "50" or ((first, second) == ("7", "11") and found.follows({"a", "the"}, 2))
    is_tennis = {first, second} < {"15", "30", "40"} and found.follows({"serving", "served", "serve"}, 4)
    is_thread = re.search(r"(?<![\d ]\d )\d/\d\d?$", found.before) and second in _THREADS_AN_INCH
    if (
        is_name
        or is_thread
        or re.match(r"\d (?:pitch|count)\b", found.after)
        or is_tennis
        or re.fullmatch(r"7\d7", first)
    ):
        return ""
    return "and" if found.follows({"between"}, 2) or _is_tally(found) else "to"


@rule(r"(?<![\w-])(?P<first>\([a-z]\)|[A-Z])[-–](?=\([a-z]\)|[A-Z]\b(?!-))", r"[A-Z)][-–]")
def lettered_items(found: Candidate) -> Expansion:
    first = found["first"].strip("()")
    is_listed = found["first"] != first or (is_plural(found.previous.lower()) and found.previous.isalpha())
    return f"{letters(first)} to" if is_listed and first < found.after.lstrip("(")[0] else None


@rule(r"(?<![\w-])(?P<first>[A-Za])(?:(?<!a)–(?=X{0,2}[A-Z]\b)|(?<=[Aa])[-–](?=[Zz]\b))", "[A-Za][-–]")
def letter_ranges(found: Candidate) -> Expansion:
    return f"{letters(found['first'])} to"


@rule(
    rf"(?<=[a-z.{TAKEN_NUMBER}\d])(?P<gap> ?)[-–](?P=gap)(?=[A-Za-z\d{TAKEN_NUMBER}{TAKEN_WORDS}])",
    "[-–]",
)
def named_ends(found: Candidate) -> Expansion:
    """A range with a word at an end: "noon-6pm", "5pm–late", "c. 1267–c. 1337", "spring–autumn"."""
    before, after = found.before.lower()[-16:], found.after.lower()
    first, second = re.split("[^a-z]", before)[-1], re.split("[^a-z]", after)[0]
    is_timed = re.search(r"\d ?(?:[ap]\.?m\.?|:\d\d)$", before)
    if first in _TIMES_OF_DAY and (after[0].isdigit() or second in _TIMES_OF_DAY):
        return "to"
    if is_timed and second in _TIMES_OF_DAY | {"late", "close"}:
        return "to"
    is_dated = re.search(r"\d{3}s?$", before) and re.match(
        r"(?:ca?\.|early|mid|late)[ -]?\d|(?:now|today|date)\b", after
    )
    return "to" if is_dated or ("–" in found[0] and {first, second} <= _SEASONS) else None


@rule(
    rf"(?<={OPERAND})(?:(?:\.\.\.| \.\.\. | [-–] |–|~)(?=[-−+{TAKEN_WORDS}]{OPERAND})"
    rf"|\?[-–](?=(?:{TAKEN_WORDS}{{2}} ?)?{OPERAND}))",
    r"[-–~]|\.\.",
)
def marked_ends(found: Candidate) -> Expansion:
    """An end has a sign or is in doubt: "−40…+85 °C", "1343?–1400"."""
    return "to" if found[0][0] == "?" or (found.after[0] in "-−+" and not in_formula(found)) else None


@rule(rf"(?<={OPERAND})(?:—|\.\.| — )(?={OPERAND})", r"—|\.\.")
def loose_ranges(found: Candidate) -> Expansion:
    """These marks are more often a pause, so the numbers must rise, and be near in size."""
    first, second = re.search(r"(?<![\d,.])\d+$", found.before), re.match(r"\d+(?![.,]\d)", found.after)
    if not first or not second:
        return None
    rises = int(first[0]) < int(second[0]) and len(second[0]) <= len(first[0]) + 1
    is_years = len(first[0]) == 4 and len(second[0]) == 2 and first[0][2:] < second[0]
    return "to" if rises or is_years else None


@rule(rf"(?<![\w-])(?P<first>{_NUMBER_WORD})–(?=(?P<last>{_NUMBER_WORD})\b)", "[a-z]–[a-z]")
def worded_ranges(found: Candidate) -> Expansion:
    is_one_number = found["first"].endswith("ty") and found["last"] in numbers.DIGITS
    return None if is_one_number else f"{found['first']} to"


@rule(r"(?<![\w-])(?P<label>[A-Z]{1,2})(?P<first>\d{1,4})[-–:](?=(?P=label)\d{1,4}\b(?!-))", r"[A-Z]\d{1,4}[-–:]")
def labelled_ranges(found: Candidate) -> Expansion:
    """As in "Q1-Q3" and "A1:A10"."""
    return f"{letters(found['label'])} {numbers.label(found['first'])} to"


@rule(r"(?<![\w-])(?P<pre>(?i:pre)-?)?K[-–](?=(?P<last>[1-9]|1[026])\b)", r"K[-–]\d")
def school_grades(found: Candidate) -> Expansion:
    is_school = found["pre"] or found["last"] in ("5", "6", "8", "12") or found.follows({"grade", "grades"})
    return f"{found['pre'] and 'pre '}K through" if is_school else None
