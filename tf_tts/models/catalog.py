"""The models by name. This module loads without TensorFlow."""

from tf_tts.models.speaker.settings import EncoderSettings
from tf_tts.models.tacotron.settings import DtcSettings, Tacotron1Settings, Tacotron2Settings
from tf_tts.models.waveglow.settings import WaveGlowSettings
from tf_tts.settings import Settings

MODEL_SETTINGS: dict[str, type[Settings]] = {
    "tacotron2": Tacotron2Settings,
    "tacotron1": Tacotron1Settings,
    "dtc": DtcSettings,
    "waveglow": WaveGlowSettings,
    "speaker_encoder": EncoderSettings,
}
VOICES = ("tacotron2", "tacotron1", "dtc")
VOCODERS = ("waveglow",)
ENCODERS = ("speaker_encoder",)
