"""Replaces a ResNet speaker encoder's last layer by linear discriminant analysis, and writes it in half precision.

python tools/build/refit_projection.py RUN DATA_DIR OUTPUT

Trained on a few hundred speakers, that layer keeps only some twenty directions. The statistics before it hold more.
"""

import dataclasses
import sys

import numpy as np
import scipy.linalg
import tensorflow as tf

from tf_tts.data.prepared import PreparedData
from tf_tts.models.mode import Mode
from tf_tts.models.stored import StoredModel, load
from tf_tts.packs.card import Role
from tf_tts.packs.finding import find

SHRINKAGE = 1.0  # in mean variances; chosen by cross-validation over the training speakers
CLIPS_AT_ONCE = 64


def refit(run: str, data: PreparedData, output: str) -> None:
    stored, entries = load(find(run, Role.ENCODER)), data.entries()
    model, settings = stored.build(), stored.card.settings
    pool = tf.function(lambda crops: model.network.pool(model.normalize(crops), mode=Mode()), autograph=False)

    def first_and_last_crop(mel: np.ndarray) -> np.ndarray:
        starts = np.array([0, max(len(mel) - settings.crop_frames, 0)])
        return mel[(starts[:, None] + np.arange(settings.crop_frames)) % len(mel)]

    batches = (entries[start : start + CLIPS_AT_ONCE] for start in range(0, len(entries), CLIPS_AT_ONCE))
    crops = (np.concatenate([first_and_last_crop(data.read(e)["mel"].numpy()) for e in batch]) for batch in batches)
    features = np.concatenate([pool(each) for each in crops], dtype=np.float64)
    speakers = np.unique([entry.speaker for entry in entries], return_inverse=True)[1].repeat(2)
    means = np.array([features[speakers == index].mean(axis=0) for index in range(speakers.max() + 1)])
    within = np.cov((features - means[speakers]).T)
    within += SHRINKAGE * within.diagonal().mean() * np.eye(len(within))
    kernel = scipy.linalg.eigh(np.cov(means.T), within)[1][:, ::-1][:, : settings.embedding_dim]
    fitted = {"network/projection/kernel": kernel, "network/projection/bias": -means.mean(axis=0) @ kernel}
    # The folders of noise are this machine's, and a run that starts from the result would inherit them.
    card = dataclasses.replace(stored.card, settings=dataclasses.replace(settings, noise_dir="", impulse_dir=""))
    StoredModel(card, {**stored.weights, **fitted}).write(output, half=True)


if __name__ == "__main__":
    refit(sys.argv[1], PreparedData(sys.argv[2]), sys.argv[3])
