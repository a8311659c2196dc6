import io

import numpy as np
import pytest
import soundfile

from tests.support import SHARED, bundled_voice, needs_shared
from tf_tts.audio.clipping import is_clipped
from tf_tts.audio.recordings import read_channels, resample

RATE = 16000


@pytest.fixture(scope="module")
def speech():
    voice = bundled_voice("litert")
    audio = voice.synthesize("The old ferry crossed the river twice a day, whatever the weather.").audio
    return resample(audio / np.abs(audio).max(), voice.sample_rate, RATE)


def saved(audio, form, subtype=None):
    soundfile.write(buffer := io.BytesIO(), audio, RATE, subtype, format=form)
    return soundfile.read(io.BytesIO(buffer.getvalue()), dtype="float32", always_2d=True)[0], RATE


FORMS = {
    "as it is": lambda audio: saved(audio, "WAV"),
    "turned down": lambda audio: saved(audio / 10, "WAV"),
    "8 bits": lambda audio: saved(audio / 2, "WAV", "PCM_U8"),
    "MP3": lambda audio: saved(audio * 0.7, "MP3"),
    "resampled": lambda audio: (resample(audio, RATE, 22050)[:, None], 22050),
    "beside an unused channel": lambda audio: saved(np.stack([0 * audio, audio], axis=1), "WAV"),
    "among long pauses": lambda audio: saved(np.pad(audio, 5 * RATE), "WAV"),
}


@pytest.mark.parametrize("form", FORMS)
def test_heavy_clipping_shows_however_it_was_saved_and_a_few_peaks_do_not(speech, form):
    for share in (0, 0.0005, 0.08, 0.3):
        audio = np.clip(speech / np.quantile(np.abs(speech), 1 - share), -1, 1).astype(np.float32)
        assert is_clipped(*FORMS[form](audio)) == (share > 0.01), share


def test_clipping_on_one_side_shows(speech):
    assert is_clipped(np.maximum(speech, np.quantile(speech, 0.04))[:, None], RATE)


@pytest.mark.parametrize("audio", [np.zeros(0), np.zeros(RATE), np.ones(RATE), np.sin(0.123 * np.arange(RATE))])
def test_silence_and_a_tone_are_not_clipped(audio):
    assert not is_clipped(audio[:, None], RATE)


def test_a_test_tone_before_speech_is_not_clipping(speech):
    tone = 0.6 * np.sin(2 * np.pi * 440 * np.arange(RATE) / RATE)
    assert not is_clipped(np.concatenate([tone, speech])[:, None], RATE)


@needs_shared
def test_real_recordings_are_not_called_clipped():
    paths = [*SHARED.glob("kathleen/*.wav"), *sorted(SHARED.glob("many/*/*.ogg"))[::10]]
    assert paths and not [path for path in paths if is_clipped(*read_channels(path, 60)[:2])]
