"""The named voices, the source-filter vocoder that they share, and the pitch and volume controls."""

import functools
import re
from pathlib import Path

import numpy as np
import pytest
import soundfile
import tensorflow as tf

from tests.pitch_shift import pitch_and_formant_shift
from tests.stored import (
    AMERICAN_VOICES,
    BRITISH_VOICES,
    BUILT_IN_VOICES,
    MAIN_VOICES,
    SINGLE_VOICES,
    read_card,
    read_model,
    read_weights,
)
from tests.support import ROOT, assert_alike, bundled_voice, metrics, run, stored, train, voiced
from tf_tts import UserError, load_voice
from tf_tts.audio import fundamental, spectrogram
from tf_tts.audio.settings import PRESETS
from tf_tts.runtime import limiter
from tf_tts.runtime.speech import join
from tf_tts.text.symbols import BRITISH_PHONEMES

TEXT = "We were away a year ago, and nobody knew where."
named = functools.cache(load_voice)


def test_the_list_names_each_voice_first_and_each_has_a_notice_and_a_sample(capsys):
    run("synthesize", "--list_voices")
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[:2] for line in lines] == [
        [name, "en-GB" if name in BRITISH_VOICES else "en-US"] for name in BUILT_IN_VOICES
    ]
    assert all("synthetic" in line for line in lines)
    for name in BUILT_IN_VOICES:
        assert "tools/build/build_voices" in read_model(name).pack.notice
        sample = soundfile.info(Path(__file__).parents[2] / f"docs/samples/{name}.wav")
        assert sample.samplerate == named(name).sample_rate
    run("synthesize", "--list_voices", "--text=Hi", status=2)
    with pytest.raises(UserError, match="one of: kore, heart"):
        load_voice("jonh")


def test_the_main_voices_are_each_one_speaker_and_all_differ():
    assert np.array_equal(load_voice().synthesize("Hi.").audio, named("kore").synthesize("Hi.").audio)
    assert len({named(name).synthesize("Hi.").audio.tobytes() for name in MAIN_VOICES}) == len(MAIN_VOICES)
    assert named("emma").pronounce("car") != named("heart").pronounce("car") and not named("emma").speakers
    with pytest.raises(UserError, match="It has only one, so leave out --speaker"):
        named("emma").synthesize("Hi.", speaker="george")


def test_a_vocoder_that_is_named_alone_gets_a_voice_that_fits_it():
    rates = {name: load_voice(vocoder=name).sample_rate for name in ("source_filter", "bundled", "griffin_lim")}
    assert rates == {"source_filter": 22050, "bundled": 16000, "griffin_lim": 22050}


@pytest.mark.parametrize("name", ["heart", *SINGLE_VOICES])
@pytest.mark.parametrize("options", [{}, {"pitch": -3, "speaking_rate": 1.3, "volume": 12, "seed": 4}])
def test_blocks_equal_the_whole(name, options):
    parts = list(named(name).stream(TEXT, **options))
    assert len(parts) > 1
    assert_alike(join(parts), named(name).synthesize(TEXT, **options), 5e-3)


def test_a_long_mel_is_vocoded_in_windows_with_no_seam(monkeypatch):
    mel = np.tile(named("john").synthesize(TEXT).mel, (3, 1))
    whole = named("john").vocode(mel)
    monkeypatch.setattr("tf_tts.runtime.frames._BLOCK_FRAMES", 100)
    assert_alike(named("john").vocode(mel), whole, 5e-3)


@pytest.mark.parametrize("name", ["heart", "george", "john", "ljspeech"])
def test_the_bundled_files_say_what_the_bundled_weights_do(name, tmp_path):
    run("checkpoint", "strip", f"--run_dir={name}", f"--output_dir={tmp_path}")
    lite, full = (voice.synthesize(TEXT, pitch=1) for voice in (named(name), load_voice(tmp_path)))
    if name in MAIN_VOICES:  # whose decoder has int8 layers
        assert 0.001 < np.abs(lite.mel - full.mel).mean() < 0.02
        assert np.linalg.norm(lite.audio - full.audio) < 0.04 * np.linalg.norm(full.audio)
    else:
        assert_alike(lite, full, 0.02)
    assert lite.words == full.words and [word.text for word in lite.words] == TEXT.split()


@pytest.mark.parametrize(("name", "vocoder"), [("john", None), ("heart", None), ("bundled", None), (None, "harmonic")])
@pytest.mark.parametrize("semitones", [-4, 4])
def test_a_pitch_shift_keeps_the_timing_and_the_formants(name, vocoder, semitones):
    plain, shifted = (named(name, vocoder=vocoder).synthesize(TEXT, pitch=pitch) for pitch in (0, semitones))
    assert plain.words == shifted.words and len(plain.audio) == len(shifted.audio)
    pitch, formants = pitch_and_formant_shift(plain.audio, shifted.audio, plain.sample_rate)
    assert pitch == pytest.approx(semitones, abs=0.1) and abs(formants) < 0.6


def test_the_measure_of_formants_sees_them_move():
    audio = named("john").synthesize(TEXT).audio
    faster = np.interp(np.arange(0, len(audio) - 1, 2 ** (3 / 12)), np.arange(len(audio)), audio)
    assert pitch_and_formant_shift(audio, faster, 22050) == pytest.approx((3, 3), abs=0.5)


def test_volume_is_in_decibels_and_a_vocoder_without_pulses_refuses_pitch():
    voice = bundled_voice("litert")
    np.testing.assert_allclose(voice.synthesize("Hi.", volume=-20).audio, voice.synthesize("Hi.").audio / 10, atol=1e-6)
    for vocoder in ("griffin_lim", "bundled"):
        with pytest.raises(UserError, match="--pitch needs"):
            bundled_voice("litert", vocoder).synthesize("Hi.", pitch=1)
    with pytest.raises(UserError, match="--pitch=13 must be at most 12"):
        voice.synthesize("Hi.", pitch=13)


