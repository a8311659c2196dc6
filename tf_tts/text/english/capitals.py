"""Telling capitals that are said as letters, like FBI, from those that are said as a word, like NASA."""

import re

from tf_tts.text.english.words import FUNCTION_WORDS, LABELS, SECTIONS, starts_sentence, word_set, word_table
from tf_tts.text.lexicon import cmu_dictionary
from tf_tts.text.spans import Candidate, Expansion, rule

CAMEL_PART = "[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+"
# Capitals of up to three letters are spelled, but for these and the function words.
_SHORT_WORDS = word_set(
    "act add age ago aid aim air am arm art ask ate bad bag ban bar bat bed bet big bit box boy bus buy bye cap car "
    "cat cry cup cut dad day die dog dry due ear eat egg end eye fan far fat fee few fit fix fly fox fun gap gas get "
    "go god got gun guy ha hat hey hi him hit hot huh ice ill jam job joy key kid law lay leg let lie lip lot low mad "
    "man map max men met mix mom mud net new nut odd oh oil old ow own pay pen pet pie pig pop put ran raw red rid "
    "run sad saw say sea see set sex sit six sky son sum sun tax tea ten tie tip ton top toy try two ugh use van war "
    "beg bee cow hug lit nap pot rat rip rob rot rub rug shy sin sir spy toe wax wed wig yep "
    "way wet win won wow yay zoo ram rom pin gif sim lan wan zip dos sam mac wav gui gal bob tom joe ann jim "
    "ben dan lee"
)
# These are words or could be, and are spelled all the same.
_SPELLED = word_set(
    "ucla usda aclu espn naacp ncaa ieee iaea ussr adhd hdmi usaf unhcr oecd usps ucsd nypd lapd asap aarp afaik "
    "imho ipcc ucsf usmc ftse uefi"
)
_SAID = word_table(
    "ieee: I triple E, ncaa: N C double ay, naacp: N double ay C P, aaa: triple ay, jpeg: J peg, mpeg: M peg, ok: OK"
)
# The dictionary has these as words, but their capitals are no emphasis.
_ACRONYMS = word_set(
    "nasa nato unesco unicef opec asean nafta nasdaq aids covid sars fifa uefa nascar fema osha darpa norad noaa "
    "interpol swat ascii unix cobol fortran scsi ram rom pin gif sim lan wan zip dos mac lego ikea visa isis gatt "
    "efta cern naacp pac nimby awol potus captcha lasik sonar radar laser scuba bios json yaml wifi ok wav gui"
)
_UNLISTED_WORDS = word_set("json onnx async regex")  # the dictionary lacks them, and they do not look like words
_EITHER = word_set("us it who am")
_MIXED = word_set("MSc BSc pH iOS DDoS")
_ONSET = "(?:[bcfgp][lr]|[dt][rw]|s(?:[ckpt]r?|[lmnqw]|pl|ch)|[cpstw]hr?|kn|wr|[^aeiou])?"
_CODA = "(?:(?:[lmnr]?(?:[cstp]h|[^aeiouhq])|[cfpsx]t|[cs]k|sp|ff|ss|zz|ght?|tch|h|w[ln])s?)?"
_PRONOUNCEABLE = f"{_ONSET}[aeiouy]{{1,2}}(?:{_CODA}{_ONSET}[aeiouy]{{1,2}})?{_CODA}"
_NAME_PREFIXES = ("Mc", "Mac", "De", "Di", "Du", "La", "Le", "Van", "Fitz")


def letters(written: str) -> str:
    # A lone A would be read as the article.
    return " ".join("ay" if letter == "A" else letter for letter in written.upper())


def is_word(word: str) -> bool:
    """For lower case. The dictionary has initialisms too, which it says letter by letter."""
    if len(word) <= 3 or word in _SPELLED:
        return word in _SHORT_WORDS or word in FUNCTION_WORDS
    if word in _UNLISTED_WORDS:
        return True
    if not re.search("[aeiouy]", word):
        return bool(re.fullmatch(r"h*m+|s+h+|z+|[bg]r+|ps+t", word))
    if sounds := cmu_dictionary().get(word):
        return len(re.findall(r"\d", sounds)) < len(word)
    return len(word) > 5 or bool(re.fullmatch(_PRONOUNCEABLE, word))


def is_ordinary_word(word: str) -> bool:
    """For lower case."""
    return word not in _ACRONYMS and word in cmu_dictionary()


