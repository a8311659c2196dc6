"""The PLS lexicons that an EPUB brings."""

import logging
from collections.abc import Mapping, Sequence

from tf_tts.errors import UserError
from tf_tts.text.documents.archive import MAX_TOTAL_BYTES, Archive
from tf_tts.text.pls import parse_pls

log = logging.getLogger(__name__)


def lexicons_of_pages(
    archive: Archive, linked: Sequence[Sequence[str]], listed: Sequence[str]
) -> list[Mapping[str, str]]:
    """One for each page, from the files that it has `linked`. One that is only `listed` in the manifest is for all."""
    used = {name for names in linked for name in names}
    common = [name for name in listed if name not in used]
    parsed: dict[str, Mapping[str, str]] = {}
    size = 0
    for name in dict.fromkeys([*common, *sorted(used)]):
        try:
            if (size := size + archive.size(name)) > MAX_TOTAL_BYTES:
                raise UserError(f"The lexicons unpack to over {MAX_TOTAL_BYTES:,} bytes.")
            parsed[name] = parse_pls(archive.read(name), lenient=True)
        except UserError as error:
            log.warning("The book's lexicon %s is not used. %s", name, error)
    merged = {
        names: {word: said for name in (*common, *names) for word, said in parsed.get(name, {}).items()}
        for names in set(map(tuple, linked))
    }
    return [merged[tuple(names)] for names in linked]
