"""Rate, pitch and volume that markup gives to some of a sentence's words.

The sentence is decoded whole, so it keeps its intonation, and each run of like words is vocoded by itself.
"""

import dataclasses
import itertools
from collections.abc import Callable, Sequence

import numpy as np

from tf_tts.runtime.frames import Frames, at_speaking_rate
from tf_tts.runtime.options import MAX_SEMITONES, RATES, VOLUMES, SynthesisOptions
from tf_tts.runtime.protocols import SentenceStream, Vocoder
from tf_tts.runtime.vocoding import vocode_blocks
from tf_tts.text.front_end import Segment, WordSpan
from tf_tts.text.spans import Prosody

UNCHANGED = Prosody()
_EMPHASIS = Prosody(rate=0.8, pitch=2.5, volume=3.5)


def with_plain_emphasis(segment: Segment) -> Segment:
    """As rate, pitch and volume, for a voice that cannot shape it."""

    def plain(own: Prosody) -> Prosody:
        rate, pitch, volume, level = own
        return Prosody(rate * _EMPHASIS.rate**level, pitch + _EMPHASIS.pitch * level, volume + _EMPHASIS.volume * level)

    return segment._replace(words=[word._replace(prosody=plain(word.prosody)) for word in segment.words])


def vocoded(prosody: Prosody) -> Prosody:
    """The part that is left to the vocoder."""
    return prosody._replace(emphasis=0.0)


def _options_for(prosody: Prosody, options: SynthesisOptions, vocoder: Vocoder) -> SynthesisOptions:
    return dataclasses.replace(
        options,
        speaking_rate=np.clip(options.speaking_rate * prosody.rate, *RATES),
        pitch=np.clip(options.pitch + prosody.pitch, -MAX_SEMITONES, MAX_SEMITONES) * vocoder.shifts,
        volume=np.clip(options.volume + prosody.volume, *VOLUMES),
    )


def vocode_in_runs(
    vocoder: Vocoder, sentence: SentenceStream, spans: Sequence[WordSpan], options: SynthesisOptions
) -> tuple[Frames, Callable[[np.ndarray], np.ndarray]]:
    """The vocoded sentence, and a function from the decoded frames' indices to its own."""
    frames = Frames.joined(sentence)
    starts = sentence.timing().symbol_starts
    spans = [span._replace(prosody=vocoded(span.prosody)) for span in spans]
    firsts = [next(run) for _, run in itertools.groupby(spans, lambda span: span.prosody)]
    runs = {0: firsts[0].prosody if firsts else UNCHANGED}
    runs |= {int(starts[span.first]): span.prosody for span in firsts[1:] if span.first < len(starts)}
    bounds = [*(start for start in runs if start < len(frames)), len(frames)]
    parts: list[Frames] = []
    fading = np.zeros(0, np.float32)  # a frame of the last run's audio past its end, which fades into the next
    for start, end in itertools.pairwise(bounds):
        own = _options_for(runs[start], options, vocoder)
        blocks = at_speaking_rate([frames.cut(start, end + 1)], own.speaking_rate)
        run = Frames.joined(vocode_blocks(vocoder, blocks, own))
        head, kept = run.samples[0, : len(fading)], len(run) - (end < len(frames))
        head += np.linspace(1, 0, len(fading), dtype=np.float32) * (fading - head)
        parts.append(run.cut(0, kept))
        fading = run.samples[kept:].ravel()
    made = np.cumsum([0, *map(len, parts)])
    return Frames.joined(parts), lambda indices: np.interp(indices, bounds, made)
