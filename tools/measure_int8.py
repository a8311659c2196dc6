"""Measures what 8 bits cost the bundled voice and its WaveGlow. It needs the litert extra.

  python tools/measure_int8.py SENTENCES OUTPUT_DIR

It prints each LiteRT export's size, and the int8 vocoder's error against the float32 one on the same mels and noise.
For a recogniser to score, OUTPUT_DIR/float32 and OUTPUT_DIR/int8 get each line of SENTENCES.
"""

import argparse
import os
from pathlib import Path

import numpy as np
import soundfile

from tf_tts.cli.process import configure_process, load_tensorflow
from tf_tts.litert.runner import Runner


def speak(folder: Path, lines: list[str], *, int8: bool) -> Runner:
    from tf_tts.inference.parts import find_parts
    from tf_tts.litert.conversion import export_litert

    export = Path(export_litert(str(folder / "export"), *find_parts(None, "bundled", "latest"), int8=int8))
    print(f"{folder.name}: {sum(path.stat().st_size for path in export.glob('*.tflite')) / 1e6:.1f} MB of models")
    runner = Runner(export)
    for number, line in enumerate(lines):
        soundfile.write(folder / f"{number:04d}.wav", np.concatenate([*runner.speak(line)]), runner.audio.sample_rate)
        (folder / f"{number:04d}.txt").write_text(line, encoding="utf-8")
    return runner


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("output_dir", type=Path)
    arguments = parser.parse_args()
    configure_process(os.environ)
    load_tensorflow()
    lines = arguments.sentences.read_text(encoding="utf-8").splitlines()
    exact = speak(arguments.output_dir / "float32", lines, int8=False)
    rounded = speak(arguments.output_dir / "int8", lines, int8=True)
    mels = [exact.decode(exact.read(line).pieces[0].ids, None, np.random.default_rng(0)) for line in lines]
    signal, noisy = (
        np.concatenate([runner.vocode(mel, np.random.default_rng(0)) for mel in mels]) for runner in (exact, rounded)
    )
    decibels = 20 * np.log10(np.linalg.norm(signal) / np.linalg.norm(noisy - signal))
    print(f"The int8 vocoder's signal-to-noise ratio is {decibels:.1f} dB.")


if __name__ == "__main__":
    main()
