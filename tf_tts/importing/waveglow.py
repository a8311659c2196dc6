"""NVIDIA's WaveGlow, in any of its three layouts, as our settings and weights."""

import numpy as np

from tf_tts.importing.tensors import Tensors, Weights, under
from tf_tts.models.waveglow.settings import WaveGlowSettings


def _conv(tensors: Tensors, source: str) -> Weights:
    """With weight norm, whether or not it had been removed. The output channel is every part's last axis."""
    if f"{source}.weight_v" in tensors:
        kernel, gain = tensors[f"{source}.weight_v"].T, tensors[f"{source}.weight_g"].ravel()
    else:
        kernel = tensors[f"{source}.weight"].T
        gain = np.sqrt(np.square(kernel).sum(axis=(0, 1)))
        kernel = np.where(gain > 0, kernel, 1)  # a dead channel has no direction, and any will do
    return {"kernel": kernel, "gain": gain, "bias": tensors[f"{source}.bias"]}


def _outputs(conv: Weights, start: int, count: int) -> Weights:
    return {name: value[..., start : start + count] for name, value in conv.items()}


def _gated_layer(tensors: Tensors, network: str, index: int, settings: WaveGlowSettings) -> Weights:
    width, last = settings.channels, index == settings.layers - 1
    if f"{network}.cond_layer.bias" in tensors:
        condition = _outputs(_conv(tensors, f"{network}.cond_layer"), 2 * width * index, 2 * width)
    else:
        condition = _conv(tensors, f"{network}.cond_layers.{index}")
    # A group's channels are ordered by mel there, and by sample here.
    by_mel = condition["kernel"].reshape(settings.upsample_channels, settings.group, 2 * width)
    condition["kernel"] = by_mel.swapaxes(0, 1).reshape(1, -1, 2 * width)
    parts = {"dilated": _conv(tensors, f"{network}.in_layers.{index}"), "condition": condition}
    if f"{network}.skip_layers.{index}.bias" in tensors:
        parts["skip"] = _conv(tensors, f"{network}.skip_layers.{index}")
        parts |= {} if last else {"residual": _conv(tensors, f"{network}.res_layers.{index}")}
    else:
        both = _conv(tensors, f"{network}.res_skip_layers.{index}")
        parts |= (
            {"skip": both} if last else {"residual": _outputs(both, 0, width), "skip": _outputs(both, width, width)}
        )
    return {name: value for part, conv in parts.items() for name, value in under(part, conv).items()}


def convert_waveglow(tensors: Tensors, hop: int, *, alternate_halves: bool) -> tuple[WaveGlowSettings, Weights]:
    mixings = [tensors[f"convinv.{flow}.conv.weight"][:, :, 0].T for flow in range(tensors.count("convinv"))]
    early_every = sum(len(mixing) == len(mixings[0]) for mixing in mixings)
    conv_width, channels, _ = _conv(tensors, "WN.0.in_layers.0")["kernel"].shape
    upsample = tensors["upsample.weight"]  # [mels, channels, frames * hop]
    settings = WaveGlowSettings(
        group=len(mixings[0]),
        flows=len(mixings),
        early_every=early_every,
        early_channels=len(mixings[0]) - len(mixings[early_every % len(mixings)]),
        layers=tensors.count("WN.0.in_layers"),
        channels=channels,
        conv_width=conv_width,
        alternate_halves=alternate_halves,
        upsample_channels=upsample.shape[1],
        upsample_frames=upsample.shape[2] // hop,
    )
    # The oldest frame of a window meets the end of the kernel.
    kernel = upsample.reshape(*upsample.shape[:2], -1, hop).transpose(2, 0, 3, 1)[::-1]
    weights = {"upsampler/kernel": kernel, "upsampler/bias": tensors["upsample.bias"]}
    for index, mixing in enumerate(mixings):
        network = f"WN.{index}"
        flow = {"mixing": mixing, **under("start", _conv(tensors, f"{network}.start"))}
        flow |= {"end/kernel": tensors[f"{network}.end.weight"][:, :, 0].T, "end/bias": tensors[f"{network}.end.bias"]}
        for layer in range(settings.layers):
            flow |= under(f"layer_{layer}", _gated_layer(tensors, network, layer, settings))
        weights |= under(f"flow_{index}", flow)
    return settings, weights
