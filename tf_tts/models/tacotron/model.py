"""Tacotron 2."""

from typing import Any, NamedTuple

import keras
import tensorflow as tf

from tf_tts.models.layers import Module, Standardizer, masked
from tf_tts.models.mode import Mode, keep_factors
from tf_tts.models.recurrence import shaped_like
from tf_tts.models.tacotron.attention import Memory
from tf_tts.models.tacotron.convolutions import Encoder, Postnet
from tf_tts.models.tacotron.decoder import Decoded, Decoder, DecoderState, Keep
from tf_tts.models.tacotron.settings import TacotronSettings
from tf_tts.models.tacotron.teacher_forcing import force_plainly, force_tuned


class Prediction(NamedTuple):
    """S decoder steps make T = S * r frames. Mels are unstandardised, and zero past `lengths`."""

    decoder_mel: tf.Tensor  # [B, T, mels]
    mel: tf.Tensor  # [B, T, mels], after the postnet
    stop_logits: tf.Tensor  # [B, S]
    alignment: tf.Tensor  # [B, S, N]
    lengths: tf.Tensor  # int32 [B], in frames


class Tacotron2(Module):
    def __init__(self, settings: TacotronSettings, symbols: int, mel_bins: int) -> None:
        super().__init__("tacotron2")
        self.settings, self.mel_bins = settings, mel_bins
        self.statistics = Standardizer(mel_bins)
        self.encoder = Encoder(settings, symbols)
        self.decoder = Decoder(settings, mel_bins)
        self.postnet = Postnet(settings, mel_bins)
        # Training may lower r in stages, and weights only work at the r that they last trained with.
        initial = keras.initializers.Constant(settings.reduction)
        self.trained_reduction = self.weight("reduction", [], initial, trainable=False)

    @property
    def reduction(self) -> int:
        """The r in use. A traced function keeps the value that it was traced with."""
        with tf.init_scope():
            return int(self.trained_reduction.numpy())

    def call(
        self,
        ids: tf.Tensor,
        id_lengths: tf.Tensor,
        mel: tf.Tensor,
        mel_lengths: tf.Tensor,
        *,
        mode: Mode,
        tuned: bool = True,
    ) -> Prediction:
        """Teacher forcing on ids [B, N] and mels [B, T, mels], where T is a multiple of r."""
        settings, reduction = self.settings, self.reduction
        memory = self._encode(ids, id_lengths, mode, tuned)
        frames = masked(self.statistics(mel), tf.sequence_mask(mel_lengths, tf.shape(mel)[1]))
        fed = tf.pad(frames[:, reduction - 1 :: reduction], [[0, 0], [1, 0], [0, 0]])[:, :-1]
        steps = tf.shape(fed)[1]
        keep = (
            mode.keep("prenet", settings.prenet_dropout, steps, 2 * settings.prenet_dim),
            mode.keep("attention_lstm", settings.decoder_dropout, steps, settings.decoder_dim),
            mode.keep("decoder_lstm", settings.decoder_dropout, steps, settings.decoder_dim),
        )
        force = force_tuned if tuned else force_plainly
        fed = _swap_batch_and_time(tf.cast(fed, mode.dtype))
        decoded = force(self.decoder, fed, memory, Keep(*map(_swap_batch_and_time, keep)), reduction)
        return self._finish(decoded, mel_lengths, mode)

    def generate(
        self,
        ids: tf.Tensor,
        id_lengths: tf.Tensor,
        max_frames: tf.Tensor,
        *,
        stop_threshold: tf.Tensor | float,
        prenet_dropout: tf.Tensor | float,
        seed: tf.Tensor | int,
    ) -> tuple[Prediction, tf.Tensor]:
        """Free running, each row to its own stop or to its `max_frames` [B].

        Also returns which rows stopped by themselves, bool [B]. A row does not depend on the others.
        """
        mode, reduction = Mode(), self.reduction
        memory = self._encode(ids, id_lengths, mode, tuned=False)
        batch, max_steps = tf.shape(ids)[0], (max_frames + reduction - 1) // reduction

        def running(time: tf.Tensor, stopped: tf.Tensor) -> tf.Tensor:
            return ~stopped & (time < max_steps)

        def body(
            time: tf.Tensor, stopped: tf.Tensor, steps: tf.Tensor, state: DecoderState, frame: tf.Tensor, stacks: Any
        ) -> tuple[Any, ...]:
            key = tf.stack([tf.cast(seed, tf.int64), tf.cast(time, tf.int64)])
            keep = keep_factors(key[None], "prenet", prenet_dropout, 1, 2 * self.settings.prenet_dim)[0]
            new_state, decoded = self.decoder.step(state, frame, memory, Keep(keep), reduction)
            live = running(time, stopped)
            # On a very short text the stop net fires at once, so it is heeded only in the text's second half.
            late = tf.argmax(decoded.alignment, axis=1, output_type=tf.int32) >= id_lengths // 2
            stops = live & late & (tf.sigmoid(decoded.stop_logits) > stop_threshold)
            carried = (stopped | stops, steps + tf.cast(live, tf.int32), new_state, decoded.frames[:, -self.mel_bins :])
            stacks = [stack.write(time, value) for stack, value in zip(stacks, decoded, strict=True)]
            return time + 1, *shaped_like(carried, (stopped, steps, state, frame)), stacks

        _, stopped, steps, _, _, stacks = tf.while_loop(
            lambda time, stopped, *_: tf.equal(time, 0) | tf.reduce_any(running(time, stopped)),
            body,
            (
                0,
                tf.zeros([batch], tf.bool),
                tf.zeros([batch], tf.int32),
                self.decoder.initial_state(memory),
                tf.zeros([batch, self.mel_bins]),
                [tf.TensorArray(tf.float32, 0, dynamic_size=True) for _ in Decoded._fields],
            ),
        )
        decoded = Decoded(*(stack.stack() for stack in stacks))
        return self._finish(decoded, tf.minimum(steps * reduction, max_frames), mode), stopped

    def _encode(self, ids: tf.Tensor, lengths: tf.Tensor, mode: Mode, tuned: bool) -> Memory:
        mask = tf.sequence_mask(lengths, tf.shape(ids)[1])
        return self.decoder.attention.remember(self.encoder(ids, mask, mode=mode, tuned=tuned), mask)

    def _finish(self, decoded: Decoded, lengths: tf.Tensor, mode: Mode) -> Prediction:
        """From time-major decoder outputs, through the postnet."""
        grouped, stop_logits, alignment = map(_swap_batch_and_time, decoded)
        frames = tf.reshape(grouped, [tf.shape(grouped)[0], tf.shape(grouped)[1] * self.reduction, self.mel_bins])
        mask = tf.sequence_mask(lengths, tf.shape(frames)[1])
        before, after = (masked(self.statistics.undo(x), mask) for x in (frames, self.postnet(frames, mask, mode=mode)))
        return Prediction(before, after, stop_logits, alignment, lengths)


def _swap_batch_and_time(x: tf.Tensor | None) -> tf.Tensor | None:
    return None if x is None else tf.transpose(x, [1, 0, *range(2, x.shape.rank)])
