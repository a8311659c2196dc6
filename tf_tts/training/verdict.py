"""Whether a voice is ready, judged by its free-running speech: losses are teacher-forced, and miss what goes wrong."""

import enum
import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from tf_tts.audio import fundamental, spectrogram
from tf_tts.audio.distortion import DECIBELS_A_NEPER, phonetic_distance
from tf_tts.audio.settings import AudioSettings
from tf_tts.data.prepared import Entry, PreparedData
from tf_tts.runtime.transcripts import Spoken

_CLIPS, _JOINED_WORDS = 4, 8
_STRETCH, _FADE_DB = 6, 18.0  # so many sounds in a row hold a vowel; and how far below the speaker's level is a fade
_WORD_FADE_DB = 16.0  # below the sentence's usual word
_PACES = (0.65, 1.6)  # of the recordings' length
_SEMITONES = 2.0
_UNCLEAR, _LEAST_COMPARED_SECONDS = 0.9, 5  # clear speech in any voice gives 0.4 to 0.8, and other words about 1
_LEAST_MINUTES, _LEAST_RANGE_DB, _PITCH_SPREAD_SEMITONES, _LEAST_CORRELATION = 2.0, 20.0, 7.0, 0.5
_SURVEYED = 20


class Outcome(enum.Enum):
    READY = "ready"
    TRAIN_LONGER = "train longer"
    DATA = "the data is the trouble"


class Verdict(NamedTuple):
    outcome: Outcome
    reasons: list[str]

    def __str__(self) -> str:
        return " ".join([f"Verdict: {self.outcome.value}.", *self.reasons])


def judge(say: Callable[[str, str], Spoken | None], data: PreparedData, entries: Sequence[Entry]) -> Verdict:
    """`say` takes a text and a speaker. It reads the first of the `entries`, and them again joined by commas."""
    audio, faults = data.audio, []
    pairs = [(said, entry) for entry in entries[:_CLIPS] if (said := say(entry.text, entry.speaker))]
    if not pairs:
        return Verdict(Outcome.DATA, ["The voice can read none of these transcripts. Check --language."])
    spoken, clips = [said for said, _ in pairs], [data.read(entry) for _, entry in pairs]
    mels, words = [clip["mel"].numpy() for clip in clips], [entry.text.split() for _, entry in pairs]
    joined = [
        say(
            " ".join(words[index - 1][-_JOINED_WORDS:]).rstrip(".!?,;:")
            + ", "
            + " ".join(words[index][:_JOINED_WORDS]),
            entry.speaker,
        )
        for index, (_, entry) in enumerate(pairs)
    ]
    everything = [*spoken, *filter(None, joined)]

    usual = min(np.percentile(_levels(mel, audio), 80) for mel in mels)
    if (drop := usual - min(_softest_stretch(said, audio) for said in everything)) > _FADE_DB:
        faults.append(f"Its speech fades, to {drop:.0f} dB below the speaker's level.")
    elif any(_fades_after_a_pause(said, audio) for said in everything):
        faults.append("It fades after a comma, and swallows the next word.")
    pace = sum(len(said.mel) for said in spoken) / sum(map(len, mels))
    if any(map(_skips, everything)) or pace < _PACES[0]:
        faults.append("It skips words, or stops early.")
    if any(said.timing.truncated for said in everything) or pace > _PACES[1]:
        faults.append("It drags, or does not stop.")
    ours = [fundamental.track(said.audio, audio).median_hz for said in spoken]
    theirs = [fundamental.track(clip["audio"].numpy(), audio).median_hz for clip in clips]
    faults += _pitch_faults(ours, theirs)
    if not faults and _unclear([said.mel for said in spoken], mels, audio):
        faults.append("Its words are unclear: they hardly follow the sounds of their own recordings.")

    if not faults:
        return Verdict(Outcome.READY, [f"In {len(everything)} sentences: no fades or skips, and the speaker's pitch."])
    troubles = _data_troubles(data)
    return Verdict(Outcome.DATA if troubles else Outcome.TRAIN_LONGER, faults + troubles)


def _levels(mel: np.ndarray, audio: AudioSettings) -> np.ndarray:
    """Each frame's loudest band, in dB."""
    return DECIBELS_A_NEPER * np.nan_to_num(spectrogram.natural_log(mel, audio), nan=-20).max(axis=1)


