"""Speech in parts equals speech made whole; its pace, its pauses and its words' times."""

import io
import itertools
import json
import random
import sys

import librosa
import numpy as np
import pytest
import soundfile

from tests.stored import without_graphs
from tests.support import bundled_voice, run
from tf_tts import UserError, Word, load_voice
from tf_tts.audio.settings import AudioSettings
from tf_tts.backends.tensorflow import tracing
from tf_tts.backends.tensorflow.waveglow import WaveGlowGraph
from tf_tts.models.waveglow.model import WaveGlow
from tf_tts.models.waveglow.settings import WaveGlowSettings
from tf_tts.outputs.timestamp_files import as_srt, as_vtt
from tf_tts.runtime.decoding import best_path
from tf_tts.runtime.frames import Frames, apply_in_windows, at_speaking_rate
from tf_tts.runtime.limiter import limit
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speech import join
from tf_tts.runtime.vocoding import vocode_blocks
from tf_tts.text.pauses import split_at_pauses

LONG = "The old ferry crossed the wide river twice before the sun went down behind the hills."


@pytest.fixture(scope="module")
def voice(backend):
    """The bundled voice, with a WaveGlow so that it streams."""
    return bundled_voice(backend, "bundled")


def cut_anywhere(frames, chance):
    cuts = sorted(chance.sample(range(1, len(frames)), min(chance.randint(0, 6), len(frames) - 1)))
    return [Frames(mel=part, last=index == len(cuts)) for index, part in enumerate(np.split(frames, cuts))]


def test_blocks_equal_the_whole_wherever_they_are_cut(monkeypatch):
    monkeypatch.setattr("tf_tts.runtime.frames._BLOCK_FRAMES", 4)
    chance = random.Random(0)
    for _ in range(300):
        frames = np.random.default_rng(0).normal(size=(chance.randint(1, 90), 1))
        reach, rate = chance.randint(1, 3), chance.choice([1, 2, 0.5, chance.uniform(0.5, 2)])

        def smear(window, first, reach=reach):
            assert len(window) <= 10 * reach
            sums = np.convolve(window.mel[:, 0], np.ones(2 * reach + 1))[reach:-reach]
            return {"sums": sums + first + np.arange(len(window))}

        parts = list(apply_in_windows(at_speaking_rate(cut_anywhere(frames, chance), rate), smear, reach))
        whole = np.interp(np.arange(int((len(frames) - 1) / rate) + 1) * rate, range(len(frames)), frames[:, 0])
        expected = np.convolve(whole, np.ones(2 * reach + 1))[reach:-reach] + np.arange(len(whole))
        np.testing.assert_allclose(Frames.joined(parts).sums, expected, atol=1e-5)
        assert [part.last for part in parts] == [False] * (len(parts) - 1) + [True]


@pytest.mark.parametrize(
    "changes",
    [
        {"whiten": True, "upsample_lookahead": 2},
        {"conditioner": "conv", "conditioner_dim": 3, "upsampler": "stacked", "upsample_strides": "2,5"},
        {"conditioner": "lstm", "conditioner_dim": 3, "upsampler": "repeat", "harmonics_hz": 1500.0},
        {"whiten": True, "harmonics_hz": 1500.0},
    ],
    ids=["whitened", "stacked", "lstm", "harmonics"],
)
def test_chunked_waveglow_equals_whole_waveglow(changes, monkeypatch):
    audio = AudioSettings(fft_size=32, window_size=24, hop_size=10, mel_bins=4)
    model = WaveGlow(WaveGlowSettings(group=5, flows=2, layers=2, channels=3, upsample_channels=2, **changes), audio)
    chance = np.random.default_rng(0)
    for weight in model.trainable_weights:
        weight.assign_add(chance.normal(0, 0.2, weight.shape).astype(np.float32))
    vocoder, mel = WaveGlowGraph(model).vocoder(), chance.normal(-4, 1, (300, 4)).astype(np.float32)
    options = SynthesisOptions(sigma=0.1)
    whole = limit(next(vocoder([Frames(mel=mel)], options)).samples).ravel()
    assert len(whole) == 300 * 10
    monkeypatch.setattr("tf_tts.runtime.frames._BLOCK_FRAMES", 1)
    parts = list(vocode_blocks(vocoder, cut_anywhere(mel, random.Random(0)), options))
    assert len(parts) == 1 if changes.get("conditioner") == "lstm" else len(parts) > 3
    np.testing.assert_allclose(Frames.joined(parts).samples.ravel(), whole, atol=1e-4 * np.abs(whole).max())


@pytest.mark.parametrize("options", [{}, {"speaking_rate": 1.3, "prenet_dropout": 0.5, "max_frames": 200}])
def test_a_stream_equals_the_whole(voice, options):
    text = f"{LONG} Yes."
    whole, parts = voice.synthesize(text, **options), list(voice.stream(text, **options))
    streamed = join(parts)
    assert len(parts) > 4 and len(parts[0].audio) < 0.3 * voice.sample_rate
    np.testing.assert_allclose(streamed.audio, whole.audio, atol=1e-3)  # rounding in the pitch adds up in its phase
    np.testing.assert_allclose(streamed.alignments[0], whole.alignments[0], atol=1e-5)
    assert streamed.words == whole.words and streamed.truncated == whole.truncated == bool(options)


