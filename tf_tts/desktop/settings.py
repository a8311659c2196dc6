"""What a client has chosen. The daemon sends it before each message."""

import contextlib
from collections.abc import Iterable
from typing import Any, NamedTuple

from tf_tts.runtime.options import MAX_SEMITONES, SynthesisOptions

_FASTEST = 3  # as Chromium assumes, so a web page's rate comes out as it asked


class ClientSettings(NamedTuple):
    """By the protocol's names. The numbers go from -100 to 100."""

    rate: int = 0
    pitch: int = 0
    volume: int = 100
    language: str = ""
    voice: str = ""  # a type, such as female2
    synthesis_voice: str = ""  # a name
    punctuation_mode: str = "none"
    spelling_mode: str = "off"
    cap_let_recogn: str = "none"

    def updated(self, lines: Iterable[str]) -> "ClientSettings":
        """Passes over what it does not know or cannot read, since the daemon drops the message after an error."""
        changes: dict[str, Any] = {}
        for name, _, value in (line.partition("=") for line in lines):
            if isinstance(default := self._field_defaults.get(name), str):
                changes[name] = default if value == "NULL" else value
            elif default is not None:
                with contextlib.suppress(ValueError):
                    changes[name] = max(-100, min(int(value), 100))
        return self._replace(**changes)

    @property
    def gain(self) -> float:
        """The top of the scale, which is the daemon's usual setting, is the voice's own level."""
        return (self.volume + 100) / 200

    def options(self, *, shifts: bool) -> SynthesisOptions:
        """`shifts` is whether the vocoder can change the pitch."""
        rate = _FASTEST ** (self.rate / 100)
        return SynthesisOptions(
            speaking_rate=rate,
            sentence_pause=SynthesisOptions.sentence_pause / rate,
            pitch=MAX_SEMITONES * self.pitch / 100 * shifts,
        )
