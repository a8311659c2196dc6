"""One invertible step: a 1x1 convolution, then an affine coupling."""

from collections.abc import Callable

import keras
import tensorflow as tf

from tf_tts.models.layers import Conv, Dense, Module, like, project
from tf_tts.models.waveglow.settings import WaveGlowSettings

Network = Callable[[tf.Tensor, tf.Tensor], tf.Tensor]  # `Flow.network`, or a faster equal


class GatedLayer(Module):
    def __init__(self, index: int, settings: WaveGlowSettings, conditioning: int) -> None:
        super().__init__(f"layer_{index}")
        width = settings.channels
        self.dilated = Conv("dilated", width, 2 * width, settings.conv_width, dilation=2**index, weight_norm=True)
        self.condition = Conv("condition", conditioning, 2 * width, 1, weight_norm=True)
        self.skip = Conv("skip", width, width, 1, weight_norm=True)
        is_last = index == settings.layers - 1
        self.residual = None if is_last else Conv("residual", width, width, 1, weight_norm=True)

    def call(self, x: tf.Tensor, conditioning: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Gives the next layer's input and this one's skip output, both [B, G, channels] like `x`."""
        signal, gate = tf.split(self.dilated(x) + self.condition(conditioning), 2, axis=-1)
        gated = tf.tanh(signal) * tf.sigmoid(gate)
        return x if self.residual is None else x + self.residual(gated), self.skip(gated)


class Flow(Module):
    """Signals are float32 [B, G, flow channels]; the network inside works in the conditioning's type."""

    def __init__(self, index: int, settings: WaveGlowSettings, conditioning: int, *, network: bool = True) -> None:
        super().__init__(f"flow_{index}")
        channels = settings.flow_channels(index)
        self.halves, self.max_log_scale = [channels // 2, channels - channels // 2], settings.max_log_scale
        self.order = -1 if settings.alternate_halves and index % 2 else 1  # of the kept half and the changed one
        self.mixing = self.weight("mixing", [channels, channels], keras.initializers.Orthogonal())
        if not network:
            return
        self.start = Conv("start", self.halves[0], settings.channels, 1, weight_norm=True)
        self.gated_layers = [GatedLayer(layer, settings, conditioning) for layer in range(settings.layers)]
        # From zero, every coupling starts as the identity.
        self.end = Dense("end", settings.channels, 2 * self.halves[1], zero=True)

    def forward(self, x: tf.Tensor, conditioning: tf.Tensor, network: Network) -> tuple[tf.Tensor, tf.Tensor]:
        """Towards the latent. Also returns the coupling's log-scales."""
        kept, changed = self._split(project(x, tf.convert_to_tensor(self.mixing)))
        shift, log_scale = self._coupling(network(like(kept, conditioning), conditioning))
        return tf.concat([kept, changed * tf.exp(log_scale) + shift][:: self.order], axis=-1), log_scale

    def invert(self, z: tf.Tensor, conditioning: tf.Tensor, network: Network) -> tf.Tensor:
        kept, changed = self._split(z)
        shift, log_scale = self._coupling(network(like(kept, conditioning), conditioning))
        x = tf.concat([kept, (changed - shift) * tf.exp(-log_scale)][:: self.order], axis=-1)
        return project(x, tf.linalg.inv(self.mixing))

    def _split(self, x: tf.Tensor) -> list[tf.Tensor]:
        return tf.split(x, self.halves[:: self.order], axis=-1)[:: self.order]

    def network(self, kept: tf.Tensor, conditioning: tf.Tensor) -> tf.Tensor:
        """From the kept half to the other's shifts and log-scales, side by side."""
        x, skips = self.start(kept), 0
        for layer in self.gated_layers:
            x, skip = layer(x, conditioning)
            skips += skip
        return self.end(skips)

    def _coupling(self, outputs: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        shift, log_scale = tf.split(tf.cast(outputs, tf.float32), 2, axis=-1)
        if self.max_log_scale:
            log_scale = self.max_log_scale * tf.tanh(log_scale / self.max_log_scale)
        return shift, log_scale
