"""Settling who a run's speakers are, and how its voice is told which one speaks."""

import dataclasses
import logging

from tf_tts.errors import UserError
from tf_tts.inference.embedder import warn_of_few_speakers
from tf_tts.models.catalog import ENCODERS, VOICES
from tf_tts.models.tacotron.speakers import Speakers
from tf_tts.training.clip_embeddings import ClipEmbeddings, embed_clips, source_digest
from tf_tts.training.run import Run
from tf_tts.training.speaker_task import training_speakers

log = logging.getLogger(__name__)

_NAMES_SHOWN = 10


def cast_new(run: Run, source: str) -> Run:
    """`source` is --speaker_embeddings."""
    card, speakers, embeddings = run.card, Speakers(), None
    names = tuple(run.data.manifest["statistics"]["speakers"])
    if card.model in ENCODERS:
        speakers = Speakers(training_speakers(run.data, card.settings))
    elif card.model in VOICES and source:
        embeddings, digest = embed_clips(source, run.data), source_digest(source)
        before = run.source.card.speakers if run.source else Speakers()
        speakers = Speakers(names, embeddings.vectors.shape[1], digest, before.heard if before.source == digest else 0)
        if embeddings.encoder:
            warn_of_few_speakers(speakers.heard)
    elif card.model in VOICES and len(names) > 1 and card.settings.speaker_dim:
        speakers = Speakers(names, card.settings.speaker_dim)
        shown = ", ".join(names[:_NAMES_SHOWN]) + (", ..." if len(names) > _NAMES_SHOWN else "")
        log.info(
            "The voice has %d speakers: %s. If they are one person, give --tacotron.speaker_dim=0.", len(names), shown
        )
    return dataclasses.replace(run, card=dataclasses.replace(card, speakers=speakers), embeddings=embeddings)


def cast_resumed(run: Run, source: str) -> Run:
    stored = run.card.speakers.source
    if source and run.card.model in VOICES and source_digest(source) != stored:
        raise UserError(
            f"{run.folder} did not begin with --speaker_embeddings={source}, as that is now. "
            "Leave the flag out, since the run keeps what it needs, or use a new --run_dir."
        )
    return dataclasses.replace(run, embeddings=ClipEmbeddings.read(run.folder)) if stored else run
