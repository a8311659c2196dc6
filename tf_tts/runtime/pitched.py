"""A `Vocoder` that sounds a pitch. Its phase depends on all earlier frames, so it is carried between blocks."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np

from tf_tts.audio.settings import AudioSettings
from tf_tts.runtime.frames import Arrays, Frames, Function, apply_in_windows
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.vocoding import VocoderSpec, check_options, request_inputs

MOMENTUM = 0.9  # each correction starts a little past the last, as in fast Griffin-Lim
SOUNDED_HZ = (30.0, 1200.0)


class PitchedSpec(NamedTuple):
    pitch_reach: int
    corrections: int = 0
    correction_reach: int = 0  # of one


class PitchedVocoder:
    """Its `parts` take these inputs, by name.

    - pitch: `mel` [T, mels] to `pitch` [T, 2], which is hertz and voicing, and to `texture` [T],
      which is how much spectral detail the mel has.
    - waveform: `mel`, `pitch`, the `hz` [T] to sound, the `cycles` [T] at which frames start, and `noise`, to `audio`.
    - correction: `mel`, `texture` and `audio` to `audio`. Without `corrections`, it and `texture` are not needed.
    """

    def __init__(
        self,
        parts: Mapping[str, Function],
        spec: VocoderSpec,
        own: PitchedSpec,
        audio: AudioSettings,
        window: int | None = None,
    ) -> None:
        self._parts = parts
        self.spec, self._own, self.audio, self.shifts = spec, own, audio, spec.shifts
        self._window, self.reach = window, self._reach_with(own.pitch_reach + own.corrections * own.correction_reach)

    def _reach_with(self, more: int) -> int | None:
        return None if self.spec.reach is None else self.spec.reach + more

    def check(self, options: SynthesisOptions) -> None:
        check_options(self.spec, options)

    def __call__(self, blocks: Iterable[Frames], options: SynthesisOptions) -> Iterator[Frames]:
        blocks, own = iter(blocks), self._own
        first = next(blocks)
        blocks, has_pitch = chain([first], blocks), "pitch" in first.fields
        if not has_pitch:
            blocks = apply_in_windows(blocks, self._find_pitch, own.pitch_reach)
        # A predicted mel is blurred, and a shifted pitch has other harmonics than the mel's: neither is a goal.
        passes = 0 if has_pitch or options.pitch else own.corrections

        def sound(frames: Frames, start: int) -> Arrays:
            inputs = frames.fields | request_inputs(self.spec, self.audio, options, start, len(frames))
            before = audio = self._parts["waveform"](inputs)["audio"]
            for _ in range(passes if passes and frames.texture.any() else 0):
                ahead = audio + np.float32(MOMENTUM) * (audio - before)
                before, audio = audio, self._parts["correction"](inputs | {"audio": ahead})["audio"]
            return {"mel": frames.mel, "samples": audio.reshape(len(frames), -1)}

        phased = self._with_phase(blocks, options.pitch_ratio)
        return apply_in_windows(phased, sound, self._reach_with(passes * own.correction_reach), self._window)

    def _find_pitch(self, frames: Frames, _: int) -> Arrays:
        return {"mel": frames.mel} | self._parts["pitch"](frames.fields)

    def _with_phase(self, blocks: Iterable[Frames], ratio: np.float32) -> Iterator[Frames]:
        """Adds `hz`, the pitch to sound, and `cycles`, the share of a cycle at which each frame starts."""
        hop, last_hz, last_cycles = self.audio.hop_size, np.zeros(0), 0.0
        for frames in blocks:
            hz = np.clip(frames.pitch[:, 0] * ratio, *SOUNDED_HZ)
            known = np.append(last_hz, hz)
            advance = (known[:-1] * hop + np.diff(known) * (hop - 1) / 2) / self.audio.sample_rate
            cycles = np.cumsum(np.append(last_cycles, advance))
            yield Frames(
                last=frames.last, hz=hz, cycles=(cycles[len(last_hz) :] % 1).astype(np.float32), **frames.fields
            )
            last_hz, last_cycles = known[-1:], cycles[-1]
