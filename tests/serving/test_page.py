"""The web page, in a real browser."""

import re
import shutil

import pytest

from tests.books import assert_sounds_like, decoded
from tests.references import RATE, likeness, music, saved, talk
from tests.servers import running
from tests.support import require, require_modules
from tf_tts import Speech, load_voice

TEXT = "<b>Bold</b> cats <img src=x onerror=alert(1)> sleep. " + "Llanfairpwllgwyngyllgogerychwyrndrobwll" * 2


@pytest.fixture
def page(tmp_path):
    """Its microphone hears microphone.wav, in the test's folder."""
    require_modules("playwright")
    require(chromium := shutil.which("chromium"), "chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = [
            "--disable-quic",
            "--mute-audio",
            "--use-fake-device-for-media-stream",
            "--use-fake-ui-for-media-stream",
        ]
        flags.append(f"--use-file-for-fake-audio-capture={tmp_path / 'microphone.wav'}")
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        yield browser.new_page(viewport={"width": 320, "height": 640}, has_touch=True, is_mobile=True)


def test_the_page_works_by_keyboard_on_a_phones_screen(page, tmp_path):
    addresses, faults, keys = [], [], page.keyboard
    page.on("request", lambda request: addresses.append(request.url.removeprefix("blob:")))
    page.on("pageerror", faults.append)
    with running(key="sesame") as server:
        page.goto(server.url)
        page.get_by_text("Enter this server's API key").wait_for()
        keys.type("sesame")
        keys.press("Tab")
        page.get_by_text("A woman, 16 kHz").wait_for()
        keys.press("Control+Enter")
        page.get_by_text("Type some text first").wait_for()
        keys.insert_text(TEXT)
        for key in "Tab ArrowDown Tab End Tab ArrowLeft ArrowLeft Tab Enter".split():
            keys.press(key)
        assert page.locator("#words [aria-current]").first.inner_text() in TEXT.split()
        assert page.locator("#words").inner_text().split() == TEXT.split() and not page.locator("b, img").count()
        page.locator("audio").evaluate("audio => audio.pause()")
        page.locator("#words span", has_text="sleep.").tap()
        page.locator("#words [aria-current]", has_text="sleep.").wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").press("Enter")
        download.value.save_as(tmp_path / download.value.suggested_filename)
        page.get_by_label("Text", exact=True).fill("你")
        page.get_by_role("button", name="Speak").tap()
        page.get_by_role("status").get_by_text("cannot read 你").wait_for()
    _, rate, audio = decoded((tmp_path / "speech.mp3").read_bytes())
    assert_sounds_like(audio, rate, load_voice("john").synthesize(TEXT, speaking_rate=2, pitch=-2))
    assert not faults and all(address.startswith((server.url, "data:")) for address in addresses)


def test_the_page_asks_for_consent_and_then_clones_a_file_or_a_recording(page, tmp_path):
    saved(tmp_path / "microphone.wav", talk("john"))
    faults, status, record = [], page.get_by_role("status"), page.get_by_role("button", name="Record")
    page.on("pageerror", faults.append)

    def heard(name):
        status.get_by_text("seconds.").wait_for()
        assert page.locator("#voice option:checked").inner_text() == f"Clone: {name}"
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").press("Enter")
        _, rate, audio = decoded(download.value.path().read_bytes())
        return Speech(audio, rate, None)

    with running() as server:
        page.goto(server.url)
        page.get_by_text("Clone a voice").tap()
        assert record.is_disabled() and (file := page.get_by_label("Or choose a clip")).is_disabled()
        page.get_by_label("consent").check()
        file.set_input_files(saved(tmp_path / "tune.wav", music(0)))
        status.get_by_text("sounds like music").wait_for()
        file.set_input_files(saved(tmp_path / "<b>anna.wav", talk("ljspeech")[: 10 * RATE]))
        assert likeness(heard("<b>anna.wav"), "ljspeech") > 0.5
        record.tap()
        page.get_by_role("button", name=re.compile(r"Stop \((\d|1[0-2]) s")).tap()
        assert likeness(heard("your recording"), "john") > 0.45
        assert page.evaluate("document.documentElement.scrollWidth") <= 320 and not faults
