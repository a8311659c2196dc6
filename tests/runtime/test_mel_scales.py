import librosa
import numpy as np
import pytest

from tests.support import SHARED, bundled_voice, needs_shared, run
from tf_tts import UserError
from tf_tts.audio import spectrogram
from tf_tts.audio.settings import PRESETS
from tf_tts.runtime.mel_scales import check_scale

DECIBELS = 20 / np.log(10)


@pytest.fixture(scope="module")
def mel():
    return bundled_voice("litert").synthesize("She sells sea shells.").mel


@pytest.mark.parametrize(("factor", "offset"), [(DECIBELS, 0), (DECIBELS, -20), (DECIBELS, 40), (DECIBELS / 2, 0)])
def test_decibels_are_refused(mel, factor, offset, tmp_path, capsys):
    np.save(tmp_path / "mel.npy", factor * mel + offset)
    run("synthesize", f"--mel={tmp_path / 'mel.npy'}", f"--output={tmp_path / 'a.wav'}", status=2)
    assert "mel.npy: The mel runs from" in (error := capsys.readouterr().err) and "decibels" in error


def test_other_scales_are_named(mel, caplog):
    for changed, preset, cause in (
        (mel / np.log(10), "16k", "log10"),
        (np.exp(mel), "16k", "0 to 1"),
        (mel, "rtvc", "logs"),
    ):
        check_scale(changed, PRESETS[preset])
        assert cause in caplog.text
        caplog.clear()


def test_our_own_pass_whole_in_pieces_and_with_a_lower_floor(mel, caplog):
    for part in (mel, *np.array_split(mel, 9), np.pad(mel, [[9, 9], [0, 0]], constant_values=np.log(1e-10))):
        check_scale(part, PRESETS["16k"])
    assert not caplog.text


@needs_shared
@pytest.mark.parametrize("folder", ["kathleen", "ljspeech", "excerpts/HS", "speakers/unseen"])
def test_recordings_are_told_from_their_other_scales(folder, caplog):
    audio = PRESETS["22k"]
    for path in librosa.util.find_files(SHARED / folder)[:5]:
        mel = spectrogram.log_mel(librosa.load(path, sr=audio.sample_rate)[0], audio).numpy()
        check_scale(mel, audio)
        assert not caplog.text
        check_scale(mel / np.log(10), audio)
        assert "log10" in caplog.text
        caplog.clear()
        with pytest.raises(UserError, match="decibels"):
            check_scale(DECIBELS * mel, audio)
