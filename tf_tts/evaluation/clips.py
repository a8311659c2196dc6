"""What a voice and a vocoder make of one clip, and how good it is."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tf_tts.audio import spectrogram
from tf_tts.audio.distortion import mel_cepstral_distortion
from tf_tts.backends.tensorflow.voice import make_engine
from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import Entry, PreparedData
from tf_tts.evaluation.measures import Pesq, reached_the_end
from tf_tts.evaluation.recognizer import WordErrorCounter
from tf_tts.models.stored import StoredModel
from tf_tts.plots import plot
from tf_tts.runtime.frames import Frames
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.transcripts import say_transcript
from tf_tts.runtime.vocoding import vocode_frames
from tf_tts.training.verdict import Verdict, judge

RECORDING, RESYNTHESIS, FORCED, FREE = "recording", "resynthesis", "teacher_forced", "free_running"


class ClipResult(NamedTuple):
    figures: dict[str, Any]
    audio: dict[str, np.ndarray]  # by how it was made
    picture: bytes


class ClipEvaluator:
    def __init__(
        self,
        voice: StoredModel | None,
        vocoder: StoredModel,
        data: PreparedData,
        options: SynthesisOptions,
        recognizer: str,
    ) -> None:
        self._audio, self._options, rate = data.audio, options, data.audio.sample_rate
        self._vocoder = vocoder.graph().vocoder()
        self._vocoder.check(options)
        self._data = data
        self._count_errors = WordErrorCounter(recognizer, data.settings.language, rate) if recognizer else None
        self._pesq = Pesq(rate)
        self._engine = None
        if voice:
            self._graph = voice.graph()
            self._engine = make_engine(voice.card, self._graph, self._vocoder)
            self._engine.acoustic.check(options)

    def __call__(self, clip: Batch) -> ClipResult:
        text, speaker, target = clip["text"].numpy().decode(), clip["speaker"].numpy().decode(), clip["mel"].numpy()
        audio = {RECORDING: clip["audio"].numpy(), RESYNTHESIS: self._vocode(Frames(mel=target))}
        mels = {RESYNTHESIS: spectrogram.log_mel(audio[RESYNTHESIS], self._audio).numpy()[:-1]}
        figures: dict[str, Any] = {}
        alignment = None
        if engine := self._engine:
            forced, _ = self._graph.teacher_force(
                engine.front_end.ids(text), clip, engine.speakers.vector_for_clip(speaker)
            )
            mels[FORCED], audio[FORCED] = forced.mel, self._vocode(forced)
            if said := say_transcript(engine, text, speaker, self._options):
                mels[FREE], audio[FREE], (_, alignment, truncated, dropped) = said.mel, said.audio, said.timing
                figures["stopped_properly"] = not (truncated or dropped) and reached_the_end(alignment)
            else:
                mels[FREE] = np.full((1, self._audio.mel_bins), self._audio.silence, np.float32)
                audio[FREE], figures["stopped_properly"] = self._vocode(Frames(mel=mels[FREE])), False
        for kind, mel in mels.items():
            ours, theirs = (spectrogram.natural_log(each, self._audio) for each in (mel, target))
            figures[f"{kind}_mcd"] = mel_cepstral_distortion(ours, theirs, warp=kind == FREE)
            if kind != FREE:  # PESQ needs the recording's own timing
                scores = self._pesq(audio[kind], audio[RECORDING])
                figures |= {f"{kind}_pesq_{band}": score for band, score in scores.items()}
        shown = FREE if self._engine else RESYNTHESIS
        if self._count_errors:
            figures |= self._count_errors(audio[shown], text)
        return ClipResult(figures, audio, plot(text, {shown: mels[shown], RECORDING: target}, alignment))

    def verdict(self, entries: Sequence[Entry]) -> Verdict:
        assert self._engine
        return judge(functools.partial(say_transcript, self._engine), self._data, entries)

    def _vocode(self, frames: Frames) -> np.ndarray:
        return vocode_frames(self._vocoder, frames, self._options)


def severity(figures: dict[str, Any]) -> tuple[float, ...]:
    """Sorts by failure to stop, then by word errors, then by distortion."""
    return (
        not figures.get("stopped_properly", True),
        figures.get("word_errors", 0) / max(figures.get("words", 1), 1),
        figures.get(f"{FREE}_mcd", figures[f"{RESYNTHESIS}_mcd"]),
    )
