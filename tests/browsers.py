"""Real browsers for the web page's tests, and ways to ask what a page shows."""

import contextlib
import json
import shutil
import time

from tests.servers import PATIENCE
from tests.support import require, require_modules

PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}


@contextlib.contextmanager
def chromium(*flags):
    """Playwright turns off its background requests and updates."""
    require_modules("playwright")
    require(program := shutil.which("chromium"), "chromium")
    from playwright.sync_api import sync_playwright

    flags = ["--disable-quic", "--mute-audio", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", *flags]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=flags)


@contextlib.contextmanager
def new_page(browser, **options):
    """With storage of its own. A script's error, or a breach of the Content-Security-Policy, fails the test."""
    faults = []
    with contextlib.closing(browser.new_context(**options)) as context:
        page = context.new_page()
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield page
    assert not faults


def read(page, selector, name="textContent"):
    """A property of the first such element, or None."""
    return page.evaluate(f"document.querySelector({json.dumps(selector)})?.{name}")


def until(page, expression):
    deadline = time.monotonic() + PATIENCE
    while not page.evaluate(f"Boolean({expression})"):
        assert time.monotonic() < deadline, f"{expression}\n{read(page, '.work', 'innerText')}"
        time.sleep(0.02)


def shows(page, selector, text=""):
    """Waits for the first such element to be visible, and to have the text."""
    found = f"document.querySelector({json.dumps(selector)})"
    until(page, f"{found}?.checkVisibility() && {found}.textContent.includes({json.dumps(text)})")


def visit(page, server):
    page.goto(server.url)
    shows(page, "#about", "Speaks")
