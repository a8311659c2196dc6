"""TensorFlow's and the system's errors as one message each, with the remedy for its kind."""

import contextlib
import errno
import os
import re
import sys
import traceback
from collections.abc import Iterator

from tf_tts.errors import UserError

LESS_WORK = "Close other programs, or give shorter text or clips."
SMALLER_STEPS = (
    "Raise --accumulate, which keeps the update the same, or lower --batch_size. Shorter clips help too: "
    "--max_seconds for a voice, and its segment_frames for a vocoder."
)

_FILES = "Check the paths and their permissions, the network, and free disk space."
_PEERS = "Check the network, any object store, and that every worker is running. Then run the same command again."
_ACCESS = "Check the permissions, and the credentials for any object store."
_GPU = (
    'Check the driver, that the gpu extra is installed (pip install ".[gpu]"), and that no other program fills the '
    "GPU. With CUDA_VISIBLE_DEVICES=-1 the command runs on the CPU."
)
_UNFORESEEN = "This may be a fault in tf_tts. With TF_CPP_MIN_LOG_LEVEL=0 the command prints the traceback."
_BY_KIND = {
    "NotFound": _FILES,
    "Unknown": _FILES,
    "PermissionDenied": _ACCESS,
    "Unauthenticated": _ACCESS,
    "Unavailable": _PEERS,
    "Aborted": _PEERS,
    "Cancelled": _PEERS,
    "DeadlineExceeded": _PEERS,
    "DataLoss": "A file is damaged. Copy it again, or make it again.",
}
# Native libraries' failures come under many kinds, so their words decide first.
_BY_WORDS = {
    r"\bnccl": "Check that the GPUs can reach each other, or give --nccl=false.",
    r"determinis(m|tic)\b": "Leave out --deterministic, and TF_DETERMINISTIC_OPS.",
    r"\b(cuda|cudnn|cublas|cufft|libdevice|ptxas|DNN library)": _GPU,
}
_OUT_OF_MEMORY = re.compile(r"\bOOM\b|(?i:out.of.memory)|ALLOC_FAILED")
# What a graph's error holds besides its cause: headings, the Python stack that made the op, and nodes' names.
_HEADING = re.compile(r"Graph execution error|Detected at node|Node: |\d+ root error|  File |    |<stack|$")
_NODES = re.compile(r"\{\{.*?\}\}|\[\[.*|\[Op:.*|^\s*\(\d+\) [A-Z_]+:")


@contextlib.contextmanager
def explained(memory_remedy: str = LESS_WORK) -> Iterator[None]:
    """Turns them into `UserError`s."""
    try:
        yield
    except BrokenPipeError:
        raise
    except Exception as error:
        tf = sys.modules.get("tensorflow")
        if not isinstance(error, (OSError, MemoryError, *([tf.errors.OpError] if tf else []))):
            raise
        if os.environ.get("TF_CPP_MIN_LOG_LEVEL") == "0":
            traceback.print_exc(file=sys.stderr)
        raise UserError(_message(error, memory_remedy)) from error


def _message(error: Exception, memory_remedy: str) -> str:
    kind = type(error).__name__.removesuffix("Error")
    given = (line for line in str(getattr(error, "message", error)).splitlines() if not _HEADING.match(line))
    lines = [bare for line in given if (bare := _NODES.sub("", line).strip(" .\t"))] or [kind]
    # TensorFlow gives a failed write one of many kinds, but always quotes the system's reason after the path.
    quoting = [line for line in lines if any(f"; {os.strerror(code)}" in line for code in errno.errorcode)]
    if quoting or isinstance(error, OSError):
        return f"{(quoting or lines)[0]}. {_FILES}"
    cause = lines[0]
    if kind == "ResourceExhausted" or isinstance(error, MemoryError) or _OUT_OF_MEMORY.search(cause):
        return f"Ran out of memory ({cause}). {memory_remedy}"
    by_words = (remedy for words, remedy in _BY_WORDS.items() if re.search(words, cause, re.IGNORECASE))
    return f"TensorFlow's error {kind}: {cause}. {next(by_words, _BY_KIND.get(kind, _UNFORESEEN))}"