def word_or_letters(written: str) -> str:
    """For a part of an address or a code, whose case says little."""
    word = written.lower()
    is_name = not written.isupper() and len(word) == 3 and word in cmu_dictionary() and re.search("[aeiouy]", word[1:])
    return written if is_word(word) or (is_name and word not in ("api", "usa", "faq", "edu")) else letters(written)


def _is_shouted(found: Candidate, *, surely: bool = True) -> bool:
    """Whether it stands among words in capitals, as in a heading or a shout. Beside NASA alone, that is not sure."""
    near = (word for word in (found.previous, *found.after.split()[:1]) if len(word) > 1 and word.isupper())
    words = {re.sub(r"^\W+|\W.*", "", word).lower() for word in near} - _EITHER
    any_will_do = not surely or not any(map(str.islower, found.before + found.after))
    return any(is_word(word) and (any_will_do or len(word) < 4 or word in FUNCTION_WORDS) for word in words)


def _is_said_whole(found: Candidate, word: str) -> bool:
    is_joined = any(side == "&" or side.isdigit() for side in (found.before[-1:], found.after[:1]))
    if is_joined or word in _SAID:
        return False
    if word not in _EITHER:
        is_one_syllable = len(re.findall(r"\d", cmu_dictionary().get(word, ""))) == 1
        return is_word(word) or (
            is_one_syllable and bool(re.fullmatch(_PRONOUNCEABLE, word)) and _is_shouted(found, surely=False)
        )
    if found.follows({"the"}):
        return False
    return _is_shouted(found) or (word == "am" and found.follows({"i"})) or (word == "who" and "?" in found.after)


@rule(r"(?<![\w'])(?P<capitals>[A-Z]{2,40})(?P<ending>s|'[sS]|'[A-Z]{1,2})?(?!\w)", "[A-Z]{2}")
def capitals(found: Candidate) -> Expansion:
    word, ending = found["capitals"].lower(), found["ending"].lower()
    is_elided = word in ("th", "wi", "an", "ol") and found.after.startswith("' ")
    if ending not in ("", "s", "'s") or is_elided or _is_said_whole(found, word):
        return found[0]
    return _SAID.get(word, letters(word)) + ("'s" if ending else "")


@rule(r"(?<![\w'])[A-Za-z]{2,60}(?!\w)", "[a-z][A-Z]|[A-Z]{2}[a-z]")
def camel_case(found: Candidate) -> Expansion:
    written = found[0]
    parts = re.findall(CAMEL_PART, written)
    if written in _MIXED or re.fullmatch("[A-Z][a-z][A-Z]{1,2}s?|[a-z]{1,2}[DR]NAs?", written):  # "PhD", "mRNA"
        return letters(written.removesuffix("s")) + "'s" * written.endswith("s") if written != "MiG" else None
    if len(parts) < 2 or written.lower() in cmu_dictionary() or (len(parts) == 2 and parts[0] in _NAME_PREFIXES):
        return None
    spelled = (part.isupper() or len(part) == 1 or not re.search("[aeiouyAEIOU]", part) for part in parts)
    return " ".join(
        (word_or_letters(part) if len(part) > 2 else letters(part)) if is_spelled else part
        for part, is_spelled in zip(parts, spelled, strict=True)
    )


@rule(r"(?<![\w'])[Aa](?![\w']|-[a-z]{5}|-[a-z]{2}in')", r"\b[Aa]\b")
def letter_a(found: Candidate) -> Expansion:
    """Where it cannot be the article."""
    if not found.next:
        alone = re.match(r"""[)+=*/^²&,.?!;:]|-[A-Za-z]|$""", found.after) and not found.after.startswith("...")
        return "ay" if alone and not found.before.endswith("-") else None
    if found.next in ("and", "or", "is", "to", "was", "=", "+", "<", ">", "&", "through") or re.match(
        r" [B-Z] [A-Z]\b", found.after
    ):
        return "ay"
    is_labelled = (
        found.follows(LABELS | SECTIONS | {"plan", "vitamin", "an", "option", "hepatitis"})
        and found.previous[-1:].isalpha()
    )
    in_sentence = not starts_sentence(found.before) and found.next.islower() and found.previous[-1:].isalpha()
    return "ay" if found[0] == "A" and (is_labelled or in_sentence) else None
