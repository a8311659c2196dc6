import dataclasses
import os

import pytest

from tests.support import TOY, WAVEGLOW, assert_same, finish, metrics, require_modules, run, spawn, stored, train_flags
from tf_tts.training.launch import train
from tf_tts.tuning.space import draw_trials, parse_dimension


def test_draws_are_in_range_distinct_and_stable():
    kinds = {"rate": float, "size": int, "stages": str}
    space = [parse_dimension(text, kinds) for text in ("rate=log:1e-4:1e-1", "size=uniform:2:9")]
    trials = draw_trials(space, 200, seed=1)
    rates, sizes = ([flag.split("=")[1] for flag in column] for column in zip(*trials, strict=True))
    assert len(set(trials)) == 200 and trials[:5] == draw_trials(space, 5, seed=1)
    assert set(map(int, sizes)) == set(range(2, 10)) and all(1e-4 <= float(rate) <= 1e-1 for rate in rates)
    assert 50 < sum(float(rate) < 1e-3 for rate in rates) < 85
    rows = draw_trials([parse_dimension("stages=2:3::,4:2::;4:3::", kinds)], 9, seed=0)
    assert sorted(rows) == [("--stages=2:3::,4:2::",), ("--stages=4:3::",)]


def test_a_smoke_search_is_two_short_trials(data, tmp_path, monkeypatch):
    trials = []
    monkeypatch.setattr("tf_tts.tuning.search.search", lambda _, drawn, *__: trials.extend(drawn))
    run("tune", *train_flags(data, tmp_path, *TOY, "--smoke"))
    assert len({trial.drawn for trial in trials}) == len(trials) == 2
    for index, trial in enumerate(trials):
        assert train(dataclasses.replace(trial.request, run_dir=str(folder := tmp_path / str(index))))
        assert [row["step"] for row in metrics(folder) if "validation_loss" in row] == [2, 4]


@pytest.mark.slow
def test_a_search_on_a_local_ray_stops_poor_trials_and_its_flagfile_repeats_the_best(data, tmp_path):
    require_modules("ray")
    flags = "--max_steps=6 --cpus_per_trial=2 --search=learning_rate=0,1e-2,1e20".split()
    flags = train_flags(data, tmp_path / "search", *WAVEGLOW, "--eval_every=2", "--max_bad_steps=1", *flags)
    # The trials inherit these, and must not wait for a second task.
    srun = {"STEP_NUM_TASKS": "2", "STEP_NODELIST": "127.0.0.1", "STEP_TASKS_PER_NODE": "2", "PROCID": "0"}
    output = finish(spawn("tune", *flags, env=os.environ | {f"SLURM_{name}": value for name, value in srun.items()}))
    trials = sorted(
        filter(metrics, tmp_path.glob("search/trial_*")), key=lambda t: metrics(t)[-1].get("validation_loss", 1e99)
    )
    assert "--learning_rate=1e20 failed" in output and "Traceback" not in output
    assert [metrics(trial)[-1]["step"] for trial in trials[:2]] == [6, 2]
    assert (trials[1] / "checkpoints/ckpt-2.index").exists()
    best = tmp_path / "search/best.flags"
    assert "--learning_rate=0.01\n" in best.read_text()
    run("train", f"--flagfile={best}", f"--data_dir={data}", f"--run_dir={tmp_path / 'again'}", "--jit=false")
    assert_same(stored(tmp_path / "again"), stored(trials[0]), 1e-5)
