"""The Python interface's voice, which also writes files as `synthesize` does."""

import numbers
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tf_tts import loading
from tf_tts.audio.formats import FORMATS
from tf_tts.errors import UserError
from tf_tts.outputs import speaking
from tf_tts.outputs.book_tags import TAG_NAMES, require_tags, retagged
from tf_tts.outputs.chapters import report_left_out
from tf_tts.outputs.mastering import Mastering
from tf_tts.outputs.numbered_files import NumberedFiles
from tf_tts.outputs.paths import OutputPaths
from tf_tts.packs.finding import VoiceChoice
from tf_tts.runtime.engine import Engine
from tf_tts.runtime.once import once
from tf_tts.runtime.options import STANDARD_OUTPUT, SynthesisOptions, require_type
from tf_tts.runtime.synthesizer import Synthesizer, require_no_text_format
from tf_tts.store import storage
from tf_tts.store.storage import PathLike
from tf_tts.text.documents.form import Chapter, Document
from tf_tts.text.documents.formats import parse_text
from tf_tts.text.documents.selection import select_chapters

_A_PATH = "a path, as a string or a Path"


class Written(NamedTuple):
    seconds: float
    cut_off: int  # sentences
    dropped: int  # words


class Voice(Synthesizer):
    """Made by `load_voice`. Threads may share one."""

    def write(
        self,
        text: str | Document | Chapter,
        path: PathLike,
        *,
        output_format: str | None = None,
        loudness: float | None = None,
        mastering: str | None = None,
        title: str | None = None,
        author: str | None = None,
        cover: PathLike | None = None,
        timestamps: PathLike | Sequence[PathLike] = (),
        encoding: str | None = None,
        **options: Any,
    ) -> Written:
        """Writes the same files as the command does with these flags, for a text of any length.

        `path` is one file, such as "book.m4b". With an `output_format`, it is a folder that gets a file for each
        chapter, and so it is with `mastering="acx"`, unless it ends as an audio file does.
        After an interruption, the same call goes on from what was spoken. The other options are those of `synthesize`.
        """
        require_type("text", text, (str, Document, Chapter), "a string, a document or a chapter")
        for name, value in (("title", title), ("author", author), ("output_format", output_format)):
            require_type(name, value, (str, type(None)), "a string")
        require_type("cover", cover, (str, os.PathLike, type(None)), _A_PATH)
        targets = _targets(path, output_format, timestamps, encoding, Mastering(loudness, mastering))
        chosen = targets.options_for(SynthesisOptions.from_keywords(options))
        for name, given in zip(TAG_NAMES, (title, author, cover), strict=True):
            if given is not None:
                require_tags(targets, name)
        document = retagged(_as_document(text, chosen), title, author, cover)
        engine, inputs = self._engine_for(chosen), [os.fspath(each) for each in (cover, *chosen.references) if each]
        if not targets.ending:
            targets.check_files(inputs)
            with targets.locked():
                tally = speaking.speak_document(engine, document, targets, chosen)
        elif isinstance(text, Chapter):
            raise UserError(f"A folder takes a whole document. Give load_document(..., chapters=[{text.number}]).")
        else:
            with (files := NumberedFiles(targets, inputs)).locked():
                tally = speaking.speak_chapters(engine, document, files, chosen)
        return Written(tally.written, tally.cut_off, tally.dropped)


def _targets(
    path: PathLike, ending: str | None, timestamps: Any, encoding: str | None, mastering: Mastering
) -> OutputPaths:
    timestamps = timestamps if isinstance(timestamps, list | tuple) else [timestamps] * (timestamps is not None)
    for name, value in (("path", path), *(("timestamps", each) for each in timestamps)):
        require_type(name, value, (str, os.PathLike), _A_PATH)
    if (path := os.fspath(path)) in ("", STANDARD_OUTPUT):
        raise UserError(f"path={path!r} must name a file or a folder.")
    if ending is None and mastering.is_acx and os.path.splitext(path)[1].lower()[1:] not in FORMATS:
        ending = "mp3"
    if ending is None and storage.isdir(path):
        raise UserError(f'{path} is a folder. Name a file in it, or give an output_format such as "mp3".')
    times = [*map(os.fspath, timestamps)]
    return OutputPaths(path, timestamps=times, encoding=encoding, mastering=mastering, ending=ending)


def _as_document(text: str | Document | Chapter, options: SynthesisOptions) -> Document:
    if isinstance(text, str):
        document = select_chapters(parse_text(text, options.text_format, split=options.split_sentences))
        report_left_out(document)
        return document
    require_no_text_format(options)
    return text if isinstance(text, Document) else Document((text,), text.title)


def load_voice(
    path: PathLike | None = None,
    *,
    language: str | None = None,
    vocoder: PathLike | None = None,
    checkpoint: str | int = "latest",
    lexicon: PathLike | None = None,
    jit: bool = True,
) -> Voice:
    """Loads a voice by its name, or a run, an export, a .zip pack or "hf://OWNER/REPO"; by default, "kore".

    With a `language`, such as "de", it is the first installed voice of that one.
    The default voice also takes a `reference`, and then speaks as the person in that clip.
    `vocoder` is a run, an export, "source_filter", "bundled", "harmonic" or "griffin_lim"; by default, the voice's own.
    `checkpoint` is "latest", "best" or a step. `lexicon` is a file of your own pronunciations.
    `jit` compiles the decoder with XLA, where TensorFlow runs it.
    """
    for name, value in (("path", path), ("vocoder", vocoder), ("lexicon", lexicon)):
        require_type(name, value, (str, os.PathLike, type(None)), _A_PATH)
    require_type("checkpoint", checkpoint, (str, numbers.Integral), '"latest", "best" or a step')
    require_type("jit", jit, (numbers.Integral, np.bool_), "True or False")
    require_type("language", language, (str, type(None)), 'a tag, such as "de"')
    choice = VoiceChoice(path, vocoder, checkpoint, lexicon)

    def load_cloning() -> Engine:
        return loading.load_chosen(choice._replace(reference=True), language, jit=bool(jit))

    return Voice(loading.load_chosen(choice, language, jit=bool(jit)), once(load_cloning) if path is None else None)
