"""The file that `--lexicon` names."""

import io
import logging

from tf_tts.errors import UserError
from tf_tts.text.pls import parse_pls
from tf_tts.text.user_lexicon.lines import parse_lines
from tf_tts.text.user_lexicon.respelling import Respeller
from tf_tts.textfile import decode_lines

log = logging.getLogger(__name__)

_MAX_BYTES = 20_000_000


def read_pronunciations(path: str, respeller: Respeller | None = None) -> dict[str, str]:
    """Each entry's ARPAbet, from lines of text or from PLS."""
    try:
        with open(path, "rb") as file:
            content = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(content) > _MAX_BYTES:
        raise UserError(f"{path} is over the limit of {_MAX_BYTES:,} bytes. Divide it.")
    if not (path.lower().endswith((".pls", ".xml")) or b"<lexicon" in content[:2000]):
        entries = parse_lines(decode_lines(io.BytesIO(content), path, _MAX_BYTES), path, respeller or Respeller())
    else:
        try:
            entries = parse_pls(content, respeller=respeller)
        except UserError as error:
            raise UserError(f"{path}: {error}") from error
    if not entries:
        log.warning("%s has no entries, so it changes nothing.", path)
    return entries
