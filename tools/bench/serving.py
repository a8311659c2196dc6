"""The server's part of `benchmark.py`: beside Piper's own server, and beside the library with no server."""

import contextlib
import http.client
import itertools
import json
import multiprocessing
import os
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.synchronize import Barrier
from pathlib import Path
from typing import Any, NamedTuple

from tools.bench import workload
from tools.bench.targets import Target

HOST, CLIENTS, ROUNDS = "127.0.0.1", 16, 5
SOONER, SHARE_OF_LIBRARY, TIMES_PIPER = 3, Target(0.9, 0.6), 3
SENTENCES = workload.FRESH_SENTENCES.read_text(encoding="utf-8").splitlines()
_VOICES, _WAV_HEADER, _REPEATS = ("kore", "bundled"), 44, 3


class Endpoint(NamedTuple):
    port: int
    path: str
    body: Callable[[str], dict[str, str]]

    def send(self, connection: http.client.HTTPConnection, text: str) -> http.client.HTTPResponse:
        connection.request("POST", self.path, json.dumps(self.body(text)), {"Content-Type": "application/json"})
        if (reply := connection.getresponse()).status != 200:
            raise SystemExit(reply.read().decode())
        return reply

    def first_audio(self) -> float:
        """Seconds from connecting to the first bytes past a header."""
        times = []
        for _ in range(2 * workload.QUICK_REPEATS + 1):
            start = time.perf_counter()
            with contextlib.closing(http.client.HTTPConnection(HOST, self.port)) as connection:
                (reply := self.send(connection, workload.TWENTY_WORDS)).read(1000)
                times.append(time.perf_counter() - start)
                reply.read()
        return statistics.median(times)

    def under_load(self, texts: Sequence[str]) -> float:
        """The seconds that the clients take over the texts."""
        left = iter(texts)

        def client(_: int) -> None:
            with contextlib.closing(http.client.HTTPConnection(HOST, self.port)) as connection:
                for text in left:
                    self.send(connection, text).read()

        start = time.perf_counter()
        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(client, range(CLIENTS)))
        return time.perf_counter() - start

    def audio_seconds(self) -> float:
        """Of all of the sentences, as WAV."""
        with contextlib.closing(http.client.HTTPConnection(HOST, self.port)) as connection:
            files = [self.send(connection, text).read() for text in SENTENCES]
        return sum((len(file) - _WAV_HEADER) / int.from_bytes(file[28:32], "little") for file in files)


def ours(port: int, voice: str, kind: str) -> Endpoint:
    fields = {"model": "tts-1", "voice": voice, "response_format": kind}
    return Endpoint(port, "/v1/audio/speech", lambda text: fields | {"input": text})


@contextlib.contextmanager
def server(python: str | Path, module: str, *flags: str) -> Iterator[tuple[int, int]]:
    """Its port and its process's id, once it answers."""
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    command = [python, "-m", module, f"--host={HOST}", f"--port={port}", *flags]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not _answers(port):
                if process.poll() is not None:
                    raise SystemExit(f"{module} did not start. Run it by itself to see why.")
                time.sleep(0.2)
            yield port, process.pid
        finally:
            process.terminate()


def _answers(port: int) -> bool:
    with contextlib.suppress(OSError), contextlib.closing(http.client.HTTPConnection(HOST, port)) as connection:
        connection.request("GET", "/")
        return bool(connection.getresponse())
    return False


def _speak(name: str, cores: set[int], together: Barrier, speeds: Any) -> None:
    os.sched_setaffinity(0, cores)
    import tf_tts
    from tf_tts import dependencies

    dependencies.hide_native_notices = True
    voice = tf_tts.load_voice(name)
    for _ in range(2):  # the first warms up
        together.wait()
        start = time.perf_counter()
        seconds = sum(len(voice.synthesize(text).audio) for text in SENTENCES) / voice.sample_rate
    speeds.put(seconds / (time.perf_counter() - start))


