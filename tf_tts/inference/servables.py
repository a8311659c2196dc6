"""What exports can be asked: their signatures, in TensorFlow ops only."""

import tensorflow as tf

from tf_tts.inference.acoustic import Acoustic, Status
from tf_tts.inference.embedder import MAX_SECONDS, MIN_REFERENCE_SECONDS, Embedder
from tf_tts.inference.options import SynthesisOptions
from tf_tts.inference.vocoders import Spectra, Vocoder
from tf_tts.text.tokenizer import table

Tensors = dict[str, tf.Tensor]
_TEXT = tf.TensorSpec([None], tf.string, name="text")


def _signature(function: object, *inputs: tf.TensorSpec) -> tf.types.experimental.PolymorphicFunction:
    return tf.function(function, inputs, autograph=False)


def _embed_rows(embedder: Embedder, audio: tf.Tensor, lengths: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Embeddings [B, D] of the first `lengths` [B] samples of `audio` [B, S], and their seconds of speech [B]."""
    lengths = tf.clip_by_value(lengths, 0, int(MAX_SECONDS * embedder.audio.sample_rate))
    return tf.map_fn(
        lambda row: embedder.of_waveform(row[0][: row[1]]),
        (audio, lengths),
        fn_output_signature=(tf.float32, tf.float32),
    )


class EncoderServable(tf.Module):
    def __init__(self, embedder: Embedder) -> None:
        super().__init__()
        self.weights = list(embedder.model.named_weights().values())

        def serve(audio: tf.Tensor, lengths: tf.Tensor) -> Tensors:
            return dict(zip(("embedding", "seconds"), _embed_rows(embedder, audio, lengths), strict=True))

        inputs = (tf.TensorSpec([None, None], name="audio"), tf.TensorSpec([None], tf.int32, name="lengths"))
        self.functions = {"serving_default": _signature(serve, *inputs)}


class VoiceServable(tf.Module):
    def __init__(self, acoustic: Acoustic, vocoder: Vocoder, embedder: Embedder | None) -> None:
        super().__init__()
        # Tracking bare variables keeps Keras's own functions out of the export.
        models = (acoustic.model, *([embedder.model] if embedder else []))
        self.weights = [*(weight for model in models for weight in model.named_weights().values()), *vocoder.variables]
        self.tokenizer = acoustic.tokenizer
        self.rows = table({name: row for row, name in enumerate(acoustic.speakers.names)}, -1)
        decoder_controls, vocoder_controls = acoustic.controls(SynthesisOptions()), vocoder.controls(SynthesisOptions())
        audio = acoustic.audio

        def vocode(row: list[tf.Tensor]) -> tf.Tensor:
            length, *parts = row
            spectra = Spectra(*(part[:length] for part in parts))
            return tf.cond(length > 0, lambda: vocoder(spectra, vocoder_controls), lambda: tf.zeros([0]))

        def say(text: tf.Tensor, speaker: tf.Tensor, found: tf.Tensor | bool) -> Tensors:
            mels = acoustic(tf.where(found, text, ""), decoder_controls._replace(speaker=speaker))
            # One row at a time, so that no row hears another's padding.
            parts = [part for part in (mels.lengths, mels.mel, mels.linear) if part is not None]
            rows = tf.map_fn(vocode, parts, fn_output_signature=tf.RaggedTensorSpec([None], ragged_rank=0))
            return {
                "audio": tf.clip_by_value(rows.to_tensor(), -1.0, 1.0),
                "lengths": mels.lengths * audio.hop_size,
                "sample_rate": tf.fill(tf.shape(text), audio.sample_rate),
                "status": tf.where(found, mels.status, int(Status.NO_SPEAKER)),
            }

        def speak_as(text: tf.Tensor, speaker: tf.Tensor) -> Tensors:
            rows = self.rows.lookup(speaker)
            assert acoustic.model.speakers is not None
            return say(text, tf.gather(acoustic.model.speakers.table, tf.maximum(rows, 0)), rows >= 0)

        def clone(text: tf.Tensor, reference: tf.Tensor, reference_lengths: tf.Tensor) -> Tensors:
            assert embedder
            vectors, seconds = _embed_rows(embedder, reference, reference_lengths)
            return say(text, vectors, seconds >= MIN_REFERENCE_SECONDS)

        # espeak-ng cannot go into a graph, so such a voice must not look as though it takes plain text.
        default = "serve_phonemes" if acoustic.reading.settings.units == "espeak" else "serving_default"
        self.functions = {default: _signature(lambda text: say(text, decoder_controls.speaker, True), _TEXT)}
        if acoustic.speakers.names:
            self.functions["speak_as"] = _signature(speak_as, _TEXT, tf.TensorSpec([None], tf.string, name="speaker"))
        if embedder:
            lengths = tf.TensorSpec([None], tf.int32, name="reference_lengths")
            self.functions["clone"] = _signature(clone, _TEXT, tf.TensorSpec([None, None], name="reference"), lengths)
