import dataclasses

import keras
import numpy as np
import pytest
import tensorflow as tf

from tests.support import assert_same
from tests.training.grappler import grappler, without_grappler  # noqa: F401
from tf_tts.audio.settings import AudioSettings
from tf_tts.export import free_running
from tf_tts.models.catalog import new_card
from tf_tts.models.cells import CellState, Gru
from tf_tts.models.mode import Mode, keep_factors
from tf_tts.models.tacotron.distances import DISTANCES
from tf_tts.models.tacotron.losses import Targets, alignment_score, tacotron_terms
from tf_tts.models.tacotron.model import Tacotron
from tf_tts.models.tacotron.settings import DtcSettings, Tacotron1Settings, Tacotron2Settings
from tf_tts.packs.card import Speakers
from tf_tts.text.config import TextConfig
from tf_tts.text.settings import TextSettings
from tf_tts.text.symbols import ENGLISH, NVIDIA_SYMBOLS

MELS, SYMBOLS = 5, "_ ,.abcdefghijklmnop"
AUDIO = AudioSettings(fft_size=32, window_size=32, hop_size=8, mel_bins=MELS)
SIZES = {
    "encoder_dim": 8, "prenet_dim": 6, "decoder_dim": 10, "attention_dim": 4, "location_filters": 3,
    "location_width": 3, "postnet_dim": 6, "guided_weight": 1.0, "decoder_l1": 1.0,
}  # fmt: skip
TINY = Tacotron2Settings(**SIZES, encoder_layers=1, postnet_layers=2)
DTC = DtcSettings(**SIZES, encoder_layers=1, postnet_layers=2, latent_dim=2, reduction=2, attention="mixture")
# Between them, these have every component.
VARIANTS = {
    "paper": TINY,
    "forward": dataclasses.replace(
        TINY, norm="layer", encoder_residual=True, reduction=3, attention="forward", coarse_reduction=5,
        decoder_ssim=1.0, postnet_difference=1.0, aligner_weight=1.0,
    ),
    "tacotron1": Tacotron1Settings(
        **SIZES, embedding_dim=7, query_dim=5, bank_size=2, highways=1, attention="dynamic", postnet_output="linear",
        aligner_weight=1.0,
    ),
    "dtc": dataclasses.replace(DTC, aligner_weight=1.0),
}  # fmt: skip
ID_LENGTHS, MEL_LENGTHS = tf.constant([7, 3, 5]), tf.constant([8, 12, 4])
KEYS = tf.constant([[1, 0], [1, 1], [1, 2]], tf.int64)


def card(settings, symbols, audio, speakers=None):
    text = TextConfig(TextSettings(), ENGLISH, tuple(symbols), b"")
    return new_card("tacotron2", settings, audio, text, speakers=speakers or Speakers())


def build(settings, speakers=None):
    keras.utils.set_random_seed(0)
    model = Tacotron(card(settings, SYMBOLS, AUDIO, speakers))
    model.statistics.mean.assign(tf.fill([MELS], -4.0))
    model.statistics.deviation.assign(tf.fill([MELS], 2.0))
    return model


def batch():
    random = np.random.default_rng(0)
    mel, linear = (random.normal(-4, 2, (3, 12, bins)).astype(np.float32) for bins in (MELS, AUDIO.fft_bins))
    return random.integers(1, 20, (3, 7), np.int32), mel, linear


def loss_terms(model, ids, mel, linear, *, tuned=True):
    forced = model(ids, ID_LENGTHS, mel, MEL_LENGTHS, mode=Mode(KEYS), tuned=tuned)
    return tacotron_terms(model, forced, Targets(mel, linear, ID_LENGTHS))


