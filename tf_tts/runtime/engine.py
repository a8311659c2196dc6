"""From parsed text to speech, through any `Acoustic` and any `Vocoder`."""

import dataclasses
import logging
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from tf_tts.audio.settings import AudioSettings
from tf_tts.errors import UserError
from tf_tts.runtime import limiter, prosody
from tf_tts.runtime.casting import GENDERS, Casting, ListedVoice, OtherVoices
from tf_tts.runtime.frames import Frames, at_speaking_rate
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.protocols import Acoustic, SentenceStream, Vocoder
from tf_tts.runtime.resampling import at_sample_rate
from tf_tts.runtime.retries import decode_uncut
from tf_tts.runtime.speakers import SpeakerTable
from tf_tts.runtime.speech import Speech, at_audio_settings, join, silence
from tf_tts.runtime.timestamps import time_words, words_at
from tf_tts.runtime.vocoding import vocode_blocks, vocode_frames
from tf_tts.text.documents.form import Chapter, Document, Part, paragraphs_of, parts_of, sections_of
from tf_tts.text.documents.formats import parts_to_say
from tf_tts.text.front_end import ParsedText, Segment, TextFrontEnd, with_pauses

log = logging.getLogger(__name__)

_SAMPLE_FRAMES = 40


def _with_dialogue(parts: list[Part], options: SynthesisOptions) -> list[Part]:
    if options.dialogue_voice is None:
        return parts
    from tf_tts.text.dialogue import with_dialogue  # only now, to spare every other start

    return with_dialogue(parts, options.dialogue_voice)


def _said_by(voice: str | None, parts: Iterable[Speech]) -> Iterator[Speech]:
    return (dataclasses.replace(part, voice=voice) for part in parts)


