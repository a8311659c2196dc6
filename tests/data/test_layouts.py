import csv
import io
import random

import numpy as np
import pytest
import soundfile

from tests.support import TACOTRON, WAVEGLOW, metrics, run, train, voiced
from tf_tts import UserError
from tf_tts.audio.settings import PRESETS
from tf_tts.data.corpus import read_corpus
from tf_tts.data.prepared import SPLITS, PreparedData
from tf_tts.data.settings import DataSettings
from tf_tts.data.splits import assign_splits
from tf_tts.training.clip_embeddings import embed_clips

ROWS = [("a", 'She said "stop'), ("b", "Yes, well; no."), ("c", '"Go," he said, "now"')]
WAVS = {f"wavs/{name}.wav": "" for name in "abc"}


def make(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def read(folder, metadata, layout="auto", **columns):
    return read_corpus(
        make(folder, WAVS | {"metadata.csv": metadata}), DataSettings(layout=layout, **columns)
    ).utterances


def spreadsheet(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "metadata",
    [
        "".join(f"{name}|{text}\n" for name, text in ROWS),
        "\ufeff" + "".join(f" {name}.wav | {text} \r\n\r\n" for name, text in ROWS),
        "My recordings\nID|Text\n" + "".join(f"wavs\\{name}.WAV|{text}|\r" for name, text in ROWS),
        "".join(f"{text}|{name.upper()}\n" for name, text in ROWS),
        "".join(f"{name}\t{text}\n" for name, text in ROWS),
        "".join(f"{name}|{text}|1,52\n" for name, text in ROWS),
        "".join(f"{name}|anna|{text}\n" for name, text in ROWS),
        "".join(f"{name}|{text}|Anna Lee\n" for name, text in ROWS),
        "".join(f"{name}|{text.upper()}|{text}\n" for name, text in ROWS),
        spreadsheet([("Take one", ""), ("", ""), ("File name", "Transcript"), *ROWS, ("", "")]),
        "sep=;\n" + spreadsheet([(*row, "1,5") for row in ROWS], delimiter=";", quoting=csv.QUOTE_ALL),
        spreadsheet([("text", "notes", "path"), *((text, "fine take", name) for name, text in ROWS)], delimiter="\t"),
        spreadsheet([(name, text.replace(" ", "\n")) for name, text in ROWS]),
        spreadsheet([(number, *row) for number, row in enumerate(ROWS)]),
        spreadsheet([("", "File", "Text"), *((number, *row) for number, row in enumerate(ROWS, 1)), (4, "", "")]),
        "".join(f"{number}.|{name}|{text}\n" for number, (name, text) in enumerate(ROWS, 7)),
        "".join(f"C:\\Users\\Ann Lee\\voice\\wavs\\{name}.wav|{text}\n" for name, text in ROWS),
    ],
)
def test_metadata_as_people_save_it(tmp_path, metadata):
    utterances = read(tmp_path, metadata)
    assert [(u.id, u.text) for u in utterances] == ROWS and all(u.path.is_file() for u in utterances)


def test_any_text_survives_a_spreadsheet(tmp_path):
    chance = random.Random(0)
    for _ in range(200):
        rows = [(name, "".join(["We", *chance.choices("xy,;\"'é1", k=chance.randint(1, 9))])) for name in "abc"]
        metadata = spreadsheet(rows, delimiter=chance.choice(",;\t|"))
        assert [(u.id, u.text) for u in read(tmp_path, metadata)] == rows, metadata


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        (b"a|One.\nb|caf\xe9", "line 2, is not UTF-8 text. Save"),
        ("a|One.\nb|Two.\nc|anna|Hello there.", "line 3: cannot tell which column"),
        ("a|yes|anna\nb|no|anna", "cannot tell which column"),
        ("a|One.|One.\nb|Two.|Two.\nc|Hi.|1.52", "line 3: '1.52' is not the text"),
        ("a|anna|1.5\nb|anna|2\nc|anna|3", "looks like a speaker"),
        ("id,speaker\na,anna", "line 1: no column is headed text"),
        ("a,One.\nb,I have 1,200", "line 2: it has more cells"),
        ("id,text\na,One, two", "line 2: it has too many cells"),
        ("a|A line that\nwas wrapped\nb|Two.", "line 2: it names no clip"),
        ("a,One two.,good\nb,Three four.,retake", "line 1: 'good' looks like a note. Give --speaker_column=none"),
        ("a,Well, it is late.\nb,Yes, so it is.", "'Well' could be a speaker or part of the text"),
        ("a|Well|Well then, it is far too late.\nb|Yes|Yes, and so it is again.", "could be a speaker or part"),
        ("a|" + "x" * 9000, "line 1, is over 5,000"),
    ],
)
def test_what_is_ambiguous_is_asked_about(tmp_path, metadata, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, metadata)


