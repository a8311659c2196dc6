"""A voice in one file: it speaks, serves and starts a run, and a stranger's is only ever data."""

import copy
import io
import json
import random
import shutil
import zipfile

import numpy as np
import pytest
import tensorflow as tf

from tests.stored import read_model, read_weights
from tests.support import ROOT, assert_alike, assert_same, finish, python_without, run, stored, train
from tf_tts import UserError, load_voice
from tf_tts.packs.given_voices import paths_by_name
from tf_tts.store import archives

TEXT = "I read 2 cats."


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pack")
    (folder / "words.txt").write_text("cats D AO1 G Z")
    run("export", "--voice=john", f"--lexicon={folder / 'words.txt'}", f"--output={folder / 'mine.zip'}")
    return folder / "mine.zip"


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """Each file of a small pack that holds its vocoder."""
    shutil.unpack_archive(ROOT / "tests/formats/pack/v2.tar.xz", folder := tmp_path_factory.mktemp("tiny"))
    with zipfile.ZipFile(folder / "tacotron.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def speak(path):
    return load_voice(path).synthesize("Hi.", max_frames=9)


def test_it_speaks_as_its_voice_with_no_tensorflow_and_only_names_a_built_in_vocoder(mine):
    assert_alike(load_voice(mine).synthesize(TEXT), load_voice("john").synthesize("I read 2 {D AO1 G Z}."), 0.02)
    code = f"import tf_tts; print(tf_tts.load_voice({str(mine)!r}).pronounce('cats'))"
    assert "{D AO1 G Z}" in finish(python_without(["tensorflow"], code))
    with zipfile.ZipFile(mine) as archive:
        names, card = set(archive.namelist()), json.loads(archive.read("model.json"))
    assert names == {*"model.json weights.npz encoder.tflite decoder.tflite NOTICE.txt".split()} | {
        "lexicon.tsv.gz",
        "CMUDICT_NOTICE.txt",
    }
    assert (card["role"], card["vocoder"], card["reading"]["dictionary"]) == ("voice", "source_filter", "cmudict")
    assert paths_by_name([str(mine), "hf://ann/her-voice"]) == {"mine": str(mine), "her-voice": "hf://ann/her-voice"}


@pytest.mark.slow
def test_a_run_starts_from_it_and_keeps_its_notice(mine, data, tmp_path):
    flags = ["--preset=duration_finetune", "--audio=16k", "--max_steps=1", "--duration.adversarial_weight=0"]
    folder = train(data, tmp_path / "run", *flags, "--freeze=^(?!decoder_output)", f"--init_from={mine}")
    ours, theirs = stored(folder), read_weights("john")
    assert_same(*({name: each[name] for name in theirs if name.startswith("decoder/")} for each in (ours, theirs)))
    run("checkpoint", "strip", f"--run_dir={folder}", f"--output_dir={tmp_path / 'stripped'}")
    notice = (tmp_path / "stripped/NOTICE.txt").read_text()
    assert notice.startswith("It began from") and notice.endswith(read_model("john").pack.notice)
    assert read_model(tmp_path / "stripped").pack.notice == notice


def test_it_may_be_unzipped_or_zipped_again_as_a_folder(tiny, tmp_path):
    expected = speak(zipped(tmp_path / "plain.zip", tiny))
    shutil.unpack_archive(tmp_path / "plain.zip", tmp_path / "folder.zip")
    again = {"__MACOSX/My voice/._model.json": b"\0", "My voice/": b""} | {f"My voice/{n}": tiny[n] for n in tiny}
    for path in (tmp_path / "folder.zip", zipped(tmp_path / "again.ZIP", again, zipfile.ZIP_STORED)):
        np.testing.assert_array_equal(speak(path).audio, expected.audio)


def test_damage_anywhere_is_named_or_changes_nothing(tiny, tmp_path):
    whole, chance = zipped(path := tmp_path / "a.zip", tiny).read_bytes(), random.Random(0)
    expected, refused = speak(path).audio, 0
    for _ in range(60):
        at = chance.randrange(len(whole) - chance.choice([len(whole), 900]), len(whole))  # or in the index, at the end
        path.write_bytes(
            chance.choice([whole[:at], whole[at:], whole[:at] + bytes([whole[at] ^ 255]) + whole[at + 1 :]])
        )
        try:
            np.testing.assert_array_equal(speak(path).audio, expected)
        except UserError as error:
            refused += 1
            assert "a.zip" in str(error)
    assert refused > 40


def places_in(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value[:1]) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from places_in(child, (*path, key))


@pytest.mark.parametrize("name", ["model.json", "waveglow/model.json"])
def test_a_wrong_value_anywhere_in_a_card_gives_no_traceback(tiny, name, tmp_path):
    card, refused = json.loads(tiny[name]), 0
    for *parents, key in (each for each in places_in(card) if each[0] != "settings"):
        for value in (None, "../x", -1, [{}]):
            changed = parent = copy.deepcopy(card)
            for step in parents:
                parent = parent[step]
            parent[key] = value
            try:
                speak(zipped(tmp_path / "a.zip", tiny | {name: json.dumps(changed)}, zipfile.ZIP_STORED))
            except UserError:
                refused += 1
    assert refused > 80


def test_a_card_cannot_point_outside_its_pack(tiny, tmp_path):
    shutil.unpack_archive(zipped(tmp_path / "whole.zip", tiny), tmp_path / "other")
    card, alone = json.loads(tiny["model.json"]), {name: tiny[name] for name in tiny if "/" not in name}
    parts = card["graphs"] | {"parts": ["../other/encoder", "decoder", "postnet"]}
    for change, message in (
        ({"vocoder": str(tmp_path / "other/waveglow")}, "which it does not hold"),
        ({"vocoder": "hf://a/b"}, "which it does not hold"),
        ({"graphs": parts}, "model.json is damaged"),
    ):
        shutil.unpack_archive(
            zipped(tmp_path / "a.zip", alone | {"model.json": json.dumps(card | change)}), tmp_path / "a"
        )
        for path in ("a.zip", "a"):
            with pytest.raises(UserError, match=message):
                load_voice(tmp_path / path)
    for name in ("../evil.txt", "/evil.txt", "C:\\evil.txt", "a\\..\\..\\evil.txt"):
        with pytest.raises(UserError, match="points outside"):
            load_voice(zipped(tmp_path / "a.zip", tiny | {name: b"x"}))


def test_a_graph_may_not_call_tensorflow(tiny, tmp_path):
    function = tf.function(lambda ids: tf.strings.length(tf.io.read_file(tf.as_string(ids[0]))))
    converter = tf.lite.TFLiteConverter.from_concrete_functions(
        [function.get_concrete_function(tf.TensorSpec([None], tf.int32))], tf.Module()
    )
    converter.target_spec.supported_ops, converter.allow_custom_ops = [tf.lite.OpsSet.SELECT_TF_OPS], True
    with pytest.raises(UserError, match="encoder.tflite is damaged.*not built into LiteRT"):
        load_voice(zipped(tmp_path / "a.zip", tiny | {"encoder.tflite": converter.convert()}))


def test_what_is_too_large_is_refused_before_it_is_read(tiny, tmp_path, monkeypatch):
    np.savez_compressed(weights := io.BytesIO(), kernel=np.zeros(15_000_000, np.float32))
    zipped(tmp_path / "nested.zip", tiny | {"weights.npz": weights.getvalue()})
    with pytest.raises(UserError, match="Unpacked, .*weights.npz takes 60,000,128 bytes, and the limit is 50,000,000"):
        read_model(tmp_path / "nested.zip")
    cases = {
        "Unpacked, .*a.zip takes 60,": (tiny | {"decoder.tflite": bytes(60_000_000)},),
        "model.json takes 20,000,001 bytes": (tiny | {"model.json": bytes(20_000_001)},),
        "the limit is 10,000": (tiny | dict.fromkeys(map(str, range(archives.MAX_FILES)), b""),),
        "another method": (tiny, zipfile.ZIP_BZIP2),
        "is not a pack": ({"notes.txt": b"Hello"},),
    }
    monkeypatch.setattr(archives, "read_file", None)
    for message, arguments in cases.items():
        with pytest.raises(UserError, match=message):
            load_voice(zipped(tmp_path / "a.zip", *arguments))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "either --export_dir=FOLDER or --output"),
        ("--output=a.zip --export_dir=b", "either --export_dir=FOLDER or --output"),
        ("--output=a.tar", "must end in .zip"),
        ("--output=a.zip --format=saved_model", "A SavedModel is a folder"),
        ("--output=a.zip --encoder=bundled", "--output is for voices"),
        ("--output=a.zip --voice=nobody", "no such path"),
    ],
)
def test_a_mistake_leaves_the_earlier_file(flags, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.zip").write_text("earlier")
    run("export", *flags.split(), status=2)
    assert message in capsys.readouterr().err and [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
