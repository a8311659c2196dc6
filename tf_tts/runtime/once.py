"""Work that is put off until it is needed, and that threads must not repeat."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


def once(make: Callable[..., T]) -> Callable[..., T]:
    """As `functools.cache`, but a thread that asks while another is computing waits for that result."""
    lock, made = threading.Lock(), dict[tuple, T]()

    def get(*key: Any) -> T:
        with lock:
            if key not in made:
                made[key] = make(*key)
            return made[key]

    return get
