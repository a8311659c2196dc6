"""Vocoding: a `Vocoder` made of a backend's function, and running one in memory that does not grow with the mel."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from tf_tts.audio.settings import AudioSettings
from tf_tts.errors import UserError
from tf_tts.runtime import draws, limiter
from tf_tts.runtime.frames import Arrays, Frames, apply_in_windows
from tf_tts.runtime.mel_scales import check_scale
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.protocols import Vocoder
from tf_tts.runtime.resampling import resampled
from tf_tts.runtime.speech import Speech

MAX_MEL_FRAMES, MAX_MEL_VALUE = 20_000, 20.0


class VocoderSpec(NamedTuple):
    reach: int | None  # as `Vocoder` has it
    draws: Literal["noise", "phase", ""] = ""  # the random input that it takes
    sigma: float | None = None  # the default deviation of its noise; None if that is always 1
    denoises: bool = False
    shifts: bool = False  # whether it can change the pitch


def check_options(spec: VocoderSpec, options: SynthesisOptions) -> None:
    for name in ("sigma", "denoise"):
        if getattr(options, name) is not None and spec.sigma is None:
            raise UserError(f"--{name} does nothing without WaveGlow. Leave it out, or name a WaveGlow --vocoder.")
    if options.denoise is not None and not spec.denoises:
        raise UserError("This vocoder has no --denoise. Leave it out or, for a version 1 LiteRT export, export again.")
    if options.pitch and not spec.shifts:
        raise UserError(
            "--pitch needs a vocoder with a pulse source: give --vocoder=source_filter or harmonic. "
            "If an earlier release exported this voice with one, export it again."
        )


def request_inputs(
    spec: VocoderSpec, audio: AudioSettings, options: SynthesisOptions, first: int, count: int
) -> Arrays:
    """The random draws for `count` frames from the `first`, and the denoiser's strength if the request sets it."""
    inputs: Arrays = {}
    if spec.draws == "noise":
        sigma = next(value for value in (options.sigma, spec.sigma, 1.0) if value is not None)
        inputs["noise"] = np.float32(sigma) * draws.noise(options.seed, first, count, audio.hop_size)
    elif spec.draws == "phase":
        inputs["phase"] = draws.phases(options.seed, count + 1, audio.fft_bins)
    if options.denoise is not None:
        inputs["denoise"] = np.array(options.denoise, np.float32)
    return inputs


class BackendVocoder:
    """`run` gives [T * hop] samples for these inputs, by name.

    - `mel` [T, mels], and `linear` [T, bins] from a voice that predicts log STFT magnitudes.
    - `noise` [T * hop] or `phase` [T + 1, bins], as the spec asks.
    - `denoise` and `pitch_ratio`, scalars, if the request sets them.
    """

    def __init__(self, run: Callable[[Arrays], np.ndarray], spec: VocoderSpec, audio: AudioSettings) -> None:
        self._run, self.spec, self.audio, self.reach, self.shifts = run, spec, audio, spec.reach, spec.shifts

    def check(self, options: SynthesisOptions) -> None:
        check_options(self.spec, options)

    def __call__(self, blocks: Iterable[Frames], options: SynthesisOptions) -> Iterator[Frames]:
        return apply_in_windows(blocks, lambda frames, first: self._vocode(frames, first, options), self.reach)

    def _vocode(self, frames: Frames, first: int, options: SynthesisOptions) -> Arrays:
        inputs: Arrays = {name: frames.fields[name] for name in ("mel", "linear") if name in frames.fields}
        inputs |= request_inputs(self.spec, self.audio, options, first, len(frames))
        if options.pitch:
            inputs["pitch_ratio"] = np.array(options.pitch_ratio)
        return {"mel": frames.mel, "samples": self._run(inputs).reshape(len(frames), self.audio.hop_size)}


def vocode_blocks(vocoder: Vocoder, blocks: Iterable[Frames], options: SynthesisOptions) -> Iterator[Frames]:
    """Their `mel` and `samples`, at the request's volume and below full scale."""
    return limiter.at_volume(vocoder(blocks, options), options.volume)


def vocode_frames(vocoder: Vocoder, frames: Frames, options: SynthesisOptions) -> np.ndarray:
    """For a whole sentence's float32 frames that a model made, which need no checks."""
    return np.concatenate([block.samples.ravel() for block in vocode_blocks(vocoder, [frames], options)])


def vocode_mel(vocoder: Vocoder, given: Any, options: SynthesisOptions) -> Speech:
    """For a user's mel."""
    audio = vocoder.audio
    vocoder.check(options)
    try:
        mel = np.asarray(given)
    except ValueError as error:
        raise UserError(f"The mel's rows differ in length. Give [frames, {audio.mel_bins}].") from error
    if mel.ndim != 2 or mel.shape[1] != audio.mel_bins or not 0 < len(mel) <= MAX_MEL_FRAMES:
        raise UserError(
            f"The mel has shape {list(mel.shape)}. Give [frames, {audio.mel_bins}], time first, "
            f"with 1 to {MAX_MEL_FRAMES} frames."
        )
    if finite := mel.dtype.kind == "f" and np.isfinite(mel).all():
        check_scale(mel, audio)
    if not finite or mel.max() > MAX_MEL_VALUE:
        raise UserError("The mel must hold finite log magnitudes, as --mel_output writes them.")
    mel = mel.astype(np.float32)
    samples, rate = vocode_frames(vocoder, Frames(mel=mel), options), options.sample_rate or audio.sample_rate
    return Speech(samples if rate == audio.sample_rate else resampled(samples, audio.sample_rate, rate), rate, mel)
