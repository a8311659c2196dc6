"""Running a voice and a vocoder in this process."""

import dataclasses
import functools
import logging
from collections.abc import Iterable, Iterator

import numpy as np
import tensorflow as tf

from tf_tts.audio import spectrogram
from tf_tts.errors import UserError
from tf_tts.inference.acoustic import Acoustic, DecoderControls
from tf_tts.inference.blocks import paced
from tf_tts.inference.embedder import Embedder, warn_of_few_speakers
from tf_tts.inference.options import SynthesisOptions
from tf_tts.inference.parts import build_vocoder
from tf_tts.inference.player import MelPlayer
from tf_tts.inference.speech import Speech
from tf_tts.inference.stepper import Stepper, Take
from tf_tts.inference.stored import StoredModel
from tf_tts.inference.timestamps import time_words
from tf_tts.inference.vocoders import VocoderControls
from tf_tts.text.reader import Piece, Reader, with_pauses

log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class _Request:
    options: SynthesisOptions
    decoder: DecoderControls
    vocoder: VocoderControls
    lead: int | None  # the frames that the vocoder needs beyond its first audio, or None to speak by sentence


class Engine:
    def __init__(self, voice: StoredModel, vocoder: StoredModel | None, *, jit: bool) -> None:
        self.acoustic = Acoustic.load(voice)
        self.audio, self.player = voice.card.audio, MelPlayer(build_vocoder(voice, vocoder))
        self._voice, self.speakers, self._jit = voice, voice.card.speakers.names, jit
        self.read = Reader(self.acoustic.reading)

    @functools.cached_property
    def _stepper(self) -> Stepper:
        return Stepper(self.acoustic, jit=self._jit)

    @functools.cached_property
    def _embedder(self) -> Embedder:
        if (encoder := self._voice.own_encoder()) is None:
            raise UserError(
                "This voice cannot clone. Train one with --speaker_embeddings=ENCODER_RUN, or fine-tune it."
            )
        warn_of_few_speakers(self.acoustic.speakers.heard)
        return Embedder(encoder.build())

    def speak(
        self, parts: Iterable[Piece | float], options: SynthesisOptions, *, early: bool = False
    ) -> Iterator[Speech]:
        """Refuses wrong options at once, and then gives a `Script`'s parts as they are made.

        `early` gives audio before its sentence is decoded, where the models allow it, for a little more work.
        """
        vocoder, decoder = self.player.vocoder.controls(options), self.acoustic.controls(options)
        if options.references:
            decoder = decoder._replace(speaker=tf.constant(self._embedder.of_references(options.references)[None]))
        reach = self.player.vocoder.reach
        lead = int(reach * options.speaking_rate) + 1 if early and reach is not None else None
        return self._speak(parts, _Request(options, decoder, vocoder, lead))

    def _speak(self, parts: Iterable[Piece | float], request: _Request) -> Iterator[Speech]:
        frames = 0
        for part in with_pauses(parts, request.options.sentence_pause):
            for speech in self._say(part, request, frames) if isinstance(part, Piece) else self._pause(part):
                frames += len(speech.mel)
                yield speech

    def _pause(self, seconds: float) -> Iterator[Speech]:
        if frames := round(seconds * self.audio.frames_per_second):
            mel = np.full((frames, self.audio.mel_bins), spectrogram.silence(self.audio), np.float32)
            yield Speech(np.zeros(frames * self.audio.hop_size, np.float32), self.audio.sample_rate, mel)

    def _say(self, piece: Piece, request: _Request, first_frame: int) -> Iterator[Speech]:
        """One sentence. Its last part carries what is known only at the end."""
        take, rate = Take(self._stepper, piece.ids, request.decoder), request.options.speaking_rate
        last_frame = first_frame
        for speech, last in self.player.stream(paced(take.blocks(request.lead), rate), request.vocoder):
            last_frame += len(speech.mel)
            if last:
                if take.truncated:
                    log.warning(
                        "Reached the cap of %d frames without stopping, on %r. Raise --max_frames, or train longer.",
                        take.frames,
                        piece.text,
                    )
                times = (
                    np.array([self._stepper.reduction / rate, first_frame, last_frame]) / self.audio.frames_per_second
                )
                words = time_words(self.read.spans(piece), take.alignment, *times.tolist())
                speech = dataclasses.replace(
                    speech, alignments=(take.alignment,), truncated=take.truncated, words=words
                )
            yield speech
