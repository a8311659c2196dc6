"""What `runtime.duration` does, for a batch and inside one graph, as a SavedModel must."""

import tensorflow as tf

from tf_tts.backends.tensorflow.duration import DurationGraph
from tf_tts.export.batch_decoder import Mels, SymbolBatch
from tf_tts.models.layers import masked
from tf_tts.runtime.frames import PITCH_CHANNELS
from tf_tts.text.question_words import STOPS
from tf_tts.text.questions import QuestionMarks


def mark_questions(questions: QuestionMarks, ids: tf.Tensor) -> tf.Tensor:
    """As `questions(ids)`."""
    said = tf.strings.reduce_join(tf.gather(questions.characters, ids))
    sentences = tf.strings.split(tf.strings.regex_replace(said, f"[{STOPS}]", "\\0\n"), "\n")
    asks, falling, rising = (
        tf.strings.regex_full_match(sentences, f".*(?:{pattern}).*") for pattern in (r"\?", *questions.patterns)
    )
    is_stop = tf.gather(questions.is_stop, ids)
    falls = tf.gather(asks & falling & ~rising, tf.cumsum(tf.cast(is_stop, tf.int32), exclusive=True))
    return tf.where(is_stop & falls, questions.full_stop, ids)


def decode_batch(graph: DurationGraph, batch: SymbolBatch, speakers: tf.Tensor, seeds: tf.Tensor) -> Mels:
    """One row at a time, since padding to the longest would only cost memory."""

    def say(row: tuple[tf.Tensor, ...]) -> tf.Tensor:
        ids, length, speaker = row
        return tf.reshape(graph.plain_frames(mark_questions(graph.questions, ids[:length]), speaker), [-1])

    silent = batch.silent
    speakers += tf.zeros([tf.size(silent), 1])
    signature, mels = tf.RaggedTensorSpec([None], ragged_rank=0), graph.audio.mel_bins
    rows = tf.map_fn(say, (batch.ids, tf.where(silent, 1, batch.lengths), speakers), fn_output_signature=signature)
    frames = tf.reshape(rows.to_tensor(), [tf.size(silent), -1, mels + PITCH_CHANNELS])
    lengths = tf.where(silent, 0, tf.cast(rows.row_lengths(), tf.int32) // (mels + PITCH_CHANNELS))
    mel = masked(frames[:, :, :mels], tf.sequence_mask(lengths, tf.shape(frames)[1]))
    return Mels({"mel": mel, "pitch": frames[:, :, mels:]}, lengths, batch.status)
