"""Titles, authors, tracks and covers in each type of file, and an MP4's index."""

import io
import struct

import av
import numpy as np
import pytest
import soundfile

from tests.books import decoded, picture, write_epub
from tests.support import finish, python_without, run, voiced
from tf_tts import Speech
from tf_tts.audio import mp4
from tf_tts.audio.covers import read_cover
from tf_tts.audio.encoders import closing_encoder, encode, finished, open_encoder
from tf_tts.audio.formats import FORMATS, SYNTHETIC
from tf_tts.audio.tags import Tags
from tf_tts.outputs.paths import OutputPaths, write

TITLE = "Süß, 猫 & 🐈 = ÿ"


def tags_in(path):
    with av.open(path) as file:
        tags = {
            key.lower().partition("-")[0]: text
            for key, text in (file.metadata | file.streams.audio[0].metadata).items()
        }
        return tags | {"cover": b"".join(bytes(next(file.demux(stream))) for stream in file.streams.video)}


def spoken(path, audio, tags):
    write([Speech(audio, 16000, np.zeros((1, 80)))], 16000, "", OutputPaths(str(path)), tags)
    return path.read_bytes()


@pytest.mark.parametrize("ending", ["mp3", "ogg", "opus", "flac", "m4a"])
@pytest.mark.parametrize("padding", [0, 200_000])  # more than an Ogg page holds
def test_tags_are_read_back_and_the_audio_is_as_the_encoder_made_it(ending, padding, tmp_path):
    cover, audio = picture("mjpeg" if padding else "png") + bytes(padding), voiced(3)
    content = spoken(path := tmp_path / f"a.{ending}", audio, Tags(TITLE, "Zoë", "Ål\0bum", (3, 12), read_cover(cover)))
    tags = tags_in(path)
    expected = {"title": TITLE, "artist": "Zoë", "album": "Ålbum", "comment": SYNTHETIC, "cover": cover}
    assert expected.items() <= tags.items() and tags["track"] in ("3", "3/12")
    with closing_encoder(open_encoder(bare := io.BytesIO(), FORMATS[ending], 16000)) as encoder:
        encoder.write(audio)
    ours, theirs = decoded(content)[2], decoded(bare.getvalue())[2][1024 * (ending == "m4a") :]
    assert len(ours) >= 48000 and np.array_equal(ours[:48000], theirs[:48000])
    assert ending == "m4a" or len(soundfile.read(path)[0]) == len(audio)


def test_an_ogg_comment_may_end_anywhere_in_a_segment():
    bare = io.BytesIO(encode(voiced(0.1), FORMATS["ogg"], 16000))
    for length in range(1, 257):
        content = b"".join(finished(bare, FORMATS["ogg"], 16000, 0.1, Tags("a" * length)))
        with soundfile.SoundFile(io.BytesIO(content)) as file:
            assert (file.title, file.frames) == ("a" * length, 1600)


def test_each_chapters_file_has_its_tags_without_the_media_extra(tmp_path):
    (tmp_path / "b.jpg").write_bytes(picture("mjpeg"))
    flags = [f"--text_file={write_epub(tmp_path / 'a.epub')}", f"--output_dir={tmp_path}", "--chapters=2"]
    flags += [f"--title={TITLE}", f"--cover={tmp_path}/b.jpg"]
    code = (
        "from tf_tts.synthesize import COMMAND, read\n"
        "sys.exit(any(COMMAND.run(read, [*sys.argv[1:], f'--output_format={x}']) for x in ('mp3', 'ogg', 'flac')))"
    )
    finish(python_without(["av"], code, *flags))
    for ending in ("mp3", "ogg", "flac"):
        tags = tags_in(tmp_path / f"0002.{ending}")
        expected = {"title": "The Dog", "artist": "Zoë", "album": TITLE, "cover": picture("mjpeg")}
        assert expected.items() <= tags.items() and tags["track"] in ("2", "2/3")


def test_a_cover_that_is_not_a_whole_picture_is_refused_or_left_out(tmp_path, capsys, caplog):
    for content in (picture(), picture("mjpeg")):
        assert read_cover(content)[2:] == (16, 16)
        assert not any(read_cover(content[:length]) for length in range(len(content) - 4))
    book = write_epub(tmp_path / "a.epub", extra={"book/cover": b"GIF89a"})
    flags = [f"--text_file={book}", f"--output={tmp_path}/a.mp3", "--chapters=3"]
    run("synthesize", *flags, f"--cover={book}", status=2)
    assert "is not a whole JPEG or PNG" in capsys.readouterr().err
    run("synthesize", *flags)
    assert {"cover": b"", "track": "3/3"}.items() <= tags_in(tmp_path / "a.mp3").items() and "left out" in caplog.text


@pytest.mark.parametrize("ending", ["mp3", "ogg", "opus", "flac", "m4a"])
def test_no_audio_gives_no_more_than_a_header(ending):
    assert len(encode(np.zeros(0), FORMATS[ending], 16000)) < 5000


def boxes(content):
    while content:
        size, name = struct.unpack_from(">I4s", content)
        yield name
        content = content[size:]


@pytest.mark.parametrize("most", [mp4._MAX_32_BITS, 100])  # as for a book of days
def test_an_m4b_has_its_index_first_and_plays_before_it_is_whole(most, tmp_path, monkeypatch):
    monkeypatch.setattr(mp4, "_MAX_32_BITS", most)
    chapters = [(index / 50, f"{index} {'猫' * 90}") for index in range(300)]
    content = spoken(tmp_path / "a.m4b", voiced(12), Tags(chapters=chapters, cover=read_cover(picture())))
    assert list(boxes(content)) == [b"ftyp", b"moov", b"mdat"]
    with av.open(io.BytesIO(content[:-50_000])) as file:
        assert file.streams.audio[0].duration == 12 * 16000 and next(file.decode(audio=0)).samples
        found = [(float(each["start"] * each["time_base"]), each["metadata"]["title"]) for each in file.chapters()]
    assert [start for start, _ in found] == pytest.approx([start for start, _ in chapters])
    assert all(
        title.startswith(stored) and len(stored) > 80 for (_, title), (_, stored) in zip(chapters, found, strict=True)
    )


@pytest.mark.parametrize("samples", [1, 1023, 1024, 1025, 31 * 1024, 32 * 1024, 63 * 1024])
def test_an_mp4_has_the_length_of_its_audio(samples):
    content = encode(voiced(5)[:samples], FORMATS["m4a"], 16000)
    with av.open(io.BytesIO(content)) as file:
        assert file.streams.audio[0].duration == samples
    assert 0 <= len(decoded(content)[2]) - samples < 1024
