import librosa
import numpy as np
import pytest
import scipy.signal

from tests.support import SHARED, needs_shared, voiced
from tf_tts import UserError
from tf_tts.audio import spectrogram, stft, whitening
from tf_tts.audio.factored_dft import FactoredDft
from tf_tts.audio.files import to_pcm
from tf_tts.audio.griffin_lim import griffin_lim, random_phase
from tf_tts.audio.settings import PRESETS, AudioSettings

AUDIO = PRESETS["16k"]
SETTINGS = [*PRESETS.values(), AudioSettings(fft_size=1024, window_size=600, hop_size=160, min_hz=55, max_hz=7600)]


@pytest.mark.parametrize("audio", SETTINGS)
def test_mel_is_librosas(audio):
    waveform = voiced(0.4, rate=audio.sample_rate)
    emphasised = scipy.signal.lfilter([1, -audio.preemphasis], [1], waveform)
    expected = librosa.feature.melspectrogram(
        y=emphasised, sr=audio.sample_rate, n_fft=audio.fft_size, win_length=audio.window_size, power=1,
        hop_length=audio.hop_size, pad_mode="reflect", n_mels=audio.mel_bins, fmin=audio.min_hz, fmax=audio.max_hz,
    )  # fmt: skip
    unit = ((20 * np.log10(expected.clip(1e-5)) - 20 + 100) / 100).clip(0, 1)
    scaled = {"log": np.log(expected.clip(1e-5)), "unit": unit, "symmetric": 8 * unit - 4}[audio.scale]
    np.testing.assert_allclose(spectrogram.log_mel(waveform, audio), scaled.T, atol=1e-3)


@needs_shared
def test_22k_mel_is_nvidias():
    waveform, _ = librosa.load(SHARED / "nvidia_tiny/clip.wav", sr=None)
    expected = np.load(SHARED / "nvidia_tiny/clip_mel.npy")
    np.testing.assert_allclose(spectrogram.log_mel(waveform, PRESETS["22k"]), expected, rtol=0, atol=1e-3)


@pytest.mark.parametrize("audio", SETTINGS)
@pytest.mark.parametrize("hops", [1, 2, 17])
def test_stft_inverts(audio, hops):
    waveform = np.random.default_rng(hops).normal(size=hops * audio.hop_size).astype(np.float32)
    np.testing.assert_allclose(stft.inverse_stft(stft.stft(waveform, audio), audio), waveform, atol=1e-4)
    spectrum = stft.stft(waveform, audio)
    with stft.by_matmul():
        np.testing.assert_allclose(stft.stft(waveform, audio), spectrum, atol=1e-3)
        np.testing.assert_allclose(stft.inverse_stft(spectrum, audio), waveform, atol=1e-4)


@pytest.mark.parametrize("audio", PRESETS.values())
def test_griffin_lim_gives_back_the_mel(audio):
    mel = spectrogram.log_mel(voiced(0.5, rate=audio.sample_rate), audio)
    waveform = griffin_lim(spectrogram.mel_to_magnitudes(mel, audio), audio, random_phase(len(mel), audio, [1, 2]))
    assert len(waveform) == len(mel) * audio.hop_size
    again = spectrogram.magnitudes_to_mel(np.exp(spectrogram.log_linear(waveform, audio)), audio)[:-1]
    wanted, got = (np.exp(spectrogram.natural_log(each, audio)) for each in (mel, again))
    assert np.linalg.norm(got - wanted) < 0.2 * np.linalg.norm(wanted)


def test_whitening_flattens_and_unwhitening_undoes_it():
    waveform = voiced(0.5)
    mel = spectrogram.log_mel(waveform, AUDIO)[:-1]
    flat = whitening.whiten(waveform, mel, AUDIO)
    assert 0.7 < np.std(flat) < 1.5
    # The harmonics stay, so compare the levels of eight broad bands.
    before, after = (np.reshape(x, [-1, 8, 10]).mean(axis=(0, 2)) for x in (mel, spectrogram.log_mel(flat, AUDIO)))
    assert np.std(after) < 0.3 * np.std(before)
    assert np.std(whitening.unwhiten(flat, mel, AUDIO) - waveform) < 0.15 * np.std(waveform)


def test_loud_samples_clip_rather_than_wrap():
    assert to_pcm(np.array([-2.0, -1.0, 0.5, 1.0, 2.0])).tolist() == [-32768, -32768, 16384, 32767, 32767]


@pytest.mark.parametrize("field", [{"max_hz": 9000.0}, {"hop_size": 500}, {"window_size": 900}, {"min_hz": np.nan}])
def test_impossible_settings_are_refused_by_flag(field):
    with pytest.raises(UserError, match=f"--audio.{next(iter(field))}="):
        AudioSettings(**field)


@pytest.mark.parametrize("size", [14, 24, 400, 512, 550])
def test_the_factored_transform_is_numpys_and_has_an_inverse(size):
    dft, frames = FactoredDft(size), np.random.default_rng(size).normal(size=(3, size)).astype(np.float32)
    ours, theirs = dft.forward(frames), np.fft.rfft(frames)[:, dft.bins]
    assert set(dft.bins) == set(range(size // 2 + 1))
    np.testing.assert_allclose(ours, (theirs.real, dft.signs * theirs.imag), atol=1e-4)
    np.testing.assert_allclose(dft.backward(ours), frames, atol=1e-5)


@pytest.mark.parametrize(("size", "hop"), [(512, 128), (400, 100), (100, 30), (64, 32)])
def test_frames_by_slices_are_those_of_the_stft_and_add_up_to_the_signal(size, hop):
    audio = AudioSettings(fft_size=size, window_size=size, hop_size=hop, mel_bins=4)
    waveform = np.random.default_rng(size).normal(size=9 * hop).astype(np.float32)
    frames, (real, imaginary) = stft.windowed_frames(waveform, audio), stft.stft(waveform, audio)
    np.testing.assert_allclose(np.fft.rfft(frames), real.numpy() + 1j * imaginary.numpy(), atol=1e-3)
    np.testing.assert_allclose(stft.from_frames(frames, audio), waveform, atol=1e-4)
