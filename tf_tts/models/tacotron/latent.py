"""A variational latent for each clip's prosody and recording conditions."""

import tensorflow as tf

from tf_tts.models.layers import Dense, Module, like, masked
from tf_tts.models.mode import Mode
from tf_tts.models.tacotron.settings import TacotronSettings

_LEAST_SPREAD = 1e-4


class ClipLatent(Module):
    """Its projection is added to the encoded text. Synthesis takes the prior's mean, which adds nothing."""

    def __init__(self, settings: TacotronSettings, mel_bins: int) -> None:
        super().__init__("latent")
        width, self.size = settings.encoder_dim, settings.latent_dim
        self.hidden = [Dense(f"hidden_{index}", inputs, width) for index, inputs in enumerate((mel_bins, width))]
        self.posterior = Dense("posterior", width, 2 * self.size)
        self.projection = Dense("projection", self.size, width, bias=False)

    def call(self, frames: tf.Tensor, mask: tf.Tensor, *, mode: Mode) -> tuple[tf.Tensor, tf.Tensor]:
        """From standardised frames [B, T, mels] to an offset [B, 1, encoder_dim] and the KL divergence [B]."""
        x = tf.cast(frames, mode.dtype)
        for layer in self.hidden:
            x = tf.nn.elu(layer(x))
        count = tf.reduce_sum(tf.cast(mask, tf.float32), axis=1, keepdims=True)
        pooled = tf.reduce_sum(tf.cast(masked(x, mask), tf.float32), axis=1) / count
        mean, spread = tf.split(self.posterior(pooled), 2, axis=-1)
        spread = tf.nn.softplus(spread) + _LEAST_SPREAD
        divergence = tf.reduce_sum((tf.square(mean) + tf.square(spread) - 1) / 2 - tf.math.log(spread), axis=-1)
        return like(self.projection(mean + spread * mode.noise("latent", self.size)), x)[:, None], divergence
