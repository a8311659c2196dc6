"""Least-squares adversarial losses (Mao et al., 2017), and feature matching."""

from collections.abc import Sequence
from typing import NamedTuple

import tensorflow as tf

from tf_tts.models.terms import Term
from tf_tts.store.weights import DISCRIMINATOR


class DiscriminatorOutput(NamedTuple):
    """One discriminator's. Each tensor leads with the batch axis."""

    scores: tf.Tensor  # 1 for real, 0 for generated
    features: list[tf.Tensor]


def sum_of_means(x: tf.Tensor) -> tf.Tensor:
    """The sum over the batch of each example's mean."""
    return tf.reduce_mean(tf.cast(x, tf.float32)) * tf.cast(tf.shape(x)[0], tf.float32)


def adversarial_terms(
    real: Sequence[DiscriminatorOutput],
    generated: Sequence[DiscriminatorOutput],
    adversarial_weight: float,
    feature_weight: float,
) -> dict[str, Term]:
    """Sums over the discriminators, to be divided by the count of "examples"."""

    def misses(outputs: Sequence[DiscriminatorOutput], wanted: float) -> tf.Tensor:
        return tf.add_n([sum_of_means(tf.square(output.scores - wanted)) for output in outputs])

    differences = [
        sum_of_means(tf.abs(tf.stop_gradient(theirs) - ours))
        for one, other in zip(real, generated, strict=True)
        for theirs, ours in zip(one.features, other.features, strict=True)
    ]
    return {
        "adversarial": Term(misses(generated, 1), "examples", adversarial_weight),
        "feature_matching": Term(tf.add_n(differences), "examples", feature_weight),
        "discriminator_real": Term(misses(real, 1), "examples", 1, DISCRIMINATOR),
        "discriminator_generated": Term(misses(generated, 0), "examples", 1, DISCRIMINATOR),
    }