def _library(name: str, shares: Sequence[set[int]]) -> float:
    """Audio seconds a second, from a process on each share of the cores."""
    context = multiprocessing.get_context("spawn")
    together, speeds = context.Barrier(len(shares)), context.Queue()
    processes = [context.Process(target=_speak, args=(name, cores, together, speeds), daemon=True) for cores in shares]
    for process in processes:
        process.start()
    speed = sum(speeds.get(timeout=300) for _ in shares)
    for process in processes:
        process.join()  # or their exits would take the cores from what is timed next
    return speed


def compare(peer: Path, model: str) -> bool:
    """True if a figure is past its limit."""
    cores, missed, shares = os.sched_getaffinity(0), False, []
    with server(peer, "piper.http_server", f"--model={model}") as (port, _):
        piper = Endpoint(port, "/synthesize", lambda text: {"text": text})
        their_first, seconds = piper.first_audio(), piper.audio_seconds()
        their_speed = statistics.median(seconds / piper.under_load(SENTENCES) for _ in range(_REPEATS))
    print(
        f"\n| Server | First audio | Times as soon | Audio seconds a second, {CLIENTS} clients | Times Piper's |",
        end="",
    )
    print(" Share of the library's best |\n|---|---|---|---|---|---|")
    print(f"| Piper's, WAV | {their_first:.3f} s | | {their_speed:.0f} | | |")
    with server(sys.executable, "tf_tts.serve") as (port, _):
        for voice in _VOICES:
            seconds = _REPEATS * ours(port, voice, "wav").audio_seconds()
            rounds = [
                [
                    max(_library(voice, [cores]), _library(voice, [{core} for core in cores])),
                    *(seconds / ours(port, voice, kind).under_load(_REPEATS * SENTENCES) for kind in ("wav", "mp3")),
                ]
                for _ in range(ROUNDS)
            ]
            best, *speeds = map(statistics.median, zip(*rounds, strict=True))
            for kind, speed in zip(("wav", "mp3"), speeds, strict=True):
                first = ours(port, voice, kind).first_audio()
                print(
                    f"| `{voice}`, {kind.upper()} | {first:.3f} s | {their_first / first:.1f} | {speed:.0f} "
                    f"| {speed / their_speed:.1f} | {speed / best:.2f} of {best:.0f} |",
                    flush=True,
                )
                missed |= their_first / first < SOONER or speed / their_speed < TIMES_PIPER
            shares.append(speeds[0] / best)  # of WAV, since the library's figure has no encoding
    print(f"| Target | | {SOONER} | | {TIMES_PIPER} | {SHARE_OF_LIBRARY.describe(min(shares))}, for WAV |")
    return missed or SHARE_OF_LIBRARY.fails(min(shares))


def compare_workers() -> bool:
    """Servers with a core for each of their workers, and the default one, in turns. True if more are no faster."""
    cores = sorted(os.sched_getaffinity(0))
    counts = sorted({*(2**power for power in range(len(cores).bit_length())), len(cores)})
    sizes, endpoints = [*zip(counts, counts, strict=True), (len(cores) + 1, len(cores))], []
    with contextlib.ExitStack() as stack:
        for workers, count in sizes:
            os.sched_setaffinity(0, cores[:count])  # which the server inherits
            port, _ = stack.enter_context(
                server(sys.executable, "tf_tts.serve", "--voice=kore", f"--workers={workers}")
            )
            endpoints.append(ours(port, "kore", "wav"))
        seconds = _REPEATS * endpoints[0].audio_seconds()
        rounds = [[seconds / each.under_load(_REPEATS * SENTENCES) for each in endpoints] for _ in range(2 * ROUNDS)]
    speeds = list(map(statistics.median, zip(*rounds, strict=True)))
    print("\n| Workers | Cores | Audio seconds a second | Times one worker's |\n|---|---|---|---|")
    for (workers, count), speed in zip(sizes, speeds, strict=True):
        print(f"| {workers} | {count} | {speed:.0f} | {speed / speeds[0]:.2f} |", flush=True)
    return any(more <= fewer for fewer, more in itertools.pairwise(speeds[:-1]))
