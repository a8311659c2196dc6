"""Makes the bundled LiteRT files from the bundled weights. Run it when those, or the graphs, change.

python -m tools.make_bundled_litert
"""

import os
import shutil
from pathlib import Path

from tf_tts.backends.litert.card import write_card
from tf_tts.backends.tensorflow.vocoders import UNTRAINED
from tf_tts.export.litert import write_vocoder, write_voice
from tf_tts.models.parts import find_parts
from tf_tts.store import bundled
from tf_tts.store.dictionary import USES_PACKAGE_DICTIONARY


def write_bundled(folder: Path) -> None:
    """The voice with its own vocoder at the top, and each other vocoder in a subfolder."""
    voice, trained = find_parts(None, bundled.NAME, "latest")
    assert trained
    graphs = {name: make(voice.card.audio) for name, make in UNTRAINED.items()} | {trained.card.model: trained.graph()}
    for name, graph in graphs.items():
        own = name == voice.card.settings.vocoder
        os.makedirs(target := str(folder if own else folder / name), exist_ok=True)
        card = write_vocoder(target, name, graph)
        if own:
            card |= write_voice(target, voice)
            card["reading"][USES_PACKAGE_DICTIONARY] = True
        write_card(target, card)


if __name__ == "__main__":
    shutil.rmtree(bundled.LITERT, ignore_errors=True)
    write_bundled(Path(bundled.LITERT))
