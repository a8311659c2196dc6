"""Writing a voice as LiteRT models, with built-in ops only. Random draws and the decoder's loop are the runner's."""

import contextlib
import io
from collections.abc import Callable, Mapping
from typing import Any

import tensorflow as tf

from tf_tts import storage
from tf_tts.audio import harmonic, stft
from tf_tts.inference.acoustic import Acoustic
from tf_tts.inference.options import SynthesisOptions
from tf_tts.inference.parts import build_vocoder
from tf_tts.inference.publishing import publish
from tf_tts.inference.stored import StoredModel, copy_notice
from tf_tts.inference.vocoders import GriffinLim, Harmonic, Spectra, Vocoder, WaveGlowVocoder
from tf_tts.litert.runner import CARD, FORMAT_VERSION
from tf_tts.models.tacotron.attention import within_window
from tf_tts.models.tacotron.decoder import Keep
from tf_tts.models.waveglow.folded import FoldedNetwork

Tensors = dict[str, tf.Tensor]
Shapes = Mapping[str, tf.TensorSpec]


def export_litert(export_dir: str, voice: StoredModel, stored_vocoder: StoredModel | None, *, int8: bool) -> str:
    """Publishes the next numbered folder of `export_dir`, and returns it."""
    acoustic, vocoder = Acoustic.load(voice), build_vocoder(voice, stored_vocoder)
    settings, controls = acoustic.model.settings, vocoder.controls(SynthesisOptions())
    card = {
        "audio": voice.card.audio.to_json(),
        "reading": acoustic.reading.to_json(),
        "speakers": {name: acoustic.vector(name).numpy()[0].tolist() for name in acoustic.speakers.names},
        "reduction": acoustic.model.reduction,
        "prenet_dropout": settings.synthesis_dropout,
        "prenet_units": 2 * settings.prenet_dim,
        "vocoder": "waveglow" if stored_vocoder else settings.vocoder,
        "sigma": None if stored_vocoder is None else float(controls.sigma),
    }

    def write(draft: str) -> None:
        for name, model in (_voice_models(acoustic, int8) | _vocoder_models(vocoder, settings, int8)).items():
            storage.write_bytes(storage.join(draft, f"{name}.tflite"), model)
        voice.card.write_lexicon(draft)
        copy_notice(voice, storage.join(draft, "NOTICE.txt"))
        if stored_vocoder:
            copy_notice(stored_vocoder, storage.join(draft, "VOCODER_NOTICE.txt"))
        storage.write_marker(storage.join(draft, CARD), card, version=FORMAT_VERSION)

    return publish(export_dir, write, last=[CARD])


def _trace(function: Callable[..., Tensors], inputs: Shapes) -> Any:
    named = {name: tf.TensorSpec(spec.shape, spec.dtype, name) for name, spec in inputs.items()}
    return tf.function(function, autograph=False).get_concrete_function(**named)


def _convert(traced: Any, *, int8: bool) -> bytes:
    """With `int8`, kernels are stored in 8 bits, and each matmul's input is rounded to 8 bits as it runs."""
    root = tf.Module()
    root.weights = list(traced.variables)
    converter = tf.lite.TFLiteConverter.from_concrete_functions([traced], root)
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS]
    converter.optimizations = [tf.lite.Optimize.DEFAULT] if int8 else []
    with contextlib.redirect_stdout(io.StringIO()):
        return converter.convert()


def _numbered(prefix: str, structure: Any) -> Tensors:
    return {f"{prefix}_{index}": tensor for index, tensor in enumerate(tf.nest.flatten(structure))}


def _voice_models(acoustic: Acoustic, int8: bool) -> dict[str, bytes]:
    """The encoder gives the decoder step its `memory_*` and first `state_*`, and each step gives the next state."""
    model, decoder, mels = acoustic.model, acoustic.model.decoder, acoustic.audio.mel_bins
    layouts: dict[str, Any] = {}

    def encode(ids: tf.Tensor, speaker: tf.Tensor | None = None) -> Tensors:
        memory = model.remember(ids[None], tf.shape(ids), None if speaker is None else speaker[None])
        layouts.update(memory=memory, state=(decoder.initial_state(memory), tf.zeros([1, mels])))
        return _numbered("memory", layouts["memory"]) | _numbered("state", layouts["state"])

    def step(keep: tf.Tensor, **carried: tf.Tensor) -> Tensors:
        memory, (state, frame) = (
            tf.nest.pack_sequence_as(layout, [carried[name] for name in _numbered(prefix, layout)])
            for prefix, layout in layouts.items()
        )
        if window := model.settings.window:
            memory = within_window(memory, state.reader.attention, window)
        state, decoded = decoder.step(state, frame, memory, Keep(keep[None]), model.reduction)
        outputs = {"frames": tf.reshape(decoded.frames, [-1, mels]), "stop": tf.sigmoid(decoded.stop_logits)}
        return outputs | {"alignment": decoded.alignment[0]} | _numbered("state", (state, decoded.frames[:, -mels:]))

    def refine(frames: tf.Tensor) -> Tensors:
        spectra = Spectra(*model.refine(frames[None], tf.ones([1, tf.shape(frames)[0]], tf.bool)))
        return {name: part[0] for name, part in spectra._asdict().items() if part is not None}

    speaker = {"speaker": tf.TensorSpec([acoustic.speakers.size])} if acoustic.speakers.names else {}
    encoder = _trace(encode, {"ids": tf.TensorSpec([None], tf.int32), **speaker})
    keep = tf.TensorSpec([2 * model.settings.prenet_dim])
    return {
        "encoder": _convert(encoder, int8=int8),
        "decoder": _convert(_trace(step, {"keep": keep, **encoder.structured_outputs}), int8=int8),
        # Linear magnitudes pass through fixed filters, whose range 8 bits cannot hold.
        "postnet": _convert(
            _trace(refine, {"frames": tf.TensorSpec([None, mels])}), int8=int8 and not model.settings.predicts_linear
        ),
    }


def _vocoder_models(vocoder: Vocoder, voice_settings: Any, int8: bool) -> dict[str, bytes]:
    """`waveform` holds the Fourier transforms, and stays in float32."""
    audio, models = vocoder.audio, {}
    mel, samples, bins = (tf.TensorSpec(shape) for shape in ([None, audio.mel_bins], [None], [None, audio.fft_bins]))
    with stft.by_matmul():
        if isinstance(vocoder, WaveGlowVocoder):
            # Winograd's sums would magnify the rounding of 8 bits.
            networks = [FoldedNetwork(flow, by_winograd=False) for flow in vocoder.model.flows]
            flows = _trace(
                lambda mel, noise: {"signal": vocoder.model.invert(noise[None], mel[None], networks)[0]},
                {"mel": mel, "noise": samples},
            )
            models["flows"] = _convert(flows, int8=int8)
            denoise = vocoder.model.settings.denoise
            waveform = _trace(
                lambda mel, signal: {"audio": vocoder.finish(signal, mel, tf.constant(denoise))},
                {"mel": mel, "signal": samples},
            )
        elif isinstance(vocoder, Harmonic):
            waveform = _trace(
                lambda mel, noise: {"audio": harmonic.synthesize(mel, audio, noise)}, {"mel": mel, "noise": samples}
            )
        else:
            assert isinstance(vocoder, GriffinLim)
            waveform = _trace(
                lambda phase, **spectra: {"audio": vocoder.from_phase(Spectra(**spectra), phase)},
                {"phase": bins, "mel": mel, **({"linear": bins} if voice_settings.predicts_linear else {})},
            )
    return models | {"waveform": _convert(waveform, int8=False)}
