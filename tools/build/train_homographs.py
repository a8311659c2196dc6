"""Trains the tagger on what `tag_text` wrote and the homograph classifier on top of it, and scores what was held out.

python -m tools.build.train_homographs HOMOGRAPH_DATA TAGGED
"""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from tf_tts.text import homographs, lstm, tagger
from tools.build import homograph_data, text_networks

_EPOCHS, _BATCH, _RATE, _UNITS = 5, 64, 4e-3, 96
_LONGEST, _WORD_DROPOUT = 40, 0.04
_STEPS, _OWN_DECAY, _SHARED_DECAY = 150, 0.5, 10.0


def build_tagger(vectors: np.ndarray, tags: int) -> keras.Model:
    """Features [B, T, 4] to logits [B, T, tags]."""
    layers, inputs = keras.layers, keras.Input((None, 4), dtype="int32")
    tables = [
        layers.Embedding(*vectors.shape, weights=vectors, trainable=False, name="vectors"),
        layers.Embedding(tagger.COMMON_WORDS, 32, name="common"),
        layers.Embedding(tagger.SUFFIXES, 16, name="suffix"),
        layers.Embedding(tagger.SHAPES, 8, embeddings_initializer="he_normal", name="shape"),
    ]
    x = layers.Concatenate()([table(inputs[..., index]) for index, table in enumerate(tables)])
    for name in tagger.LAYERS:
        x = layers.Bidirectional(layers.LSTM(_UNITS, return_sequences=True), name=name)(layers.Dropout(0.1)(x))
    return keras.Model(inputs, layers.Dense(tags, name="output")(layers.Dropout(0.1)(x)))


def train_tagger(folder: Path) -> dict[str, np.ndarray]:
    with np.load(folder / "vectors.npz") as stored:
        words, vectors = stored["words"].tolist(), stored["vectors"]
    rows = [row[:_LONGEST] for row in map(json.loads, (folder / "tagged.jsonl").read_text().splitlines()) if row]
    tags = sorted({tag for row in rows for _, tag in row} - {""})
    vocabulary, ids = tagger.Vocabulary(words), {tag: index for index, tag in enumerate(tags)}
    examples = [
        (vocabulary.features([token for token, _ in row]), np.array([ids.get(tag, -1) for _, tag in row], np.int32))
        for row in rows
    ]
    chance = np.random.default_rng(0)

    def with_unknown_words() -> list[text_networks.Example]:
        hidden = np.array([0, 0, 1, 1], np.int32)
        return [(np.where(chance.random((len(x), 1)) < _WORD_DROPOUT, x * hidden, x), y) for x, y in examples]

    model = build_tagger(vectors, len(tags))
    text_networks.fit(model, with_unknown_words, _EPOCHS, _BATCH, _RATE)
    weights = {name: model.get_layer(name).get_weights()[0] for name in ("vectors", "common", "suffix", "shape")}
    for name in tagger.LAYERS:
        weights |= text_networks.bidirectional_weights(model.get_layer(name))
    weights["output/kernel"], weights["output/bias"] = model.get_layer("output").get_weights()
    return weights | {"words": np.frombuffer("\n".join(words).encode(), np.uint8), "tags": np.array(tags)}


def locate(example: homograph_data.Example) -> tuple[list[str], int]:
    """The sentence's tokens, and the homograph's index."""
    return re.findall(tagger.TOKEN, example.text), len(re.findall(tagger.TOKEN, example.text[: example.start]))


def train_readings(tag: tagger.Tagger, examples: Sequence[homograph_data.Example]) -> dict[str, np.ndarray]:
    """Logistic regression over each homograph's readings, with the scores that `homographs.Classifier` gives."""
    names = sorted({example.reading for example in examples})
    rows = []
    for example in examples:
        tokens, index = locate(example)
        tagged, choices = tag(tokens), homographs.readings()[tokens[index].lower()]
        # Every word gets three choices. One that it lacks has no classes, and one with no examples no weights.
        masks = [*map(homographs.class_mask, choices), [False] * len(tagger.CLASSES)][:3]
        own = [*(names.index(choice.name) + 1 if choice.name in names else 0 for choice in choices), 0][:3]
        label = [choice.name for choice in choices].index(example.reading)
        features = homographs.context_features(tokens, tagged, index)
        rows.append((features, tagged.states[index], tagged.classes[index], np.array(masks, np.float32), own, label))
    features, states, classes, masks, own, labels = (
        tf.constant(np.array(column)) for column in zip(*rows, strict=True)
    )
    kernel = keras.Variable(np.zeros((len(names), features.shape[1]), np.float32))
    shared = keras.Variable(np.zeros((states.shape[1], len(tagger.CLASSES)), np.float32))
    optimizer = keras.optimizers.Adam(keras.optimizers.schedules.CosineDecay(0.03, _STEPS))
    optimizer.build([kernel, shared])

    @tf.function
    def step() -> None:
        with tf.GradientTape() as tape:
            adjusted = (classes + homographs.LEAST_PROBABILITY) * tf.exp(states @ shared)
            scores = tf.math.log(tf.reduce_sum(masks * adjusted[:, None], axis=-1) + 1e-20)
            scores += tf.gather(
                tf.pad(tf.matmul(features, kernel, transpose_b=True), [[0, 0], [1, 0]]), own, batch_dims=1
            )
            loss = tf.reduce_sum(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, scores))
            loss += _OWN_DECAY * tf.reduce_sum(tf.square(kernel)) + _SHARED_DECAY * tf.reduce_sum(tf.square(shared))
        optimizer.apply(tape.gradient(loss, [kernel, shared]), [kernel, shared])

    for _ in range(_STEPS):
        step()
    return {"readings": np.array(names), "reading/kernel": kernel.numpy(), "class/kernel": shared.numpy()}


def is_right(classify: homographs.Classifier, example: homograph_data.Example) -> bool:
    tokens, index = locate(example)
    return next(classify(tokens, [index])).name == example.reading


def main(data: Path, tagged: Path) -> None:
    keras.utils.set_random_seed(0)
    examples = homograph_data.read(data)
    # The classifier learns from the tagger as it is stored.
    text_networks.write_weights(tagged / "tagger.npz", train_tagger(tagged), levels=31)
    weights = lstm.read_weights(tagged / "tagger.npz")
    weights |= train_readings(tagger.Tagger(weights), [example for example in examples if not example.held_out])
    text_networks.write_weights(homographs.WEIGHTS, weights, levels=31)
    classify = homographs.Classifier(lstm.read_weights(homographs.WEIGHTS))
    for source in ("Wikipedia", "everyday"):
        right = [is_right(classify, example) for example in examples if example.held_out and example.source == source]
        print(f"{source}: {np.mean(right):.1%} of {len(right):,} held-out sentences")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
