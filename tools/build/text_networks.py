"""What the scripts that train the text front end's networks share."""

import collections
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from tf_tts.text import lstm

Example = tuple[np.ndarray, np.ndarray]  # integer inputs [T, features] and labels [T], negative where there is none


def fit(
    model: keras.Model,
    draw_epoch: Callable[[], Sequence[Example]],
    epochs: int,
    batch: int,
    rate: float,
    *,
    smoothing: float = 0.0,
    xla: bool = False,
) -> None:
    """Trains a model that labels each step of a sequence. A batch has one length, so nothing is padded.

    XLA compiles for each shape, so with it an epoch leaves out the examples that do not fill a batch.
    """
    chance = np.random.default_rng(0)
    optimizer = keras.optimizers.AdamW(rate, weight_decay=0.05, global_clipnorm=1.0)
    optimizer.build(model.trainable_variables)

    signature = [tf.TensorSpec(model.input_shape, tf.int32), tf.TensorSpec([None, None], tf.int32)]

    @tf.function(input_signature=signature, jit_compile=xla)
    def step(inputs: tf.Tensor, labels: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape() as tape:
            logits = model(inputs, training=True)
            wanted = (1 - smoothing) * tf.one_hot(labels, logits.shape[-1]) + smoothing / logits.shape[-1]
            losses = -tf.reduce_sum(wanted * tf.nn.log_softmax(logits), axis=-1)
            loss = tf.reduce_mean(tf.where(labels < 0, 0.0, losses))
        gradients = map(tf.convert_to_tensor, tape.gradient(loss, model.trainable_variables))
        optimizer.apply(list(gradients), model.trainable_variables)
        return loss

    for epoch in range(epochs):
        examples, by_length, started = draw_epoch(), collections.defaultdict(list), time.monotonic()
        for index in chance.permutation(len(examples)):
            by_length[len(examples[index][1])].append(examples[index])
        batches = [same[start : start + batch] for same in by_length.values() for start in range(0, len(same), batch)]
        batches, losses = [each for each in batches if len(each) == batch or not xla], []
        for done, index in enumerate(chance.permutation(len(batches))):
            progress = (epoch + done / len(batches)) / epochs
            # A short batch takes a short step.
            optimizer.learning_rate = rate * min(50 * progress, 1, 1.5 * (1 - progress)) * len(batches[index]) / batch
            losses.append(step(*(np.stack(each).astype(np.int32) for each in zip(*batches[index], strict=True))))
        print(f"epoch {epoch + 1}: loss {np.mean(losses):.4f}, {time.monotonic() - started:.0f} s", flush=True)


def bidirectional_weights(layer: keras.layers.Bidirectional) -> dict[str, np.ndarray]:
    """In the form that `lstm.bidirectional` takes."""
    pairs = zip(layer.forward_layer.get_weights(), layer.backward_layer.get_weights(), strict=True)
    names = ("kernel", "recurrent", "bias")
    return {f"{layer.name}/{name}": np.stack(pair) for name, pair in zip(names, pairs, strict=True)}


def write_weights(path: Path, weights: lstm.Weights, levels: int) -> None:
    """Each row of a matrix is rounded to `levels` steps on either side of zero. Fewer compress better."""
    stored = dict(weights)
    for name, array in weights.items():
        if array.ndim > 1 and not name.endswith("bias"):
            scale = np.maximum(np.abs(array).max(axis=-1, keepdims=True) / levels, 1e-4).astype(np.float16)
            stored[name] = np.clip(np.round(array / scale), -levels, levels).astype(np.int8)
            stored[name + lstm.SCALE] = scale
    np.savez_compressed(path, allow_pickle=False, **stored)
    print(f"Wrote {path}: {path.stat().st_size:,} bytes.")
