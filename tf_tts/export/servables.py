"""What exports can be asked: their signatures, in TensorFlow ops only."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf

from tf_tts.audio.formats import WAV_COMMENT
from tf_tts.backends.tensorflow.acoustic import AcousticGraph
from tf_tts.backends.tensorflow.portable import Subgraph
from tf_tts.backends.tensorflow.speaker_encoder import SpeakerEncoderGraph
from tf_tts.backends.tensorflow.tracing import Tensors
from tf_tts.backends.tensorflow.vocoders import VocoderGraph
from tf_tts.data.lookup import table
from tf_tts.export.batch_decoder import Status, SymbolBatch, make_tokenizer, status_of, tokenize
from tf_tts.export.draws import random_inputs
from tf_tts.export.limiter import at_volume
from tf_tts.models.catalog import CATALOG, resolve
from tf_tts.packs.card import ModelCard
from tf_tts.runtime.embedder import MAX_SECONDS, MIN_REFERENCE_SECONDS
from tf_tts.runtime.options import MAX_SEED, MAX_SEMITONES, MAX_SIGMA, VOLUMES
from tf_tts.runtime.vocoding import MAX_MEL_FRAMES, MAX_MEL_VALUE
from tf_tts.text.rules import MAX_TEXT_BYTES
from tf_tts.text.symbols import END, PAD, is_sound


def _example_audio(embedder: SpeakerEncoderGraph) -> tuple[tf.Tensor, tf.Tensor]:
    """Two seconds of noise [1, S], and its length [1]."""
    samples = 2 * embedder.audio.sample_rate
    return tf.random.stateless_uniform([1, samples], [0, 0], -0.3, 0.3), tf.constant([samples])


def _embed_rows(
    embedder: SpeakerEncoderGraph, audio: tf.Tensor, lengths: tf.Tensor, analyser: Subgraph | None = None
) -> Tensors:
    """The `embedding` [B, D] of the first `lengths` [B] samples of `audio` [B, S], and its `seconds` of speech [B].

    With an `analyser`, its profile follows each embedding.
    """

    def embed(row: tuple[tf.Tensor, tf.Tensor]) -> Tensors:
        inputs = {"waveform": row[0][: row[1]]}
        outputs, profile = embedder(inputs), [analyser.function(inputs)["profile"]] if analyser else []
        return outputs | {"embedding": tf.concat([outputs["embedding"], *profile], axis=0)}

    lengths = tf.clip_by_value(lengths, 0, int(MAX_SECONDS * embedder.audio.sample_rate))
    return tf.map_fn(embed, (audio, lengths), fn_output_signature={"embedding": tf.float32, "seconds": tf.float32})


class Servable:
    """Signatures, each with an example of its inputs. The first is the main one."""

    def __init__(self, *resources: Any) -> None:
        # Tracking bare variables and tables keeps Keras's own functions out of the export.
        self.root = tf.Module()
        self.root.resources = list(resources)
        self.functions: dict[str, Any] = {}
        self.examples: dict[str, Tensors] = {}

    def offer(self, name: str, function: Callable[..., Tensors], **example: tf.Tensor) -> None:
        """`function` takes the `example`'s inputs by name. Their first two axes may have any size."""
        inputs = [
            tf.TensorSpec([*[None] * min(value.shape.rank, 2), *value.shape[2:]], value.dtype, key)
            for key, value in example.items()
        ]
        self.functions[name] = tf.function(
            lambda *tensors: function(**dict(zip(example, tensors, strict=True))), inputs, autograph=False
        )
        self.examples[name] = example


class EncoderServable(Servable):
    def __init__(self, embedder: SpeakerEncoderGraph) -> None:
        super().__init__(*embedder.model.named_weights().values())
        audio, lengths = _example_audio(embedder)
        self.offer("serving_default", functools.partial(_embed_rows, embedder), audio=audio, lengths=lengths)


class _Controls(NamedTuple):
    """Each [B]."""

    seed: tf.Tensor  # int64
    sigma: tf.Tensor
    pitch: tf.Tensor  # semitones
    volume: tf.Tensor  # decibels


