"""From normalised text to mels, wholly in TensorFlow ops: the part that a process and an export share."""

import enum
import functools
from collections.abc import Callable, Mapping
from typing import NamedTuple

import tensorflow as tf

from tf_tts.errors import UserError
from tf_tts.inference.card import ModelCard
from tf_tts.inference.options import CAP_SECONDS, CAP_SECONDS_A_SYMBOL, SynthesisOptions
from tf_tts.inference.stored import StoredModel
from tf_tts.inference.vocoders import Spectra
from tf_tts.models.mode import Mode
from tf_tts.models.tacotron.model import Prediction, Tacotron
from tf_tts.text.nvidia import NvidiaTokenizer
from tf_tts.text.rules import MAX_TEXT_BYTES
from tf_tts.text.tokenizer import Tokenizer, WordTokenizer


class Status(enum.IntFlag):
    TRUNCATED = 1  # the decoder reached its cap
    UNREADABLE = 2  # some characters were left out
    EMPTY = 4  # nothing could be said; from this bit on, a row is silent
    TOO_LONG = 8  # over MAX_TEXT_BYTES, so nothing was said
    NO_SPEAKER = 16  # an unknown name or an unusable reference, so nothing was said
    OUT_OF_RANGE = 32  # a seed, a sigma or a mel that cannot be, so nothing was said


def status_of(faults: Mapping[Status, tf.Tensor]) -> tf.Tensor:
    """From a bool [B] for each bit to int32 [B]."""
    return tf.add_n([int(bit) * tf.cast(raised, tf.int32) for bit, raised in faults.items()])


class Lines(NamedTuple):
    """A batch for the model to say."""

    ids: tf.Tensor  # int32 [B, N]
    lengths: tf.Tensor  # int32 [B], each at least 1
    status: tf.Tensor  # int32 [B]

    @classmethod
    def of(cls, ids: tf.RaggedTensor, unreadable: tf.Tensor, empty: tf.Tensor, too_long: tf.Tensor) -> "Lines":
        lengths = tf.maximum(tf.cast(ids.row_lengths(), tf.int32), 1)
        padded = ids.to_tensor(shape=[tf.size(lengths), tf.reduce_max(lengths)])
        faults = {Status.UNREADABLE: unreadable, Status.EMPTY: empty & ~too_long, Status.TOO_LONG: too_long}
        return cls(padded, lengths, status_of(faults))

    def refusing(self, faults: Mapping[Status, tf.Tensor]) -> "Lines":
        return self._replace(status=self.status + status_of(faults))


class DecoderControls(NamedTuple):
    seed: tf.Tensor  # one for all rows, or [B]
    prenet_dropout: tf.Tensor
    stop_threshold: tf.Tensor
    max_frames: tf.Tensor  # 0 for a cap that grows with the text
    window: tf.Tensor
    speaker: tf.Tensor  # [B, size] or [1, size]; the size is 0 for a voice of one speaker


class Mels(NamedTuple):
    mel: tf.Tensor  # [B, T, mels]
    linear: tf.Tensor | None  # log STFT magnitudes [B, T, bins], from a voice that predicts them
    lengths: tf.Tensor  # int32 [B]
    alignment: tf.Tensor  # [B, S, N]
    status: tf.Tensor  # int32 [B], of Status bits


