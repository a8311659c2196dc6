"""Several objectives in one Trainer. test_invariants.py holds them to replicas and resuming."""

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_file_loader import EventFileLoader

from tests.stored import read_weights
from tests.support import SOURCE_FILTER, TOY, assert_same, metrics, run, stored, train
from tests.training.grappler import grappler, without_grappler  # noqa: F401

# With a large epsilon, an update is nearly its gradient.
PLAIN = [*TOY, "--epsilon=1", "--learning_rate=0.1", "--clip_norm=0.01", "--max_steps=1"]


def parts(weights):
    judge = {name: value for name, value in weights.items() if name.startswith("discriminator/")}
    return {name: value for name, value in weights.items() if name not in judge}, judge


@pytest.fixture(scope="module")
def weak(data, tmp_path_factory):
    with grappler(on=False):
        return train(data, tmp_path_factory.mktemp("weak"), *PLAIN, "--toy.adversarial=1e-9")


def test_each_objective_trains_and_clips_only_its_own_weights(data, weak, tmp_path):
    strong, none = (train(data, tmp_path / str(w), *PLAIN, f"--toy.adversarial={w}") for w in (50, 0))
    (generator, judge), (pushed, same_judge) = (parts(stored(each, "first_moment")) for each in (weak, strong))
    assert_same(generator, stored(none, "first_moment"), 1e-8)
    assert_same(judge, same_judge, 1e-9)
    assert np.abs(pushed["samples/kernel"] - generator["samples/kernel"]).max() > 1e-6
    for moments in (generator, judge):
        assert np.sqrt(sum(np.sum(value**2) for value in moments.values())) == pytest.approx(0.1 * 0.01, 1e-3)


def test_each_objective_is_shown(weak):
    events = EventFileLoader(str(next((weak / "events").iterdir()))).Load()
    tags = {value.tag for event in events for value in event.summary.value}
    assert {"train/loss", "train/adversarial", "train/discriminator_loss", "train/discriminator_real"} <= tags
    (row,) = metrics(weak)
    assert row["discriminator_loss"] == pytest.approx(row["discriminator_real"] + row["discriminator_generated"])
    assert row["loss"] == pytest.approx(row["error"])


def test_a_warm_start_keeps_the_discriminator_and_a_stripped_model_does_not(data, weak, tmp_path):
    warm = train(data, tmp_path / "warm", *PLAIN, f"--init_from={weak}", "--learning_rate=0", "--seed=1")
    assert_same(parts(stored(warm))[1], parts(stored(weak))[1])
    run("checkpoint", "strip", f"--run_dir={weak}", f"--output_dir={tmp_path / 'stripped'}")
    assert_same(read_weights(str(tmp_path / "stripped")), parts(stored(weak))[0])


@pytest.mark.slow
def test_the_source_filter_learns_alike_on_one_replica_and_two(data, tmp_path):
    """Its rows are filtered as one signal, and must not hear each other."""
    recipe = [*SOURCE_FILTER, "--epsilon=1", "--learning_rate=1", "--max_steps=2"]
    with grappler(on=True):
        one = train(data, tmp_path / "one", *recipe, "--samples=1", "--eval_every=2")
    assert_same(stored(one), stored(train(data, tmp_path / "two", *recipe, "--replicas=2")), 1e-4)
    assert metrics(one)[-1]["validation_bands"] > 0 and "validation_adversarial" not in metrics(one)[-1]
    assert all(np.any(value) for name, value in stored(one, "first_moment").items() if name.endswith("kernel"))
