"""Trains the letter-to-sound model on the CMU dictionary, and scores it on the words that were held out.

python -m tools.build.train_letter_to_sound
"""

import collections
import re
import zlib
from collections.abc import Mapping

import keras
import numpy as np

from tf_tts.text import lstm
from tf_tts.text.letter_to_sound import ENCODER_LAYERS, LETTERS, WEIGHTS, LetterToSound
from tf_tts.text.lexicon import CMUDICT, parse_lexicon
from tools.build import text_networks

_EPOCHS, _BATCH, _RATE, _DROPOUT = 26, 128, 3e-3, 0.2
_ALIGNMENT_ROUNDS, _LEAST_USES = 5, 8


def is_held_out(word: str) -> bool:
    """One word in 25, together with its plural and possessives, which would give it away."""
    return zlib.crc32(word.rstrip("'s").encode()) % 25 == 0


def without_stress(arpabet: str) -> str:
    return re.sub(r"\d", "", arpabet)


def align(dictionary: Mapping[str, str]) -> dict[str, list[str]]:
    """Each letter's zero to two phonemes, by hard EM. A word with too many phonemes for that is left out."""
    counts = collections.Counter(
        (letter, sounds[index * len(sounds) // len(word)])
        for word, sounds in ((word, without_stress(sounds).split()) for word, sounds in dictionary.items())
        for index, letter in enumerate(word)
    )
    counts.update({(letter, ""): 500 for letter in LETTERS})
    for remaining in reversed(range(_ALIGNMENT_ROUNDS)):
        scores = {pair: float(np.log(count)) for pair, count in counts.items()}
        words = list(dictionary)[:: 5 if remaining else 1]  # a sample is enough until the last round
        aligned = {word: path for word in words if (path := _best_path(word, dictionary[word], scores))}
        counts = collections.Counter(
            pair for word, path in aligned.items() for pair in zip(word, map(without_stress, path), strict=True)
        )
    return aligned


def _best_path(word: str, arpabet: str, scores: Mapping[tuple[str, str], float]) -> list[str]:
    sounds, plain = arpabet.split(), without_stress(arpabet).split()
    best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}  # by the number of phonemes taken
    for letter in word:
        earlier, best = best, {}
        for start, (score, path) in earlier.items():
            for end in range(start, min(start + 2, len(sounds)) + 1):
                total = score + scores.get((letter, " ".join(plain[start:end])), -2.0)
                if end not in best or total > best[end][0] + 1e-6:  # so that a tie always falls one way
                    best[end] = total, [*path, " ".join(sounds[start:end])]
    return best[len(sounds)][1] if len(sounds) in best else []


def build(labels: int) -> keras.Model:
    """[B, T, 2], each letter with the label before it, to logits [B, T, labels]."""
    layers, inputs = keras.layers, keras.Input((None, 2), dtype="int32")
    x = layers.Embedding(len(LETTERS), 48, embeddings_initializer="he_normal", name="letter_embedding")(inputs[..., 0])
    for name in ENCODER_LAYERS:
        x = layers.Dropout(_DROPOUT)(layers.Bidirectional(layers.LSTM(144, return_sequences=True), name=name)(x))
    x = layers.Concatenate()([x, layers.Embedding(labels + 1, 32, name="label_embedding")(inputs[..., 1])])
    x = layers.Dropout(_DROPOUT)(layers.LSTM(192, return_sequences=True, name="decoder")(x))
    return keras.Model(inputs, layers.Dense(labels, name="output")(x))


def weights_of(model: keras.Model) -> dict[str, np.ndarray]:
    weights = {name: model.get_layer(name).get_weights()[0] for name in ("letter_embedding", "label_embedding")}
    for name in ENCODER_LAYERS:
        weights |= text_networks.bidirectional_weights(model.get_layer(name))
    kernel, weights["decoder/recurrent"], weights["decoder/bias"] = model.get_layer("decoder").get_weights()
    weights["decoder/kernel"], weights["decoder/label_kernel"] = np.split(
        kernel, [-weights["label_embedding"].shape[1]]
    )
    weights["output/kernel"], weights["output/bias"] = model.get_layer("output").get_weights()
    return weights


def main() -> None:
    keras.utils.set_random_seed(0)
    dictionary = parse_lexicon(CMUDICT.read_bytes())
    aligned = align({word: sounds for word, sounds in dictionary.items() if not is_held_out(word)})
    uses = collections.Counter(label for path in aligned.values() for label in path)
    ids = {label: index for index, label in enumerate(sorted(label for label in uses if uses[label] >= _LEAST_USES))}
    examples = []
    for word, path in aligned.items():
        if all(label in ids for label in path):
            labels = [ids[label] for label in reversed(path)]
            inputs = [[LETTERS.index(letter) for letter in reversed(word)], [len(ids), *labels[:-1]]]
            examples.append((np.array(inputs, np.int32).T, np.array(labels, np.int32)))
    print(f"{len(examples):,} words, {len(ids)} labels", flush=True)
    model = build(len(ids))
    text_networks.fit(model, lambda: examples, _EPOCHS, _BATCH, _RATE)
    text_networks.write_weights(WEIGHTS, weights_of(model) | {"labels": np.array(list(ids))}, levels=63)

    guess = LetterToSound(lstm.read_weights(WEIGHTS))
    pairs = [(guess(word), sounds) for word, sounds in dictionary.items() if is_held_out(word)]
    plain = np.mean([without_stress(ours) == without_stress(right) for ours, right in pairs])
    stressed = np.mean([ours == right for ours, right in pairs])
    print(f"Of {len(pairs):,} held-out words, {plain:.1%} are wholly right without stress, and {stressed:.1%} with it.")


if __name__ == "__main__":
    main()
