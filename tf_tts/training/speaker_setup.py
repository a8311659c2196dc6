"""Chooses the speaker table and conditioning mode for a run."""

import dataclasses
import logging

from tf_tts.errors import UserError
from tf_tts.packs.card import Role, Speakers
from tf_tts.runtime.speakers import warn_of_few_speakers
from tf_tts.training.clip_embeddings import ClipEmbeddings, embed_clips, source_digest
from tf_tts.training.run import Run
from tf_tts.training.tasks.speaker import training_speakers

log = logging.getLogger(__name__)

_NAMES_SHOWN = 10


def set_up_speakers(run: Run, source: str) -> Run:
    """`source` is --speaker_embeddings."""
    card, speakers, embeddings = run.card, Speakers(), None
    names = tuple(run.data.manifest["statistics"]["speakers"])
    if card.role is Role.ENCODER:
        speakers = Speakers(training_speakers(run.data, card.settings))
    elif card.role is Role.VOICE and source:
        embeddings, digest = embed_clips(source, run.data), source_digest(source)
        before = run.source.card.speakers if run.source else Speakers()
        speakers = Speakers(
            names, embeddings.vectors.shape[1], digest, before.trained_on if before.source == digest else 0
        )
        if embeddings.encoder:
            warn_of_few_speakers(speakers.trained_on)
    elif card.role is Role.VOICE and len(names) > 1 and card.settings.speaker_dim:
        speakers = Speakers(names, card.settings.speaker_dim)
        shown = ", ".join(names[:_NAMES_SHOWN]) + (", ..." if len(names) > _NAMES_SHOWN else "")
        log.info(
            "The voice has %d speakers: %s. If they are one person, give --%sspeaker_dim=0.",
            len(names),
            shown,
            card.settings.PREFIX,
        )
    return dataclasses.replace(run, card=dataclasses.replace(card, speakers=speakers), embeddings=embeddings)


def restore_speakers(run: Run, source: str) -> Run:
    stored = run.card.speakers.source
    if source and run.card.role is Role.VOICE and source_digest(source) != stored:
        raise UserError(
            f"{run.folder} did not begin with --speaker_embeddings={source}, as that is now. "
            "Leave the flag out, since the run keeps what it needs, or use a new --run_dir."
        )
    return dataclasses.replace(run, embeddings=ClipEmbeddings.read(run.folder)) if stored else run
