"""The source-filter vocoder's sizes and losses."""

import dataclasses

from tf_tts.settings import Settings, setting


@dataclasses.dataclass(frozen=True)
class SourceFilterSettings(Settings):
    PREFIX = "source_filter."

    channels: int = setting(192, "Width of the network that gives the filters.", low=1)
    blocks: int = setting(4, "Its blocks.", low=1)
    pitch_channels: int = setting(96, "Width of the network that finds a mel's pitch.", low=1)
    discriminator_channels: int = setting(32, "Width of the discriminators.", low=1)
    segment_frames: int = setting(32, "Frames in each training crop.", low=8, adjustable=True)
    adversarial_weight: float = setting(
        0.2, "Weight of the adversarial loss; 0 trains without discriminators.", low=0, adjustable=True
    )
    feature_weight: float = setting(1.0, "Weight of matching their features, against that.", low=0, adjustable=True)
    blur: float = setting(
        0.5, "Share of crops whose mel is smoothed over time, as a voice's is.", low=0, high=1, adjustable=True
    )
    corrections: int = setting(
        2, "Passes that bring the audio closer to a mel that came without a pitch.", low=0, high=64, adjustable=True
    )
