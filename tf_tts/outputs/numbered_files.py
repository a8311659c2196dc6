"""The files of `--output_dir`: a set for each line or chapter."""

import contextlib
import logging
import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from tf_tts.audio.formats import FORMATS
from tf_tts.audio.tags import Tags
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

    def __init__(self, folders: OutputPaths, inputs: Sequence[str] = ()) -> None:
        for path in folders.paths:
            require_writable(path, folder=True)
        self.folders, self._inputs, self._digits = folders, inputs, 4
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
            (self.folders.audio, "--output_dir", [f".{self.folders.ending}", ".txt"]),
            (self.folders.mel, "--mel_output", [".npy"]),
            (self.folders.plot, "--plot", [".png"]),
            *((folder, "--timestamps", list(timestamp_files.FORMATS)) for folder in self.folders.timestamps),
        ]
        return [(OwnFiles(folder, flag, self._inputs), endings) for folder, flag, endings in kinds if folder]

    def expect(self, numbers: Collection[int], count: int) -> None:
        """Refuses now if any of these would be refused later. The text has `count` in all."""
        self._digits = max(4, len(str(count)))
        for own, endings in self._endings:
            wanted = {self._name(number) + ending for number in numbers for ending in endings}
            own.require_free(sorted(wanted.intersection(storage.names_in(own.folder))))

    def _name(self, number: int) -> str:
        return f"{number:0{self._digits}d}"

    def write(self, number: int, parts: Iterable[Speech], rate: int, text: str, tags: Tags | None = None) -> float:
        name, folders = self._name(number), self.folders
        targets = OutputPaths(
            storage.join(folders.audio, f"{name}.{folders.ending}"),
            folders.mel and storage.join(folders.mel, f"{name}.npy"),
            folders.plot and storage.join(folders.plot, f"{name}.png"),
            [storage.join(folder, name + end) for folder in folders.timestamps for end in timestamp_files.FORMATS],
            folders.player,
            folders.encoding,
            folders.mastering,
        )
        with contextlib.ExitStack() as stack:  # seals the text last, as `remove_earlier` needs
            for own, endings in self._endings:
                stack.enter_context(own.writing(*(name + ending for ending in endings)))
            seconds = write(parts, rate, text, targets, tags)
            write_whole(storage.join(folders.audio, f"{name}.txt"), _stored(text))
        return seconds

    def holds_other_text(self, number: int, text: str) -> bool:
        path = storage.join(self.folders.audio, name := f"{self._name(number)}.txt")
        return name in self._endings[0][0] and storage.exists(path) and storage.read_bytes(path) != _stored(text)

    def remove_earlier(self, numbers: Collection[int], spared: Collection[int] | None = ()) -> None:
        """Once all `numbers` are written, removes what is left of an earlier text. This one's other formats stay.

        So do all files with the `spared` numbers or, for None, with any number that was not written.
        """
        if not numbers:
            return
        written, spared = set(map(self._name, numbers)), spared if spared is None else set(spared)
        for index, (own, endings) in enumerate(self._read_lists()):  # read again, as two flags may name one folder
            outdated = own.outdated(lambda name: f"{os.path.splitext(name)[0]}.txt")
            numbered = filter(None, map(_NUMBERED.fullmatch, own.names()))
            ours = (each for each in numbered if each[2] in (endings if index else _EVERY_ENDING))
            earlier = (
                each[0]
                for each in ours
                if (each[0] in outdated if each[1] in written else spared is not None and int(each[1]) not in spared)
            )
            if removed := own.remove(earlier):
                log.info("Removed %d file(s) of an earlier text from %s.", removed, own.folder)


def _stored(text: str) -> bytes:
    return f"{text}\n".encode(errors="replace")
