"""From our pronunciations to Kokoro's phonemes, so that it says just what its student is told that it said."""

import re
from collections.abc import Sequence

from tf_tts.text.english.words import word_set, word_table
from tf_tts.text.language import Token

_SHARED = word_table(
    "AH: ʌ, AW: W, AY: I, EH: ɛ, EY: A, IH: ɪ, OY: Y, UH: ʊ, OH: ɒ, AH0: ə, IY0: i, CH: ʧ, DH: ð, G: ɡ, HH: h, JH: ʤ, "
    "NG: ŋ, R: ɹ, SH: ʃ, TH: θ, Y: j, ZH: ʒ"
)
_AMERICAN = _SHARED | word_table("AA: ɑ, AE: æ, AO: ɔ, ER: ɜɹ, ER0: əɹ, IY: i, OW: O, UW: u")
_BRITISH = _SHARED | word_table("AA: ɑː, AE: a, AO: ɔː, ER: ɜː, ER0: ə, IY: iː, OW: Q, UW: uː")
_STRESSES = {"1": "ˈ", "2": "ˌ"}
_VOWELS = "ʌWIɛAɪYʊɒəiɑæɔɜOuaQᵊᵻ"
_SYLLABIC = (rf"(?<=[^{_VOWELS}ːɹwj])ə(?=l(?![ˈˌ{_VOWELS}]))", "ᵊ")
_AMERICAN_CHANGES = (
    (rf"(?<=[{_VOWELS}ɹ])tən(?![ˈˌ{_VOWELS}])", "tn"),
    (rf"(?<=[{_VOWELS}ɹ])t(?=[əɪiO])", "T"),
    (r"(?<=[td])[ɪə](?=d$)|(?<=T)[ɪə](?=d$)|(?<=[szʃʧʤ])[ɪə](?=z$)", "ᵻ"),
    (r"ˌ(?=[iO]z?$)", ""),
    _SYLLABIC,
)
_BRITISH_CHANGES = (("ɛə", "ɛː"), (r"ˌiː(?=z?$)", "i"), _SYLLABIC)
# The dictionary stresses every word. Kokoro learned these without stress, or with a light one.
_UNSTRESSED = word_set(
    "am an and are as at be been by can could for from had has have he he'd he'll he's her his if in is it it's its "
    "my of or she she'd she'll she's than that their there there's these they they'd they'll they're they've this "
    "those was we we'd we'll we're we've were will with would you you'd you'll you're you've your"
)
_LIGHT = word_set(
    "but him how i i'd i'll i'm i've into me might not on our shall should so some them up us what when where which "
    "while who whose why"
)
# Before a consonant, and before a vowel.
_WEAK = {"a": ("ɐ", "ɐ"), "an": ("ɐn", "ɐn"), "the": ("ðə", "ði"), "to": ("tə", "tʊ"), "than": ("ðən", "ðən")}


TIE = "^"
_TIED = word_table("a^ɪ: I, a^ʊ: W, d^z: ʣ, d^ʒ: ʤ, e^ɪ: A, o^ʊ: O, ə^ʊ: Q, s^s: S, t^s: ʦ, t^ʃ: ʧ, ɔ^ɪ: Y")


def from_espeak(tied: str) -> str:
    """For the other languages, which Kokoro learned from espeak-ng's IPA. It has no mark for a dental."""
    return re.sub("[-^\u032a]", "", re.sub(r".\^.", lambda sound: _TIED.get(sound[0], sound[0]), tied))


def _word(token: Token, *, british: bool) -> str:
    sounds = _BRITISH if british else _AMERICAN
    said = "".join(
        _STRESSES.get(phoneme[-1], "") + (sounds.get(phoneme) or sounds.get(phoneme.rstrip("012")) or phoneme.lower())
        for phoneme in token.phonemes
    )
    for pattern, replacement in _BRITISH_CHANGES if british else _AMERICAN_CHANGES:
        said = re.sub(pattern, replacement, said)
    return said


def kokoro_phonemes(tokens: Sequence[Token], *, british: bool) -> str:
    """Words and the marks between them alternate in `tokens`."""
    parts = [_word(token, british=british) if token.phonemes else token.letters for token in tokens]
    for index, token in enumerate(tokens):
        if token.phonemes and index + 2 < len(tokens) and tokens[index + 1].letters == " ":
            before_vowel = parts[index + 2].lstrip("ˈˌ")[0] in _VOWELS
            if token.letters in _WEAK:
                parts[index] = _WEAK[token.letters][before_vowel]
            elif token.letters == "was" and not british:
                parts[index] = "wʌz"
            elif token.letters in _UNSTRESSED | _LIGHT:
                parts[index] = parts[index].replace("ˈ", "ˌ" * (token.letters in _LIGHT))
        elif token.letters in ("it", "him", "her", "them", "us", "me") and tokens[index - 1].letters == " ":
            parts[index] = parts[index].replace("ˈ", "ˌ" * (token.letters != "it"))
    return "".join(parts).strip()
