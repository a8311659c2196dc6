"""A server on a thread of this process, whose workers a test can hold."""

import asyncio
import contextlib
import functools
import http.client
import json
import socket
import threading
import time

import numpy as np
import openai
from wyoming.client import AsyncTcpClient
from wyoming.event import Event

from tests.stored import SINGLE_VOICES
from tf_tts import load_voice
from tf_tts.audio.files import to_pcm
from tf_tts.backends.litert.model import concurrent_calls
from tf_tts.loading import can_run
from tf_tts.packs.finding import VoiceChoice
from tf_tts.runtime.engine import Engine
from tf_tts.serving import warnings
from tf_tts.serving.metrics import Metrics
from tf_tts.serving.scheduler import Scheduler
from tf_tts.serving.server import Server
from tf_tts.serving.settings import ServerSettings
from tf_tts.serving.speaking import Service
from tf_tts.serving.voices import VoiceTable

HOST, PATIENCE = "127.0.0.1", 60


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@functools.cache
def _library_voice(name):
    with concurrent_calls(2):
        return load_voice(name)


def assert_is_speech(pcm, voice, text, **options):
    """Every sample is the library's, when its models run on as many threads as the server's.

    On another number, LiteRT rounds the last bit otherwise. The vocoder sums F0 into phase, so the error grows.
    """
    np.testing.assert_array_equal(pcm, to_pcm(_library_voice(voice).synthesize(text, **options).audio))


@functools.cache
def _voices():
    with concurrent_calls(2):
        return VoiceTable(
            {name: VoiceChoice(name).find(can_run) for name in SINGLE_VOICES}, VoiceChoice(reference=True)
        )


def begin(port, path, body=None, **headers):
    """Sends a request, and leaves its reply to be read."""
    connection = http.client.HTTPConnection(HOST, port, timeout=PATIENCE)
    content = json.dumps(body) if isinstance(body, dict) else body
    connection.request("GET" if body is None else "POST", path, content, {"Content-Type": "application/json"} | headers)
    return connection


def client_of(server, key="any"):
    direct = openai.DefaultHttpxClient(trust_env=False)
    return openai.OpenAI(base_url=f"{server.url}/v1", api_key=key, max_retries=0, http_client=direct)


def exchange(server, *script):
    """Sends each event, and at each string reads up to an event of that type, or to the connection's end."""

    async def talk():
        heard = []
        async with AsyncTcpClient(HOST, server.wyoming_port) as client:
            for step in script:
                if not isinstance(step, str):
                    await client.write_event(step if isinstance(step, Event) else step.event())
                while isinstance(step, str) and (event := await client.read_event()):
                    heard.append(event)
                    if event.type == step:
                        break
        return heard

    return asyncio.run(asyncio.wait_for(talk(), PATIENCE))


def audio_of(events):
    return b"".join(event.payload for event in events if event.type == "audio-chunk")


class Running:
    def __init__(self, service, port, wyoming_port):
        self.service, self.port, self.wyoming_port, self.url = service, port, wyoming_port, f"http://{HOST}:{port}"

    def ask(self, path, body=None, **headers):
        with contextlib.closing(begin(self.port, path, body, **headers)) as connection:
            reply = connection.getresponse()
            return reply.status, reply.read()

    def metric(self, name, **labels):
        return self.service.metrics.registry.get_sample_value(f"tf_tts_{name}", labels)


@contextlib.contextmanager
def running(workers=2, max_requests=64, key="", voices=None, defaults=(), **settings):
    metrics, listeners = Metrics(), [socket.create_server((HOST, 0)) for _ in range(2)]
    service = Service(
        voices or _voices(),
        Scheduler(workers, max_requests, metrics),
        metrics,
        ServerSettings(**settings),
        dict(defaults),
    )
    server = Server(service, key, *listeners)
    thread = threading.Thread(target=server.run, daemon=True)
    with warnings.diverted(), contextlib.closing(service.scheduler):
        thread.start()
        try:
            yield Running(service, *(listener.getsockname()[1] for listener in listeners))
        finally:
            wait_until(lambda: server.started)
            server.should_exit = True
            thread.join(PATIENCE)
    assert not thread.is_alive()


class Turns:
    """Each sentence waits to be allowed."""

    def __init__(self, monkeypatch):
        self.begun, self._allowed, say = [], threading.Semaphore(0), Engine._say

        def waiting(engine, segment, *rest):
            self.begun.append(segment.text)
            assert self._allowed.acquire(timeout=PATIENCE)
            return say(engine, segment, *rest)

        monkeypatch.setattr(Engine, "_say", waiting)

    def allow(self, sentences):
        self._allowed.release(sentences)
