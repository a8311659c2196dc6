"""Reading what `torch.save` wrote, without PyTorch and without running any of it.

A pickle can only call what the unpickler hands it. Here that is a few tensor builders, and inert stand-ins for the
classes that NVIDIA's WaveGlow is made of.
"""

import collections
import io
import math
import pickle
import zipfile
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from tf_tts.errors import UserError

_LEGACY_MAGIC = 0x1950A86A20F9469CFC6C
_TYPES = {"Half": "<f2", "Float": "<f4", "Double": "<f8", "Int": "<i4", "Long": "<i8", "Byte": "u1", "Bool": "?"}
_STAND_INS = {
    *(f"{module}.{name}" for module in ("glow", "glow_old") for name in ("WaveGlow", "WN", "Invertible1x1Conv")),
    "torch.nn.modules.container.ModuleList",
    "torch.nn.modules.conv.Conv1d",
    "torch.nn.modules.conv.ConvTranspose1d",
    "torch.nn.utils.weight_norm.WeightNorm",
    "torch.nn.backends.thnn._get_thnn_function_backend",
    "__builtin__.set",
    "builtins.set",
}


class StandIn:
    """Holds the attributes of an object, and has none of its behaviour."""

    origin = ""

    def __init__(self, *arguments: object) -> None:
        pass


class _Storage(NamedTuple):
    dtype: str
    key: str


class _Tensor(NamedTuple):
    storage: _Storage
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, path: str) -> None:
        super().__init__(file, encoding="latin1")
        self._path = path
        self.storages: dict[str, _Storage] = {}

    def find_class(self, module: str, name: str) -> Any:
        """Each answer is made anew, since a pickle can set attributes on what it is given."""
        full = f"{module}.{name}"
        if full in _STAND_INS:
            return type(name, (StandIn,), {"origin": full})
        if full == "collections.OrderedDict":
            return type(name, (collections.OrderedDict,), {})
        if full in ("torch._utils._rebuild_tensor", "torch._utils._rebuild_tensor_v2"):
            return lambda storage, offset, shape, strides, *_: _Tensor(storage, offset, shape, strides)
        if full in ("torch._utils._rebuild_parameter", "torch.nn.parameter.Parameter"):
            return lambda tensor, *_: tensor
        if module in ("torch", "torch.cuda") and name.removesuffix("Storage") in _TYPES and name.endswith("Storage"):
            return _TYPES[name.removesuffix("Storage")]
        raise UserError(
            f"{self._path} asks for {full}, which is not part of NVIDIA's Tacotron 2 or WaveGlow and was not run. "
            "If you trust the file, load it in PyTorch and save only its state_dict."
        )

    def persistent_load(self, identity: Any) -> Any:
        if identity[0] == "module":  # a class, beside source text that is never read
            return identity[1]
        _, dtype, key, *_ = identity
        if dtype not in _TYPES.values() or any(identity[5:]):
            raise ValueError("an unknown kind of storage")
        return self.storages.setdefault(key, _Storage(dtype, key))


class Checkpoint(NamedTuple):
    tensors: dict[str, np.ndarray]  # float32, named as in a state_dict
    origin: str  # the class of a pickled model, such as "glow.WaveGlow"; empty for a state_dict


def read_checkpoint(content: bytes, path: str) -> Checkpoint:
    if content.startswith(b"\x1f\x8b"):
        raise UserError(f"{path} is compressed. Unpack it with gunzip, and import the result.")
    try:
        top, read = (_read_zip if content.startswith(b"PK") else _read_legacy)(content, path)
        model = next((top[key] for key in ("state_dict", "model") if key in top), top) if isinstance(top, dict) else top
        named = _walk(model, "") if isinstance(model, StandIn) else model.items()
        tensors = {name: _array(value, read) for name, value in named if isinstance(value, _Tensor)}
    except UserError:
        raise
    except Exception as error:  # a broken pickle can raise nearly anything
        raise UserError(
            f"{path} is cut short, or is not a file that torch.save wrote ({type(error).__name__}). Download it again."
        ) from error
    return Checkpoint(tensors, type(model).origin if isinstance(model, StandIn) else "")


def _read_zip(content: bytes, path: str) -> tuple[Any, Callable[[str], Any]]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > 20 * len(content):
        raise ValueError("weights never compress so well")
    (index,) = (name for name in archive.namelist() if name.endswith("/data.pkl"))
    top = _Unpickler(io.BytesIO(archive.read(index)), path).load()
    return top, lambda key: archive.read(f"{index.removesuffix('.pkl')}/{key}")


def _read_legacy(content: bytes, path: str) -> tuple[Any, Callable[[str], Any]]:
    """Five pickles (magic, version, machine, the object, its storages' keys), then each storage's length and bytes."""
    file = io.BytesIO(content)
    readers = [_Unpickler(file, path) for _ in range(5)]
    if readers[0].load() != _LEGACY_MAGIC:
        raise ValueError("no magic number")
    _, _, top, keys = (reader.load() for reader in readers[1:])
    blocks, position = {}, file.tell()
    for key in keys:
        count = int.from_bytes(content[position : position + 8], "little")
        start, position = position + 8, position + 8 + count * np.dtype(readers[3].storages[key].dtype).itemsize
        blocks[key] = memoryview(content)[start:position]
    if position > len(content):
        raise EOFError
    return top, blocks.__getitem__


def _walk(module: StandIn, prefix: str) -> Iterator[tuple[str, Any]]:
    """What `state_dict` would give."""
    for name, value in (module.__dict__["_parameters"] | module.__dict__["_buffers"]).items():
        yield prefix + name, value
    for name, child in module.__dict__["_modules"].items():
        yield from _walk(child, f"{prefix}{name}.")


def _array(tensor: _Tensor, read: Callable[[str], Any]) -> np.ndarray:
    block, dtype = read(tensor.storage.key), np.dtype(tensor.storage.dtype)
    if math.prod(tensor.shape) * dtype.itemsize > len(block):
        raise ValueError("a tensor is larger than its storage")
    strides = [stride * dtype.itemsize for stride in tensor.strides]
    # This constructor checks that the view lies within the block.
    return np.ndarray(tensor.shape, dtype, block, tensor.offset * dtype.itemsize, strides).astype(np.float32)
