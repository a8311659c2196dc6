"""What a voice and a vocoder make of one clip, and how good it is."""

from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from tf_tts.audio import spectrogram
from tf_tts.data.pipeline import Batch
from tf_tts.data.prepared import PreparedData
from tf_tts.evaluation.measures import Pesq, mel_cepstral_distortion, reached_the_end
from tf_tts.evaluation.recognizer import Recognizer
from tf_tts.inference.acoustic import Acoustic, Status, first_row
from tf_tts.inference.options import SynthesisOptions
from tf_tts.inference.parts import build_vocoder
from tf_tts.inference.player import MelPlayer
from tf_tts.inference.stored import StoredModel
from tf_tts.inference.vocoders import Spectra
from tf_tts.plots import plot

RECORDING, RESYNTHESIS, FORCED, FREE = "recording", "resynthesis", "teacher_forced", "free_running"


class Judged(NamedTuple):
    figures: dict[str, Any]
    audio: dict[str, np.ndarray]  # by how it was made
    picture: bytes


class Judge:
    def __init__(
        self,
        voice: StoredModel | None,
        vocoder: StoredModel | None,
        data: PreparedData,
        options: SynthesisOptions,
        recognizer: str,
    ) -> None:
        self._audio, self._options, rate = data.audio, options, data.audio.sample_rate
        self._player = MelPlayer(build_vocoder(voice, vocoder))
        self._player.vocoder.controls(options)  # refuses what this vocoder lacks
        self._hear = Recognizer(recognizer, data.settings.language, rate) if recognizer else None
        self._pesq = Pesq(rate)
        self._acoustic = Acoustic.load(voice) if voice else None
        if self._acoustic:
            self._force, self._decode = self._acoustic.trace_forcing(), self._acoustic.trace_decoding()

    def __call__(self, clip: Batch) -> Judged:
        text, target = clip["text"].numpy().decode(), clip["mel"].numpy()
        audio = {RECORDING: clip["audio"].numpy(), RESYNTHESIS: self._player.play(Spectra(target), self._options)}
        mels = {RESYNTHESIS: spectrogram.log_mel(audio[RESYNTHESIS], self._audio).numpy()[:-1]}
        figures: dict[str, Any] = {}
        alignment = None
        if self._acoustic:
            spelled = tf.constant(self._acoustic.reading.spell(text))
            speaker = self._acoustic.vector_for_clip(clip["speaker"].numpy().decode())
            free = self._decode(spelled[None], self._acoustic.controls(self._options)._replace(speaker=speaker))
            alignment = free.alignment.numpy()[0]
            figures["stopped_properly"] = not int(free.status[0]) & ~Status.UNREADABLE and reached_the_end(alignment)
            for kind, output in ((FORCED, self._force(spelled, clip["mel"], speaker)), (FREE, free)):
                spectra = first_row(output)
                if not len(spectra.mel):  # the voice can read none of the text
                    spectra = Spectra(np.full_like(target[:1], spectrogram.silence(self._audio)))
                mels[kind], audio[kind] = spectra.mel, self._player.play(spectra, self._options)
        for kind, mel in mels.items():
            ours, theirs = (spectrogram.natural_log(each, self._audio) for each in (mel, target))
            figures[f"{kind}_mcd"] = mel_cepstral_distortion(ours, theirs, warp=kind == FREE)
            if kind != FREE:  # PESQ needs the recording's own timing
                scores = self._pesq(audio[kind], audio[RECORDING])
                figures |= {f"{kind}_pesq_{band}": score for band, score in scores.items()}
        shown = FREE if self._acoustic else RESYNTHESIS
        if self._hear:
            figures |= self._hear(audio[shown], text)._asdict()
        return Judged(figures, audio, plot(text, {shown: mels[shown], RECORDING: target}, alignment))


def badness(figures: dict[str, Any]) -> tuple[float, ...]:
    """Sorts by failure to stop, then by word errors, then by distortion."""
    return (
        not figures.get("stopped_properly", True),
        figures.get("word_errors", 0) / max(figures.get("words", 1), 1),
        figures.get(f"{FREE}_mcd", figures[f"{RESYNTHESIS}_mcd"]),
    )
