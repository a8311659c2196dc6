"""Tacotron's sizes and loss weights. The defaults are the Tacotron 2 paper's, as NVIDIA built it."""

import dataclasses

from tf_tts.settings import Settings, setting


def _rate(default: float, help: str) -> float:
    return setting(default, help, low=0, high=0.95, adjustable=True)


def _loss_weight(default: float, help: str) -> float:
    return setting(default, f"Weight of {help}.", low=0, adjustable=True)


@dataclasses.dataclass(frozen=True)
class TacotronSettings(Settings):
    PREFIX = "tacotron."

    encoder_dim: int = setting(512, "Width of the symbol embedding and the encoder.", low=2)
    encoder_layers: int = setting(3, "Encoder convolutions.", low=0)
    encoder_residual: bool = setting(False, "Add each encoder convolution to its input.")
    conv_width: int = setting(5, "Width of the encoder's and the postnet's convolutions.", low=1)
    norm: str = setting("batch", "Normalisation after each convolution.", choices=("batch", "layer"))
    prenet_dim: int = setting(256, "Width of the two prenet layers.", low=1)
    decoder_dim: int = setting(1024, "Width of the two decoder LSTMs.", low=1)
    attention_dim: int = setting(128, "Width of the attention's hidden layer.", low=1)
    location_filters: int = setting(32, "Filters over the previous alignment.", low=1)
    location_width: int = setting(31, "Width of those filters, in symbols.", low=1)
    postnet_dim: int = setting(512, "Width of the postnet.", low=1)
    postnet_layers: int = setting(5, "Postnet convolutions.", low=1)
    reduction: int = setting(1, "Frames for each decoder step (r); with --stages, the most.", low=1)

    encoder_dropout: float = _rate(0.5, "Dropout after each encoder convolution.")
    prenet_dropout: float = _rate(0.5, "Dropout in the prenet, in training.")
    synthesis_dropout: float = _rate(0.5, "Default dropout in the prenet, in synthesis.")
    decoder_dropout: float = _rate(0.1, "Dropout on the decoder LSTMs' outputs.")
    postnet_dropout: float = _rate(0.5, "Dropout after each postnet convolution.")

    decoder_l1: float = _loss_weight(0.0, "the decoder's absolute error")
    decoder_mse: float = _loss_weight(1.0, "the decoder's squared error")
    postnet_l1: float = _loss_weight(0.0, "the postnet's absolute error")
    postnet_mse: float = _loss_weight(1.0, "the postnet's squared error")
    stop_weight: float = _loss_weight(1.0, "the stop token's cross-entropy")
    stop_positive_weight: float = _loss_weight(5.0, "a clip's last step within that cross-entropy")
    stop_learning_rate: float = setting(
        0.0, "If set, the stop net trains apart at this rate, and its loss spares the rest.", low=0, adjustable=True
    )
    guided_weight: float = _loss_weight(0.0, "guided attention, which favours the diagonal")
    guided_sigma: float = setting(0.2, "Width of guided attention's diagonal.", low=0.01, adjustable=True)

    def check(self) -> None:
        if self.encoder_dim % 2:
            self.refuse("encoder_dim", "must be even")
        for name in ("conv_width", "location_width"):
            if not getattr(self, name) % 2:
                self.refuse(name, "must be odd")
