"""Cloning at once, by the built-in voice. None of this needs TensorFlow."""

import os

import numpy as np
import pytest
import soundfile

from tests.references import PEOPLE, RATE, likeness, music, pause_db, saved, semitones_from, talk
from tests.support import SHARED, assert_alike, default_voice, finish, needs_shared, python_without, run
from tests.test_packages import FULL_INSTALL_ONLY
from tf_tts import UserError, load_voice
from tf_tts.audio.encoders import encode
from tf_tts.audio.files import to_pcm
from tf_tts.audio.formats import FORMATS
from tf_tts.audio.recordings import Upload, read_audio, resample
from tf_tts.runtime import speakers
from tf_tts.runtime.speech import join
from tools.bench.cloning import in_a_noisy_room

TEXT = "We were away a year ago, and nobody knew where. Did you miss us?"


def cloned(reference, **options):
    return default_voice().synthesize(TEXT, reference=reference, **options)


@pytest.fixture(scope="module")
def john(tmp_path_factory):
    return saved(tmp_path_factory.mktemp("clips") / "john.wav", talk("john"))


@pytest.mark.parametrize(("person", "other"), [PEOPLE, PEOPLE[::-1]])
@pytest.mark.parametrize("seconds", [5, 15])
def test_a_clone_is_like_its_person_and_at_their_pitch(person, other, seconds, tmp_path):
    speech = cloned(saved(tmp_path / "clip.wav", talk(person)[: seconds * RATE]))
    assert likeness(speech, person) > max(0.55, likeness(speech, other) + 0.3) and semitones_from(speech, person) < 1.5
    assert [word.text for word in speech.words] == TEXT.split() and speech.sample_rate == default_voice().sample_rate


@pytest.mark.parametrize("person", PEOPLE)
def test_a_clone_does_not_take_on_its_references_room(person, tmp_path):
    """The noise is 15 dB below the speech."""
    speech = cloned(saved(tmp_path / "noisy.wav", in_a_noisy_room(talk(person), np.random.default_rng(1))))
    assert pause_db(speech) < -35 and likeness(speech, person) > 0.5 and semitones_from(speech, person) < 1.5


@pytest.mark.parametrize("form", ["quiet", "stereo", "padded", "waited", "halves", "m4a", "opus", "mp3"])
def test_a_reference_as_people_save_it_gives_the_same_clone(form, john, tmp_path):
    samples, path = talk("john"), tmp_path / f"clip.{form if form in FORMATS else 'wav'}"
    if form in FORMATS:
        path.write_bytes(encode(resample(samples, RATE, 48000), FORMATS[form], 48000))
    elif form == "halves":
        one, other = np.array_split(samples, 2)
        path = [saved(path, one), saved(tmp_path / "softer.wav", other / 8)]
    elif form == "stereo":
        saved(path, np.stack([0.5 * resample(samples, RATE, 44100) + 0.1] * 2, axis=1) * [1, -1], 44100)
    elif form == "waited":
        saved(path, np.concatenate([np.random.default_rng(0).normal(0, 1e-3, 20 * RATE), samples]))
    else:
        saved(path, samples / 30 if form == "quiet" else np.pad(samples, 5 * RATE))
    ours, usual = cloned(path), cloned(john)
    assert len(ours.mel) == pytest.approx(len(usual.mel), rel=0.04)
    assert ours.audio.std() == pytest.approx(usual.audio.std(), rel=0.15)
    assert likeness(ours, "john") == pytest.approx(likeness(usual, "john"), abs=0.08)


@pytest.mark.parametrize("options", [{}, {"pitch": -3, "speaking_rate": 1.3, "volume": -6, "seed": 4}])
def test_a_clone_streams_and_takes_every_control(options, john):
    parts, whole = list(default_voice().stream(TEXT, reference=john, **options)), cloned(john, **options)
    assert len(parts) > 3 and join(parts).words == whole.words
    assert_alike(join(parts), whole, 5e-3)
    assert (len(whole.mel) < 0.85 * len(cloned(john).mel) and semitones_from(whole, "john") > 1.5) == bool(options)


