"""Tacotron's loss terms, each summed over the unpadded part of a batch."""

import tensorflow as tf

from tf_tts.models.layers import masked
from tf_tts.models.tacotron.model import Prediction, Tacotron2
from tf_tts.models.terms import Term


def _steps(lengths: tf.Tensor, reduction: int) -> tf.Tensor:
    return (lengths + reduction - 1) // reduction


def tacotron_counts(mel_lengths: tf.Tensor, reduction: int) -> dict[str, tf.Tensor]:
    counts = {"frames": mel_lengths, "steps": _steps(mel_lengths, reduction), "clips": tf.ones_like(mel_lengths)}
    return {unit: tf.cast(tf.reduce_sum(count), tf.float32) for unit, count in counts.items()}


def tacotron_terms(model: Tacotron2, prediction: Prediction, mel: tf.Tensor, id_lengths: tf.Tensor) -> dict[str, Term]:
    """Scores a teacher-forced `prediction` of `mel` [B, T, mels]. Errors are in corpus deviations."""
    settings, terms = model.settings, {}
    frame_mask = tf.sequence_mask(prediction.lengths, tf.shape(mel)[1])
    for stage, predicted in (("decoder", prediction.decoder_mel), ("postnet", prediction.mel)):
        error = masked(predicted - mel, frame_mask) / model.statistics.deviation
        for name, distance in ((f"{stage}_l1", tf.abs), (f"{stage}_mse", tf.square)):
            if weight := getattr(settings, name):
                terms[name] = Term(tf.reduce_sum(distance(error)) / model.mel_bins, "frames", weight)

    steps = _steps(prediction.lengths, model.reduction)
    step_count = tf.shape(prediction.stop_logits)[1]
    step_mask = tf.sequence_mask(steps, step_count, tf.float32)
    stop = tf.nn.weighted_cross_entropy_with_logits(
        tf.one_hot(steps - 1, step_count), prediction.stop_logits, settings.stop_positive_weight
    )
    terms["stop"] = Term(tf.reduce_sum(stop * step_mask), "steps", settings.stop_weight)

    alignment = prediction.alignment * step_mask[:, :, None]
    penalty = _off_diagonal(alignment, steps, id_lengths, settings.guided_sigma)
    terms["guided_attention"] = Term(tf.reduce_sum(alignment * penalty), "steps", settings.guided_weight)
    terms["alignment_score"] = Term(tf.reduce_sum(alignment_score(alignment, steps, id_lengths)), "clips", 0.0)
    return terms


def _off_diagonal(alignment: tf.Tensor, steps: tf.Tensor, symbols: tf.Tensor, sigma: float) -> tf.Tensor:
    """[B, S, N]: 0 on each clip's diagonal, rising to 1 away from it."""

    def progress(axis: int, lengths: tf.Tensor) -> tf.Tensor:
        return (tf.cast(tf.range(tf.shape(alignment)[axis]), tf.float32) + 0.5) / tf.cast(lengths, tf.float32)[:, None]

    distance = progress(1, steps)[:, :, None] - progress(2, symbols)[:, None, :]
    return 1 - tf.exp(-tf.square(distance) / (2 * sigma**2))


def alignment_score(alignment: tf.Tensor, steps: tf.Tensor, symbols: tf.Tensor) -> tf.Tensor:
    """From 0 to 1 for each clip, [B], of an `alignment` [B, S, N] that is zero past `steps` [B].

    It is the lesser of two mean peak weights, over steps and over symbols, so attention that is sharp
    but stuck on one symbol scores as low as attention that is blurred.
    """
    by_step = tf.reduce_sum(tf.reduce_max(alignment, axis=2), axis=1) / tf.cast(steps, tf.float32)
    by_symbol = tf.reduce_sum(tf.reduce_max(alignment, axis=1), axis=1) / tf.cast(symbols, tf.float32)
    return tf.minimum(by_step, by_symbol)
