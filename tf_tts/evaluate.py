"""Measures a voice and its vocoder on prepared data, and writes evaluation.json and index.html.

  tf-tts evaluate --voice=RUN --data_dir=DATA --output_dir=OUT

With --vocoder and no --voice, it measures the vocoder alone.
"""

from collections.abc import Callable, Sequence

from tf_tts.cli.command import Command, chosen, require
from tf_tts.cli.voice_flags import add_device_flag, add_voice_flags, device_choice, voice_choice
from tf_tts.devices import use_device
from tf_tts.evaluation.settings import EvaluationSettings
from tf_tts.runtime.options import NAMING_FILES, SynthesisOptions

COMMAND = Command("evaluate", __doc__)
add_voice_flags(COMMAND)
add_device_flag(COMMAND)
COMMAND.flag("data_dir", str, "", "The folder of prepared data.")
COMMAND.flag("output_dir", str, "evaluation", "The folder for the figures, the page, and its audio and plots.")
COMMAND.settings(EvaluationSettings, main=EvaluationSettings().to_json())
# Each transcript is spoken whole, as it was prepared, by its own speaker.
_IDLE = ["split_sentences", "sentence_pause", "date_order", "text_format", "sample_rate", "speaker", *NAMING_FILES]
COMMAND.settings(SynthesisOptions, without=_IDLE)


def read(arguments: Sequence[str]) -> Callable[[], None]:
    given = {"output_dir": "evaluation", **COMMAND.given(arguments)}
    require(given, "data_dir", "output_dir")
    choice, settings = voice_choice(given), EvaluationSettings(**chosen(EvaluationSettings, given))
    options, device = SynthesisOptions(**chosen(SynthesisOptions, given)), device_choice(given)

    def work() -> None:
        use_device(device)
        from tf_tts.data.prepared import PreparedData
        from tf_tts.evaluation.report import evaluate
        from tf_tts.models.stored import load

        voice, vocoder = choice.find_for_mels(audio=None if choice.voice else PreparedData(given["data_dir"]).audio)
        print(
            evaluate(
                load(voice) if voice else None, load(vocoder), given["data_dir"], given["output_dir"], settings, options
            )
        )

    return work


if __name__ == "__main__":
    COMMAND.main(read)
