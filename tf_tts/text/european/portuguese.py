"""Portuguese, as Brazil writes it."""

from tf_tts.text.english.words import word_set, word_table
from tf_tts.text.european.gender import FEMININE, MASCULINE, Genders
from tf_tts.text.european.language import European
from tf_tts.text.question_words import Questions
from tf_tts.text.spans import Candidate


class Portuguese(European):
    questions = Questions(
        word_set("que quê quem qual quais onde aonde cadê quando como quanto quanta quantos quantas"),
        word_set("você vocês pode poderia quer posso podemos"),
        word_set("e mas então o a de do em no com por para pra desde até sobre"),
    )
    terms = word_table(
        "comma: vírgula, point: ponto, minus: menos, plus: mais, times: por, equals: igual a, and: e, or: ou, to: a, "
        "range: a, occasions: vezes, "
        "ratio: a, of: de, date: de, per: por, over: barra, slash: barra, at: arroba, hyphen: hífen, "
        "underscore: sublinhado, section: parágrafo, half: meio/meia, third: terço, hours: h/hs/hrs/horas"
    )
    genders = Genders(
        (
            MASCULINE,
            "dia mapa planeta cometa sofá chá guaraná clima tema sistema problema esquema lema dilema poema cinema "
            "teorema idioma sintoma diploma aroma drama panorama pijama fantasma trauma enigma telefonema atleta "
            "poeta pirata guarda-chuva coração avião camião caminhão campeão pai país mês personagem turista artista "
            "jornalista dentista ciclista especialista motorista -grama",
        ),
        (
            FEMININE,
            "-a -ã -ção -são -ssão -xão -gião -nião -dade -gem -tude -ice -ie -triz -ez mulher mãe avó noite tarde "
            "classe chave fase frase base parte torre nave fonte ponte morte sorte gente mente frente corrente "
            "semente serpente nuvem sede rede parede ave carne neve febre árvore equipe crise análise tese dose "
            "hipótese alface couve suíte lente pirâmide vontade metade estante lanchonete chance flor cor dor colher "
            "lei luz voz cruz noz paz raiz foto moto mão tribo pele ordem questão razão catedral capital central "
            "filial vogal final semifinal elizabeth isabel",
        ),
        plurals=(("s", ""), ("es", ""), ("ões", "ão"), ("ães", "ão"), ("ns", "m"), ("ais", "al")),
    )
    not_nouns = word_set(
        "a à ao aos apenas após as às até com como contra da das de depois desde do dos e é ela elas ele eles em entre "
        "era está estão eu foi foram há já mais mas me menos na não nas nem no nos nós o os ou para pela pelas pelo "
        "pelos pois por porque pra quando que são se sem será seu seus sobre sua suas também tem um uma vai você cada"
    )
    genderless = word_set("grande grandes melhor melhores maior maiores breve breves principais enormes simples")
    labels = word_set(
        "capítulo número página linha andar sala portão porta canal nível passo fase grupo tipo versão artigo século "
        "séculos tomo volume livro parte ato plataforma quarto temporada episódio título anexo dia inciso vitamina"
    )
    hour_cues = word_set("à às das")
    date_cues = word_set("em dia até desde de ano data segunda terça quarta quinta sexta sábado domingo")
    degree_cues = word_set("temperatura temperaturas máxima máximas mínima mínimas forno ângulo faz febre termômetro")
    ordinal_cues = word_set("o no do ao em pelo artigo art")
    score_cues = word_set("venceu ganhou perdeu empatou empate vitória derrota placar jogo partida")
    telephone_cues = word_set("telefone tel fone celular cel whatsapp fax ligue ligar disque cep cpf")
    rulers = word_set(
        "pedro joão paulo manuel afonso carlos maria luís henrique bento pio leão elizabeth isabel napoleão filipe "
        "felipe guilherme jorge eduardo ricardo francisco gregório alexandre catarina ramsés nicolau charles"
    )
    ordinal_endings = {
        **dict.fromkeys("º°o", MASCULINE),
        **dict.fromkeys("ªa", FEMININE),
        **dict.fromkeys(("ºs", "os"), f"{MASCULINE}-plural"),
        **dict.fromkeys(("ªs", "as"), f"{FEMININE}-plural"),
    }
    titles = word_table(
        "sr: senhor, sra: senhora, srta: senhorita, srs: senhores, sras: senhoras, Sr.ª: senhora, Srª: senhora, "
        "dr: doutor, dra: doutora, Dr.ª: doutora, Drª: doutora, D.: dom, prof: professor, profa: professora, "
        "prof.ª: professora, profª: professora, eng.: engenheiro, Pe.: padre, gen.: general, cel.: coronel, "
        "dep.: deputado, sen.: senador, gov.: governador, Exmo.: excelentíssimo, Exma.: excelentíssima, "
        "Ilmo.: ilustríssimo, V. Exa.: vossa excelência, V. Sa.: vossa senhoria, Sto.: santo, Sta.: santa, "
        "av: avenida, R.: rua, al.: alameda, pça: praça, rod.: rodovia, trav.: travessa, depto: departamento, "
        "p. ex.: por exemplo, ex.: exemplo, obs.: observação, aprox.: aproximadamente, tel.: telefone, vs: versus"
    )
    numbered = word_table(
        "n.: número, núm.: número, #: número, pág.: página, p.: página, "
        "págs.: páginas, pp.: páginas, cap.: capítulo, art.: artigo, vol.: volume, fig.: figura, séc.: século, "
        "apto: apartamento, apto.: apartamento, ap.: apartamento, apt.: apartamento, bl.: bloco, ref.: referência, "
        "cel.: celular, cód.: código"
    )
    abbreviations = word_table(
        "etc.: et cetera, etc: et cetera, a. C.: antes de Cristo, d. C.: depois de Cristo, Ltda.: limitada, "
        "Ltda: limitada, S. A.: sociedade anônima, S/A: sociedade anônima, Cia.: companhia, EUA: Estados Unidos, "
        "máx.: máximo, mín.: mínimo, s/n: sem número, s/nº: sem número, e/ou: e ou, vc: você, pág.: página, "
        "att.: atenciosamente, ed.: edição, Jr.: júnior, c/: com, p/: para, s/: sem, qtd.: quantidade, "
        "nº: número, n.º: número, n°: número"
    )
    units = word_table(
        "min.: duration-minute, seg: duration-second, hs: duration-hour, hrs: duration-hour, cv: cavalo/cavalos, "
        "un.: unidade/unidades, unid.: unidade/unidades, hab.: habitante/habitantes, dB: decibel/decibéis, "
        "Mbps: megabits por segundo, mAh: miliamperes-hora, rpm: rotações por minuto, t: tonelada/toneladas"
    )
    scales = {"mil": 3, "milhão": 6, "milhões": 6, "mi": 6, "bilhão": 9, "bilhões": 9, "bi": 9, "trilhões": 12}
    cents = word_table("GBP: pêni/pence, other: centavo/centavos")

    def ordinal(self, number: int, kind: str, noun: str = "") -> str:
        gender, _, plural = kind.partition("-")
        return " ".join(word + "s" * bool(plural) for word in super().ordinal(number, gender).split())

    def parts(self, number: int, *, plural: bool) -> str:
        return f"{self.cldr.spell(number)} avos" if number > 10 else super().parts(number, plural=plural)

    def labelled(self, number: int, label: str) -> str:
        return self.ordinal(number, self.genders(label)) if number < 10 else self.cldr.spell(number)

    def time(self, hour: int, minute: int, found: Candidate, *, has_unit: bool) -> str:
        hours = self.counted(hour, found, self.cldr.unit("duration-hour", hour))
        return (
            f"{hours} e {self.counted(minute, found, self.cldr.unit('duration-minute', minute))}" if minute else hours
        )
