"""Importing the packages that an install may lack, with a message that says what to install."""

import contextlib
import importlib
import importlib.util
import logging
import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from tf_tts.errors import UserError

GROWING_MEMORY = "TF_FORCE_GPU_ALLOW_GROWTH"  # or TensorFlow takes all of every GPU's memory at once
hide_native_notices = False  # set by the commands; a program that imports tf_tts keeps its standard error
_REDIRECTING = threading.RLock()


def is_installed(package: str) -> bool:
    return importlib.util.find_spec(package) is not None


def install_command(extra: str) -> str:
    project = "." if is_installed("tensorflow") else "./lite"
    return f'pip install "{project}[{extra}]"'


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Imports a module that only one of the package's extras installs."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise _missing(str(error.name), extra, purpose) from error


def require_extra(package: str, extra: str, purpose: str) -> None:
    """For one that is slow to import."""
    if not is_installed(package):
        raise _missing(package, extra, purpose)


def _missing(package: str, extra: str, purpose: str) -> UserError:
    return UserError(f"{purpose} needs {package}. Install the {extra} extra: {install_command(extra)}")


def require_tensorflow(purpose: str) -> None:
    if not is_installed("tensorflow"):
        raise UserError(
            f"{purpose} needs TensorFlow, which the light install lacks. "
            "Install the full tf_tts from its checkout: pip uninstall tf-tts-lite && pip install ."
        )


def import_tensorflow(purpose: str) -> ModuleType:
    require_tensorflow(purpose)
    if "tensorflow" not in sys.modules:  # a program that loaded it has made its own choice
        os.environ.setdefault(GROWING_MEMORY, "true")
    if "tensorflow" in sys.modules or not hide_native_notices:
        return importlib.import_module("tensorflow")
    with without_native_notices(), _hiding("huggingface_hub", "matplotlib", "pandas", "scipy", "sklearn"):
        tf = importlib.import_module("tensorflow")
        tf.config.list_physical_devices()  # looks for CUDA, and says so where there is none
    tf.get_logger().setLevel(logging.ERROR)
    return tf


@contextlib.contextmanager
def _hiding(*packages: str) -> Iterator[None]:
    """Keras imports these if it can, for parts that no command uses, at the cost of two seconds and 150 MB."""
    hidden: dict[str, Any] = {name: None for name in packages if name not in sys.modules}
    sys.modules.update(hidden)
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]


@contextlib.contextmanager
def without_native_notices() -> Iterator[None]:
    """TensorFlow and LiteRT print notices as they start, whatever their log level."""
    if not hide_native_notices:
        yield
        return
    with _REDIRECTING, tempfile.TemporaryFile() as notices:
        stderr = os.dup(2)
        os.dup2(notices.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
