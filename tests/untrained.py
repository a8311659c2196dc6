"""Tiny stored models with random weights, for tests that need no training."""

import keras
import numpy as np

from tf_tts.audio.settings import AudioSettings
from tf_tts.models.catalog import CATALOG, new_card
from tf_tts.models.stored import StoredModel
from tf_tts.packs.card import Role, Speakers
from tf_tts.text.config import TextConfig
from tf_tts.text.settings import TextSettings
from tf_tts.text.symbols import make_symbols

AUDIO = AudioSettings(fft_size=64, window_size=48, hop_size=20, mel_bins=6, sample_rate=4000, max_hz=2000)
SIZES = {"encoder_dim": 8, "prenet_dim": 4, "decoder_dim": 8, "attention_dim": 4, "postnet_dim": 4, "reduction": 3}
FLOWS = {"group": 4, "flows": 3, "early_every": 2, "layers": 2, "channels": 4, "upsample_channels": 2, "sigma": 0.1}
DURATIONS = {"encoder_dim": 8, "encoder_blocks": 2, "pitch_dim": 4, "decoder_dim": 8, "decoder_blocks": 2}
_TEXT = TextConfig(TextSettings(units="letters"), "en", make_symbols("abcdefghilnorstvwy"), b"")


def untrained(model, speakers=None, audio=AUDIO, **settings):
    kind, chance, weights = CATALOG[model], np.random.default_rng(0), {}
    text = _TEXT if kind.role is Role.VOICE else None
    card = new_card(model, kind.settings(**settings), audio, text, speakers=speakers or Speakers())
    keras.utils.set_random_seed(0)
    for name, weight in kind.build(card).named_weights().items():
        weights[name] = (weight.numpy() + weight.trainable * chance.normal(0, 0.05, weight.shape)).astype(np.float32)
    weights["corpus/mean" if model == "duration" else "mel_statistics/mean"] -= 4
    return StoredModel(card, weights)


def untrained_voice(model="tacotron2", speakers=None, *, full_audio=False, **settings):
    """It never stops before its cap."""
    small = {"encoder_layers": 1, "postnet_layers": 2} if model == "tacotron2" else {}
    voice = untrained(model, speakers, AudioSettings() if full_audio else AUDIO, **SIZES | small | settings)
    voice.weights["decoder/stop/bias"] -= 9
    if voice.card.speakers.source:
        voice.weights["colour/bias"] -= 4
        voice.weights["colour/kernel"] += 0.5
    return voice
