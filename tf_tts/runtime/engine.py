"""From parsed text to speech, through any `Acoustic` and any `Vocoder`."""

import dataclasses
import logging
from collections.abc import Iterable, Iterator

import numpy as np

from tf_tts.runtime.blocks import at_speaking_rate
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.protocols import Acoustic, Vocoder
from tf_tts.runtime.speakers import SpeakerTable
from tf_tts.runtime.speech import Speech
from tf_tts.runtime.timestamps import time_words
from tf_tts.runtime.vocoding import vocode_blocks
from tf_tts.text.config import TextConfig
from tf_tts.text.front_end import ParsedText, Segment, TextFrontEnd, with_pauses

log = logging.getLogger(__name__)


class Engine:
    def __init__(self, text: TextConfig, speakers: SpeakerTable, acoustic: Acoustic, vocoder: Vocoder) -> None:
        self.front_end, self.speakers, self.acoustic, self.vocoder = TextFrontEnd(text), speakers, acoustic, vocoder
        self.audio = vocoder.audio

    def read(self, text: str, options: SynthesisOptions) -> ParsedText:
        return self.front_end(text, split=options.split_sentences, date_order=options.date_order)

    def speak(
        self, parts: Iterable[Segment | float], options: SynthesisOptions, *, early: bool = False
    ) -> Iterator[Speech]:
        """Refuses wrong options at once, and then gives the speech of a `ParsedText`'s parts as it is made.

        `early` gives audio before its sentence is decoded, where the models allow it, for a little more work.
        """
        self.vocoder.check(options)
        self.acoustic.check(options)
        reach = self.vocoder.reach
        lead = int(reach * options.speaking_rate) + 1 if early and reach is not None else None
        return self._speak(parts, self.speakers.choose(options), options, lead)

    def _speak(
        self, parts: Iterable[Segment | float], speaker: np.ndarray, options: SynthesisOptions, lead: int | None
    ) -> Iterator[Speech]:
        frames = 0
        for part in with_pauses(parts, options.sentence_pause):
            said = self._say(part, speaker, options, lead, frames) if isinstance(part, Segment) else self._pause(part)
            for speech in said:
                frames += len(speech.mel)
                yield speech

    def _pause(self, seconds: float) -> Iterator[Speech]:
        if frames := round(seconds * self.audio.frames_per_second):
            mel = np.full((frames, self.audio.mel_bins), self.audio.silence, np.float32)
            yield Speech(np.zeros(frames * self.audio.hop_size, np.float32), self.audio.sample_rate, mel)

    def _say(
        self, segment: Segment, speaker: np.ndarray, options: SynthesisOptions, lead: int | None, first_frame: int
    ) -> Iterator[Speech]:
        """One sentence. Its last part carries what is known only at the end."""
        sentence, rate, frames = self.acoustic(segment.ids, speaker, options, lead), options.speaking_rate, 0
        for speech, last in vocode_blocks(self.vocoder, at_speaking_rate(sentence, rate), options):
            frames += len(speech.mel)
            if last:
                starts, alignment, truncated = sentence.timing()
                if truncated:
                    log.warning(
                        "Reached the cap of %d frames without stopping, on %r. Raise --max_frames, or train longer.",
                        options.max_frames or round(frames * rate),
                        segment.text,
                    )
                bounds = first_frame + np.append(np.minimum(starts / rate, frames), frames)
                words = time_words(self.front_end.spans(segment), bounds / self.audio.frames_per_second)
                speech = dataclasses.replace(speech, alignments=(alignment,), truncated=truncated, words=words)
            yield speech
