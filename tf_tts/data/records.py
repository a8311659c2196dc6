"""One clip as a `tf.train.Example`, and reading it from anywhere in a shard."""

import dataclasses

import numpy as np
import tensorflow as tf

from tf_tts.audio.files import PCM_SCALE

FRAMING_BYTES = 16  # what the TFRecord format adds to each record: its length and two checksums
_TEXT_FEATURES = ("id", "speaker", "text", "transcript")


@dataclasses.dataclass(frozen=True)
class Clip:
    id: str
    speaker: str
    text: str  # normalised
    transcript: str  # as the corpus has it
    pcm: np.ndarray  # int16 [samples]
    mel: np.ndarray  # float32 [frames, mels]
    embedding: np.ndarray  # float32: the speaker's, if the corpus came with one; otherwise empty


def serialize(clip: Clip) -> bytes:
    values = {name: getattr(clip, name).encode() for name in _TEXT_FEATURES}
    values |= {"audio": clip.pcm.astype("<i2").tobytes(), "mel": clip.mel.astype("<f4").tobytes()}
    values["embedding"] = clip.embedding.astype("<f4").tobytes()
    features = {name: tf.train.Feature(bytes_list={"value": [value]}) for name, value in values.items()}
    return tf.train.Example(features={"feature": features}).SerializeToString(deterministic=True)


def _parse(record: tf.Tensor, mel_bins: int) -> dict[str, tf.Tensor]:
    """Gives the strings of `Clip`, `embedding`, `mel` [frames, mels] and float `audio` [frames * hop or fewer]."""
    spec = {name: tf.io.FixedLenFeature([], tf.string) for name in (*_TEXT_FEATURES, "audio", "mel", "embedding")}
    clip = tf.io.parse_single_example(record, spec)
    clip["mel"] = tf.reshape(tf.io.decode_raw(clip["mel"], tf.float32), [-1, mel_bins])
    clip["audio"] = tf.cast(tf.io.decode_raw(clip["audio"], tf.int16), tf.float32) / PCM_SCALE
    clip["embedding"] = tf.io.decode_raw(clip["embedding"], tf.float32)
    return clip


def read_clip(shard: tf.Tensor | str, offset: tf.Tensor | int, mel_bins: int) -> dict[str, tf.Tensor]:
    """Parses the record that starts at byte `offset` of a shard, its checksum verified."""
    # If all of its files are at s3://, the op reads 128 MB ahead whatever it is told. The second is never opened.
    files, offsets = tf.stack([shard, ""]), tf.stack([tf.cast(offset, tf.int64), 0])
    records = tf.raw_ops.TFRecordDatasetV2(filenames=files, compression_type="", buffer_size=0, byte_offsets=offsets)
    dataset = tf.data.experimental.from_variant(records, tf.TensorSpec([], tf.string))
    return _parse(dataset.take(1).get_single_element(), mel_bins)
