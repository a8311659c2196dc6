"""The models by name. This module loads without TensorFlow."""

from tf_tts.models.tacotron.settings import TacotronSettings
from tf_tts.models.waveglow.settings import WaveGlowSettings
from tf_tts.settings import Settings

MODEL_SETTINGS: dict[str, type[Settings]] = {"tacotron2": TacotronSettings, "waveglow": WaveGlowSettings}
VOICES = ("tacotron2",)
VOCODERS = ("waveglow",)
