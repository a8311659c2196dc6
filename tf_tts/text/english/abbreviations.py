"""Abbreviations, by what stands before and after them."""

import re

from tf_tts.text.english.capitals import letters
from tf_tts.text.english.words import full_stop, opens_sentence, starts_sentence, word_set, word_table
from tf_tts.text.spans import Candidate, Reading, rule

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
    "c: circa, ca: circa, b: born, d: died, est: established, min: minimum, max: maximum, tab: table, app: appendix"
)
_DOTLESS_LABELS = word_set("fig figs vol ch pp pg apt ste rm rte tel")
# Anywhere, with or without a dot.
_ALWAYS = word_table(
    "etc: et cetera, vs: versus, jr: junior, sr: senior, ltd: limited, inc: incorporated, corp: corporation, "
    "bros: brothers, dept: department, govt: government, approx: approximately, misc: miscellaneous, "
    "assn: association, intl: international, natl: national, esq: esquire, bldg: building, attn: attention, "
    "appt: appointment, asst: assistant, mgr: manager, mgmt: management, avg: average, qty: quantity, "
    "acct: account, amt: amount, mfg: manufacturing, pls: please, thx: thanks, lbs: pounds, hrs: hours, "
    "yrs: years, mins: minutes, tbsp: tablespoon, tsp: teaspoon, pkg: package, blvd: boulevard, mtn: mountain"
)
# Only with a dot.
_DOTTED = word_table(
    "cf: compare, viz: namely, esp: especially, incl: including, excl: excluding, univ: university, "
    "assoc: associate, inst: institute, ave: avenue, ibid: ibid, al: al, oz: ounces, yr: year, hr: hour, "
    "wk: week, mtg: meeting, orig: originally, anon: anonymous, feat: featuring, ft: featuring, est: estimated, "
    "ed: edition, eds: editors, max: maximum, min: minimum, temp: temperature, apt: apartment, vol: volume, "
    "pop: population, dist: district, div: division, ext: extension, prof: professor, dr: doctor"
)
# These are words too, so the sentence must go on after the dot.
_ALSO_WORDS = word_set("feat ft est ed max min temp apt pop")
_LATIN = word_table("e.g: for example, i.e: that is, a.k.a: also known as, a.m: ay em, p.m: pee em, ph.d: P H D")
_LETTERED = word_set("plan vitamin option grade type group appendix exhibit section part point gate row an a letter")
_SAYING = word_set("said say says saying answered replied voted vote shouted told or is was")


def _is_label(found: Candidate, short: str) -> bool:
    if (
        not re.match(r" ?#?(?:\d|[IVX]+\b(?! [a-z']))|[ ][A-Z]-?\d", found.after)
        or re.search(r"\d ?$", found.before)
        and short in ("p", "c", "d", "b", "v", "min", "sec", "pt", "fl")
    ):
        return False
    if not found["dot"]:
        return found.after[0] == " " and (
            short in _DOTLESS_LABELS or found["short"] == "No" and not starts_sentence(found.before)
        )
    if short == "no":  # "She said no. 20 people left."
        counts = re.match(
            r" [\d,]+ (?:people|of|men|women|more|[a-z]+[^sui\W]s)\b", found.after
        ) and found.next not in ("1",)
        is_answer = found.follows(_SAYING - {"is", "was"}) or (
            found.follows(_SAYING) and found["short"] == "no" and bool(counts)
        )
        return not (
            is_answer
            and found["short"] == "no"
            or counts
            and found["short"] == "no"
            and not found.follows({"the", "a"})
        )
    if short in ("c", "ca", "b", "d", "est"):
        return bool(re.match(r" ?\d{3,4}\b", found.after)) and (found["short"].islower() or short == "est")
    is_word = short in ("art", "app", "tab", "fig", "figs", "chap", "ex", "sect") and found["short"].islower()
    return not is_word or not re.match(r" \d+ [a-z]+s\b", found.after) and not found.follows({"a", "the", "of", "my"})


def _is_title(found: Candidate, short: str) -> bool:
    written = found["short"]
    named = re.match(r""" ?["']?[A-Z{]""", found.after)
    if short in ("mr", "mrs", "messrs"):
        return bool(found["dot"]) or not written.isupper() or bool(named)
    if written.islower():
        return bool(found["dot"]) and short in ("dr", "ms", "prof") and not re.search(r"\d ?$", found.before)
    if not found["dot"]:
        return short in _DOTLESS_TITLES and not written.isupper() and bool(named)
    if written.isupper() and not re.match(r" [A-Z]{2}", found.after):
        return False
    return (
        bool(named)
        and (short in _DOTLESS_TITLES or not opens_sentence(found.after[1:]))
        or short in ("st", "dr", "ms", "prof", "capt", "sgt", "lt", "gov")
    )


@rule(r"(?<![\w'.])(?P<short>[A-Za-z]{1,6})(?![^\W\d]|'|\.[A-Za-z]\.)(?P<dot>\.(?!\.))?", "[A-Za-z]")
def abbreviations(found: Candidate) -> Reading:
    written = found["short"]
    short = written.lower()
    if short in _LABELS and _is_label(found, short):
        return _LABELS[short]
    if short in _TITLES and _is_title(found, short):
        return _TITLES[short] + found["dot"] * (not found.after)
    if (
        short in ("v", "vs")
        and found.previous
        and found.next
        and (short == "vs" or written == "v" and found.next[0].isupper())
    ):
        return "versus"
    if (
        written.isupper()
        and not (found["dot"] and short in ("inc", "ltd", "corp", "jr", "etc"))
        or found.after[:1].isdigit()
    ):
        return None
    goes_on = re.match(r"[,;:)]| [a-z\d$(]", found.after)
    if short == "etc" and not goes_on:
        return _ALWAYS[short] + found["dot"]
    if short in _ALWAYS:
        return _ALWAYS[short] + full_stop(found[0], found.after)
    if written == "Co" and (found["dot"] or found.previous in ("&", "and")):
        return "company" + full_stop(found[0], found.after)
    featuring = short in ("feat", "ft") and found.previous[:1].isalpha() and not found.follows({"a", "the", "no"}, 3)
    if (
        found["dot"]
        and short in _DOTTED
        and (
            short not in _ALSO_WORDS
            or goes_on
            and short != "ft"
            or featuring
            and found.next[:1].isupper()
            and not opens_sentence(found.after[1:])
        )
    ):
        return None if written == "Al" else _DOTTED[short] + full_stop(found[0], found.after)
    return None


@rule(r"(?<![\w.])(?P<letters>(?:[A-Za-z]|Ph|Ed)(?:\.[A-Za-z]){1,7})(?:\.|\b)(?![A-Za-z\d])", r"[A-Za-z]\.[A-Za-z]")
def dotted_letters(found: Candidate) -> Reading:
    short = found["letters"].lower()
    if short in ("e.g", "i.e", "a.k.a"):
        return _LATIN[short]
    return (_LATIN.get(short) or letters(short.replace(".", ""))) + full_stop(found[0], found.after)


@rule(r"(?<![\w.'&/+#°-])(?P<initial>[A-Z])\.(?= ?[A-Z])", r"\b[A-Z]\.")
def initials(found: Candidate) -> Reading:
    """Their dots would be heard as the ends of sentences."""
    name = found.previous
    is_label = name.lower() in _LETTERED or (
        found["initial"] == "I" and name.islower() and not re.match(r" ?[A-Z]\.", found.after)
    )
    return None if is_label or opens_sentence(found.after.lstrip()) else letters(found["initial"])