def differentiate(model, *, tuned=True, jit=False):
    """Traced for unknown sizes, with dropout on."""
    weights = {name: weight for name, weight in model.named_weights().items() if weight.trainable}

    def function(*inputs):
        with tf.GradientTape() as tape:
            terms = loss_terms(model, *inputs, tuned=tuned)
            loss = sum(term.weight * term.total for term in terms.values() if term.weight)
        gradients = {name: tf.convert_to_tensor(value) for name, value in tape.gradient(loss, weights).items()}
        return gradients | {name: term.total for name, term in terms.items()}

    signature = [
        tf.TensorSpec([None, None], tf.int32),
        *(tf.TensorSpec([None, None, n]) for n in (MELS, AUDIO.fft_bins)),
    ]
    return tf.function(function, signature, jit_compile=jit, autograph=False)


def assert_close(ours, theirs):
    for name, expected in theirs.items():
        np.testing.assert_allclose(ours[name], expected, atol=5e-4 * max(np.abs(expected).max(), 1), err_msg=name)


@pytest.mark.parametrize("name", [pytest.param(n, marks=() if n == "forward" else pytest.mark.slow) for n in VARIANTS])
def test_tuned_gradients_equal_plain_ones_and_padding_changes_nothing(name, monkeypatch):
    monkeypatch.setattr("tf_tts.models.tacotron.attention._RECOMPUTED_WIDTH", 1)
    model, (ids, *spectra) = build(VARIANTS[name]), batch()
    plain, tuned = differentiate(model, tuned=False)(ids, *spectra), differentiate(model, jit=name == "paper")
    assert not [name for name, value in plain.items() if not np.abs(value).max() > 0 and not name.endswith("conv/bias")]
    assert_close(tuned(ids, *spectra), plain)

    ids, spectra = np.pad(ids, [(0, 0), (0, 4)]), [np.pad(x, [(0, 0), (0, 6), (0, 0)]) for x in spectra]
    ids[~tf.sequence_mask(ID_LENGTHS, 11).numpy()] = 19
    for x in spectra:
        x[~tf.sequence_mask(MEL_LENGTHS, 18).numpy()] = np.nan
    assert_close(tuned(ids, *spectra), plain)


def test_a_speakers_mean_mel_is_fitted_and_shifts_the_decoder_on_every_path():
    random, (ids, mel, _) = np.random.default_rng(0), batch()
    model = build(dataclasses.replace(TINY, reduction=2), Speakers(("ann",), 4, "digest"))
    vectors = tf.math.l2_normalize(random.normal(size=(203, 4)).astype(np.float32), axis=1).numpy()
    mean_mels = vectors @ random.normal(size=(4, MELS)) - 4
    model.speaker_mean.fit(vectors[3:], mean_mels[3:])
    speaker = tf.constant(vectors[:3])
    np.testing.assert_allclose(model.speaker_mean(speaker), mean_mels[:3], atol=0.15)

    def forced(mel, lengths, *, tuned):
        return model(ids, ID_LENGTHS, mel, lengths, mode=Mode(), tuned=tuned, speaker=speaker).prediction.decoder_mel

    lengths = tf.fill([3], 12)
    free, _ = generate(model, ids, ID_LENGTHS, lengths, speaker)
    for tuned in (False, True):
        np.testing.assert_allclose(forced(free.decoder_mel, lengths, tuned=tuned), free.decoder_mel, atol=1e-4)

    # Only the frame before the first stays where it was.
    before = forced(mel, lengths, tuned=True)
    model.speaker_mean.bias.assign_add(tf.ones([MELS]))
    assert np.mean(forced(mel + 1, lengths, tuned=True) - before) == pytest.approx(1, abs=0.05)


@pytest.fixture(scope="module")
def reached():
    """For each of some terms, the top-level parts of a model that it alone has a gradient for."""
    model = build(dataclasses.replace(DTC, coarse_reduction=3))
    weights = {name: weight for name, weight in model.named_weights().items() if weight.trainable}
    with tf.GradientTape(persistent=True) as tape:
        terms = loss_terms(model, *map(tf.constant, batch()), tuned=False)

    def parts(term):
        gradients = tape.gradient(terms[term].total, weights).items()
        return {name.split("/")[0] for name, g in gradients if g is not None and tf.convert_to_tensor(g).numpy().any()}

    return parts


