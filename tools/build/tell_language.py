"""Prints the language of recordings, for tools/quickstart. Exits 1 if their words do not tell it."""

import argparse
import contextlib
import sys
from pathlib import Path

from tf_tts.data.corpus import read_corpus
from tf_tts.data.recognition.recognizer import DEFAULT_MODEL, Recognizer
from tf_tts.errors import UserError
from tf_tts.store.ownership import OwnFiles
from tf_tts.text.language_id import likeliest_language
from tf_tts.textfile import read_lines

_ENOUGH_CHARACTERS = 20_000


def by_words(source: str, text_file: str | None) -> str | None:
    with contextlib.suppress(UserError):  # cut or prepare will report it
        lines = read_lines(text_file) if text_file else [each.text or "" for each in read_corpus(source).utterances]
        return likeliest_language(" ".join(lines)[:_ENOUGH_CHARACTERS])
    return None


def by_sound(source: str, output: str, model: str) -> str:
    from tf_tts.data.takes.sources import find_takes
    from tf_tts.data.takes.transcribing import settle_language

    takes, recognizer = find_takes(Path(source), OwnFiles(output, "OUT"), []), Recognizer(model, "")
    settle_language(recognizer, takes)
    return recognizer.language


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("--text", help="a file of the words that were read")
    parser.add_argument(
        "--listen", metavar="CORPUS", help="ask Whisper, of all but the clips that cut wrote in that folder"
    )
    parser.add_argument("--recognizer", default=DEFAULT_MODEL)
    args = parser.parse_args()
    try:
        language = (
            by_sound(args.source, args.listen, args.recognizer) if args.listen else by_words(args.source, args.text)
        )
    except UserError as error:
        parser.exit(2, f"error: {error}\n")
    print(language or "")
    sys.exit(not language)


if __name__ == "__main__":
    main()
