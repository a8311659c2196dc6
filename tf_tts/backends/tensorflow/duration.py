"""The duration model's encoder and decoder, for one sentence at a time."""

import numpy as np
import tensorflow as tf

from tf_tts.audio import fundamental, spectrogram
from tf_tts.audio.distortion import DECIBELS_A_NEPER
from tf_tts.backends.tensorflow.acoustic import AcousticGraph
from tf_tts.backends.tensorflow.portable import Portable, Subgraph
from tf_tts.backends.tensorflow.tracing import Tensors
from tf_tts.data.pipeline import Batch
from tf_tts.models.aligner import STATES, after_pause, by_state, symbol_ends
from tf_tts.models.duration.analyser import reference_audio
from tf_tts.models.duration.intonation import EMPHASIS_STRETCH, Contour
from tf_tts.models.duration.losses import Recordings, teacher_force
from tf_tts.models.duration.model import DecodedFrames, DurationModel
from tf_tts.models.duration.speakers import Speaker
from tf_tts.models.mode import Mode
from tf_tts.runtime.duration import DurationBased, alignment_of
from tf_tts.runtime.frames import PITCH_CHANNELS, Arrays, Frames
from tf_tts.text.questions import QuestionMarks


class DurationGraph(AcousticGraph):
    def __init__(self, model: DurationModel) -> None:
        super().__init__(model)
        self.batch_spec["pitch"] = tf.TensorSpec([None, None, PITCH_CHANNELS])
        self.questions = QuestionMarks(model.text)
        if model.settings.takes_reference:
            self.analyser = Subgraph(self.analyse, {"waveform": tf.TensorSpec([None])})

    def acoustic(self, *, jit: bool) -> DurationBased:
        return DurationBased(self.portable().functions(), self.model.decoder.reach, self.audio, self.questions)

    def portable(self) -> Portable:
        cues = {"emphasis": tf.TensorSpec([None]), "unfinished": tf.TensorSpec([])}
        # The encoder's rows, and then each frame's `Contour`.
        rows = {"rows": tf.TensorSpec([None, self.model.pitch_input.kernel.shape[0] + len(Contour._fields)])}
        speaker = {name: spec for name, spec in self.encoder_inputs.items() if name == "speaker"}
        parts = {
            "encoder": Subgraph(self.encode, self.encoder_inputs | cues, True),
            "decoder": Subgraph(self.decode, rows | speaker, True),
        }
        parts |= {"analyser": self.analyser} if self.analyser else {}
        return Portable("duration", parts, {"reach": self.model.decoder.reach, "takes_cues": True})

    def _speaker(self, inputs: Tensors) -> Speaker:
        return self.model.speaker(inputs["speaker"][None] if self.speaker_size else None)

    def analyse(self, inputs: Tensors) -> Tensors:
        """From a `waveform` at the encoder's rate to its `profile`. And each step's `sounds`."""
        speakers, audio = self.model.speakers, reference_audio(self.audio)
        mel = spectrogram.log_mel(tf.pad(inputs["waveform"], [[0, audio.fft_size]]), audio)
        profile, steps = speakers.analyser.profile(mel[None], None, Mode())
        return {"profile": speakers.flatten(profile)[0], "sounds": tf.nn.softmax(steps.sounds[0])}

    def encode(self, inputs: Tensors) -> Tensors:
        model, ids, speaker = self.model, inputs["ids"][None], self._speaker(inputs)
        encoded, emphasis = model.encode(ids, tf.shape(ids)[1:], speaker, Mode()), after_pause(inputs["emphasis"][None])
        durations = model.durations(encoded, 1 + EMPHASIS_STRETCH * by_state([emphasis] * STATES))
        ends = symbol_ends(durations)[0]
        rows = model.expand(encoded, durations, ends[-1])
        log_hz = model.log_pitch(rows, None, speaker, Mode())[0]
        contour = model.intonation(after_pause(ids)[0], ends, log_hz, emphasis[0], inputs["unfinished"])
        return {"rows": tf.concat([rows[0], tf.stack(contour, axis=1)], axis=1), "ends": ends}

    def decode(self, inputs: Tensors) -> Tensors:
        rows, count = inputs["rows"][None], len(Contour._fields)
        rows, (log_hz, decibels, least_voicing) = rows[:, :, :-count], tf.unstack(rows[:, :, -count:], axis=2)
        speaker = self._speaker(inputs)
        decoded = self.model.decode(rows, log_hz, None, speaker, Mode())
        logs = self.model.postfiltered(decoded, speaker) + tf.expand_dims(decibels, 2) / DECIBELS_A_NEPER
        decoded = decoded._replace(mel=spectrogram.from_natural_log(logs, self.audio))
        return {"frames": tf.concat(list(_fields(decoded, tf.exp(log_hz), least_voicing).values()), axis=2)[0]}

    def plain_frames(self, ids: tf.Tensor, speaker: tf.Tensor) -> tf.Tensor:
        """[T, mels + 2] for a whole sentence with no emphasis, as an export in one graph says it."""
        inputs = {
            "ids": ids,
            "speaker": speaker,
            "emphasis": tf.zeros_like(ids, tf.float32),
            "unfinished": tf.zeros([]),
        }
        return self.decode(inputs | self.encode(inputs))["frames"]

    def forcing_inputs(self, ids: np.ndarray, clip: Batch, speaker: np.ndarray) -> Arrays:
        pitch = np.stack(fundamental.track(clip["audio"].numpy(), self.audio), axis=1)
        return super().forcing_inputs(ids, clip, speaker) | {"pitch": pitch}

    def force_batch(self, batch: Batch) -> tuple[Tensors, tf.Tensor]:
        recordings = Recordings(*(batch[name] for name in Recordings._fields))
        forced = teacher_force(self.model, recordings, batch["speaker"], Mode())
        return _fields(forced.decoded, batch["pitch"][:, :, 0]), symbol_ends(forced.durations)

    def teacher_force(self, ids: np.ndarray, clip: Batch, speaker: np.ndarray) -> tuple[Frames, np.ndarray]:
        frames, ends = super().teacher_force(ids, clip, speaker)
        return frames, alignment_of(ends)


def _fields(decoded: DecodedFrames, hz: tf.Tensor, least_voicing: tf.Tensor | float = 0.0) -> Tensors:
    return {"mel": decoded.mel, "pitch": tf.stack([hz, tf.maximum(decoded.voicing, least_voicing)], axis=2)}
