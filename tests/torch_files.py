"""Files in PyTorch's two serialisations, written without PyTorch."""

import collections
import contextlib
import io
import pickle
import sys
import types
import zipfile
from typing import NamedTuple
from unittest import mock

import numpy as np


class _Block(NamedTuple):
    key: str
    array: np.ndarray


class Module:
    """Pickles as an object of the class `origin`, with the attributes that `torch.nn.Module` has."""

    def __init__(self, origin, tensors):
        self.origin, groups = origin, collections.defaultdict(dict)
        for name, value in tensors.items():
            head, _, rest = name.partition(".")
            groups[head][rest] = value
        own = {name: group[""] for name, group in groups.items() if "" in group}
        children = {name: Module("torch.nn.modules.conv.Conv1d", g) for name, g in groups.items() if name not in own}
        self.state = {"_parameters": own, "_buffers": {}, "_modules": children, "_hooks": set()}


def _named(path):
    """A class that pickle will record as `path`."""
    module, _, name = path.rpartition(".")
    for end in range(1, module.count(".") + 2):
        parent = ".".join(module.split(".")[:end])
        sys.modules.setdefault(parent, types.ModuleType(parent))
    return vars(sys.modules[module]).setdefault(name, type(name, (), {"__module__": module}))


class _Pickler(pickle.Pickler):
    def __init__(self, file, legacy):
        super().__init__(file, protocol=2)
        self.blocks, self.legacy = [], legacy

    def reducer_override(self, value):
        if isinstance(value, Module):
            return _named(value.origin), (), value.state
        if not isinstance(value, np.ndarray):
            return NotImplemented
        # Stored transposed, after one spare element, as a view into a larger storage would be.
        stored = np.ascontiguousarray(value.T).reshape(value.shape[::-1])
        self.blocks.append(_Block(str(len(self.blocks)), np.r_[stored.ravel()[:1], stored.ravel()]))
        strides = tuple(stride // value.itemsize for stride in stored.T.strides)
        arguments = (self.blocks[-1], 1, value.shape, strides, False, collections.OrderedDict())
        return _named("torch._utils._rebuild_tensor_v2"), arguments

    def persistent_id(self, value):
        if not isinstance(value, _Block):
            return None
        kind = {"float16": "Half", "float32": "Float", "int64": "Long"}[value.array.dtype.name]
        return ("storage", _named(f"torch.{kind}Storage"), value.key, "cuda:0", value.array.size, *[None] * self.legacy)


@contextlib.contextmanager
def _without_torch():
    with mock.patch.dict(sys.modules):
        for name in [name for name in sys.modules if name.split(".")[0] == "torch"]:
            del sys.modules[name]
        yield


def save(content, path, *, legacy):
    with _without_torch():
        pickler = _Pickler(body := io.BytesIO(), legacy)
        pickler.dump(content)
    if legacy:
        head = [pickle.dumps(part, 2) for part in (0x1950A86A20F9469CFC6C, 1001, {"little_endian": True})]
        blocks = pickler.blocks[::-1]
        data = [block.array.size.to_bytes(8, "little") + block.array.tobytes() for block in blocks]
        path.write_bytes(b"".join([*head, body.getvalue(), pickle.dumps([block.key for block in blocks], 2), *data]))
        return path
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("archive/data.pkl", body.getvalue())
        for block in pickler.blocks:
            archive.writestr(f"archive/data/{block.key}", block.array.tobytes())
    return path
