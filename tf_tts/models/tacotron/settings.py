"""The Tacotrons' sizes and loss weights."""

import dataclasses
from typing import Any

from tf_tts.packs.names import GRIFFIN_LIM, NAMED_VOCODERS
from tf_tts.settings import Settings, setting

ATTENTIONS = ("location", "dynamic", "mixture", "forward")


def _rate(default: float, help: str) -> float:
    return setting(default, help, low=0, high=0.95, adjustable=True)


def _loss_weight(default: float, help: str) -> float:
    return setting(default, f"Weight of {help}.", low=0, adjustable=True)


@dataclasses.dataclass(frozen=True)
class TacotronSettings(Settings):
    """What every Tacotron has. The defaults are the Tacotron 2 paper's, as NVIDIA built it."""

    PREFIX = "tacotron."

    encoder_dim: int = setting(512, "Width of the encoder.", low=2)
    embedding_dim: int = setting(0, "Width of the symbol embedding; 0 for the encoder's.", low=0)
    norm: str = setting("batch", "Normalisation after each convolution.", choices=("batch", "layer"))
    prenet_dim: int = setting(256, "Width of the two prenet layers.", low=1)
    decoder_dim: int = setting(1024, "Width of the two decoder LSTMs.", low=1)
    query_dim: int = setting(0, "Width of the attention's own LSTM or GRU; 0 for the decoder's.", low=0)
    postnet_dim: int = setting(512, "Width of the postnet.", low=2)
    reduction: int = setting(1, "Frames for each decoder step (r); with --stages, the most.", low=1)

    attention: str = setting("location", "How the decoder finds its place in the text.", choices=ATTENTIONS)
    attention_dim: int = setting(128, "Width of the attention's hidden layer.", low=1)
    location_filters: int = setting(32, "Filters over the previous alignment, except in mixture attention.", low=1)
    location_width: int = setting(31, "Width of those filters, in symbols.", low=1)
    mixtures: int = setting(4, "Gaussians in mixture attention.", low=1)
    window: int = setting(0, "Default --attention_window in synthesis.", low=0, adjustable=True)

    vocoder: str = setting(
        GRIFFIN_LIM, "What the voice speaks through if it has trained none.", choices=NAMED_VOCODERS, adjustable=True
    )

    speaker_dim: int = setting(16, "Size of each speaker's learned vector, if there are several; 0 merges them.", low=0)

    reverse_decoder: bool = setting(False, "Also train a decoder that runs backwards in time.")
    coarse_reduction: int = setting(0, "Also train a decoder with this larger r: double decoder consistency.", low=0)
    latent_dim: int = setting(0, "Size of a variational latent for each clip; 0 for none.", low=0)

    max_pause: float = setting(
        0.0, "Train as though no pause lasted over this many seconds; 0 keeps all.", low=0, adjustable=True
    )

    encoder_dropout: float = _rate(0.5, "Dropout after each encoder convolution or encoder prenet layer.")
    prenet_dropout: float = _rate(0.5, "Dropout in the prenet, in training.")
    synthesis_dropout: float = _rate(0.5, "Default dropout in the prenet, in synthesis.")
    decoder_dropout: float = _rate(0.1, "Dropout on the decoder LSTMs' outputs; in tacotron1, zoneout.")

    decoder_l1: float = _loss_weight(0.0, "the decoder's absolute error")
    decoder_mse: float = _loss_weight(1.0, "the decoder's squared error")
    decoder_difference: float = _loss_weight(0.0, "the absolute error in the decoder's frame-to-frame changes")
    decoder_ssim: float = _loss_weight(0.0, "one minus the decoder's structural similarity")
    postnet_l1: float = _loss_weight(0.0, "the postnet's absolute error")
    postnet_mse: float = _loss_weight(1.0, "the postnet's squared error")
    postnet_difference: float = _loss_weight(0.0, "the absolute error in the postnet's frame-to-frame changes")
    postnet_ssim: float = _loss_weight(0.0, "one minus the postnet's structural similarity")
    stft_weight: float = _loss_weight(0.0, "the error in the STFT magnitudes that the predicted mels imply")
    stop_weight: float = _loss_weight(1.0, "the stop token's cross-entropy")
    stop_positive_weight: float = _loss_weight(5.0, "a clip's last step within that cross-entropy")
    stop_learning_rate: float = setting(
        0.0, "If set, the stop net trains apart at this rate, and its loss spares the rest.", low=0, adjustable=True
    )
    guided_weight: float = _loss_weight(0.0, "guided attention, which favours the diagonal")
    guided_sigma: float = setting(0.2, "Width of guided attention's diagonal.", low=0.01, adjustable=True)
    aligner_weight: float = setting(
        0.0,
        "If set, attention is teacher-forced on an HMM's alignment, and learns its next step with this weight.",
        low=0,
    )
    second_weight: float = _loss_weight(1.0, "a second decoder's own terms, relative to the first's")
    frame_consistency: float = _loss_weight(0.25, "the difference between the reverse decoder's frames and the first's")
    alignment_consistency: float = _loss_weight(0.05, "the difference between two decoders' alignments")
    kl_weight: float = _loss_weight(1.0, "the latent's divergence from its prior")

    def check(self) -> None:
        if self.encoder_dim % 2:
            self.refuse("encoder_dim", "must be even")
        if not self.location_width % 2:
            self.refuse("location_width", "must be odd")
        if 0 < self.coarse_reduction <= self.reduction:
            self.refuse("coarse_reduction", f"must be above --tacotron.reduction={self.reduction}")
        second = (self.reverse_decoder or self.coarse_reduction, "--tacotron.reverse_decoder or coarse_reduction")
        self.refuse_idle(
            mixtures=(self.attention == "mixture", "--tacotron.attention=mixture"),
            second_weight=second,
            alignment_consistency=second,
            frame_consistency=(self.reverse_decoder, "--tacotron.reverse_decoder"),
            kl_weight=(self.latent_dim, "--tacotron.latent_dim"),
        )

    @property
    def query_width(self) -> int:
        return self.query_dim or self.decoder_dim

    @property
    def predicts_linear(self) -> bool:
        return False