def test_a_layout_answers_the_question(tmp_path):
    assert [(u.text, u.speaker) for u in read(tmp_path, "a|yes|anna", "filelist")] == [("yes", "anna")]
    assert [(u.text, u.speaker) for u in read(tmp_path, "a|yes|anna", "piper")] == [("anna", "yes")]
    assert [u.text for u in read(tmp_path, "a|One.\nb|Hi.|1.52")] == ["One.", "Hi."]


@pytest.mark.parametrize(
    ("metadata", "columns", "expected"),
    [
        ("File,Text,Notes\na,One.,good\nb,Two.,retake", {}, [("One.", None), ("Two.", None)]),
        ("Clip;Line;Comment\na;One.;Ann\nb;Two.;Ann", {}, [("One.", None), ("Two.", None)]),
        ("a|12|zwölf", {}, [("zwölf", None)]),
        ("a|12|zwölf\nb|3|drei\nc|12|zwölf", {}, [("zwölf", None), ("drei", None), ("zwölf", None)]),
        (
            "a,One.,good\nb,Two.,retake",
            {"speaker_column": "none", "text_column": "2"},
            [("One.", None), ("Two.", None)],
        ),
        (
            "Who,Said,Where\nann,b,a",
            {"id_column": "where", "text_column": "Said", "speaker_column": "1"},
            [("b", "ann")],
        ),
    ],
)
def test_only_a_column_of_speakers_makes_speakers(tmp_path, metadata, columns, expected):
    utterances = read(tmp_path, metadata, **columns)
    assert [(u.text, u.speaker) for u in utterances] == [(text, who or tmp_path.name) for text, who in expected]
    assert utterances[0].id == "a"


def labelled(labels, line="{name}|We met on day {name}, as agreed.|{label}"):
    return "\n".join(line.format(name=name, label=label) for name, label in zip("abc", labels, strict=True))


@pytest.mark.parametrize(
    "remarks",
    [
        ("mumbled", "perfect", "perfect"),
        ("too fast", "dog barks", "nice"),
        ("Gut", "Nochmal", "Gut"),
        ("Anna coughs", "voice crack", "mark"),
        ("take 1", "take 2", "take 1"),
        ("Door Slam", "Nice", "Nice"),
        ("良い", "雑音", "良い"),
        ("x", "-", "x"),
        ("OK", "OK", "OK"),
    ],
)
def test_remarks_never_become_speakers(tmp_path, remarks):
    for delimiter in "|\t;":
        metadata = labelled(remarks).replace("|", delimiter)
        with pytest.raises(UserError, match="line 1: .* Give --speaker_column=none if it is, or --speaker_column=3"):
            read(tmp_path, metadata)
        clips = read(tmp_path, metadata, speaker_column="none")
        assert {(u.text[:6], u.speaker) for u in clips} == {("We met", tmp_path.name)}
        assert tuple(u.speaker for u in read(tmp_path, metadata, speaker_column="3")) == remarks


