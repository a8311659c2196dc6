"""Debian's Firefox, driven over WebDriver BiDi. Playwright needs a build of its own, or commands that this lacks."""

import contextlib
import itertools
import json
import os
import shutil
import socket
import subprocess

from tests.servers import HOST, PATIENCE, wait_until
from tests.support import require, require_modules

# Remote control turns off most background requests. These turn off the rest.
_PREFERENCES = {
    "app.normandy.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "nimbus.rollouts.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
    # Fewer processes start sooner.
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
}
_NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


class FirefoxPage:
    """The few methods of Playwright's `Page` that tests of both browsers use."""

    def __init__(self, connection):
        self._connection, self._ids = connection, itertools.count()
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.getTree")["contexts"][0]["context"]

    def _send(self, method, **params):
        self._connection.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        reply = json.loads(self._connection.recv(PATIENCE))
        assert reply["type"] == "success", reply
        return reply["result"]

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._send("input.performActions", context=self._context, actions=[source])

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", context=self._context, wait="complete")

    def evaluate(self, expression):
        expression = f"(async () => JSON.stringify((await ({expression})) ?? null))()"
        reply = self._send(
            "script.evaluate", expression=expression, target={"context": self._context}, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def click(self, selector):
        found = f"document.querySelector({json.dumps(selector)})"
        self.evaluate(_NEXT_FRAME)  # typing scrolls to the caret only then
        self.evaluate(f"{found}.scrollIntoView({{block: 'nearest'}})")
        self.evaluate(_NEXT_FRAME)
        box = self.evaluate(f"{found}.getClientRects()[0]")
        middle = {"x": round(box["x"] + box["width"] / 2), "y": round(box["y"] + box["height"] / 2)}
        presses = [{"type": name, "button": 0} for name in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", **middle}, *presses])

    def type(self, selector, text):
        self.click(selector)
        self._act("key", [{"type": name, "value": key} for key in text for name in ("keyDown", "keyUp")])


@contextlib.contextmanager
def _started(command, environment):
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


def _listens(path):
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(path)) == 0


@contextlib.contextmanager
def _sound_device(folder, environment):
    """Without one, Firefox's audio clock stands still. This one discards what it plays."""
    require(pulseaudio := shutil.which("pulseaudio"), "pulseaudio")
    path = folder / "sound"
    modules = ["module-null-sink", f"module-native-protocol-unix socket={path} auth-anonymous=1"]
    flags = ["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--realtime=no", "--high-priority=no"]
    with _started([pulseaudio, *flags, *(f"--load={module}" for module in modules)], environment):
        wait_until(lambda: _listens(path))
        yield f"unix:{path}"


@contextlib.contextmanager
def firefox_page(folder):
    """`folder` is its home and its profile."""
    require_modules("websockets")
    require(firefox := shutil.which("firefox-esr") or shutil.which("firefox"), "firefox-esr")
    from websockets.sync.client import connect

    preferences = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in _PREFERENCES.items())
    (folder / "user.js").write_text("".join(preferences))
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
    environment["MOZ_REMOTE_SETTINGS_DEVTOOLS"] = "1"  # or a release ignores services.settings.server
    command = [firefox, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port=0", "about:blank"]
    address = folder / "WebDriverBiDiServer.json"
    with _sound_device(folder, environment) as device, _started(command, environment | {"PULSE_SERVER": device}):
        wait_until(lambda: address.exists() and address.read_text().rstrip().endswith("}"))
        url = f"ws://{HOST}:{json.loads(address.read_text())['ws_port']}/session"
        with connect(url, proxy=None, open_timeout=PATIENCE, ping_interval=None, max_size=None) as connection:
            yield FirefoxPage(connection)
