"""The web page in Chromium: its form, its messages, its voices and cloning."""

import json
import re

import pytest

from tests.books import assert_sounds_like, decoded
from tests.browsers import PHONE, chromium, new_page, read, shows, until, visit
from tests.references import RATE, likeness, music, saved, talk
from tests.servers import running
from tf_tts import Speech, load_voice
from tf_tts.audio.formats import SYNTHETIC
from tf_tts.loading import can_run
from tf_tts.packs.finding import VoiceChoice
from tf_tts.serving.voices import VoiceTable

TEXT = "<b>Bold</b> cats <img src=x onerror=alert(1)> sleep. " + "Llanfairpwllgwyngyllgogerychwyrndrobwll" * 2
FOR_PROGRAMMERS = r"--[a-z]|\w_\w|\w=|`|the language |in fr\b"


@pytest.fixture(scope="module")
def microphone(tmp_path_factory):
    return tmp_path_factory.mktemp("page") / "microphone.wav"


@pytest.fixture(scope="module")
def browser(microphone):
    fakes = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with chromium(*fakes, f"--use-file-for-fake-audio-capture={microphone}") as browser:
        yield browser


@pytest.fixture
def page(browser):
    with new_page(browser, **PHONE) as page:
        yield page


@pytest.fixture(scope="module")
def server():
    with running() as server:
        yield server


def speak(page, text):
    page.fill("#text", text)
    page.press("#text", "Control+Enter")


def downloaded(page, selector="#download"):
    with page.expect_download() as download:
        page.locator(selector).press("Enter")
    return download.value.suggested_filename, download.value.path().read_bytes()


def settings(page):
    return [page.input_value(f"#{name}") for name in ("text", "voice", "rate", "pitch")]


def test_the_page_works_by_keyboard_on_a_phones_screen(page):
    addresses, keys = [], page.keyboard
    page.on("request", lambda request: addresses.append(request.url.removeprefix("blob:")))
    with running(key="sésame") as server:
        page.goto(server.url)
        shows(page, "#key-note", "Enter this server's API key")
        keys.type("sésame\n")
        shows(page, "#about", "A woman, 16 kHz")
        for key in "Tab Tab Control+Enter".split():
            keys.press(key)
        shows(page, "#error", "Type some text first")
        keys.insert_text(TEXT)
        for key in "Tab ArrowDown Tab End Tab ArrowLeft ArrowLeft Tab Enter".split():
            keys.press(key)
        shows(page, "#status", "ready")
        assert read(page, "#words") == TEXT and not page.locator("b, img").count()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        files = dict(downloaded(page, selector) for selector in ("#download", "#download-mp3"))
    assert list(files) == [f"john-b-bold-b-cats-img-src-x-onerror-alert-1-sleep.{kind}" for kind in ("wav", "mp3")]
    expected = load_voice("john").synthesize(TEXT, speaking_rate=2, pitch=-2)
    for content in files.values():
        _, rate, audio = decoded(content)
        assert_sounds_like(audio, rate, expected)
        assert SYNTHETIC.encode() in content
    assert all(address.startswith((server.url, "data:")) for address in addresses)


def test_a_reload_or_a_new_tab_keeps_the_text_and_what_was_set_and_the_rest_follows_the_server(page):
    with running(defaults={"speaking_rate": 3.0, "pitch": 2.25}) as server:
        visit(page, server)
        assert settings(page) == ["", "bundled", "3", "2"] and read(page, "#pitch-value") == "+2.25 semitones"
        page.fill("#text", "One.\n\n- Two")
        page.select_option("#voice", "john")
        page.fill("#pitch", "-4")
        server.service.defaults["speaking_rate"] = 1.25
        for tab in (page, page.context.new_page()):
            visit(tab, server)
            assert settings(tab) == ["One.\n\n- Two", "john", "1.25", "-4"]
        tab.get_by_role("button", name="Reset").click()
        assert settings(tab)[2:] == ["1.25", "2"]


