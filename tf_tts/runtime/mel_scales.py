"""Telling by its range that a user's mel is on another tool's scale."""

import logging

import numpy as np

from tf_tts.audio.settings import CLIPPED_RANGES, AudioSettings
from tf_tts.errors import UserError

log = logging.getLogger(__name__)

# Speech spans over 50 dB from its quietest band to its loudest: 6 in natural logs, and 2.5 in log10.
_DECIBEL_SPAN, _LEAST_SPAN = 30.0, 2.0
_DECIBEL_QUARTILE, _DECIBEL_PEAK = -20.0, 15.0  # beyond any natural log of speech, whatever its floor
_LOG10_LOWEST, _LOG10_PEAK = -6.0, 1.5  # a natural log of speech always goes lower
_LEAST_FRAMES = 40  # fewer may all lie within one vowel


def check_scale(mel: np.ndarray, audio: AudioSettings) -> None:
    """Refuses finite values [T, mels] that are plainly decibels, and warns of those that are likely to be wrong."""
    lowest, quartile, highest = np.percentile(mel.astype(np.float64), [0, 25, 100])
    found = f"The mel runs from {lowest:.3g} to {highest:.3g}"
    if audio.scale == "log":
        wanted = f"This vocoder takes natural logs of magnitudes, from {audio.silence:.1f} to about 2"
        remedy = "multiply it by 0.1151"  # for decibels
    else:
        wanted = "This vocoder takes values from {:g} to {:g}".format(*CLIPPED_RANGES[audio.scale])
        remedy = "see --audio.scale"
    if lowest < 0 and highest - lowest > _DECIBEL_SPAN and (quartile < _DECIBEL_QUARTILE or highest > _DECIBEL_PEAK):
        raise UserError(f"{found}, as one in decibels does. {wanted}: {remedy}.")
    if len(mel) < _LEAST_FRAMES:
        return
    if audio.scale != "log":
        if lowest < audio.silence - 1:
            log.warning("%s, as plain logs do. %s: %s.", found, wanted, remedy)
    elif lowest >= 0 and highest > lowest:
        log.warning("%s, as magnitudes or values scaled from 0 to 1 do. %s.", found, wanted)
    elif lowest > _LOG10_LOWEST and lowest + _LEAST_SPAN < highest < _LOG10_PEAK:
        log.warning("%s, as one in log10 does. %s: if so, multiply it by 2.3026.", found, wanted)
