"""Symbols to durations, those to a pitch, and both to a mel. With no feedback, it cannot lose its place."""

import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import keras
import numpy as np
import tensorflow as tf

from tf_tts.audio import fundamental, harmonic_comb, noise_floor, smoothing, spectrogram
from tf_tts.audio.settings import AudioSettings
from tf_tts.models.aligner import STATES, Aligner, States, after_pause, sounds_among, states_of
from tf_tts.models.convnext import ConvNeXt
from tf_tts.models.duration.cloning import ReferenceSpeakers
from tf_tts.models.duration.intonation import Intonation
from tf_tts.models.duration.postfilter import postfilter
from tf_tts.models.duration.settings import DurationSettings
from tf_tts.models.duration.speakers import Speaker, SpeakerProfiles
from tf_tts.models.layers import Dense, Module, Standardizer, WarmStart, like, project, regroup
from tf_tts.models.mode import Mode
from tf_tts.models.speaker_offset import SpeakerOffset
from tf_tts.packs.card import ModelCard
from tf_tts.text import articulation

_PITCHES = np.linspace(np.log(fundamental.LOWEST_HZ), np.log(fundamental.HIGHEST_HZ), 192, dtype=np.float32)
PITCH_SPREAD = 0.2  # about the deviation of a speaker's log pitch
_LONGEST_SECONDS = 2.0  # of one state
_TIMING_FEATURES = 3


class Encoded(NamedTuple):
    vectors: tf.Tensor  # [B, S, encoder_dim], for the S states of a first pause and the symbols
    states: States
    log_frames: tf.Tensor  # [B, S]
    pause_logits: tf.Tensor  # [B, S]: whether a state that may pause does


class DecodedFrames(NamedTuple):
    mel: tf.Tensor  # [B, T, mels]
    voicing_logits: tf.Tensor  # [B, T]

    @property
    def voicing(self) -> tf.Tensor:
        """A frame that is likely to be voiced should sound wholly so."""
        return tf.sigmoid(2 * self.voicing_logits)


class _CorpusStatistics(Standardizer):
    """A warm start fits these anew, so a new speaker's timbre and pitch are there from the first step.

    It keeps the deviation, which is the scale that the decoder has learned to speak in.
    """

    def __init__(self, mel_bins: int) -> None:
        super().__init__(mel_bins, "corpus", WarmStart.NOTHING)
        self.log_hz = self.weight(
            "log_hz", [], keras.initializers.Constant(5.0), trainable=False, warm_start=WarmStart.NOTHING
        )
        self.noise = self.weight(
            "noise",
            [mel_bins],
            keras.initializers.Constant(noise_floor.NONE),
            trainable=False,
            warm_start=WarmStart.NOTHING,
        )


@functools.cache
def _combs(audio: AudioSettings) -> np.ndarray:
    """[pitches, mels]: the harmonic comb of each pitch."""
    centres = spectrogram.centres_hz(audio)
    combs = harmonic_comb.comb_mels(_PITCHES, audio)
    combs -= np.array([comb @ smoothing.along(centres, hz) for comb, hz in zip(combs, np.exp(_PITCHES), strict=True)])
    return (combs * np.interp(centres, [1600, 2200], [1, 0])).astype(np.float32)


def _cycled(dilations: list[int], count: int) -> list[int]:
    return list(itertools.islice(itertools.cycle(dilations), count))


def _speakers_of(card: ModelCard) -> SpeakerOffset | ReferenceSpeakers | None:
    speakers, settings = card.speakers, card.settings
    if settings.takes_reference:
        return ReferenceSpeakers(card, settings.encoder_dim + _TIMING_FEATURES)
    if speakers.names and settings.conditioning == "blocks" and not speakers.source:
        return SpeakerProfiles(speakers, settings.encoder_dim, card.audio.mel_bins)
    return SpeakerOffset(speakers, settings.encoder_dim) if speakers.names else None


