"""Each clip's pitch for the input pipeline. It is tracked when the clip is first read, and then remembered.

Tracking it on first use spares prepared data a new format. `librosa.pyin` would be far slower.
"""

import hashlib

import numpy as np
import tensorflow as tf

from tf_tts.audio import fundamental
from tf_tts.audio.settings import AudioSettings
from tf_tts.data.pipeline import Batch


class ClipPitch:
    def __init__(self, audio: AudioSettings, *, with_phase: bool = False) -> None:
        self._audio, self._with_phase = audio, with_phase
        self._known: dict[bytes, np.ndarray] = {}

    def __call__(self, clip: Batch) -> tf.Tensor:
        """[frames, 2]: hertz and voicing. `with_phase` adds the glottis's phase in cycles, as float64."""
        kind = tf.float64 if self._with_phase else tf.float32
        rows = tf.numpy_function(self._look_up, [clip["audio"]], kind)
        return tf.ensure_shape(rows, [None, 2 + self._with_phase])

    def _look_up(self, waveform: np.ndarray) -> np.ndarray:
        name = hashlib.sha256(waveform.tobytes()).digest()  # two corpora may share a speaker's name and an id
        if name not in self._known:
            track = fundamental.track(waveform, self._audio)
            phase = [fundamental.glottal_phase(waveform, track, self._audio)] if self._with_phase else []
            self._known[name] = np.stack([*track, *phase], axis=1)
        return self._known[name]
