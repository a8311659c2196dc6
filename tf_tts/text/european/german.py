"""German."""

import re
from collections.abc import Sequence

from tf_tts.text.english.roman import roman_value
from tf_tts.text.english.words import word_set, word_table
from tf_tts.text.european import german_endings as endings
from tf_tts.text.european.abbreviations import closing_dot
from tf_tts.text.european.gender import FEMININE, MASCULINE, NEUTER
from tf_tts.text.european.grammar import LETTER
from tf_tts.text.european.language import European
from tf_tts.text.european.ordinals import ROMAN
from tf_tts.text.question_words import Questions
from tf_tts.text.spans import Candidate, Expansion, Rule

# Nouns that show a number before them to be an ordinal, with no article.
_RANKED = word_set(
    "platz stock etage klasse liga bundesliga mal jahrhundert auflage geburtstag og obergeschoss fc preis runde advent "
    "spieltag quartal halbjahr semester teil akt satz kapitel weltkrieg stockwerk rang reihe jahrestag minute"
)
_BEFORE_QUANTITIES = word_set("hat haben zählt mit rund etwa genau über insgesamt für kostet")
_FURTHER_DAY = re.compile(r"\d\.(?:\d\d?\.)?(?: \w+)?(?: ?[-/,] ?| (?:bis|und|oder) )$")


def _before(found: Candidate) -> list[str]:
    """The words of the clause so far."""
    return re.findall(r"\w+", re.split(r"[,;:!?(\"]|(?<!ca)\. ", found.before)[-1].lower())


