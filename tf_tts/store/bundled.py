"""Where the models that ship with the package lie."""

from pathlib import Path
from typing import NamedTuple

from tf_tts.audio.settings import PRESETS, AudioSettings
from tf_tts.store import storage

NAME = "bundled"  # as a --voice, a --vocoder, an --encoder or an --init_from
NEAREST = "nearest"  # as an --init_from

VOICE = str(Path(__file__).parents[1] / "bundled")
WAVEGLOW = storage.join(VOICE, "vocoder")
ENCODER = storage.join(VOICE, "speaker_encoder_16k")
SOURCE_FILTERS = {PRESETS[name]: storage.join(VOICE, "source_filter_" + name) for name in ("16k", "22k")}


class BundledVoice(NamedTuple):
    folder: str
    description: str
    gender: str  # as SSML asks for a voice


VOICES = {
    NAME: BundledVoice(VOICE, "A woman, US English, 16 kHz. Learned from CMU ARCTIC's recordings of slt.", "female"),
    "john": BundledVoice(
        storage.join(VOICE, "john"),
        "A man, US English, 22.05 kHz. Learned from synthetic speech: Piper's john.",
        "male",
    ),
    "ljspeech": BundledVoice(
        storage.join(VOICE, "ljspeech"),
        "A woman, US English, 22.05 kHz. Learned from synthetic speech: Piper's ljspeech.",
        "female",
    ),
}


def voice_for(wanted: str) -> str | None:
    """The bundled voice of that name, or the first of that gender."""
    return next((name for name, voice in VOICES.items() if wanted.lower() in (name, voice.gender)), None)


def litert_of(folder: str) -> str:
    """The LiteRT form of a bundled voice, which holds no vocoder, or of a source-filter vocoder."""
    return storage.join(folder, "litert")


def source_filter_like(audio: AudioSettings) -> str:
    """The one to start training from."""
    return SOURCE_FILTERS[min(SOURCE_FILTERS, key=lambda ours: abs(ours.sample_rate - audio.sample_rate))]


LITERT = litert_of(VOICE)  # WaveGlow and each untrained vocoder have a subfolder here, by name