def test_the_stft_loss_trains_the_decoder_and_the_postnet(reached):
    assert reached("stft") == {"encoder", "latent", "decoder", "postnet"}


def test_the_reverse_decoder_has_its_own_weights_and_pulls_on_the_first(reached):
    assert reached("reverse_decoder_mse") == {"encoder", "latent", "reverse_decoder"}
    assert reached("reverse_alignment_consistency") >= {"decoder", "reverse_decoder"}
    assert reached("reverse_frame_consistency") >= {"decoder", "reverse_decoder"}


def test_the_latent_learns_from_both_its_divergence_and_the_frames(reached):
    assert reached("kl") == {"latent"} and "latent" in reached("decoder_mse")


def test_the_coarse_decoder_spares_the_encoder(reached):
    assert reached("coarse_decoder_mse") == {"coarse_decoder"}
    assert reached("coarse_alignment_consistency") >= {"decoder", "coarse_decoder"}


def test_the_reverse_decoder_runs_backwards_in_time():
    model, (ids, mel, _) = build(dataclasses.replace(DTC, latent_dim=0, reduction=1)), batch()
    changed = mel.copy()
    changed[0, 3] += 1
    before, after = (
        model(tf.constant(ids), ID_LENGTHS, tf.constant(x), MEL_LENGTHS, mode=Mode(), tuned=False).decoders
        for x in (mel, changed)
    )
    moved = {name: np.abs(before[name].frames - after[name].frames)[0].max(axis=1).nonzero()[0] for name in before}
    assert (moved["decoder"].tolist(), moved["reverse_decoder"].tolist()) == ([4, 5, 6, 7], [0, 1, 2])
    assert np.argmax(before["reverse_decoder"].alignment[0, 7]) > 3  # it starts from the end of the text


def generate(model, ids, lengths, caps, speaker=None, **options):
    controls = free_running.LoopControls(1.0, 0.0, 0)._replace(**options)
    return free_running.generate(model, tf.constant(ids), lengths, tf.constant(caps), controls, speaker)[:2]


@pytest.mark.parametrize("name", VARIANTS)
def test_forcing_its_own_output_reproduces_free_running(name):
    model, (ids, *_) = build(dataclasses.replace(VARIANTS[name], latent_dim=0, aligner_weight=0.0)), batch()
    free, stopped = generate(model, ids, ID_LENGTHS, [12, 12, 12])
    forced = tf.function(lambda: model(tf.constant(ids), ID_LENGTHS, free.decoder_mel, free.lengths, mode=Mode()))()
    assert not stopped.numpy().any()
    assert_same(*({k: v for k, v in p._asdict().items() if v is not None} for p in (forced.prediction, free)), 1e-4)


@pytest.mark.parametrize("name", VARIANTS)
def test_each_row_runs_to_its_own_end_as_it_would_alone(name):
    model, (ids, *_) = build(VARIANTS[name]), batch()
    together, _ = generate(model, ids, ID_LENGTHS, [12, 5, 9], prenet_dropout=0.5)
    alone, _ = generate(model, ids[1:2, :3], ID_LENGTHS[1:2], [5], prenet_dropout=0.5)
    assert together.lengths.numpy().tolist() == [12, 5, 9]
    np.testing.assert_allclose(together.mel[1, :5], alone.mel[0, :5], atol=1e-4)


def test_the_window_hides_symbols_far_from_the_last_peak():
    model, ids = build(TINY), np.arange(1, 20, dtype=np.int32)[None]
    free, windowed = (generate(model, ids, tf.constant([19]), [9], window=w)[0].alignment.numpy()[0] for w in (0, 3))
    offsets = np.arange(19) - np.r_[0, windowed.argmax(axis=1)[:-1]][:, None]
    assert free.min() > 0 and np.array_equal(windowed > 0, (offsets >= -1) & (offsets <= 3))


