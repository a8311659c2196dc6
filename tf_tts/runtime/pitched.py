"""A `Vocoder` that sounds pulses. Their phase depends on all earlier frames, so it is carried from block to block."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np

from tf_tts.audio.settings import AudioSettings
from tf_tts.runtime import draws
from tf_tts.runtime.blocks import PITCH_CHANNELS, Block, apply_in_windows
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.vocoding import Arrays, VocoderSpec, check_options

PARTS = ("pitch", "waveform", "correction")
MOMENTUM = 0.9  # each correction starts a little past the last, as in fast Griffin-Lim
SOUNDED_HZ = (30.0, 1200.0)


class PitchedSpec(NamedTuple):
    pitch_reach: int
    corrections: int
    correction_reach: int  # of one


class PitchedVocoder:
    """Its `parts` take these inputs, by name.

    - pitch: `mel` [T, mels] to `pitch` [T, 2], which is hertz and voicing, and to the mel's `texture` [T].
    - waveform: `mel`, `pitch`, the `hz` [T] to sound, the `cycles` [T] at which frames start, and `noise`, to `audio`.
    - correction: `mel`, `texture` and `audio` to `audio`.
    """

    def __init__(
        self,
        parts: Mapping[str, Callable[[Arrays], Arrays]],
        spec: VocoderSpec,
        own: PitchedSpec,
        audio: AudioSettings,
        window: int | None = None,
    ) -> None:
        assert spec.reach is not None
        self._parts, self.spec, self._own, self.audio = parts, spec, own, audio
        self._sound_reach, self._window = spec.reach, window
        self.reach: int | None = spec.reach + own.pitch_reach + own.corrections * own.correction_reach

    def check(self, options: SynthesisOptions) -> None:
        check_options(self.spec, options)

    def __call__(self, blocks: Iterable[Block], options: SynthesisOptions) -> Iterator[Block]:
        blocks, mels, own = iter(blocks), self.audio.mel_bins, self._own
        first = next(blocks)
        blocks, told = chain([first], blocks), first.frames.shape[1] == mels + PITCH_CHANNELS
        if not told:
            blocks = apply_in_windows(blocks, self._find_pitch, own.pitch_reach)
        # A predicted mel is blurred, and a shifted pitch has other harmonics than the mel's: neither is a goal.
        passes = 0 if told or options.pitch else own.corrections

        def sound(frames: np.ndarray, start: int) -> np.ndarray:
            inputs = {"mel": frames[:, :mels], "pitch": frames[:, mels : mels + PITCH_CHANNELS]}
            inputs |= {"hz": frames[:, -2], "cycles": frames[:, -1]} | ({} if told else {"texture": frames[:, -3]})
            inputs["noise"] = draws.noise(options.seed, start, len(frames), self.audio.hop_size)
            before = audio = self._parts["waveform"](inputs)["audio"]
            for _ in range(passes if passes and inputs["texture"].any() else 0):
                ahead = audio + np.float32(MOMENTUM) * (audio - before)
                before, audio = audio, self._parts["correction"](inputs | {"audio": ahead})["audio"]
            return np.hstack([inputs["mel"], audio.reshape(len(frames), -1)])

        phased = self._with_phase(blocks, options.pitch_ratio)
        return apply_in_windows(phased, sound, self._sound_reach + passes * own.correction_reach, self._window)

    def _find_pitch(self, frames: np.ndarray, _: int) -> np.ndarray:
        mel = frames[:, : self.audio.mel_bins]
        found = self._parts["pitch"]({"mel": mel})
        return np.column_stack([mel, found["pitch"], found["texture"]])

    def _with_phase(self, blocks: Iterable[Block], ratio: np.float32) -> Iterator[Block]:
        """Adds two channels: the pitch to sound, and the share of a cycle at which the frame starts."""
        hop, last_hz, last_cycles = self.audio.hop_size, np.zeros(0), 0.0
        for frames, last in blocks:
            hz = np.clip(frames[:, self.audio.mel_bins] * ratio, *SOUNDED_HZ)
            known = np.append(last_hz, hz)
            advance = (known[:-1] * hop + np.diff(known) * (hop - 1) / 2) / self.audio.sample_rate
            cycles = np.cumsum(np.append(last_cycles, advance))
            yield Block(np.column_stack([frames, hz, cycles[len(last_hz) :] % 1]).astype(np.float32), last)
            last_hz, last_cycles = known[-1:], cycles[-1]
