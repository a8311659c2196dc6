"""Has Kokoro read a corpus: a folder for each voice, with a .txt beside each clip. It goes on where it stopped."""

import argparse
import itertools
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soundfile

from tf_tts.text import homographs
from tf_tts.text.config import TextConfig
from tf_tts.text.language import Token
from tf_tts.text.languages import language_for
from tf_tts.text.lexicon import CMUDICT, CMUDICT_ID
from tf_tts.text.pronunciation import Pronouncer
from tf_tts.text.questions import QuestionMarks
from tf_tts.text.settings import TextSettings
from tf_tts.text.spans import spoken_text
from tf_tts.text.symbol_ids import SymbolTable
from tools.build.kokoro.model import PITCH_RATE, SAMPLE_RATE, Kokoro, Plan
from tools.build.kokoro.phonemes import kokoro_phonemes
from tools.build.kokoro.texts import teacher_texts
from tools.build.kokoro.voices import VOICES
from tools.build.level import at_one_level

_RISE_SECONDS, _RISE_SEMITONES = (0.22, 0.6), (4.0, 9.0)
_SHORT, _CARRIER = 20, "ðɪs ɪz ðə nˈɛkst wˈʌn. "
_PAUSE = (10, 8, 4)  # the durations of the carrier's last three symbols
_VOICED = 0.6  # of the median pitch; Kokoro's curve slides to 0 where the voice stops


class Script:
    """Turns a text into what the teacher and the student are each given, in one accent."""

    def __init__(self, language: str) -> None:
        settings = TextSettings(units="phonemes")
        symbols = language_for(language).symbols(settings, [])
        self._config = TextConfig(settings, language, symbols, CMUDICT.read_bytes(), dictionary_id=CMUDICT_ID)
        self._pronounce, self._ids = Pronouncer(self._config), SymbolTable(self._config)
        self._questions = QuestionMarks(self._config)

    def __call__(self, text: str) -> tuple[str, str]:
        """Kokoro's phonemes, and the transcript, which ends in a question mark only if it should rise."""
        normalized = spoken_text(self._config.words(text, "mdy"))
        tokens, british = self._pronounce(normalized)[0], self._config.has_accent
        transcript = self._spelled_out(tokens) if british else normalized
        ids = np.array(self._ids(tokens))
        if (self._questions(ids) != ids).any():
            transcript = transcript.replace("?", ".")
        return kokoro_phonemes(tokens, british=british), transcript.strip()

    def _spelled_out(self, tokens: Sequence[Token]) -> str:
        """One run reads all of its transcripts as American, so other pronunciations go in braces."""

        def written(token: Token) -> str:
            sounds = " ".join(token.phonemes)
            is_usual = (
                sounds == self._config.dictionary.get(token.letters) and token.letters not in homographs.readings()
            )
            return token.letters if is_usual or not sounds else f"{{{sounds}}}"

        return "".join(map(written, tokens))


def with_rise(plan: Plan, phonemes: str, draw: np.random.Generator) -> Plan:
    """Kokoro never rises on a question, so its student would not hear how a voice sounds that ends high."""
    hz = plan.hz[0, 0].astype(np.float64)
    median = np.median(hz[hz > hz.max() / 3])
    end = np.flatnonzero(hz > _VOICED * median)[-1]
    accent = 2 * plan.durations[0, : phonemes.rfind("ˈ") + 1].sum()
    length = np.clip(end - accent, PITCH_RATE * _RISE_SECONDS[0], PITCH_RATE * _RISE_SECONDS[1])
    progress = (np.arange(len(hz)) - end) / length + 1
    rising = median * 2 ** (np.interp(progress, [0, 1], [-1.5, draw.uniform(*_RISE_SEMITONES)]) / 12)
    rising *= np.clip(hz / (_VOICED * median), 0, 1) ** 2
    hz += np.interp(progress, [-0.3, 0], [0, 1]) * (rising - hz)
    return plan._replace(hz=hz.astype(np.float32)[None, None])


def say(kokoro: Kokoro, phonemes: str, teacher: str, rise: np.random.Generator | None) -> np.ndarray:
    """Kokoro normalises over each clip, so a short one gains stray vowels. It is said after a sentence, and cut out."""
    carrier = _CARRIER * (len(phonemes) < _SHORT)
    plan = kokoro.plan(carrier + phonemes, teacher)
    if carrier:
        durations = plan.durations.copy()
        durations[0, len(carrier) - 2 : len(carrier) + 1] = _PAUSE
        plan = kokoro.retimed(plan, durations)
    audio = kokoro.say(with_rise(plan, carrier + phonemes, rise) if rise else plan)
    if not carrier:
        return audio
    steps = audio.reshape(-1, 2 * SAMPLE_RATE // PITCH_RATE)
    start, end = (int(plan.durations[0, : len(carrier) + more].sum()) for more in (-2, 1))
    return steps[start + np.argmin(steps[start:end].std(axis=1)) :].ravel()


def write_clip(path: Path, audio: np.ndarray, transcript: str) -> None:
    """The transcript, at `path`, comes last, and marks the clip as done."""
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path.with_suffix(".flac"), at_one_level(audio), SAMPLE_RATE)
    path.write_text(transcript, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, help="the folder of corpora that tools/build/build_voices describes")
    parser.add_argument("styles", type=Path, help="the folder `voices` of the npm package kokoro-js")
    parser.add_argument("output", type=Path)
    parser.add_argument("clips", type=int)
    parser.add_argument("--part", type=int, default=0, help="which share of the clips this process reads")
    parser.add_argument("--parts", type=int, default=1)
    args = parser.parse_args()
    kokoro, scripts = Kokoro(args.styles), {each: Script(each) for each in {voice.language for voice in VOICES}}
    readers = itertools.cycle([voice for voice in VOICES for _ in range(voice.share)])
    work = zip(range(args.clips), readers, teacher_texts(args.recordings), strict=False)
    for number, voice, text in itertools.islice(work, args.part, None, args.parts):
        if (path := args.output / voice.name / f"{number:05d}.txt").exists():
            continue
        phonemes, transcript = scripts[voice.language](text)
        rise = np.random.default_rng(number) if re.search(r"\?\W*$", transcript) else None
        write_clip(path, say(kokoro, phonemes, voice.teacher, rise), transcript)


if __name__ == "__main__":
    main()
