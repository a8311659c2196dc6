import keras
import numpy as np
import pytest
import tensorflow as tf

from tf_tts import UserError
from tf_tts.training.optimizer import Group, Optimizer
from tf_tts.training.schedules import learning_rate
from tf_tts.training.settings import TrainingSettings
from tf_tts.training.tasks.tacotron import StallDetector

GRADIENTS = np.random.default_rng(0).normal(size=(12, 3)).astype(np.float32)


def optimizer_for(*names, groups=(), **settings):
    weights = {name: tf.Variable([1.0, -2.0, 3.0]) for name in names}
    return Optimizer(TrainingSettings(**{"clip_norm": 0.0, **settings}), weights, groups)


def step(optimizer, gradient, rate=0.1):
    gradients = {name: tf.constant(gradient, tf.float32) for name in optimizer.trained}
    return optimizer.apply(lambda variable: variable, gradients, {}, tf.constant(1.0), tf.constant(rate))


def test_adamw_is_keras_and_spares_all_but_kernels():
    ours = optimizer_for("kernel", "bias", "embedding", "scale", optimizer="adamw", weight_decay=0.3)
    for gradient in GRADIENTS:
        step(ours, gradient)
    for name, weight in ours.weights.items():
        variable = keras.Variable([1.0, -2.0, 3.0])
        theirs = keras.optimizers.AdamW(0.1, weight_decay=0.3 * (name == "kernel"), epsilon=1e-8)
        for gradient in GRADIENTS:
            theirs.apply([tf.constant(gradient)], [variable])
        np.testing.assert_allclose(weight, variable.numpy(), atol=1e-4)


def test_adams_decay_goes_through_the_gradient():
    optimizer = optimizer_for("kernel", weight_decay=1e-3)
    step(optimizer, [0, 0, 0])
    np.testing.assert_allclose(optimizer.weights["kernel"], [0.9, -1.9, 2.9], atol=1e-4)


def test_radam_is_momentum_for_five_steps_and_then_a_cautious_adam():
    optimizer, positions = optimizer_for("kernel", optimizer="radam"), [1.0]
    for _ in range(7):
        step(optimizer, [4, 4, 4])
        positions.append(optimizer.weights["kernel"].numpy()[0])
    np.testing.assert_allclose(-np.diff(positions), [0.4] * 5 + [0.00258, 0.00327], atol=2e-5)


@pytest.mark.parametrize("shape", [(64, 128), (3, 40, 48)])
def test_muon_moves_a_large_kernel_alike_in_all_directions_and_leaves_the_rest_to_adamw(shape):
    weights = {name: tf.Variable(tf.zeros(shape)) for name in ("kernel", "embedding")}
    optimizer = Optimizer(TrainingSettings(optimizer="muon", clip_norm=0.0), weights)
    gradient = np.random.default_rng(0).normal(size=shape) * np.geomspace(0.1, 1, shape[-1])
    step(optimizer, gradient, rate=1.0)
    moved, matrix = weights["kernel"].numpy().reshape(-1, shape[-1]), gradient.reshape(-1, shape[-1])
    left, _, right = np.linalg.svd(matrix, full_matrices=False)
    sizes = -left.T @ moved @ right.T / (0.2 * max(matrix.shape) ** 0.5)
    np.testing.assert_allclose(sizes, np.diag(np.diag(sizes)), atol=0.01)
    assert np.diag(sizes).min() > 0.6 and np.diag(sizes).max() < 1.25
    np.testing.assert_allclose(weights["embedding"], -np.sign(gradient), atol=0.01)


def test_a_group_has_its_own_rate_and_clipping():
    optimizer = optimizer_for("kernel", "stop", groups=[Group("stop", 0.5)], optimizer="radam", clip_norm=1.0)
    step(optimizer, [3, 4, 0])
    np.testing.assert_allclose(optimizer.weights["kernel"], [0.94, -2.08, 3], atol=1e-5)
    np.testing.assert_allclose(optimizer.weights["stop"], [0.7, -2.4, 3], atol=1e-5)


def test_a_non_finite_step_changes_only_the_loss_scale():
    optimizer = optimizer_for("kernel", precision="float16", average_decay=0.5)
    assert not step(optimizer, [1, np.inf, 1])[1]
    assert optimizer.weights["kernel"].numpy().tolist() == [1, -2, 3] and optimizer.loss_scale() == 2**14
    optimizer.state["counters"]["good_steps"].assign(999)
    assert step(optimizer, [1, 1, 1])[1] and optimizer.loss_scale() == 2**15
    np.testing.assert_allclose(optimizer.state["average"]["kernel"], [0.91, -2.09, 2.91], atol=1e-5)


@pytest.mark.parametrize(
    ("settings", "rates"),
    [
        ({"schedule": "noam", "warmup_steps": 4000}, {1000: 0.25, 4000: 1, 16000: 0.5}),
        ({"schedule": "exponential", "min_learning_rate": 0.9}, {49999: 1, 50000: 0.95, 10**6: 0.9}),
        ({"schedule": "exponential", "decay_start": 10, "decay_steps": 5, "decay_rate": 0.5}, {14: 1, 20: 0.25}),
        ({"schedule": "cosine", "max_steps": 110, "warmup_steps": 10}, {5: 0.5, 11: 1, 61: 0.5, 111: 0}),
    ],
)
def test_schedules(settings, rates):
    assert {step: learning_rate(TrainingSettings(**settings), 1.0, step, 110) for step in rates} == pytest.approx(rates)


@pytest.mark.parametrize("stages", ["5:2", "5:2:fast:4", "9:::,5:::", ":::,5:::", "5:::0"])
def test_bad_stages_are_refused(stages):
    with pytest.raises(UserError, match="--stages"):
        TrainingSettings(stages=stages)


def test_only_a_low_flat_alignment_score_has_stalled():
    def warnings(score):
        watch = StallDetector()
        return sum(watch.stalled(step, score(step)) for step in range(50, 2500, 50))

    assert (warnings(lambda _: 0.05), warnings(lambda _: 0.6), warnings(lambda step: step / 10000)) == (2, 0, 0)
