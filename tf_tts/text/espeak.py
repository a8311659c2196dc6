"""Phonemes for many languages, from espeak-ng's library. It is GPL, so only an extra or a language's pack brings it."""

import atexit
import ctypes
import functools
import os
import re
import shutil
import tempfile
import threading
from collections.abc import Iterator

from tf_tts.dependencies import import_extra
from tf_tts.errors import UserError
from tf_tts.text.languages import language_for
from tf_tts.text.symbols import UNSPOKEN_FORMS, without_region

_NO_SOUND_DEVICE, _DO_NOT_EXIT, _UTF8, _IPA, _TIED = 2, 0x8000, 1, 2, 0x80  # from speak_lib.h
_LONGEST_PATH = 120  # bytes; espeak-ng cuts a longer one short
_ONE_AT_A_TIME = threading.Lock()  # espeak-ng keeps its state in globals
# espeak-ng drops punctuation, so it gets only what lies between. It reads the marks within a number.
_MARKS = re.compile(r"((?:\s*(?:[!;?]|(?<!\d)[,.:]|[,.:](?!\d)|(?<!\S)-+(?!\S)|--+))+\s*)")
_UNSPOKEN = str.maketrans({**dict.fromkeys(map(chr, range(32)), " "), **UNSPOKEN_FORMS})
_LANGUAGE_SWITCH = re.compile(r"\([^()]*\)")  # around a foreign word


class _Voice(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char_p), ("languages", ctypes.c_void_p), ("identifier", ctypes.c_char_p))


@functools.cache
def _library() -> ctypes.CDLL:
    loader = import_extra("espeakng_loader", "espeak", "A voice with --text.units=espeak")
    library, data = ctypes.CDLL(loader.get_library_path()), loader.get_data_path()
    if len(os.fsencode(data)) > _LONGEST_PATH:
        atexit.register(shutil.rmtree, folder := tempfile.mkdtemp(), ignore_errors=True)
        data = shutil.copytree(data, os.path.join(folder, os.path.basename(data)))
    library.espeak_TextToPhonemes.restype = ctypes.c_char_p
    library.espeak_ListVoices.restype = ctypes.POINTER(ctypes.POINTER(_Voice))
    if library.espeak_Initialize(_NO_SOUND_DEVICE, 0, os.fsencode(data), _DO_NOT_EXIT) <= 0:
        raise UserError(f"espeak-ng cannot read {data}. Run: pip install --force-reinstall espeakng-loader")
    return library


@functools.cache
def _voices() -> dict[str, bytes]:
    """By language tag, the voice that espeak-ng ranks first for it."""
    ranked = []
    for voice in _library().espeak_ListVoices(None):
        if not voice:
            break
        place = voice.contents.languages  # of entries that are each a rank's byte and a tag
        while entry := ctypes.string_at(place):
            ranked.append((entry[0], entry[1:].decode().lower(), voice.contents.identifier))
            place += len(entry) + 1
    return {tag: identifier for _, tag, identifier in sorted(ranked, reverse=True)}


def _voice_for(language: str) -> bytes:
    tag, code = language.lower().replace("_", "-"), without_region(language)
    names = (tag * (tag != code), language_for(language).espeak_voice, code)
    if not (voice := next(filter(None, map(_voices().get, names)), None)):
        raise UserError(f"espeak-ng has no --language={language}. Use --text.units=letters.")
    return voice


def voice_name(language: str) -> str:
    """As espeak-ng's own programs take it."""
    return os.path.basename(_voice_for(language).decode()).lower()


@functools.lru_cache(1)
def _select(voice: bytes) -> None:
    _library().espeak_SetVoiceByName(voice)


def _clauses(text: str, tie: str) -> Iterator[str]:
    content = text.encode(errors="replace")
    rest, mode = ctypes.c_char_p(content), _IPA | (_TIED | ord(tie) << 8 if tie else 0)
    while rest:
        yield _library().espeak_TextToPhonemes(ctypes.byref(rest), _UTF8, mode).decode(errors="replace")


def unread_characters(text: str, language: str) -> list[str]:
    unread = language_for(language).espeak_unread
    return re.findall(unread, text) if unread else []


def to_ipa(text: str, language: str, tie: str = "") -> str:
    """Keeps the punctuation and any `unread_characters`, and reads numbers. A `tie` joins the letters of one sound."""
    if language_for(language).written_in_ipa:
        return text
    if unread := unread_characters(text, language):
        pieces = filter(str.strip, re.split(f"({language_for(language).espeak_unread})", text))
        return " ".join(each if each in unread else to_ipa(each, language, tie) for each in pieces)
    parts = _MARKS.split(re.sub(r"\?+", "?", text.translate(_UNSPOKEN)))
    with _ONE_AT_A_TIME:  # espeak-ng writes "?" for a sound that it has no letter for
        _select(_voice_for(language))
        said = [
            _LANGUAGE_SWITCH.sub("", " ".join(_clauses(words, tie))).replace("?", "").strip() for words in parts[::2]
        ]
    return " ".join("".join(ipa + marks for ipa, marks in zip(said, [*parts[1::2], ""], strict=True)).split())


def to_voice_ipa(normalized: str, language: str) -> str:
    """As a voice gets it: with a full stop for the mark of each question that falls."""
    questions = language_for(language).questions
    return to_ipa(questions.with_full_stops(normalized) if questions else normalized, language)
