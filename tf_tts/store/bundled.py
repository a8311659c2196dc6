"""Where the models that ship with the package lie."""

from pathlib import Path

from tf_tts.store import storage

NAME = "bundled"  # as a --voice, a --vocoder or an --init_from

VOICE = str(Path(__file__).parents[1] / "bundled")
WAVEGLOW = storage.join(VOICE, "vocoder")  # not the voice's own, since the harmonic vocoder is clearer
LITERT = storage.join(VOICE, "litert")  # the voice with its own vocoder; each other one has a subfolder, by its name