@pytest.mark.parametrize(
    "names", [("anna", "Ju\u0308rgen", "Oyelaran"), ("p225", "p226", "p225"), ("Speaker A", "Dr Okafor", "Anna Best")]
)
def test_names_and_ids_are_speakers(tmp_path, names):
    assert tuple(u.speaker for u in read(tmp_path, labelled(names))) == names


def test_any_name_is_a_speaker_in_its_clips_paths_or_in_pipers_column(tmp_path):
    names = ("zorblax", "quux", "zorblax", "quux")
    files = {f"{name}/{index}.wav": "" for index, name in enumerate(names)}
    files["metadata.csv"] = "".join(f"{index}|We met there, as agreed.|{name}\n" for index, name in enumerate(names))
    piper = {f"{index}.wav": "" for index in range(4)}
    piper["metadata.csv"] = "".join(f"{index}|{name}|We met there, as agreed.\n" for index, name in enumerate(names))
    for folder in (make(tmp_path / "paths", files), make(tmp_path / "piper", piper)):
        assert tuple(u.speaker for u in read_corpus(folder).utterances) == names


@pytest.mark.parametrize("listing", [{"metadata.csv": "a|One."}, {"wavs/a.txt": "One."}])
def test_the_videos_that_clips_came_from_do_not_change_a_corpus(tmp_path, listing):
    before = read_corpus(make(tmp_path, {"wavs/a.wav": ""} | listing))
    after = read_corpus(make(tmp_path, {"wavs/a.mov": "", "raw/a.mkv": "", "day.avi": ""}))
    assert after == before


def test_row_numbers_are_not_taken_for_clips_that_are_numbers(tmp_path):
    files = {f"wavs/{number}.wav": "" for number in (1, 2, 3)} | {"metadata.csv": "1,3.wav,Three.\n2,1.wav,One."}
    utterances = read_corpus(make(tmp_path, files)).utterances
    assert [(u.id, u.text) for u in utterances] == [("3", "Three."), ("1", "One.")]


def test_a_column_flag_that_fits_nothing_is_refused(tmp_path):
    with pytest.raises(UserError, match="no column for --text_column=words. Give one of id, text, or a number"):
        read(tmp_path, "id,text\na,One.", text_column="words")


