import numpy as np
import pytest

from tf_tts.text.front_end import WordSpan
from tools.bench.check_alignments import repeats, skips

WORDS = [WordSpan("one", 0, 2), WordSpan("two", 4, 6), WordSpan("three", 8, 10)]


@pytest.mark.parametrize(
    ("peaks", "skipped", "repeated"),
    [
        (range(12), False, False),
        ([0, 1, 2, 4, 3, 5, 6, 8, 10, 11], False, False),
        ([0, 1, 2, 3, 8, 9, 10, 11], True, False),
        (range(7), True, False),
        ([*range(9), *range(4, 12)], False, True),
    ],
)
def test_skips_and_repeats_are_told_from_flicker(peaks, skipped, repeated):
    alignment = np.eye(12)[list(peaks)]
    assert (skips(alignment, WORDS), repeats(alignment)) == (skipped, repeated)
