import contextlib
import itertools
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from tf_tts import load_voice
from tf_tts.backends.litert import model, pool


def pool_of(spares, *names):
    """Its kinds make a0, a1 and so on."""
    made = pool.Pool(spares)
    kinds = [map(f"{name}{{}}".format, itertools.count()).__next__ for name in names]
    for kind in kinds:
        made.add(kind, kind())
    return made, *kinds


def borrow(made, kind, count):
    with contextlib.ExitStack() as stack:
        return [stack.enter_context(made.borrowed(kind, "a1".__eq__)) for _ in range(count)]


def test_a_pool_grows_only_when_all_of_a_kind_are_in_use_and_lends_the_best():
    made, a = pool_of(2, "a")
    assert [borrow(made, a, count) for count in (1, 1, 3, 1)] == [["a0"], ["a0"], ["a0", "a1", "a2"], ["a1"]]


def test_a_full_pool_waits_for_an_item_unless_another_kind_has_a_stale_spare(monkeypatch):
    made, a, b = pool_of(1, "a", "b")
    monkeypatch.setattr(pool, "_STALE_SECONDS", 60)
    borrow(made, a, 2)
    with ThreadPoolExecutor(1) as threads:
        with made.borrowed(b, bool):
            waiting = threads.submit(borrow, made, b, 1)
            assert not wait([waiting], timeout=0.05).done
        assert waiting.result() == ["b0"]
    monkeypatch.setattr(pool, "_STALE_SECONDS", 0)
    assert borrow(made, b, 2) == ["b0", "b1"] and borrow(made, a, 2) == ["a0", "a2"]


def test_voices_share_their_vocoder_and_a_few_interpreters_and_say_what_they_would_alone(monkeypatch):
    made, new_runner = [], model.Model._new_runner
    monkeypatch.setattr(model.Model, "_new_runner", lambda self: made.append(self) or new_runner(self))
    monkeypatch.setattr(pool, "_STALE_SECONDS", 60)
    with model.concurrent_calls(4):
        voices = [load_voice(name) for name in ("john", "ljspeech")]
    assert len(made) == 2 * 2 + 3  # an encoder and a decoder each, and one vocoder's parts

    def say(index):
        return voices[index % 2].synthesize("We were away" + " a year" * (index % 3)).audio

    with ThreadPoolExecutor(4) as threads:
        for together, alone in zip(list(threads.map(say, range(12))), [*map(say, range(6))] * 2, strict=True):
            np.testing.assert_array_equal(together, alone)
    assert len(made) <= 7 + 2 * 3
