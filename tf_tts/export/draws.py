"""A vocoder's random input inside a SavedModel. A test holds it equal to `runtime.draws`."""

import math

import tensorflow as tf

from tf_tts.audio.griffin_lim import random_phase
from tf_tts.backends.tensorflow.tracing import Tensors
from tf_tts.backends.tensorflow.vocoders import VocoderGraph
from tf_tts.models.mode import site_seed
from tf_tts.runtime.draws import VOCODER


def random_inputs(vocoder: VocoderGraph, frames: tf.Tensor, seed: tf.Tensor, sigma: tf.Tensor) -> Tensors:
    key, spec, hop = site_seed(tf.stack([tf.cast(seed, tf.int64), 0]), VOCODER), vocoder.spec, vocoder.audio.hop_size
    if spec.draws == "phase":
        return {"phase": random_phase(frames, vocoder.audio, key)}
    if spec.draws == "noise":
        # Each frame starts on a Philox counter of its own, and a counter gives four draws.
        noise = tf.random.stateless_normal([frames, 4 * math.ceil(hop / 4)], key, alg="philox")[:, :hop]
        return {"noise": tf.reshape(noise, [-1]) * (1.0 if spec.sigma is None else sigma)}
    return {}
