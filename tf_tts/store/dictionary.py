"""The pronouncing dictionary that is stored with a voice."""

from collections.abc import Mapping
from typing import Any

from tf_tts.errors import UserError
from tf_tts.store import storage
from tf_tts.text.config import TextConfig
from tf_tts.text.lexicon import CMUDICT, CMUDICT_ID, CMUDICT_NOTICE, parse_lexicon
from tf_tts.text.settings import TextSettings

LEXICON = "lexicon.tsv.gz"
# A key in a bundled voice's stored text settings. Users' voices get a copy, so a later release cannot change them.
USES_PACKAGE_DICTIONARY = "uses_package_dictionary"


def write_dictionary(folder: str, text: TextConfig) -> None:
    if text.lexicon:
        storage.write_bytes(storage.join(folder, LEXICON), text.lexicon)
        storage.write_bytes(storage.join(folder, CMUDICT_NOTICE.name), CMUDICT_NOTICE.read_bytes())


def read_text_config(folder: str, stored: Mapping[str, Any]) -> TextConfig:
    """From what a card in `folder` holds of it, and the dictionary."""
    settings = TextSettings.from_json(stored["settings"])
    lexicon = _read_lexicon(storage.join(folder, LEXICON), stored) if settings.units == "phonemes" else b""
    dictionary_id = stored["dictionary"] if "dictionary" in stored else dictionary_id_of(lexicon)
    symbols, pronunciations = tuple(stored["symbols"]), stored.get("pronunciations", {})
    return TextConfig(settings, stored["language"], symbols, lexicon, pronunciations, dictionary_id)


def dictionary_id_of(lexicon: bytes) -> str | None:
    """For a card from a release that stored no id."""
    return CMUDICT_ID if lexicon == CMUDICT.read_bytes() else None


def _read_lexicon(path: str, stored: Mapping[str, Any]) -> bytes:
    if (stored.get("dictionary") == CMUDICT_ID or stored.get(USES_PACKAGE_DICTIONARY)) and not storage.exists(path):
        return CMUDICT.read_bytes()
    lexicon = storage.read_bytes(path)
    try:
        if not parse_lexicon(lexicon):  # which keeps its result for the first word
            raise UserError("it has no words")
    except UserError as error:
        raise UserError(f"{path} is damaged: {error}. Restore the file, or get the voice again.") from error
    return lexicon
