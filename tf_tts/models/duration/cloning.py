"""Who speaks, for a duration model that is told by a reference clip.

Timing and intonation stay those of a good voice, at the speaker's pace and range. All that a speaker changes is a sum
with some weight, so any one clone is also a plain model, which can be trained further.
"""

from collections.abc import Mapping

import numpy as np
import tensorflow as tf

from tf_tts.models.aligner import STATES
from tf_tts.models.duration.analyser import CENTRE_HZ, Analyser, Profile
from tf_tts.models.duration.speakers import Speaker
from tf_tts.models.layers import Dense, Module, WarmStart, like
from tf_tts.packs.card import ModelCard
from tf_tts.packs.one_speaker import with_changes

ROOM_FEATURES = 2
_MIXTURES = 8  # of the sounds, by which the blocks see the whole profile
_USUAL_SPREAD, _RANGES = 0.17, (0.6, 1.5)  # of a log pitch, and how far a clone's follows its speaker's
# The pace of a reader who is as quick as the built-in voices, and how far a clone's durations follow its speaker's.
_USUAL_PACE, _STRETCHES = 10.2, (0.95, 1.2)


class ReferenceSpeakers(Module):
    """A speaker's vector is the encoder's embedding, their `Profile`, and then the room to speak in."""

    def __init__(self, card: ModelCard, row_width: int) -> None:
        super().__init__("speakers")
        assert card.text
        settings, self._mels = card.settings, card.audio.mel_bins
        self.analyser = Analyser(card.text.symbols, card.audio, settings.analyser_dim)
        sounds, features, size = self.analyser.sound_count, self.analyser.features, settings.speaker_dim
        self._sizes = [card.speakers.size, sounds * features, features, 2, 1, ROOM_FEATURES]
        self.dry_room = self.weight("dry_room", [ROOM_FEATURES], "zeros", trainable=False, warm_start=WarmStart.NOTHING)
        self.mixtures = self.weight("mixtures", [_MIXTURES, sounds], "glorot_uniform")
        self.from_embedding = Dense("from_embedding", card.speakers.size, size, bias=False, zero=True)
        self.from_profile = Dense("from_profile", (_MIXTURES + 1) * features, size, bias=False)
        self.from_numbers = Dense("from_numbers", 2 + ROOM_FEATURES, size)
        # Each frame takes its own mixture of the sounds: once as the decoder's input, and once to add to its output.
        self.input_sounds = Dense("input_sounds", row_width, sounds, bias=False)
        self.input_spectra = Dense("input_spectra", features, settings.decoder_dim, bias=False, zero=True)
        self.input_vector = Dense("input_vector", size, settings.decoder_dim, bias=False, zero=True)
        self.output_sounds = Dense("output_sounds", settings.decoder_dim, sounds, bias=False, zero=True)

    def vectors(self) -> tf.Tensor:
        """[1, size]: the one speaker who needs no reference, and is the average of all."""
        numbers = tf.concat([[0.0, _USUAL_SPREAD, _USUAL_PACE], self.dry_room], axis=0)
        return tf.pad(numbers, [[sum(self._sizes[:3]), 0]])[None]

    def flatten(self, profile: Profile, room: tf.Tensor | None = None) -> tf.Tensor:
        """What follows the embedding in a vector, [B, size]."""
        room = self.dry_room + tf.zeros_like(profile.pitch[:, :1]) if room is None else room
        return tf.concat([tf.reshape(profile.sounds, [-1, self._sizes[1]]), *profile[1:], room], axis=1)

    def split(self, vectors: tf.Tensor, usual_log_hz: tf.Tensor) -> Speaker:
        embedding, sounds, mean, pitch, pace, room = tf.split(vectors, self._sizes, axis=1)
        sounds = tf.reshape(sounds, [-1, self.analyser.sound_count, self.analyser.features])
        mixed = tf.reshape(tf.matmul(self.mixtures, sounds), [-1, _MIXTURES * self.analyser.features])
        vector = self.from_embedding(embedding) + self.from_profile(tf.concat([2 * mixed, mean / 2], axis=1))
        vector += self.from_numbers(tf.concat([(pitch - [0, _USUAL_SPREAD]) * [4, 10], room], axis=1))
        log_hz = pitch[:, :1] + (np.log(CENTRE_HZ) - usual_log_hz)
        pitch_range = tf.clip_by_value(pitch[:, 1:] / _USUAL_SPREAD, *_RANGES)
        log_stretch = tf.math.log(tf.clip_by_value(_USUAL_PACE / (pace + 1e-3), *_STRETCHES))
        return Speaker(vector, mean[:, None, : self._mels], log_hz, pitch_range, log_stretch, sounds)

    def _input_changes(self, speaker: Speaker) -> tuple[tf.Tensor, tf.Tensor]:
        """[B, sounds, decoder_dim] and [B, decoder_dim]."""
        return self.input_spectra(speaker.sounds), self.input_vector(speaker.vector)

    def decoder_input(self, rows: tf.Tensor, speaker: Speaker) -> tf.Tensor:
        """To add, [B, T, decoder_dim], for the encoded `rows` [B, T, row_width]."""
        by_sound, constant = (like(each, rows) for each in self._input_changes(speaker))
        return self.input_sounds(rows) / 4 @ by_sound + constant[:, None]

    def envelope(self, hidden: tf.Tensor, speaker: Speaker) -> tf.Tensor:
        """To add, [B, T, mels], for the decoder's last `hidden` [B, T, decoder_dim]."""
        assert speaker.sounds is not None
        return tf.cast(self.output_sounds(hidden), tf.float32) / 4 @ speaker.sounds[:, :, : self._mels]

    def one_speaker(self, weights: Mapping[str, np.ndarray], speaker: Speaker) -> dict[str, np.ndarray]:
        """From the whole model's `weights` to those of a plain one that says just what this `speaker` does."""
        assert speaker.vector is not None and speaker.sounds is not None
        by_sound, constant = (each[0].numpy() for each in self._input_changes(speaker))
        into, out_of = (weights[f"speakers/{end}_sounds/kernel"] / 4 for end in ("input", "output"))
        envelope = out_of @ speaker.sounds[0, :, : self._mels].numpy() / weights["corpus/deviation"]
        changes = {
            "decoder_input/kernel": np.pad(into @ by_sound, [(0, 1 + self._mels), (0, 0)]),
            "decoder_input/bias": constant,
            "decoder_output/kernel": np.pad(envelope, [(0, 0), (0, self._mels + 1)]),
            "corpus/mean": np.ravel(speaker.mel),
            "corpus/log_hz": np.ravel(speaker.log_hz)[0],
            "timing_output/bias": np.tile([np.ravel(speaker.log_stretch)[0], np.float32(0)], STATES),
        }
        wider = np.ravel(speaker.pitch_range)[0] - 1
        changes |= {name: wider * weights[name] for name in ("pitch_output/kernel", "pitch_output/bias")}
        return with_changes(weights, speaker.vector[0].numpy(), changes)
