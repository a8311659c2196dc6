"""Times the text front end beside synthesis, with each bundled voice.

python tools/bench/measure_text.py SENTENCES
"""

import subprocess
import sys
import time

from tf_tts.loading import load_engine
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.store.bundled import VOICES
from tf_tts.textfile import read_lines


def measure(name: str, path: str) -> None:
    engine, options = load_engine(name), SynthesisOptions()
    first, *lines = filter(None, read_lines(path))
    list(engine.speak(engine.read(first, options).parts, options))
    reading = speaking = 0.0
    for line in lines:
        started = time.perf_counter()
        parsed = engine.read(line, options)
        for segment in parsed.segments:
            engine.front_end.spans(segment)
        read = time.perf_counter()
        list(engine.speak(parsed.parts, options))
        reading, speaking = reading + read - started, speaking + time.perf_counter() - read
    print(f"{name}: {1000 * reading / len(lines):.1f} ms a line, {reading / speaking:.1%} of the time of synthesis")


if __name__ == "__main__":
    if len(sys.argv) > 2:
        measure(sys.argv[2], sys.argv[1])
    else:
        for voice in VOICES:  # each in a process of its own, so that no cache is warm
            subprocess.run([sys.executable, __file__, sys.argv[1], voice], check=True)
