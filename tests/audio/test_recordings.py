import sys

import numpy as np
import pytest
import scipy.signal
import soundfile

from tests.support import SHARED, needs_shared, require_modules, run, voiced
from tf_tts import UserError
from tf_tts.audio.recordings import read_audio
from tf_tts.data.prepared import PreparedData

SOUND = voiced(1, rate=48000)
FORMS = {
    "a.m4a": ("ipod", "aac"),
    "b.aac": ("adts", "aac"),
    "c.opus": ("ogg", "libopus"),
    "d.webm": ("webm", "libopus"),
    "e.M4A": ("ipod", "alac"),
    "f.wav": ("webm", "libopus"),  # as a web page names what the browser recorded
}


@pytest.fixture(scope="module")
def phone(tmp_path_factory):
    """Files whose tags are not UTF-8."""
    require_modules("av")
    import av

    folder = tmp_path_factory.mktemp("phone")
    for name, (container, codec) in FORMS.items():
        with av.open(folder / name, "w", container) as file:
            stream = file.add_stream(codec, rate=48000, layout="stereo")
            file.metadata["title"] = stream.metadata["title"] = stream.metadata["handler_name"] = "Cafe memo"
            frame = av.AudioFrame.from_ndarray(np.stack([SOUND, SOUND]), "fltp", "stereo")
            frame.rate = 48000
            file.mux([*stream.encode(frame), *stream.encode(None)])
        if container != "ogg":  # which has checksums
            (folder / name).write_bytes((folder / name).read_bytes().replace(b"Cafe", "Café".encode("latin-1")))
        (folder / name).with_suffix(".txt").write_text("Hello there.")
    return folder


@pytest.mark.parametrize("name", FORMS)
def test_what_a_device_saves_is_its_sound(phone, name):
    audio, form = read_audio(phone / name, 16000, 20)
    wanted = voiced(1)[2000:14000]
    likeness = np.correlate(audio, wanted).max() / (wanted @ wanted)
    assert likeness == pytest.approx(1, abs=0.1) and 16000 <= len(audio) < 17000 and form.endswith("48000 Hz, stereo")
    with pytest.raises(UserError, match="over --max_seconds=0.5"):
        read_audio(phone / name, 16000, 0.5)


@pytest.mark.parametrize(("layout", "gains"), [("stereo", [1, -1]), ("5.1", [0, 0, 1, 0, 0, 0]), ("7.1", [1, -1] * 4)])
def test_a_videos_channels_neither_cancel_nor_dilute_its_sound(tmp_path, layout, gains):
    require_modules("av")
    import av

    sound = np.pad(SOUND, 12000)
    with av.open(tmp_path / "a.mkv", "w") as file:
        stream = file.add_stream("pcm_f32le", rate=48000, layout=layout)
        frame = av.AudioFrame.from_ndarray(np.outer(sound, np.float32(gains)).reshape(1, -1), "flt", layout)
        frame.rate = 48000
        file.mux([*stream.encode(frame), *stream.encode(None)])
    np.testing.assert_allclose(read_audio(tmp_path / "a.mkv", 48000, 20)[0], sound, atol=1e-6)


def test_without_the_extra_they_are_counted(phone, tmp_path, monkeypatch, caplog):
    run("prepare", f"--corpus={phone}", f"--data_dir={tmp_path / 'all'}")
    assert len(PreparedData(str(tmp_path / "all")).entries()) == len(FORMS)
    monkeypatch.setitem(sys.modules, "av", None)
    run("prepare", f"--corpus={phone}", f"--data_dir={tmp_path / 'some'}")
    assert '5 file(s) are of a type that needs the media extra: pip install ".[media]"' in caplog.text


@pytest.mark.parametrize("content", [b"", b"#EXTM3U\n#EXTINF:1,\na.m4a\n", b"ffconcat version 1.0\nfile a.m4a\n"])
def test_a_file_that_only_names_others_is_not_followed(phone, tmp_path, content):
    (tmp_path / "a.m4a").write_bytes((phone / "a.m4a").read_bytes())
    (tmp_path / "list.m4a").write_bytes(content)
    with pytest.raises(UserError, match="cannot be read as audio"):
        read_audio(tmp_path / "list.m4a", 16000, 20)


@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24", "FLOAT"])
@pytest.mark.parametrize("length", [bytes(4), b"\xff" * 4])
def test_a_wav_whose_header_was_never_finished_is_read_to_its_end(tmp_path, subtype, length):
    soundfile.write(tmp_path / "a.wav", SOUND, 48000, subtype)
    whole = (tmp_path / "a.wav").read_bytes()
    at = whole.index(b"data") + 4
    (tmp_path / "b.wav").write_bytes(whole[:4] + length + whole[8:at] + length + whole[at + 4 :])
    np.testing.assert_array_equal(*(read_audio(tmp_path / name, 16000, 20)[0] for name in ("a.wav", "b.wav")))


@needs_shared
def test_a_browsers_recordings_are_those_of_the_corpus_that_was_made_from_them():
    require_modules("av")
    paths = sorted((SHARED / "browser").glob("*.webm"))
    assert paths
    for path in paths:
        ours, theirs = (read_audio(each, 8000, 20)[0] for each in (path, *SHARED.glob(f"kerstin/wavs/{path.stem}.*")))
        assert scipy.signal.correlate(ours, theirs).max() > 0.9 * np.linalg.norm(ours) * np.linalg.norm(theirs)
