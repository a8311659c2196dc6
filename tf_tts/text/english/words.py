"""Classes of words that several kinds go by."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def word_table(entries: str) -> dict[str, str]:
    """From entries such as "dept: department", parted by commas."""
    return dict(entry.strip().split(": ") for entry in entries.split(","))


DETERMINERS = word_set("a an the this each every his its their our my your another")
FUNCTION_WORDS = DETERMINERS | word_set(
    "about above across after against all along also although among and any are around as at be because been before "
    "behind below between both but by can could did do does down during even for from had has have he her here how "
    "however i if in instead into is it just later many may me meanwhile might more most much must near never no nor "
    "not nothing now of off on once one only onto or others out over per please several shall she should since so "
    "some soon still such than that then there therefore these they those though through thus to today too toward "
    "under unless until up us was we well were what when where whether which while who whose why will with within "
    "without would yes yesterday yet you everyone everybody everything nobody someone something"
)
# Common in another language, but English has them too, as words, names or abbreviations.
SHARED_WORDS = word_set(
    "à ada ai al ale alt ami ay bald bare bella ben bent bile bin biz bon bra bun ca cap care chi chose ciao co com "
    "comment con cum dan dank de del den di die dies dig din dir dire door dove due dues ed elle ella em en encore end "
    "er era est et face fare favor fi god gut ha ham han hast hat hay heel hem hi hindi ho hoe hon im inn ins io ja "
    "jen jest jo kim ko la lang leo li lo ma madame mange meg men mere met mia min mint mis mitt mo mod mon monsieur "
    "mu na nay ng non nu nun ole op ops os pa pan par per plus po pod pot pour prima pro res sa sans se sedan sen "
    "sense sig sim sin solo son soy ta tack tag ten til till tom ton tot tots tout ty um un vain van vet vi vita volt "
    "wake war ya yang yo"
)
# What comes after these is a name, and not a quantity.
LABELS = word_set(
    "room rm flight route rte highway hwy interstate suite ste apartment apt unit gate seat row platform terminal "
    "bus model form exit boeing airbus lot studio channel building bldg locker cabin "
    "track porsche ferrari peugeot cessna"
)
SECTIONS = word_set(
    "chapter ch section sec part figure fig table exhibit appendix article paragraph step item question level grade "
    "class type phase stage act scene volume vol book page p verse rule title schedule size"
)


def opens_sentence(text: str) -> bool:
    """Whether `text` starts with a capital that is not a name's."""
    word = text.lstrip("\"'([").split(" ", 1)[0]
    is_initial = len(word) == 2 and word[1] == "."
    return word[:1].isupper() and not is_initial and word.split("'")[0].rstrip(",.!?").lower() in FUNCTION_WORDS


def full_stop(written: str, after: str) -> str:
    """The dot of an abbreviation, if it also ends the sentence."""
    rest = after.lstrip("\"')]")
    return "." if written.endswith(".") and (not rest or (rest[0] == " " and opens_sentence(rest[1:]))) else ""


def closing_stop(written: str, after: str) -> str:
    """The same for one that stands before no name, such as "6d.", so that any capital starts a sentence."""
    return "." if written.endswith(".") and re.match(r"""["')\]]*(?:$| ["'(\[]*[A-Z])""", after) else ""


def starts_sentence(before: str) -> bool:
    return before.rstrip(" *_")[-1:] in ("", *".!?:([—") or before.endswith(('"', "'"))