LAYOUTS = {
    "nemo": (
        {
            "audio/a.wav": "",
            "manifest.json": '{"audio_filepath": "/old/audio/a.wav", "duration": 1.5, "text": "Hi 3", '
            '"normalized_text": "Hi there.", "speaker": 4}\n',
        },
        ("audio/a.wav", "4", None),
    ),
    "nemo splits": (
        {"a.wav": "", "train_manifest.json": '{"audio_filepath": "a.wav", "text": "Hi there."}'},
        ("a.wav", None, "train"),
    ),
    "huggingface": (
        {"x/a.m4a": "", "metadata.jsonl": '{"file_name": "x/a.m4a", "transcription": "Hi there."}'},
        ("x/a.m4a", None, None),
    ),
    "huggingface splits": (
        {"data/train/a.wav": "", "data/train/metadata.csv": "file_name,transcription\na.wav,Hi there."},
        ("data/train/a.wav", None, "train"),
    ),
    "windows paths": (
        {"ann/1.wav": "", "bob/1.wav": "", "filelist.txt": "D:\\Voices\\bob\\1.wav|Hi there."},
        ("bob/1.wav", None, None),
    ),
    "lab": ({"ann/a.wav": "", "ann/a.lab": "Hi there.\n"}, ("ann/a.wav", "ann", None)),
    "wav.txt": ({"a.wav": "", "a.wav.txt": "Hi there."}, ("a.wav", None, None)),
    "audacity": ({"a.wav": "", "a.txt": "0.000000\t2.500000\tHi\r\n2,5\t3,0\tthere.\r\n"}, ("a.wav", None, None)),
    "timit": ({"a.wav": "", "a.txt": "0 46797 Hi there."}, ("a.wav", None, None)),
    "subtitle": ({"a.wav": "", "a.txt": "1\n00:00:00,000 --> 00:00:01,000\nHi there."}, ("a.wav", None, None)),
    "rtvc's LibriTTS": (
        {"LibriTTS/train-clean-100/ann/book/a.wav": "", "LibriTTS/train-clean-100/ann/book/a.txt": "Hi there."},
        ("LibriTTS/train-clean-100/ann/book/a.wav", "ann", "train"),
    ),
    "mailabs french": (
        {"fr_FR/female/al/b/wavs/a.wav": "", "fr_FR/female/al/b/metadata.csv": "a|Hi 3|Hi there."},
        ("fr_FR/female/al/b/wavs/a.wav", "al", None),
    ),
    "nvidia": (
        {"wavs/a.wav": "", "filelists/ljs_train_filelist.txt": "DUMMY/a.wav|Hi there.|7"},
        ("wavs/a.wav", "7", "train"),
    ),
    "piper": ({"wav/a.wav": "", "metadata.csv": "a|3|Hi there."}, ("wav/a.wav", "3", None)),
    "sidecars": ({"ann/test.flac": "", "ann/test.TXT": "Hi\nthere.\n"}, ("ann/test.flac", "ann", None)),
    "arctic": ({"slt/wav/a.wav": "", "slt/etc/txt.done.data": '( a "Hi there." )'}, ("slt/wav/a.wav", "slt", None)),
    "vctk": (
        {f"wav48_silence_trimmed/p1/p1_1_mic{n}.flac": "" for n in (1, 2)} | {"txt/p1/p1_1.txt": "Hi there.\n"},
        ("wav48_silence_trimmed/p1/p1_1_mic1.flac", "VCTK_p1", None),
    ),
    "libritts": (
        {"dev-clean/9/1/9_1_0.wav": "", "dev-clean/9/1/9_1.trans.tsv": "9_1_0\tHi 3\tHi there."},
        ("dev-clean/9/1/9_1_0.wav", "LTTS_9", "validation"),
    ),
    "librispeech": ({"9/1/9-1-0.flac": "", "9/1/9-1.trans.txt": "9-1-0 HI THERE."}, ("9/1/9-1-0.flac", "9", None)),
    "commonvoice": (
        {"clips/a.mp3": "", "validated.tsv": "client_id\tpath\tsentence_id\tsentence\tup\nf0\ta.mp3\t9c\tHi there.\t2"},
        ("clips/a.mp3", "f0", None),
    ),
    "mailabs": (
        {"by_book/male/al/b/wavs/a.wav": "", "by_book/male/al/b/metadata.csv": "a|Hi 3|Hi there."},
        ("by_book/male/al/b/wavs/a.wav", "al", None),
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_is_recognised(tmp_path, name):
    files, (path, speaker, split) = LAYOUTS[name]
    (utterance,) = read_corpus(make(tmp_path, files)).utterances
    assert (utterance.path, utterance.speaker, utterance.split) == (tmp_path / path, speaker or tmp_path.name, split)
    assert utterance.text.lower() == "hi there."


def test_train_and_test_folders_are_splits_and_not_speakers(tmp_path):
    line = '{"file_name": "a.wav", "text": "%s"}'
    files = {f"{s}/{name}": line % s for s in ("train", "test") for name in ("a.wav", "metadata.jsonl")}
    utterances = read_corpus(make(tmp_path, files)).utterances
    assert [(u.id, u.text, u.split, u.speaker) for u in utterances] == [
        (f"{split}/a", split, split, tmp_path.name) for split in ("test", "train")
    ]


def test_a_sidecar_that_begins_with_numbers_keeps_them_and_one_of_phones_is_refused(tmp_path):
    assert read_corpus(make(tmp_path, {"a.wav": "", "a.lab": "10 20 30, go!"})).utterances[0].text == "10 20 30, go!"
    phones = "".join(f"{n}00000 {n + 1}00000 {phone}\n" for n, phone in enumerate("sil hh ah l ow sil".split()))
    with pytest.raises(UserError, match="a.lab holds phones"):
        read_corpus(make(tmp_path, {"a.lab": phones}))


def test_real_time_voice_clonings_prepared_clips_keep_their_speakers(tmp_path):
    names = {"19-198-0001_00": "19", "26_495_000004_000000": "LTTS_26", "p225_001": "VCTK_p225", "mine": tmp_path.name}
    rows = "".join(f"audio-{name}.npy|mel-{name}.npy|embed-{name}.npy|1|1|Hi.\n" for name in names)
    assert {u.id: u.speaker for u in read_corpus(make(tmp_path, {"train.txt": rows, "mels/x": ""})).utterances} == names


@pytest.mark.parametrize(
    "lists",
    [
        {"train.txt": "a\n", "val.txt": "wavs/b.wav\n", "test.txt": "c"},
        {"test.csv": "c|Three.", "dev.csv": "b|Two."},
        {"metadata_train.csv": "a|One.", "metadata_val.csv": "b|Two.", "metadata_test.csv": "c|Three."},
    ],
)
def test_a_users_own_lists_are_honoured(tmp_path, lists):
    corpus = read_corpus(make(tmp_path, WAVS | lists | {"metadata.csv": "a|One.\nb|Two.\nc|Three."}))
    (placed,) = assign_splits([corpus], DataSettings(validation_share=0.45, test_share=0.45), lambda _: True)
    assert {u.id: u.split for u in placed.utterances} == {"a": "train", "b": "validation", "c": "test"}


@pytest.mark.parametrize("layout", ["rtvc", "weixsong"])
def test_ready_made_mels_are_kept_with_their_own_preset(tmp_path, layout, capsys):
    audio, corpus = PRESETS[layout], tmp_path / "in"
    waveform = np.pad(voiced(0.3, rate=audio.sample_rate), 2000)
    mel = np.random.default_rng(0).random((len(waveform) // audio.hop_size, 80), np.float32)
    for part in ("audio", "mels", "embeds"):
        (corpus / part).mkdir(parents=True)
    for name in "ab":
        if layout == "rtvc":
            for part, array in (("audio/audio", waveform), ("mels/mel", mel), ("embeds/embed", mel[0])):
                np.save(corpus / f"{part}-{name}.npy", array)
        else:
            soundfile.write(corpus / f"audio/{name}.wav", waveform, audio.sample_rate)
            mel.tofile(corpus / f"mels/{name}.mel")
    rows = "".join(f"audio-{n}.npy|mel-{n}.npy|embed-{n}.npy|1|1|Say {n}.\n" for n in "ab")
    make(corpus, {"train.txt": rows} if layout == "rtvc" else {"train.scp": "a\n", "test.scp": "b\n"})
    run("prepare", f"--corpus={corpus}", f"--data_dir={tmp_path / 'data'}", "--audio=22k", status=2)
    assert f"Give --audio={layout}" in capsys.readouterr().err
    assert metrics(train(tmp_path / "data", tmp_path / "run", f"--corpus={corpus}", *WAVEGLOW, "--max_steps=1"))
    data = PreparedData(str(tmp_path / "data"))
    clips = [data.read(entry) for split in SPLITS for entry in data.split(split)]
    assert data.audio == audio and len(clips) == 2
    np.testing.assert_array_equal(clips[0]["mel"], mel)
    assert len(clips[0]["audio"]) // audio.hop_size + 1 == len(mel)
    if layout == "rtvc":
        np.testing.assert_array_equal(clips[0]["embedding"], mel[0])
        np.testing.assert_allclose(embed_clips("data", data).vectors[1], mel[0] / np.linalg.norm(mel[0]), rtol=1e-5)
    else:
        train(tmp_path / "data", tmp_path / "voice", *TACOTRON, "--max_steps=1", status=2)
        assert "without transcripts" in capsys.readouterr().err
