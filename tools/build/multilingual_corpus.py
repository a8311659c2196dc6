"""Copies one speaker's clips into the multilingual corpus: at the teacher's level, and with their text in IPA."""

import argparse
from pathlib import Path

import soundfile

from tf_tts.data.corpus import read_corpus
from tf_tts.text.espeak import to_voice_ipa
from tf_tts.text.normalize import normalize
from tools.build.level import at_one_level


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("language")
    parser.add_argument("output", type=Path)
    parser.add_argument("--clips", type=int, help="only the first so many")
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    for clip in read_corpus(args.corpus).utterances[: args.clips]:
        audio, rate = soundfile.read(clip.path, dtype="float32")
        soundfile.write(args.output / f"{clip.path.stem}.flac", at_one_level(audio), rate)
        ipa = to_voice_ipa(normalize(clip.text or "", args.language), args.language)
        (args.output / f"{clip.path.stem}.txt").write_text(ipa, "utf-8")


if __name__ == "__main__":
    main()
