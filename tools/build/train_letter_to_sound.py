"""Trains the letter-to-sound model on the CMU dictionary and misaki's. `tools.bench.unknown_words` scores it.

pip download --no-deps misaki==0.9.4
python -m tools.build.train_letter_to_sound misaki-0.9.4-py3-none-any.whl
"""

import collections
import sys
from collections.abc import Sequence

import keras
import numpy as np

from tf_tts.text.analogies import MATCHES, NEIGHBOURS, Analogies, align_letters
from tf_tts.text.letter_to_sound import ENCODER_LAYERS, LETTERS, WEIGHTS, WordKind
from tf_tts.text.lexicon import cmu_dictionary
from tools.build import misaki, text_networks
from tools.build.letter_labels import pair_scores, trained_part
from tools.build.text_networks import Example

_EPOCHS, _BATCH, _RATE, _DROPOUT, _SMOOTHING = 26, 256, 4e-3, 0.35, 0.1
_LEAST_USES = 8  # of a label
_KIND_HIDDEN = 0.6  # of the CMU dictionary's words, in each epoch
_CHECKED_SHARE, _UNCHECKED_SHARE = 0.4, 0.1  # of misaki's
_LETTER, _KIND, _LAST_LABEL, _ANALOGIES = range(4)  # columns of the inputs
_EMBEDDINGS = ("letter", "kind", "analogy", "match", "label")


def _embedded(ids: keras.KerasTensor, count: int, width: int, name: str, mean: float = 0.0) -> keras.KerasTensor:
    """As a product, since the gradient of a look-up is slow under XLA."""
    initial = keras.initializers.RandomNormal(mean, 0.3)
    table = keras.layers.Dense(width, use_bias=False, kernel_initializer=initial, name=f"{name}_embedding")
    return table(keras.ops.one_hot(ids, count))


def build(labels: int) -> keras.Model:
    """From the inputs of `_example`, [B, T, columns], to logits [B, T, labels]."""
    layers, inputs = keras.layers, keras.Input((None, _ANALOGIES + 4 * NEIGHBOURS), dtype="int32")
    letters = _embedded(inputs[..., _LETTER], len(LETTERS), 48, "letter")
    letters += _embedded(inputs[..., _KIND], len(WordKind), 48, "kind")
    analogies = _embedded(inputs[..., _ANALOGIES::2], labels, 64, "analogy")
    analogies *= _embedded(inputs[..., _ANALOGIES + 1 :: 2], MATCHES, 64, "match", mean=0.5)
    # Whole neighbours are dropped, or the model would know each word by its own, and memorise it.
    analogies = layers.Dropout(_DROPOUT, noise_shape=(None, 1, None, 1))(analogies)
    analogies = layers.Dropout(_DROPOUT / 2)(keras.ops.sum(analogies, axis=2))
    x = layers.Concatenate()([letters, analogies])
    for name in ENCODER_LAYERS:
        x = layers.Dropout(_DROPOUT)(layers.Bidirectional(layers.LSTM(192, return_sequences=True), name=name)(x))
    x = layers.Concatenate()([x, analogies, _embedded(inputs[..., _LAST_LABEL], labels, 32, "label")])
    x = layers.Dropout(_DROPOUT)(layers.LSTM(256, return_sequences=True, name="decoder")(x))
    return keras.Model(inputs, layers.Dense(labels, name="output")(x))


def weights_of(model: keras.Model) -> dict[str, np.ndarray]:
    weights = {f"{name}_embedding": model.get_layer(f"{name}_embedding").get_weights()[0] for name in _EMBEDDINGS}
    for name in ENCODER_LAYERS:
        weights |= text_networks.bidirectional_weights(model.get_layer(name))
    kernel, weights["decoder/recurrent"], weights["decoder/bias"] = model.get_layer("decoder").get_weights()
    weights["decoder/kernel"], weights["decoder/label_kernel"] = np.split(
        kernel, [-weights["label_embedding"].shape[1]]
    )
    weights["output/kernel"], weights["output/bias"] = model.get_layer("output").get_weights()
    return weights


def _example(word: str, labels: Sequence[int], kind: WordKind, analogies: Analogies) -> Example:
    """From the last letter to the first."""
    own = [[LETTERS.index(letter), kind, last] for letter, last in zip(word, [*labels[1:], 0], strict=True)]
    inputs = np.hstack([np.array(own, np.int16), analogies(word).reshape(len(word), -1)])
    return inputs[::-1], np.array(labels[::-1], np.int16)


def _of_any_kind(example: Example) -> Example:
    inputs = example[0].copy()
    inputs[:, _KIND] = WordKind.ANY
    return inputs, example[1]


def main() -> None:
    keras.utils.set_random_seed(0)
    known = trained_part(cmu_dictionary())
    scores = pair_scores(known)
    entries = misaki.american_entries(sys.argv[1], known, scores)
    others = trained_part({word: each.phonemes for word, each in entries.items() if word not in cmu_dictionary()})
    paths = {word: align_letters(word, sounds, scores) for word, sounds in (known | others).items()}
    uses = collections.Counter(label for word in known for label in paths[word])
    names = ["?", *sorted(label for label in uses if uses[label] >= _LEAST_USES)]
    ids = {name: index for index, name in enumerate(names)}
    labels = {word: [ids.get(label, 0) for label in path] for word, path in paths.items()}
    analogies, own, more = Analogies(known, labels.__getitem__), [], []
    for word in (word for word in labels if labels[word] and all(labels[word])):
        entry = entries.get(word)
        kind = WordKind.ORDINARY if entry and not entry.is_name else WordKind.NAME
        if word in known:
            own.append(_example(word, labels[word], kind, analogies))
        elif entry and entry.phonemes.count("1") == 1:
            kind, share = (kind, _CHECKED_SHARE) if entry.is_checked else (WordKind.UNCHECKED, _UNCHECKED_SHARE)
            more.append((_example(word, labels[word], kind, analogies), share))
    print(f"{len(own):,} and {len(more):,} words, {len(names)} labels", flush=True)
    chance = np.random.default_rng(0)

    def draw_epoch() -> list[Example]:
        drawn = [_of_any_kind(example) if chance.random() < _KIND_HIDDEN else example for example in own]
        return drawn + [example for example, share in more if chance.random() < share]

    model = build(len(names))
    text_networks.fit(model, draw_epoch, _EPOCHS, _BATCH, _RATE, smoothing=_SMOOTHING, xla=True)
    tables = {
        "labels": np.array(names),
        "pairs": np.array(list(map("".join, scores))),
        "pair_scores": np.array(list(scores.values()), np.float32),
    }
    text_networks.write_weights(WEIGHTS, weights_of(model) | tables, levels=31)


if __name__ == "__main__":
    main()
