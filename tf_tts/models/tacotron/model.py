"""Every Tacotron: an encoder, a decoder and a postnet, each of the kind that its settings ask for."""

from typing import NamedTuple

import keras
import tensorflow as tf

from tf_tts.audio import spectrogram
from tf_tts.models.layers import Module, Standardizer, masked
from tf_tts.models.mode import Mode
from tf_tts.models.speaker_offset import SpeakerOffset
from tf_tts.models.tacotron.aligner_path import PathAligner
from tf_tts.models.tacotron.attention import Memory
from tf_tts.models.tacotron.cbhg import CbhgEncoder, CbhgPostnet
from tf_tts.models.tacotron.convolutions import ConvEncoder, ConvPostnet
from tf_tts.models.tacotron.decoder import ResidualDecoder, StackedDecoder
from tf_tts.models.tacotron.latent import ClipLatent
from tf_tts.models.tacotron.second_decoders import (
    DecoderOutputs,
    DecoderTargets,
    force_coarse,
    force_forward,
    force_reversed,
)
from tf_tts.models.tacotron.settings import Tacotron1Settings
from tf_tts.models.tacotron.speakers import SpeakerMeanMel
from tf_tts.packs.card import ModelCard


class Prediction(NamedTuple):
    """S decoder steps make T = S * r frames. Spectrograms are unstandardised, and zero past `lengths`."""

    decoder_mel: tf.Tensor  # [B, T, mels]
    mel: tf.Tensor  # [B, T, mels], after the postnet
    linear: tf.Tensor | None  # log STFT magnitudes [B, T, bins], from a postnet that predicts them
    stop_logits: tf.Tensor  # [B, S]
    alignment: tf.Tensor  # [B, S, N]
    lengths: tf.Tensor  # int32 [B], in frames


class TeacherForcedOutputs(NamedTuple):
    """What the losses are computed from."""

    prediction: Prediction
    decoders: dict[str, DecoderOutputs]  # of each decoder, by its name
    divergence: tf.Tensor | None  # of the latent, [B]


class Tacotron(Module):
    def __init__(self, card: ModelCard) -> None:
        super().__init__("tacotron")
        assert card.text
        settings, audio, symbols, speakers = card.settings, card.audio, card.text.symbols, card.speakers
        self.settings, self.audio, mel_bins = settings, audio, audio.mel_bins
        self.symbols, self.statistics = symbols, Standardizer(mel_bins)
        kind: type[ResidualDecoder | StackedDecoder]
        if isinstance(settings, Tacotron1Settings):
            outputs = audio.fft_bins if settings.predicts_linear else mel_bins
            self.encoder, self.postnet = CbhgEncoder(settings, len(symbols)), CbhgPostnet(settings, mel_bins, outputs)
            kind = ResidualDecoder
        else:
            self.encoder, self.postnet = ConvEncoder(settings, len(symbols)), ConvPostnet(settings, mel_bins)
            kind = StackedDecoder
        self.decoder = kind("decoder", settings, mel_bins, settings.reduction)
        reverse, coarse = settings.reverse_decoder, settings.coarse_reduction
        self.reverse_decoder = kind("reverse_decoder", settings, mel_bins, settings.reduction) if reverse else None
        self.coarse_decoder = kind("coarse_decoder", settings, mel_bins, coarse) if coarse else None
        self.speakers = SpeakerOffset(speakers, settings.encoder_dim) if speakers.names else None
        self.speaker_mean = SpeakerMeanMel(speakers.size, mel_bins) if speakers.source else None
        self.latent = ClipLatent(settings, mel_bins) if settings.latent_dim else None
        self.aligner = PathAligner(symbols, audio) if settings.aligner_weight else None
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
    ) -> TeacherForcedOutputs:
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
        ends = None if self.aligner is None else self.aligner.ends(ids, id_lengths, mel, mel_lengths, mode)
        targets = DecoderTargets(frames, mel_lengths, encoded, id_lengths, self._speaker_mean(speaker), ends)
        decoders = {"decoder": force_forward(self.decoder, targets, reduction, mode, tuned=tuned)}
        if self.reverse_decoder is not None:
            decoders["reverse_decoder"] = force_reversed(self.reverse_decoder, targets, reduction, mode, tuned=tuned)
        if self.coarse_decoder is not None:
            coarse = self.settings.coarse_reduction
            decoders["coarse_decoder"] = force_coarse(self.coarse_decoder, targets, coarse, mode, tuned=tuned)
        prediction = self.finish(decoders["decoder"], mel_lengths, mode, tuned)
        return TeacherForcedOutputs(prediction, decoders, divergence)

    def make_memory(
        self, ids: tf.Tensor, id_lengths: tf.Tensor, speaker: tf.Tensor | None, padded_length: tf.Tensor | None = None
    ) -> Memory:
        """What a free-running decoder reads of ids [B, N], padded to `padded_length` symbols if that is given."""
        mask = tf.sequence_mask(id_lengths, tf.shape(ids)[1])
        encoded = self._encode(ids, mask, speaker, Mode(), tuned=False)
        if padded_length is not None:
            mask = tf.sequence_mask(id_lengths, padded_length)
            encoded = tf.pad(encoded, [[0, 0], [0, padded_length - tf.shape(ids)[1]], [0, 0]])
        return self.decoder.attention.make_memory(encoded, mask)._replace(speaker_mean=self._speaker_mean(speaker))

    def refine(
        self, frames: tf.Tensor, mask: tf.Tensor, mode: Mode | None = None, tuned: bool = False
    ) -> tuple[tf.Tensor, tf.Tensor | None]:
        """The postnet: standardised frames [B, T, mels] with a bool `mask` [B, T] to mels and any linear magnitudes."""
        mode = mode or Mode()
        refined = tf.cast(self.postnet(tf.cast(frames, mode.dtype), mask, mode=mode, tuned=tuned), tf.float32)
        if not self.settings.predicts_linear:
            return masked(self.statistics.undo(refined), mask), None
        # It adds detail to the envelope that the mel implies, and so needs no statistics of its own.
        linear = masked(spectrogram.log_envelope(self.statistics.undo(frames), self.audio) + refined, mask)
        return masked(spectrogram.magnitudes_to_mel(tf.exp(linear), self.audio), mask), linear

    def _encode(self, ids: tf.Tensor, mask: tf.Tensor, speaker: tf.Tensor | None, mode: Mode, tuned: bool) -> tf.Tensor:
        encoded = self.encoder(ids, mask, mode=mode, tuned=tuned)
        return encoded if self.speakers is None else self.speakers(encoded, speaker)

    def _speaker_mean(self, speaker: tf.Tensor | None) -> tuple[tf.Tensor, ...]:
        return () if self.speaker_mean is None else (self.statistics(self.speaker_mean(speaker)),)

    def finish(self, decoded: DecoderOutputs, lengths: tf.Tensor, mode: Mode, tuned: bool) -> Prediction:
        """A decoder's outputs, of `lengths` [B] frames, through the postnet."""
        mask = tf.sequence_mask(lengths, tf.shape(decoded.frames)[1])
        decoder_mel = masked(self.statistics.undo(decoded.frames), mask)
        mel, linear = self.refine(decoded.frames, mask, mode, tuned)
        return Prediction(decoder_mel, mel, linear, decoded.stop_logits, decoded.alignment, lengths)
