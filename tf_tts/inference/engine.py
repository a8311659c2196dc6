"""Running a voice and a vocoder in this process."""

import dataclasses
import functools
import logging
import os
from collections.abc import Callable, Iterable, Iterator

import numpy as np
import tensorflow as tf

from tf_tts import storage
from tf_tts.audio import files, spectrogram
from tf_tts.errors import UserError
from tf_tts.inference.acoustic import Acoustic, Status, first_row
from tf_tts.inference.embedder import Embedder, warn_of_few_speakers
from tf_tts.inference.options import SynthesisOptions
from tf_tts.inference.parts import PathLike, build_vocoder
from tf_tts.inference.reader import Reader
from tf_tts.inference.stored import StoredModel
from tf_tts.inference.vocoders import Spectra, Vocoder

log = logging.getLogger(__name__)

MAX_MEL_FRAMES = 20_000
_PAUSE_SECONDS = 0.25


@dataclasses.dataclass(frozen=True)
class Speech:
    audio: np.ndarray  # float32 [samples], within -1 and 1
    sample_rate: int
    mel: np.ndarray  # float32 [frames, mels]
    alignments: tuple[np.ndarray, ...] = ()  # one [steps, symbols] for each sentence
    truncated: bool = False  # whether a sentence ran to the decoder's cap

    def save(self, path: PathLike) -> None:
        """Writes a 16-bit PCM WAV file."""
        storage.write_output(os.fspath(path), files.wav_bytes(self.audio, self.sample_rate))


class MelPlayer:
    """A vocoder, ready to be called from Python."""

    def __init__(self, vocoder: Vocoder) -> None:
        self.vocoder = vocoder
        self._graphs: dict[bool, Callable] = {}  # by whether there are linear magnitudes

    def __call__(self, mel: np.ndarray, options: SynthesisOptions) -> Speech:
        audio = self.vocoder.audio
        if mel.ndim != 2 or mel.shape[1] != audio.mel_bins or not 0 < len(mel) <= MAX_MEL_FRAMES:
            raise UserError(
                f"The mel has shape {list(mel.shape)}. Give [frames, {audio.mel_bins}], time first, "
                f"with 1 to {MAX_MEL_FRAMES} frames."
            )
        if mel.dtype.kind != "f" or not np.isfinite(mel).all() or mel.max() > 20:
            raise UserError("The mel must hold finite log magnitudes, as --mel_output writes them.")
        mel = mel.astype(np.float32)
        return Speech(self.play(Spectra(mel), options), audio.sample_rate, mel)

    def play(self, spectra: Spectra, options: SynthesisOptions) -> np.ndarray:
        """Vocodes float32 arrays that a model made, which need no checks."""
        controls, kind = self.vocoder.controls(options), spectra.linear is None
        if kind not in self._graphs:
            signature = Spectra(*(None if part is None else tf.TensorSpec([None, part.shape[1]]) for part in spectra))
            function = tf.function(self.vocoder.__call__, autograph=False)
            self._graphs[kind] = function.get_concrete_function(signature, controls)
        tensors = Spectra(*(None if part is None else tf.constant(part) for part in spectra))
        waveform = self._graphs[kind](tensors, controls).numpy()
        return np.clip(np.nan_to_num(waveform), -1, 1)


def join(parts: Iterable[Speech]) -> Speech:
    parts = list(parts)
    return Speech(
        np.concatenate([part.audio for part in parts]),
        parts[0].sample_rate,
        np.concatenate([part.mel for part in parts]),
        tuple(alignment for part in parts for alignment in part.alignments),
        any(part.truncated for part in parts),
    )


class Engine:
    def __init__(self, voice: StoredModel, vocoder: StoredModel | None) -> None:
        self._acoustic = Acoustic.load(voice)
        self.audio, self.player = voice.card.audio, MelPlayer(build_vocoder(voice, vocoder))
        self._voice, self.speakers = voice, voice.card.speakers.names
        self.read = Reader(self._acoustic.reading, self._acoustic.tokenizer)

    @functools.cached_property
    def _decode(self) -> Callable:
        return self._acoustic.trace_decoding()

    @functools.cached_property
    def _embedder(self) -> Embedder:
        if (encoder := self._voice.own_encoder()) is None:
            raise UserError(
                "This voice cannot clone. Train one with --speaker_embeddings=ENCODER_RUN, or fine-tune it."
            )
        warn_of_few_speakers(len(self.speakers))
        return Embedder(encoder.build())

    def speak(self, pieces: Iterable[str], options: SynthesisOptions) -> Iterator[Speech]:
        """Yields each of a `Reader`'s pieces as it is made, with a pause between two."""
        self.player.vocoder.controls(options)  # refuses what this vocoder lacks before anything runs
        controls = self._acoustic.controls(options)
        if options.references:
            controls = controls._replace(speaker=tf.constant(self._embedder.of_references(options.references)[None]))
        audio, frames = self.audio, round(_PAUSE_SECONDS * self.audio.frames_per_second)
        silence = np.full((frames, audio.mel_bins), spectrogram.silence(audio), np.float32)
        for index, piece in enumerate(pieces):
            if index:
                yield Speech(np.zeros(frames * audio.hop_size, np.float32), audio.sample_rate, silence)
            mels = self._decode(tf.constant([piece]), controls)
            spectra, truncated = first_row(mels), bool(int(mels.status[0]) & Status.TRUNCATED)
            if truncated:
                log.warning(
                    "Reached the cap of %d frames without stopping, on %r. Raise --max_frames, or train longer.",
                    len(spectra.mel),
                    piece,
                )
            waveform = self.player.play(spectra, options)
            yield Speech(waveform, audio.sample_rate, spectra.mel, (mels.alignment.numpy()[0],), truncated)