def test_audio_comes_before_its_sentence_is_decoded_and_no_length_is_traced_anew(voice, monkeypatch):
    voice.synthesize("Traces each graph.")
    monkeypatch.setattr(tracing.tf, "function", None)
    stepper, steps = voice._engine.acoustic.backend, []
    step = stepper.step
    monkeypatch.setattr(stepper, "step", lambda state, factors: steps.append(len(factors)) or step(state, factors))
    next(stream := voice.stream(LONG))
    assert 0 < sum(steps) < len(join(stream).alignments[0]) / 3
    voice.synthesize("A text of yet another length.")
    with pytest.raises(UserError, match="no speaker named"):
        voice.stream("Hi.", speaker="nobody")


def test_the_compiled_decoder_equals_the_plain_one_and_compiles_once_for_split_text(monkeypatch):
    voice, plain, shapes = bundled_voice("tensorflow"), load_voice(without_graphs(), jit=False), set()
    stepper, options = voice._engine.acoustic.backend, {"prenet_dropout": 0.25, "attention_window": 6}
    step = stepper.step
    monkeypatch.setattr(stepper, "step", lambda state, f: shapes.add(tuple(state[1].mask.shape)) or step(state, f))
    for text in ("Hi.", LONG, f"{LONG[:-1]}, and {LONG[:60]}."):
        ours, expected = (each.synthesize(text, **options) for each in (voice, plain))
        np.testing.assert_allclose(ours.mel, expected.mel, atol=0.03)  # feedback magnifies rounding
        np.testing.assert_allclose(ours.alignments[0], expected.alignments[0], atol=0.01)
    assert len(shapes) == 1


def test_griffin_lim_streams_by_sentence_and_a_new_pace_keeps_the_pitch(backend):
    voice = bundled_voice(backend, "griffin_lim")
    assert [len(part.alignments) for part in voice.stream(f"{LONG} Yes.")] == [1, 0, 1]
    usual, slow = (voice.synthesize("We are all alone.", speaking_rate=rate) for rate in (1, 0.5))
    assert len(slow.mel) == 2 * len(usual.mel) - 1
    assert slow.words[-1].start == pytest.approx(2 * usual.words[-1].start, abs=0.002)
    spectra = [np.abs(librosa.stft(speech.audio, n_fft=1024)).mean(axis=1) for speech in (usual, slow)]
    assert spectra[1].argmax() == pytest.approx(spectra[0].argmax(), abs=1)


def test_words_are_as_written_and_pauses_are_as_long_as_asked(voice):
    speech = voice.synthesize('"Dr. Li paid $12" — twice. <break time="1.5s"/> Why? No.', sentence_pause=0.5)
    assert [word.text for word in speech.words] == ['"Dr.', "Li", "paid", '$12" —', "twice.", "Why?", "No."]
    times = [time for word in speech.words for time in word[1:]]
    assert times == sorted(times) and times[-1] <= len(speech.audio) / voice.sample_rate + 0.001
    lengths = {word.text: word.end - word.start for word in speech.words}
    assert min(lengths.values()) > 0.05 and lengths['$12" —'] > 1.5 * lengths["paid"]
    runs = [(quiet, len(list(run))) for quiet, run in itertools.groupby(~speech.audio.reshape(-1, 200).any(axis=1))]
    assert [frames / 80 for quiet, frames in runs if quiet] == [1.5, 0.5]
    assert speech.words[5].start == pytest.approx(runs[0][1] / 80 + 1.5, abs=0.15)


def test_pauses_are_read_as_people_type_them():
    assert split_at_pauses("a<BREAK time=“250 ms”>b<break time='1,5s' />") == ["a", 0.25, "b", 1.5, ""]
    for text, message in (
        ("<break/>", "Write it as"),
        ('<break time="2"/>', "Write it"),
        ("<break time=4000s>", "3,600"),
    ):
        with pytest.raises(UserError, match=message):
            split_at_pauses(text)


def test_the_path_never_goes_back_and_subtitles_hold_only_text():
    assert best_path(0.9 * np.eye(5)[[0, 1, 1, 4, 2, 2, 3, 4]] + 0.02).tolist()[4:] == [2, 2, 3, 4]
    words = [[Word("<b>Hi.", 0, 0.5)], [Word("{\\an8}so", 3661.25, 3662), Word("long" * 10, 3662, 3663)]]
    assert "".join(as_srt(words)).startswith(
        "1\n00:00:00,000 --> 00:00:00,500\n＜b＞Hi.\n\n2\n01:01:01,250 --> 01:01:02,000\n｛\\an8｝so\n\n3\n"
    )
    assert "".join(as_vtt(words)).startswith("WEBVTT\n\n00:00:00.000 --> 00:00:00.500\n&lt;b&gt;Hi.\n\n01:01:01.250 ")


def test_the_command_pipes_audio_and_writes_times(voice, backend, tmp_path, monkeypatch, capsys):
    flags = ["--vocoder=bundled", "--text=It costs $5.", "--output=-"]
    flags += [f"--voice={without_graphs()}"] if backend == "tensorflow" else []
    run("synthesize", *flags, "--timestamps=times.txt", status=2)
    run("synthesize", *flags, "--show_text", status=2)
    assert ".json, .srt or .vtt" in capsys.readouterr().err
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe := io.BytesIO()))
    run("synthesize", *flags, f"--timestamps={tmp_path / 'a.json'}", f"--timestamps={tmp_path / 'a.SRT'}")
    expected, (pcm, rate) = voice.synthesize("It costs $5."), soundfile.read(io.BytesIO(pipe.getvalue()), dtype="int16")
    assert rate == 16000 and "\nIt costs $5.\n" in (tmp_path / "a.SRT").read_text()
    assert np.linalg.norm(pcm / 32767 - expected.audio) < 2e-3 * np.linalg.norm(expected.audio)
    assert [Word(**word) for word in json.loads((tmp_path / "a.json").read_text())] == list(expected.words)
