"""Fitting a clone's decoder to its reference's own frames, which takes it closer than the profile alone can."""

import dataclasses
import logging
from typing import NamedTuple

import numpy as np
import tensorflow as tf
import tqdm

from tf_tts.audio import fundamental, spectrogram
from tf_tts.audio.recordings import resample
from tf_tts.backends.tensorflow.duration import DurationGraph
from tf_tts.backends.tensorflow.tracing import trace
from tf_tts.data.pipeline import Batch
from tf_tts.models.adversarial.envelopes import JUDGED_FRAMES, EnvelopeDiscriminators
from tf_tts.models.duration.analyser import at_standard_level, reference_audio, sound_classes
from tf_tts.models.duration.cloning import ROOM_FEATURES
from tf_tts.models.duration.losses import frame_terms
from tf_tts.models.duration.model import DurationModel
from tf_tts.models.duration.settings import DurationSettings
from tf_tts.models.duration.speakers import Speaker
from tf_tts.models.mode import Mode
from tf_tts.models.stored import StoredModel
from tf_tts.models.terms import Term
from tf_tts.packs.card import Speakers
from tf_tts.runtime.reference import Reference
from tf_tts.store.weights import DISCRIMINATOR
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.training.cluster import Cluster
from tf_tts.training.optimizer import Group, Optimizer
from tf_tts.training.phone_transcript import in_arpabet, likeliest_sounds
from tf_tts.training.rooms import measure_room
from tf_tts.training.schedules import learning_rate
from tf_tts.training.settings import LaunchOptions, TrainingSettings
from tf_tts.training.step import TrainStep

log = logging.getLogger(__name__)

# With more steps, or no noise on the rows, it learns the clip by heart. With a higher rate or more noise, it slurs.
_STEPS, _FOR_SECONDS, _ROW_NOISE, _NOISE_FRAMES = 100, 15.0, 0.5, 8
_SETTINGS = TrainingSettings(
    batch_size=4, learning_rate=3e-4, schedule="cosine", max_steps=_STEPS, warmup_steps=10, beta1=0.8, beta2=0.98
)
_DISCRIMINATOR_RATE, _ADVERSARIAL_WEIGHT, _LIKENESS_WEIGHT = 5e-4, 0.1, 0.2
_PIECE_SECONDS = 15  # that are aligned at once
_ROOMS, _SHARES = (0.75, 2.5), (0.8, 0.5)  # a quiet and a noisy one by `measure_room`, and how much of a fit each keeps


class _Frames(NamedTuple):
    rows: np.ndarray  # [T, width], as the decoder takes them
    mel: np.ndarray  # [T, mels]
    pitch: np.ndarray  # [T, 2]


class _DecoderFit:
    """The `Loss`, on crops of `_Frames`."""

    crosses_replicas = compiles_parts = False

    def __init__(self, voice: StoredModel, source: StoredModel, embedding: np.ndarray) -> None:
        """`voice` is a speaker of the cloning voice `source`, whose encoder gave that `embedding` of them."""
        encoder = source.own_encoder()
        assert encoder
        self.model: DurationModel = voice.build()
        self._encoder, self._embedding = encoder.build(), embedding
        times = np.arange(encoder.card.settings.crop_frames) / encoder.card.audio.frames_per_second
        self._heard = np.rint(times * voice.card.audio.frames_per_second).astype(np.int32) % JUDGED_FRAMES
        self.discriminators = EnvelopeDiscriminators(voice.card.audio)
        own = {f"{DISCRIMINATOR}/{name}": each for name, each in self.discriminators.named_weights().items()}
        for name in own.keys() & source.weights.keys():  # new ones would spend the few steps in learning their own job
            own[name].assign(source.weights[name])
        decoder = {name: each for name, each in self.model.named_weights().items() if name.startswith("decoder")}
        self.weights = own | decoder

    def counts(self, batch: Batch) -> dict[str, tf.Tensor]:
        crops = float(batch["mel"].shape[0])
        return {"examples": tf.constant(crops), "frames": tf.constant(crops * JUDGED_FRAMES)}

    def terms(self, batch: Batch, mode: Mode) -> dict[str, Term]:
        mel, (hz, voiced) = batch["mel"], tf.unstack(batch["pitch"], axis=2)
        decoded = self.model.decode(batch["rows"], tf.math.log(hz), None, Speaker(), mode)
        terms = frame_terms(self.model, decoded, mel, voiced, tf.ones_like(hz, tf.bool))
        # Without this, a fit to so few frames moves away from the speaker, as the encoder hears them.
        embeddings = self._encoder(tf.gather(decoded.mel, self._heard, axis=1), mode=Mode())
        likeness = tf.reduce_sum(tf.math.l2_normalize(tf.reduce_mean(embeddings, axis=0)) * self._embedding)
        terms["likeness"] = Term((1 - likeness) * mel.shape[0], "examples", _LIKENESS_WEIGHT)
        return terms | self.discriminators.terms(mel, decoded.mel, hz, _ADVERSARIAL_WEIGHT, mode)