class VoiceServable(Servable):
    def __init__(
        self, card: ModelCard, graph: AcousticGraph, vocoder: VocoderGraph, embedder: SpeakerEncoderGraph | None
    ) -> None:
        assert card.text
        self._graph, self._vocoder, self._embedder = graph, vocoder, embedder
        self._decode_batch, tokenizer = resolve(CATALOG[card.model].batch_decoder), make_tokenizer(card.text)
        self._audio, self._symbols = card.audio, (symbols := card.text.symbols)
        self._speaker_rows = table({"": 0} | {name: row for row, name in enumerate(card.speakers.names)}, -1)
        self._symbol_ids = table(
            {symbol: index for index, symbol in enumerate(symbols) if symbol not in (PAD, END)}, -1
        )
        models = (graph.model, *([embedder.model] if embedder else []))
        weights = [weight for each in models for weight in each.named_weights().values()]
        super().__init__(*weights, *vocoder.variables, tokenizer, self._speaker_rows, self._symbol_ids)
        self._default_sigma = float(vocoder.spec.sigma or 0)

        # The signatures share these, so the export holds each model's graph once.
        rows, each = tf.TensorSpec([None], tf.int32), tf.TensorSpec([None])
        per_row = _Controls(tf.TensorSpec([None], tf.int64), each, each, each)
        batch, vectors = SymbolBatch(tf.TensorSpec([None, None], tf.int32), rows, rows), [None, graph.speaker_size]
        texts = tf.TensorSpec([None], tf.string)
        self._tokenize = tf.function(functools.partial(tokenize, tokenizer), [texts], autograph=False)
        self._say = tf.function(self._say_batch, [batch, tf.TensorSpec(vectors), per_row], autograph=False)

        # espeak-ng cannot go into a graph, so such a voice must not look as though it takes plain text.
        spelled = card.text.settings.units == "espeak"
        sounds = [symbol for symbol in symbols if is_sound(symbol)][:5]
        self.probe = "Hello there." if not spelled and set("helotr") <= set(symbols) else "".join(sounds)
        # Inputs cannot be optional, so the controls come in signatures of their own.
        text, zero = tf.constant([self.probe]), tf.zeros([1])
        controls = {"seed": tf.zeros([1], tf.int64), "speaker": tf.constant([""]), "sigma": zero - 1}
        controls |= {"pitch": zero, "volume": zero}
        self.offer("serve_phonemes" if spelled else "serving_default", self.serve, text=text)
        if not spelled:
            self.offer("speak_adjusted", self.speak_adjusted, text=text, **controls)
            self.offer("speak_wav", self.speak_wav, text=text)
        padded = {"symbols": tf.constant([sounds]), "symbol_lengths": tf.constant([len(sounds)])}
        self.offer("speak_padded_symbols", self.speak_padded_symbols, **padded, **controls)
        self.offer("vocode", self.vocode, mel=tf.fill([1, 8, self._audio.mel_bins], -4.0), frames=tf.constant([8]))
        if embedder:
            reference, lengths = _example_audio(embedder)
            self.offer("clone", self.clone, text=text, reference=reference, reference_lengths=lengths)

    def serve(self, text: tf.Tensor) -> Tensors:
        return _without_mel(
            self._say(self._tokenize(text), self._vectors(tf.zeros([1], tf.int32)), self._default_controls(text))
        )

    def speak_adjusted(self, text: tf.Tensor, speaker: tf.Tensor, **controls: tf.Tensor) -> Tensors:
        return _without_mel(self._say_as(self._tokenize(text), speaker, _Controls(**controls)))

    def speak_wav(self, text: tf.Tensor) -> Tensors:
        said = self.serve(text)

        def encode(row: tuple[tf.Tensor, tf.Tensor]) -> tf.Tensor:
            return _marked_as_synthetic(tf.audio.encode_wav(row[0][: row[1], None], self._audio.sample_rate))

        # TensorFlow Serving's REST interface sends an output in Base64 if its name ends in _bytes.
        files = tf.map_fn(encode, (said["audio"], said["lengths"]), fn_output_signature=tf.string)
        return {"wav_bytes": files, "status": said["status"]}

    def speak_padded_symbols(
        self, symbols: tf.Tensor, symbol_lengths: tf.Tensor, speaker: tf.Tensor, **controls: tf.Tensor
    ) -> Tensors:
        """TensorFlow Serving pads a batch with each tensor's first element, which only a length tells from speech."""
        width = tf.shape(symbols)[1]
        batch = self._symbol_batch(tf.where(tf.sequence_mask(symbol_lengths, width), symbols, ""))
        batch = batch.with_faults({Status.OUT_OF_RANGE: (symbol_lengths < 0) | (symbol_lengths > width)})
        return self._say_as(batch, speaker, _Controls(**controls))

    def _symbol_batch(self, symbols: tf.Tensor) -> SymbolBatch:
        """From strings [B, N], among which empty ones are padding."""
        known, found = self._symbols, self._symbol_ids.lookup(symbols)
        too_long = tf.reduce_sum(tf.cast(symbols != "", tf.int32), axis=1) > MAX_TEXT_BYTES
        kept = (found >= 0) & ~too_long[:, None]
        ids = tf.ragged.boolean_mask(found, kept)
        if END in known:
            ids = tf.concat([ids, tf.fill([tf.shape(symbols)[0], 1], known.index(END))], axis=1)
        sounds = kept & tf.gather([is_sound(symbol) for symbol in known], tf.maximum(found, 0))
        unreadable = tf.reduce_any((found < 0) & (symbols != ""), axis=1)
        return SymbolBatch.of(ids, unreadable, ~tf.reduce_any(sounds, axis=1), too_long)

    def vocode(self, mel: tf.Tensor, frames: tf.Tensor) -> Tensors:
        unused = ~tf.sequence_mask(frames, tf.shape(mel)[1])[:, :, None]
        sound = tf.reduce_all(unused | tf.math.is_finite(mel) & (mel <= MAX_MEL_VALUE), axis=[1, 2])
        faults = {
            Status.EMPTY: tf.equal(frames, 0),
            Status.TOO_LONG: frames > MAX_MEL_FRAMES,
            Status.OUT_OF_RANGE: ~sound | (frames < 0) | (frames > tf.shape(mel)[1]),
        }
        status = status_of(faults)
        return {
            **self._vocode(tf.where(status > 0, 0, frames), {"mel": mel}, self._default_controls(frames)),
            "status": status,
        }

    def clone(self, text: tf.Tensor, reference: tf.Tensor, reference_lengths: tf.Tensor) -> Tensors:
        assert self._embedder
        embedded = _embed_rows(self._embedder, reference, reference_lengths, self._graph.analyser)
        batch = self._tokenize(text).with_faults({Status.NO_SPEAKER: embedded["seconds"] < MIN_REFERENCE_SECONDS})
        return _without_mel(self._say(batch, embedded["embedding"], self._default_controls(text)))

    def _default_controls(self, rows: tf.Tensor) -> _Controls:
        zeros = tf.zeros(tf.shape(rows))
        return _Controls(tf.zeros_like(rows, tf.int64), zeros + self._default_sigma, zeros, zeros)

    def _vectors(self, rows: tf.Tensor) -> tf.Tensor:
        speakers = self._graph.model.speakers
        return tf.zeros([1, 0]) if speakers is None else tf.gather(speakers.vectors(), rows)

    def _say_as(self, batch: SymbolBatch, speaker: tf.Tensor, controls: _Controls) -> Tensors:
        rows, (seed, sigma, pitch, volume) = self._speaker_rows.lookup(speaker), controls
        # NaN fails every comparison.
        right = (
            (seed >= 0) & (seed <= MAX_SEED) & (sigma <= MAX_SIGMA) & (volume >= VOLUMES[0]) & (volume <= VOLUMES[1])
        )
        right &= tf.abs(pitch) <= MAX_SEMITONES * self._vocoder.spec.shifts
        batch = batch.with_faults({Status.NO_SPEAKER: rows < 0, Status.OUT_OF_RANGE: ~right})
        controls = controls._replace(sigma=tf.where(sigma < 0, self._default_sigma, sigma))
        return self._say(batch, self._vectors(tf.maximum(rows, 0)), controls)

    def _say_batch(self, batch: SymbolBatch, vectors: tf.Tensor, controls: _Controls) -> Tensors:
        mels = self._decode_batch(self._graph, batch, vectors, controls.seed)
        said = self._vocode(mels.lengths, mels.spectra, controls)
        mel = mels.spectra["mel"][:, : tf.reduce_max(mels.lengths)]
        return {**said, "status": mels.status, "mel": mel, "frames": mels.lengths}

    def _vocode(self, frames: tf.Tensor, spectra: Tensors, controls: _Controls) -> Tensors:
        """One row at a time, so that no row hears another's padding."""

        def vocode(row: list[Any]) -> tf.Tensor:
            length, (seed, sigma, pitch, volume), padded = row
            inputs = {name: part[:length] for name, part in padded.items()}
            inputs |= random_inputs(self._vocoder, length, seed, sigma) | {"pitch_ratio": 2 ** (pitch / 12)}
            hop = self._audio.hop_size
            return tf.cond(length > 0, lambda: at_volume(self._vocoder(inputs), hop, volume), lambda: tf.zeros([0]))

        signature = tf.RaggedTensorSpec([None], ragged_rank=0)
        return {
            "audio": tf.map_fn(vocode, [frames, controls, spectra], fn_output_signature=signature).to_tensor(),
            "lengths": frames * self._audio.hop_size,
            "sample_rate": tf.fill(tf.shape(frames), self._audio.sample_rate),
        }


def _marked_as_synthetic(wav: tf.Tensor) -> tf.Tensor:
    """Adds the comment that our own WAV files end with."""
    content = tf.strings.substr(wav, 8, -1) + WAV_COMMENT
    digits = tf.bitwise.right_shift(tf.strings.length(content), [0, 8, 16, 24]) % 256
    return b"RIFF" + tf.strings.reduce_join(tf.gather(tf.strings.bytes_split(bytes(range(256))), digits)) + content


def _without_mel(outputs: Tensors) -> Tensors:
    return {name: value for name, value in outputs.items() if name not in ("mel", "frames")}
