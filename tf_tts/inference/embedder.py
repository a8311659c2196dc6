"""From a waveform to its speaker's embedding."""

import collections
import json
import logging
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import tensorflow as tf
import tqdm

from tf_tts import storage
from tf_tts.audio import files, spectrogram
from tf_tts.data.corpus import read_corpus
from tf_tts.errors import UserError
from tf_tts.models.mode import Mode
from tf_tts.models.speaker.model import SpeakerEncoder

log = logging.getLogger(__name__)

MAX_SECONDS, MIN_REFERENCE_SECONDS = 120.0, 1.0
_MIN_CLIP_SECONDS = 0.1
_SPEAKERS_TO_CLONE = 50
_SPEECH_BELOW_PEAK = 35 / 20 * math.log(10)  # 35 dB
_SILENT_PEAK = 1e-3


class Embedder:
    def __init__(self, model: SpeakerEncoder) -> None:
        self.model, self.audio = model, model.audio
        self.of_waveform = tf.function(self._of_waveform, [tf.TensorSpec([None])], autograph=False)

    def _of_waveform(self, waveform: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """A unit vector [D] for [samples], and the seconds of speech that it was made from: 0 for silence."""
        audio, size = self.audio, self.model.settings.crop_frames
        mel = spectrogram.log_mel(tf.pad(waveform, [[0, tf.maximum(audio.fft_size - tf.size(waveform), 0)]]), audio)
        level = tf.reduce_logsumexp(spectrogram.natural_log(mel, audio), axis=1)
        level = tf.where(tf.math.is_nan(level), -math.inf, level)  # so that some frame is always the loudest
        loud = tf.cast(tf.where(level >= tf.reduce_max(level) - _SPEECH_BELOW_PEAK)[:, 0], tf.int32)
        first, frames = loud[0], loud[-1] + 1 - loud[0]
        # Windows overlap by at least half, and the last ends with the speech. Too little of it is repeated.
        spare = tf.maximum(frames - size, 0)
        gaps = -(-spare // (size // 2))
        starts = tf.range(gaps + 1) * spare // tf.maximum(gaps, 1)
        windows = tf.gather(mel, first + (starts[:, None] + tf.range(size)) % frames)
        embedding = tf.math.l2_normalize(tf.reduce_mean(self.model(windows, mode=Mode()), axis=0))
        audible = tf.reduce_max(tf.abs(waveform)) > _SILENT_PEAK
        return embedding, tf.where(audible, tf.cast(tf.size(loud), tf.float32) / audio.frames_per_second, 0.0)

    def of_file(self, path: Path, min_seconds: float = _MIN_CLIP_SECONDS) -> np.ndarray:
        try:
            if not path.is_file():
                raise UserError("is missing; check the path")
            waveform, _ = files.read_audio(path, self.audio.sample_rate, MAX_SECONDS)
        except UserError as reason:
            raise UserError(f"{path} {reason}.".replace("--max_seconds=", "the limit of ")) from reason
        embedding, seconds = self.of_waveform(waveform)
        if seconds < min_seconds:
            raise UserError(f"{path} has {float(seconds):.1f} s of speech. Give a clip with {min_seconds:g} s or more.")
        return embedding.numpy()

    def of_references(self, paths: Sequence[Path]) -> np.ndarray:
        return unit_mean([self.of_file(path, MIN_REFERENCE_SECONDS) for path in paths])


def warn_of_few_speakers(count: int) -> None:
    if count < _SPEAKERS_TO_CLONE:
        log.warning(
            "This voice has %d speaker(s), and cloning needs %d or more. A --reference will sound like one of its own.",
            count,
            _SPEAKERS_TO_CLONE,
        )


def unit_mean(vectors: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
    mean = np.mean(vectors, axis=0)
    return mean / max(np.linalg.norm(mean), 1e-12)


def equal_error_rate(embeddings: np.ndarray, speakers: Sequence[str]) -> float:
    """Over all pairs of unit vectors [N, D], the share of errors where false accepts equal false rejects."""
    one, other = np.triu_indices(len(speakers), 1)
    classes = np.unique(speakers, return_inverse=True)[1]
    same = (classes[one] == classes[other])[np.argsort(-(embeddings @ embeddings.T)[one, other], kind="stable")]
    if same.all() or not same.any():
        return math.nan
    accepted, rejected = np.cumsum(~same) / (~same).sum(), 1 - np.cumsum(same) / same.sum()
    crossing = np.argmin(np.abs(accepted - rejected))
    return float(accepted[crossing] + rejected[crossing]) / 2


def write_speakers_json(embedder: Embedder, corpora: Sequence[str], layout: str, output: str) -> None:
    """Coqui's format: each clip's file name, with its speaker's name and its embedding."""
    clips = [utterance for corpus in corpora for utterance in read_corpus(corpus, layout).utterances]
    repeats, entries = collections.Counter(clip.path.name for clip in clips), {}
    for clip in tqdm.tqdm(clips, "embed", unit="clip", disable=None):
        key = clip.path.name if repeats[clip.path.name] == 1 else f"{clip.speaker}/{clip.path.name}"
        try:
            entries[key] = {"name": clip.speaker, "embedding": embedder.of_file(clip.path).tolist()}
        except UserError as reason:
            log.warning("Left out a clip: %s", reason)
    if not entries:
        raise UserError("No clip could be embedded. Mend those above.")
    storage.write_output(output, json.dumps(entries).encode())
    log.info("Wrote %d embeddings to %s.", len(entries), output)
    sample = list(entries.values())[:: -(-len(entries) // 3000)]  # the pairs grow as its square
    rate = equal_error_rate(np.array([each["embedding"] for each in sample]), [str(each["name"]) for each in sample])
    if not math.isnan(rate):
        log.info("The equal error rate over all pairs of %d clips is %.2f%%.", len(sample), 100 * rate)
