"""Subtitles, terminal codes and escaped characters, by each way in which text arrives."""

import html
import io
import json
import random
import sys

import pytest

from tests.text.english import parse, sentences
from tf_tts.cli.text_input import Lines, read_text
from tf_tts.errors import UserError
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.text.documents.formats import parse_text
from tf_tts.text.documents.selection import load_document
from tf_tts.text.escapes import unescaped

SAID = "The gate is open, so please close it. Tom & I will wait."
SUBTITLES = {
    "srt": "1\n00:00:01,000 --> 00:00:03,000 X1:4 X2:9\n{\\an8}The gate\nis open, so\n\n"
    "2\n00:00:09,000 --> 00:00:10,500\n<i>please</i> close...\n\n3\n00:00:11,000 --> 00:00:12,000\n[door creaks]\n\n"
    "4\n00:00:11,500 --> 00:00:13,000\n- ...it.\n- Tom & I will wait.\n",
    "vtt": "WEBVTT - Gates\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nopening\n00:01.000 --> 00:03.000 line:0\n"
    "<v Ann>The gate is open, so\n\nNOTE check this\n\nlast\n00:03.000 --> 00:06.000\n"
    "please close it.\n&gt;&gt; Tom &amp; I will wait.\n",
    "rolling.vtt": "WEBVTT\n\n00:01.000 --> 00:03.000\nThe<00:01.500><c> gate is open,</c>\n\n00:03.000 --> 00:03.010\n"
    "The gate is open,\n\n00:03.010 --> 00:06.000\nThe gate is open,\nso<c> please close it. Tom & I will wait.</c>\n",
    "txt": "[00:00.000 --> 00:02.000]  The gate is open, so please\n[00:02.000 --> 00:04.000]  close it. Tom & I\n"
    "00:00:04,000 --> 00:00:05,000 will wait.",
    "sbv": "0:00:01.000,0:00:03.000\nThe gate is open,\nso please\n\n"
    "0:00:03.000,0:00:06.000\nclose it.[br]Tom & I will wait.",
    "ass": "[Script Info]\nTitle: Gates\n\n[Events]\nDialogue: 0,0:00:04.00,0:00:05.00,A,,0,0,0,,Tom & I will wait.\n"
    "Comment: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,Check\nDialogue: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,{\\p1}m 0 0 l 9 9\n"
    + "Dialogue: 1,0:00:01.00,0:00:04.00,A,Ann,0,0,0,,The {\\i1}gate{\\i0} is open,\\Nso please close it.\n"
    * 2,
    "sub": "{1}{1}23.976\n{25}{75}{y:i}The gate is open,|so please\n{75}{150}close it. Tom & I will wait.",
    "lrc": "[ti:Gates]\n[00:01.00]The gate is open, so\n[00:04.00]please close it. ♪\n[00:05.00]Tom & I will wait.",
    "ttml": '<tt xmlns="http://www.w3.org/ns/ttml"><head><title>Gates</title></head><body><p begin="1s">The gate<br/>'
    'is <span>open</span>, so</p>\n<p begin="3s">please close it. Tom &amp; I will wait.</p></body></tt>',
}


class Pipe(io.BytesIO):
    def seekable(self):
        return False


def piped(monkeypatch, content, **given):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(Pipe(content)))
    return read_text(given, SynthesisOptions())


@pytest.mark.parametrize("ending", SUBTITLES)
def test_a_subtitle_file_gives_its_cues_words_in_whole_sentences(tmp_path, ending):
    (path := tmp_path / f"film.{ending}").write_bytes(SUBTITLES[ending].replace("\n", "\r\n").encode("utf-16"))
    assert [chapter.text for chapter in load_document(path).chapters] == [SAID]
    assert read_text({"text_file": str(path), "output_dir": "out"}, SynthesisOptions()).chapters[0].text == SAID


@pytest.mark.parametrize("ending", ["srt", "vtt", "txt", "sbv", "ass"])
def test_subtitles_are_known_without_a_name(monkeypatch, ending):
    text = SUBTITLES[ending]
    assert sentences(text) == sentences(SAID)
    for given in ({"output": "-"}, {"output": "a.wav"}, {"output_dir": "out"}):
        assert piped(monkeypatch, text.encode("utf-8-sig"), **given).chapters[0].text == SAID
    assert "0:0" in parse_text(text, "plain").chapters[0].text


def test_piped_ssml_of_several_lines_is_one_document(monkeypatch):
    ssml = b'<?xml version="1.0"?>\n<speak>\nOne.\n</speak>\n'
    assert piped(monkeypatch, ssml, output="-").chapters[0].text == "One."


def test_a_gap_between_cues_is_a_pause_only_where_a_sentence_ends():
    def pauses(*cues):
        text = "".join(f"00:{start:02}.000 --> 00:{start + 1:02}.000\n{words}\n\n" for start, words in cues)
        return [(part.pause, part.text) if hasattr(part, "text") else part for part in parse(text).parts]

    said = pauses((1, "Go."), (3, "We went to"), (9, "London."), (20, 'It was <break time="1s"/>1984'))
    assert said == [(1, "Go."), (1, "We went to London."), (3, "It was"), 1.0, (1, "nineteen eighty-four")]
    assert pauses((1, "so we"), (2, "went"), (9, "and then")) == [(1, "so we went"), (1, "and then")]


