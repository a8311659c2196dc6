"""The WebSocket's part of `benchmark.py`: how soon a sentence is heard, and how soon a cancel is obeyed."""

import json
import re
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

from tools.bench import serving

MOST_SECONDS = 0.1
_TOKEN_SECONDS = 0.02  # of a language model that writes 50 tokens a second


def _send(socket: Any, kind: str, **fields: str) -> None:
    socket.send(json.dumps({"type": kind, **fields}))


def _until(socket: Any, is_wanted: Callable[[str | bytes], bool], start: float) -> float:
    while not is_wanted(socket.recv(60)):
        pass
    return time.perf_counter() - start


def _cancel(socket: Any) -> float:
    start = time.perf_counter()
    _send(socket, "cancel")
    return _until(socket, lambda message: isinstance(message, str) and '"cancelled"' in message, start)


def _first_audio(socket: Any, pieces: Sequence[str], after: str) -> float:
    """From the piece that ends the sentence. What comes `after` it follows at the same pace."""
    for piece in pieces:
        time.sleep(_TOKEN_SECONDS)
        _send(socket, "text", text=piece)
    start = time.perf_counter()
    if after == "flush":
        _send(socket, "flush")
    elif after:
        time.sleep(_TOKEN_SECONDS)
        _send(socket, "text", text=after)
    seconds = _until(socket, lambda message: isinstance(message, bytes), start)
    _cancel(socket)
    return seconds


def _cancelled(socket: Any) -> float:
    _send(socket, "text", text=" ".join(serving.SENTENCES))
    _until(socket, lambda message: isinstance(message, bytes), 0)
    return _cancel(socket)


def _tokens(sentence: str) -> list[str]:
    return re.findall(r" ?(?:\w+|\S)", sentence)


def measure() -> bool:
    """True if a median misses its target."""
    from websockets.sync.client import connect

    cases: dict[str, Callable[[Any, str], float]] = {
        "Tokens, and the next sentence follows": lambda socket, text: _first_audio(socket, _tokens(text), " The"),
        "Tokens, and then nothing": lambda socket, text: _first_audio(socket, _tokens(text), ""),
        "A whole sentence, and then nothing": lambda socket, text: _first_audio(socket, [text], ""),
        "A whole sentence, and a flush": lambda socket, text: _first_audio(socket, [text], "flush"),
        "A cancel, during a long text": lambda socket, _: _cancelled(socket),
    }
    medians = []
    print("\n| What the WebSocket is sent | Median, ms | Nine in ten, ms | Longest, ms |\n|---|---|---|---|")
    with (
        serving.server(sys.executable, "tf_tts.serve", "--voice=kore") as (port, _),
        connect(f"ws://{serving.HOST}:{port}/api/stream", proxy=None) as socket,
    ):
        for title, case in cases.items():
            times = [1000 * case(socket, text) for text in serving.SENTENCES]
            medians.append(statistics.median(times))
            print(f"| {title} | {medians[-1]:.0f} | {statistics.quantiles(times, n=10)[-1]:.0f} | {max(times):.0f} |")
    print(f"| Target | {1000 * MOST_SECONDS:.0f} | | |", flush=True)
    return max(medians) > 1000 * MOST_SECONDS
