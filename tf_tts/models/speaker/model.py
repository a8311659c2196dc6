"""The speaker encoder, and the losses that it learns by."""

import keras
import tensorflow as tf

from tf_tts.models.layers import Dense, Module, Standardizer
from tf_tts.models.mode import Mode
from tf_tts.models.speaker.networks import LstmNetwork, ResNet
from tf_tts.packs.card import ModelCard

_FIRST_SCALE = 10.0  # of cosines. The papers also add a bias, which a softmax ignores.


class SpeakerEncoder(Module):
    def __init__(self, card: ModelCard) -> None:
        super().__init__("speaker_encoder")
        settings, audio, classes = card.settings, card.audio, len(card.speakers.names)
        self.settings, self.audio = settings, audio
        self.statistics = Standardizer(audio.mel_bins)
        self.network = (ResNet if settings.network == "resnet" else LstmNetwork)(settings, audio.mel_bins)
        self.scale = self.weight("scale", [], keras.initializers.Constant(_FIRST_SCALE))
        classify = settings.loss == "softmaxproto"
        self.classifier = Dense("classifier", settings.embedding_dim, classes) if classify else None

    def call(self, mel: tf.Tensor, *, mode: Mode) -> tf.Tensor:
        """Crops [B, crop_frames, mels] to float32 unit vectors [B, embedding_dim]."""
        vectors = self.network(tf.cast(self.normalize(mel), mode.dtype), mode=mode)
        return tf.math.l2_normalize(tf.cast(vectors, tf.float32), axis=-1)

    def normalize(self, mel: tf.Tensor) -> tf.Tensor:
        mel = tf.ensure_shape(mel, [None, self.settings.crop_frames, self.audio.mel_bins])
        if self.settings.instance_norm:
            mean, variance = tf.nn.moments(mel, axes=[1], keepdims=True)
            return (mel - mean) * tf.math.rsqrt(variance + 1e-5)
        return self.statistics(mel - tf.reduce_mean(mel - self.statistics.mean, axis=[1, 2], keepdims=True))

    def losses(self, embeddings: tf.Tensor, classes: tf.Tensor) -> dict[str, tf.Tensor]:
        """Mean losses of a whole batch: embeddings [N * M, D], speaker by speaker, and their int32 classes."""
        grouped = tf.reshape(embeddings, [-1, self.settings.crops, embeddings.shape[-1]])
        scale = tf.maximum(self.scale, 1e-6)
        if self.settings.loss == "ge2e":
            return {"ge2e": _ge2e(grouped, scale)}
        # Each speaker's first crop must find the mean of that speaker's others.
        prototypes = tf.math.l2_normalize(tf.reduce_mean(grouped[:, 1:], axis=1), axis=-1)
        cosines = tf.matmul(grouped[:, 0], prototypes, transpose_b=True)
        losses = {"prototypical": _cross_entropy(scale * cosines, tf.eye(tf.shape(grouped)[0]))}
        if self.classifier is not None:
            logits = self.classifier(_FIRST_SCALE * embeddings)
            losses["softmax"] = _cross_entropy(logits, tf.one_hot(classes, logits.shape[-1]))
        return losses


def _cross_entropy(logits: tf.Tensor, labels: tf.Tensor) -> tf.Tensor:
    return -tf.reduce_mean(tf.reduce_sum(labels * tf.nn.log_softmax(logits), axis=-1))


def _ge2e(grouped: tf.Tensor, scale: tf.Tensor) -> tf.Tensor:
    """Every crop of [N, M, D] against every centroid, and against its own without itself (Wan et al., 2018)."""
    totals = tf.reduce_sum(grouped, axis=1)
    others = tf.einsum("nmd,kd->nmk", grouped, tf.math.l2_normalize(totals, axis=-1))
    own = tf.reduce_sum(grouped * tf.math.l2_normalize(totals[:, None] - grouped, axis=-1), axis=-1, keepdims=True)
    same = tf.eye(tf.shape(grouped)[0])[:, None]
    return _cross_entropy(scale * (same * own + (1 - same) * others), same)
