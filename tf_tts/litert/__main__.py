"""Speaks with a LiteRT export, without TensorFlow.

python -m tf_tts.litert --voice=EXPORTS --text="Hello" --output=hello.wav
"""

import argparse
import wave
from pathlib import Path

import numpy as np

from tf_tts.errors import UserError
from tf_tts.inference.options import SynthesisOptions
from tf_tts.litert.runner import Runner


def main() -> None:
    parser = argparse.ArgumentParser(
        "tf_tts.litert", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--voice", type=Path, required=True, help="what export --format=litert wrote")
    parser.add_argument("--text", required=True)
    parser.add_argument("--output", required=True, help="a WAV file")
    parser.add_argument("--speaker")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    try:
        options, runner = SynthesisOptions(seed=given.seed), Runner(given.voice)
        audio = np.concatenate(list(runner.speak(given.text, given.speaker, options.seed)))
        with open(given.output, "wb") as file, wave.open(file, "wb") as wav:
            wav.setparams((1, 2, runner.audio.sample_rate, len(audio), "NONE", ""))
            wav.writeframes(np.round(32767 * audio).astype(np.int16).tobytes())
    except (UserError, OSError) as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
