"""French."""

import re
from collections.abc import Sequence

from tf_tts.text.english.words import word_set, word_table
from tf_tts.text.european.gender import FEMININE, MASCULINE, Genders
from tf_tts.text.european.language import European
from tf_tts.text.question_words import Questions
from tf_tts.text.spans import Candidate, Rule


class French(European):
    questions = Questions(
        word_set(
            "que qu'est qu'a qu'as qu'avez qu'y qu'en qu'ont qu'allons qu'allez qui quoi quel quelle quels quelles "
            "lequel laquelle lesquels lesquelles où d'où jusqu'où quand comment pourquoi combien"
        ),
        word_set("est peux pouvez pourrais pourriez veux voulez as avez es êtes tu vous on"),
        word_set("et mais alors donc à de en avec pour par depuis dans sur chez jusqu'à vers"),
    )
    terms = word_table(
        "comma: virgule, point: point, minus: moins, plus: plus, times: fois, equals: égale, and: et, or: ou, to: à, "
        "range: à, occasions: fois, "
        "ratio: à, of: de, per: par, over: sur, slash: slash, at: arobase, hyphen: tiret, underscore: tiret bas, "
        "section: paragraphe, half: demi/demie, third: tiers, hours: h/heures"
    ) | {"date": ""}
    genders = Genders(
        (
            FEMININE,
            "page image plage cage nage crème liste piste veste sieste grammaire affaire paire molaire boucle eau peau "
            "main fin faim nuit fois voix noix croix paix part dent mer cour tour fleur couleur erreur heure odeur "
            "peur sœur valeur douleur chaleur largeur longueur hauteur profondeur saveur vapeur liqueur maison saison "
            "raison livraison chanson leçon façon boisson prison cuisson moisson clé clef loi paroi fourmi forêt "
            "souris brebis vis photo moto radio vidéo auto pizza villa caméra tribu soif mort moitié amitié",
        ),
        (
            MASCULINE,
            "-age -isme -ème -ome -ôme -ège -cle -ste -aire -phone -mètre -litre -gramme -scope -logue -graphe -oire "
            "-octet homme verre arbre membre nombre titre chiffre centre ventre timbre meuble immeuble exemple "
            "ensemble couple peuple groupe monde mode code guide musée lycée trophée incendie génie parapluie "
            "service exercice bénéfice indice dentifrice caprice sacrifice silence commerce espace dimanche frère père "
            "prêtre maître ministre théâtre centime volume légume costume terme rôle contrôle modèle module véhicule "
            "compte conte acte texte doute vote pilote site dialogue disque casque masque risque cirque chèque fleuve "
            "rêve élève signe câble sucre beurre cube tube carré été côté comité traité pâté député invité avion "
            "camion lion million pion champion espion scorpion hectare rouble stade grade kiosque adulte domaine "
            "magazine ordre cadre coffre gage cercle angle triangle siècle peigne singe malade bagage portable "
            "livre dollar mille octobre lièvre litre mètre gramme moustique portefeuille",
        ),
        (FEMININE, "-e -ion -té -tié"),
        plurals=(("s", ""), ("x", "")),
    )
    not_nouns = word_set(
        "a à au aux avec avant après car ce ces cette chez comme contre dans de depuis des du donc elle elles en entre "
        "est et était été il ils je la le les leur ma mais mes mon ne ni nous on ont ou où par parmi pas pendant plus "
        "moins pour puis quand que qui sa sans se sera ses si son sont sous sur tu un une vers vous y reste seulement "
        "environ"
    )
    genderless = word_set("autre autres jeune jeunes même simple superbe unique énorme large")
    labels = word_set(
        "chapitre numéro page ligne étage salle porte quai voie niveau étape phase groupe type version article tome "
        "volume livre partie acte scène chambre saison épisode titre annexe siècle arrondissement république vitamine"
    )
    date_cues = word_set("le du au en depuis année date lundi mardi mercredi jeudi vendredi samedi dimanche")
    score_cues = word_set("gagné perdu battu victoire défaite score")
    telephone_cues = word_set("téléphone tél tel portable fax appelez appelez-nous appeler composez joindre joignable")
    rulers = word_set(
        "louis henri charles françois napoléon philippe jean paul jean-paul benoît pie léon élisabeth elizabeth "
        "catherine guillaume george georges édouard richard ramsès nicolas alexandre albert léopold mohammed"
    )
    ordinal_endings = {
        **dict.fromkeys(("er", "e", "ème", "eme", "è", "ième", "ieme"), MASCULINE),
        **dict.fromkeys(("re", "ère", "ere"), FEMININE),
        **dict.fromkeys(("ers", "es", "èmes"), f"{MASCULINE}-plural"),
        **dict.fromkeys(("res", "ères"), f"{FEMININE}-plural"),
    }
    hour_mark = " ?[hH] ?"
    titles = word_table(
        "M.: monsieur, Mr: monsieur, MM.: messieurs, Mme: madame, Mmes: mesdames, Mlle: mademoiselle, "
        "Mlles: mesdemoiselles, Dr: docteur, Dre: docteure, Pr: professeur, prof.: professeur, Me: maître, "
        "Mgr: monseigneur, St: saint, Ste: sainte, av.: avenue, bd: boulevard, boul.: boulevard, pl.: place, "
        "c.-à-d.: c'est-à-dire, c-à-d: c'est-à-dire, p. ex.: par exemple, par ex.: par exemple, ex.: exemple, "
        "cf.: confer, env.: environ, tél.: téléphone, vs: versus, N. B.: nota bene, P.-S.: post-scriptum"
    )
    numbered = word_table(
        "no: numéro, n°s: numéros, #: numéro, p.: page, pp.: pages, chap.: chapitre, "
        "art.: article, vol.: volume, t.: tome, fig.: figure, réf.: référence, appt: appartement, "
        "appt.: appartement, app.: appartement, apt.: appartement, bât.: bâtiment, BP: boîte postale"
    )
    abbreviations = word_table(
        "etc.: et cetera, etc: et cetera, av. J.-C.: avant Jésus-Christ, apr. J.-C.: après Jésus-Christ, "
        "ap. J.-C.: après Jésus-Christ, svp: s'il vous plaît, SVP: s'il vous plaît, s.v.p.: s'il vous plaît, "
        "S.V.P.: s'il vous plaît, stp: s'il te plaît, rdv: rendez-vous, RDV: rendez-vous, Cie: compagnie, "
        "max.: maximum, qqn: quelqu'un, qqch: quelque chose, et/ou: et ou, É.-U.: États-Unis, éd.: édition, "
        "dép.: département, bcp: beaucoup, St-: saint-, Ste-: sainte-, c.-à-d.: c'est-à-dire, TTC: toutes taxes "
        "comprises, HT: hors taxes, Mme: madame, Mlle: mademoiselle, n°: numéro, nº: numéro"
    )
    units = word_table(
        "Ko: digital-kilobyte, ko: digital-kilobyte, Mo: digital-megabyte, Go: digital-gigabyte, "
        "To: digital-terabyte, mn: duration-minute, min.: duration-minute, sec: duration-second, H: duration-hour, "
        "km/h: kilomètre-heure/kilomètres-heure, ch: cheval/chevaux, CV: cheval/chevaux, hab.: habitant/habitants, "
        "c. à s.: cuillère à soupe/cuillères à soupe, c. à soupe: cuillère à soupe/cuillères à soupe, "
        "c. à c.: cuillère à café/cuillères à café, c. à café: cuillère à café/cuillères à café, "
        "dB: décibel/décibels, mAh: milliampères-heures, tr/min: tours par minute, cts: centime/centimes"
    )
    scales = {"k": 3, "K": 3, "million": 6, "millions": 6, "M": 6, "milliard": 9, "milliards": 9, "Md": 9, "Mds": 9}
    cents = word_table("USD: cent/cents, GBP: penny/pence, other: centime/centimes")

    def own_rules(self) -> Sequence[Rule]:
        return [Rule(r"(?<!\d)2n?d(e?s?)\b", lambda found: f"second{found[1]}", "2n?d")]

    def is_plural(self, noun: str) -> bool:
        return noun.endswith(("s", "x"))

    def of(self, noun: str) -> str:
        return f"d'{noun}" if re.match("[aeiouéèêh]", noun) else f"de {noun}"

    def counted(self, number: int, found: Candidate, name: str) -> str:
        """A "livre" is a book, but for "£" it is a pound."""
        said = super().counted(number, found, name)
        return said if "livre" in found[0] else re.sub(r"\bun livre", "une livre", said)

    def telephone_group(self, digits: str) -> str:
        pairs = re.findall("..", digits) if len(digits) > 3 and len(digits) % 2 == 0 else [digits]
        return ", ".join(map(self.group, pairs))

    def ruler(self, number: int, name: str, found: Candidate) -> str:
        return self.ordinal(1, self.genders(name)) if number == 1 else self.cldr.spell(number)

    def fraction(self, count: int, parts: int, found: Candidate, noun: str) -> str:
        if (count, parts) == (1, 2) and noun:
            return f"{self.cardinal(1, found, noun.split()[0])} demi-{noun}"
        return super().fraction(count, parts, found, noun)

    def parts(self, number: int, *, plural: bool) -> str:
        return "quart" + "s" * plural if number == 4 else super().parts(number, plural=plural)

    def price(self, whole: str, cents: int, found: Candidate, name: str) -> str:
        return f"{whole} {self.cldr.spell(cents)}"

    def time(self, hour: int, minute: int, found: Candidate, *, has_unit: bool) -> str:
        hours = self.counted(hour, found, self.cldr.unit("duration-hour", hour))
        return f"{hours} {self.cldr.spell(minute, f'cardinal-{FEMININE}')}" if minute else hours
