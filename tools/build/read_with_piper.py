"""Has one of Piper's voices read sentences aloud, and saves them as a corpus in LJSpeech's layout.

Piper is GPL, so this runs in an environment of its own: see tools/build/build_voices.
"""

import argparse
import random
import wave
from pathlib import Path

from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

_LONGEST = 130  # characters; short clips waste less of a batch on padding
# Less of Piper's own randomness, which a smaller model could only learn as blur.
_CONFIG = SynthesisConfig(noise_scale=0.5, noise_w_scale=0.4)


def sentences(tables: list[Path], seed: str) -> list[str]:
    """The last column of each table, shuffled. Questions are rare in books, so they come first."""
    texts = {line.split("|")[-1].strip() for table in tables for line in table.read_text("utf-8").splitlines()}
    kept = sorted(text for text in texts if len(text) <= _LONGEST and not any(map(str.isdigit, text)))
    random.Random(seed).shuffle(kept)
    return sorted(kept, key=lambda text: ("?" not in text, not (text[0].isupper() and text[-1] in ".!")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voice", help="such as en_US-john-medium")
    parser.add_argument("minutes", type=float)
    parser.add_argument("output", type=Path)
    parser.add_argument("tables", type=Path, nargs="+", help="files of ID|TEXT lines")
    args = parser.parse_args()
    region, name, quality = args.voice.split("-")
    remote = f"{region[:2]}/{region}/{name}/{quality}/{args.voice}.onnx"
    model, config = (hf_hub_download("rhasspy/piper-voices", remote + suffix) for suffix in ("", ".json"))
    voice = PiperVoice.load(model, config)
    (args.output / "wavs").mkdir(parents=True, exist_ok=True)
    rows, seconds = [], 0.0
    for number, text in enumerate(sentences(args.tables, name)):
        if seconds >= 60 * args.minutes:
            break
        with wave.open(str(args.output / "wavs" / f"{name}{number:05d}.wav"), "wb") as file:
            voice.synthesize_wav(text, file, _CONFIG)
            seconds += file.getnframes() / file.getframerate()
        rows.append(f"{name}{number:05d}|{text}\n")
    (args.output / "metadata.csv").write_text("".join(rows), "utf-8")


if __name__ == "__main__":
    main()
