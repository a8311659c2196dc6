"""Every Tacotron: an encoder, a decoder and a postnet, each of the kind that its settings ask for."""

from typing import Any, NamedTuple

import keras
import tensorflow as tf

from tf_tts.audio import spectrogram
from tf_tts.audio.settings import AudioSettings
from tf_tts.models.layers import Module, Standardizer, masked
from tf_tts.models.mode import Mode, keep_factors
from tf_tts.models.recurrence import shaped_like
from tf_tts.models.tacotron.attention import within_window
from tf_tts.models.tacotron.cbhg import CbhgEncoder, CbhgPostnet
from tf_tts.models.tacotron.convolutions import ConvEncoder, ConvPostnet
from tf_tts.models.tacotron.decoder import Decoded, DecoderState, Keep, ResidualDecoder, StackedDecoder
from tf_tts.models.tacotron.latent import ClipLatent
from tf_tts.models.tacotron.second_decoders import (
    Attempt,
    Lesson,
    attempt,
    attempt_coarsely,
    attempt_reversed,
    step_counts,
    ungroup,
)
from tf_tts.models.tacotron.settings import Tacotron1Settings, Tacotron2Settings
from tf_tts.models.tacotron.speakers import SpeakerOffset, Speakers


class Prediction(NamedTuple):
    """S decoder steps make T = S * r frames. Spectrograms are unstandardised, and zero past `lengths`."""

    decoder_mel: tf.Tensor  # [B, T, mels]
    mel: tf.Tensor  # [B, T, mels], after the postnet
    linear: tf.Tensor | None  # log STFT magnitudes [B, T, bins], from a postnet that predicts them
    stop_logits: tf.Tensor  # [B, S]
    alignment: tf.Tensor  # [B, S, N]
    lengths: tf.Tensor  # int32 [B], in frames


class Rehearsal(NamedTuple):
    """All that the losses judge."""

    prediction: Prediction
    attempts: dict[str, Attempt]  # of each decoder, by its name
    divergence: tf.Tensor | None  # of the latent, [B]


