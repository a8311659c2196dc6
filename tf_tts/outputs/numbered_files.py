"""The files of `--output_dir`: a set for each line or chapter."""

import contextlib
import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence

from tf_tts.audio.formats import FORMATS, Tags, format_for
from tf_tts.outputs import timestamp_files
from tf_tts.outputs.paths import OutputPaths, write
from tf_tts.runtime.speech import Speech
from tf_tts.store import storage
from tf_tts.store.output_files import hold_outputs, require_writable, write_whole
from tf_tts.store.ownership import OwnFiles

log = logging.getLogger(__name__)

_NUMBERED = re.compile(r"(\d{4,})(\.\w+)")
_EVERY_ENDING = {*(f".{name}" for name in FORMATS), *timestamp_files.FORMATS, ".txt", ".npy", ".png"}


class NumberedFiles:
    """The files for each line or chapter, from 0001, in `folders`. None replaces a user's file, or one of `inputs`."""

    def __init__(self, folders: OutputPaths, audio_ending: str, inputs: Sequence[str] = ()) -> None:
        format_for(f"0001.{audio_ending}")
        for path in folders.paths:
            require_writable(path, folder=True)
        self.folders, self._audio_ending, self._inputs, self._digits = folders, audio_ending, inputs, 4
        self._endings: list[tuple[OwnFiles, list[str]]] = []

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other runs out of the folders. The other methods are for use within it."""
        with hold_outputs(self.folders.paths, folders=True):
            self._endings = self._read_lists()
            yield

    def _read_lists(self) -> list[tuple[OwnFiles, list[str]]]:
        """Our files in each folder, the audio's first, and the endings that are written there."""
        kinds = [
            (self.folders.audio, "--output_dir", [f".{self._audio_ending}", ".txt"]),
            (self.folders.mel, "--mel_output", [".npy"]),
            (self.folders.plot, "--plot", [".png"]),
            *((folder, "--timestamps", list(timestamp_files.FORMATS)) for folder in self.folders.timestamps),
        ]
        return [(OwnFiles(folder, flag, self._inputs), endings) for folder, flag, endings in kinds if folder]

    def expect(self, count: int) -> None:
        """Refuses now if any of so many would be refused later."""
        self._digits = max(4, len(str(count)))
        for own, endings in self._endings:
            wanted = {self._name(number) + ending for number in range(1, count + 1) for ending in endings}
            own.require_free(sorted(wanted.intersection(storage.names_in(own.folder))))

    def _name(self, number: int) -> str:
        return f"{number:0{self._digits}d}"

    def write(self, number: int, parts: Iterable[Speech], rate: int, text: str, tags: Tags | None = None) -> float:
        name, folders = self._name(number), self.folders
        targets = OutputPaths(
            storage.join(folders.audio, f"{name}.{self._audio_ending}"),
            folders.mel and storage.join(folders.mel, f"{name}.npy"),
            folders.plot and storage.join(folders.plot, f"{name}.png"),
            [storage.join(folder, name + end) for folder in folders.timestamps for end in timestamp_files.FORMATS],
            folders.player,
            folders.encoding,
        )
        with contextlib.ExitStack() as stack:  # seals the text last, as `remove_earlier` needs
            for own, endings in self._endings:
                stack.enter_context(own.writing(*(name + ending for ending in endings)))
            seconds = write(parts, rate, text, targets, tags)
            write_whole(storage.join(folders.audio, f"{name}.txt"), f"{text}\n".encode(errors="replace"))
        return seconds

    def remove_earlier(self, count: int) -> None:
        """Once all `count` are written, removes what is left of an earlier text. This one's other formats stay."""
        if not count:
            return
        written = {self._name(number) for number in range(1, count + 1)}
        for index, (own, endings) in enumerate(self._read_lists()):  # read again, as two flags may name one folder
            outdated = own.outdated(lambda name: f"{os.path.splitext(name)[0]}.txt")
            numbered = filter(None, map(_NUMBERED.fullmatch, own.names()))
            ours = (each for each in numbered if each[2] in (endings if index else _EVERY_ENDING))
            if removed := own.remove(each[0] for each in ours if each[1] not in written or each[0] in outdated):
                log.info("Removed %d file(s) of an earlier text from %s.", removed, own.folder)
