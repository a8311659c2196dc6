"""What a Wyoming client wants said: by whom, and the text so far, from which sentences are taken as they end."""

import dataclasses
import re
from typing import Any

from tf_tts.errors import UserError
from tf_tts.runtime.options import SynthesisOptions, require_type
from tf_tts.serving.settings import MAX_CHARACTERS
from tf_tts.serving.speaking import Service
from tf_tts.serving.voices import ServedVoice
from tf_tts.text.arriving import finished_length
from tf_tts.text.documents.formats import may_open_ssml
from tf_tts.text.symbols import without_region

_MAY_END = re.compile(r"[.!?…。？！\n]|.{300}")
_CLOSING_MARK = re.compile(r"(?:[!?…]|(?<!\d)\.)[\"'”’)*_]*$")  # "21." may go on as "21.5"


@dataclasses.dataclass
class Utterance:
    """From audio-start to audio-stop."""

    voice: ServedVoice
    options: SynthesisOptions
    pending: str = ""
    has_spoken: bool = False

    @classmethod
    def asked_for(cls, service: Service, data: dict[str, Any]) -> "Utterance":
        voices = service.voices
        require_type("voice", wanted := data.get("voice") or {}, dict, "an object")
        name, language = (str(wanted[key]) if wanted.get(key) else None for key in ("name", "language"))
        languages = {each: without_region(voice.engine.front_end.language) for each, voice in voices.voices.items()}
        fitting = (each for each in languages if language and languages[each] == without_region(language))
        voice = voices.named(name or next(fitting, None))
        options = SynthesisOptions(
            speaker=wanted.get("speaker") or None,
            text_format="ssml" if data.get("text_format") == "ssml" else service.settings.text_format,
        )
        voice.engine.speakers.choose(options)
        return cls(voice, options)

    def add(self, data: dict[str, Any]) -> None:
        require_type("text", data.get("text"), str, "a string")
        self.pending += data["text"]
        if len(self.pending) > MAX_CHARACTERS:
            raise UserError(f"The text is over {MAX_CHARACTERS:,} characters. Send less at a time.")

    @property
    def may_have_sentence(self) -> bool:
        """A quick look, which spares most pieces a turn on a worker."""
        return bool(_MAY_END.search(self.pending))

    def take_sentences(self, *, after_lull: bool) -> str:
        """SSML and HTML can be read only once they are whole."""
        opens_ssml = not self.has_spoken and may_open_ssml(self.pending)
        if opens_ssml or self.options.text_format in ("ssml", "html"):
            return ""
        has_ended = after_lull and bool(_CLOSING_MARK.search(self.pending[-8:]))
        end = finished_length(self.voice.engine.front_end, self.pending + " " * has_ended)
        taken, self.pending = self.pending[:end], self.pending[end:]
        if end:
            self.options = dataclasses.replace(self.options, text_format=self.options.text_format or "plain")
        return taken
