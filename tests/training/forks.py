"""Commands as processes of their own, forked from one that has imported TensorFlow and run nothing.

The import is most of what a short command costs. A fork still has its own devices, signals, locks and exit.
"""

import contextlib
import ctypes
import functools
import importlib
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
import threading

from tests.support import ROOT
from tf_tts import dependencies
from tf_tts.cli.process import collect_less_often

_CLONE_NEWNET = 0x40000000


def enter(namespace):
    """Moves this thread, and the threads and processes that it then starts."""
    with open(namespace) as file:
        if ctypes.CDLL(None, use_errno=True).setns(file.fileno(), _CLONE_NEWNET):
            raise OSError(ctypes.get_errno(), f"cannot enter {namespace}")


@functools.cache
def parent():
    """The process, which ends when this one does, and a socket to it."""
    ours, theirs = socket.socketpair()
    with theirs:
        return subprocess.Popen([sys.executable, "-m", "tests.training.forks"], cwd=ROOT, stdin=theirs), ours


class Fork:
    """Stands in for what `support.spawn` returns."""

    def __init__(self, name, *arguments, env=os.environ, namespace=None):
        (control, theirs), (reading, writing) = socket.socketpair(), os.pipe()
        with control, theirs:
            socket.send_fds(parent()[1], [b"."], [theirs.fileno(), writing])
            self._control, self.stdout = control.makefile("rwb", 0), os.fdopen(reading)
        os.close(writing)
        self._control.write(json.dumps([name, list(map(str, arguments)), dict(env), namespace]).encode() + b"\n")
        self.pid, self.returncode = int(self._control.readline()), None

    def poll(self):
        return self.wait() if select.select([self._control], [], [], 0)[0] else None

    def wait(self):
        if self.returncode is None:
            self.returncode = int(self._control.readline())
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def communicate(self, timeout):
        limit = threading.Timer(timeout, self.kill)
        limit.start()
        try:
            output = self.stdout.read()
            if not limit.is_alive():
                raise subprocess.TimeoutExpired(self.pid, timeout, output)
        finally:
            limit.cancel()
        self.wait()
        return output, None


def _serve():
    collect_less_often()
    dependencies.hide_native_notices = True
    dependencies.import_tensorflow("a test")
    for module in ("tests.toy", "tf_tts.training.launch"):
        importlib.import_module(module)
    requests = socket.socket(fileno=os.dup(0))
    while files := socket.recv_fds(requests, 1, 2)[1]:
        if not os.fork():
            _run_and_report(*files)
            return
        for file in files:
            os.close(file)


def _run_and_report(control, output):
    """Forks again, since only a process's parent learns how it ended."""
    with open(control, "r+b", 0) as channel:
        name, arguments, environment, namespace = json.loads(channel.readline())
        if pid := os.fork():
            os.close(output)
            channel.write(b"%d\n" % pid)
            channel.write(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
            os._exit(0)
    for source, target in ((os.open(os.devnull, os.O_RDONLY), 0), (output, 1), (output, 2)):
        os.dup2(source, target)
    # The inherited streams remember what kind of file they had, and would try to seek in the pipe.
    sys.stdout = os.fdopen(1, "w", closefd=False)
    sys.stderr = os.fdopen(2, "w", buffering=1, errors="backslashreplace", closefd=False)
    if namespace:
        enter(namespace)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = arguments
    runpy.run_module(f"tf_tts.{name}", run_name="__main__")


if __name__ == "__main__":
    _serve()
