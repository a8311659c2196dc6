"""Abbreviations, by what stands before and after them."""

import itertools
import re
from collections.abc import Iterable

from tf_tts.text.english.capitals import letters
from tf_tts.text.english.words import DETERMINERS, full_stop, opens_sentence, starts_sentence, word_set, word_table
from tf_tts.text.spans import TAKEN_NUMBER, TAKEN_WORDS, Candidate, Expansion, rule

# Before a name.
_TITLES = word_table(
    "mr: mister, mrs: missus, ms: miz, mx: mix, messrs: messieurs, dr: doctor, drs: doctors, prof: professor, "
    "st: saint, sts: saints, mt: mount, ft: fort, capt: captain, col: colonel, gen: general, lt: lieutenant, "
    "lieut: lieutenant, maj: major, sgt: sergeant, cpl: corporal, pvt: private, adm: admiral, cmdr: commander, "
    "cdr: commander, brig: brigadier, gov: governor, sen: senator, rep: representative, pres: president, "
    "hon: honorable, rev: reverend, fr: father, msgr: monsignor, supt: superintendent, det: detective, "
    "insp: inspector, amb: ambassador, atty: attorney, mme: madame, mlle: mademoiselle, sec: secretary, "
    "sens: senators, reps: representatives, rt: right, pt: point"
)
_DOTLESS_TITLES = word_set("mr mrs ms mx dr prof st mt ft capt lt sgt cpl mme mlle messrs")
# Before a number.
_LABELS = word_table(
    "no: number, nos: numbers, fig: figure, figs: figures, vol: volume, vols: volumes, ch: chapter, chap: chapter, "
    "p: page, pp: pages, pg: page, sec: section, sect: section, art: article, para: paragraph, eq: equation, "
    "op: opus, pt: part, ver: version, v: verse, rev: revision, ed: edition, ep: episode, ex: example, "
    "apt: apartment, ste: suite, rm: room, fl: floor, rte: route, rt: route, tel: telephone, ref: reference, "
    "ll: lines, vv: verses, chs: chapters, secs: sections, paras: paragraphs, eqs: equations, r: reigned, "
    "c: circa, ca: circa, b: born, d: died, est: established, min: minimum, max: maximum, tab: table, app: appendix"
)
_DOTLESS_LABELS = word_set("fig figs vol ch pp pg apt ste rm rte tel")
# Anywhere, with or without a dot.
_ALWAYS = word_table(
    "etc: et cetera, jr: junior, sr: senior, ltd: limited, inc: incorporated, corp: corporation, "
    "bros: brothers, dept: department, govt: government, approx: approximately, misc: miscellaneous, "
    "assn: association, intl: international, natl: national, esq: esquire, bldg: building, attn: attention, "
    "appt: appointment, asst: assistant, mgr: manager, mgmt: management, avg: average, qty: quantity, "
    "acct: account, amt: amount, mfg: manufacturing, pls: please, thx: thanks, lbs: pounds, hrs: hours, "
    "yrs: years, mins: minutes, tbsp: tablespoon, tsp: teaspoon, pkg: package, blvd: boulevard, mtn: mountain, "
    "ctrl: control, cmd: command, esc: escape"
)
# Only with a dot.
_DOTTED = word_table(
    "cf: compare, viz: namely, esp: especially, incl: including, excl: excluding, univ: university, "
    "assoc: associate, inst: institute, ave: avenue, ibid: ibid, oz: ounces, yr: year, hr: hour, wk: week, "
    "mtg: meeting, orig: originally, anon: anonymous, eds: editors, vol: volume, dist: district, div: division, "
    "ext: extension, tel: telephone, exp: experience, adj: adjective"
)
# Words or names too, so the sentence must go on after the dot.
_BEFORE_MORE = word_table(
    "est: estimated, ed: edition, max: maximum, min: minimum, temp: temperature, apt: apartment, pop: population, "
    "al: al, feat: featuring, fig: figure"
)
_AFTER_ORDINALS = word_table("c: century, fl: floor, ed: edition")
_LATIN = word_table("e.g: for example, i.e: that is, a.k.a: also known as")
_SPELLED = word_table("a.m: ay em, p.m: pee em")
_SAYING = word_set("said say says saying answered answer replied voted vote shouted told or")
_LETTERED = word_set("plan vitamin option grade type group appendix exhibit section part point gate row an a letter")
_GOES_ON = r"[,;:)]| [a-z\d$(]"


def _any_of(*tables: Iterable[str]) -> str:
    shorts = "|".join(itertools.chain(*tables))
    return rf"(?<![\w'.])(?P<short>(?ai:{shorts}))(?![^\W\d]|'|\.[A-Za-z]\.)(?P<dot>\.(?!\.))?"


def _is_answer(found: Candidate) -> bool:
    """As in "She said no. 20 people left."."""
    counts = re.match(r" [\d,]+ (?:people|of|men|women|more|[a-z]+[^sui\W]s)\b", found.after)
    is_cited = found.follows({"the", "a"}) or re.search(r"\d,? $", found.before)
    return found.follows(_SAYING, 2) or bool(counts and not is_cited)


