"""Reading a model's named weights from a run's checkpoints, or from a packed weights.npz."""

import contextlib
import functools
import io
import re
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from tf_tts.dependencies import import_tensorflow
from tf_tts.errors import UserError
from tf_tts.store import archives, storage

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


def open_packed(path: str, content: bytes | None = None) -> Mapping[str, np.ndarray]:
    """The weights.npz at `path`, unless its `content` is given."""
    archive = archives.open_zip(path, content)

    def read(name: str) -> np.ndarray:
        with archives.naming_damage(path), archive.open(name) as file:
            return np.lib.format.read_array(file, allow_pickle=False).astype(np.float32, copy=False)

    return _OpenWeights({name.removesuffix(".npy"): functools.partial(read, name) for name in archive.namelist()})


def read_group(checkpoint: str, group: str) -> dict[str, np.ndarray]:
    """One of a checkpoint's named groups of tensors, such as "weights"."""
    return dict(_open_groups(checkpoint, group))


def open_checkpoint(folder: str, choice: str | int) -> Mapping[str, np.ndarray]:
    """The weights to speak with: the running average, where training kept one."""
    return _open_groups(choose_checkpoint(folder, choice), "weights", "average")


def halved(weight: np.ndarray) -> np.ndarray:
    """Only a kernel is: vectors are few, and hold statistics that need their digits."""
    return np.asarray(weight, np.float16 if np.ndim(weight) > 1 else np.float32)


def write_weights(
    folder: str, weights: Mapping[str, np.ndarray], *, half: bool = False, discriminators: bool = False
) -> None:
    buffer = io.BytesIO()
    arrays: dict = {
        name: halved(w) if half else np.asarray(w, np.float32)
        for name, w in weights.items()
        if discriminators or not name.startswith(f"{DISCRIMINATOR}/")
    }
    np.savez(buffer, **arrays)
    storage.write_bytes(storage.join(folder, PACKED), buffer.getvalue())
