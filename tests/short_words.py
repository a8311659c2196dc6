"""Texts in which a Tacotron is likeliest to drop a word, and a check of the audio for such words."""

import random

import numpy as np

from tf_tts import Speech

_FRAME_SECONDS, _AUDIBLE_DB, _LEAST_SECONDS = 0.01, -25, 0.02  # the level is of the sentence's loudest frame
_THINGS = (
    "rice beans peas milk soap nuts oil tea eggs ham salt bread jam figs ice oats corn ale ink ash oak elm owls eels "
    "ants bees cats dogs air earth ore art arms ears eyes onions apples lemons honey sugar butter paper water pens "
    "keys maps rope wool iron gold tin red blue green up in out off on"
)
_CLAUSES = (
    "She asked whether the shop was still open",
    "They wanted to know if the road was safe",
    "He looked at the long bill for a while",
    "We waited by the gate until the rain had stopped",
    "The answer came back the next morning",
    "I tried the door once more",
    "There was only one thing left to say",
    "My sister read the letter twice and put it down",
    "Nobody in the village had seen the boat",
    "You may ask me again tomorrow",
    "The old clock in the hall struck",
    "It was late",
)
_ENDINGS = "No|Yes|no|yes|Oh|Why|too|eight|I am|it is|or not|all|Ann|Al|Ed|so|OK|A|I|two|ten|sir|eh|at all|odd|Go|you"


def short_word_texts(count: int, seed: int) -> list[str]:
    chance = random.Random(seed)
    return [(_list, _count, _last_clause)[index % 3](chance) for index in range(count)]


def _list(chance: random.Random) -> str:
    *most, last = chance.sample(_THINGS.split(), chance.randint(3, 10))
    return f"{', '.join(most)}{chance.choice([', ', ', ', ', and ', ', or '])}{last}.".capitalize()


def _count(chance: random.Random) -> str:
    first, step = chance.choice([0, 1, 1, chance.randint(2, 9), chance.randint(2, 90)]), chance.choice([1, 1, 1, 2, 10])
    numbers = range(first, first + step * chance.randint(3, 12), step)
    return ", ".join(map(str, numbers[:: chance.choice([1, 1, -1])])) + chance.choice("..!")


def _last_clause(chance: random.Random) -> str:
    ending = chance.choice(_ENDINGS.split("|")) + chance.choice("...?!")
    return chance.choice(_CLAUSES) + chance.choice(["; ", "; ", ", ", ": "]) + ending


def silent_words(speech: Speech) -> list[str]:
    """Judged by the audio, and not by the attention that decoding itself goes by."""
    hop = round(_FRAME_SECONDS * speech.sample_rate)
    power = np.square(speech.audio[: len(speech.audio) // hop * hop]).reshape(-1, hop).mean(axis=1)
    audible = power > power.max() * 10 ** (_AUDIBLE_DB / 10)
    spans = [(word.text, slice(*(round(time / _FRAME_SECONDS) for time in word[1:]))) for word in speech.words]
    return [text for text, span in spans if audible[span].sum() * _FRAME_SECONDS < _LEAST_SECONDS]
