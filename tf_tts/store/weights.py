"""Reading a model's named weights from a run's checkpoints, or from a packed weights.npz."""

import contextlib
import functools
import io
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from tf_tts.dependencies import import_tensorflow
from tf_tts.errors import UserError
from tf_tts.store import storage

PACKED = "weights.npz"
RECENT, BEST, BACKUPS = "checkpoints", "best", "backups"
DISCRIMINATOR = "discriminator"  # weights under this name serve only training
_VALUE = "/.ATTRIBUTES/VARIABLE_VALUE"


def checkpoint_errors() -> tuple[type[Exception], ...]:
    """What TensorFlow raises for a checkpoint that is cut short, corrupt or partly missing."""
    return (import_tensorflow("A checkpoint").errors.OpError, ValueError, IndexError, RuntimeError, AssertionError)


def list_checkpoints(folder: str, *kinds: str) -> dict[int, str]:
    """Path prefixes by step, oldest first; by default, of every kind. A checkpoint's .index file is written last."""
    found = {}
    for directory in (storage.join(folder, kind) for kind in reversed(kinds or (RECENT, BACKUPS, BEST))):
        for name in storage.names_in(directory):
            if match := re.fullmatch(r"(ckpt-(\d+))\.index", name):
                found[int(match[2])] = storage.join(directory, match[1])
    return dict(sorted(found.items()))


def choose_checkpoint(folder: str, choice: str | int) -> str:
    """Resolves "latest", "best" or a step."""
    everything = list_checkpoints(folder)
    if not everything:
        raise UserError(f"{folder} has no checkpoint yet. Let it train until it saves one.")
    best = list_checkpoints(folder, BEST)
    options = {str(step): path for step, path in everything.items()}
    options |= {"latest": everything[max(everything)], **({"best": best[max(best)]} if best else {})}
    if str(choice) not in options:
        raise UserError(f"--checkpoint={choice} is not in {folder}. Choose from: {', '.join(options)}.")
    return options[str(choice)]


class _OpenWeights(Mapping[str, np.ndarray]):
    """Reads a weight each time that it is asked for."""

    def __init__(self, readers: dict[str, Callable[[], np.ndarray]]) -> None:
        self._readers = readers

    def __getitem__(self, name: str) -> np.ndarray:
        return self._readers[name]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._readers)

    def __len__(self) -> int:
        return len(self._readers)


def _open_groups(checkpoint: str, *groups: str) -> _OpenWeights:
    """A later group's tensors replace an earlier one's."""

    @contextlib.contextmanager
    def naming_damage() -> Iterator[None]:
        try:
            yield
        except checkpoint_errors() as error:
            raise UserError(f"{checkpoint} is damaged. Choose another with --checkpoint=STEP.") from error

    tf = import_tensorflow("A run, unlike a LiteRT export,")
    with naming_damage():
        reader = tf.train.load_checkpoint(checkpoint)
        keys, read = reader.get_variable_to_shape_map(), naming_damage()(reader.get_tensor)
    # Checkpoints escape a slash within a name as ".S".
    return _OpenWeights(
        {
            key[len(group) + 1 : -len(_VALUE)].replace(".S", "/"): functools.partial(read, key)
            for group in groups
            for key in keys
            if key.startswith(f"{group}/")
        }
    )


def _open_packed(path: str) -> _OpenWeights:
    @contextlib.contextmanager
    def naming_damage() -> Iterator[None]:
        try:
            yield
        except (ValueError, EOFError, zipfile.BadZipFile) as error:
            raise UserError(f"{path} is damaged ({error}). Copy it again.") from error

    with naming_damage():
        archive = np.load(io.BytesIO(storage.read_bytes(path)) if storage.is_remote(path) else path, allow_pickle=False)
    read = naming_damage()(lambda name: archive[name].astype(np.float32, copy=False))
    return _OpenWeights({name: functools.partial(read, name) for name in archive})


def read_group(checkpoint: str, group: str) -> dict[str, np.ndarray]:
    """One of a checkpoint's named groups of tensors, such as "weights"."""
    return dict(_open_groups(checkpoint, group))


def require_no_step(folder: str, checkpoint: str | int) -> None:
    if checkpoint not in ("latest", "best"):
        raise UserError(f"{folder} holds one set of weights, not checkpoints. Leave out --checkpoint.")


def open_weights(folder: str, checkpoint: str | int = "latest") -> Mapping[str, np.ndarray]:
    """The weights to speak with: the running average, where training kept one."""
    packed = storage.join(folder, PACKED)
    if not storage.exists(packed) or list_checkpoints(folder):
        return _open_groups(choose_checkpoint(folder, checkpoint), "weights", "average")
    require_no_step(folder, checkpoint)
    return _open_packed(packed)


def read_weights(folder: str, checkpoint: str | int = "latest") -> dict[str, np.ndarray]:
    return dict(open_weights(folder, checkpoint))


def write_weights(folder: str, weights: Mapping[str, np.ndarray], *, half: bool = False) -> None:
    buffer = io.BytesIO()
    # Only kernels are halved: vectors are few, and hold statistics that need their digits.
    arrays: dict = {
        name: np.asarray(w, np.float16 if half and np.ndim(w) > 1 else np.float32)
        for name, w in weights.items()
        if not name.startswith(f"{DISCRIMINATOR}/")
    }
    np.savez(buffer, **arrays)
    storage.write_bytes(storage.join(folder, PACKED), buffer.getvalue())