def test_what_is_not_subtitles_is_read_whole_or_refused_with_the_cause(tmp_path, monkeypatch):
    for text in ("9:00 -> 10:30 Tea\nThen lunch", "1\nThe start", "{0}{1} is a template\nSo is this"):
        assert parse_text(text).chapters[0].text.split() == text.split()
    assert list(piped(monkeypatch, b"1\n2\n3\n", output_dir="out").lines) == ["1", "2", "3"]
    for text, message in (("Only words.", "--text_format=plain"), ("1\n00:01 --> soon\nGo.", "a.srt: line 2: write")):
        (tmp_path / "a.srt").write_text(text)
        with pytest.raises(UserError, match=message):
            load_document(tmp_path / "a.srt")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("\x1b[1;31mError\x1b(B\x1b[m: no \x1b[38;2;1;2;3mdisk\x1b[0m\x1b[K.", "Error: no disk."),
        ("\x1b]0;title\x07\x1b[?25lSee \x1b]8;;https://a.example\x1b\\this\x1b]8;;\x1b\\.", "See this."),
        (r"\033[32mAll\e[0m \u001b[1mis\x1b[0m ^[[4mwell^[[0m.", "All is well."),
        ("N\bNo\bo _\bw_\ba_\by.", "No way."),
        ("I don&#x27;t &amp; won&#39;t&hellip; caf&eacute; &mdash; no", "I don't & won't… café — no"),
        ("It&amp;#8217;s R&amp;amp;D, AT&amp;T; fine", "It’s R&D, AT&T; fine"),
        (
            r"She said \"don\u2019t\", and I didn\'t.\n\nThen we left.",
            'She said "don’t", and I didn\'t.\n\nThen we left.',
        ),
    ],
)
def test_codes_and_escapes_are_not_spelled_out(written, meant):
    assert parse_text(written) == parse_text(meant) and parse_text(meant).chapters[0].text == meant


@pytest.mark.parametrize(
    "text", ["At a.example/?a=1&copy=2&not=3", "R&D; Q&A; &c.", r"Open C:\new\users, and type \n", "It is [5m] long"]
)
def test_what_only_looks_like_an_escape_stays(text):
    assert parse_text(text).chapters[0].text == text


def test_an_escaped_tag_is_text_and_colours_leave_markup_too():
    assert parse_text("a &lt;break&gt; b").chapters[0].text == "a <break> b"
    assert parse_text("\x1b[1m**Go**\x1b[0m on", "markdown").chapters[0].text == "Go on"


def test_escaping_or_colouring_any_text_changes_nothing():
    chance = random.Random(0)
    for _ in range(200):
        words = chance.choices(["Don't", '"go"', "R&D", "5<6", "café", "—", "😀", "Yes.", "$3"], k=6)
        text, coloured = " ".join(words), " ".join(f"\x1b[{chance.randint(0, 107)}m{word}" for word in words)
        for written in (html.escape(text), json.dumps(text)[1:-1], text.encode("ascii", "xmlcharrefreplace").decode()):
            assert parse_text(written) == parse_text(coloured) == parse_text(text), written


def test_a_line_of_only_codes_is_blank(monkeypatch):
    text = "\x1b[32mGo.\n\x1b[0m\n&nbsp;\nStop.\x1b[0m"
    for read in (
        piped(monkeypatch, text.encode(), output_dir="out"),
        read_text({"text": text, "output_dir": "out"}, SynthesisOptions()),
    ):
        assert isinstance(read, Lines) and list(read.lines) == ["Go.", "", "", "Stop."]


@pytest.mark.parametrize(
    ("escaped", "plain"),
    [
        ("[1;31mError:[0m the [33mdisk[0m is full [5m]", "Error: the disk is full [5m]"),
        ("\x9b31mred", "red"),
        (
            r"First line\nsecond line.\nthen\tsome more.\r\n\r\nthe end",
            "First line\nsecond line.\nthen some more.\n\nthe end",
        ),
        (r"The caf\xe9 doesn\xe2\x80\x99t open\xa0today", "The café doesn't open today"),
        (r"Pay \$5 at http:\/\/a.com, snake\_case\!", "Pay $5 at http://a.com, snake_case!"),
        (r"Q:\nWhy? A:\n\nBecause.", "Q:\nWhy? A:\n\nBecause."),
        (r"Go \ud83d on", "Go \ufffd on"),
    ],
)
def test_escapes_of_logs_json_python_and_markdown_are_undone(escaped, plain):
    assert sentences(escaped) == sentences(plain) and not set("\\\x9b") & set("".join(sentences(escaped)))


@pytest.mark.parametrize(
    "text",
    [
        r"C:\users\n1\.git",
        r"..\tone",
        r"\\host\nine\_old",
        r"docs\notes",
        r"src\top.py",
        r"CORP\njsmith",
        "[31m wide",
    ],
)
def test_a_path_or_a_length_is_no_escape(text):
    assert unescaped(f"See {text} now") == f"See {text} now"
