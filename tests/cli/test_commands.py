import re
import subprocess
import sys
from unittest import mock

import pytest

from tests.support import ROOT, finish, run, spawn
from tf_tts import UserError, synthesize, train
from tf_tts.__main__ import COMMANDS
from tf_tts.cli.flagfiles import preset_names
from tf_tts.cli.train_flags import read_train_flags
from tf_tts.models.catalog import CATALOG
from tf_tts.store import storage
from tf_tts.training.settings import TrainingSettings


def settings(*flags):
    request, _ = read_train_flags(train.COMMAND, ["--run_dir=x", *flags])
    return {model: request.for_model(model).fresh(TrainingSettings) for model in request.models}


def command_line(*arguments):
    """As the `tf-tts` script starts, where there is no TensorFlow."""
    code = "import sys; sys.modules['tensorflow'] = None; from tf_tts.__main__ import main; main()"
    return subprocess.run([sys.executable, "-c", code, *arguments], cwd=ROOT, capture_output=True, text=True)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_is_short_and_needs_no_tensorflow(name):
    result = command_line(name, "--help")
    assert not result.returncode and "--flagfile" in result.stdout and len(result.stdout.splitlines()) < 45
    assert f"tf-tts {name}" in result.stdout


def test_one_command_lists_all_and_passes_their_status_on():
    found = {path.stem for path in (ROOT / "tf_tts").glob("*.py") if "COMMAND = Command(" in path.read_text()}
    listing = command_line()
    assert not listing.returncode and set(re.findall(r"(?m)^  (\w+) ", listing.stdout)) == found | {"export"}
    for arguments, message in ((["speak"], "no command 'speak'"), (["synthesize", "--text=Hi"], "--output")):
        result = command_line(*arguments)
        assert result.returncode == 2 and message in result.stderr and not result.stdout


@pytest.mark.parametrize("command", [synthesize.COMMAND, train.COMMAND], ids=lambda command: command.name)
def test_the_help_shows_a_boolean_flag_with_its_default(command):
    shown = dict(re.findall(r"(?m)^  --([\w.]+)=(true|false) ", command.help(1)))
    assert set(shown.values()) == {"true"} and {"split_sentences", "nccl"} & set(shown)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train --run_dir=x --batch_sise=4", "Did you mean: batch_size"),
        ("train --run_dir=x --batch_size=many", "batch_size"),
        ("train --run_dir=x --preset=tiny", "tacotron2_small"),
        ("train --run_dir=x --model=taco", "Choose from"),
        ("train --run_dir=x --model=waveglow --tacotron.reduction=2", "does nothing"),
        ("train --run_dir=x --model=waveglow --batch_size=0 --corpus=none", "--batch_size=0 must be at least 1"),
        ("train --run_dir=x --flagfile=none.flags", "Cannot read none.flags"),
        ("train --run_dir=x --model=waveglow", "Say what to train on"),
        ("train --run_dir=x --model=waveglow --data_dir=none", "no finished data"),
        ("train --run_dir=x --model=tacotron1 --tacotron.postnet_layers=2", "does nothing for --model=tacotron1"),
        ("train --run_dir=x --model=dtc --tacotron.mixtures=2 --corpus=c", "does nothing without"),
        ("train --run_dir=x --model=dtc,tacotron1", "A run holds one voice"),
        ("train --model=waveglow", "Give --run_dir"),
        ("prepare --corpus=none --data_dir=x", "not a folder"),
        ("prepare --corpus=. --data_dir=x", "no transcribed recordings"),
        ("synthesize --text=Hello there --output=a.wav", "quote values"),
        ("synthesize --text=Hi", "--output"),
        ("synthesize --text= --output=a.wav", "no text"),
        ("synthesize --text=Hi --output=a.wav --voice=none", "not a run or an export"),
        ("synthesize --text=Hi --output=a.wma", "End it in one of: .wav, .flac"),
        ("synthesize --text=Hi --output=a.wav --title=A", "only in M4B"),
        ("synthesize --text=Hi --output=a.m4b --cover=none.png", "Cannot read --cover"),
        ("synthesize --text=Hi --output=a.wav --output_format=mp3", "is for --output_dir"),
        ("synthesize --text=Hi --output_dir=x --output_format=wma", "must be one of"),
        ("synthesize --text_file=a.mobi --output=a.wav", "Save it as EPUB"),
        ("synthesize --text_file=none.epub --output=a.wav", "Cannot read none.epub"),
        ("serve --port=0 --voice=none", "not a run or an export"),
        ("serve --voice=john --voice=runs/john", "--voice=NAME=runs/john"),
        ("synthesize --text=Hi --output=a.wav --device=tpu", "must be cpu, gpu"),
        ("synthesize --text=Hi --output=a.wav --device=gpu:1", "sees 0 GPUs"),
        ("gta --data_dir=x --output_dir=y --batch_size=0", "at least 1"),
        ("serve --host=", "is empty"),
        ("checkpoint --run_dir=x", "one of show, strip, import"),
        ("evaluate --data_dir=x --split=dev", "some of train, validation and test"),
        ("gta --data_dir=none --output_dir=x", "no finished data"),
        ("tune --run_dir=x --corpus=c --model=waveglow", "A trial needs an end"),
        ("tune --run_dir=x --corpus=c --preset=waveglow_small --search=trim_db=1,2", "is not a training"),
        ("tune --run_dir=x --corpus=c --preset=waveglow_small --search=clip_norm=1:2", "uniform:LOW:HIGH"),
        ("tune --run_dir=x --corpus=c --preset=waveglow_small --search=batch_size=0,2", "must be at least 1"),
        (
            "synthesize --text=Hi --output=a.wav --voice=s3://bucket/run",
            "Install the io extra" if sys.version_info < (3, 13) else "has no wheels",
        ),
    ],
)
def test_a_mistake_gets_one_message_and_leaves_nothing(command, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(*command.split(), status=2)
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())


