"""WaveGlow's sizes. The defaults are those of NVIDIA's published 256-channel model."""

import dataclasses
import math
import re

from tf_tts.audio.settings import AudioSettings
from tf_tts.settings import Settings, setting


@dataclasses.dataclass(frozen=True)
class WaveGlowSettings(Settings):
    PREFIX = "waveglow."

    group: int = setting(8, "Samples that make one vector; it must divide the hop.", low=2)
    flows: int = setting(12, "Pairs of a 1x1 convolution and a coupling.", low=1)
    early_every: int = setting(4, "Flows between early outputs.", low=1)
    early_channels: int = setting(2, "Channels that leave at each early output.", low=0)
    layers: int = setting(8, "Dilated convolutions in each coupling.", low=1)
    channels: int = setting(256, "Width of those convolutions' residual and skip paths.", low=1)
    conv_width: int = setting(3, "Taps in those convolutions.", low=1)
    alternate_halves: bool = setting(False, "Odd flows change their first half, as NVIDIA's oldest model does.")
    conditioner: str = setting("none", "What reads the mel before upsampling.", choices=("none", "conv", "lstm"))
    conditioner_dim: int = setting(128, "Width of its two layers; for lstm, in each direction.", low=1)
    upsampler: str = setting("transposed", "From frames to samples.", choices=("transposed", "stacked", "repeat"))
    upsample_strides: str = setting("16,16", "Strides of the stacked upsampler; they must multiply to the hop.")
    upsample_channels: int = setting(80, "Channels that a transposed convolution gives.", low=1)
    upsample_frames: int = setting(4, "Length of its kernel, in strides.", low=1)
    upsample_lookahead: int = setting(0, "Later inputs that it sees.", low=0)
    max_log_scale: float = setting(0.0, "Soft bound on a coupling's log-scale; 0 for none.", low=0)
    whiten: bool = setting(False, "Model the waveform with the mel's spectral envelope divided out.")
    harmonics_hz: float = setting(
        0.0, "Tell the flows a voice's harmonics up to about this frequency; 0 for none.", low=0, high=4000
    )
    training_sigma: float = setting(1.0, "Deviation of the latent in the loss.", low=0.01)
    noise: float = setting(0.0, "Deviation of noise added to the training signal.", low=0, adjustable=True)
    segment_frames: int = setting(64, "Frames in each training crop.", low=1, adjustable=True)
    recompute: bool = setting(
        False, "Work each flow's activations out again in the backward pass: slower, in less memory.", adjustable=True
    )
    sigma: float = setting(0.6, "Default deviation of the latent in synthesis.", low=0, adjustable=True)
    denoise: float = setting(0.1, "Default strength of the bias denoiser.", low=0, adjustable=True)
    corrections: int = setting(
        0, "Passes in synthesis that bring each band's level closer to the mel's.", low=0, high=32, adjustable=True
    )

    def check(self) -> None:
        if not self.conv_width % 2:
            self.refuse("conv_width", "must be odd")
        if self.upsample_lookahead >= self.upsample_frames:
            self.refuse("upsample_lookahead", f"must be below --waveglow.upsample_frames={self.upsample_frames}")
        if self.flow_channels(self.flows - 1) < 2:
            self.refuse("early_channels", "leaves the last flow under 2 channels; lower it or raise --waveglow.group")
        if not re.fullmatch(r" *[1-9]\d* *(, *[1-9]\d* *)*", self.upsample_strides):
            self.refuse("upsample_strides", "must be numbers joined by commas, such as 16,16")
        self.refuse_idle(
            conditioner_dim=(self.conditioner != "none", "--waveglow.conditioner"),
            upsample_strides=(self.upsampler == "stacked", "--waveglow.upsampler=stacked"),
        )

    @property
    def strides(self) -> list[int]:
        return [int(stride) for stride in self.upsample_strides.split(",")]

    def check_audio(self, audio: AudioSettings) -> None:
        if self.upsampler == "stacked" and (product := math.prod(self.strides)) != audio.hop_size:
            self.refuse("upsample_strides", f"multiply to {product}; they must give the data's hop of {audio.hop_size}")
        if audio.hop_size % self.group:
            sizes = ", ".join(str(size) for size in range(2, audio.hop_size + 1) if not audio.hop_size % size)
            self.refuse("group", f"must divide the data's hop of {audio.hop_size} samples; choose from {sizes}")

    def flow_channels(self, flow: int) -> int:
        return self.group - flow // self.early_every * self.early_channels
