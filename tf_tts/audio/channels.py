"""Mixing a recording's channels down to one, without losing its speech.

The plain mean is taken wherever it is safe, so that data prepared earlier still matches.
"""

from typing import NamedTuple

import numpy as np

from tf_tts.audio.cutting import FRAMES_A_SECOND, channels_with_speech, frame_powers

_OFFSET = 0.05  # of a channel's deviation. Less than this does not show in a pause, and is left as it is.
_UNUSED_POWER = 0.003  # of the strongest channel's
_OPPOSED = -0.2  # of a correlation
_CANCELLED_POWER = 0.4  # of what the sum of unrelated channels would have
_CANCELLED_SHARE = 0.05  # of the energy
_BINS_A_BAND = 4  # of 50 Hz each
_FAINT_BAND = 1e-3  # of the strongest band's power


class Mixdown(NamedTuple):
    waveform: np.ndarray  # float32 [samples]
    corrections: tuple[str, ...] = ()  # how it differs from the mean of the channels


def mix_down(samples: np.ndarray, rate: int) -> Mixdown:
    """The mean of float32 [samples, channels], unless that would keep an offset or noise, or cancel speech."""
    if len(samples) < (hop := max(rate // FRAMES_A_SECOND, 1)):
        return Mixdown(samples.mean(axis=1))
    corrections = []
    offsets, powers = samples.mean(axis=0, dtype=np.float64), samples.var(axis=0, dtype=np.float64)
    centred = samples - offsets.astype(np.float32)
    used = channels_with_speech(frame_powers(samples, hop))
    used &= powers >= _UNUSED_POWER * powers[used].max()
    if not used.all():
        corrections.append("a channel with no speech left out")
    samples, centred, offsets, powers = samples[:, used], centred[:, used], offsets[used], powers[used]
    if (offsets**2 > _OFFSET**2 * powers).any():
        samples = centred
        corrections.append("a DC offset removed")
    strongest = int(np.argmax(powers >= 0.9 * powers.max()))  # the first of equals
    opposed = centred[:, strongest] @ centred / len(samples) < _OPPOSED * np.sqrt(powers * powers[strongest])
    signs = np.where(opposed == opposed[0], 1, -1).astype(np.float32)
    if len(signs) > 1 and _cancels(centred * signs, hop):
        return Mixdown(samples[:, strongest], (*corrections, "one channel used, as they would cancel"))
    if opposed.any():
        corrections.append("an inverted channel turned over")
    return Mixdown((samples * signs).mean(axis=1), tuple(corrections))


def _cancels(samples: np.ndarray, hop: int) -> bool:
    """In some band, as when one microphone is farther away, or for some of the time, as when takes were joined."""
    frames = samples[: len(samples) // hop * hop].reshape(-1, hop, samples.shape[1])
    spectra = np.fft.rfft(frames * np.hanning(hop).astype(np.float32)[:, None], axis=1)
    apart, summed = (np.abs(spectra) ** 2).sum(axis=2), np.abs(spectra.sum(axis=2)) ** 2  # [frames, bins]
    lost = summed.sum(axis=1) < _CANCELLED_POWER * apart.sum(axis=1)
    starts = np.arange(0, apart.shape[1], _BINS_A_BAND)
    bands_apart, bands_summed = (np.add.reduceat(each.sum(axis=0), starts) for each in (apart, summed))
    notches = (bands_summed < _CANCELLED_POWER * bands_apart) & (bands_apart > _FAINT_BAND * bands_apart.max())
    return bool(notches.any() or apart[lost].sum() > _CANCELLED_SHARE * apart.sum())
