"""The front end of an English voice that reads phonemes, with no model behind it."""

import string

from tf_tts.text.config import TextConfig
from tf_tts.text.documents.form import parts_of
from tf_tts.text.documents.formats import parse_text
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.text.lexicon import CMUDICT, CMUDICT_ID
from tf_tts.text.settings import TextSettings
from tf_tts.text.symbols import PHONEMES, make_symbols

SYMBOLS = make_symbols(string.ascii_lowercase, PHONEMES)
CONFIG = TextConfig(TextSettings(units="phonemes"), "en", SYMBOLS, CMUDICT.read_bytes(), dictionary_id=CMUDICT_ID)
FRONT_END = TextFrontEnd(CONFIG)


def parse(text, front_end=FRONT_END, split=True):
    parsed = front_end.read(parts_of(parse_text(text, split=split)), split=split, date_order="mdy")
    front_end.require_speech(parsed, text)
    return parsed


def sentences(text, front_end=FRONT_END):
    return [segment.text for segment in parse(text, front_end).segments]


def sounds(text, front_end=FRONT_END):
    return " ".join(map(front_end.symbols, parse(text, front_end).segments))
