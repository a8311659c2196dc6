"""The pronouncing dictionary that is stored with a voice."""

from collections.abc import Mapping
from typing import Any

from tf_tts.store import storage
from tf_tts.text.config import TextConfig
from tf_tts.text.lexicon import CMUDICT, CMUDICT_NOTICE

LEXICON = "lexicon.tsv.gz"
# A key in a bundled voice's stored text settings. Users' voices get a copy, so a later release cannot change them.
USES_PACKAGE_DICTIONARY = "uses_package_dictionary"


def write_dictionary(folder: str, text: TextConfig) -> None:
    if text.lexicon:
        storage.write_bytes(storage.join(folder, LEXICON), text.lexicon)
        storage.write_bytes(storage.join(folder, CMUDICT_NOTICE.name), CMUDICT_NOTICE.read_bytes())


def read_text_config(folder: str, stored: Mapping[str, Any]) -> TextConfig:
    """From what a card in `folder` holds of it, and the dictionary."""
    path = str(CMUDICT) if stored.get(USES_PACKAGE_DICTIONARY) else storage.join(folder, LEXICON)
    return TextConfig.from_json(stored, lambda: storage.read_bytes(path))
