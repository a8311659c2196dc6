"""Has a voice read many lines, and counts those that run to the cap, skip a word or repeat one.

  python tools/bench/check_alignments.py TRANSCRIPTS [--voice RUN] [--lines 500]

TRANSCRIPTS has rows of id|text, as LJ Speech's metadata does, from which lines are taken at even intervals.
It exits 1 if a line runs to the cap, or if more than 1% skip or repeat.
"""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tf_tts.cli.process import configure_process
from tf_tts.loading import load_engine
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speech import join
from tf_tts.text.front_end import WordSpan

FLICKER = 2  # symbols by which a peak may fall back, as it does between neighbours with nearly equal weights


def skips(alignment: np.ndarray, words: Sequence[WordSpan]) -> bool:
    """Whether a word, with the space after it, gets under half a step of attention in all. [steps, symbols]."""
    return any(alignment[:, word.first : word.last + 2].sum() < 0.5 for word in words)


def repeats(alignment: np.ndarray) -> bool:
    """Whether the peak is behind the furthest that it has been, for two steps running."""
    peaks = alignment.argmax(axis=1)
    behind = np.maximum.accumulate(peaks) - peaks > FLICKER
    return bool((behind[1:] & behind[:-1]).any())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("transcripts", type=Path)
    parser.add_argument("--voice")
    parser.add_argument("--lines", type=int, default=500)
    arguments = parser.parse_args()
    configure_process(os.environ)

    rows = arguments.transcripts.read_text(encoding="utf-8").splitlines()
    lines = [row.split("|")[1] for row in rows[:: max(1, len(rows) // arguments.lines)][: arguments.lines]]
    engine, counts = load_engine(arguments.voice), Counter[str]()
    for line in lines:
        parsed = engine.front_end(line)
        speech = join(engine.speak(parsed.parts, SynthesisOptions()))
        said = list(zip(speech.alignments, map(engine.front_end.spans, parsed.segments), strict=True))
        faults = {
            "cap": speech.truncated,
            "skip": any(skips(*piece) for piece in said),
            "repeat": any(map(repeats, speech.alignments)),
        }
        counts.update(found := [name for name, happened in faults.items() if happened])
        counts["either"] += faults["skip"] or faults["repeat"]
        if found:
            print(f"{', '.join(found)}: {line}")
    print(f"Of {len(lines)} lines, {counts['cap']} ran to the cap, {counts['skip']} skipped", end=" ")
    print(f"and {counts['repeat']} repeated.")
    return int(counts["cap"] > 0 or counts["either"] > len(lines) / 100)


if __name__ == "__main__":
    sys.exit(main())
