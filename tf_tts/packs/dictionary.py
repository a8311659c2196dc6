"""The pronouncing dictionary that is stored with a voice."""

import functools
from collections.abc import Mapping
from typing import Any

from tf_tts.errors import UserError
from tf_tts.packs.files import PackFiles
from tf_tts.packs.typed_json import typed
from tf_tts.store import storage
from tf_tts.text.config import TextConfig
from tf_tts.text.lexicon import CMUDICT, CMUDICT_ID, CMUDICT_NOTICE, parse_lexicon
from tf_tts.text.settings import TextSettings

LEXICON = "lexicon.tsv.gz"


def write_dictionary(folder: str, text: TextConfig) -> None:
    if text.lexicon:
        storage.write_bytes(storage.join(folder, LEXICON), text.lexicon)
        storage.write_bytes(storage.join(folder, CMUDICT_NOTICE.name), CMUDICT_NOTICE.read_bytes())


def read_text_config(files: PackFiles, stored: Mapping[str, Any]) -> TextConfig:
    """From a card's `reading`, and the dictionary beside it."""
    settings, dictionary_id = TextSettings.from_json(stored["settings"]), stored["dictionary"]
    return TextConfig(
        settings,
        typed(str, stored["language"]),
        typed(tuple[str, ...], stored["symbols"]),
        _read_lexicon(files, dictionary_id) if settings.units == "phonemes" else b"",
        typed(dict[str, str], stored.get("pronunciations", {})),
        dictionary_id,
    )


@functools.cache
def _package_dictionary() -> bytes:
    return CMUDICT.read_bytes()


def _read_lexicon(files: PackFiles, dictionary_id: str | None) -> bytes:
    if dictionary_id == CMUDICT_ID and not files.has(LEXICON):  # the built-in voices share the package's
        return _package_dictionary()
    lexicon = files.read(LEXICON)
    try:
        if not parse_lexicon(lexicon):  # which keeps its result for the first word
            raise UserError("it has no words")
    except UserError as error:
        path = files.path_of(LEXICON)
        raise UserError(f"{path} is damaged: {error}. Restore the file, or get the voice again.") from error
    return lexicon
