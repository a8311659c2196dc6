"""The passages of a take whose transcript has times."""

import itertools
import math
from collections.abc import Sequence

from tf_tts.data.cues import Cue
from tf_tts.data.takes.phrasing import divide, ends_sentence, fits, join
from tf_tts.data.takes.take import Passage, Take
from tf_tts.errors import UserError

_REACH, _SHORTEST_PAUSE, _AMPLE_PAUSE = 0.5, 0.08, 0.3  # seconds
_OVERRUN_SECONDS = 5  # by which a last subtitle may outstay the sound


def _nearest_pause(take: Take, time: float) -> tuple[float, float] | None:
    """Subtitles are timed for reading, and Whisper's segments only roughly, so either may fall inside a word."""
    pauses = [(first, last) for first, last in take.pauses(time - _REACH, time + _REACH).tolist()]
    pauses = [(first, last) for first, last in pauses if last - first >= _SHORTEST_PAUSE - 1e-6]
    pauses += [(edge, edge) for edge in (0.0, take.seconds) if abs(edge - time) < _SHORTEST_PAUSE]
    return max(pauses, key=lambda p: min(p[1] - p[0], _AMPLE_PAUSE) - max(p[0] - time, time - p[1], 0), default=None)


def _placed(take: Take, cue: Cue) -> Passage:
    passage = Passage(cue.start, min(cue.end, take.seconds), cue.text, cue.words)
    if cue.exact:
        return passage
    before, after = _nearest_pause(take, passage.start), _nearest_pause(take, passage.end)
    start, end = before[1] if before else passage.start, after[0] if after else passage.end
    if start < end:
        return passage._replace(start=start, end=end)
    return passage if take.loud_seconds(passage.start, passage.end) else passage._replace(left_out="It is silent.")


def _runs_on(take: Take, time: float) -> bool:
    return 0 < time < take.seconds - _SHORTEST_PAUSE and not len(take.pauses(time, time))


def timed_passages(take: Take, cues: Sequence[Cue], transcript: str, max_seconds: float) -> list[Passage]:
    for cue in cues:
        if cue.start >= take.seconds or take.seconds + _OVERRUN_SECONDS < cue.end < math.inf:
            raise UserError(
                f"{transcript}, {cue.place}, lies past the end of {take.path}, which lasts {take.seconds:.1f} s. "
                "Give this recording's own transcript, with its times in seconds."
            )
    passages = sorted((_placed(take, cue) for cue in cues), key=lambda passage: passage.start)
    if not cues[0].exact:
        # Subtitles break a sentence where their line is full.
        passages = join(passages, lambda one, _: _runs_on(take, one.end) and not ends_sentence(one.text), max_seconds)
        passages = [
            part
            for each in passages
            for part in ([each] if fits(each.start, each.end, max_seconds) else divide(take, each, max_seconds))
        ]
    for index, (earlier, later) in enumerate(itertools.pairwise(list(passages)), start=1):
        if later.start < earlier.end - _REACH / 2:
            passages[index] = later.flagged("It overlaps the clip before it.")
    return [
        each.flagged("There is no pause at its start or its end, so a word may be cut.")
        if _runs_on(take, each.start) or _runs_on(take, each.end)
        else each
        for each in passages
    ]
