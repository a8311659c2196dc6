import dataclasses

import keras
import numpy as np
import pytest
import tensorflow as tf

from tests.support import assert_same
from tf_tts.models.mode import Mode, keep_factors
from tf_tts.models.tacotron.losses import alignment_score, tacotron_terms
from tf_tts.models.tacotron.model import Tacotron2
from tf_tts.models.tacotron.settings import TacotronSettings

MELS = 5
TINY = TacotronSettings(
    encoder_dim=8, encoder_layers=1, prenet_dim=6, decoder_dim=10, attention_dim=4, location_filters=3,
    location_width=3, postnet_dim=6, postnet_layers=2, guided_weight=1.0, decoder_l1=1.0,
)  # fmt: skip
VARIANTS = [TINY, dataclasses.replace(TINY, norm="layer", encoder_residual=True, reduction=3)]
ID_LENGTHS, MEL_LENGTHS = tf.constant([7, 3, 5]), tf.constant([8, 12, 4])
KEYS = tf.constant([[1, 0], [1, 1], [1, 2]], tf.int64)


def build(settings):
    keras.utils.set_random_seed(0)
    model = Tacotron2(settings, 20, MELS)
    model.statistics.mean.assign(tf.fill([MELS], -4.0))
    model.statistics.deviation.assign(tf.fill([MELS], 2.0))
    return model


def batch():
    random = np.random.default_rng(0)
    return random.integers(1, 20, (3, 7), np.int32), random.normal(-4, 2, (3, 12, MELS)).astype(np.float32)


def differentiate(model, *, tuned=True, jit=False):
    """Traced for unknown sizes, with dropout on."""
    weights = {name: weight for name, weight in model.named_weights().items() if weight.trainable}

    def function(ids, mel):
        with tf.GradientTape() as tape:
            prediction = model(ids, ID_LENGTHS, mel, MEL_LENGTHS, mode=Mode(KEYS), tuned=tuned)
            terms = tacotron_terms(model, prediction, mel, ID_LENGTHS)
            loss = sum(term.weight * term.total for term in terms.values() if term.weight)
        gradients = {name: tf.convert_to_tensor(value) for name, value in tape.gradient(loss, weights).items()}
        return gradients | {name: term.total for name, term in terms.items()}

    signature = [tf.TensorSpec([None, None], tf.int32), tf.TensorSpec([None, None, MELS])]
    return tf.function(function, signature, jit_compile=jit, autograph=False)


@pytest.mark.parametrize(("settings", "jit"), list(zip(VARIANTS, [False, True], strict=True)))
def test_tuned_gradients_equal_plain_ones_and_padding_changes_nothing(settings, jit):
    model, (ids, mel) = build(settings), batch()
    plain, tuned = differentiate(model, tuned=False)(ids, mel), differentiate(model, jit=jit)
    assert all(np.abs(value).max() > 0 for name, value in plain.items() if not name.endswith("conv/bias"))
    assert_same(tuned(ids, mel), plain, 3e-4)

    ids, mel = np.pad(ids, [(0, 0), (0, 4)]), np.pad(mel, [(0, 0), (0, 6), (0, 0)])
    ids[~tf.sequence_mask(ID_LENGTHS, 11).numpy()] = 19
    mel[~tf.sequence_mask(MEL_LENGTHS, 18).numpy()] = np.nan
    assert_same(tuned(ids, mel), plain, 3e-4)


def generate(model, ids, lengths, caps, **options):
    options = {"stop_threshold": 1.0, "prenet_dropout": 0.0, "seed": 0} | options
    return model.generate(tf.constant(ids), lengths, tf.constant(caps), **options)


@pytest.mark.parametrize("settings", VARIANTS)
def test_forcing_its_own_output_reproduces_free_running(settings):
    model, (ids, _) = build(settings), batch()
    free, stopped = generate(model, ids, ID_LENGTHS, [12, 12, 12])
    forced = tf.function(lambda: model(tf.constant(ids), ID_LENGTHS, free.decoder_mel, free.lengths, mode=Mode()))()
    assert not stopped.numpy().any()
    assert_same(forced._asdict(), free._asdict(), 1e-4)


def test_each_row_runs_to_its_own_end_as_it_would_alone():
    model, (ids, _) = build(VARIANTS[1]), batch()
    together, _ = generate(model, ids, ID_LENGTHS, [12, 5, 9], prenet_dropout=0.5)
    alone, _ = generate(model, ids[1:2, :3], ID_LENGTHS[1:2], [5], prenet_dropout=0.5)
    assert together.lengths.numpy().tolist() == [12, 5, 9]
    np.testing.assert_allclose(together.mel[1, :5], alone.mel[0, :5], atol=1e-5)
    eager, stopped = generate(model, ids, ID_LENGTHS, [12, 5, 9], stop_threshold=0.0)
    assert stopped.numpy().all() and eager.lengths.numpy().tolist() == [3, 3, 3]


def test_the_fused_location_kernel_is_the_convolution_and_its_dense_layer():
    from tf_tts.models.layers import convolve

    attention, history = build(TINY).decoder.attention, tf.random.stateless_normal([2, 9, 2], [0, 0])
    memory = attention.remember(tf.zeros([2, 9, 8]), tf.ones([2, 9], tf.bool))
    plain = attention.location(tf.nn.conv1d(history, attention.filters, 1, "SAME"))
    np.testing.assert_allclose(convolve(history, memory.location_kernel), plain, atol=1e-5)


def test_dropout_differs_by_example_and_site_and_keeps_the_mean():
    keep = keep_factors(KEYS, "a", 0.3, 200, 50).numpy()
    assert abs(keep.mean() - 1) < 0.02 and abs((keep == 0).mean() - 0.3) < 0.02
    for other in (keep[1], keep_factors(KEYS, "b", 0.3, 200, 50).numpy()[0]):
        assert abs(np.corrcoef(keep[0].ravel(), other.ravel())[0, 1]) < 0.05


def test_only_attention_that_moves_and_is_sharp_scores_high():
    stuck, blurred = tf.one_hot([0] * 10, 10), tf.fill([10, 10], 0.1)
    scores = alignment_score(tf.stack([tf.eye(10), stuck, blurred]), tf.fill([3], 10), tf.fill([3], 10))
    np.testing.assert_allclose(scores, [1, 0.1, 0.1], atol=1e-6)


def test_the_paper_size_has_its_parameters_and_a_gradient_without_xla():
    model = Tacotron2(TacotronSettings(), 148, 80)
    assert round(sum(np.prod(w.shape) for w in model.named_weights().values()) / 1e6, 1) == 28.2
    gradients = differentiate(build(TacotronSettings()))(*batch())
    assert all(np.isfinite(value).all() for value in gradients.values())