def _default(name: str, value: Any) -> Any:
    """An inherited field with another default."""
    return dataclasses.field(default=value, metadata=TacotronSettings.__dataclass_fields__[name].metadata)


@dataclasses.dataclass(frozen=True)
class Tacotron2Settings(TacotronSettings):
    encoder_layers: int = setting(3, "Encoder convolutions.", low=0)
    encoder_residual: bool = setting(False, "Add each encoder convolution to its input.")
    conv_width: int = setting(5, "Width of the encoder's and the postnet's convolutions.", low=1)
    postnet_layers: int = setting(5, "Postnet convolutions.", low=1)
    postnet_dropout: float = _rate(0.5, "Dropout after each postnet convolution.")

    def check(self) -> None:
        super().check()
        if not self.conv_width % 2:
            self.refuse("conv_width", "must be odd")


@dataclasses.dataclass(frozen=True)
class DtcSettings(Tacotron2Settings):
    stft_weight: float = _default("stft_weight", 1.0)
    reverse_decoder: bool = _default("reverse_decoder", True)


@dataclasses.dataclass(frozen=True)
class Tacotron1Settings(TacotronSettings):
    """The defaults are Real-Time-Voice-Cloning's."""

    encoder_dim: int = _default("encoder_dim", 256)
    embedding_dim: int = _default("embedding_dim", 512)
    query_dim: int = _default("query_dim", 128)
    reduction: int = _default("reduction", 2)
    decoder_l1: float = _default("decoder_l1", 1.0)
    stop_positive_weight: float = _default("stop_positive_weight", 1.0)

    bank_size: int = setting(5, "tacotron1: each CBHG has convolutions of widths 1 up to this.", low=1)
    highways: int = setting(4, "tacotron1: highway layers in each CBHG.", low=0)
    postnet_output: str = setting("mel", "tacotron1: what the postnet predicts.", choices=("mel", "linear"))

    def check(self) -> None:
        super().check()
        if self.postnet_dim % 2:
            self.refuse("postnet_dim", "must be even")

    @property
    def predicts_linear(self) -> bool:
        return self.postnet_output == "linear"
