"""A request's random draws. They are TensorFlow's Philox streams, so a seed means the same here and in a SavedModel."""

import functools
import math
import zlib

import numpy as np

PRENET, VOCODER = "prenet", "vocoder"  # each use of a seed has a stream of its own
_NOISE_FRAMES = 64
_LOW = 0xFFFFFFFF
_SCRAMBLING_KEY = 0x02461E293EC8F720


def _philox(key: int, low: np.ndarray, high: np.ndarray | int) -> np.ndarray:
    """Philox-4x32-10: uint32 [..., 4] for the counters whose 64-bit halves are `low` and `high`."""
    low, high = np.broadcast_arrays(np.asarray(low, np.uint64), np.asarray(high, np.uint64))
    mask, shift = np.uint64(_LOW), np.uint64(32)
    a, b, c, d = low & mask, low >> shift, high & mask, high >> shift
    for index in range(10):
        key_a, key_c = (np.uint64(k & _LOW) for k in (key + index * 0x9E3779B9, (key >> 32) + index * 0xBB67AE85))
        first, second = a * np.uint64(0xD2511F53), c * np.uint64(0xCD9E8D57)
        a, b, c, d = second >> shift ^ b ^ key_a, second & mask, first >> shift ^ d ^ key_c, first & mask
    return np.stack([a, b, c, d], axis=-1).astype(np.uint32)


def _site_key(seed: int, site: str) -> int:
    """As `models.mode.site_seed`."""
    return seed + (zlib.crc32(site.encode()) >> 1 << 32)


def _uniform(seed: int, first: int, counters: int) -> np.ndarray:
    """The vocoder's stream from counter `first` on: float32 [counters, 4], from 0 to 1."""
    key, high = _philox(_SCRAMBLING_KEY, np.array([_site_key(seed, VOCODER)]), 0).view("<u8")[0].tolist()
    bits = _philox(key, np.arange(first, first + counters), high)
    return (bits & np.uint32(0x7FFFFF)).astype(np.float32) * np.float32(2**-23)


def prenet_factors(seed: int, rate: float, steps: int, width: int) -> np.ndarray:
    """Dropout's factors [steps, width]: 0, or what keeps the mean. As `models.mode.keep_factors`."""
    if not (dropped := round(256 * float(np.float32(rate)))):
        return np.ones((steps, width), np.float32)
    words = math.ceil(width / 4)
    bits = _philox(_site_key(seed, PRENET), np.arange(math.ceil(words / 4)), np.arange(steps)[:, None])
    draws = bits.reshape(steps, -1)[:, :words, None].view(np.uint8).transpose(0, 2, 1).reshape(steps, -1)[:, :width]
    return (draws >= dropped) * np.float32(256 / (256 - dropped))


def noise(seed: int, first: int, frames: int, hop: int) -> np.ndarray:
    """Standard normal [frames * hop]. A frame's draws depend only on the seed and its index, counted from `first`."""
    start, skipped = divmod(first, _NOISE_FRAMES)
    blocks = [_noise_block(seed, start + index, hop) for index in range((skipped + frames) // _NOISE_FRAMES + 1)]
    return np.concatenate(blocks)[skipped : skipped + frames].ravel()


@functools.lru_cache(32)  # every sentence starts from frame 0
def _noise_block(seed: int, index: int, hop: int) -> np.ndarray:
    counters = _NOISE_FRAMES * math.ceil(hop / 4)
    pairs = _uniform(seed, index * counters, counters).reshape(-1, 2)
    radius, angle = np.sqrt(-2 * np.log(np.maximum(pairs[:, 0], 1e-7))), np.float32(2 * np.pi) * pairs[:, 1]
    return np.stack([radius * np.sin(angle), radius * np.cos(angle)], axis=1).reshape(_NOISE_FRAMES, -1)[:, :hop]


def phases(seed: int, frames: int, bins: int) -> np.ndarray:
    """Angles [frames, bins]."""
    uniform = _uniform(seed, 0, math.ceil(frames * bins / 4)).ravel()[: frames * bins]
    return uniform.reshape(frames, bins) * np.float32(2 * np.pi)
