"""Spanish."""

import re
from collections.abc import Sequence

from tf_tts.text.english.words import word_set, word_table
from tf_tts.text.european.gender import FEMININE, MASCULINE, Genders
from tf_tts.text.european.language import European
from tf_tts.text.question_words import Questions
from tf_tts.text.spans import Candidate, Rule


class Spanish(European):
    questions = Questions(
        word_set("qué quién quiénes cuál cuáles cómo dónde adónde cuándo cuánto cuánta cuántos cuántas"),
        word_set("puedes puede podrías podría quieres quiere sabes sabe"),
        word_set("y pero entonces pues a de en con por para desde hasta sobre hacia"),
    )
    terms = word_table(
        "comma: coma, point: punto, minus: menos, plus: más, times: por, equals: igual a, and: y, or: o, to: a, "
        "range: a, occasions: veces, "
        "ratio: a, of: de, date: de, per: por, over: barra, slash: barra, at: arroba, hyphen: guion, "
        "underscore: guion bajo, section: sección, half: medio/media, third: tercio, hours: h/hs/hrs/h./hs./horas"
    )
    genders = Genders(
        (
            MASCULINE,
            "día mediodía mapa planeta cometa tranvía sofá papá cura guardia policía atleta poeta pirata espía "
            "clima tema sistema problema esquema lema dilema poema teorema emblema idioma síntoma diploma aroma "
            "cromosoma drama panorama pijama fantasma trauma enigma dogma prisma pie avión camión guion lápiz matiz "
            "tapiz maíz barniz aprendiz alud ataúd laúd mes interés país análisis énfasis paréntesis oasis -grama "
            "-crata -nauta turista artista periodista dentista ciclista especialista futbolista taxista accionista",
        ),
        (
            FEMININE,
            "-a -ión -dad -tad -tud -umbre -ie -triz -sis -itis -ez mujer madre noche tarde clase calle llave fase "
            "frase base parte torre nave fuente muerte suerte gente mente frente corriente serpiente nube sede ave "
            "carne leche sangre nieve fiebre clave pirámide índole variante vacante catástrofe flor labor coliflor "
            "red pared ley luz voz cruz paz raíz nariz imagen razón foto moto mano radio piel miel sal col señal "
            "cárcel catedral sucursal capital central postal vocal editorial terminal filial semifinal tribu web app "
            "isabel",
        ),
        plurals=(("s", ""), ("es", ""), ("ces", "z"), ("iones", "ión")),
    )
    not_nouns = word_set(
        "a al ante con contra de del desde durante e el ella ellos en entre era eran es esa ese esta este está están "
        "fue fueron ha había han hacia hasta hay la las le les lo los más me menos mi mientras mis ni no nos o para "
        "pero por porque pues que se según ser será si sin sobre son su sus también te tiene tras u un una unas unos "
        "va y ya yo cada como cuando después antes aquí hoy ayer entonces"
    )
    genderless = word_set("gran grandes mejor mejores peor peores breve breves posible posibles principales enormes")
    labels = word_set(
        "capítulo número página línea planta piso sala aula puerta canal nivel paso fase grupo tipo versión artículo "
        "siglo siglos s tomo volumen libro parte acto andén vía habitación temporada episodio título anexo vitamina"
    )
    hour_cues = word_set("la las")
    date_cues = word_set("el del al día en año desde hasta fecha lunes martes miércoles jueves viernes sábado domingo")
    degree_cues = word_set("temperatura temperaturas máxima máximas mínima mínimas horno ángulo hace fiebre termómetro")
    ordinal_cues = word_set("el del al en quedó")
    score_cues = word_set("ganó perdió venció empató empate victoria derrota marcador")
    telephone_cues = word_set("teléfono tel tfno telf móvil fax llama llame llámame llámanos llamar llamando postal cp")
    rulers = word_set(
        "alfonso carlos felipe fernando isabel juan juana pablo pedro enrique luis jaime sancho benedicto pío león "
        "napoleón guillermo jorge eduardo ricardo francisco gregorio alejandro catalina maría ramsés mohamed nicolás"
    )
    ordinal_endings = {
        **dict.fromkeys(("º", "°", "o", "ro", "ero", "do", "to", "mo", "vo", "no"), MASCULINE),
        **dict.fromkeys(("ª", "a", "ra", "era", "da", "ta", "ma", "va", "na"), FEMININE),
        "er": f"{MASCULINE}-adjective",
        **dict.fromkeys(("os", "ºs"), f"{MASCULINE}-plural"),
        **dict.fromkeys(("as", "ªs"), f"{FEMININE}-plural"),
    }
    titles = word_table(
        "Sr: señor, Sra: señora, Srta: señorita, Sres: señores, Sras: señoras, Dr: doctor, Dra: doctora, D.: don, "
        "Dña: doña, D.ª: doña, Dª: doña, prof.: profesor, profa.: profesora, Prof.ª: profesora, Lic.: licenciado, "
        "Ing.: ingeniero, Gral.: general, Excmo.: excelentísimo, Excma.: excelentísima, Ilmo.: ilustrísimo, "
        "Sto.: santo, Sta.: santa, avda: avenida, av.: avenida, c/: calle, pza: plaza, pl.: plaza, P.º: paseo, "
        "ctra: carretera, dpto: departamento, depto: departamento, p. ej.: por ejemplo, vs: versus, M.ª: María, "
        "Mª: María, fdo.: firmado, Vd.: usted, Ud.: usted, Uds.: ustedes, Vds.: ustedes, aprox.: aproximadamente, "
        "tel.: teléfono, tfno.: teléfono, telf.: teléfono, P. D.: posdata"
    )
    numbered = word_table(
        "n.°: número, No.: número, #: número, pág.: página, "
        "p.: página, págs.: páginas, pp.: páginas, cap.: capítulo, art.: artículo, vol.: volumen, fig.: figura, "
        "ext.: extensión, apdo.: apartado, s.: siglo, C. P.: código postal, ref.: referencia, hab.: habitación"
    )
    abbreviations = word_table(
        "etc.: etcétera, etc: etcétera, EE. UU.: Estados Unidos, EEUU: Estados Unidos, EE UU: Estados Unidos, "
        "a. C.: antes de Cristo, d. C.: después de Cristo, a. m.: a eme, p. m.: pe eme, S. A.: sociedad anónima, "
        "S. L.: sociedad limitada, Cía.: compañía, izq.: izquierda, izda.: izquierda, dcha.: derecha, "
        "máx.: máximo, mín.: mínimo, s/n: sin número, RR. HH.: recursos humanos, JJ. OO.: Juegos Olímpicos, "
        "CC. AA.: comunidades autónomas, atte.: atentamente, admón.: administración, ed.: edición, pág.: página, "
        "Hnos.: hermanos, y/o: y o, incl.: incluido, dto.: descuento, Ayto.: ayuntamiento, núm.: número, "
        "n.º: número, nº: número, n°: número"
    )
    units = word_table(
        "min.: duration-minute, seg: duration-second, seg.: duration-second, hs: duration-hour, hrs: duration-hour, "
        "CV: caballo/caballos, cda.: cucharada/cucharadas, cdas.: cucharadas, cdta.: cucharadita/cucharaditas, "
        "ud.: unidad/unidades, uds.: unidades, págs.: páginas, hab.: habitante/habitantes, dB: decibelio/decibelios, "
        "Mbps: megabits por segundo, mAh: miliamperios hora, rpm: revoluciones por minuto, cts.: céntimo/céntimos"
    )
    scales = {"mil": 3, "k": 3, "millón": 6, "millones": 6, "M": 6, "mill.": 6, "mil millones": 9, "billones": 12}
    cents = word_table("EUR: céntimo/céntimos, GBP: penique/peniques, other: centavo/centavos")

    def own_rules(self) -> Sequence[Rule]:
        # A question that opens within a sentence has a pause before it.
        return [Rule(r"(?<=\w) ¿", lambda found: ", ¿" if found.before.rsplit(" ", 1)[-1].isalpha() else None, "¿")]

    def cardinal(self, number: int, found: Candidate, noun: str = "") -> str:
        said = super().cardinal(number, found, noun)
        return (
            re.sub(r"ientos(?=(?: (?!millones)\w+){0,3} mil\b(?! millones))", "ientas", said)
            if noun and self.genders(noun) == FEMININE
            else said
        )

    def ordinal(self, number: int, kind: str, noun: str = "") -> str:
        return super().ordinal(number, f"{kind}-adjective" if noun and kind == MASCULINE else kind)

    def price(self, whole: str, cents: int, found: Candidate, name: str) -> str:
        return f"{whole} con {self.counted(cents, found, name)}"

    def day(self, number: int, found: Candidate) -> str:
        """Spain counts the first of a month, unless it is written as an ordinal."""
        return super().day(number, found) if {"º", "°"} & set(found[0]) else self.cldr.spell(number)

    def time(self, hour: int, minute: int, found: Candidate, *, has_unit: bool) -> str:
        hours = self.cldr.spell(hour, f"cardinal-{FEMININE}")
        minutes = f"{'y ' * (hour <= 12 or minute < 10)}{self.cldr.spell(minute)}" if minute else ""
        says_unit = (has_unit and (not minute or "horas" in found[0])) or (not minute and not 0 < hour <= 12)
        return " ".join(filter(None, (hours, minutes, self.cldr.unit("duration-hour", hour) * says_unit)))