class DurationModel(Module):
    def __init__(self, card: ModelCard) -> None:
        super().__init__("duration")
        assert card.text
        self.settings, self.audio = (settings := card.settings), card.audio
        self._sounds = sounds_among(card.text.symbols)
        width, mels = settings.encoder_dim, card.audio.mel_bins
        self.statistics = _CorpusStatistics(mels)
        self.aligner = Aligner(len(self._sounds), card.audio)
        size = card.speakers.size if settings.conditioning == "blocks" else 0
        self.encoder = _Encoder(card.text.symbols, settings, size)
        self.speakers = _speakers_of(card)
        self.timing = ConvNeXt("timing", width, 3, [1], settings.dropout, size)
        self.timing_output = Dense("timing_output", width, 2 * STATES, zero=True)
        self.halves = Dense("halves", width, STATES * width)
        self.pitch_input = Dense("pitch_input", width + _TIMING_FEATURES, settings.pitch_dim)
        self.pitch = ConvNeXt("pitch", settings.pitch_dim, 5, [1, 2, 4], speaker_size=size)
        self.pitch_output = Dense("pitch_output", settings.pitch_dim, 1, zero=True)
        self.decoder_input = Dense("decoder_input", width + _TIMING_FEATURES + 1 + mels, settings.decoder_dim)
        dilations = _cycled([1, 2, 1], settings.decoder_blocks)
        size = settings.speaker_dim if settings.takes_reference else size
        self.decoder = ConvNeXt("decoder", settings.decoder_dim, 5, dilations, speaker_size=size)
        self.decoder_output = Dense("decoder_output", settings.decoder_dim, 2 * mels + 1, zero=True)
        self.text, self.intonation = card.text, Intonation(card.text, card.audio, settings.pitch_range)

    def speaker(self, vectors: tf.Tensor | None) -> Speaker:
        """From rows of the speakers' `vectors()`, or external ones: [B, size]."""
        if self.speakers is None or vectors is None:
            return Speaker()
        if isinstance(self.speakers, SpeakerProfiles):
            return self.speakers.split(vectors)
        if isinstance(self.speakers, ReferenceSpeakers):
            return self.speakers.split(vectors, self.statistics.log_hz)
        return Speaker(self.speakers.gain * vectors)

    def encode(self, ids: tf.Tensor, lengths: tf.Tensor, speaker: Speaker, mode: Mode) -> Encoded:
        """`ids` [B, N] of `lengths` [B]."""
        ids = after_pause(ids)
        present = tf.sequence_mask(lengths + 1, tf.shape(ids)[1])
        x = self.encoder.embed(ids, lengths, mode)
        if isinstance(self.speakers, SpeakerOffset):
            x += like(self.speakers.projection(speaker.vector), x)[:, None]
        x = self.encoder.network(x, present=present, speaker=speaker.vector, mode=mode)
        timing = regroup(
            tf.cast(self.timing_output(self.timing(x, present=present, speaker=speaker.vector, mode=mode)), tf.float32),
            2,
        )
        states = states_of(tf.gather(self._sounds, ids), present)
        log_frames = timing[:, :, 0] + (1.3 + speaker.log_stretch)
        return Encoded(regroup(self.halves(x), x.shape[2]), states, log_frames, timing[:, :, 1])

    def align(self, ids: tf.Tensor, encoded: Encoded, mel: tf.Tensor, lengths: tf.Tensor, mode: Mode) -> tf.Tensor:
        """Each state's frames in a recording, int32 [B, S]."""
        return self.aligner(after_pause(ids), encoded.states, mel, lengths, mode=mode)

    def durations(self, encoded: Encoded, stretch: tf.Tensor | float = 1.0) -> tf.Tensor:
        """Each state's predicted frames times `stretch` [B, S], as int32. The first pause lasts at least one."""
        longest = _LONGEST_SECONDS * self.audio.frames_per_second
        frames = tf.clip_by_value(stretch * tf.exp(encoded.log_frames), 1.0, longest)
        heard = encoded.states.sounding | encoded.states.pausing & (encoded.pause_logits > 0)
        # Rounding the running total keeps the pace exact.
        ends = tf.cast(tf.cumsum(tf.where(heard, frames, 0.0), axis=1) + 0.5, tf.int32)
        ends += tf.cast(tf.cumsum(tf.cast(encoded.states.pausing, tf.float32), axis=1) > 0, tf.int32)
        return ends - tf.pad(ends[:, :-1], [[0, 0], [1, 0]])

    def expand(self, encoded: Encoded, durations: tf.Tensor, frames: tf.Tensor) -> tf.Tensor:
        """A row for each of so many `frames`, [B, T, width]: its state's vector, and where in that state it lies."""
        ends = tf.cast(tf.cumsum(durations, axis=1), tf.float32)
        lengths = tf.cast(durations, tf.float32)
        times = tf.cast(tf.range(frames), tf.float32)[None, :, None] + 0.5
        inside = tf.cast((times > (ends - lengths)[:, None]) & (times < ends[:, None]), tf.float32)
        end, length = tf.split(inside @ tf.stack([ends, lengths], axis=2), 2, axis=2)
        left, length = tf.maximum(end - times, 0.0), tf.maximum(length, 1.0)
        timing = tf.concat([1 - 2 * left / length, tf.math.log(length) - 1.3, 2 * tf.exp(-left / 3)], axis=2)
        return tf.concat([like(inside, encoded.vectors) @ encoded.vectors, like(timing, encoded.vectors)], axis=2)

    def log_pitch(self, rows: tf.Tensor, present: tf.Tensor | None, speaker: Speaker, mode: Mode) -> tf.Tensor:
        """[B, T]."""
        output = self.pitch_output(
            self.pitch(self.pitch_input(rows), present=present, speaker=speaker.vector, mode=mode)
        )
        spread = PITCH_SPREAD * speaker.pitch_range
        return self.statistics.log_hz + speaker.log_hz + spread * tf.cast(output[:, :, 0], tf.float32)

    def decode(
        self, rows: tf.Tensor, log_hz: tf.Tensor, present: tf.Tensor | None, speaker: Speaker, mode: Mode
    ) -> DecodedFrames:
        """The decoder gives an envelope and how deep the harmonics are. Where they lie follows from the pitch."""
        mels, comb = self.audio.mel_bins, project(harmonic_comb.shares(log_hz, _PITCHES), _combs(self.audio))
        height = tf.expand_dims(log_hz - (self.statistics.log_hz + speaker.log_hz), 2) / PITCH_SPREAD
        x = self.decoder_input(tf.concat([rows, like(height, rows), like(comb / 2, rows)], axis=2))
        if isinstance(self.speakers, ReferenceSpeakers):
            x += self.speakers.decoder_input(rows, speaker)
        hidden = self.decoder(x, present=present, speaker=speaker.vector, mode=mode)
        output = tf.cast(self.decoder_output(hidden), tf.float32)
        envelope = self.statistics.undo(output[:, :, :mels]) + speaker.mel
        if isinstance(self.speakers, ReferenceSpeakers):
            envelope += self.speakers.envelope(hidden, speaker)
        return DecodedFrames(envelope + output[:, :, mels:-1] * comb, output[:, :, -1])

    def postfiltered(self, decoded: DecodedFrames, speaker: Speaker) -> tf.Tensor:
        """For speech, the natural log of the mel, [B, T, mels]."""
        settings, logs = self.settings, spectrogram.natural_log(decoded.mel, self.audio)
        usual = spectrogram.natural_log(self.statistics.mean + speaker.mel, self.audio)
        if settings.denoise_db:  # the decoder learns the recordings' room along with their speaker
            logs = noise_floor.subtract(logs, self.statistics.noise, settings.denoise_db)
        if settings.remove_rumble:
            logs = noise_floor.without_rumble(logs, decoded.voicing, self.audio)
        return postfilter(logs, usual, settings.sharpening, settings.expansion)