class Acoustic:
    def __init__(self, model: Tacotron, card: ModelCard) -> None:
        assert card.reading
        self.model, self.reading, self.audio, self.speakers = model, card.reading, card.audio, card.speakers

    @functools.cached_property
    def tokenizer(self) -> Tokenizer:
        reading = self.reading
        with tf.init_scope(), tf.device("CPU:0"):
            if reading.settings.style == "nvidia":
                return NvidiaTokenizer(reading.symbols)
            return WordTokenizer(reading.symbols, reading.language, reading.dictionary)

    @classmethod
    def load(cls, stored: StoredModel) -> "Acoustic":
        return cls(stored.build(), stored.card)

    def trace_decoding(self) -> Callable[[tf.Tensor, DecoderControls], Mels]:
        """`__call__` as one graph for all lengths. It keeps the r that the model has now."""
        signature = (tf.TensorSpec([None], tf.string), self.controls(SynthesisOptions()))
        return tf.function(self.__call__, autograph=False).get_concrete_function(*signature)

    def trace_forcing(self) -> Callable[[tf.Tensor, tf.Tensor, tf.Tensor], Prediction]:
        """The same, of `force`."""
        signature = (tf.TensorSpec([], tf.string), tf.TensorSpec([None, self.audio.mel_bins]), self.vector(None))
        return tf.function(self.force, autograph=False).get_concrete_function(*signature)

    def vector(self, name: str | None) -> tf.Tensor:
        """A speaker's, [1, size]; by default, the first one's."""
        names = self.speakers.names
        if name is not None and name not in names:
            choice = f"Choose from: {', '.join(names)}." if names else "It has only one, so leave out --speaker."
            raise UserError(f"This voice has no speaker named {name!r}. {choice}")
        if self.model.speakers is None:
            return tf.zeros([1, 0])
        return tf.constant(self.model.speakers.table.numpy()[None, 0 if name is None else names.index(name)])

    def vector_for_clip(self, speaker: str) -> tf.Tensor:
        """A voice of one speaker takes anyone's clips."""
        return self.vector(speaker if self.speakers.names else None)

    def controls(self, options: SynthesisOptions) -> DecoderControls:
        settings = self.model.settings
        dropout = settings.synthesis_dropout if options.prenet_dropout is None else options.prenet_dropout
        window = settings.window if options.attention_window is None else options.attention_window
        return DecoderControls(
            tf.constant(options.seed, tf.int64),
            tf.constant(dropout, tf.float32),
            tf.constant(options.stop_threshold, tf.float32),
            tf.constant(options.max_frames or 0, tf.int32),
            tf.constant(window, tf.int32),
            self.vector(options.speaker),
        )

    def force(self, text: tf.Tensor, mel: tf.Tensor, speaker: tf.Tensor) -> Prediction:
        """Teacher forcing, with no dropout, on one string and its log-mels [T, mels]: a batch of one."""
        ids, frames = self.tokenizer(text).ids, tf.shape(mel)[:1]
        padded = tf.pad(mel, [[0, -frames[0] % self.model.reduction], [0, 0]])
        return self.model(ids[None], tf.shape(ids), padded[None], frames, mode=Mode(), speaker=speaker).prediction

    def __call__(self, texts: tf.Tensor, controls: DecoderControls) -> Mels:
        """Decodes strings [B]. A row that cannot be said gets length 0 and spares the others."""
        return self.decode(self.read(texts), controls)

    def read(self, texts: tf.Tensor) -> Lines:
        def tokenize(text: tf.Tensor) -> tuple[tf.Tensor, ...]:
            tokens = self.tokenizer(text)
            return tokens.ids, tf.size(tokens.unreadable) > 0, ~tokens.spoken

        too_long = tf.strings.length(texts) > MAX_TEXT_BYTES
        signature = (tf.RaggedTensorSpec([None], tf.int32, ragged_rank=0), tf.bool, tf.bool)
        ids, unreadable, empty = tf.map_fn(tokenize, tf.where(too_long, "", texts), fn_output_signature=signature)
        return Lines.of(ids, unreadable, empty, too_long)

    def cap(self, symbols: tf.Tensor, controls: DecoderControls) -> tf.Tensor:
        """The most frames, int32 [B], for texts of `symbols` [B]."""
        seconds = CAP_SECONDS + CAP_SECONDS_A_SYMBOL * tf.cast(symbols, tf.float32)
        usual = tf.cast(seconds * self.audio.frames_per_second, tf.int32)
        return tf.where(controls.max_frames > 0, controls.max_frames, usual)

    def decode(self, lines: Lines, controls: DecoderControls) -> Mels:
        silent = lines.status >= int(Status.EMPTY)
        prediction, stopped = self.model.generate(
            lines.ids,
            lines.lengths,
            tf.where(silent, 0, self.cap(lines.lengths, controls)),
            stop_threshold=controls.stop_threshold,
            prenet_dropout=controls.prenet_dropout,
            seed=controls.seed,
            window=controls.window,
            speaker=controls.speaker,
        )
        status = lines.status + status_of({Status.TRUNCATED: ~stopped & ~silent})
        return Mels(prediction.mel, prediction.linear, prediction.lengths, prediction.alignment, status)


def first_row(output: Mels | Prediction) -> Spectra:
    frames = int(output.lengths[0])
    return Spectra(*(None if part is None else part.numpy()[0, :frames] for part in (output.mel, output.linear)))
