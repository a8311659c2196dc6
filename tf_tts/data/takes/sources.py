"""Finding the takes that --source names."""

import collections
import logging
import os
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from tf_tts.audio.recordings import NeedsMedia, needing_media
from tf_tts.data.takes.take import Take
from tf_tts.data.utterance import is_audio, is_common_audio, visible_files
from tf_tts.errors import UserError, first_lines
from tf_tts.store.ownership import OwnFiles

log = logging.getLogger(__name__)

_PADDING_SECONDS = 0.25  # more than an encoder adds


def _name(path: str) -> str:
    """One that begins with a hyphen would be a formula in a spreadsheet."""
    return re.sub(r"[^\w-]+|^-", "_", unicodedata.normalize("NFC", path))


def find_takes(source: Path, output: OwnFiles, known: Sequence[str]) -> list[Take]:
    """Reads each through, so that a bad one shows before any long work. The output may lie in the same folder.

    Every file that is passed over is named, but for the `known` ones, which have another use.
    """
    if not source.is_dir():
        return [Take(source, _name(source.stem))]
    ours = set(map(os.path.abspath, [*map(output.path, output.names()), *known]))
    paths = [path for path in visible_files(source) if os.path.abspath(path) not in ours]
    seen: collections.Counter[str] = collections.Counter()
    takes: list[Take] = []
    problems, unread = [], []
    # Videos come last, so that a sound file of the same name keeps the plain one.
    for path in sorted(filter(is_audio, paths), key=lambda path: not is_common_audio(path)):
        name = _name(str(path.relative_to(source).with_suffix("")))
        seen[name.lower()] += 1
        try:
            take = Take(path, name if seen[name.lower()] == 1 else f"{name}-{seen[name.lower()]}")
        except UserError as fault:
            if isinstance(fault.__cause__, NeedsMedia):
                unread.append(str(path))
            else:
                problems.append(str(fault))
            continue
        if not is_common_audio(path) and (twin := next((each for each in takes if _is_source_of(take, each)), None)):
            problems.append(f"{path} has the name and the length of {twin.path.name}, which is cut in its place.")
        else:
            takes.append(take)
    if unread:
        problems.insert(0, f"{len(unread)} file(s) in {source} are {needing_media()}{first_lines(unread)}")
    if not takes and not problems:
        problems.append(f"--source={source} holds no recordings. Check the path.")
    if others := [str(path) for path in paths if not is_audio(path)]:
        advice = "If one is a recording, name it as the --source"
        problems.append(f"{len(others)} file(s) of other types. {advice}:{first_lines(others)}")
    if not takes:
        raise UserError("\n".join(problems))
    for problem in problems:
        log.warning("Passed over: %s", problem)
    return sorted(takes, key=lambda take: take.path)


def _is_source_of(video: Take, sound: Take) -> bool:
    """A video often stays beside the sound that was taken from it."""
    is_namesake = video.path.with_suffix("") == sound.path.with_suffix("")
    return is_namesake and abs(video.seconds - sound.seconds) < _PADDING_SECONDS
