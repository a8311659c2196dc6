"""Italian."""

import re

from tf_tts.text.english.words import word_set, word_table
from tf_tts.text.european.gender import FEMININE, MASCULINE, Genders
from tf_tts.text.european.language import European
from tf_tts.text.question_words import Questions
from tf_tts.text.spans import Candidate

_TAKES_UNO = re.compile(r"s[^aeiouàèéìòù]|z|gn|ps|pn|x|y|i[aeou]")


class Italian(European):
    questions = Questions(
        word_set(
            "che cosa cos'è cos'hai cos'ha chi quale quali qual dove dov'è dov'era quando come com'è com'era perché "
            "quanto quanta quanti quante quant'è"
        ),
        word_set("puoi può potresti potrebbe vuoi vuole hai sei mi ti ci posso possiamo"),
        word_set("e ma allora quindi a di da in con per su tra fra"),
    )
    terms = word_table(
        "comma: virgola, point: punto, minus: meno, plus: più, times: per, equals: uguale, and: e, or: o, to: a, "
        "ratio: a, of: di, per: al, over: su, slash: barra, at: chiocciola, hyphen: trattino, "
        "underscore: trattino basso, section: paragrafo, half: mezzo/mezza, third: terzo, hours: h, occasions: volte"
    ) | dict.fromkeys(("date", "range"), "")
    genders = Genders(
        (
            MASCULINE,
            "problema tema sistema schema poema teorema clima cinema diploma panorama dramma pigiama fantasma aroma "
            "pianeta poeta pilota atleta papa papà collega turista artista giornalista dentista ciclista autista "
            "indice codice vertice pollice calice complice milione campione lampione -gramma",
        ),
        (
            FEMININE,
            "-a -à -ù -ione -ice -ie -udine -aggine -igine mano foto moto auto radio notte chiave classe madre "
            "moglie nave parte torre frase fase base rete voce luce croce noce pace legge fonte morte sede carne "
            "neve pelle valle arte gente mente corrente parete estate canzone immagine crisi analisi tesi mail email "
            "e-mail app capitale cattedrale filiale finale patente bici",
        ),
    )
    not_nouns = word_set(
        "a ad agli ai al alla alle allo anche che ci col come con contro da dai dal dalla degli dei del della delle "
        "dello di dopo e è ed era fra gli ha hanno i il in io la le lei lo lui ma meno mi ne nei nel nella noi non o "
        "ogni oppure per perché più poi quando sarà se senza si sono su sui sul sulla tra un una uno verso questo "
        "circa"
    )
    genderless = word_set("grande breve semplice giovane enorme ulteriore eventuale")
    labels = word_set(
        "capitolo numero pagina linea piano sala aula porta binario canale livello fase gruppo tipo versione articolo "
        "secolo volume libro parte atto canto camera stanza stagione episodio titolo allegato comma vitamina"
    )
    hour_cues = word_set("ore le alle dalle delle")
    date_cues = word_set("il dal al del nel anno data lunedì martedì mercoledì giovedì venerdì sabato domenica")
    degree_cues = word_set("temperatura temperature massima massime minima minime forno angolo febbre termometro")
    ordinal_cues = word_set("il al del dal nel sul un suo mio arrivato classificato")
    clock_words = word_set("ore")
    score_cues = word_set(
        "vinto vince vinse vinsero vincono perso battuto batte pareggiato pareggio vittoria sconfitta finita finisce"
    )
    telephone_cues = word_set("telefono tel cellulare cell fax chiama chiamare chiamate chiamami verde cap")
    rulers = word_set(
        "carlo emanuele umberto federico enrico luigi giovanni paolo pio benedetto leone gregorio elisabetta "
        "napoleone filippo ferdinando giorgio riccardo guglielmo francesco alessandro caterina giulio sisto bonifacio"
    )
    ordinal_endings = {**dict.fromkeys("º°o", MASCULINE), **dict.fromkeys("ª^a", FEMININE)}
    titles = word_table(
        "sig.: signor, sig.ra: signora, sig.na: signorina, sigg.: signori, dott.: dottor, dr.: dottor, "
        "dott.ssa: dottoressa, dr.ssa: dottoressa, prof.: professor, prof.ssa: professoressa, avv.: avvocato, "
        "ing.: ingegner, arch.: architetto, rag.: ragionier, geom.: geometra, on.: onorevole, sen.: senatore, "
        "gen.: generale, mons.: monsignor, egr.: egregio, gent.: gentile, gent.mo: gentilissimo, "
        "gent.ma: gentilissima, spett.: spettabile, spett.le: spettabile, S.: san, p.za: piazza, p.zza: piazza, "
        "v.le: viale, c.so: corso, ad es.: ad esempio, p. es.: per esempio, per es.: per esempio, es.: esempio, "
        "cfr.: confronta, ca.: circa, tel.: telefono, cell.: cellulare, vs: versus, N. B.: nota bene, "
        "P. S.: post scriptum, c/o: presso, f.lli: fratelli"
    )
    numbered = word_table(
        "n.: numero, nº: numero, nr.: numero, num.: numero, #: numero, pag.: pagina, p.: pagina, "
        "pagg.: pagine, pp.: pagine, cap.: capitolo, art.: articolo, artt.: articoli, vol.: volume, fig.: figura, "
        "tab.: tabella, par.: paragrafo, int.: interno, sec.: secolo, rif.: riferimento, all.: allegato"
    )
    abbreviations = word_table(
        "ecc.: eccetera, etc.: eccetera, ecc: eccetera, a. C.: avanti Cristo, d. C.: dopo Cristo, "
        "S.p.A.: esse pi a, S.r.l.: esse erre elle, max.: massimo, e/o: e o, prov.: provincia, pag.: pagina, "
        "u.s.: ultimo scorso, p.v.: prossimo venturo, c.m.: corrente mese, sec.: secolo, cad.: cadauno, n°: numero"
    )
    units = word_table(
        "min.: duration-minute, sec: duration-second, sec.: duration-second, mq: area-square-meter, "
        "kmq: area-square-kilometer, mc: volume-cubic-meter, lt: volume-liter, hg: etto/etti, CV: cavallo/cavalli, "
        "ab.: abitante/abitanti, pz: pezzo/pezzi, pz.: pezzo/pezzi, dB: decibel, mAh: milliampere ora, "
        "Mbps: megabit al secondo, %: per cento, t: tonnellata/tonnellate"
    )
    scales = {"mila": 3, "k": 3, "milione": 6, "milioni": 6, "mln": 6, "miliardo": 9, "miliardi": 9, "mld": 9}
    cents = word_table("GBP: penny/pence, other: centesimo/centesimi")

    def is_plural(self, noun: str) -> bool:
        return bool(noun)

    def cardinal(self, number: int, found: Candidate, noun: str = "") -> str:
        """Only "uno" agrees with its noun."""
        if number != 1:
            shortens = number % 10 == 1 and noun in ("anni", "milioni", "miliardi")
            return self.cldr.spell(number, f"cardinal-{MASCULINE}" if shortens else "numbering")
        if noun and self.genders(noun) == MASCULINE:
            return "uno" if _TAKES_UNO.match(noun) else "un"
        return "un'" if re.match("[aeiou]", noun) else super().cardinal(number, found, noun)

    def counted(self, number: int, found: Candidate, name: str) -> str:
        return super().counted(number, found, name).replace("' ", "'")

    def per(self, name: str) -> str:
        return f"all'{name}" if name[0] in "aeiou" else f"{'a' if self.genders(name) == FEMININE else 'al'} {name}"

    def ruler(self, number: int, name: str, found: Candidate) -> str:
        return self.ordinal(number, self.genders(name))

    def labelled(self, number: int, label: str) -> str:
        return self.ordinal(number, self.genders(label))

    def parts(self, number: int, *, plural: bool) -> str:
        return super().parts(number, plural=False)[:-1] + ("i" if plural else "o")

    def day(self, number: int, found: Candidate) -> str:
        return self.cldr.spell(number) if found.before.endswith("'") else super().day(number, found)

    def time(self, hour: int, minute: int, found: Candidate, *, has_unit: bool) -> str:
        hours = "una" if hour == 1 else self.cldr.spell(hour)
        return f"{hours} e {self.cldr.spell(minute)}" if minute else hours
