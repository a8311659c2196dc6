"""Has Kokoro read sentences/ in four languages: a folder for each voice, with IPA beside each clip. It resumes."""

import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tf_tts.text.espeak import to_ipa, to_voice_ipa
from tf_tts.text.normalize import normalize
from tf_tts.text.symbols import without_region
from tools.build.kokoro.model import Kokoro
from tools.build.kokoro.phonemes import TIE, from_espeak
from tools.build.kokoro.read import say, write_clip
from tools.build.kokoro.voices import OTHER_LANGUAGES, TeacherVoice

_JOINED = 3  # one sentence in so many runs on into the next, or the student would hear no long ones


def _texts(language: str) -> Iterator[str]:
    path = Path(__file__).with_name("sentences") / f"{without_region(language)}.txt"
    lines = iter(path.read_text("utf-8").splitlines())
    for number, line in enumerate(lines):
        runs_on = number % _JOINED == 0 and line.endswith(".")
        yield f"{line[:-1]}, {next(lines, '')}" if runs_on else line


def _work() -> Iterator[tuple[TeacherVoice, int, str]]:
    for language, voices in itertools.groupby(OTHER_LANGUAGES, lambda voice: voice.language):
        yield from zip(itertools.cycle(voices), itertools.count(), _texts(language))


def read_aloud(kokoro: Kokoro, voice: TeacherVoice, text: str, seed: int) -> tuple[np.ndarray, str]:
    """The audio, and its IPA, which ends in a question mark only if it rises."""
    normalized = normalize(text, voice.language)
    transcript = to_voice_ipa(normalized, voice.language)
    rise = np.random.default_rng(seed) if transcript.endswith("?") else None
    return say(kokoro, from_espeak(to_ipa(normalized, voice.language, TIE)), voice.teacher, rise), transcript


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("styles", type=Path, help="the folder `voices` of the npm package kokoro-js")
    parser.add_argument("output", type=Path)
    parser.add_argument("--part", type=int, default=0, help="which share of the clips this process reads")
    parser.add_argument("--parts", type=int, default=1)
    args = parser.parse_args()
    kokoro = Kokoro(args.styles)
    for voice, number, text in itertools.islice(_work(), args.part, None, args.parts):
        if not (path := args.output / voice.name / f"{number:05d}.txt").exists():
            write_clip(path, *read_aloud(kokoro, voice, text, number))


if __name__ == "__main__":
    main()
