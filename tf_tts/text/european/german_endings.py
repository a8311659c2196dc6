"""The gender of a German noun, and the ending that the words before a number give it."""

import re
from collections.abc import Sequence

from tf_tts.text.english.words import word_set
from tf_tts.text.european.gender import FEMININE, MASCULINE, NEUTER, Genders

# A compound has the gender of its last noun, so most nouns stand here as endings.
GENDERS = Genders(
    (FEMININE, "-sekunde -urkunde -allee -idee -armee -tournee elisabeth katharina maria viktoria victoria"),
    (
        MASCULINE,
        "-name -käse -junge -kunde -kollege -experte -buchstabe -gedanke -löwe -hase -zeuge -see -kaffee -tee -kuchen "
        "-knochen -baum -raum -traum -sprung -moment -preis -kreis -weis reis -brei -flur -eur -streik -schritt",
    ),
    (
        NEUTER,
        "-chen -lein -um -ment -jahr -kind -haus -zimmer -buch -auto ei -hühnerei -eigelb -eiweiß -glas -stück -kilo "
        "-gramm -prozent -promille grad -mal -tor -spiel -ticket -bett -brot -bier -wasser -paket -bild -foto -blatt "
        "-land -dorf -rad -tier -pferd -zeug -schiff -boot -fenster -wort -lied -gerät -problem -thema -system -konto "
        "-paar -pfund -dutzend -viertel -drittel -hundert -tausend -jahrzehnt -semester -quartal -geschoss -werk "
        "-bund -auge -ende -gebäude -gemüse -getränk -gericht -geschenk -gespräch -angebot -mitglied -exemplar "
        "-kapitel -team -hotel -büro -baby -handy -bad -eis -hemd -kleid -projekt -produkt -byte -bit -watt -volt "
        "-hertz -fest -konzert -rennen -treffen -finale -stadion -level -gleis -reich -huhn -schaf og ug",
    ),
    (
        FEMININE,
        "-e -ung -heit -keit -schaft -ion -tät -ik -ur -ei -enz -anz -erin -tin -din -frau -nacht -person -stadt "
        "-zeit -fahrt -zwiebel -kartoffel -tafel -nachricht -mail -hand -wand -bank -tür -uhr -zahl -wahl -welt "
        "-arbeit -antwort -art -bahn -kraft -schicht -schrift -kunft -kunst -wurst -nuss -maus -kuh -mutter -tochter "
        "-schwester -nummer -feder -kugel -gabel -nadel -regel -insel -schachtel -schüssel -semmel -brezel -staffel "
        "-ampel -form -pizza -kamera -firma -liga -villa -cola -saison -app -box -burg -last -frucht -sicht -mark",
    ),
    head_first=False,
)
_DATIVE = word_set("mit nach bei von seit aus zu vor in an ab unter auf neben hinter zwischen außer gegenüber")
_ACCUSATIVE = word_set("für um durch ohne gegen über bis")
_GENITIVE = word_set("innerhalb während wegen trotz binnen statt")
_NOMINATIVE = word_set("ist war wird wurde bleibt blieb fehlt fehlte sind kommt kam steht liegt genügt reicht")
_PASSED_OVER = word_set("nur etwa ca rund knapp gut fast genau noch je jeweils mindestens höchstens maximal ungefähr")
_TAKE_EN = word_set("den dem des am im vom zum zur beim")
_TAKE_E = word_set("die das ins ans aufs fürs jeder jedes dieses")
_POSSESSIVE = re.compile(r"(?:k?ein|[mds]ein|ihr|unser|eur|euer|jed|dies)(e[mnrs]?)?")
_ARTICLES = {"nominative": ("", "e", ""), "accusative": ("en", "e", ""), "dative": ("em", "er", "em")}
_ARTICLES["genitive"] = ("es", "er", "es")
_STRONG = {MASCULINE: "er", FEMININE: "e", NEUTER: "es"}


def _case(before: Sequence[str]) -> str:
    """After a verb, the accusative is the likeliest."""
    last = next((word for word in reversed(before) if word not in _PASSED_OVER), "")
    cases = {"dative": _DATIVE, "accusative": _ACCUSATIVE, "genitive": _GENITIVE, "nominative": {"", *_NOMINATIVE}}
    return next((case for case, words in cases.items() if last in words), "accusative")


def article_ending(before: Sequence[str], gender: str) -> str:
    """Of "ein", after those words of its clause, which are in lower case."""
    return _ARTICLES[_case(before)][list(_STRONG).index(gender)]


def adjective_ending(article: str, gender: str) -> str:
    """After "ein" or the like with that ending."""
    return "e" if article == "e" else "en" if article else _STRONG[gender]


def is_determiner(word: str) -> bool:
    return word in _TAKE_EN | _TAKE_E or word == "der" or bool(_POSSESSIVE.fullmatch(word))


def is_preposition(word: str) -> bool:
    return word in _DATIVE | _ACCUSATIVE | _GENITIVE


def ordinal_ending(before: Sequence[str], gender: str) -> str:
    last = before[-1] if before else ""
    if last == "der":  # before a feminine noun, it is not the nominative
        return "en" if gender == FEMININE or (len(before) > 1 and is_preposition(before[-2])) else "e"
    if last in _TAKE_EN or last in _TAKE_E:
        return "en" if last in _TAKE_EN else "e"
    if possessive := _POSSESSIVE.fullmatch(last):
        return adjective_ending(possessive[1] or "", gender)
    if is_preposition(last):
        return article_ending(before, gender) or _STRONG[gender]
    return _STRONG[gender]
