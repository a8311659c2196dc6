"""A voice that speaks in this process."""

import dataclasses
import logging
import os
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import tensorflow as tf

from tf_tts import storage
from tf_tts.audio import files, spectrogram
from tf_tts.errors import UserError
from tf_tts.inference.acoustic import MAX_TEXT_BYTES, Acoustic, Status, first_row
from tf_tts.inference.options import GRIFFIN_LIM, SynthesisOptions
from tf_tts.inference.stored import BUNDLED, StoredModel, load_models
from tf_tts.inference.vocoders import GriffinLim, Spectra, Vocoder, WaveGlowVocoder
from tf_tts.models.catalog import VOCODERS, VOICES
from tf_tts.text.sentences import split_sentences

log = logging.getLogger(__name__)

MAX_TEXT_CHARACTERS = 100_000
MAX_MEL_FRAMES = 20_000
_PAUSE_SECONDS = 0.25
PathLike = str | os.PathLike[str]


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


class Voice:
    """Made by `load_voice`."""

    def __init__(self, acoustic: StoredModel, vocoder: Vocoder) -> None:
        assert acoustic.card.reading
        self._reading = acoustic.card.reading
        self._acoustic = Acoustic.load(acoustic)
        self._player = MelPlayer(vocoder)
        self._decode = self._acoustic.trace_decoding()
        self._tokenize = tf.function(self._acoustic.tokenizer.__call__, autograph=False).get_concrete_function(
            tf.TensorSpec([], tf.string)
        )

    @property
    def sample_rate(self) -> int:
        return self._acoustic.audio.sample_rate

    def synthesize(self, text: str, **options: Any) -> Speech:
        """Speaks `text`, a sentence at a time.

        The options are `seed`, `prenet_dropout`, `stop_threshold`, `max_frames`, `attention_window`,
        `split_sentences`, `sigma` and `denoise`.
        """
        chosen, audio = SynthesisOptions(**options), self._acoustic.audio
        self._player.vocoder.controls(chosen)  # refuses what this vocoder lacks before anything runs
        sentences, unreadable = self._read(text, split=chosen.split_sentences)
        if unreadable:
            log.warning("Left out characters that this voice cannot read: %s", unreadable)
        frames = round(_PAUSE_SECONDS * audio.frames_per_second)
        pause = Speech(
            np.zeros(frames * audio.hop_size, np.float32),
            audio.sample_rate,
            np.full((frames, audio.mel_bins), spectrogram.silence(audio), np.float32),
        )
        parts = [part for speech in self._speak(sentences, chosen) for part in (pause, speech)][1:]
        return Speech(
            np.concatenate([part.audio for part in parts]),
            audio.sample_rate,
            np.concatenate([part.mel for part in parts]),
            tuple(alignment for part in parts for alignment in part.alignments),
            any(part.truncated for part in parts),
        )

    def vocode(self, mel: np.ndarray, **options: Any) -> Speech:
        """Turns log-mels [frames, mels] into audio. The options are `seed`, `sigma` and `denoise`."""
        return self._player(np.asarray(mel), SynthesisOptions(**options))

    def sentences(self, text: str) -> list[str]:
        """The normalised pieces that `synthesize` would speak. Raises `UserError` if there are none."""
        return self._read(text, split=True)[0]

    def _read(self, text: str, *, split: bool) -> tuple[list[str], str]:
        if len(text) > MAX_TEXT_CHARACTERS:
            raise UserError(f"The text has {len(text):,} characters. Give at most {MAX_TEXT_CHARACTERS:,} at a time.")
        sentences, unknown = [], set()
        normalized = self._reading.normalize(text.encode(errors="replace").decode())
        if not split and (size := len(normalized.encode())) > MAX_TEXT_BYTES:
            raise UserError(
                f"The text comes to {size:,} bytes, and {MAX_TEXT_BYTES:,} can go unsplit. Let it be split."
            )
        for sentence in split_sentences(normalized) if split else [normalized]:
            tokens = self._tokenize(tf.constant(sentence))
            unknown |= {character.decode() for character in tokens.unreadable.numpy()}
            if tokens.spoken:
                sentences.append(sentence)
        unreadable = " ".join(c if c.isprintable() else ascii(c) for c in sorted(unknown))
        if not sentences:
            cause = f"this voice cannot read {unreadable}" if unreadable else "it has no words"
            raise UserError(
                f"Nothing to say for {text[:40]!r}: {cause}. Give text in the language {self._reading.language}."
            )
        return sentences, unreadable

    def _speak(self, sentences: list[str], options: SynthesisOptions) -> Iterator[Speech]:
        for sentence in sentences:
            mels = self._decode(tf.constant([sentence]), self._acoustic.controls(options))
            spectra = first_row(mels)
            truncated = bool(int(mels.status[0]) & Status.TRUNCATED)
            if truncated:
                log.warning(
                    "Reached the cap of %d frames without stopping, on %r. Raise --max_frames, or train longer.",
                    len(spectra.mel),
                    sentence,
                )
            yield Speech(
                self._player.play(spectra, options),
                self.sample_rate,
                spectra.mel,
                (mels.alignment.numpy()[0],),
                truncated,
            )


