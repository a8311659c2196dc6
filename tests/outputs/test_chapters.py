"""Listing and choosing chapters, and writing a book from Python."""

import re

import av
import numpy as np
import pytest

from tests.books import PAGES, picture, write_epub
from tests.support import default_voice, run, snapshot
from tf_tts import UserError, load_document, loading

WITH_MATTER = {
    "text/rights.xhtml": '<section epub:type="copyright-page"><h1>Rights</h1><p>All mine.</p></section>'
} | PAGES
PROSE = (
    "It was late in November when the ferry stopped running, and the village, which had always depended upon it, "
    "was left to its own devices. Nobody complained. The baker said that he had flour enough for 12 weeks; the "
    "doctor, who had less reason to be cheerful, said nothing at all.\n\n"
    "“Will it freeze?” asked the younger of the two sisters.\n\n"
    "“It has not frozen since Father was a boy,” the other answered, without looking up from her work. She had been "
    "wrong about such things before, however, and that evening she brought in twice the usual quantity of wood."
)


@pytest.fixture
def book(tmp_path):
    return write_epub(tmp_path / "a.epub", pages=WITH_MATTER)


def listed(capsys, *flags):
    capsys.readouterr()
    run("synthesize", "--list_chapters", *flags)
    rows = re.findall(r"(?m)^ *(\d+) +(\d+):(\d+)  (.*)$", capsys.readouterr().out)
    return [(int(number), 60 * int(minutes) + int(seconds), title) for number, minutes, seconds, title in rows]


def test_the_list_marks_what_is_left_out_and_loads_no_voice(book, capsys, monkeypatch):
    monkeypatch.setattr(loading, "load_engine", None)
    numbers, _, titles = zip(*listed(capsys, f"--text_file={book}"), strict=True)
    assert numbers == (1, 2, 3, 4) and titles[1:] == ("The Cat", "The Dog", "Last & least")
    assert re.fullmatch(r"Rights  \[copyright.*, left out\]", titles[0])
    chosen = listed(capsys, f"--text_file={book}", "--chapters=1,3-")
    assert ["left out" in title for *_, title in chosen] == [False, True, False, False]


@pytest.mark.parametrize("options", [{}, {"speaking_rate": 1.5}, {"sentence_pause": 2}])
def test_a_likely_length_is_within_a_tenth(options, capsys):
    text = f'{PROSE} <break time="9s"/> The end.'
    ((_, seconds, _),) = listed(capsys, f"--text={text}", *(f"--{name}={value}" for name, value in options.items()))
    speech = default_voice().synthesize(text, **options)
    assert seconds == pytest.approx(len(speech.audio) / speech.sample_rate, rel=0.1)


def test_matter_is_named_and_left_out_unless_it_is_asked_for(book, tmp_path, caplog):
    for flags, count in (([], 3), (["--chapters=all"], 4), (["--chapters=1,4"], 2)):
        caplog.clear()
        run("synthesize", f"--text_file={book}", f"--output={tmp_path}/a.m4b", *flags)
        with av.open(tmp_path / "a.m4b") as file:
            titles = [each["metadata"]["title"] for each in file.chapters()]
        assert len(titles) == count and ("Rights" in titles) == bool(flags) != ('1 "Rights"' in caplog.text)


@pytest.mark.parametrize("flag", ["--output_format=ogg", "--mastering=acx"])
def test_chapters_made_apart_equal_those_made_together_and_remove_no_others(flag, book, tmp_path):
    def speak(folder, *flags):
        run("synthesize", f"--text_file={book}", f"--output_dir={folder}", f"--timestamps={folder}", flag, *flags)
        return snapshot(folder)

    whole = speak(tmp_path / "whole", "--chapters=all")
    assert {path.stem for path in speak(tmp_path / "apart", "--chapters=4")} == {"0004"}
    assert speak(tmp_path / "apart", "--chapters=1-3") == whole
    assert speak(tmp_path / "apart", "--chapters=2") == speak(tmp_path / "apart") == whole


def test_some_chapters_of_a_shorter_text_remove_nothing(book, tmp_path, caplog):
    run("synthesize", f"--text_file={book}", f"--output_dir={tmp_path}/out", "--chapters=all")
    before = snapshot(tmp_path / "out")
    flags = ["--text=# A\n\nRain.\n\n# B\n\nSnow.", "--text_format=markdown", "--chapters=2"]
    run("synthesize", *flags, f"--output_dir={tmp_path}/out")
    after = snapshot(tmp_path / "out")
    assert {path.stem for path in before if before[path] != after[path]} == {"0002"}
    assert "another text under the numbers 1," in caplog.text


