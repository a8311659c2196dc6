"""The limit on a paper-size model's speed: this CPU's matmul rate, and the operations in each row's matmuls.

Only those that we run are counted. What Winograd's rewrite and folding spare us would flatter the share.
"""

import timeit

import numpy as np

from tf_tts.models.tacotron.settings import Tacotron2Settings
from tf_tts.models.waveglow.settings import WaveGlowSettings
from tools.bench import workload

_SIDE, _REPEATS, _MELS = 2048, 15, 80
_FORWARD, _WITH_GRADIENTS = 2, 6  # operations for each weight and row
SQUARE_OPERATIONS = 2 * _SIDE**3


def matmul() -> float:
    """The seconds for two large float32 squares, on all cores: the best of oneDNN's, XLA's and NumPy's."""
    import tensorflow as tf

    square = np.random.default_rng(0).standard_normal((_SIDE, _SIDE), np.float32)
    tensor, compiled = tf.constant(square), tf.function(tf.matmul, jit_compile=True)
    products = (lambda: tensor @ tensor, lambda: compiled(tensor, tensor), lambda: square @ square)
    return min(min(timeit.repeat(each, number=1, repeat=_REPEATS)) for each in products)


def _by_winograd(width: int, inputs: int, outputs: int) -> float:
    """Multiplications for each row of a convolution that makes four at once."""
    return (4 + width - 1) / 4 * inputs * outputs


def _tacotron_decoder(sizes: Tacotron2Settings) -> float:
    """Multiplications for each frame."""
    context, units, prenet = sizes.encoder_dim, sizes.decoder_dim, sizes.prenet_dim
    lstms = 4 * units * (prenet + context + units) + 4 * units * (context + 2 * units)
    attention = sizes.attention_dim * (units + workload.SYMBOLS * (2 * sizes.location_width + 1))
    return prenet * (_MELS + prenet) + lstms + attention + workload.SYMBOLS * context + (units + context) * (_MELS + 1)


def _tacotron(*, training: bool) -> float:
    """Multiplications for each clip."""
    sizes = Tacotron2Settings()
    width, encoder, postnet = sizes.conv_width, sizes.encoder_dim, sizes.postnet_dim
    taps = _by_winograd(width, 1, 1) if training else width
    symbol = encoder * (sizes.encoder_layers * taps * encoder + 6 * encoder + sizes.attention_dim)
    frame = _tacotron_decoder(sizes) + taps * postnet * (2 * _MELS + (sizes.postnet_layers - 2) * postnet)
    return workload.SYMBOLS * symbol + workload.FRAMES * frame


def _waveglow_frame() -> float:
    """Multiplications for each frame."""
    sizes = WaveGlowSettings()
    width, group = sizes.channels, sizes.group
    every_layer = sizes.upsample_channels * group * 2 * width + width * group
    later_layers = _by_winograd(sizes.conv_width, width, 2 * width) + width * width
    flow = sizes.layers * every_layer + (sizes.layers - 1) * later_layers
    return workload.HOP * (sizes.flows * flow / group + sizes.upsample_frames * _MELS * sizes.upsample_channels)


# By our case in our_cases.py. Recomputed activations are not counted again.
OPERATIONS = {
    "tacotron_training": _WITH_GRADIENTS * workload.BATCH * _tacotron(training=True),
    "tacotron_inference": _FORWARD * _tacotron(training=False),
    "waveglow_training": _WITH_GRADIENTS * workload.CROP_FRAMES * _waveglow_frame(),
    "waveglow_recomputing": _WITH_GRADIENTS * workload.CROP_FRAMES * _waveglow_frame(),
    "waveglow_batch": _WITH_GRADIENTS * workload.WAVEGLOW_BATCH * workload.CROP_FRAMES * _waveglow_frame(),
    "waveglow_inference": _FORWARD * workload.VOCODED_FRAMES * _waveglow_frame(),
}
