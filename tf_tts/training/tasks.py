"""The Task for each kind of model."""

from tf_tts.data.prepared import PreparedData
from tf_tts.inference.card import ModelCard
from tf_tts.models.catalog import ENCODERS, VOICES
from tf_tts.training.clip_embeddings import ClipEmbeddings
from tf_tts.training.speaker_task import SpeakerTask
from tf_tts.training.tacotron_task import TacotronTask
from tf_tts.training.task import Task
from tf_tts.training.waveglow_task import WaveGlowTask


def make_task(card: ModelCard, data: PreparedData, embeddings: ClipEmbeddings | None = None) -> Task:
    if card.model in VOICES:
        return TacotronTask(card, data, embeddings)
    return SpeakerTask(card, data) if card.model in ENCODERS else WaveGlowTask(card, data)