def test_where_the_io_extra_has_no_wheels_that_is_said(monkeypatch):
    monkeypatch.setattr("tf_tts.store.storage.sys", mock.Mock(platform="linux", version_info=(3, 13, 1)))
    with pytest.raises(UserError, match="no wheels for Windows or for Python 3"):
        storage.require_support("s3://bucket/run")


def test_a_real_process_prints_only_its_message(tmp_path):
    output = finish(spawn("export", f"--voice={tmp_path}", f"--export_dir={tmp_path}"), 2)
    assert output.startswith("error: ") and output.count("\n") == 1


@pytest.mark.parametrize("name", preset_names())
def test_each_preset_is_its_flagfile_and_divides_over_several_gpus(name):
    request, _ = read_train_flags(train.COMMAND, ["--run_dir=x", f"--preset={name}"])
    (model,) = request.models
    assert request.for_model(model).fresh(CATALOG[model].settings)
    assert settings(f"--preset={name}") == settings(f"--flagfile={ROOT}/flags/{name}.flags")
    small = ("tacotron1", "duration_finetune", "duration_new_language", "duration_speakers", "duration_cloning")
    replicas = 4 if name in small else 8
    assert settings(f"--preset={name}")[model].batch_size % replicas == 0


def test_each_model_of_a_queue_keeps_its_recipe_and_a_typed_limit_replaces_theirs():
    files = [f"--flagfile={ROOT}/flags/{name}_small.flags" for name in ("tacotron2", "waveglow")]
    queue = settings(*files, "--max_steps=9", "--waveglow.max_minutes=3")
    assert queue == settings("--preset=tacotron2_small,waveglow_small", "--max_steps=9", "--waveglow.max_minutes=3")
    assert [(s.batch_size, s.max_steps, s.max_minutes) for s in queue.values()] == [(16, 9, 0), (8, 0, 3)]


def test_a_flagfile_as_people_save_it(tmp_path, capsys):
    path = tmp_path / "a.flags"
    path.write_bytes(b'\xef\xbb\xbf# note\r\n --model = waveglow \r\n\r\n--seed 3  # why\r\n--freeze="a b"\r\n')
    assert settings(f"--flagfile={path}") == settings("--model=waveglow", "--seed=3", "--freeze=a b")
    path.write_text("--model=waveglow\n--sead=3\n")
    run("train", "--run_dir=x", f"--flagfile={path}", status=2)
    assert "a.flags, line 2: " in capsys.readouterr().err