@pytest.mark.parametrize(
    "script",
    [
        "for (const name of ['localStorage', 'sessionStorage']) window.__defineGetter__(name, () => { throw 1 })",
        "Storage.prototype.getItem = function () { return this === localStorage ? '{' : '[null, {\"id\": 1}]' }",
    ],
    ids=["blocked", "corrupt"],
)
def test_the_page_does_without_storage(page, server, script):
    page.add_init_script(script)
    visit(page, server)
    assert settings(page) == ["", "bundled", "1", "0"]
    speak(page, "Hi.")
    shows(page, "#status", "The speech is ready: 1 second.")


def test_a_wrong_key_takes_neither_the_typing_nor_the_voice_and_a_key_stays_in_its_tab(page):
    with running(key="sesame") as server:
        page.goto(server.url)
        page.fill("#key", "sesame")
        page.click("#text")
        page.select_option("#voice", "john")
        page.fill("#key", "wrong")
        page.click("#text")
        shows(page, "#key-note", "That is not this server's API key")
        page.keyboard.type("Hi")
        page.keyboard.press("Control+Enter")
        shows(page, "#error", "needs its API key")
        page.keyboard.type(" there")
        assert page.input_value("#key") == "wrong"
        page.fill("#key", "sesame")
        page.get_by_role("button", name="Use key").click()
        shows(page, "#key-note", "lets you in")
        assert settings(page)[:2] == ["Hi there", "john"]
        visit(page, server)
        assert "sesame" not in page.evaluate("JSON.stringify(localStorage)")


def test_the_voices_follow_the_server(page, server, monkeypatch):
    table = server.service.voices
    page.clock.install()
    visit(page, server)
    page.select_option("#voice", "john")
    with monkeypatch.context() as patch:
        patch.setattr(table, "voices", {"other": table.voices["ljspeech"]._replace(name="other")})
        speak(page, "Hi.")
        shows(page, "#result-title", "other")
        shows(page, "#about", "does not have john now, so other is chosen")
        assert page.locator("#voice option, #samples button").all_text_contents() == ["other", "other"]
    page.clock.fast_forward(15_000)
    until(page, "document.querySelector('#voice').value === 'john'")


def test_voices_are_grouped_by_language_and_one_click_plays_each_in_its_own(page, install):
    install("es")
    packs = {name: VoiceChoice(name).find(can_run) for name in ("john", "lucia", "bundled")}
    with running(voices=VoiceTable(packs, VoiceChoice(reference=True))) as server:
        visit(page, server)
        page.fill("#text", "Mine.")
        for language, names in {"English": ["john", "bundled"], "Spanish": ["lucia"]}.items():
            assert page.locator(f"optgroup[label^={language}] option").all_text_contents() == names
            assert page.locator(f"#samples [aria-label^={language}] button").all_text_contents() == names
        page.evaluate("AudioBufferSourceNode.prototype.start = () => { window.sounded = true }; 0")
        with page.expect_request("**/api/speech") as sent:
            page.get_by_role("button", name="Hear lucia").tap()
        shows(page, "#status", "This is lucia")
    assert sent.value.post_data_json["voice"] == "lucia" and sent.value.post_data_json["text"].startswith("¡Hola")
    assert page.evaluate("window.sounded") and settings(page)[:2] == ["Mine.", "lucia"]


def test_the_limit_shows_from_the_start_and_counts_as_the_server_does(page, server):
    visit(page, server)
    assert read(page, "#count") == "0 of 10,000 characters"
    speak(page, "😀" + " " * 9997 + "Hi")
    shows(page, "#status", "ready")
    page.keyboard.type("gh")
    assert read(page, "#count") == "10,002 of 10,000 characters: 2 too many"
    page.click("#speak")
    shows(page, "#error", "2 characters too long")


def test_speech_is_marked_as_old_while_the_text_or_a_setting_differs(page, server):
    visit(page, server)
    speak(page, "Hi.")
    shows(page, "#status", "ready")
    changes = [(page.fill, "#text", "Ho."), (page.select_option, "#voice", "john"), (page.fill, "#rate", "2")]
    for change, selector, value in changes:
        before = page.input_value(selector)
        change(selector, value)
        assert page.is_visible("#old")
        change(selector, before)
        assert page.is_hidden("#old")