@dataclasses.dataclass(frozen=True, eq=False)
class Engine:
    front_end: TextFrontEnd
    speakers: SpeakerTable
    acoustic: Acoustic
    vocoder: Vocoder
    others: "OtherVoices[Engine] | None" = None  # for the passages that markup gives to another voice or language
    gender: str = ""
    language: str = ""  # that was asked for, which may have another region than the voice's
    is_default: bool = False  # if nobody chose it, it leaves a document in another language to a voice of that one

    @property
    def audio(self) -> AudioSettings:
        return self.vocoder.audio

    def sample_rate(self, options: SynthesisOptions) -> int:
        """Of its speech."""
        return options.sample_rate or self.audio.sample_rate

    def as_speaker(self, vector: np.ndarray) -> "Engine":
        """A voice of that one speaker, with the same models."""
        return dataclasses.replace(self, speakers=SpeakerTable({"only": vector}, only="only"))

    def read(self, text: str, options: SynthesisOptions) -> ParsedText:
        """Raises `UserError` if nothing can be said."""
        parsed = self.read_as(text, options.text_format, options)
        self.front_end.require_speech(parsed, text)
        return parsed

    def read_as(self, text: str, text_format: str | None, options: SynthesisOptions) -> ParsedText:
        """Of a text that may have nothing to say."""
        parts = parts_to_say(text, text_format, split=options.split_sentences)
        return self.read_parts(_with_dialogue(parts, options), options)

    def sections(self, whole: Document | Chapter, options: SynthesisOptions) -> Iterator[list[Part]]:
        """For `read_parts`. The dialogue is found first, as a quotation may span two of them."""
        return sections_of(_with_dialogue(parts_of(whole), options))

    def read_sections(self, whole: Document | Chapter, options: SynthesisOptions) -> Iterator[ParsedText]:
        """Reads each section only when it is wanted, and gives each of its warnings once."""
        reported: set[str] = set()
        for section in self.sections(whole, options):
            parsed = self.read_parts(section, options)
            parsed.warn(reported)
            yield parsed

    def require_speech(self, whole: Document | Chapter, options: SynthesisOptions) -> None:
        """Reads as far as the first paragraph with a word."""
        paragraphs, parsed = paragraphs_of(parts_of(whole)), ParsedText([], "")
        for paragraph in paragraphs:
            if (parsed := self._read([paragraph], options, self._casting(options))).segments:
                return
        self.front_end.require_speech(parsed, paragraphs[-1].text if paragraphs else "")

    def read_parts(self, parts: Sequence[Part], options: SynthesisOptions) -> ParsedText:
        self._dialogue_engine(options)
        parsed = self._read(parts, options, casting := self._casting(options))
        for name in sorted(casting.unknown_names):
            log.warning("There is no voice or speaker named %r, so the main voice says its part.", name)
        if any(span.prosody.pitch for each in paragraphs_of(parts) for span in each.spans) and not self.vocoder.shifts:
            log.warning("This vocoder cannot change the pitch as the text asks. --vocoder=source_filter can.")
        if casting.missing_languages:  # which says more than a guess from the words
            return parsed._replace(missing_languages=casting.missing_languages, other_language="")
        return parsed

    def _casting(self, options: SynthesisOptions) -> Casting:
        main = ListedVoice(None, self.language or self.front_end.language, self.gender)
        return Casting(
            main,
            self.speakers.names,
            self.others,
            main_was_chosen=not self.is_default,
            dialogue_voice=options.dialogue_voice,
        )

    def _read(self, parts: Sequence[Part], options: SynthesisOptions, casting: Casting) -> ParsedText:
        return self.front_end.read(
            casting(parts),
            split=options.split_sentences,
            date_order=options.date_order,
            for_voice=lambda name: self._voice(name, options)[0].front_end,
        )

    def front_end_of(self, segment: Segment) -> TextFrontEnd:
        return self._voice(segment.voice, SynthesisOptions())[0].front_end

    def symbols(self, segment: Segment) -> str:
        return self.front_end_of(segment).symbols(segment)

    def sample(self, options: SynthesisOptions) -> np.ndarray:
        """A short sample of the voice's audio, and of the dialogue's, for a cache key."""
        brief = dataclasses.replace(options, max_frames=_SAMPLE_FRAMES)
        blocks = self.acoustic(self.front_end.sample_ids(), self.speakers.choose(options), brief)
        own, second = vocode_frames(self.vocoder, Frames.joined(blocks), options), self._dialogue_engine(options)
        return np.concatenate([own, second.sample(SynthesisOptions())]) if second else own

    def _dialogue_engine(self, options: SynthesisOptions) -> "Engine | None":
        """Refuses a dialogue voice that cannot be found. None also for a speaker of this voice, or a gender."""
        if (name := options.dialogue_voice) is None or name in self.speakers.names or name.lower() in GENDERS:
            return None
        if not self.others:
            raise UserError(f"--dialogue_voice={name} is not one of this voice's speakers. Name one of those.")
        return self.others.load(
            name.lower() if any(each.name == name.lower() for each in self.others.listed()) else name
        )

    def check(self, options: SynthesisOptions) -> np.ndarray:
        """Refuses wrong options, and gives the vector of the speaker that they choose."""
        self.vocoder.check(options)
        self.acoustic.check(options)
        self._dialogue_engine(options)
        return self.speakers.choose(options)

    def speak(
        self,
        parts: Iterable[Segment | float],
        options: SynthesisOptions,
        *,
        early: bool = False,
        retry: bool = False,
        start: int = 0,
    ) -> Iterator[Speech]:
        """Refuses wrong options at once, and then gives the speech of a `ParsedText`'s parts as it is made.

        `early` gives audio before its sentence is decoded, where the models allow it, for a little more work.
        Without that, `retry` decodes a sentence again if it is cut off at its cap.
        The words' times count so many samples before the `start`.
        """
        return self._speak(parts, self.check(options), options, early, retry and not early, start)

    def _voice(self, name: str | None, options: SynthesisOptions) -> tuple["Engine", SynthesisOptions]:
        """Who says a part that markup gives to `name`."""
        if name in self.speakers.names:
            return self, dataclasses.replace(options, speaker=name, reference=None)
        other = self.others.load(name) if name and self.others else None
        if other is None or other.speakers is self.speakers:
            return self, options
        return other, options.for_another_voice(shifts=other.vocoder.shifts)

    def _speak(
        self,
        parts: Iterable[Segment | float],
        speaker: np.ndarray,
        options: SynthesisOptions,
        early: bool,
        retry: bool,
        samples: int,
    ) -> Iterator[Speech]:
        rate = self.sample_rate(options)
        for part in with_pauses(parts, options.sentence_pause):
            if isinstance(part, Segment):
                engine, own = self._voice(part.voice, options)
                vector = speaker if own is options else engine.speakers.choose(own)
                first = samples * engine.audio.sample_rate / (rate * engine.audio.hop_size)
                said: Iterable[Speech] = engine._say(part, vector, own, early, retry, first)
                said = said if engine.audio == self.audio else [at_audio_settings(join(said), self.audio)]
                said = said if rate == self.audio.sample_rate else at_sample_rate(said, self.audio.sample_rate, rate)
                said = said if own is options else _said_by(part.voice, said)
            else:
                said = silence(part, self.audio, rate)
            for speech in said:
                samples += len(speech.audio)
                yield speech

    def _say(
        self, segment: Segment, speaker: np.ndarray, options: SynthesisOptions, early: bool, retry: bool, first: float
    ) -> Iterator[Speech]:
        """One sentence, which starts at the frame `first`."""
        if not self.acoustic.takes_cues:
            segment = prosody.with_plain_emphasis(segment)
        if retry:
            pieces = decode_uncut(self.acoustic, self.front_end, segment, speaker, options)
        else:
            reach = self.vocoder.reach
            lead = int((reach + limiter.REACH) * options.speaking_rate) + 1 if early and reach is not None else None
            pieces = [(segment, self.acoustic(segment.ids, speaker, options, lead, self.front_end.cues(segment)))]
        for piece, sentence in pieces:
            for speech in self._vocode(piece, sentence, options, first):
                first += len(speech.mel)
                yield speech

    def _vocode(
        self, segment: Segment, sentence: SentenceStream, options: SynthesisOptions, first: float
    ) -> Iterator[Speech]:
        """The last part carries what is known only at the end."""
        said: Iterable[Frames]
        if any(prosody.vocoded(word.prosody) != prosody.UNCHANGED for word in segment.words):
            whole, warp = prosody.vocode_in_runs(self.vocoder, sentence, self.front_end.spans(segment), options)
            said = [whole]
        else:
            said = vocode_blocks(self.vocoder, at_speaking_rate(sentence, options.speaking_rate), options)
            warp = lambda starts: starts / options.speaking_rate  # noqa: E731
        frames = 0
        for block in said:
            speech = Speech(block.samples.ravel(), self.audio.sample_rate, block.mel.copy())
            frames += len(block)
            if block.last:
                (starts, alignment, truncated, places), spans = sentence.timing(), self.front_end.spans(segment)
                if truncated:
                    log.warning(
                        "Reached the cap of %d frames without stopping, on %r. Raise --max_frames, or train longer.",
                        options.max_frames or round(frames * options.speaking_rate),
                        segment.in_words,
                    )
                if dropped := words_at(spans, places):
                    log.warning(
                        "Dropped %s from %r, in several tries. Reword it, or use another voice.",
                        ", ".join(map(repr, dropped)),
                        segment.in_words,
                    )
                bounds = first + np.append(np.minimum(warp(starts), frames), frames)
                words = time_words(spans, bounds / self.audio.frames_per_second)
                speech = dataclasses.replace(
                    speech, alignments=(alignment,), truncated=truncated, words=words, dropped=dropped
                )
            yield speech
