"""Copies a run's weights into the package, with kernels in half precision.

python tools/build/bundle_weights.py RUN tf_tts/bundled/FOLDER
"""

import sys
from pathlib import Path

from tf_tts.models.catalog import CATALOG
from tf_tts.models.stored import load_models, pack
from tf_tts.store.card import CARD, FORMAT_VERSION
from tf_tts.store.dictionary import LEXICON, USES_PACKAGE_DICTIONARY
from tf_tts.store.markers import read_marker, write_marker
from tf_tts.text.lexicon import CMUDICT_NOTICE


def bundle(run: str, folder: Path) -> None:
    pack(list(load_models(run, list(CATALOG))), str(folder), half=True)
    card = read_marker(str(folder / CARD), version=FORMAT_VERSION)
    if "reading" in card:  # the dictionary ships once
        card["reading"][USES_PACKAGE_DICTIONARY] = True
        write_marker(str(folder / CARD), card, version=FORMAT_VERSION)
        for name in (LEXICON, CMUDICT_NOTICE.name):
            (folder / name).unlink()


if __name__ == "__main__":
    bundle(sys.argv[1], Path(sys.argv[2]))
