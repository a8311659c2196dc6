"""What TensorBoard shows of a run, and the same samples as files."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import tensorflow as tf

from tf_tts.audio.files import wav_bytes
from tf_tts.plots import plot
from tf_tts.store import storage
from tf_tts.store.arrays import npy_bytes
from tf_tts.training.task import Sample

SAMPLES, EVENTS = "samples", "events"


class Dashboard:
    def __init__(self, run_folder: str, events_folder: str, sample_rate: int) -> None:
        self._samples, self._events, self._rate = (storage.join(run_folder, SAMPLES), events_folder, sample_rate)
        self._writer = tf.summary.create_file_writer(events_folder)
        self._has_graph = False

    def scalars(self, step: int, section: str, figures: Mapping[str, float]) -> None:
        storage.confirm_write(self._events)
        with self._writer.as_default(step):
            for name, value in figures.items():
                tf.summary.scalar(f"{section}/{name}", value)

    def samples(self, step: int, index: int, samples: Sequence[Sample], target: Sample) -> None:
        """Writes what the model made of one clip, beside the clip itself."""
        folder = storage.join(self._samples, f"step_{step:07d}")
        storage.makedirs(folder)
        with self._writer.as_default(step):
            for sample in (*samples, target):
                files = {
                    "wav": wav_bytes(sample.audio, self._rate),
                    "npy": npy_bytes(sample.mel),
                    "txt": sample.text.encode(),
                }
                tf.summary.audio(f"{sample.label}/audio_{index}", sample.audio[None, :, None], self._rate)
                if sample is not target:
                    mels = {"predicted": sample.mel, "target": target.mel}
                    files["png"] = plot(f"{sample.label}: {sample.text}", mels, sample.alignment)
                    name = "mel" if sample.alignment is None else "alignment_and_mel"
                    self.picture(step, f"{sample.label}/{name}_{index}", files["png"])
                for suffix, content in files.items():
                    storage.write_bytes(storage.join(folder, f"{index}_{sample.label}.{suffix}"), content)

    def picture(self, step: int, name: str, png: bytes) -> None:
        with self._writer.as_default(step):
            tf.summary.image(name, tf.io.decode_png(png, 3)[None])

    def embeddings(self, of: str, labels: Sequence[str], vectors: np.ndarray) -> None:
        names, values = f"{of}.tsv", f"{of.removesuffix('s')}_vectors.tsv"
        files = {
            names: "\n".join(label.replace(" ", "<space>") for label in labels),
            values: "\n".join("\t".join(f"{value:.5g}" for value in row) for row in vectors),
            "projector_config.pbtxt": (
                f'embeddings {{ tensor_name: "{of}" tensor_path: "{values}" metadata_path: "{names}" }}'
            ),
        }
        for name, text in files.items():
            storage.write_bytes(storage.join(self._events, name), f"{text}\n".encode())

    @contextlib.contextmanager
    def profiling(self, graph: tf.Graph) -> Iterator[None]:
        if not self._has_graph:
            with self._writer.as_default():
                tf.summary.graph(graph)
            self._has_graph = True
        with tf.profiler.experimental.Profile(self._events):
            yield

    def flush(self) -> None:
        self._writer.flush()

    def close(self) -> None:
        self._writer.close()
