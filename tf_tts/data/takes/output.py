"""The corpus that takes are cut into: its clips, its metadata.csv, and a record of each take."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tf_tts.audio.clipping import is_clipped
from tf_tts.audio.files import wav_bytes
from tf_tts.data.takes.take import Passage, Take
from tf_tts.errors import UserError
from tf_tts.store.output_files import naming_failure, require_writable
from tf_tts.store.ownership import OwnFiles
from tf_tts.textfile import read_lines

METADATA, PAGE = "metadata.csv", "review.html"
CLIPPED = "It is heavily clipped."
_CLIPS, _LEFT_OUT, _RECORDS = "wavs", "left_out", ".takes"
_CLIP_NAME = re.compile(r"(.+)_\d{4,}")


class OutputCorpus:
    """A take is in it once metadata.csv lists its clips. That file is the user's to edit, so it is only added to."""

    def __init__(self, folder: str, inputs: Sequence[str]) -> None:
        require_writable(folder, folder=True)
        self.own, self._metadata = OwnFiles(folder, "--output_dir", inputs), Path(folder, METADATA)
        self.own.require_free([PAGE])
        require_writable(str(self._metadata))
        self._listed = {match[1] for name in self.texts() if (match := _CLIP_NAME.fullmatch(name))}
        self._earlier: dict[str, list[str]] = {}
        for path in sorted(path for part in (_CLIPS, _LEFT_OUT) for path in Path(folder).glob(f"{part}/*.wav")):
            if match := _CLIP_NAME.fullmatch(path.stem.removesuffix("_left_out")):
                self._earlier.setdefault(match[1], []).append(f"{path.parent.name}/{path.name}")

    def texts(self) -> dict[str, str]:
        lines = [line for line in read_lines(self._metadata) if line.strip()] if self._metadata.exists() else []
        if lines and not any("|" in line for line in lines):
            raise UserError(f"{self._metadata} does not have id|text lines to add to. Name another --output_dir.")
        return {name.strip(' "'): text for name, _, text in (line.partition("|") for line in lines)}

    def has(self, take: Take) -> bool:
        """Refuses a take whose name is another's, or whose clips would replace a user's files."""
        if take.name not in self._listed:
            self.own.require_free(self._earlier.get(take.name, ()))
            return False
        record = Path(self.own.path(f"{_RECORDS}/{take.name}.json"))
        if not record.is_file() or self._record(record)["digest"] != take.digest:
            raise self.taken(take)
        return True

    def taken(self, take: Take) -> UserError:
        return UserError(
            f"{self.own.path(_CLIPS)} already has clips of {take.name}. Name another --output_dir, or rename the take."
        )

    def add(self, take: Take, passages: Sequence[Passage], unread: Sequence[str], *, margins: bool) -> dict[str, Any]:
        """Returns the take's record."""
        self.own.remove(self._earlier.get(take.name, ()))  # of an interrupted cut
        spans = [take.with_margins(passage) if margins else (passage.start, passage.end) for passage in passages]
        record: dict[str, Any] = {"source": take.path.name, "digest": take.digest, "clips": [], "left_out": []}
        # A clip has no less bit depth than its take.
        subtype = next((name for name in ("PCM_16", "FLOAT") if take.kind.endswith(name)), "PCM_24")
        lines = []
        for passage, span, audio in zip(passages, spans, take.read(spans), strict=True):
            entries = record["left_out" if passage.left_out else "clips"]
            name = f"{take.name}_{len(entries) + 1:04d}"
            path = f"{_LEFT_OUT}/{name}_left_out.wav" if passage.left_out else f"{_CLIPS}/{name}.wav"
            self.own.write(path, wav_bytes(audio, take.rate, subtype))
            notes = [passage.left_out] if passage.left_out else list(dict.fromkeys(passage.warnings))
            notes += [CLIPPED] if is_clipped(audio, take.rate) else []
            entries.append({"path": path, "start": span[0], "end": span[1], "text": passage.text, "notes": notes})
            lines += [] if passage.left_out else [f"{name}|{' '.join(passage.text.replace('|', ' ').split())}\n"]
        record["unread"] = list(unread)
        self.own.write(f"{_RECORDS}/{take.name}.json", json.dumps(record).encode())
        self._append("".join(lines).encode(errors="replace"))
        return record

    def _append(self, lines: bytes) -> None:
        with naming_failure(str(self._metadata)), self._metadata.open("a+b", buffering=0) as file:
            size = file.seek(0, io.SEEK_END)
            file.seek(max(size - 1, 0))
            lines = b"\n" * (file.read(1) not in b"\n") + lines
            try:
                while lines:
                    lines = lines[file.write(lines) :]
            except BaseException:
                file.truncate(size)
                raise

    def records(self) -> Iterator[dict[str, Any]]:
        return map(self._record, sorted(Path(self.own.path(_RECORDS)).glob("*.json")))

    def _record(self, path: Path) -> dict[str, Any]:
        try:
            return json.loads(path.read_bytes())
        except ValueError as error:
            raise UserError(f"{path} is damaged. Remove it.") from error
