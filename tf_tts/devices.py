"""Which GPUs TensorFlow may use. That is fixed for the whole process once it runs its first op."""

import os
import sys
from collections.abc import Iterable
from typing import Any

from tf_tts.dependencies import import_tensorflow
from tf_tts.errors import UserError


def use_gpus(indices: Iterable[int] | None, flag: str) -> list[Any]:
    """Hides all others, and returns these; None means all. `flag` is what asked for them."""
    config = import_tensorflow(flag).config
    present = config.list_physical_devices("GPU")
    wanted = range(len(present)) if indices is None else sorted(set(indices))
    if max(wanted, default=-1) >= len(present):
        raise UserError(
            f"{flag}, but TensorFlow sees {len(present)} GPUs, numbered from 0. "
            'Check the driver and CUDA_VISIBLE_DEVICES, and install the gpu extra: pip install ".[gpu]"'
        )
    chosen = [present[index] for index in wanted]
    if chosen != config.get_visible_devices("GPU"):
        config.set_visible_devices(chosen, "GPU")
    return chosen


def use_device(device: str) -> None:
    """`device` is --device: "cpu", "gpu", "gpu:N", or empty for TensorFlow's own choice."""
    if device.startswith("gpu"):
        use_gpus([int(device.partition(":")[2] or 0)], f"--device={device}")
    elif device:
        os.environ["CUDA_VISIBLE_DEVICES"] = "-1"  # a voice that LiteRT runs need not wait for TensorFlow to load
        if "tensorflow" in sys.modules:
            use_gpus([], f"--device={device}")