def test_messages_are_in_a_visitors_words_and_errors_are_on_the_screen(page, server):
    page.set_viewport_size({"width": 320, "height": 400})
    visit(page, server)
    for text, selector, message in [
        ("Guten Tag, wie geht es Ihnen?", "#warnings", "seems to be in German, but this voice speaks English"),
        ('<speak>Say <lang xml:lang="fr">oui</lang></speak>', "#warnings", "A passage is in French"),
        ('<speak>Say <lang xml:lang="pl">tak</lang></speak>', "#warnings", "A passage is in Polish"),
        ('<speak>Say <lang xml:lang="gl">si</lang></speak>', "#warnings", "A passage is in Galician"),
        ("<speak>a & b</speak>", "#error", "not well-formed SSML"),
        ("<speak>Hi" + '<break time="10s"/>' * 70 + "</speak>", "#error", "11 minutes 40 seconds"),
        ("你", "#error", "cannot read 你. Give text in English."),
    ]:
        speak(page, text)
        shows(page, selector, message)
        assert not re.search(FOR_PROGRAMMERS, read(page, selector))
    for place in (0, 9999):
        page.evaluate(f"scrollTo(0, {place})")
        box = page.locator("#error").bounding_box()
        assert 0 <= box["y"] <= 400 - box["height"]


def test_a_reply_that_ends_early_or_never_comes_is_an_error(page, server):
    whole = server.ask("/api/speech", {"text": "One. Two.", "stream": True})[1]
    first = whole.splitlines(keepends=True)[0]
    assert not json.loads(first)["done"]
    page.clock.install()
    visit(page, server)
    for answer, message in [
        (lambda route: route.fulfill(body=first), "cut off"),
        (lambda route: route.fulfill(body=whole[: len(first) + 9]), "cut off"),
        (lambda route: route.fulfill(body=""), "cut off"),
        (lambda route: route.abort(), "does not answer"),
        (lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"), "does not answer"),
        (lambda route: page.clock.fast_forward(120_000), "does not answer"),
    ]:
        page.route("**/api/speech", answer, times=1)
        speak(page, "One. Two.")
        shows(page, "#error", message)
        assert read(page, "#status") == ""
    assert downloaded(page)[0] == "bundled-one-unfinished.wav"


def test_long_speech_is_told_in_minutes(page, server):
    visit(page, server)
    speak(page, "<speak>Hi" + '<break time="10s"/>' * 7 + "</speak>")
    shows(page, "#status", "The speech is ready: 1 minute 1")
    assert re.fullmatch(r"\d:\d\d / 1:1\d", read(page, "#time"))


def test_the_page_asks_for_consent_and_then_clones_a_file_or_a_recording(page, server, microphone, tmp_path):
    saved(microphone, talk("john"))
    record = page.get_by_role("button", name="Record", exact=True)

    def heard(name):
        shows(page, "#result-title", f"Clone: {name}")
        shows(page, "#status", "ready")
        _, rate, audio = decoded(downloaded(page)[1])
        return Speech(audio, rate, None)

    visit(page, server)
    page.get_by_text("Clone a voice").tap()
    assert record.is_disabled() and (file := page.get_by_label("Or choose a clip")).is_disabled()
    page.get_by_label("consent").check()
    file.set_input_files(saved(tmp_path / "tune.wav", music(0)))
    shows(page, "#error", "sounds like music")
    file.set_input_files(saved(tmp_path / "<b>anna.wav", talk("ljspeech")[: 10 * RATE]))
    assert likeness(heard("<b>anna.wav"), "ljspeech") > 0.5
    record.tap()
    until(page, r"/Finish \((\d|1[0-2]) s/.test(document.querySelector('#record').textContent)")
    page.tap("#record")
    assert likeness(heard("your recording"), "john") > 0.45
    assert page.evaluate("document.documentElement.scrollWidth") <= 320

    visit(page, server)
    assert read(page, "#voice option:checked") == "Clone: your recording"
    assert "clone-" not in page.evaluate("JSON.stringify(localStorage)")
    server.service.voices.clones._kept.clear()  # as a restart does
    page.click("#speak")
    shows(page, "#error", "no longer has that clone")
    assert "Clone: your recording" not in page.locator("#voice option").all_text_contents()
