"""The external speaker embedding of each clip that a voice trains on, and where those come from."""

import collections
import dataclasses
import hashlib
import json
import logging
from collections.abc import Callable

import librosa
import numpy as np
import tqdm

from tf_tts.audio.recordings import resample
from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import Entry, PreparedData
from tf_tts.data.utterance import clip_id
from tf_tts.errors import UserError
from tf_tts.models.stored import StoredModel, load
from tf_tts.packs.card import Role
from tf_tts.packs.finding import find
from tf_tts.packs.pack import ENCODER
from tf_tts.runtime.frames import Function
from tf_tts.store import storage
from tf_tts.store.arrays import npy_bytes, read_npy

log = logging.getLogger(__name__)

FILE = "clip_embeddings.npy"
FROM_DATA = "data"


@dataclasses.dataclass(frozen=True)
class ClipEmbeddings:
    vectors: np.ndarray  # float32 unit vectors [clips, D], in the order of `PreparedData.entries`
    encoder: StoredModel | None = None  # what made them, until the run has its own copy

    def write(self, folder: str) -> None:
        storage.write_bytes(storage.join(folder, FILE), npy_bytes(self.vectors))
        if self.encoder:
            self.encoder.write(storage.join(folder, ENCODER))

    @classmethod
    def read(cls, folder: str) -> "ClipEmbeddings":
        return cls(read_npy(storage.join(folder, FILE)))


def _encoder(source: str) -> StoredModel:
    return load(find(source, Role.ENCODER, flag="--speaker_embeddings"))


def source_digest(source: str) -> str:
    """Tells one --speaker_embeddings from another, wherever it lies."""
    if source == FROM_DATA:
        return source
    if source.endswith(".json"):
        return hashlib.sha256(storage.read_bytes(source)).hexdigest()
    return _encoder(source).digest


def clip_embedder(
    encoder: StoredModel, data: PreparedData, analyser: Function | None = None
) -> Callable[[Batch], np.ndarray]:
    """From one of the parsed records of `data` to its unit vector, and after it any `analyser`'s profile."""
    embedder = encoder.graph().embedder()

    def embed(clip: Batch) -> np.ndarray:
        waveform = resample(clip["audio"].numpy(), data.audio.sample_rate, embedder.sample_rate)
        profile = [analyser({"waveform": waveform})["profile"]] if analyser else []
        return np.concatenate([embedder.of_waveform(waveform)[0], *profile])

    return embed


def embed_clips(source: str, data: PreparedData) -> ClipEmbeddings:
    entries, encoder = data.entries(), None
    if source == FROM_DATA:
        vectors = [data.read(entry)["embedding"].numpy() for entry in entries]
    elif source.endswith(".json"):
        vectors = _look_up(source, entries)
    else:
        embed = clip_embedder(encoder := _encoder(source), data)
        vectors = [embed(data.read(entry)) for entry in tqdm.tqdm(entries, "embed", unit="clip", disable=None)]
    for entry, vector in zip(entries, vectors, strict=True):
        if vector.shape != (vectors[0].size,) or not vector.any() or not np.isfinite(vector).all():
            raise UserError(
                f"--speaker_embeddings={source} has no usable embedding for the clip {entry.id}. "
                "Embed the whole corpus, or name an encoder's run."
            )
    return ClipEmbeddings(librosa.util.normalize(np.stack(vectors), norm=2, axis=1), encoder)


def _look_up(path: str, entries: list[Entry]) -> list[np.ndarray]:
    """Coqui's keys are file names, or `dataset#folder/name`. The speaker tells clips of one name apart."""
    by_name: dict[str, dict[str, np.ndarray]] = collections.defaultdict(dict)
    try:
        for key, value in json.loads(storage.read_bytes(path)).items():
            name = clip_id(key.rpartition("#")[2]).rpartition("/")[2]
            by_name[name][str(value["name"])] = np.array(value["embedding"], np.float32)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        form = '{"clip.wav": {"name": "anna", "embedding": [0.1, ...]}}'
        raise UserError(f"{path} is not a speakers.json with embeddings. It should look like {form}.") from error
    found = []
    for entry in entries:
        options = by_name[entry.id.rpartition("/")[2]]
        found.append(next(iter(options.values())) if len(options) == 1 else options.get(entry.speaker, np.zeros(0)))
    return found
