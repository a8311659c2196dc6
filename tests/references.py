"""Clips to clone, by built-in voices that the cloning voice never heard, and clips that it should refuse."""

import functools

import numpy as np
import soundfile

from tf_tts import load_voice
from tf_tts.audio import fundamental
from tf_tts.audio.recordings import resample
from tf_tts.audio.settings import PRESETS
from tf_tts.loading import load_embedder
from tf_tts.packs.card import Role
from tf_tts.packs.finding import find

RATE, PEOPLE = 16000, ("john", "ljspeech")
PASSAGE = (
    "The ferry left at seven, with a dozen people on deck. Some of them had brought bicycles, and one had a goose in a "
    "basket. Nobody asked why. By the time the island came into view, the fog had lifted and the engine was warm."
)


@functools.cache
def talk(person):
    speech = load_voice(person).synthesize(PASSAGE)
    return resample(speech.audio, speech.sample_rate, RATE)


def saved(path, samples, rate=RATE, **options):
    soundfile.write(path, samples, rate, **options)
    return path


def music(seed, seconds=12):
    """Three parts of plucked notes, over a drum."""
    chance, times = np.random.default_rng(seed), np.arange(seconds * RATE) / RATE
    beat, total = chance.uniform(0.2, 0.6), chance.normal(0, 0.3, len(times)) * np.exp(-30 * (times % 0.5))
    for _ in range(3):
        notes = chance.choice(130 * 2 ** (np.array([0, 2, 4, 7, 9, 12, 16]) / 12), 99)[(times / beat).astype(int)]
        phase = 2 * np.pi * np.cumsum(notes) / RATE
        total += sum(np.sin(k * phase) / k for k in range(1, 9)) * np.exp(-4 * (times % beat))
    return total / 8


@functools.cache
def _embedder():
    return load_embedder(find("bundled", Role.ENCODER, usable=lambda _: True))


def likeness(speech, person):
    heard = resample(speech.audio, speech.sample_rate, RATE)
    return _embedder().of_waveform(heard)[0] @ _embedder().of_waveform(talk(person))[0]


def semitones_from(speech, person):
    heard = resample(speech.audio, speech.sample_rate, RATE)
    ours, theirs = (fundamental.track(each, PRESETS["16k"]).median_hz for each in (heard, talk(person)))
    return abs(12 * np.log2(ours / theirs))


def pause_db(speech):
    """The quietest twentieth of its frames, against its mean power. The silence between sentences does not count."""
    powers = np.square(speech.audio.reshape(len(speech.mel), -1)).mean(axis=1)
    return 10 * np.log10(np.quantile(powers[powers > 0], 0.05) / powers.mean())
