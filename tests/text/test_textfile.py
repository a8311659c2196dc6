"""Text files and pipes, as editors and shells write them."""

import io
import os

import pytest

from tests.support import finish, spawn
from tf_tts.cli.flagfiles import read_flagfile
from tf_tts.errors import UserError
from tf_tts.text.documents.selection import load_document
from tf_tts.text.user_lexicon.files import read_pronunciations
from tf_tts.textfile import all_lines, arriving_lines, arriving_pieces, decode_lines

MARKED = ["utf-8", "utf-16-le", "utf-16-be"]
LINES = ["The ferry – the last one.", "", "上 \u0a0d and 😀"]  # two of these hold a line end's byte in UTF-16


class Pipe(io.BytesIO):
    """Gives a few bytes at a time."""

    def read(self, size):
        return super().read(3)


def piped_lines(pipe, source, limit):
    return arriving_lines(arriving_pieces(pipe, source), source, limit)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", MARKED)
def test_a_byte_order_mark_names_the_encoding(encoding, end):
    content = f"\ufeff{end.join(LINES)}".encode(encoding)
    assert decode_lines(io.BytesIO(content), "it", 999) == list(piped_lines(Pipe(content), "it", 999)) == LINES


@pytest.mark.parametrize("encoding", MARKED)
def test_a_piped_line_does_not_wait_for_the_next(encoding):
    first = "\ufeffOne.\r\n".encode(encoding)
    pipe = Pipe(first + "Two.\r\n".encode(encoding))
    assert next(piped_lines(pipe, "it", 999)) == "One." and pipe.tell() < len(first) + 3


def test_notepads_unicode_serves_for_a_text_a_lexicon_and_flags(tmp_path):
    def saved(name, text):
        (tmp_path / name).write_bytes(text.encode("utf-16"))
        return str(tmp_path / name)

    for name in ("a.txt", "a.md", "a.ssml"):
        assert load_document(saved(name, f"{LINES[0]}\r\n")).chapters[0].text == LINES[0]
    assert read_pronunciations(saved("words.txt", "ox AA1 K S\r\n")) == {"ox": "AA1 K S"}
    assert read_flagfile(saved("a.flags", "--text=Café\r\n")).parts[0][1] == ["--text=Café"]


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("One.\nCafé.".encode("cp1252"), 2),
        (b"One.\n" * 20_000 + b"\xe9.", 20_001),
        ("One.\nTwo.".encode("utf-16-le"), 1),
        ("One.\nTwo.".encode("utf-32"), 1),
        ("One.\nTwo.".encode("utf-16")[:-1], 2),
    ],
    ids=["windows", "late", "unmarked", "utf-32", "cut-off"],
)
def test_no_encoding_is_guessed(content, line):
    for read in (decode_lines, piped_lines):
        with pytest.raises(UserError, match=f"it, line {line}, is not UTF-8 text"):
            list(read(io.BytesIO(content), "it", 10**6))


def test_a_pipe_has_a_limit_on_a_line_and_on_what_is_waited_for():
    assert len(list(piped_lines(Pipe(b"word\n" * 99), "it", 50))) == 99
    with pytest.raises(UserError, match="over the limit of 50 bytes"):
        list(piped_lines(Pipe(b"word " * 99), "it", 50))
    with pytest.raises(UserError, match="over the limit of 50 bytes"):
        all_lines(piped_lines(Pipe(b"word\n" * 99), "it", 50), "it", 50)


def test_text_is_shown_through_a_pipe_that_is_not_utf_8():
    process = spawn("synthesize", "--text=Say 上 now", "--show_text", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert r"Say \u4e0a now" in finish(process)
