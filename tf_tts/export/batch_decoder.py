"""What a SavedModel's batch decoders take and give. It has no Python, so their loops are inside the graph.

A batch decoder takes its graph, a `SymbolBatch`, speaker vectors [B, size] or [1, size], and seeds [B], and gives
`Mels`. A row that cannot be said gets length 0 and spares the others.
"""

import enum
from collections.abc import Callable, Mapping
from typing import NamedTuple

import tensorflow as tf

from tf_tts.export.nvidia_tokenizer import NvidiaTokenizer
from tf_tts.export.tokenizer import Tokenizer, WordTokenizer
from tf_tts.text.config import TextConfig
from tf_tts.text.rules import MAX_TEXT_BYTES


class Status(enum.IntFlag):
    TRUNCATED = 1  # the decoder reached its cap
    LEFT_OUT = 2  # some characters could not be read, or the decoder dropped a word
    EMPTY = 4  # nothing could be said; from this bit on, a row is silent
    TOO_LONG = 8  # over MAX_TEXT_BYTES, so nothing was said
    NO_SPEAKER = 16  # an unknown name or an unusable reference, so nothing was said
    OUT_OF_RANGE = 32  # a control or a mel that cannot be, so nothing was said


def status_of(faults: Mapping[Status, tf.Tensor]) -> tf.Tensor:
    """From a bool [B] for each bit to int32 [B]."""
    return tf.add_n([int(bit) * tf.cast(raised, tf.int32) for bit, raised in faults.items()])


class SymbolBatch(NamedTuple):
    ids: tf.Tensor  # int32 [B, N]
    lengths: tf.Tensor  # int32 [B], each at least 1
    status: tf.Tensor  # int32 [B]

    @classmethod
    def of(cls, ids: tf.RaggedTensor, unreadable: tf.Tensor, empty: tf.Tensor, too_long: tf.Tensor) -> "SymbolBatch":
        lengths = tf.maximum(tf.cast(ids.row_lengths(), tf.int32), 1)
        padded = ids.to_tensor(shape=[tf.size(lengths), tf.reduce_max(lengths)])
        faults = {Status.LEFT_OUT: unreadable, Status.EMPTY: empty & ~too_long, Status.TOO_LONG: too_long}
        return cls(padded, lengths, status_of(faults))

    @property
    def silent(self) -> tf.Tensor:
        return self.status >= int(Status.EMPTY)

    def with_faults(self, faults: Mapping[Status, tf.Tensor]) -> "SymbolBatch":
        return self._replace(status=self.status + status_of(faults))


class Mels(NamedTuple):
    spectra: dict[str, tf.Tensor]  # `mel` [B, T, mels] and, from a voice that predicts one, `linear` or `pitch`
    lengths: tf.Tensor  # int32 [B]
    status: tf.Tensor  # int32 [B], of Status bits


# Each style's `Language.tokens`, in TensorFlow ops.
_TOKENIZERS: dict[str, Callable[[TextConfig], Tokenizer]] = {
    "native": lambda text: WordTokenizer(
        text.symbols,
        text.character_forms,
        {word: text.in_accent(word, sounds) for word, sounds in text.dictionary.items()},
    ),
    "nvidia": lambda text: NvidiaTokenizer(text.symbols),
}


def make_tokenizer(text: TextConfig) -> Tokenizer:
    with tf.device("CPU:0"):
        return _TOKENIZERS[text.settings.style](text)


def tokenize(tokenizer: Tokenizer, texts: tf.Tensor) -> SymbolBatch:
    def tokenize_row(text: tf.Tensor) -> tuple[tf.Tensor, ...]:
        tokens = tokenizer(text)
        return tokens.ids, tf.size(tokens.unreadable) > 0, ~tokens.spoken

    too_long = tf.strings.length(texts) > MAX_TEXT_BYTES
    signature = (tf.RaggedTensorSpec([None], tf.int32, ragged_rank=0), tf.bool, tf.bool)
    ids, unreadable, empty = tf.map_fn(tokenize_row, tf.where(too_long, "", texts), fn_output_signature=signature)
    return SymbolBatch.of(ids, unreadable, empty, too_long)
