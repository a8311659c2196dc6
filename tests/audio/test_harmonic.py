import librosa
import numpy as np
import pytest
import scipy.signal

from tf_tts.audio import harmonic, pitch, smoothing, spectrogram
from tf_tts.audio.settings import PRESETS, AudioSettings

SETTINGS = [*PRESETS.values(), AudioSettings(fft_size=1024, window_size=700, hop_size=175, min_hz=55, max_hz=7600)]


def vowel(hz, audio):
    times = np.arange(audio.sample_rate // 2) / audio.sample_rate
    return sum(0.05 / k * np.sin(2 * np.pi * k * hz * times) for k in range(1, int(7000 / hz))).astype(np.float32)


def vocode(mel, audio):
    noise = np.random.default_rng(0).standard_normal(len(mel) * audio.hop_size, np.float32)
    return harmonic.synthesize(mel, audio, noise).numpy()


@pytest.mark.parametrize("audio", SETTINGS)
@pytest.mark.parametrize("hz", [105, 160, 230, 340])
def test_a_vowel_keeps_its_pitch_and_level(audio, hz):
    mel = spectrogram.log_mel(waveform := vowel(hz, audio), audio)
    again = vocode(mel, audio)
    assert len(again) == len(mel) * audio.hop_size
    assert np.median(librosa.yin(again, fmin=60, fmax=600, sr=audio.sample_rate)) == pytest.approx(hz, rel=0.03)
    assert 0.6 < again.std() / waveform.std() / harmonic._HEADROOM < 1.3


@pytest.mark.parametrize("audio", SETTINGS)
def test_a_low_vowel_whose_harmonics_are_blurred_is_not_whispered(audio):
    levels = spectrogram.band_levels(spectrogram.log_mel(vowel(110, audio), audio), audio).numpy()
    envelope = levels @ smoothing.along(spectrogram.centres_hz(audio), 110).astype(np.float32)
    heard = pitch.track(envelope + 0.4 * (levels - envelope), audio)
    assert np.median(heard.voicing) > 0.8 and np.median(heard.hz) == pytest.approx(110, rel=0.05)


@pytest.mark.parametrize("audio", SETTINGS)
def test_hiss_is_not_voiced_and_keeps_its_band(audio):
    band = scipy.signal.butter(6, [3000, 5000], "bandpass", fs=audio.sample_rate, output="sos")
    white = np.random.default_rng(1).normal(0, 0.05, audio.sample_rate // 2)
    mel = spectrogram.log_mel((scipy.signal.sosfilt(band, white) + 0.02 * white).astype(np.float32), audio)
    assert np.mean(pitch.track(spectrogram.band_levels(mel, audio), audio).voicing) < 0.2
    hz, power = scipy.signal.welch(vocode(mel, audio), audio.sample_rate)
    assert power[(hz > 2800) & (hz < 5200)].sum() > 0.95 * power.sum()


@pytest.mark.parametrize("audio", SETTINGS)
@pytest.mark.parametrize("frames", [1, 2, 30])
def test_silence_is_silent_and_any_allowed_mel_is_finite(audio, frames):
    assert np.abs(vocode(np.full((frames, audio.mel_bins), audio.silence, np.float32), audio)).max() < 2e-3
    wild = np.random.default_rng(frames).choice(np.float32([-20, 20]), (frames, audio.mel_bins))
    assert np.isfinite(vocode(wild, audio)).all()
