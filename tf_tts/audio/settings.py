"""What a mel frame means."""

import dataclasses
import math

from tf_tts.settings import Settings, setting

MEL_FLOOR = 1e-5  # the least output of a mel filter that counts
CLIPPED_RANGES = {"unit": (0.0, 1.0), "symmetric": (-4.0, 4.0)}


@dataclasses.dataclass(frozen=True)
class AudioSettings(Settings):
    PREFIX = "audio."

    sample_rate: int = setting(16000, "Samples a second.", low=4000, high=96000)
    fft_size: int = setting(800, "Samples in an FFT.", low=16)
    window_size: int = setting(800, "Samples in the Hann window.", low=16)
    hop_size: int = setting(200, "Samples between frames.", low=1)
    mel_bins: int = setting(80, "Mel filters.", low=2)
    min_hz: float = setting(0.0, "Lower edge of the first mel filter.", low=0)
    max_hz: float = setting(8000.0, "Upper edge of the last mel filter.", low=1)
    preemphasis: float = setting(0.0, "Share of each sample taken from the next before the STFT.", low=0, high=0.99)
    scale: str = setting(
        "log",
        "Natural log, or -80 to 20 dB mapped to 0 to 1 (unit) or -4 to 4 (symmetric).",
        choices=("log", "unit", "symmetric"),
    )
    peak: float = setting(0.0, "Scale each clip to this peak; 0 keeps its level.", low=0, high=1)

    def check(self) -> None:
        if self.fft_size % 2:
            self.refuse("fft_size", "must be even")
        if self.window_size > self.fft_size:
            self.refuse("window_size", f"must be at most --audio.fft_size={self.fft_size}")
        if 2 * self.hop_size > self.window_size:
            self.refuse("hop_size", f"must be at most half of --audio.window_size={self.window_size}")
        if not self.min_hz < self.max_hz <= self.sample_rate / 2:
            self.refuse("max_hz", "must be above --audio.min_hz and at most half of --audio.sample_rate")

    @property
    def fft_bins(self) -> int:
        return self.fft_size // 2 + 1

    @property
    def silence(self) -> float:
        """The least value of a mel."""
        return math.log(MEL_FLOOR) if self.scale == "log" else CLIPPED_RANGES[self.scale][0]

    @property
    def frames_per_second(self) -> float:
        return self.sample_rate / self.hop_size


PRESETS = {
    "16k": AudioSettings(),
    "22k": AudioSettings(sample_rate=22050, fft_size=1024, window_size=1024, hop_size=256),
    "rtvc": AudioSettings(min_hz=55.0, max_hz=7600.0, preemphasis=0.97, scale="symmetric", peak=0.9),
    "weixsong": AudioSettings(
        sample_rate=22050, fft_size=2048, window_size=1024, hop_size=256, max_hz=11025.0, preemphasis=0.97, scale="unit"
    ),
}
DEFAULT_PRESET = "16k"
