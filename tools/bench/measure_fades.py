"""Counts the words after a comma that a voice all but leaves silent.

python tools/bench/measure_fades.py SENTENCES VOICE...
"""

import sys
from pathlib import Path

import numpy as np

import tf_tts

_FADED_DB = 15


def fades(voice: tf_tts.Voice, sentences: list[str]) -> tuple[int, int]:
    """Joins the sentences in pairs by a comma. Returns how many next words are far too soft, and of how many."""
    faded = []
    for first, second in zip(sentences[::2], sentences[1::2], strict=False):
        speech = voice.synthesize(f"{first.rstrip('.!?')}, {second}", split_sentences=False)
        bounds = [(round(w.start * speech.sample_rate), round(w.end * speech.sample_rate)) for w in speech.words]
        peaks = np.array([np.abs(speech.audio[start:end]).max(initial=1e-6) for start, end in bounds])
        after = [index + 1 for index, word in enumerate(speech.words[:-1]) if word.text.endswith(",")]
        faded += list(20 * np.log10(np.median(peaks) / peaks[after]) > _FADED_DB)
    return sum(faded), len(faded)


if __name__ == "__main__":
    lines = Path(sys.argv[1]).read_text("utf-8").splitlines()
    for name in sys.argv[2:]:
        print(name, "{} of {}".format(*fades(tf_tts.load_voice(name, vocoder="harmonic", jit=False), lines)))
