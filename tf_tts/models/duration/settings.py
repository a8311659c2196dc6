"""The duration model's sizes."""

import dataclasses

from tf_tts.packs.names import NAMED_VOCODERS, SOURCE_FILTER
from tf_tts.settings import Settings, setting


@dataclasses.dataclass(frozen=True)
class DurationSettings(Settings):
    PREFIX = "duration."

    encoder_dim: int = setting(128, "Width of the encoder.", low=1)
    encoder_blocks: int = setting(6, "Its blocks.", low=1)
    pitch_dim: int = setting(64, "Width of the network that gives the pitch.", low=1)
    decoder_dim: int = setting(192, "Width of the decoder.", low=1)
    decoder_blocks: int = setting(5, "Its blocks.", low=1)
    speaker_dim: int = setting(32, "Size of each speaker's learned vector; 0 treats all clips as one person's.", low=0)
    conditioning: str = setting(
        "input",
        "Where the speaker enters: once, at the input, or in all blocks, with their mean mel and pitch as well. "
        "With `reference`, the decoder is told what a clip of them shows, and so can clone.",
        choices=("input", "blocks", "reference"),
    )
    analyser_dim: int = setting(128, "reference: width of the network that analyses the clip.", low=1)
    articulation: bool = setting(False, "Tell the encoder how each sound is made, so that unheard ones start well.")
    pitch_range: float = setting(
        1.0, "Widens the predicted pitch, which is flatter than the recordings'.", low=0, high=3, adjustable=True
    )
    dropout: float = setting(0.1, "Dropout in the encoder.", low=0, high=0.95, adjustable=True)
    adversarial_weight: float = setting(
        0.0, "Weight of the adversarial loss on the mel, which undoes its blur.", low=0, adjustable=True
    )
    denoise_db: float = setting(
        14.0, "How far the recordings' steady hiss and hum are lowered in speech.", low=0, high=60, adjustable=True
    )
    remove_rumble: bool = setting(False, "Lower the lowest bands of speech between voiced sounds.", adjustable=True)
    sharpening: float = setting(
        0.0, "Deepens the formants in speech by this share, as predicted ones are flat.", low=0, high=2, adjustable=True
    )
    expansion: float = setting(
        0.0,
        "In speech, lowers what is under a band's mean by this share, such as an echo.",
        low=0,
        high=1,
        adjustable=True,
    )
    vocoder: str = setting(
        SOURCE_FILTER,
        "What the voice speaks through if it has trained none.",
        choices=NAMED_VOCODERS,
        adjustable=True,
    )

    def check(self) -> None:
        self.refuse_idle(analyser_dim=(self.takes_reference, "--duration.conditioning=reference"))
        if self.takes_reference and not self.speaker_dim:
            self.refuse("speaker_dim", "must be above 0 with --duration.conditioning=reference")

    @property
    def takes_reference(self) -> bool:
        return self.conditioning == "reference"
