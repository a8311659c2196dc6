"""What a voice and a vocoder make of one clip, and how good it is."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tf_tts.audio import spectrogram
from tf_tts.audio.distortion import mel_cepstral_distortion
from tf_tts.backends.tensorflow.voice import make_vocoder
from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import Entry, PreparedData
from tf_tts.evaluation.measures import Pesq, reached_the_end
from tf_tts.evaluation.recognizer import Recognizer
from tf_tts.models.stored import StoredModel
from tf_tts.plots import plot
from tf_tts.runtime.blocks import at_speaking_rate
from tf_tts.runtime.options import SynthesisOptions
from tf_tts.runtime.speakers import SpeakerTable
from tf_tts.runtime.vocoding import vocode_frames
from tf_tts.text.front_end import TextFrontEnd
from tf_tts.training.verdict import Reader, Verdict, judge

RECORDING, RESYNTHESIS, FORCED, FREE = "recording", "resynthesis", "teacher_forced", "free_running"


class ClipResult(NamedTuple):
    figures: dict[str, Any]
    audio: dict[str, np.ndarray]  # by how it was made
    picture: bytes


class ClipEvaluator:
    def __init__(
        self,
        voice: StoredModel | None,
        vocoder: StoredModel | None,
        data: PreparedData,
        options: SynthesisOptions,
        recognizer: str,
    ) -> None:
        self._audio, self._options, rate = data.audio, options, data.audio.sample_rate
        self._vocoder = make_vocoder(voice, vocoder)
        self._vocoder.check(options)
        self._data = data
        self._hear = Recognizer(recognizer, data.settings.language, rate) if recognizer else None
        self._pesq = Pesq(rate)
        self._has_voice = voice is not None
        if voice and voice.card.text:
            self._graph = voice.graph()
            self._front_end, self._acoustic = TextFrontEnd(voice.card.text), self._graph.acoustic(jit=False)
            self._speakers = SpeakerTable(self._graph.speaker_vectors(voice.card.speakers.names))
            self._acoustic.check(options)

    def __call__(self, clip: Batch) -> ClipResult:
        text, target = clip["text"].numpy().decode(), clip["mel"].numpy()
        audio = {RECORDING: clip["audio"].numpy(), RESYNTHESIS: vocode_frames(self._vocoder, target, self._options)}
        mels = {RESYNTHESIS: spectrogram.log_mel(audio[RESYNTHESIS], self._audio).numpy()[:-1]}
        figures: dict[str, Any] = {}
        alignment = None
        if self._has_voice:
            ids, speaker = self._front_end.ids(text), self._speakers.vector_for_clip(clip["speaker"].numpy().decode())
            free, alignment, figures["stopped_properly"] = self._run_freely(ids, speaker)
            for kind, frames in ((FORCED, self._graph.teacher_force(ids, clip, speaker)[0]), (FREE, free)):
                mels[kind] = frames[:, : self._audio.mel_bins]
                audio[kind] = vocode_frames(self._vocoder, frames, self._options)
        for kind, mel in mels.items():
            ours, theirs = (spectrogram.natural_log(each, self._audio) for each in (mel, target))
            figures[f"{kind}_mcd"] = mel_cepstral_distortion(ours, theirs, warp=kind == FREE)
            if kind != FREE:  # PESQ needs the recording's own timing
                scores = self._pesq(audio[kind], audio[RECORDING])
                figures |= {f"{kind}_pesq_{band}": score for band, score in scores.items()}
        shown = FREE if self._has_voice else RESYNTHESIS
        if self._hear:
            figures |= self._hear(audio[shown], text)._asdict()
        return ClipResult(figures, audio, plot(text, {shown: mels[shown], RECORDING: target}, alignment))

    def verdict(self, entries: Sequence[Entry]) -> Verdict:
        return judge(Reader(self._front_end, self._speakers, self._acoustic, self._vocoder), self._data, entries)

    def _run_freely(self, ids: np.ndarray, speaker: np.ndarray) -> tuple[np.ndarray, np.ndarray | None, bool]:
        """The frames, the alignment, and whether it stopped by itself at the text's end."""
        if not self._front_end.sounds_in(ids):
            return np.full((1, self._audio.mel_bins), self._audio.silence, np.float32), None, False
        sentence = self._acoustic(ids, speaker, self._options)
        frames = np.concatenate([block.frames for block in at_speaking_rate(sentence, self._options.speaking_rate)])
        _, alignment, truncated, dropped = sentence.timing()
        return frames, alignment, not (truncated or dropped) and reached_the_end(alignment)


def severity(figures: dict[str, Any]) -> tuple[float, ...]:
    """Sorts by failure to stop, then by word errors, then by distortion."""
    return (
        not figures.get("stopped_properly", True),
        figures.get("word_errors", 0) / max(figures.get("words", 1), 1),
        figures.get(f"{FREE}_mcd", figures[f"{RESYNTHESIS}_mcd"]),
    )
