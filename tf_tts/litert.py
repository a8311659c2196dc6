"""Speaks with a LiteRT export, where only ai-edge-litert is installed. `synthesize` has more flags.

python -m tf_tts.litert --voice=EXPORTS --text="Hello" --output=hello.wav
"""

import argparse

from tf_tts import loading
from tf_tts.errors import UserError
from tf_tts.outputs import speaking
from tf_tts.outputs.paths import OutputPaths
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.store.publishing import is_litert_export, newest_first
from tf_tts.text.documents.formats import parse_text


def main() -> None:
    parser = argparse.ArgumentParser(
        "tf_tts.litert", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--voice", required=True, help="what export --format=litert wrote")
    parser.add_argument("--text", required=True)
    parser.add_argument("--output", required=True, help="a WAV file")
    parser.add_argument("--speaker")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    try:
        options = SynthesisOptions(seed=given.seed, speaker=given.speaker)
        if not (export := next(filter(is_litert_export, newest_first(given.voice)), None)):
            raise UserError(f"{given.voice} is not a whole LiteRT export. Export with --format=litert.")
        (targets := OutputPaths(given.output)).check_files()
        speaking.speak_document(loading.load_engine(export), parse_text(given.text), targets, options)
    except (UserError, OSError) as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