def test_a_reference_is_analysed_once_until_its_file_changes(tmp_path, monkeypatch):
    analysed, analyse = [], speakers.analyse
    monkeypatch.setattr(speakers, "analyse", lambda *given: analysed.append(given[0]) or analyse(*given))
    clip, book = saved(tmp_path / "me.wav", talk("john")[: 8 * RATE]), tmp_path / "book.md"
    book.write_text("# One\n\nHello.\n\n# Two\n\nAgain.\n\n# Three\n\nThe end.")
    run("synthesize", f"--reference={clip}", f"--text_file={book}", f"--output={tmp_path / 'book.wav'}")
    assert len(analysed) == 1
    first, before = cloned(clip), clip.stat()
    assert np.array_equal(cloned(str(clip)).audio, first.audio) and len(analysed) == 2
    os.utime(saved(clip, talk("ljspeech")[: 8 * RATE]), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert likeness(cloned(clip), "ljspeech") > likeness(first, "ljspeech") + 0.3


def test_the_light_install_clones_and_embeds(john, tmp_path):
    code = "import runpy; runpy.run_module(sys.argv.pop(1), run_name='__main__')"
    flags = [f"--reference={john}", f"--text={TEXT}", f"--output={tmp_path / 'said.wav'}"]
    finish(python_without([*FULL_INSTALL_ONLY, "av"], code, "tf_tts.synthesize", *flags))
    said = soundfile.read(tmp_path / "said.wav", dtype="int16")[0]
    assert np.abs(said - to_pcm(cloned(john).audio).astype(int)).mean() < 30
    assert float(finish(python_without(FULL_INSTALL_ONLY, code, "tf_tts.embed", john, tmp_path / "said.wav"))) > 0.55
    refusal = finish(python_without(FULL_INSTALL_ONLY, code, "tf_tts.clone", flags[0], "--output=me.zip"), 2)
    assert "pip install" in refusal and "synthesize --reference" in refusal


def _in_turns():
    return np.concatenate([talk(person)[start * RATE : (start + 3) * RATE] for start in (0, 3, 6) for person in PEOPLE])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: np.zeros(0), "is silent"),
        (lambda: np.full(10 * RATE, 0.2), "is silent"),
        (lambda: talk("john") / 3000, "is silent"),
        (lambda: talk("john")[: 3 * RATE], "is too short: it lasts 3.0 s, under 5"),
        (lambda: np.pad(talk("john")[:RATE], 5 * RATE), "s of speech, which is too little"),
        (lambda: np.resize(talk("john"), 125 * RATE), "lasts 125.0 s, over the limit of 120 s"),
        *[(lambda seed=seed: music(seed), "sounds like music or noise") for seed in range(4)],
        (lambda: np.random.default_rng(0).normal(0, 0.1, 10 * RATE), "music or noise|too little"),
        (lambda: np.concatenate([talk(person)[: 7 * RATE] for person in PEOPLE]), "several people"),
        (_in_turns, "several people"),
    ],
)
def test_a_reference_that_will_not_do_is_named_with_the_cause(make, message, tmp_path, capsys):
    clip = saved(tmp_path / "bad.wav", make())
    with pytest.raises(UserError, match=rf"bad\.wav .*({message})"):
        default_voice().stream(TEXT, reference=clip)
    run("synthesize", f"--reference={clip}", "--text=Hi", f"--output={tmp_path / 'said.wav'}", status=2)
    assert "bad.wav" in capsys.readouterr().err and os.listdir(tmp_path) == ["bad.wav"]


def test_several_clips_count_as_one_reference(john, tmp_path):
    with pytest.raises(UserError, match=r"john.wav, .*other.wav\) seems to have several people"):
        cloned([john, saved(tmp_path / "other.wav", talk("ljspeech"))])
    long = saved(tmp_path / "long.wav", np.resize(talk("john"), 120 * RATE))
    assert likeness(cloned(long), "john") > 0.55
    with pytest.raises(UserError, match="over the limit of 120 s in all"):
        cloned([long, john])


def test_only_the_default_voice_gives_way_to_a_reference(john):
    plain = default_voice().synthesize("Hi.").audio
    with pytest.raises(UserError, match="cannot clone. Name no voice"):
        load_voice("kore").synthesize("Hi.", reference=john)
    assert np.array_equal(load_voice("cloning").synthesize(TEXT, reference=john).audio, cloned(john).audio)
    assert np.array_equal(default_voice().synthesize("Hi.").audio, plain)


@pytest.mark.parametrize("form", ["wav", "unfinished", "flac", "mp3", "m4a"])
def test_a_file_in_memory_reads_as_one_on_a_disk(form, tmp_path):
    content = encode(talk("john")[:RATE], FORMATS.get(form, FORMATS["wav"]), RATE)
    (path := tmp_path / "clip").write_bytes(content[:40] + bytes(4) + content[44:] if form == "unfinished" else content)
    ours, theirs = (read_audio(each, RATE, 5)[0] for each in (Upload(path.read_bytes()), path))
    assert len(ours) >= RATE and np.array_equal(ours, theirs)


@needs_shared
@pytest.mark.parametrize("folder", ["kathleen", "browser", "excerpts/HS"])
def test_real_recordings_are_taken(folder):
    clips = sorted(path for path in (SHARED / folder).iterdir() if path.suffix not in (".txt", ".md", ""))[:3]
    assert [word.text for word in cloned(clips).words] == TEXT.split()
