"""SSML as a document."""

import html
import io
import logging
import re
from collections.abc import Mapping
from typing import NamedTuple
from xml.sax import ContentHandler, SAXParseException
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DefusedXmlException, expatreader

from tf_tts.errors import UserError
from tf_tts.text.blocks import PARAGRAPH_PAUSE
from tf_tts.text.documents.builder import ParagraphBuilder, as_shown
from tf_tts.text.documents.form import Chapter, Document, Hint, TextSpan
from tf_tts.text.documents.hints import arpabet_of
from tf_tts.text.documents.languages import in_language
from tf_tts.text.documents.ssml_prosody import changed_prosody, emphasis_level
from tf_tts.text.english.say_as import SAY_AS
from tf_tts.text.pauses import break_seconds
from tf_tts.text.spans import Prosody
from tf_tts.text.tags import stated_language

log = logging.getLogger(__name__)

MAX_DEPTH = 100
_PAUSES = {"speak": 1.0, "s": 1.0, "p": PARAGRAPH_PAUSE}
_LANGUAGE_KEYS = ("xml:lang", "lang", "language", "languages")
_NOT_SPEECH = ("desc", "metadata")


def parse_ssml(text: str) -> Document:
    text = re.sub(r"^(\s*)<\?xml[^>]*>", r"\1", text)  # it is text by now, whatever encoding it claims
    if not (root := re.search(r"<(\w+:|)speak\b", text)):
        text = f"<speak>{text}</speak>"
    # Many files name the W3C's DTD. That is allowed, and the parser fetches nothing by default.
    parser, reader = expatreader.create_parser(forbid_external=False), _Reader(root[1] if root else "")
    parser.setContentHandler(reader)
    try:
        parser.parse(io.StringIO(text))
    except SAXParseException as error:
        raise UserError(
            f"Line {error.getLineNumber()} is not well-formed SSML: {error.getMessage()}. "
            'Close each tag, put each value in straight "quotes", and write & as &amp; and < as &lt;. '
            "If it is not SSML, give --text_format=plain."
        ) from error
    except DefusedXmlException as error:
        raise UserError("The SSML declares XML entities, which are not read. Write their text in place.") from error
    except UserError as error:
        raise UserError(f"Line {parser.getLineNumber()}: {error}") from error
    if reader.unsupported:
        log.warning("This SSML is not supported, and only its text is read: %s.", ", ".join(reader.unsupported))
    return Document((Chapter("", tuple(in_language(reader.builder.parts, reader.language))),))


class _Scope(NamedTuple):
    """What holds inside an element."""

    prosody: Prosody = Prosody()
    voice: str | None = None
    hint: Hint | None = None
    spoken: bool = True
    language: str = ""


class _Reader(ContentHandler):
    def __init__(self, prefix: str) -> None:
        super().__init__()
        self._prefix, self._azure = prefix, False
        self.builder, self.language = ParagraphBuilder(), ""
        self.unsupported: dict[str, None] = {}
        self._scopes, self._text = [_Scope()], list[str]()

    def characters(self, content: str) -> None:
        if self._scopes[-1].spoken:
            self._text.append(content)

    def skippedEntity(self, name: str) -> None:
        self.characters(html.unescape(f"&{name};"))

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        if len(self._scopes) > MAX_DEPTH:
            raise UserError(f"Tags nest over {MAX_DEPTH} deep. Close each one.")
        scope = self._scopes[-1]
        self._azure |= "xmlns:mstts" in attrs
        if scope.hint is None and scope.spoken:  # the others hold only text
            self._add_text(scope)
            name, values = name.removeprefix(self._prefix), dict(attrs.items())
            scope = self._in_language(name, values, self._enter(name, values, scope))
        self._scopes.append(scope)
        self._take_voice()

    def endElement(self, name: str) -> None:
        scope = self._scopes.pop()
        if self._scopes[-1].hint is None and self._scopes[-1].spoken:
            self._add_text(scope)
            if pause := _PAUSES.get(name.removeprefix(self._prefix)):
                self.builder.end_paragraph(pause)
        self._take_voice()

    def _in_language(self, name: str, values: Mapping[str, str], scope: _Scope) -> _Scope:
        language = stated_language(next(filter(None, map(values.get, _LANGUAGE_KEYS)), "").partition(" ")[0])
        if name == "speak" and len(self._scopes) == 1:
            self.language = language
        elif language or (name == "voice" and "name" in values):  # a voice that is named reads any language
            return scope._replace(language="" if "name" in values else language)
        return scope

    def _add_text(self, scope: _Scope) -> None:
        self.builder.language = scope.language
        self.builder.add(TextSpan(as_shown("".join(self._text)), scope.hint, scope.prosody))
        self._text = []

    def _take_voice(self) -> None:
        if (voice := self._scopes[-1].voice) != self.builder.voice:
            self.builder.end_paragraph(1.0)
            self.builder.voice = voice

    def _enter(self, name: str, values: Mapping[str, str], scope: _Scope) -> _Scope:
        if name in _PAUSES:
            self.builder.end_paragraph(_PAUSES[name])
        elif name == "break":
            if (seconds := break_seconds(values)) or "time" in values:
                self.builder.add_silence(seconds)
            self._text = [" "]
        elif name in ("sub", "say-as", "phoneme"):
            return scope._replace(hint=self._hint(name, values))
        elif name == "prosody":
            prosody, unread = changed_prosody(scope.prosody, values, azure=self._azure)
            self.unsupported |= dict.fromkeys(f"<prosody {each}>" for each in unread)
            return scope._replace(prosody=prosody)
        elif name == "emphasis":
            return scope._replace(prosody=scope.prosody._replace(emphasis=emphasis_level(values)))
        elif name == "voice" and (wanted := values.get("name") or values.get("gender")):
            return scope._replace(voice=wanted)
        elif name not in ("lang", "voice") or values.keys().isdisjoint(_LANGUAGE_KEYS):
            self.unsupported[f"<{name}>"] = None
        return scope._replace(spoken=name not in _NOT_SPEECH)

    def _hint(self, name: str, values: Mapping[str, str]) -> Hint | None:
        key = {"sub": "alias", "phoneme": "ph", "say-as": "interpret-as"}[name]
        if key not in values:
            raise UserError(f'<{name}> has no {key}. Write it as <{name} {key}="...">.')
        value, alphabet = as_shown(values[key]).strip(), values.get("alphabet", "ipa")
        if name == "sub":
            return Hint("sub", value)
        if name == "say-as" and value.lower() in SAY_AS:
            return Hint(value.lower(), values.get("format", "").lower())
        if name == "phoneme" and (phonemes := arpabet_of(value, alphabet)):
            return Hint("arpabet", phonemes)
        self.unsupported[f'<say-as {key}="{value}">' if name == "say-as" else f'<phoneme alphabet="{alphabet}">'] = None
        return None
