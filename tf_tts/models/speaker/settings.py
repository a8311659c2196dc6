"""The speaker encoder's sizes, loss and augmentation. The default sizes are Coqui's."""

import dataclasses
import re
from typing import Any

from tf_tts.settings import Settings, setting


def _free(default: Any, help: str, **rules: Any) -> Any:
    return setting(default, help, adjustable=True, **rules)


@dataclasses.dataclass(frozen=True)
class EncoderSettings(Settings):
    PREFIX = "encoder."

    network: str = setting("resnet", "A squeeze-excite ResNet, or projected LSTMs.", choices=("resnet", "lstm"))
    embedding_dim: int = setting(512, "Size of an embedding.", low=2)
    channels: int = setting(32, "resnet: width of the first stage; each later one doubles it.", low=1)
    depths: str = setting("3,4,6,3", "resnet: blocks in each stage.")
    stem_stride: int = setting(1, "resnet: stride of the first convolution.", low=1, high=4)
    norm: str = setting("batch", "resnet: normalisation after each convolution.", choices=("batch", "layer"))
    lstm_dim: int = setting(768, "lstm: width of each layer.", low=1)
    lstm_layers: int = setting(3, "lstm: layers.", low=1)
    instance_norm: bool = setting(True, "Standardise each mel band over its crop; otherwise, remove only the level.")
    loss: str = setting("angleproto", "What it learns by.", choices=("ge2e", "angleproto", "softmaxproto"))

    crops: int = _free(4, "Crops of each speaker in a batch (M); --batch_size is N speakers times this.", low=2)
    crop_frames: int = setting(128, "Frames in a crop, and in each window that embedding averages.", low=8)
    held_out_share: float = setting(0.1, "Share of the speakers that are kept for validation.", low=0, high=0.5)

    augment_share: float = _free(0.5, "Share of the crops that get each kind of augmentation.", low=0, high=1)
    noise_dir: str = _free("", "A folder of noises to add.")
    impulse_dir: str = _free("", "A folder of rooms' impulse responses.")
    gaussian_noise: bool = _free(False, "Add white noise.")
    min_snr: float = _free(5.0, "Least ratio of speech to added noise, in dB.")
    max_snr: float = _free(25.0, "Greatest ratio of speech to added noise, in dB.")
    time_mask: int = _free(0, "Most frames in a row to hide.", low=0)
    frequency_mask: int = _free(0, "Most mel bands in a row to hide.", low=0)

    def check(self) -> None:
        if not re.fullmatch(r"[1-9]\d*(,[1-9]\d*)*", self.depths):
            self.refuse("depths", "must be numbers joined by commas, such as 3,4,6,3")
        if self.min_snr > self.max_snr:
            self.refuse("min_snr", f"must be at most --encoder.max_snr={self.max_snr}")
        resnet, lstm = ((self.network == name, f"--encoder.network={name}") for name in ("resnet", "lstm"))
        self.refuse_idle(
            channels=resnet, depths=resnet, stem_stride=resnet, norm=resnet, lstm_dim=lstm, lstm_layers=lstm
        )