@rule(_any_of(_LABELS) + rf"(?= ?#?[\d{TAKEN_NUMBER}]| [A-Z]-?\d| {TAKEN_WORDS})", rf"[\d{TAKEN_NUMBER}{TAKEN_WORDS}]")
def labels(found: Candidate) -> Expansion:
    written = found["short"]
    short = written.lower()
    if not re.match(r" ?#?\d| [A-Z]-?\d| [IVXivx]+\b", found.after) or (len(short) == 1 and written.isupper()):
        return None
    if not found["dot"]:
        is_label = short in _DOTLESS_LABELS or (written == "No" and not starts_sentence(found.before))
        is_label = is_label and found.after[0] == " "
    elif written == "no":
        is_label = not _is_answer(found)
    elif short in ("c", "ca", "b", "d", "r", "est"):
        is_label = bool(re.match(r" ?\d{3,4}\b", found.after))
    else:  # "He ate a fig. 3 were left."
        is_label = written not in ("art", "app", "tab", "fig", "chap", "ex") or not found.follows(
            DETERMINERS | {"of"}, 2
        )
    if written == "fl" and re.match(r" ?(?:c\. ?)?\d{3}|.{0,20}(?:century|BC|AD)", found.after):
        return "flourished"
    if short == "v" and re.match(r" ?\d+\.\d", found.after):
        return "version"
    return _LABELS[short] if is_label else None


@rule(_any_of(_TITLES), r"[A-Za-z]\.|[A-Z][a-z]{1,5} [A-Z{]")
def titles(found: Candidate) -> Expansion:
    written = found["short"]
    short = written.lower()
    before_name = bool(re.match(r""" ?["']?[A-Z{]""", found.after))
    if short in ("mr", "mrs", "messrs"):
        is_title = bool(found["dot"]) or before_name
    elif not found["dot"]:
        is_title = short in _DOTLESS_TITLES and written.istitle() and before_name
    elif written.islower():
        is_title = short in ("dr", "ms", "prof")
    elif written.isupper():  # "He has MS. Now he rests."
        is_title = bool(re.match(r" [A-Z]{2}", found.after))
    else:
        is_title = short in _DOTLESS_TITLES or short == "gov" or (before_name and not opens_sentence(found.after[1:]))
    return _TITLES[short] + found["dot"] * (not found.after) if is_title else None


@rule(rf"(?<={TAKEN_NUMBER})[ -](?P<short>c|[Ff]l|[Ee]d)\.", r"[cld]\.")
def after_ordinals(found: Candidate) -> Expansion:
    if not re.search(r"\d(?:st|nd|rd|th)$", found.before):
        return None
    return _AFTER_ORDINALS[found["short"].lower()] + full_stop(found[0], found.after)


@rule(r"(?<=\S )(?:[Vv][Ss]\b\.?|v\.?(?= [A-Z]))", r" (?:[Vv][Ss]|v)\b")
def versus(found: Candidate) -> Expansion:
    return "versus"


@rule(_any_of(_ALWAYS, _DOTTED, _BEFORE_MORE, ["co"]) + r"(?!\d)", "[A-Za-z]")
def others(found: Candidate) -> Expansion:
    written, goes_on = found["short"], re.match(_GOES_ON, found.after)
    short, stop = written.lower(), full_stop(found[0], found.after)
    if written.isupper() and not (found["dot"] and short in ("inc", "ltd", "corp", "jr", "etc")):
        return None
    if short == "etc" and not goes_on:  # it stands before no name
        return _ALWAYS[short] + found["dot"]
    if written == "Co" and (found["dot"] or found.previous in ("&", "and")):
        return "company" + stop
    if short in _ALWAYS or (found["dot"] and short in _DOTTED):
        return (_ALWAYS.get(short) or _DOTTED[short]) + stop
    if found["dot"] and short == "feat" and not stop and not found.follows(DETERMINERS | {"no"}, 3):
        return _BEFORE_MORE[short]
    return _BEFORE_MORE.get(short) if found["dot"] and goes_on and written not in ("Al", "Ed") else None


@rule(
    r"(?<![\w.])(?P<letters>(?:[A-Za-z]|Ph|Ed|LL)(?:\.[A-Za-z]){1,7})(?:\.(?![a-z]\b)|\b)(?!\d)", r"[A-Za-z]\.[A-Za-z]"
)
def dotted_letters(found: Candidate) -> Expansion:
    short = found["letters"].lower()
    return _LATIN.get(short) or (_SPELLED.get(short) or letters(short.replace(".", ""))) + full_stop(
        found[0], found.after
    )


@rule(r"(?<![\w.])(?:i\. e|e\. g)\.", r"\. [eg]\.")
def spaced_latin(found: Candidate) -> Expansion:
    return _LATIN[found[0].replace(" ", "")[:-1]]


@rule(rf"(?<![\w'&/+#°])(?<![^A-Z]\.)(?P<initial>[A-Z])\.(?= ?[A-Z{TAKEN_WORDS}]| [a-z]|,)", r"\b[A-Z]\.")
def initials(found: Candidate) -> Expansion:
    """Their dots would be heard as the ends of sentences."""
    is_pronoun = found["initial"] == "I" and found.previous.islower() and not re.match(r" ?[A-Z]\.", found.after)
    ends = is_pronoun or found.previous.lower() in _LETTERED or opens_sentence(found.after.lstrip())
    return None if ends else letters(found["initial"])
