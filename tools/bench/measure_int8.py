"""Measures what 8 bits cost the bundled voice and its WaveGlow.

  python tools/bench/measure_int8.py SENTENCES OUTPUT_DIR

It prints each LiteRT export's size, and the int8 vocoder's error against the float32 one on the same mels and noise.
For a recogniser to score, OUTPUT_DIR/float32 and OUTPUT_DIR/int8 get each line of SENTENCES.
"""

import argparse
import os
from pathlib import Path

import numpy as np

from tf_tts import Voice, load_voice
from tf_tts.cli.process import configure_process
from tf_tts.dependencies import import_tensorflow


def speak(folder: Path, lines: list[str], *, int8: bool) -> Voice:
    from tf_tts.export.litert import export_litert
    from tf_tts.models.parts import find_parts

    export = Path(export_litert(str(folder / "export"), *find_parts(None, "bundled", "latest"), int8=int8))
    print(f"{folder.name}: {sum(path.stat().st_size for path in export.glob('*.tflite')) / 1e6:.1f} MB of models")
    voice = load_voice(export)
    for number, line in enumerate(lines):
        voice.synthesize(line).save(folder / f"{number:04d}.wav")
        (folder / f"{number:04d}.txt").write_text(line, encoding="utf-8")
    return voice


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("output_dir", type=Path)
    arguments = parser.parse_args()
    configure_process(os.environ)
    import_tensorflow("This tool")
    lines = arguments.sentences.read_text(encoding="utf-8").splitlines()
    exact = speak(arguments.output_dir / "float32", lines, int8=False)
    rounded = speak(arguments.output_dir / "int8", lines, int8=True)
    mels = [exact.synthesize(line).mel for line in lines]
    signal, noisy = (np.concatenate([voice.vocode(mel).audio for mel in mels]) for voice in (exact, rounded))
    decibels = 20 * np.log10(np.linalg.norm(signal) / np.linalg.norm(noisy - signal))
    print(f"The int8 vocoder's signal-to-noise ratio is {decibels:.1f} dB.")


if __name__ == "__main__":
    main()