@pytest.mark.parametrize("output", ["--output={}/a.wav", "--output_dir={}/out"])
def test_one_chapter_leaves_the_unfinished_work_of_the_others(output, book, tmp_path, spoken):
    flags = [f"--text_file={book}", output.format(tmp_path)]
    spoken.stop_at = "The end."
    run("synthesize", *flags, status=130)
    spoken.stop_at = None
    run("synthesize", *flags, "--chapters=4")
    spoken.clear()
    run("synthesize", *flags)
    assert spoken == ["Three", "The end."] and not list(tmp_path.rglob("*.unfinished"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--chapters=5 --output=a.wav", "not within 1-4"),
        ("--chapters=3-2 --output=a.wav", "not within 1-4"),
        ("--chapters= --output=a.wav", "must be numbers"),
        ("--list_chapters --output=a.wav", "--output does nothing with --list_chapters"),
        ("--list_chapters --list_unknown", "--list_unknown does nothing"),
        ("--list_unknown --loudness=-16", "--loudness does nothing"),
    ],
)
def test_a_wrong_choice_is_refused(flags, message, book, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run("synthesize", f"--text_file={book}", *flags.split(), status=2)
    assert message in capsys.readouterr().err and list(tmp_path.iterdir()) == [book]


def test_guessed_words_are_listed_for_the_chosen_chapters_as_a_lexicon(tmp_path, capsys):
    flags = ["--text=# A\n\nZorblax ran.\n\n# B\n\nQuimbleth sat.", "--text_format=markdown", "--list_unknown"]
    run("synthesize", *flags, "--chapters=2")
    (tmp_path / "words.txt").write_text(second := capsys.readouterr().out)
    run("synthesize", *flags, f"--lexicon={tmp_path}/words.txt")
    found = [set(re.findall("zorblax|quimbleth", each.lower())) for each in (second, capsys.readouterr().out)]
    assert found == [{"quimbleth"}, {"zorblax"}]


def test_guessed_words_come_by_frequency_and_as_a_lexicon_change_nothing(tmp_path, capsys):
    text = "--text=The zebras sat astern with Queequeg, Tashtego's flibbet, Tashtego and Tashtego, and Queequeg."
    run("synthesize", text, "--list_unknown")
    (tmp_path / "words.txt").write_text(words := capsys.readouterr().out)
    assert re.findall(r"(?m)^(\w+)\t.+\t# (\d)$", words) == [("Tashtego", "3"), ("Queequeg", "2"), ("flibbet", "1")]
    run("synthesize", text, f"--output={tmp_path}/guessed.wav")
    run("synthesize", text, f"--output={tmp_path}/listed.wav", f"--lexicon={tmp_path}/words.txt")
    assert (tmp_path / "guessed.wav").read_bytes() == (tmp_path / "listed.wav").read_bytes()


def test_python_chooses_chapters(book):
    for chapters in ("2, 4", [4, 2], range(2, 5, 2), np.array([2, 4])):
        assert [each.number for each in load_document(book, chapters=chapters).chapters] == [2, 4]
    assert load_document(book, chapters=3).chapters[0].title == "The Dog"
    for wrong in ([], [1.5], ["2"], True, b"2", [0], [-1], 9):
        with pytest.raises(UserError, match="chapters="):
            load_document(book, chapters=wrong)


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("a.m4b", {"loudness": -16, "title": "Mine", "author": "Me", "cover": "b.jpg", "speaking_rate": 1.2}),
        ("a.wav", {"encoding": "mulaw"}),
        ("", {"mastering": "acx"}),
        ("", {"output_format": "opus"}),
    ],
)
def test_python_writes_what_the_command_does_and_resumes(name, keywords, book, tmp_path, monkeypatch, spoken):
    def write():
        document = load_document(book, chapters=[2, 4])
        return default_voice().write(document, f"python/{name}", timestamps=f"python/{times}", **keywords)

    monkeypatch.chdir(tmp_path)
    (tmp_path / "b.jpg").write_bytes(picture("mjpeg"))
    times, flags = "a.vtt" * bool(name), [f"--{key}={value}" for key, value in keywords.items()]
    flags += [f"--output{'' if name else '_dir'}=command/{name}", f"--timestamps=command/{times}"]
    run("synthesize", f"--text_file={book}", "--chapters=2,4", *flags)
    spoken.stop_at = "The end."
    with pytest.raises(KeyboardInterrupt):
        write()
    spoken.clear()
    spoken.stop_at = None
    written = write()
    assert spoken == ["Three", "The end."] and snapshot("python") == snapshot("command")
    assert 4 < written.seconds < 15 and (written.cut_off, written.dropped) == (0, 0)


def test_python_refuses_what_cannot_be_written(book, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for text, path, keywords, message in (
        (5, "a.wav", {}, "text=5"),
        ("", "a.wav", {}, "Nothing to say"),
        ("Hi", None, {}, "path=None"),
        ("Hi", "-", {}, "must name a file"),
        ("Hi", ".", {}, "output_format"),
        ("Hi", "a.wav", {"title": "A"}, "stored only in"),
        ("Hi", "a.wav", {"loudness": "loud"}, "a number"),
        ("Hi", "a.wav", {"timestamps": 3}, "timestamps=3"),
        ("Hi", "a.m4b", {"mastering": "acx"}, "writes MP3"),
        ("Hi", "a", {"output_format": "wma"}, "must be one of"),
        (load_document(book).chapters[0], "a", {"output_format": "mp3"}, r"chapters=\[2\]"),
    ):
        with pytest.raises(UserError, match=message):
            default_voice().write(text, path, **keywords)
    assert list(tmp_path.iterdir()) == [book]