def _softest_stretch(said: Spoken, audio: AudioSettings) -> float:
    """The least, over stretches of sounds, of their loudest frame's level. Pauses between them do not count."""
    levels, bounds = _levels(said.mel, audio), np.append(said.timing.symbol_starts, len(said.mel))
    spans = itertools.compress(itertools.pairwise(bounds), said.sounds)
    peaks = [levels[start:end].max() for start, end in spans if start < min(end, len(levels))]
    stretches = [max(peaks[first : first + _STRETCH]) for first in range(len(peaks) - _STRETCH + 1)]
    return min(stretches, default=levels.max())


def _fades_after_a_pause(said: Spoken, audio: AudioSettings) -> bool:
    levels, bounds = _levels(said.mel, audio), np.append(said.timing.symbol_starts, len(said.mel))
    edges = np.flatnonzero(np.diff(said.sounds[: len(bounds) - 1], prepend=False, append=False))
    firsts, ends = edges[::2], edges[1::2]
    if len(firsts) < 3:
        return False
    peaks = np.array(
        [levels[min(a, len(levels) - 1) : b + 1].max() for a, b in zip(bounds[firsts], bounds[ends], strict=True)]
    )
    after_a_mark = firsts[1:] - ends[:-1] > 1
    return bool((peaks[1:][after_a_mark] < np.median(peaks) - _WORD_FADE_DB).any())


def _skips(said: Spoken) -> bool:
    """Whether a word was dropped, or a stretch of sounds got no time at all."""
    if said.timing.dropped:
        return True
    unreached = len(said.sounds) + 1 - len(said.timing.symbol_starts)
    heard = (np.diff(np.append(said.timing.symbol_starts, [len(said.mel)] * unreached)) > 0)[said.sounds]
    return not said.timing.truncated and any(
        not given and len(list(run)) >= _STRETCH for given, run in itertools.groupby(heard)
    )


def _pitch_faults(ours: list[float | None], theirs: list[float | None]) -> list[str]:
    both = np.array([pair for pair in zip(ours, theirs, strict=True) if all(pair)])
    if not len(both):
        return ["It only whispers."] if any(theirs) else []
    if abs(12 * np.median(np.log2(both[:, 0] / both[:, 1]))) <= _SEMITONES:
        return []
    return ["Its pitch is {:.0f} Hz, and the speaker's is {:.0f} Hz.".format(*np.median(both, axis=0))]


def _unclear(ours: list[np.ndarray], theirs: list[np.ndarray], audio: AudioSettings) -> bool:
    """A recording played backwards has the same speaker, room and sounds, and differs only in what it says."""
    if sum(map(len, theirs)) < _LEAST_COMPARED_SECONDS * audio.frames_per_second:
        return False
    pairs = [[spectrogram.natural_log(mel, audio) for mel in pair] for pair in zip(ours, theirs, strict=True)]
    forwards, backwards = (
        sum(len(recorded) * phonetic_distance(said, recorded[::way]) for said, recorded in pairs) for way in (1, -1)
    )
    return forwards > _UNCLEAR * backwards


def _data_troubles(data: PreparedData) -> list[str]:
    """What more training would not cure."""
    entries, audio, troubles = data.split("train"), data.audio, []
    frames, letters = np.array([(entry.frames, len(entry.text)) for entry in entries]).T
    if (minutes := frames.sum() / audio.frames_per_second / 60) < _LEAST_MINUTES:
        troubles.append(f"There are only {minutes:.1f} minutes of speech. Record 5 or more.")
    varied = len(entries) >= 10 and min(np.std(x) / np.mean(x) for x in (frames, letters)) > 0.2
    if varied and np.corrcoef(frames, letters)[0, 1] < _LEAST_CORRELATION:
        troubles.append("Long transcripts do not go with long clips. Check that each belongs to its clip.")
    own = [entry for entry in entries if entry.speaker == entries[0].speaker]
    clips = [data.read(entry) for entry in own[:: -(-len(own) // _SURVEYED)]]
    ranges = [np.ptp(np.percentile(_levels(clip["mel"].numpy(), audio), [2, 90])) for clip in clips]
    if np.median(ranges) < _LEAST_RANGE_DB:
        troubles.append(f"The speech is only {np.median(ranges):.0f} dB above the noise. Record somewhere quieter.")
    pitches = [hz for clip in clips if (hz := fundamental.track(clip["audio"].numpy(), audio).median_hz)]
    low, high = np.percentile(pitches or [1], [15, 85])
    if 12 * np.log2(high / low) > _PITCH_SPREAD_SEMITONES:
        troubles.append(f"Its clips range from {low:.0f} to {high:.0f} Hz. Give each person a folder of their own.")
    return troubles
