"""Chooses the speaker table and conditioning mode for a run."""

import dataclasses
import logging

from tf_tts.errors import UserError
from tf_tts.models.duration.analyser import reference_audio
from tf_tts.packs.card import ModelCard, Role, Speakers
from tf_tts.packs.finding import find
from tf_tts.packs.names import AVERAGE, BUNDLED
from tf_tts.packs.old_formats import FIRST_BUNDLED_ENCODER
from tf_tts.runtime.speakers import warn_of_few_speakers
from tf_tts.training.clip_embeddings import FROM_DATA, ClipEmbeddings, embed_clips, source_digest
from tf_tts.training.run import Run
from tf_tts.training.tasks.speaker import training_speakers

log = logging.getLogger(__name__)

_NAMES_SHOWN = 10


def set_up_speakers(run: Run, source: str) -> Run:
    """`source` is --speaker_embeddings."""
    card, speakers, embeddings = run.card, Speakers(), None
    names = tuple(run.data.manifest["statistics"]["speakers"])
    takes_reference = getattr(card.settings, "takes_reference", False)
    if takes_reference:
        source = _encoder_for_reference(run, source)
    if run.source and run.source.pack and run.source.pack.encoder and _is_first_bundled(source, run.source.card):
        source = run.source.folder  # the voice that this one starts from knows no other encoder's vectors
    if card.role is Role.ENCODER:
        speakers = Speakers(training_speakers(run.data, card.settings))
    elif card.role is Role.VOICE and source:
        embeddings, digest = embed_clips(source, run.data), source_digest(source)
        before = run.source.card.speakers if run.source else Speakers()
        speakers = Speakers(
            names, embeddings.vectors.shape[1], digest, before.trained_on if before.source == digest else 0
        )
        if takes_reference:  # its speakers have no vectors of their own
            speakers = dataclasses.replace(speakers, names=(AVERAGE,), earlier=speakers.trained_on)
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


def _encoder_for_reference(run: Run, source: str) -> str:
    flag = "--duration.conditioning=reference"
    if run.card.audio.scale != "log" or run.card.audio.preemphasis:
        raise UserError(f"{flag} needs plain log-mels. Prepare the data with --audio=22k or 16k.")
    if source == FROM_DATA or source.endswith(".json"):
        raise UserError(f"{flag} needs an encoder. Name one as --speaker_embeddings, or leave that flag out.")
    # A reference is read once for both, and `clone` gives the encoder the voice's mels.
    theirs, ours = find(source or BUNDLED, Role.ENCODER, flag="--speaker_embeddings").card.audio, run.card.audio
    frames = {name: getattr(theirs, name) for name in ("fft_size", "window_size", "hop_size", "peak")}
    if differences := list(theirs.differences(dataclasses.replace(reference_audio(ours), **frames))):
        raise UserError(f"{flag} needs an encoder with other audio settings: {', '.join(differences)}. Name another.")
    return source or BUNDLED


def _is_first_bundled(source: str, card: ModelCard) -> bool:
    """Whether `source` names the encoder that this voice holds a copy of, by the name that it had then."""
    return source == BUNDLED and card.speakers.source == FIRST_BUNDLED_ENCODER


def restore_speakers(run: Run, source: str) -> Run:
    stored = run.card.speakers.source
    if (
        source
        and run.card.role is Role.VOICE
        and not (_is_first_bundled(source, run.card) or source_digest(source) == stored)
    ):
        raise UserError(
            f"{run.folder} did not begin with --speaker_embeddings={source}, as that is now. "
            "Leave the flag out, since the run keeps what it needs, or use a new --run_dir."
        )
    return dataclasses.replace(run, embeddings=ClipEmbeddings.read(run.folder)) if stored else run
