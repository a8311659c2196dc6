"""The Task for each kind of model."""

from tf_tts.data.prepared import PreparedData
from tf_tts.inference.card import ModelCard
from tf_tts.models.catalog import VOICES
from tf_tts.training.tacotron_task import TacotronTask
from tf_tts.training.task import Task
from tf_tts.training.waveglow_task import WaveGlowTask


def make_task(card: ModelCard, data: PreparedData) -> Task:
    return TacotronTask(card, data) if card.model in VOICES else WaveGlowTask(card, data)
