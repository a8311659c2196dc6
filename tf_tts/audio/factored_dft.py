"""The Fourier transform as two small matmuls (Cooley and Tukey, 1965), with a third of the work of one large one."""

import numpy as np
import tensorflow as tf

from tf_tts.audio.stft import Spectrum


class FactoredDft:
    """Its columns are not in order. Each is one of `bins`, conjugated where its `signs` is -1, and a few come twice."""

    def __init__(self, size: int) -> None:
        divisors = [count for count in range(1, size + 1) if not size % count]
        self._blocks = blocks = min(divisors, key=lambda count: abs(count - (size / 2) ** 0.5))
        self._width, self._groups = width, groups = size // blocks, blocks // 2 + 1
        # A group is the bins that leave one remainder by `blocks`. A real signal's other groups mirror these.
        wanted = np.arange(groups)[:, None] + blocks * np.arange(width)
        self.bins, self.signs = np.minimum(wanted, size - wanted).ravel(), np.where(2 * wanted > size, -1, 1).ravel()
        across = np.exp(-2j * np.pi * np.arange(groups)[:, None] * np.arange(blocks) / blocks)
        within = np.exp(-2j * np.pi * np.arange(width)[:, None] * wanted[:, None] / size)
        self._across = np.stack([across.real, across.imag], axis=1).reshape(-1, blocks).astype(np.float32)
        self._within = np.block([[within.real, within.imag], [-within.imag, within.real]]).astype(np.float32)
        self._shares = np.where(2 * np.arange(groups) % blocks, 2, 1).astype(np.float32)[:, None, None] / size

    def forward(self, frames: tf.Tensor) -> Spectrum:
        """From [frames, size]."""
        sums = tf.matmul(self._across[None], tf.reshape(frames, [-1, self._blocks, self._width]))
        by_group = tf.transpose(tf.reshape(sums, [-1, self._groups, 2 * self._width]), [1, 0, 2]) @ self._within
        parts = tf.transpose(tf.reshape(by_group, [self._groups, -1, 2, self._width]), [2, 1, 0, 3])
        both = tf.reshape(parts, [2, -1, len(self.bins)])
        return Spectrum(both[0], both[1])

    def backward(self, spectrum: Spectrum) -> tf.Tensor:
        """To [frames, size]. It is the real part of the inverse, so a bin that must be real need not be."""
        parts = tf.concat([tf.reshape(part, [-1, self._groups, self._width]) for part in spectrum], axis=2)
        sums = tf.transpose(tf.transpose(parts, [1, 0, 2]) @ (self._shares * self._within.swapaxes(1, 2)), [1, 0, 2])
        blocks = tf.matmul(self._across.T[None], tf.reshape(sums, [-1, 2 * self._groups, self._width]))
        return tf.reshape(blocks, [-1, self._blocks * self._width])
