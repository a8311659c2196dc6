"""A second voice for what is in quotation marks."""

import numpy as np
import pytest

from tests.support import run
from tf_tts import UserError, load_document, load_voice
from tf_tts.packs.card import Role
from tf_tts.packs.finding import named
from tf_tts.text.documents import form

TEXT = "The door opened. “Come in, it’s warm.” She didn’t move."


@pytest.fixture(scope="module")
def kore():
    return load_voice("kore")


def said_by(parts):
    return [(part.voice, " ".join(word.text for word in part.words)) for part in parts if part.words]


@pytest.mark.parametrize("second", ["george", "john"])
def test_the_quotation_is_that_voices_own_speech(kore, second):
    parts = list(kore.stream(TEXT, dialogue_voice=second))
    assert said_by(parts) == [(None, "The door opened."), (second, "“Come in, it’s warm.”"), (None, "She didn’t move.")]
    alone = load_voice(second).synthesize("Come in, it’s warm.").audio
    assert np.concatenate([part.audio for part in parts if part.voice]) == pytest.approx(alone, abs=1e-3)


def test_a_text_with_no_quotation_is_unchanged(kore):
    text = "The boys’ dog wouldn’t stop barkin’."
    assert np.array_equal(kore.synthesize(text, dialogue_voice="george").audio, kore.synthesize(text).audio)


def test_a_path_names_the_dialogue_voice_but_never_one_in_markup(kore, caplog):
    path = named("john", Role.VOICE)[0].path
    by_path, by_name = (kore.synthesize(TEXT, dialogue_voice=each).audio for each in (path, "john"))
    assert np.array_equal(by_path, by_name)
    assert said_by(kore.stream(f'<speak><voice name="{path}">Hello.</voice></speak>')) == [(None, "Hello.")]
    assert "no voice or speaker named" in caplog.text


def test_a_speech_keeps_its_voice_across_sections(kore, tmp_path, monkeypatch):
    monkeypatch.setattr(form, "SECTION_CHARACTERS", 12)
    (book := tmp_path / "a.txt").write_text("He spoke. 'One is done.\n\nTwo is done.\n\nSo is three.' He sat.")
    voices = [voice for voice, _ in said_by(kore.stream(load_document(book), dialogue_voice="george"))]
    assert voices == [None, "george", "george", "george", None]
    kore.write(load_document(book), tmp_path / "python.wav", dialogue_voice="george")
    run("synthesize", f"--text_file={book}", f"--output={tmp_path}/command.wav", "--dialogue_voice=george")
    kore.synthesize(load_document(book), dialogue_voice="george").save(tmp_path / "memory.wav")
    assert len({(tmp_path / f"{name}.wav").read_bytes() for name in ("python", "command", "memory")}) == 1


def test_wrong_uses_are_refused(kore):
    with pytest.raises(UserError, match="--dialogue_voice=nobody is not .*george"):
        kore.synthesize("No quotation.", dialogue_voice="nobody")
    with pytest.raises(UserError, match="needs the whole text"):
        kore.stream(iter([TEXT]), dialogue_voice="george")
