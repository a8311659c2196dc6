"""Has the bundled voice say each line through LiteRT and through TensorFlow, and prints how far apart they are.

python tools/bench/compare_backends.py SENTENCES
"""

import sys

import numpy as np

from tf_tts import load_voice
from tf_tts.store import bundled
from tf_tts.textfile import read_lines


def main(lines: list[str]) -> None:
    print("| Vocoder | Mel, worst | Audio, median | Audio, worst | Equal word times |\n|---|---|---|---|---|")
    for vocoder in ("source_filter", "harmonic", "griffin_lim", bundled.NAME):
        lite, full = (load_voice(path, vocoder=vocoder) for path in (bundled.LITERT, bundled.VOICE))
        pairs = [(lite.synthesize(line), full.synthesize(line)) for line in lines]
        mel = max(np.abs(one.mel - other.mel).max() for one, other in pairs)
        errors = [np.linalg.norm(one.audio - other.audio) / np.linalg.norm(other.audio) for one, other in pairs]
        same = sum(one.words == other.words for one, other in pairs)
        print(f"| `{vocoder}` | {mel:.1g} | {np.median(errors):.3%} | {max(errors):.3%} | {same} of {len(lines)} |")


if __name__ == "__main__":
    main(list(filter(None, read_lines(sys.argv[1]))))