class _Encoder(Module):
    def __init__(self, symbols: Sequence[str], settings: DurationSettings, speaker_size: int) -> None:
        super().__init__("encoder")
        width, dilations = settings.encoder_dim, _cycled([1, 1, 2, 4, 8, 1], settings.encoder_blocks)
        self.embedding = self.symbol_embedding(len(symbols), width, deviation=0.5 if settings.articulation else 1.0)
        self._features, self.articulation = articulation.features(symbols), None
        if settings.articulation:
            initializer = keras.initializers.RandomNormal(stddev=0.4)
            self.articulation = self.weight("articulation", [articulation.FEATURES, width], initializer)
        self.place = Dense("place", 3, width)
        self.network = ConvNeXt("network", width, 5, dilations, settings.dropout, speaker_size)

    def embed(self, ids: tf.Tensor, lengths: tf.Tensor, mode: Mode) -> tf.Tensor:
        """With how near each symbol is to the sentence's ends, as pitch drifts down between them."""
        before = tf.cast(tf.range(tf.shape(ids)[1]), tf.float32) + tf.zeros_like(ids, tf.float32)
        after = tf.maximum(tf.cast(lengths, tf.float32)[:, None] - before, 0.0)
        place = tf.stack([tf.exp(-before / 20), tf.exp(-after / 20), before / (before + after + 1)], axis=2)
        table = (
            self.embedding
            if self.articulation is None
            else self.embedding + tf.matmul(self._features, self.articulation)
        )
        return tf.cast(tf.gather(table, ids) + self.place(4 * place - 2), mode.dtype)
