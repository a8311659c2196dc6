"""Tacotron's loss terms, each summed over the unpadded part of a batch."""

from typing import NamedTuple

import tensorflow as tf

from tf_tts.audio import spectrogram
from tf_tts.models.layers import masked
from tf_tts.models.tacotron.distances import DISTANCES
from tf_tts.models.tacotron.model import Tacotron, TeacherForcedOutputs
from tf_tts.models.tacotron.second_decoders import DecoderOutputs, step_counts
from tf_tts.models.tacotron.settings import TacotronSettings
from tf_tts.models.terms import Term

_LINEAR_CENTRE, _LINEAR_DEVIATION = -3.0, 2.0  # about those of speech's log STFT magnitudes
_LEAST_ATTENTION = 1e-6


class Targets(NamedTuple):
    mel: tf.Tensor  # [B, T, mels]
    linear: tf.Tensor  # log STFT magnitudes [B, T, bins]; None unless `needs_linear`
    id_lengths: tf.Tensor  # int32 [B]


def needs_linear(settings: TacotronSettings) -> bool:
    return settings.predicts_linear or settings.stft_weight > 0


def tacotron_counts(mel_lengths: tf.Tensor, reduction: int) -> dict[str, tf.Tensor]:
    counts = {"frames": mel_lengths, "steps": step_counts(mel_lengths, reduction), "clips": tf.ones_like(mel_lengths)}
    return {unit: tf.cast(tf.reduce_sum(count), tf.float32) for unit, count in counts.items()}


def tacotron_terms(model: Tacotron, forced: TeacherForcedOutputs, targets: Targets) -> dict[str, Term]:
    """Errors in mels are in corpus deviations."""
    settings, (prediction, decoders, divergence) = model.settings, forced
    lengths, first = prediction.lengths, decoders["decoder"]
    mask = tf.sequence_mask(lengths, tf.shape(targets.mel)[1])
    frames = masked(model.statistics(targets.mel), mask)

    def decoder_terms(outputs: DecoderOutputs, reduction: int) -> dict[str, Term]:
        steps = step_counts(lengths, reduction)
        terms = _spectrogram_terms(settings, "decoder", outputs.frames, frames, mask)
        # Every decoder's steps are counted as the first one's.
        return terms | _step_terms(settings, outputs, steps, targets.id_lengths, reduction / model.reduction)

    terms = decoder_terms(first, model.reduction)
    if prediction.linear is None:
        refined, wanted = model.statistics(prediction.mel), frames
    else:
        refined, wanted = ((x - _LINEAR_CENTRE) / _LINEAR_DEVIATION for x in (prediction.linear, targets.linear))
    terms |= _spectrogram_terms(settings, "postnet", masked(refined, mask), masked(wanted, mask), mask)

    if settings.stft_weight:
        # The logarithm keeps a few loud harmonics from being the whole loss, and an overshoot from overflowing.
        true = tf.math.softplus(masked(targets.linear, mask))
        implied = (spectrogram.mel_to_magnitudes(mel, model.audio) for mel in (prediction.decoder_mel, prediction.mel))
        errors = tf.add_n([tf.abs(tf.math.log1p(magnitudes) - true) for magnitudes in implied])
        terms["stft"] = Term(_frame_total(errors, mask), "frames", settings.stft_weight)
    if divergence is not None:
        terms["kl"] = Term(tf.reduce_sum(divergence) / model.audio.mel_bins, "frames", settings.kl_weight)

    steps = step_counts(lengths, model.reduction)
    step_mask = tf.sequence_mask(steps, tf.shape(first.alignment)[1])
    for name, reduction in (("reverse", model.reduction), ("coarse", settings.coarse_reduction)):
        if (second := decoders.get(f"{name}_decoder")) is None:
            continue
        for term_name, term in decoder_terms(second, reduction).items():
            terms[f"{name}_{term_name}"] = term._replace(weight=term.weight * settings.second_weight)
        nearest = tf.range(tf.shape(first.alignment)[1]) * model.reduction // reduction
        apart = masked(tf.abs(first.alignment - tf.gather(second.alignment, nearest, axis=1)), step_mask)
        terms[f"{name}_alignment_consistency"] = Term(tf.reduce_sum(apart), "steps", settings.alignment_consistency)
        if name == "reverse":
            apart = tf.abs(first.frames - second.frames)
            terms["reverse_frame_consistency"] = Term(_frame_total(apart, mask), "frames", settings.frame_consistency)

    score = alignment_score(masked(first.alignment, step_mask), steps, targets.id_lengths)
    return terms | {"alignment_score": Term(tf.reduce_sum(score), "clips", 0.0)}


def _frame_total(values: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
    """The sum of each unpadded frame's mean, of [B, T, C]."""
    return tf.reduce_sum(masked(values, mask)) / values.shape[-1]


def _spectrogram_terms(
    settings: TacotronSettings, stage: str, ours: tf.Tensor, theirs: tf.Tensor, mask: tf.Tensor
) -> dict[str, Term]:
    return {
        f"{stage}_{name}": Term(_frame_total(distance(ours, theirs), mask), "frames", weight)
        for name, distance in DISTANCES.items()
        if (weight := getattr(settings, f"{stage}_{name}"))
    }


def _step_terms(
    settings: TacotronSettings, outputs: DecoderOutputs, steps: tf.Tensor, symbols: tf.Tensor, step_size: float
) -> dict[str, Term]:
    """The terms of the stop token and of attention."""
    count = tf.shape(outputs.stop_logits)[1]
    sizes = step_size * tf.sequence_mask(steps, count, tf.float32)
    labels = tf.one_hot(steps - 1, count)
    stop = tf.nn.weighted_cross_entropy_with_logits(labels, outputs.stop_logits, settings.stop_positive_weight)
    astray = outputs.alignment * _off_diagonal(outputs.alignment, steps, symbols, settings.guided_sigma)
    terms = {
        "stop": Term(tf.reduce_sum(stop * sizes), "steps", settings.stop_weight),
        "guided_attention": Term(tf.reduce_sum(astray * sizes[:, :, None]), "steps", settings.guided_weight),
    }
    if outputs.path is not None:
        surprise = -outputs.path * tf.math.log(outputs.alignment + _LEAST_ATTENTION)
        terms["aligner"] = Term(tf.reduce_sum(surprise * sizes[:, :, None]), "steps", settings.aligner_weight)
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
