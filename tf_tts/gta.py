"""Writes a voice's teacher-forced mels beside the true audio, as data for a vocoder to train on.

  tf-tts gta --voice=RUN --data_dir=DATA --output_dir=GTA
  tf-tts train --preset=waveglow_small --data_dir=GTA --run_dir=VOCODER

The same command again goes on where it stopped.
"""

from collections.abc import Callable, Sequence

from tf_tts.cli.command import Command, require
from tf_tts.cli.voice_flags import add_voice_flags, voice_choice
from tf_tts.errors import UserError
from tf_tts.training.settings import LaunchOptions

_BATCH_SIZE, _DEVICES = 32, {"gpus", "replicas"}

COMMAND = Command("gta", __doc__, memory_remedy="Lower --batch_size.")
add_voice_flags(COMMAND, vocoder=False)
COMMAND.flag("data_dir", str, "", "The folder of prepared data.")
COMMAND.flag("output_dir", str, "", "A new folder for the data, mels_gta/, audio/ and synthesized.txt.")
COMMAND.flag("batch_size", int, _BATCH_SIZE, "Clips at a time, over all GPUs together.")
COMMAND.settings(LaunchOptions, main=_DEVICES, without=LaunchOptions().to_json().keys() - _DEVICES)


def read(arguments: Sequence[str]) -> Callable[[], None]:
    given = COMMAND.given(arguments)
    require(given, "data_dir", "output_dir")
    voice, devices = voice_choice(given), LaunchOptions(**{name: given[name] for name in _DEVICES & given.keys()})
    if (batch_size := given.get("batch_size", _BATCH_SIZE)) < 1:
        raise UserError(f"--batch_size={batch_size} must be at least 1.")

    def work() -> None:
        from tf_tts.data.prepared import PreparedData
        from tf_tts.training.gta import write_gta

        pack = voice.find_alone(audio=PreparedData(given["data_dir"]).audio)
        write_gta(given["data_dir"], given["output_dir"], pack, devices, batch_size)

    return work


if __name__ == "__main__":
    COMMAND.main(read)
