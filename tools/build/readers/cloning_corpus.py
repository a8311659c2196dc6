"""Makes what the cloning voice trains on: short clips with their text, in a folder for each speaker.

python -m tools.build.readers.cloning_corpus OUTPUT TRANSCRIPTS.json KOKORO LIBRISPEECH...

Each chapter counts as a speaker, so that a clip and its reference share a microphone. So does each of five speeds,
which move pitch and formants. Long clips are cut at the pauses that the default voice's aligner finds. That gives a
step more people, and gives a reader of one clip a reference.
"""

import collections
import itertools
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import keras
import numpy as np
import soundfile
import soxr
import tensorflow as tf

from tf_tts.audio import spectrogram
from tf_tts.audio.recordings import read_audio
from tf_tts.models.aligner import after_pause, sounds_among, states_of, symbol_ends
from tf_tts.models.mode import Mode
from tf_tts.models.stored import load
from tf_tts.packs.finding import VoiceChoice
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.text.normalize import normalize
from tools.build.kokoro.voices import VOICES
from tools.build.readers.librispeech import Clip, training_clips

SPEEDS = (0.89, 0.945, 1.0, 1.06, 1.125)
READER_SECONDS, TEACHER_CLIPS = 420, 300  # the most of each person
SHORTEST, LONGEST, PAUSE, MARGIN = 1.6, 7.5, 0.08, 0.2  # seconds
AT_ONCE = 16


class Cutter:
    def __init__(self) -> None:
        stored = load(VoiceChoice().find_alone())
        assert stored.card.text
        self.audio, self._front_end = stored.card.audio, TextFrontEnd(stored.card.text)
        aligner, symbols = stored.build().aligner, stored.card.text.symbols
        self._space, sounds = symbols.index(" "), sounds_among(symbols)

        def ends(ids: tf.Tensor, mel: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
            present = tf.pad(ids > 0, [[0, 0], [1, 0]], constant_values=True)
            states = states_of(tf.gather(sounds, after_pause(ids)), present)
            return symbol_ends(aligner(after_pause(ids), states, mel, lengths, mode=Mode()))

        self._ends = tf.function(ends, reduce_retracing=True, autograph=False)
        self._mel = tf.function(lambda waveform: spectrogram.log_mel(waveform, self.audio), [tf.TensorSpec([None])])

    def __call__(self, waveforms: Sequence[np.ndarray], texts: Sequence[str]) -> Iterator[list[tuple[np.ndarray, str]]]:
        """Each clip's pieces, with their text."""
        ids, mels = [self._front_end.ids(text) for text in texts], [self._mel(each).numpy() for each in waveforms]
        padded = [keras.utils.pad_sequences(each, dtype=each[0].dtype, padding="post") for each in (ids, mels)]
        ends = self._ends(*padded, np.array(list(map(len, mels)), np.int32)).numpy() / self.audio.frames_per_second
        for waveform, text, own, times in zip(waveforms, texts, ids, ends, strict=True):
            spaces, words = np.flatnonzero(own == self._space), text.split()
            gaps = [(0.0, times[0]), *zip(times[spaces], times[spaces + 1], strict=True), (times[len(own) - 1], 99.0)]
            yield list(self._pieces(waveform, words, gaps)) if len(spaces) == len(words) - 1 else []

    def _pieces(self, waveform: np.ndarray, words: list[str], gaps: list[tuple]) -> Iterator[tuple[np.ndarray, str]]:
        """`gaps` are the start and end of the pause before each word, and of the last one."""
        cuts = [0]
        for index, (start, end) in enumerate(gaps[1:-1], 1):
            if end - start >= PAUSE and min(start - gaps[cuts[-1]][1], gaps[-1][0] - end) >= SHORTEST:
                cuts.append(index)
        for first, last in itertools.pairwise([*cuts, len(words)]):
            start = max(gaps[first][1] - MARGIN, np.mean(gaps[first]) if first else 0)
            end = min(gaps[last][0] + MARGIN, np.mean(gaps[last]))
            text, rate = " ".join(words[first:last]), self.audio.sample_rate
            if end - start <= LONGEST:
                mark = "" if not text[-1].isalpha() else "." if last == len(words) else ","
                yield waveform[int(start * rate) : int(end * rate)], text + mark


def write(output: Path, speaker: str, name: str, speed: float, waveform: np.ndarray, text: str, rate: int) -> None:
    path = output / f"{speaker}_{speed}" / f"{name}_{round(100 * speed)}.wav"
    path.parent.mkdir(parents=True, exist_ok=True)
    samples = soxr.resample(waveform, rate * speed, rate)
    soundfile.write(path, 0.7 * samples / np.abs(samples).max(), rate)
    path.with_suffix(".txt").write_text(text, encoding="utf-8")


def _chosen(clips: list[Clip]) -> list[Clip]:
    """The first minutes of each reader, from the shortest clip to the longest."""
    seconds, kept = {clip: soundfile.info(clip.path).duration for clip in clips}, []
    totals = collections.defaultdict[str, float](float)
    for clip in sorted(clips, key=lambda clip: clip.path.stem.rpartition("-")[2]):
        totals[clip.reader] += seconds[clip]
        kept += [clip] if totals[clip.reader] <= READER_SECONDS else []
    return sorted(kept, key=seconds.__getitem__)


def gather(output: Path, transcripts: dict[str, str], kokoro: Path, librispeech: list[Path]) -> None:
    cut, clips = Cutter(), _chosen(training_clips(*librispeech))
    rate, chapters = cut.audio.sample_rate, collections.defaultdict[str, list[tuple[np.ndarray, str]]](list)
    for start in range(0, len(clips), AT_ONCE):
        batch = clips[start : start + AT_ONCE]
        texts = [normalize(clip.text or transcripts[clip.path.stem], "en") for clip in batch]
        for clip, pieces in zip(batch, cut([read_audio(c.path, rate, 60)[0] for c in batch], texts), strict=True):
            chapters[clip.chapter] += pieces
    for voice in (voice.name for voice in VOICES if voice.language == "en-US"):
        for path in sorted((kokoro / voice).glob("*.flac"))[:TEACHER_CLIPS]:
            if len(waveform := read_audio(path, rate, 60)[0]) <= LONGEST * rate:
                chapters[voice].append((waveform, path.with_suffix(".txt").read_text(encoding="utf-8")))
    for speaker, pieces in chapters.items():
        # Each speed takes its own share of a long chapter, and the whole of a short one.
        shares = min(max(len(pieces) // 6, 1), len(SPEEDS))
        for (turn, speed), (index, (samples, text)) in itertools.product(enumerate(SPEEDS), enumerate(pieces)):
            if len(pieces) > 1 and index % shares == turn % shares:
                write(output, speaker, f"{speaker}_{index}", speed, samples, text, rate)


if __name__ == "__main__":
    transcribed = json.loads(Path(sys.argv[2]).read_text(encoding="utf-8"))
    gather(Path(sys.argv[1]), transcribed, Path(sys.argv[3]), [Path(each) for each in sys.argv[4:]])