def one_speaker(voice: StoredModel, model: DurationModel, vector: np.ndarray) -> StoredModel:
    """The plain voice that says just what the cloning `voice`, built as `model`, says for that speaker's `vector`."""
    own = {name: voice.weights[name] for name in model.named_weights()}
    weights = model.speakers.one_speaker(own, model.speaker(tf.constant(vector[None])))  # type: ignore[union-attr]
    settings = dataclasses.replace(
        voice.card.settings, conditioning="input", analyser_dim=DurationSettings.analyser_dim
    )
    card = dataclasses.replace(voice.card, settings=settings, speakers=Speakers(), description="Cloned from a clip.")
    return StoredModel(card, weights, voice.pack and dataclasses.replace(voice.pack, encoder=None))


def _transcribed(voice: StoredModel, graph: DurationGraph, reference: Reference) -> _Frames:
    assert voice.card.text and graph.analyser
    model, analyser = graph.model, graph.analyser.traced()
    audio, heard_as = model.audio, reference_audio(model.audio)
    front_end, (names, _) = TextFrontEnd(voice.card.text), sound_classes(voice.card.text.symbols)

    def rows_of(ids: tf.Tensor, mel: tf.Tensor) -> tf.Tensor:
        encoded, frames = model.encode(ids, tf.shape(ids)[1:], Speaker(), Mode()), tf.shape(mel)[1]
        return model.expand(encoded, model.align(ids, encoded, mel, frames[None], Mode()), frames)[0]

    aligned = trace(rows_of, tf.TensorSpec([1, None], tf.int32), tf.TensorSpec([1, None, audio.mel_bins]))
    pieces = []
    for piece in np.array_split(reference.waveform, max(round(reference.seconds / _PIECE_SECONDS), 1)):
        if (path := likeliest_sounds(analyser({"waveform": piece})["sounds"])).any():
            ids = front_end.ids(in_arpabet(path, names, 2 / audio.frames_per_second))
            waveform = resample(piece, heard_as.sample_rate, audio.sample_rate)
            mel = spectrogram.log_mel(waveform, audio).numpy()
            pitch = np.stack(fundamental.track(waveform, audio), axis=1)
            pieces.append(_Frames(aligned(ids[None], mel[None]).numpy(), mel, pitch))
    frames = _Frames(*map(np.concatenate, zip(*pieces, strict=True)))
    return frames._replace(mel=at_standard_level(frames.mel))


def _fit(voice: StoredModel, source: StoredModel, embedding: np.ndarray, frames: _Frames) -> dict[str, np.ndarray]:
    """The weights that it changed."""
    seconds = len(frames.mel) / voice.card.audio.frames_per_second
    steps, random = round(_STEPS * (seconds / _FOR_SECONDS) ** 0.75), np.random.default_rng(0)
    deviation = _ROW_NOISE * frames.rows.std(axis=0)
    cluster = Cluster.on_this_machine(LaunchOptions(replicas=1))  # compiling takes longer than the steps do
    with cluster.strategy.scope():
        fit = _DecoderFit(voice, source, embedding)
        optimizer = Optimizer(_SETTINGS, fit.weights, [Group(f"^{DISCRIMINATOR}/", _DISCRIMINATOR_RATE)])

    def batch() -> Batch:
        places = random.integers(len(frames.mel) - JUDGED_FRAMES, size=(_SETTINGS.batch_size, 1))
        crops = {name: rows[places + np.arange(JUDGED_FRAMES)] for name, rows in frames._asdict().items()}
        noise = random.standard_normal(crops["rows"][:, ::_NOISE_FRAMES].shape, np.float32)
        crops["rows"] += deviation * noise.repeat(_NOISE_FRAMES, axis=1)
        return tf.nest.map_structure(tf.constant, crops | {"key": np.zeros((len(places), 2), np.int64)})

    spec = tf.nest.map_structure(tf.TensorSpec.from_tensor, batch())
    step = TrainStep(fit, optimizer, cluster, _SETTINGS, 1, jit=True).trace(spec)
    for number in tqdm.trange(1, steps + 1, desc="adapt", unit="step", disable=None):
        step([batch()], tf.constant(learning_rate(_SETTINGS, _SETTINGS.learning_rate, number, steps), tf.float32))
    return {name: weight.numpy() for name, weight in fit.weights.items() if name in voice.weights}


def adapt(voice: StoredModel, graph: DurationGraph, reference: Reference) -> StoredModel:
    """A plain voice, from a cloning `voice` with that `graph`."""
    log.info("Transcribing %.0f s of speech into sounds.", reference.seconds)
    frames = _transcribed(voice, graph, reference)
    # A noisy clip is fitted as if in its own room, so that the change holds the speaker and not the room.
    dry, room = reference.vector[-ROOM_FEATURES:], measure_room(frames.mel, voice.card.audio)
    noisiness = np.interp(room.mean(), _ROOMS, [0, 1])
    vector = np.append(reference.vector[:-ROOM_FEATURES], dry + noisiness * (room - dry)).astype(np.float32)
    start, clone = (one_speaker(voice, graph.model, each) for each in (vector, reference.vector))
    log.info("Adapting the voice to them.")
    fitted, share = _fit(start, voice, reference.embedding, frames), float(np.interp(room.mean(), _ROOMS, _SHARES))
    changed = {name: clone.weights[name] + share * (fitted[name] - start.weights[name]) for name in fitted}
    return dataclasses.replace(clone, weights={**clone.weights, **changed})