@pytest.mark.parametrize("name", BUILT_IN_VOICES)
def test_no_voice_clips_and_its_sibilants_have_no_spikes(name, monkeypatch):
    text = "The smell of fresh bread drifted across the square."
    for volume in (0, 20):
        assert np.abs(named(name).synthesize(text, volume=volume).audio).max() <= limiter.CEILING + 1e-6
    monkeypatch.setattr(limiter, "limit", lambda samples: samples)
    speech = named(name).synthesize(text)
    frames = speech.audio.reshape(len(speech.mel), -1)
    hissing = (np.diff(np.sign(frames)) != 0).mean(axis=1) > 0.25  # a loud vowel may need the limiter
    assert np.abs(frames[hissing]).max() < 1


@pytest.mark.parametrize(("name", "preset"), [("bundled", "16k"), ("heart", "22k")])
@pytest.mark.parametrize("hz", [90, 150, 310])
def test_the_vocoder_finds_a_mels_pitch_and_level(name, preset, hz):
    audio = PRESETS[preset]
    signal = voiced(1, hz, audio.sample_rate)
    heard = named(name).vocode(spectrogram.log_mel(signal, audio).numpy()).audio[: len(signal)]
    np.testing.assert_allclose(*(fundamental.track(x, audio).hz[5:-5] for x in (heard, signal)), rtol=0.03)
    assert heard.std() == pytest.approx(signal.std(), rel=0.2)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["john", "bundled"])
def test_a_saved_model_takes_the_controls_row_by_row(name, tmp_path):
    run("export", f"--voice={name}", f"--export_dir={tmp_path}")
    model = tf.saved_model.load(str(tmp_path / "1"))
    texts, pitches, volumes = (
        ["hello there.", "a longer line to say.", "", "no.", "no."],
        [0, 2.5, 0, 13, 0],
        [14, -6, 0, 0, np.nan],
    )
    said = model.signatures["speak_adjusted"](
        text=tf.constant(texts),
        seed=tf.fill([5], np.int64(3)),
        speaker=tf.fill([5], ""),
        sigma=-tf.ones(5),
        pitch=tf.constant(pitches, tf.float32),
        volume=tf.constant(volumes, tf.float32),
    )
    assert said["status"].numpy().tolist() == [0, 0, 4, 32, 32] and not said["audio"].numpy()[2:].any()
    tolerance = {"john": 0.04, "bundled": 0.02}[name]  # the built-in 22.05 kHz vocoder has int8 layers
    for row in (0, 1):
        expected = named(name).synthesize(texts[row], seed=3, pitch=pitches[row], volume=volumes[row])
        error = np.linalg.norm(said["audio"][row, : said["lengths"][row]] - expected.audio)
        assert error < tolerance * np.linalg.norm(expected.audio)
    served = model.signatures["vocode"](mel=expected.mel[None], frames=tf.constant([len(expected.mel)]))["audio"][0]
    vocoded = named(name).vocode(expected.mel).audio
    assert np.linalg.norm(served - vocoded) < tolerance * np.linalg.norm(vocoded)


@pytest.mark.slow
def test_a_run_starts_from_the_nearest_voice_at_its_own_rate_and_pitch(data, tmp_path, caplog):
    """The test corpus is at 16 kHz, and about 155 Hz."""
    flags = ["--preset=duration_finetune", "--audio=16k", "--max_steps=1", "--samples=1"]
    weights = stored(train(data, tmp_path, *flags))
    (nearest,) = re.findall(r"The nearest voice is (\w+)", caplog.text)
    assert nearest in AMERICAN_VOICES and "Verdict: " in caplog.text
    source = read_weights(nearest)
    source["encoder/embedding"] = source["encoder/embedding"][: -len(BRITISH_PHONEMES)]  # an American voice has none
    changed = {name.split("/")[0] for name in source if not np.array_equal(weights[name], source[name])}
    assert {"decoder", "timing_output", "pitch_output"} <= changed and not changed & {"encoder", "timing", "pitch"}
    assert np.array_equal(weights["corpus/deviation"], source["corpus/deviation"])
    assert read_card(str(tmp_path)).settings.denoise_db > 0
    assert read_card(str(tmp_path)).audio == PRESETS["16k"] and metrics(tmp_path)
    assert 125 < fundamental.track(load_voice(tmp_path).synthesize(TEXT).audio, PRESETS["16k"]).median_hz < 195


@pytest.mark.parametrize(
    ("name", "flags", "language"),
    [("puck", [], "en"), ("lily", ["--language=en-GB"], "en-GB"), ("lily", ["--init_from=lily"], "en-GB")],
)
def test_a_voice_is_its_own_nearest_and_passes_on_its_accent(name, flags, language, tmp_path, monkeypatch):
    lines = (ROOT / "tools/build/quickstart_prompts.txt").read_text().splitlines()[:12]
    (tmp_path / "lines.txt").write_text("\n".join(lines))
    run("synthesize", f"--voice={name}", f"--text_file={tmp_path / 'lines.txt'}", f"--output_dir={tmp_path / 'clips'}")
    planned = []
    monkeypatch.setattr("tf_tts.training.launch._train_model", lambda plan, *_: not planned.append(plan))
    run(
        "train", "--preset=duration_finetune", f"--corpus={tmp_path / 'clips'}", f"--run_dir={tmp_path / 'run'}", *flags
    )
    text = planned[0].card.text
    assert (planned[0].source.pack.speaker.name, text.language, text.has_accent) == (name, language, name == "lily")