def test_the_gru_is_kerass():
    ours, theirs, x = Gru("gru", 3, 4), keras.layers.GRUCell(4), tf.random.stateless_normal([2, 7], [0, 0])
    ours.bias.assign(tf.random.stateless_normal([16], [0, 1]))
    theirs.build((2, 3))
    kernel, recurrent, bias = (
        np.split(w.numpy(), w.shape[-1] // 4, -1) for w in (ours.kernel, ours.recurrent_kernel, ours.bias)
    )
    biases = [np.r_[bias[2], bias[1], bias[0]], np.r_[np.zeros(8), bias[3]]]
    theirs.set_weights(
        [np.hstack(kernel[::-1]), np.hstack([recurrent[1], recurrent[0], recurrent[2]]), np.stack(biases)]
    )
    result = ours.update(ours.gates_now(x[:, :3])(x[:, 3:]), CellState(x[:, 3:], x[:, 3:]))
    np.testing.assert_allclose(result.output, theirs(x[:, :3], [x[:, 3:]])[0], atol=1e-5)


def test_ssim_is_tensorflows_away_from_the_edges_and_differences_ignore_an_offset():
    ours, noise = (tf.random.stateless_normal([1, 20, 16], [0, seed]) for seed in (0, 1))
    expected = tf.image.ssim(ours[..., None], (ours + noise)[..., None], max_val=6.0)
    assert np.mean(DISTANCES["ssim"](ours, ours + noise)[:, 5:-5, 5:-5]) == pytest.approx(1 - expected[0].numpy(), 1e-3)
    assert np.max(DISTANCES["difference"](ours, ours + 1)) < 1e-5 < np.mean(DISTANCES["difference"](ours, noise))


def test_the_fused_location_kernel_is_the_convolution_and_its_dense_layer():
    from tf_tts.models.layers import convolve

    attention, history = build(TINY).decoder.attention, tf.random.stateless_normal([2, 9, 2], [0, 0])
    memory = attention.make_memory(tf.zeros([2, 9, 8]), tf.ones([2, 9], tf.bool))
    plain = attention.location(tf.nn.conv1d(history, attention.filters, 1, "SAME"))
    np.testing.assert_allclose(convolve(history, memory.constants[1]), plain, atol=1e-5)


def test_dropout_differs_by_example_and_site_and_keeps_the_mean():
    keep = keep_factors(KEYS, "a", 0.3, 200, 50).numpy()
    assert abs(keep.mean() - 1) < 0.02 and abs((keep == 0).mean() - 0.3) < 0.02
    for other in (keep[1], keep_factors(KEYS, "b", 0.3, 200, 50).numpy()[0]):
        assert abs(np.corrcoef(keep[0].ravel(), other.ravel())[0, 1]) < 0.05


def test_only_attention_that_moves_and_is_sharp_scores_high():
    stuck, blurred = tf.one_hot([0] * 10, 10), tf.fill([10, 10], 0.1)
    scores = alignment_score(tf.stack([tf.eye(10), stuck, blurred]), tf.fill([3], 10), tf.fill([3], 10))
    np.testing.assert_allclose(scores, [1, 0.1, 0.1], atol=1e-6)


@pytest.mark.slow
def test_the_paper_size_has_its_parameters_and_a_gradient_without_xla():
    model = Tacotron(card(Tacotron2Settings(), NVIDIA_SYMBOLS, AudioSettings()))
    assert round(sum(np.prod(w.shape) for w in model.named_weights().values()) / 1e6, 1) == 28.2
    with grappler(on=True):
        gradients = differentiate(build(Tacotron2Settings()))(*batch())
    assert all(np.isfinite(value).all() for value in gradients.values())
