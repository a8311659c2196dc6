"""The web page's player and read-along text, in Chromium and in Firefox."""

import json

import pytest

from tests.browsers import chromium, new_page, read, shows, until, visit
from tests.firefox import firefox_page
from tests.servers import Turns, running, wait_until

MARK = "#words [aria-current]"
# Notes each piece of sound that is queued, and each that has been played to its end or stopped.
LISTEN = """(() => {
  const { start } = AudioBufferSourceNode.prototype;
  Object.assign(window, { queued: 0, over: 0 });
  AudioBufferSourceNode.prototype.start = function (at) {
    queued++;
    this.addEventListener("ended", () => over++);
    start.call(this, at);
  };
})()"""
# Gives a player parts of odd lengths, and renders what it queues. No sample of theirs is 0.
RENDER = """(async () => {
  const context = new OfflineAudioContext(1, 22050, 22050);
  context.resume = () => {};
  window.AudioContext = function () { return context; };
  const player = new (await import("/player.js")).Player(22050);
  const sent = Int16Array.from({ length: 9000 }, (_, index) => 1000 + ((index * 7919) % 20000));
  player.play();
  for (const [start, end] of [[0, 1001], [1001, 1001], [1001, 4444], [4444, 9000]]) {
    player.append(sent.slice(start, end), 22050);
  }
  const heard = Array.from((await context.startRendering()).getChannelData(0), (each) => Math.round(each * 32768));
  return [Array.from(sent), heard.slice(heard.findIndex(Boolean), heard.findLastIndex(Boolean) + 1)];
})()"""


@pytest.fixture(scope="module")
def server():
    with running(text_format="markdown") as server:
        yield server


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, tmp_path_factory):
    if request.param == "firefox":
        with firefox_page(tmp_path_factory.mktemp("firefox")) as page:
            yield page
    else:
        with chromium() as browser, new_page(browser) as page:
            yield page


@pytest.fixture
def page(tab, server):
    visit(tab, server)
    tab.evaluate(LISTEN)
    yield tab
    tab.evaluate("(localStorage.clear(), sessionStorage.clear())")
    wait_until(lambda: not server.metric("requests_under_way"))


def speak(page, text):
    page.evaluate(f"document.querySelector('#text').value = {json.dumps(text)}")
    page.click("#speak")


def spans(page):
    return page.evaluate("[...document.querySelectorAll('#words span')].map((span) => span.textContent)")


def test_the_first_sentence_plays_before_the_rest_is_made_and_a_pause_holds(page, monkeypatch):
    turns = Turns(monkeypatch)
    page.type("#text", "One. Two. Three.")
    page.click("#speak")
    turns.allow(1)
    until(page, "over > 0")
    shows(page, MARK, "One.")
    assert spans(page) == ["One."] and read(page, "#words") == "One. Two. Three." and read(page, "#play") == "Pause"
    page.click("#play")
    queued = page.evaluate("queued")
    turns.allow(2)
    shows(page, "#status", "ready")
    assert page.evaluate("queued") == queued and read(page, "#play") == "Play"
    page.click("#words span:last-of-type")
    shows(page, MARK, "Three.")
    page.click("#play")
    until(page, f"!document.querySelector('{MARK}')")
    assert page.evaluate("queued") == queued + 1 and read(page, "#play") == "Play"
    page.reload()
    assert read(page, "#text", "value") == "One. Two. Three."


def test_parts_are_joined_to_the_sample(page):
    sent, heard = page.evaluate(RENDER)
    assert heard == sent


@pytest.mark.parametrize("giving_up", ["#stop", "#speak"])
def test_a_request_that_was_given_up_never_plays(page, server, monkeypatch, giving_up):
    turns, left = Turns(monkeypatch), {"route": "/api/speech", "status": "499"}
    before = server.metric("requests_total", **left) or 0
    speak(page, "One more. " * 500)
    wait_until(lambda: turns.begun)
    page.evaluate("document.querySelector('#text').value = ''")  # so that Speak is refused
    page.click(giving_up)
    turns.allow(500)
    wait_until(lambda: (server.metric("requests_total", **left) or 0) > before)
    assert read(page, "#status") != "Making the speech…"
    assert not page.evaluate("queued") and read(page, "#result", "hidden")


def test_stop_keeps_what_was_made(page, monkeypatch):
    turns = Turns(monkeypatch)
    speak(page, "One. Two. Three.")
    turns.allow(1)
    shows(page, "#play", "Pause")
    page.click("#stop")
    shows(page, "#result-title", "unfinished")
    turns.allow(2)
    assert [read(page, f"#{name}") for name in ("play", "status", "error")] == ["Play", "Stopped.", ""]
    assert read(page, "#download", "download") == "bundled-one-unfinished.wav"


def test_the_text_is_shown_as_typed_with_each_spoken_word_in_its_place(page):
    """In each text, brackets of the form ⟦ ⟧ stand around the words that can be marked."""
    for marked in [
        "# ⟦Title⟧\n\n- ⟦one⟧\n  - **⟦two⟧**, 😀\n\n⟦1.⟧ ⟦a⟧\n1. ⟦b⟧",
        "[⟦See⟧](http://a.org/it) ⟦it,⟧ <!-- it --> ⟦it⟧ ⟦&amp;⟧ ⟦caf&eacute;.⟧",
        '<speak>⟦speak⟧ <break time="1ms"/>⟦time⟧ ⟦ti<mark name="m"/>me⟧ <sub alias="so">⟦so⟧</sub></speak>',
    ]:
        speak(page, text := marked.replace("⟦", "").replace("⟧", ""))
        until(page, f"document.querySelector('#words').textContent === {json.dumps(text)}")
        shows(page, "#status", "ready")
        nodes = "[...document.querySelector('#words').childNodes]"
        assert page.evaluate(f"{nodes}.map((node) => node.data ?? `⟦${{node.textContent}}⟧`).join('')") == marked
        assert read(page, "#words", "innerText") == text


def test_the_text_follows_the_mark_until_the_reader_scrolls_away(page, monkeypatch):
    turns = Turns(monkeypatch)
    speak(page, ("\n" * 40).join(["One.", "Two.", "Three.", "Four."]))
    turns.allow(2)
    shows(page, MARK, "Two.")
    assert read(page, "#words", "scrollTop") > 0
    page.evaluate("document.querySelector('#words').scrollTop = 0")
    turns.allow(1)
    shows(page, MARK, "Three.")
    assert read(page, "#words", "scrollTop") == 0
    page.click("#follow")
    assert read(page, "#words", "scrollTop") > 0 and read(page, "#follow", "hidden")
    turns.allow(1)
    shows(page, "#status", "ready")
