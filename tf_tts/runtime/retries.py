"""Second tries for a sentence that runs to the decoder's cap."""

import numpy as np

from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.protocols import Acoustic, SentenceStream, TimedSentence
from tf_tts.text.front_end import Segment, TextFrontEnd

_MOST_HALVINGS = 3


def _decoded(sentence: SentenceStream) -> TimedSentence:
    return TimedSentence(list(sentence), sentence.timing())


def decode_uncut(
    acoustic: Acoustic,
    front_end: TextFrontEnd,
    segment: Segment,
    speaker: np.ndarray,
    options: SynthesisOptions,
    halvings: int = _MOST_HALVINGS,
) -> list[tuple[Segment, SentenceStream]]:
    """The sentence, or its pieces. If no try ends by itself, the first one stands."""
    cues = front_end.cues(segment)
    first = _decoded(acoustic(segment.ids, speaker, options, cues=cues))
    if not first.timing().truncated or options.runs_to_cap:
        return [(segment, first)]
    if other := acoustic.second_try(options):
        second = _decoded(acoustic(segment.ids, speaker, other, cues=cues))
        if not second.timing().truncated:
            return [(segment, second)]
    pieces: list[tuple[Segment, SentenceStream]] = []
    for half in front_end.halves(segment) if halvings else []:
        pieces += decode_uncut(acoustic, front_end, half, speaker, options, halvings - 1)
        if pieces[-1][1].timing().truncated:
            return [(segment, first)]
    return pieces or [(segment, first)]
