"""The duration model's encoder and decoder, for one sentence at a time."""

import numpy as np
import tensorflow as tf

from tf_tts.audio import fundamental
from tf_tts.backends.tensorflow.acoustic import AcousticGraph
from tf_tts.backends.tensorflow.portable import Portable, Subgraph
from tf_tts.backends.tensorflow.tracing import Tensors
from tf_tts.data.pipeline import Batch
from tf_tts.models.aligner import symbol_ends
from tf_tts.models.duration.losses import Recordings, teacher_force
from tf_tts.models.duration.model import DecodedFrames, DurationModel
from tf_tts.models.mode import Mode
from tf_tts.runtime.duration import DurationBased, alignment_of
from tf_tts.runtime.frames import PITCH_CHANNELS, Arrays, Frames


class DurationGraph(AcousticGraph):
    def __init__(self, model: DurationModel) -> None:
        super().__init__(model)
        self.batch_spec["pitch"] = tf.TensorSpec([None, None, PITCH_CHANNELS])

    def acoustic(self, *, jit: bool) -> DurationBased:
        return DurationBased(self.portable().functions(), self.model.reach, self.audio)

    def portable(self) -> Portable:
        rows = {"rows": tf.TensorSpec([None, self.model.pitch_input.kernel.shape[0]])}
        parts = {
            "encoder": Subgraph(self.encode, self.encoder_inputs, True),
            "decoder": Subgraph(self.decode, rows, True),
        }
        return Portable("duration", parts, {"reach": self.model.reach})

    def encode(self, inputs: Tensors) -> Tensors:
        ids, speaker = inputs["ids"], inputs["speaker"][None] if self.speaker_size else None
        encoded = self.model.encode(ids[None], tf.shape(ids), speaker, Mode())
        durations = self.model.durations(encoded)
        ends = symbol_ends(durations)[0]
        return {"rows": self.model.expand(encoded, durations, ends[-1])[0], "ends": ends}

    def decode(self, inputs: Tensors) -> Tensors:
        rows = inputs["rows"][None]
        log_hz = self.model.log_pitch(rows, None, Mode())
        decoded = self.model.without_noise(self.model.decode(rows, log_hz, None, Mode()))
        return {"frames": tf.concat(list(_fields(decoded, tf.exp(log_hz)).values()), axis=2)[0]}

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


def _fields(decoded: DecodedFrames, hz: tf.Tensor) -> Tensors:
    # A frame that is likely to be voiced should sound wholly so.
    return {"mel": decoded.mel, "pitch": tf.stack([hz, tf.sigmoid(2 * decoded.voicing_logits)], axis=2)}
