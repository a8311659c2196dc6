"""Running a vocoder in this process, in memory that does not grow with a mel's length where the vocoder allows."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import tensorflow as tf

from tf_tts.errors import UserError
from tf_tts.inference.blocks import Block, overlapping
from tf_tts.inference.options import SynthesisOptions
from tf_tts.inference.speech import Speech
from tf_tts.inference.vocoders import MAX_MEL_FRAMES, MAX_MEL_VALUE, Spectra, Vocoder, VocoderControls


class MelPlayer:
    def __init__(self, vocoder: Vocoder) -> None:
        self.vocoder = vocoder
        self._graphs: dict[int, Callable] = {}  # by the channels of a frame

    def __call__(self, mel: np.ndarray, options: SynthesisOptions) -> Speech:
        audio = self.vocoder.audio
        if mel.ndim != 2 or mel.shape[1] != audio.mel_bins or not 0 < len(mel) <= MAX_MEL_FRAMES:
            raise UserError(
                f"The mel has shape {list(mel.shape)}. Give [frames, {audio.mel_bins}], time first, "
                f"with 1 to {MAX_MEL_FRAMES} frames."
            )
        if mel.dtype.kind != "f" or not np.isfinite(mel).all() or mel.max() > MAX_MEL_VALUE:
            raise UserError("The mel must hold finite log magnitudes, as --mel_output writes them.")
        mel = mel.astype(np.float32)
        return Speech(self.play(Spectra(mel), options), audio.sample_rate, mel)

    def play(self, spectra: Spectra, options: SynthesisOptions) -> np.ndarray:
        """Vocodes float32 arrays that a model made, which need no checks."""
        whole = Block(np.hstack([part for part in spectra if part is not None]), True)
        return np.concatenate([part.audio for part, _ in self.stream([whole], self.vocoder.controls(options))])

    def stream(self, blocks: Iterable[Block], controls: VocoderControls) -> Iterator[tuple[Speech, bool]]:
        """Takes mels, each with its linear magnitudes after it if it has any. Also says which part is the last."""
        audio = self.vocoder.audio

        def vocode(frames: np.ndarray, first: int) -> np.ndarray:
            waveform = self._graph(frames.shape[1], controls)(tf.constant(frames), controls, tf.constant(first))
            return np.hstack([frames[:, : audio.mel_bins], waveform.numpy().reshape(len(frames), audio.hop_size)])

        for rows, last in overlapping(blocks, vocode, self.vocoder.reach):
            waveform = np.clip(np.nan_to_num(rows[:, audio.mel_bins :].ravel()), -1, 1)
            yield Speech(waveform, audio.sample_rate, rows[:, : audio.mel_bins].copy()), last

    def _graph(self, channels: int, controls: VocoderControls) -> Callable:
        """One graph for all lengths."""
        mels = self.vocoder.audio.mel_bins

        def vocode(frames: tf.Tensor, controls: VocoderControls, first: tf.Tensor) -> tf.Tensor:
            spectra = Spectra(frames[:, :mels], frames[:, mels:] if channels > mels else None)
            return self.vocoder(spectra, controls, first)

        if channels not in self._graphs:
            signature = (tf.TensorSpec([None, channels]), controls, tf.TensorSpec([], tf.int32))
            self._graphs[channels] = tf.function(vocode, autograph=False).get_concrete_function(*signature)
        return self._graphs[channels]