def _first(path: str, kinds: tuple[str, ...], checkpoint: str | int) -> StoredModel | None:
    return next(load_models(path, kinds, checkpoint), None)


def find_vocoder(path: str, checkpoint: str | int) -> StoredModel:
    if found := _first(path, VOCODERS, checkpoint):
        return found
    raise UserError(f"--vocoder={path} holds no vocoder. Name a WaveGlow run, or {GRIFFIN_LIM}.")


def find_parts(
    path: PathLike | None, vocoder: PathLike | None, checkpoint: str | int
) -> tuple[StoredModel, StoredModel | None]:
    """A voice's Tacotron, and its WaveGlow or None for Griffin-Lim."""
    folder = BUNDLED if path is None else os.fspath(path)
    acoustic = _first(folder, VOICES, checkpoint)
    if acoustic is None:
        raise UserError(f"--voice={folder} holds only a vocoder. Give it as --vocoder, and a Tacotron run as --voice.")
    # A step belongs to one model: the voice's.
    vocoder_checkpoint = checkpoint if checkpoint == "best" else "latest"
    if vocoder == GRIFFIN_LIM:
        found = None
    elif vocoder is None:
        found = _first(folder, VOCODERS, vocoder_checkpoint)
    else:
        found = find_vocoder(os.fspath(vocoder), vocoder_checkpoint)
    if found and (differences := list(found.card.audio.differences(acoustic.card.audio))):
        raise UserError(
            f"The vocoder in {found.folder} has other audio settings than the voice: {', '.join(differences)}. "
            f"Train both with one --audio preset, or use --vocoder={GRIFFIN_LIM}."
        )
    return acoustic, found


def build_vocoder(acoustic: StoredModel | None, vocoder: StoredModel | None) -> Vocoder:
    if vocoder:
        return WaveGlowVocoder(vocoder.build())
    assert acoustic
    return GriffinLim(acoustic.card.audio)


def load_voice(
    path: PathLike | None = None, *, vocoder: PathLike | None = None, checkpoint: str | int = "latest"
) -> Voice:
    """Loads a run or an export; by default, the bundled voice.

    `vocoder` is a run, an export or "griffin_lim"; by default, the voice's own vocoder or else Griffin-Lim.
    `checkpoint` is "latest", "best" or a step.
    """
    acoustic, stored_vocoder = find_parts(path, vocoder, checkpoint)
    return Voice(acoustic, build_vocoder(acoustic, stored_vocoder))


def find_voice_or_vocoder(
    path: PathLike | None, vocoder: PathLike | None, checkpoint: str | int
) -> tuple[StoredModel | None, StoredModel | None]:
    """As `find_parts`, but a vocoder that is named alone comes with no voice."""
    if path is None and vocoder not in (None, GRIFFIN_LIM):
        return None, find_vocoder(os.fspath(vocoder), checkpoint)
    return find_parts(path, vocoder, checkpoint)


def load_player(path: PathLike | None, *, vocoder: PathLike | None, checkpoint: str | int) -> MelPlayer:
    """Only the vocoder of what `load_voice` would load."""
    return MelPlayer(build_vocoder(*find_voice_or_vocoder(path, vocoder, checkpoint)))
