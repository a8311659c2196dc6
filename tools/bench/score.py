"""Prints the WER, CER, MOS and PLCMOS of speech, as docs/results.md defines them.

  python -m tools.bench.score --voice VOICE [--text_file FILE] [--language CODE]
  python -m tools.bench.score FOLDER...

A folder holds NAME.wav clips of up to 30 s, each with its text in NAME.txt. With no texts, it gets only MOS and PLCMOS.
The scoring models need PyTorch, so they run in .venv-score, which is set up on first use.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.bench.environment import ROOT, python_with
from tools.bench.workload import FRESH_SENTENCES

SCORERS = (
    "torch==2.13.0 transformers>=5.1 jiwer librosa onnxruntime speechmos==0.0.1.1",
    "--no-deps distillmos==0.9.1 xls_r_sqa==0.1.0",  # without torchaudio: see scoring_models.py
)


def check_folder(folder: Path) -> None:
    clips = sorted(folder.glob("*.wav"))
    if not clips:
        raise SystemExit(f"{folder} has no .wav clips. Name a folder that `synthesize --output_dir` wrote.")
    without_text = [clip for clip in clips if not clip.with_suffix(".txt").exists()]
    if 0 < len(without_text) < len(clips):
        raise SystemExit(f"{without_text[0]} has no .txt beside it. Give every clip its text, or none.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument("--voice", help="a bundled voice's name, a run or an export")
    parser.add_argument("--vocoder", help="by default, the voice's own")
    parser.add_argument("--text_file", type=Path, help=f"one sentence a line; by default, {FRESH_SENTENCES.name}")
    parser.add_argument("--language", default="en", help="of the speech; sentences/ has the default text for five")
    parser.add_argument("--python", type=Path, help="of an environment that has the scorers, in place of .venv-score")
    arguments = parser.parse_args()
    if bool(arguments.folders) == bool(arguments.voice):
        parser.error("Give either --voice or folders of clips.")
    if arguments.folders and (arguments.vocoder or arguments.text_file):
        parser.error("--vocoder and --text_file need --voice.")

    with tempfile.TemporaryDirectory() as scratch:
        folders = arguments.folders or [Path(scratch, Path(arguments.voice).resolve().name)]
        if arguments.voice:
            usual = FRESH_SENTENCES.with_name("sentences") / f"{arguments.language}.txt"
            text = arguments.text_file or (FRESH_SENTENCES if arguments.language == "en" else usual)
            flags = [f"--voice={arguments.voice}", f"--text_file={text}"]
            if arguments.vocoder:
                flags.append(f"--vocoder={arguments.vocoder}")
            if status := subprocess.call(
                [sys.executable, "-m", "tf_tts.synthesize", *flags, f"--output_dir={folders[0]}"]
            ):
                return status
        for folder in folders:
            check_folder(folder)
        python = arguments.python or python_with(SCORERS, ROOT / ".venv-score")
        return subprocess.call([python, "-m", "tools.bench.scoring_models", arguments.language, *folders])


if __name__ == "__main__":
    sys.exit(main())
