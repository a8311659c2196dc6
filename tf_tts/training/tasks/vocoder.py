"""What training any vocoder takes: crops of audio beside their mels, and resynthesised samples."""

import functools
from collections.abc import Iterator

import tensorflow as tf

from tf_tts.audio import spectrogram
from tf_tts.data.pipeline import Batch
from tf_tts.errors import UserError
from tf_tts.models.catalog import CATALOG
from tf_tts.runtime.frames import Frames
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.protocols import Vocoder
from tf_tts.runtime.vocoding import vocode_frames
from tf_tts.training.stages import Stage
from tf_tts.training.task import Sample, Task


class VocoderTask(Task):
    """An example is a `mel` [frames, mels] and its `signal` [frames * hop]."""

    def check_stage(self, stage: Stage) -> None:
        if stage.reduction:
            raise UserError("A vocoder has no r. Leave that field of --stages empty, as in 2000::1e-4:24.")

    def crop(self, clip: Batch, key: tf.Tensor, frames: int, margin: int = 0) -> tuple[tf.Tensor, tf.Tensor]:
        """A random stretch's mel and waveform, with `margin` more frames on each side. It is padded with silence."""
        audio, wide = self.card.audio, frames + 2 * margin
        hop, start = audio.hop_size, self.crop_start(clip, key, frames)
        mel = tf.pad(clip["mel"], [[margin, wide], [0, 0]], constant_values=audio.silence)[start : start + wide]
        waveform = tf.pad(clip["audio"], [[margin * hop, (wide + 1) * hop]])[start * hop : (start + wide) * hop]
        return tf.ensure_shape(mel, [wide, audio.mel_bins]), tf.ensure_shape(waveform, [wide * hop])

    def counts(self, batch: Batch) -> dict[str, tf.Tensor]:
        examples, samples = (tf.cast(n, tf.float32) for n in (tf.shape(batch["mel"])[0], tf.size(batch["signal"])))
        return {"examples": examples, "frames": examples * batch["mel"].shape[1], "samples": samples}

    @functools.cached_property
    def _vocoder(self) -> Vocoder:
        """It follows the weights as they change."""
        return CATALOG[self.card.model].make_graph(self.model).vocoder()

    def samples(self, clip: Batch) -> Iterator[Sample]:
        waveform = vocode_frames(self._vocoder, Frames(mel=clip["mel"].numpy()), SynthesisOptions())
        mel = spectrogram.log_mel(waveform, self.card.audio).numpy()[:-1]
        yield Sample("vocoded", clip["text"].numpy().decode(), waveform, mel)