class German(European):
    questions = Questions(
        word_set(
            "was wer wen wem wessen wo wohin woher wann wie warum wieso weshalb weswegen wozu womit wofür worum "
            "worüber woran worauf wovon wodurch wieviel wieviele welche welcher welches welchen welchem"
        ),
        word_set(
            "ist sind bist seid war waren hat hast haben habt kann kannst können könnten könntest will willst wollen "
            "soll sollen darf muss musst wird wirst werden würden möchtest möchten gibt"
        ),
        word_set("und aber oder also denn mit von für in an auf um bis seit ab aus bei zu nach über"),
    )
    terms = word_table(
        "comma: Komma, point: Punkt, minus: minus, plus: plus, times: mal, equals: gleich, and: und, or: oder, "
        "to: bis, ratio: zu, per: pro, over: Schrägstrich, slash: Schrägstrich, at: ät, hyphen: Bindestrich, "
        "underscore: Unterstrich, section: Paragraf, hours: Uhr/h, range: bis, occasions: mal"
    ) | dict.fromkeys(("of", "date"), "")
    genders = endings.GENDERS
    not_nouns = word_set(
        "aber alle als also am an auch auf aus bei bis bitte da dabei dafür daher damit danach dann das dass dazu "
        "dem den denn der des deshalb die dies diese dieser dieses doch dort du ein eine einen er es für hier heute "
        "ich ihr im in ist jetzt kein keine man mein meine mit nach nicht noch nun nur ob oder schon sein seine seit "
        "sie so um und uns unser viele vom von vor wann warum was weil wenn wer wie wir wo zu zum zur zwischen"
    )
    labels = word_set(
        "kapitel nummer nr seite s zeile linie gleis bahnsteig raum zimmer saal tor stufe schritt phase gruppe typ "
        "version artikel art band teil akt szene staffel folge anlage absatz abs platz klasse halle haus vitamin plan"
    )
    hour_cues = word_set("um gegen ab")
    date_cues = word_set("jahr jahre jahres seit anno ab ende anfang mitte sommer winter herbst frühjahr baujahr")
    clock_words = word_set("uhr")
    score_cues = word_set("gewann gewinnt gewonnen verlor verliert verloren sieg niederlage endete")
    telephone_cues = word_set("telefon tel telefonnummer rufnummer handy fax hotline durchwahl plz postleitzahl")
    rulers = word_set(
        "ludwig friedrich wilhelm heinrich karl otto konrad johannes paul benedikt pius leo elisabeth elizabeth "
        "katharina napoleon philipp georg richard franz joseph maximilian alexander nikolaus ramses charles august"
    )
    day_ending = r"\."
    titles = word_table(
        "Dr.: Doktor, Prof.: Professor, Hr.: Herr, Hrn.: Herrn, Fr.: Frau, Frl.: Fräulein, St.: Sankt, "
        "Dipl.-Ing.: Diplom-Ingenieur, z. B.: zum Beispiel, d. h.: das heißt, u. a.: unter anderem, "
        "bzw.: beziehungsweise, ca.: circa, vgl.: vergleiche, ggf.: gegebenenfalls, evtl.: eventuell, "
        "inkl.: inklusive, exkl.: exklusive, zzgl.: zuzüglich, bspw.: beispielsweise, sog.: sogenannte, "
        "z. T.: zum Teil, v. a.: vor allem, u. U.: unter Umständen, i. d. R.: in der Regel, z. Zt.: zurzeit, "
        "z. Hd.: zu Händen, i. A.: im Auftrag, bzgl.: bezüglich, gem.: gemäß, lt.: laut, geb.: geboren, "
        "gest.: gestorben, max.: maximal, mind.: mindestens, Tel.: Telefon, vs.: versus, Fa.: Firma, "
        "Abt.: Abteilung, einschl.: einschließlich, insb.: insbesondere, allg.: allgemein, ehem.: ehemals, "
        "tägl.: täglich, mtl.: monatlich, Hrsg.: Herausgeber, Fam.: Familie, med.: med, rd.: rund, gegr.: gegründet"
    )
    numbered = word_table(
        "Nr.: Nummer, #: Nummer, S.: Seite, Kap.: Kapitel, Art.: Artikel, Abs.: Absatz, Bd.: Band, Abb.: Abbildung, "
        "Tab.: Tabelle, Zi.: Zimmer, min.: mindestens, §§: Paragrafen"
    )
    abbreviations = word_table(
        "usw.: und so weiter, etc.: et cetera, u. v. m.: und vieles mehr, o. Ä.: oder Ähnliches, "
        "u. Ä.: und Ähnliches, v. Chr.: vor Christus, n. Chr.: nach Christus, Jh.: Jahrhundert, Str.: Straße, "
        "e. V.: E V, MwSt.: Mehrwertsteuer, MwSt: Mehrwertsteuer, Hbf.: Hauptbahnhof, Hbf: Hauptbahnhof, "
        "Bhf.: Bahnhof, s. o.: siehe oben, s. u.: siehe unten, MfG: mit freundlichen Grüßen, Aufl.: Auflage, "
        "Mio.: Millionen, Mrd.: Milliarden, Co.: Co, OG: Obergeschoss, EG: Erdgeschoss, PLZ: Postleitzahl, "
        "USA: U S A, ADAC: A D A C, ARD: A R D, ICE: I C E, a. D.: außer Dienst, a. M.: am Main, "
        "und/oder: und oder, Anm.: Anmerkung, Nr.: Nummer, Wdh.: Wiederholung"
    )
    units = word_table(
        "Std.: duration-hour, Std: duration-hour, Min.: duration-minute, min.: duration-minute, "
        "Min: duration-minute, Sek.: duration-second, sek: duration-second, qm: area-square-meter, "
        "ccm: volume-cubic-centimeter, EL: Esslöffel, TL: Teelöffel, Stk.: Stück, Pck.: Päckchen, Msp.: Messerspitze, "
        "Pfd.: Pfund, ct: Cent, Ct.: Cent, dB: Dezibel, mAh: Milliamperestunden, U/min: Umdrehungen pro Minute"
    )
    scales = {
        "Tsd.": 3,
        **dict.fromkeys(("Million", "Millionen", "Mio.", "Mio"), 6),
        **dict.fromkeys(("Milliarde", "Milliarden", "Mrd.", "Mrd"), 9),
    }
    cents = word_table("CHF: Rappen, GBP: Penny/Pence, other: Cent")

    def own_rules(self) -> Sequence[Rule]:
        return [
            Rule(rf"\b({LETTER}{{2,40}})str\.", lambda found: f"{found[1]}straße{closing_dot(found, self)}", r"str\."),
            Rule(r"(?<![\d.,])(\d{1,3})\.(?= |[-/]\d)", self._dotted, r"\d\."),
            Rule(rf"{ROMAN}\.", self._dotted_roman, r"[IVX]\."),
            Rule(
                r"(?<![\d.,])(\d{1,4})(?:-(?=[a-zäöü]{3})|(?=er|fach|mal|jähr|te[mnrs]?\b))([a-zäöüß]+)",
                self._compound,
                r"\d-?[a-z]",
            ),
        ]

    def _dotted(self, found: Candidate) -> Expansion:
        return self._ordinal(int(found[1]), found, self._ranked(found)) if self.is_ordinal(found) else None

    def _dotted_roman(self, found: Candidate) -> Expansion:
        number = roman_value(found["roman"])
        if found.follows(self.rulers):
            return self.ruler(number, found.previous, found) + closing_dot(found, self)
        return self._ordinal(number, found, self._ranked(found)) if found.precedes(_RANKED) else None

    def _compound(self, found: Candidate) -> Expansion:
        number, rest = int(found[1]), found[2]
        if re.fullmatch("te[mnrs]?", rest):
            return self.cldr.spell(number, "ordinal") + rest[2:]
        return (self.year(number) if rest.startswith("er") else self.cldr.spell(number, f"cardinal-{NEUTER}")) + rest

    def _ranked(self, found: Candidate) -> str:
        """The noun of an ordinal, which may follow a second one."""
        return self.noun_in(re.sub(r"^(?:[-/]| \w+ )\d+\.", "", found.after))

    def _ordinal(self, number: int, found: Candidate, noun: str) -> str:
        before = _before(found)
        if further := _FURTHER_DAY.search(found.before):  # it has the case of the first
            before = re.findall(r"\w+", found.before[: further.start()].lower().rstrip("0123456789"))
        is_day = not noun or noun.lower() in self.cldr.months
        if is_day and (
            re.search(r"(?i)\b(?:am|vom|bis|ab) \w+,? $", found.before) or before[-1:] in (["ab"], ["seit"])
        ):
            before = ["am"]
        return self.cldr.spell(number, "ordinal")[:-1] + endings.ordinal_ending(before, self.genders(noun))

    def is_ordinal(self, found: Candidate) -> bool:
        following, previous = "".join(found.after.split()[:1]), "".join(_before(found)[-1:])
        if endings.is_determiner(previous) or following[:1].islower() or following[:1] in ("-", "/"):
            return True
        is_date = found[0].count(".") == 2 and (endings.is_preposition(previous) or "0" in found[0][::3])
        return is_date or found.precedes(_RANKED) or bool(_FURTHER_DAY.search(found.before) and following[:1].isupper())

    def opens_sentence(self, word: str) -> bool:
        return word[:1].isupper() and word.lower().rstrip(",") in self.not_nouns

    def is_noun(self, word: str) -> bool:
        return word[:1].isupper() and word.lower() not in self.not_nouns

    def is_plural(self, noun: str) -> bool:
        return bool(noun)

    def noun_in(self, text: str) -> str:
        """Past any adjectives."""
        for word in self.words_after(text):
            if (
                self.is_noun(word)
                or word in self.not_nouns
                or endings.is_preposition(word)
                or not re.search("e[mnrs]?$", word)
            ):
                return word * self.is_noun(word)
        return ""

    def cardinal(self, number: int, found: Candidate, noun: str = "") -> str:
        if number != 1 or not noun:
            return self.cldr.spell(number, f"cardinal-{NEUTER}" if noun else "numbering")
        return "ein" if noun == "Uhr" else "ein" + endings.article_ending(_before(found), self.genders(noun))

    def range_start(self, number: int, found: Candidate, noun: str) -> str:
        return self.cldr.spell(number, f"cardinal-{NEUTER}" if noun else "numbering")

    def decimals(self, digits: str) -> str:
        return self.digit_by_digit(digits)

    def ruler(self, number: int, name: str, found: Candidate) -> str:
        gender = FEMININE if self.genders(name) == FEMININE else MASCULINE
        near = [word for word in _before(found)[-4:] if endings.is_preposition(word) or word in self.not_nouns][-1:]
        ending = endings.article_ending(near, gender) if near and endings.is_preposition(near[0]) else ""
        article = {"": "der" if gender == MASCULINE else "die", "e": "die"}.get(ending, f"d{ending}")
        return f"{article} {self.cldr.spell(number, 'ordinal').capitalize()}{'n' * (ending not in ('', 'e'))}"

    def fraction(self, count: int, parts: int, found: Candidate, noun: str) -> str:
        if parts != 2:
            return f"{self.cldr.spell(count, f'cardinal-{NEUTER}')} {self.cldr.spell(parts, 'ordinal')}l {noun}".strip()
        if not noun:
            return "ein halb"
        ending = endings.article_ending(_before(found), gender := self.genders(noun.split()[0]))
        return f"ein{ending} halb{endings.adjective_ending(ending, gender)} {noun}"

    def mixed(self, whole: int, count: int, parts: int, found: Candidate, noun: str) -> str:
        rest = self.fraction(count, parts, found, "").replace(" ", "")
        return f"{self.cldr.spell(whole, f'cardinal-{NEUTER}')}{rest} {noun}".strip()

    def currency(self, name: str) -> str:
        return re.split("[ -]", name)[-1]

    def price(self, whole: str, cents: int, found: Candidate, name: str) -> str:
        return f"{whole} {self.cldr.spell(cents)}"

    def day(self, number: int, found: Candidate) -> str:
        return self._ordinal(number, found, "")

    def year(self, number: int) -> str:
        return self.cldr.spell(number, "numbering-year")

    def is_year(self, number: int, found: Candidate) -> bool:
        """Before a noun, a round number is a quantity."""
        is_quantity = self.is_noun(found.next) and (
            number < 1800 or not number % 50 or found.follows(_BEFORE_QUANTITIES)
        )
        return super().is_year(number, found) or (1100 <= number < 2000 and not is_quantity)

    def time(self, hour: int, minute: int, found: Candidate, *, has_unit: bool) -> str:
        return f"{self.cldr.spell(hour, f'cardinal-{NEUTER}')} Uhr {self.cldr.spell(minute) if minute else ''}".strip()
