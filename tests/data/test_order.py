import itertools

import numpy as np
import pytest

from tf_tts.data.order import Cursor, Order, choose_buckets


@pytest.mark.parametrize("seed", range(20))
def test_each_epoch_has_every_clip_in_full_batches_and_resumes_anywhere(seed):
    random = np.random.default_rng(seed)
    lengths, size = random.integers(10, 500, random.integers(1, 300)), int(random.integers(1, 40))
    buckets = choose_buckets(lengths, 4, size)
    order = Order(buckets, size, seed)
    assert len(buckets) <= 4 and order.batches_per_epoch == -(-len(lengths) // size)
    assert set(np.concatenate([plan.clips for plan in order.epoch(0)])) == set(range(len(lengths)))
    assert all(len(plan.clips) == size and set(plan.clips) <= set(buckets[plan.bucket]) for plan in order.epoch(0))
    taken = int(random.integers(0, 50))
    whole = itertools.islice(order.starting_at(Cursor()), taken, taken + 30)
    for ours, theirs in zip(whole, order.starting_at(order.advance(Cursor(), taken)), strict=False):
        assert ours.clips.tolist() == theirs.clips.tolist()


def test_buckets_follow_the_corpus():
    lengths = np.array([900] * 4 + [10] * 20 + [100] * 8)
    assert [set(lengths[bucket]) for bucket in choose_buckets(lengths, 3, 4)] == [{10}, {100}, {900}]
