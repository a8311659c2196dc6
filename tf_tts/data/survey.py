"""Corpus statistics and outliers, gathered clip by clip."""

import collections
import statistics
from pathlib import Path
from typing import Any

from tf_tts.audio.recordings import NeedsMedia
from tf_tts.audio.settings import AudioSettings
from tf_tts.data.features import Extracted
from tf_tts.errors import UserError
from tf_tts.text.languages import language_for

_ODD_PACE = 2.0  # times the corpus's median, or its inverse
_ACCENTED_SHARE = 0.2


class Survey:
    def __init__(self, audio: AudioSettings, language: str) -> None:
        self._audio, self._language = audio, language_for(language)
        self.rejects: list[str] = []
        self.unread = 0  # for want of the media extra
        self._forms: collections.Counter[str] = collections.Counter()
        self._unknown: collections.Counter[str] = collections.Counter()
        self._paces: list[tuple[str, float]] = []  # each clip's path, and its characters a second
        self._clipped: list[str] = []
        self._trimmed, self._accented = 0.0, 0

    def reject(self, path: Path, reason: UserError) -> None:
        self.rejects.append(f"{path} {reason}")
        self.unread += isinstance(reason, NeedsMedia)

    def add(self, path: str, extracted: Extracted) -> None:
        clip = extracted.clip
        self._forms[extracted.form] += 1
        self._trimmed += extracted.trimmed_seconds
        self._unknown.update(self._language.unreadable_characters(clip.text))
        self._accented += self._language.drops_accents_of(clip.transcript)
        if extracted.is_clipped:
            self._clipped.append(path)
        if clip.text:
            self._paces.append((path, len(clip.text) * self._audio.sample_rate / len(clip.pcm)))

    def to_json(self) -> dict[str, Any]:
        usual = statistics.median(pace for _, pace in self._paces) if self._paces else 0
        warnings = [
            f"{path} has {pace:.0f} characters a second, and most clips about {usual:.0f}; check its transcript"
            for path, pace in self._paces
            if not usual / _ODD_PACE <= pace <= usual * _ODD_PACE
        ]
        warnings += [
            f"{path} is heavily clipped; record it again with less gain, or remove it" for path in self._clipped
        ]
        if self._accented > _ACCENTED_SHARE * len(self._paces):
            warnings.insert(0, f"{self._accented} transcripts have accents, which English drops; give their --language")
        return {
            "rejects": self.rejects,
            "unread": self.unread,
            "doubts": warnings,  # the key of stored manifests
            "forms": dict(self._forms.most_common()),
            "trimmed_seconds": round(self._trimmed, 2),
            "unknown_characters": dict(self._unknown.most_common()),
        }
