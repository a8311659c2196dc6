"""Prints how many lines of each file a voice would call another language.

python -m tools.bench.measure_language_check LANGUAGE FILE...
"""

import string
import sys

from tf_tts.text.config import TextConfig
from tf_tts.text.documents.form import Paragraph, TextSpan
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.text.settings import TextSettings
from tf_tts.text.symbols import alphabet_of, is_english, make_symbols
from tf_tts.textfile import read_lines


def main(language: str, *paths: str) -> None:
    for path in paths:
        lines = list(filter(None, read_lines(path)))
        symbols = make_symbols(string.ascii_lowercase if is_english(language) else alphabet_of(lines), phonemes=True)
        front_end = TextFrontEnd(TextConfig(TextSettings(units="letters"), language, symbols, b""))
        read = (front_end.read([Paragraph((TextSpan(line),))], split=True, date_order="mdy") for line in lines)
        print(f"{path}: {sum(bool(parsed.other_language) for parsed in read)} of {len(lines)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
