"""Prints how often the guess at a word is right, on the dictionary words that the letter-to-sound model never saw.

python -m tools.bench.unknown_words
"""

from collections.abc import Callable, Sequence

import numpy as np

from tf_tts.text import lstm
from tf_tts.text.letter_to_sound import WEIGHTS, LetterToSound
from tf_tts.text.lexicon import cmu_dictionary
from tf_tts.text.symbols import without_stress
from tf_tts.text.unknown_words import Guesser
from tools.build.letter_labels import is_held_out


def held_out_words() -> list[str]:
    return [word for word in cmu_dictionary() if is_held_out(word)]


def without_held_out_words() -> tuple[LetterToSound, Guesser]:
    """No held-out word is an analogy, a stem or a part of another. A single letter stays, to spell with."""
    known = {word: sounds for word, sounds in cmu_dictionary().items() if not is_held_out(word) or len(word) == 1}
    model = LetterToSound(lstm.read_weights(WEIGHTS), known)
    return model, Guesser(known, lambda: model)


def shares_right(guess: Callable[[str], str], words: Sequence[str]) -> tuple[float, float]:
    """Of whole words: without stress, and with it."""
    pairs = [(guess(word), cmu_dictionary()[word]) for word in words]
    plain = np.mean([without_stress(ours) == without_stress(right) for ours, right in pairs])
    return float(plain), float(np.mean([ours == right for ours, right in pairs]))


def main() -> None:
    words, (model, guesser) = held_out_words(), without_held_out_words()
    guesses: dict[str, Callable[[str], str]] = {"The model alone": model, "As a voice guesses": guesser}
    for name, guess in guesses.items():
        plain, stressed = shares_right(guess, words)
        print(f"{name}: of {len(words):,} words, {plain:.1%} are right without stress, and {stressed:.1%} with it.")


if __name__ == "__main__":
    main()
