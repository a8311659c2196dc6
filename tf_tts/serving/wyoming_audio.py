"""What a Wyoming client wants said: by whom, and the text so far."""

from typing import Any

from tf_tts.errors import UserError
from tf_tts.runtime.options import SynthesisOptions, require_type
from tf_tts.serving.report import Report
from tf_tts.serving.settings import MAX_CHARACTERS
from tf_tts.serving.speaking import Service
from tf_tts.text.arriving import ArrivingText
from tf_tts.text.tags import closeness


class WyomingAudio:
    """From audio-start to audio-stop."""

    def __init__(self, service: Service, data: dict[str, Any]) -> None:
        require_type("voice", wanted := data.get("voice") or {}, dict, "an object")
        name, language = (str(wanted[key]) if wanted.get(key) else None for key in ("name", "language"))
        self.voice = service.voices.for_language(language) if language and not name else service.voices.named(name)
        self.options, engine = SynthesisOptions(speaker=wanted.get("speaker") or None), self.voice.engine
        engine.speakers.choose(self.options)
        text_format = "ssml" if data.get("text_format") == "ssml" else service.settings.text_format
        self.text = ArrivingText(
            lambda parts: engine.read_parts(parts, self.options), text_format, self.options.sentence_pause
        )
        self.report, self.has_spoken = Report(service.metrics, self.voice.name), False
        if language and not closeness(language, engine.front_end.language):
            self.report.warn("The voice is not for the language %s. Serve one that is, with --voice.", language[:80])

    def add(self, data: dict[str, Any]) -> None:
        require_type("text", data.get("text"), str, "a string")
        self.text.add(data["text"])
        if len(self.text) > MAX_CHARACTERS:
            raise UserError(f"The text is over {MAX_CHARACTERS:,} characters. Send less at a time.")
