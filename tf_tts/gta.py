"""Writes a voice's teacher-forced mels beside the true audio, as data for a vocoder to train on.

  python -m tf_tts.gta --voice=RUN --data_dir=DATA --output_dir=GTA
  python -m tf_tts.train --preset=waveglow_small --data_dir=GTA --run_dir=VOCODER

The same command again goes on where it stopped.
"""

from collections.abc import Callable, Sequence

from tf_tts.cli.command import Command, require
from tf_tts.cli.voice_flags import add_voice_flags, voice_choice

COMMAND = Command("gta", __doc__)
add_voice_flags(COMMAND, vocoder=False)
COMMAND.flag("data_dir", str, "", "The folder of prepared data.")
COMMAND.flag("output_dir", str, "", "A new folder for the data, mels_gta/, audio/ and synthesized.txt.")


def read(arguments: Sequence[str]) -> Callable[[], None]:
    given = COMMAND.given(arguments)
    require(given, "data_dir", "output_dir")
    voice = voice_choice(given)

    def work() -> None:
        from tf_tts.training.gta import write_gta

        write_gta(given["data_dir"], given["output_dir"], voice["path"], voice["checkpoint"])

    return work


if __name__ == "__main__":
    COMMAND.main(read)
