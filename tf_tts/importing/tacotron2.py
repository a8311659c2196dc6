"""NVIDIA's Tacotron 2, as our settings and weights. A transpose turns each PyTorch kernel into ours."""

import numpy as np

from tf_tts.importing.tensors import Tensors, Weights, under
from tf_tts.models.tacotron.settings import Tacotron2Settings

_ATTENTION = "decoder.attention_layer"
_DENSE = {
    "prenet_0/kernel": "decoder.prenet.layers.0",
    "prenet_1/kernel": "decoder.prenet.layers.1",
    "attention/query/kernel": f"{_ATTENTION}.query_layer",
    "attention/key/kernel": f"{_ATTENTION}.memory_layer",
    "attention/energy": f"{_ATTENTION}.v",
    "attention/location/kernel": f"{_ATTENTION}.location_layer.location_dense",
    "frames/kernel": "decoder.linear_projection",
    "stop/kernel": "decoder.gate_layer",
}
_NORM = {"scale": "weight", "offset": "bias", "mean": "running_mean", "variance": "running_var"}


def _blocks(tensors: Tensors, stack: str) -> Weights:
    weights: Weights = {}
    for index in range(tensors.count(f"{stack}.convolutions")):
        source = f"{stack}.convolutions.{index}"
        block = {"conv/kernel": tensors[f"{source}.0.conv.weight"].T, "conv/bias": tensors[f"{source}.0.conv.bias"]}
        block |= {f"norm/{ours}": tensors[f"{source}.1.{theirs}"] for ours, theirs in _NORM.items()}
        weights |= under(f"{stack}/block_{index}", block)
    return weights


def _lstm(tensors: Tensors, source: str, suffix: str = "", inputs: int | None = None) -> Weights:
    """Inputs past the first `inputs` are fed back, so their rows go with the recurrent kernel."""
    kernel, recurrent = (tensors[f"{source}.weight_{part}{suffix}"].T for part in ("ih", "hh"))
    return {
        "kernel": kernel[:inputs],
        "recurrent_kernel": np.concatenate([kernel[inputs or len(kernel) :], recurrent]),
        "bias": tensors[f"{source}.bias_ih{suffix}"] + tensors[f"{source}.bias_hh{suffix}"],
    }


def convert_tacotron2(tensors: Tensors) -> tuple[Tacotron2Settings, Weights]:
    decoder = {ours: tensors[f"{theirs}.linear_layer.weight"].T for ours, theirs in _DENSE.items()}
    decoder |= {f"{name}/bias": tensors[f"{_DENSE[f'{name}/kernel']}.linear_layer.bias"] for name in ("frames", "stop")}
    filters = decoder["attention/location_filters"] = tensors[
        f"{_ATTENTION}.location_layer.location_conv.conv.weight"
    ].T
    prenet_dim = decoder["prenet_0/kernel"].shape[1]
    decoder |= under("attention_lstm", _lstm(tensors, "decoder.attention_rnn", inputs=prenet_dim))
    decoder |= under("decoder_lstm", _lstm(tensors, "decoder.decoder_rnn"))
    weights = {
        "encoder/embedding": tensors["embedding.weight"],
        **_blocks(tensors, "encoder"),
        **under("encoder/lstm/forward", _lstm(tensors, "encoder.lstm", "_l0")),
        **under("encoder/lstm/backward", _lstm(tensors, "encoder.lstm", "_l0_reverse")),
        **under("decoder", decoder),
        **_blocks(tensors, "postnet"),
        "reduction": np.ones([], np.float32),
    }
    conv_width, _, postnet_dim = weights["postnet/block_0/conv/kernel"].shape
    settings = Tacotron2Settings(
        embedding_dim=weights["encoder/embedding"].shape[1],
        encoder_dim=len(decoder["attention/key/kernel"]),
        encoder_layers=tensors.count("encoder.convolutions"),
        conv_width=conv_width,
        prenet_dim=prenet_dim,
        query_dim=len(decoder["attention/query/kernel"]),
        decoder_dim=len(decoder["decoder_lstm/recurrent_kernel"]),
        attention_dim=len(decoder["attention/energy"]),
        location_width=filters.shape[0],
        location_filters=filters.shape[2],
        postnet_dim=postnet_dim,
        postnet_layers=tensors.count("postnet.convolutions"),
        stop_positive_weight=1.0,
    )
    return settings, weights
