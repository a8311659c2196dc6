"""Where the hidden Markov aligner says that attention should be.

Attention finds its place only once the encoder and the decoder work, and those learn only once it has. The aligner
needs neither. Each step starts from the true place and is scored as it comes. As a loss alone, the path teaches mixture
attention only the pace, and a step that is corrected before it is scored learns to wait for that, and stalls.
"""

from collections.abc import Sequence

import tensorflow as tf

from tf_tts.audio.settings import AudioSettings
from tf_tts.models.aligner import Aligner, after_pause, sounds_among, states_of, symbol_ends
from tf_tts.models.mode import Mode


class PathAligner(Aligner):
    def __init__(self, symbols: Sequence[str], audio: AudioSettings) -> None:
        super().__init__(len(symbols), audio)
        self._sounds = sounds_among(symbols)

    def ends(
        self, ids: tf.Tensor, id_lengths: tf.Tensor, mel: tf.Tensor, mel_lengths: tf.Tensor, mode: Mode
    ) -> tf.Tensor:
        """The frame at which each symbol ends, float32 [B, N]."""
        ids = after_pause(ids)
        states = states_of(tf.gather(self._sounds, ids), tf.sequence_mask(id_lengths + 1, tf.shape(ids)[1]))
        ends = tf.cast(symbol_ends(self(ids, states, mel, mel_lengths, mode=mode)), tf.float32)
        # Spaces and marks take no frames, and attention cannot leap, so each symbol gives its neighbours a quarter.
        return (ends[:, :-1] + 2 * ends[:, 1:] + tf.concat([ends[:, 2:], ends[:, -1:]], axis=1)) / 4


def reversed_ends(ends: tf.Tensor, id_lengths: tf.Tensor, mel_lengths: tf.Tensor) -> tf.Tensor:
    """Those of the same symbols, [B, N], once the text and the frames both run backwards."""
    starts = tf.pad(ends[:, :-1], [[0, 0], [1, 0]])
    return tf.cast(mel_lengths, tf.float32)[:, None] - tf.reverse_sequence(starts, id_lengths, 1, 0)


def path_of(ends: tf.Tensor, id_lengths: tf.Tensor, frames: tf.Tensor, reduction: int) -> tf.Tensor:
    """Each symbol's share of each decoder step, [B, frames / r, N]. Past a clip's end, its last symbol has all."""
    starts = tf.cast(tf.range(0, frames, reduction), tf.float32)[:, None]
    covered = tf.clip_by_value((ends[:, None] - starts) / reduction, 0.0, 1.0)
    covered = tf.where(tf.sequence_mask(id_lengths - 1, tf.shape(ends)[1])[:, None], covered, 1.0)
    return covered - tf.pad(covered[:, :, :-1], [[0, 0], [0, 0], [1, 0]])