class Tacotron(Module):
    def __init__(
        self,
        settings: Tacotron1Settings | Tacotron2Settings,
        symbols: int,
        audio: AudioSettings,
        speakers: Speakers | None = None,
    ) -> None:
        super().__init__("tacotron")
        self.settings, self.audio, mel_bins = settings, audio, audio.mel_bins
        self.statistics = Standardizer(mel_bins)
        kind: type[ResidualDecoder | StackedDecoder]
        if isinstance(settings, Tacotron1Settings):
            outputs = audio.fft_bins if settings.predicts_linear else mel_bins
            kind, parts = ResidualDecoder, (CbhgEncoder(settings, symbols), CbhgPostnet(settings, mel_bins, outputs))
        else:
            kind, parts = StackedDecoder, (ConvEncoder(settings, symbols), ConvPostnet(settings, mel_bins))
        self.encoder, self.postnet = parts
        self.decoder = kind("decoder", settings, mel_bins, settings.reduction)
        reverse, coarse = settings.reverse_decoder, settings.coarse_reduction
        self.reverse_decoder = kind("reverse_decoder", settings, mel_bins, settings.reduction) if reverse else None
        self.coarse_decoder = kind("coarse_decoder", settings, mel_bins, coarse) if coarse else None
        self.speakers = SpeakerOffset(speakers, settings.encoder_dim) if speakers and speakers.names else None
        self.latent = ClipLatent(settings, mel_bins) if settings.latent_dim else None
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
        speaker: tf.Tensor | None = None,
    ) -> Rehearsal:
        """Teacher forcing on ids [B, N] and mels [B, T, mels], where T is a multiple of r.

        A model with several speakers takes their vectors, [B, size] or [1, size].
        """
        frame_mask, reduction = tf.sequence_mask(mel_lengths, tf.shape(mel)[1]), self.reduction
        frames = masked(self.statistics(mel), frame_mask)
        encoded = self._encode(ids, tf.sequence_mask(id_lengths, tf.shape(ids)[1]), speaker, mode, tuned)
        divergence = None
        if self.latent is not None:
            offset, divergence = self.latent(frames, frame_mask, mode=mode)
            encoded += offset
        lesson = Lesson(frames, mel_lengths, encoded, id_lengths)
        passes = (
            (self.decoder, attempt, reduction),
            (self.reverse_decoder, attempt_reversed, reduction),
            (self.coarse_decoder, attempt_coarsely, self.settings.coarse_reduction),
        )
        attempts = {each.name: run(each, lesson, r, mode, tuned=tuned) for each, run, r in passes if each is not None}
        return Rehearsal(self._finish(attempts["decoder"], mel_lengths, mode, tuned), attempts, divergence)

    def generate(
        self,
        ids: tf.Tensor,
        id_lengths: tf.Tensor,
        max_frames: tf.Tensor,
        *,
        stop_threshold: tf.Tensor | float,
        prenet_dropout: tf.Tensor | float,
        seed: tf.Tensor | int,
        window: tf.Tensor | int = 0,
        speaker: tf.Tensor | None = None,
    ) -> tuple[Prediction, tf.Tensor]:
        """Free running, each row to its own stop or to its `max_frames` [B].

        Also returns which rows stopped by themselves, bool [B]. A row does not depend on the others.
        """
        mode, reduction, mel_bins = Mode(), self.reduction, self.audio.mel_bins
        mask = tf.sequence_mask(id_lengths, tf.shape(ids)[1])
        memory = self.decoder.attention.remember(self._encode(ids, mask, speaker, mode, tuned=False), mask)
        batch, max_steps = tf.shape(ids)[0], step_counts(max_frames, reduction)

        def running(time: tf.Tensor, stopped: tf.Tensor) -> tf.Tensor:
            return ~stopped & (time < max_steps)

        def body(
            time: tf.Tensor, stopped: tf.Tensor, steps: tf.Tensor, state: DecoderState, frame: tf.Tensor, stacks: Any
        ) -> tuple[Any, ...]:
            key = tf.stack([tf.cast(seed, tf.int64), tf.cast(time, tf.int64)])
            keep = keep_factors(key[None], "prenet", prenet_dropout, 1, 2 * self.settings.prenet_dim)[0]
            visible = within_window(memory, state.reader.attention, window)
            new_state, decoded = self.decoder.step(state, frame, visible, Keep(keep), reduction)
            live = running(time, stopped)
            # On a very short text the stop net fires at once, so it is heeded only in the text's second half.
            late = tf.argmax(decoded.alignment, axis=1, output_type=tf.int32) >= id_lengths // 2
            stops = live & late & (tf.sigmoid(decoded.stop_logits) > stop_threshold)
            carried = (stopped | stops, steps + tf.cast(live, tf.int32), new_state, decoded.frames[:, -mel_bins:])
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
                tf.zeros([batch, mel_bins]),
                [tf.TensorArray(tf.float32, 0, dynamic_size=True) for _ in Decoded._fields],
            ),
        )
        lengths = tf.minimum(steps * reduction, max_frames)
        decoded = ungroup(Decoded(*(stack.stack() for stack in stacks)), lengths, reduction, mel_bins)
        return self._finish(decoded, lengths, mode, tuned=False), stopped

    def _encode(self, ids: tf.Tensor, mask: tf.Tensor, speaker: tf.Tensor | None, mode: Mode, tuned: bool) -> tf.Tensor:
        encoded = self.encoder(ids, mask, mode=mode, tuned=tuned)
        return encoded if self.speakers is None else self.speakers(encoded, speaker)

    def _finish(self, decoded: Attempt, lengths: tf.Tensor, mode: Mode, tuned: bool) -> Prediction:
        """Through the postnet."""
        mask, rough = tf.sequence_mask(lengths, tf.shape(decoded.frames)[1]), self.statistics.undo(decoded.frames)
        refined = tf.cast(self.postnet(tf.cast(decoded.frames, mode.dtype), mask, mode=mode, tuned=tuned), tf.float32)
        if self.settings.predicts_linear:
            # It adds detail to the envelope that the mel implies, and so needs no statistics of its own.
            linear = masked(spectrogram.log_envelope(rough, self.audio) + refined, mask)
            mel = spectrogram.magnitudes_to_mel(tf.exp(linear), self.audio)
        else:
            linear, mel = None, self.statistics.undo(refined)
        return Prediction(masked(rough, mask), masked(mel, mask), linear, *decoded[1:], lengths)
