"""A Whisper in Transformers' files, as OpenAI and those who fine-tune it publish it, rewritten for CTranslate2.

CTranslate2's own converter needs PyTorch and Transformers, which are several times the size of all else here.
"""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
import tokenizers
from ctranslate2.specs import WhisperSpec

from tf_tts.data.recognition.tokenizer_files import TOKENIZER, read_json, read_tokenizer

_WEIGHTS = "model*.safetensors"
_ENGLISH_ONLY_TOKENS = 51864  # such a model has the tokens of languages too, and never learned them
_FLOATS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}


def _read_arrays(path: Path) -> dict[str, np.ndarray]:
    with safetensors.safe_open(path, "numpy") as file:
        if all(file.get_slice(name).get_dtype() != "BF16" for name in file.keys()):  # noqa: SIM118, as it is no dict
            return safetensors.numpy.load_file(path)
    # NumPy has no bfloat16, which is the upper half of a float32.
    arrays, tensors = {}, safetensors.deserialize(path.read_bytes())
    while tensors:
        name, tensor = tensors.pop()
        array = np.frombuffer(tensor["data"], _FLOATS[tensor["dtype"]]).reshape(tensor["shape"])
        arrays[name] = (array.astype("<u4") << 16).view("<f4") if tensor["dtype"] == "BF16" else array.astype("<f4")
    return arrays


class _Weights:
    def __init__(self, folder: Path) -> None:
        paths = sorted(folder.glob(_WEIGHTS))
        self.arrays: dict[str, np.ndarray] = {}
        for path in [path for path in paths if "fp32" not in path.name] or paths:  # those are a second copy
            self.arrays |= {name.removeprefix("model."): array for name, array in _read_arrays(path).items()}

    def take(self, name: str) -> np.ndarray:
        return self.arrays.pop(name)

    def linear(self, spec: Any, *names: str) -> None:
        """Several layers are joined into one. Whisper's keys have no bias."""
        kernels = [self.take(f"{name}.weight") for name in names]
        zeros = np.zeros(len(kernels[0]), kernels[0].dtype)
        spec.weight = np.concatenate(kernels)
        spec.bias = np.concatenate([zeros if name.endswith("k_proj") else self.take(f"{name}.bias") for name in names])

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self.take(f"{name}.weight"), self.take(f"{name}.bias")

    def attention(self, spec: Any, name: str, groups: list[str]) -> None:
        self.norm(spec.layer_norm, f"{name}_layer_norm")
        for linear, group in zip(spec.linear, groups, strict=True):
            self.linear(linear, *(f"{name}.{part}_proj" for part in group.split()))

    def stack(self, spec: Any, name: str) -> None:
        spec.position_encodings.encodings = self.take(f"{name}.embed_positions.weight")
        self.norm(spec.layer_norm, f"{name}.layer_norm")
        for index, layer in enumerate(spec.layer):
            prefix = f"{name}.layers.{index}"
            self.attention(layer.self_attention, f"{prefix}.self_attn", ["q k v", "out"])
            if name == "decoder":
                self.attention(layer.attention, f"{prefix}.encoder_attn", ["q", "k v", "out"])
            self.norm(layer.ffn.layer_norm, f"{prefix}.final_layer_norm")
            self.linear(layer.ffn.linear_0, f"{prefix}.fc1")
            self.linear(layer.ffn.linear_1, f"{prefix}.fc2")


def convert(source: Path, target: Path) -> None:
    """Writes 8-bit weights into the empty folder `target`. Raises `ValueError` for what is not such a model."""
    if missing := [name for name in ("config.json", _WEIGHTS) if not any(source.glob(name))]:
        raise ValueError(f"it has no {missing[0]}")
    tokenizer = read_tokenizer(source)
    try:
        # Older models keep the settings for decoding in config.json.
        sizes, decoding = (read_json(source / name) for name in ("config.json", "generation_config.json"))
        spec = _spec(_Weights(source), sizes)
        _set_tokens(spec, tokenizer, sizes | decoding)
        features = {"feature_size": sizes["num_mel_bins"]} | read_json(source / "preprocessor_config.json")
    except (KeyError, TypeError, safetensors.SafetensorError) as error:
        raise ValueError(f"its files are damaged, or lack {error}") from error
    spec.validate()
    spec.optimize("int8")
    spec.save(str(target))
    tokenizer.save(str(target / TOKENIZER))
    (target / "preprocessor_config.json").write_bytes(json.dumps(features).encode())


def _spec(weights: _Weights, sizes: dict[str, Any]) -> WhisperSpec:
    spec = WhisperSpec(*(sizes[f"{s}_{n}"] for s in ("encoder", "decoder") for n in ("layers", "attention_heads")))
    for name in ("conv1", "conv2"):
        weights.linear(getattr(spec.encoder, name), f"encoder.{name}")
    weights.stack(spec.encoder, "encoder")
    weights.stack(spec.decoder, "decoder")
    # Where the two are tied, either may be the one that was saved.
    ends = [weights.take(name) for name in ("decoder.embed_tokens.weight", "proj_out.weight") if name in weights.arrays]
    if not ends:
        raise KeyError("decoder.embed_tokens.weight")
    spec.decoder.embeddings.weight, spec.decoder.projection.weight = ends[0], ends[-1]
    return spec


def _set_tokens(spec: WhisperSpec, tokenizer: tokenizers.Tokenizer, config: dict[str, Any]) -> None:
    size, first_time = config["vocab_size"], tokenizer.get_vocab()["<|notimestamps|>"] + 1
    tokens = [tokenizer.id_to_token(index) or "" for index in range(first_time)]
    spec.register_vocabulary([*tokens, *(f"<|{0.02 * index:.2f}|>" for index in range(size - first_time))])
    spec.config.alignment_heads = config.get("alignment_heads") or []
    spec.config.suppress_ids, spec.config.suppress_ids_begin = (
        [index for index in config.get(name) or [] if 0 <= index < size]
        for name in ("suppress_tokens", "begin_suppress_tokens")
    )
    languages = [index for index, token in enumerate(tokens) if re.fullmatch(r"<\|[a-z]{2,3}\|>", token)]
    spec.config.lang_ids = languages if size > _ENGLISH_ONLY_TOKENS else []
