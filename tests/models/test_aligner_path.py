import numpy as np
import pytest
import tensorflow as tf

from tests.support import TACOTRON, metrics, stored, train
from tf_tts.audio.settings import AudioSettings
from tf_tts.models.mode import Mode
from tf_tts.models.tacotron.aligner_path import PathAligner, path_of, reversed_ends
from tf_tts.models.tacotron.attention import make_attention, mean_place
from tf_tts.models.tacotron.settings import Tacotron2Settings


def test_the_path_visits_every_symbol_in_order_and_padding_changes_nothing():
    aligner = PathAligner("_ ab", AudioSettings())
    mel = np.random.default_rng(0).normal(-4, 1, (1, 50, 80)).astype(np.float32)

    def path(ids, frames):
        inputs = tf.constant([ids]), tf.constant([5]), tf.constant(mel[:, :frames]), tf.constant([40])
        return path_of(aligner.ends(*inputs, Mode()), inputs[1], frames, 2).numpy()[0]

    plain, padded = path([2, 3, 1, 2, 3], 40), path([2, 3, 1, 2, 3, 0, 0], 50)
    np.testing.assert_allclose(padded.sum(axis=1), 1, atol=1e-6)
    assert plain.min() == 0 and plain.any(axis=0).all() and (np.diff(mean_place(plain)) >= 0).all()
    np.testing.assert_array_equal(padded[:20, :5], plain)


@pytest.mark.parametrize("seed", range(5))
def test_the_reverse_decoders_path_is_the_same_one_backwards(seed):
    random = np.random.default_rng(seed)
    symbols, lengths = random.integers(1, 9, (2, 3), np.int32) * np.int32([[1], [6]])
    ends = tf.constant(np.sort(random.random((3, 8), np.float32)) * lengths[:, None].astype(np.float32))
    forwards, backwards = (path_of(x, symbols, 48, 3).numpy() for x in (ends, reversed_ends(ends, symbols, lengths)))
    for one, other, steps, count in zip(forwards, backwards, lengths // 3, symbols, strict=True):
        np.testing.assert_allclose(other[:steps, :count][::-1, ::-1], one[:steps, :count], atol=1e-5)


@pytest.mark.parametrize("kind", ["location", "forward", "dynamic", "mixture"])
def test_steering_slides_the_alignment_to_its_place_by_a_symbol_at_most(kind):
    attention = make_attention(Tacotron2Settings(attention=kind, attention_dim=4, decoder_dim=4, encoder_dim=2), 2)
    memory = attention.make_memory(tf.zeros([3, 6, 2]), tf.ones([3, 6], tf.bool))
    before = attention.initial_state(memory)._replace(weights=tf.constant([[0, 0, 0.5, 0.5, 0, 0]] * 3))
    after = attention.steer(before, tf.constant([2.25, 3.0, 5.0]), memory)
    np.testing.assert_allclose(mean_place(after.weights), [2.25, 3.0, 3.5], atol=1e-6)
    np.testing.assert_allclose((after.carried - before.carried)[:, 0], np.array([-0.25, 0.5, 1]) * (kind == "mixture"))


@pytest.mark.slow
def test_the_aligner_alone_trains_the_attention(data, tmp_path):
    flags = "attention=mixture aligner_weight=1 guided_weight=0 decoder_mse=0 postnet_mse=0 stop_weight=0".split()
    flags = [*TACOTRON, *(f"--tacotron.{flag}" for flag in flags), "--overfit_batch", "--learning_rate=0.05"]
    rows = metrics(train(data, tmp_path, *flags, "--max_steps=20"))
    assert rows[-1]["aligner"] < 0.85 * rows[0]["aligner"] and stored(tmp_path)["aligner/moments"].any()
