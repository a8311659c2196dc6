"""Each training clip's reference: other clips of its speaker, in a random room."""

import collections

import numpy as np
import tensorflow as tf

from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import PreparedData
from tf_tts.errors import UserError
from tf_tts.models.duration.analyser import at_standard_level
from tf_tts.models.duration.cloning import ROOM_FEATURES
from tf_tts.runtime.embedder import unit_mean
from tf_tts.training.clip_embeddings import ClipEmbeddings
from tf_tts.training.rooms import Rooms, measure_room

_SECONDS, _SHORT_SECONDS, _SHORT_SHARE = 13.0, 4.0, 0.2
_CLIPS_KEPT, _TALKERS = 16, 100  # of each speaker; and those who are heard in the background
_DRY_SHARE = 0.1  # of the speakers, who have drier rooms than a clone's
# A few hundred speakers could be learned by heart from their embeddings.
_EMBEDDING_SHARE, _EMBEDDING_NOISE = 0.7, 0.4


class References:
    def __init__(self, data: PreparedData, embeddings: ClipEmbeddings) -> None:
        self._audio, self._embeddings, self._rooms = data.audio, embeddings.vectors, Rooms(data.audio)
        self._frames = round(_SECONDS * data.audio.frames_per_second)
        entries, rows = data.entries(), collections.defaultdict(list)
        for row, entry in enumerate(entries):
            rows[entry.speaker].append(row)
        if max(map(len, rows.values())) < 2:
            raise UserError(f"{data.folder} has one clip of each speaker, and a reference must be another. Cut them.")
        # In half precision, a thousand speakers take some 600 MB.
        self._clips = {
            speaker.encode(): [
                (entries[row].id.encode(), row, at_standard_level(data.read(entries[row])["mel"].numpy()).astype("f2"))
                for row in own[:: -(-len(own) // _CLIPS_KEPT)]
            ]
            for speaker, own in rows.items()
        }
        mels = {speaker: [mel for _, _, mel in clips] for speaker, clips in self._clips.items()}
        self._room = {name: measure_room(np.concatenate(own, dtype="f4"), data.audio) for name, own in mels.items()}
        self._talk = np.concatenate([own[0] for own in mels.values()][:: -(-len(mels) // _TALKERS)], dtype="f4")

    @property
    def dry_room(self) -> np.ndarray:
        return np.quantile(list(self._room.values()), _DRY_SHARE, axis=0).astype(np.float32)

    def __call__(self, clip: Batch, key: tf.Tensor, *, training: bool) -> Batch:
        """The clip's `mel` at the standard level, its `noisy_mel` in another room, and what says who speaks."""
        mels = self._audio.mel_bins
        shapes = {"mel": [None, mels], "noisy_mel": [None, mels], "reference": [self._frames, mels]}
        shapes |= {"reference_lengths": [], "embedding": [self._embeddings.shape[1]], "room": [ROOM_FEATURES]}
        inputs = [clip["speaker"], clip["id"], clip["mel"], key, training]
        values = tf.numpy_function(self._draw, inputs, [tf.float32] * len(shapes))
        return {name: tf.ensure_shape(each, shapes[name]) for name, each in zip(shapes, values, strict=True)}

    def _draw(self, speaker: bytes, name: bytes, mel: np.ndarray, key: np.ndarray, training: bool) -> list[np.ndarray]:
        random, clips = np.random.default_rng(key), self._clips[speaker]
        others = [clip for clip in clips if clip[0] != name] or clips
        frames = self._frames
        if training and random.random() < _SHORT_SHARE:
            frames = round(frames * random.uniform(_SHORT_SECONDS / _SECONDS, 1))
        others = [others[index] for index in random.permutation(len(others))]
        _, rows, mels = zip(*others[: np.searchsorted(np.cumsum([len(c[2]) for c in others]), frames) + 1], strict=True)
        reference, embedding = np.concatenate(mels, dtype=np.float32)[:frames], unit_mean(self._embeddings[[*rows]])
        mel = at_standard_level(mel)
        if training:
            reference = self._rooms(reference, self._talk, random)
            embedding = embedding + random.normal(0, _EMBEDDING_NOISE / len(embedding) ** 0.5, len(embedding))
            embedding *= random.random() < _EMBEDDING_SHARE
        padded = np.pad(reference, [(0, self._frames - len(reference)), (0, 0)])
        drawn = (mel, self._rooms(mel, self._talk, random), padded, len(reference), embedding, self._room[speaker])
        return [np.asarray(each, np.float32) for each in drawn]
