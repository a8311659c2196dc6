"""Cuts a long recording at its pauses into clips, and lists them in a metadata.csv for you to fill in.

  python -m tf_tts.cut --source=take.wav --output_dir=RECORDINGS

Several takes can go into one folder.
"""

from collections.abc import Callable, Sequence

from tf_tts.cli.command import Command, chosen, require
from tf_tts.data.takes import CutSettings, cut_take

COMMAND = Command("cut", __doc__, needs_tensorflow=False)
COMMAND.flag("source", str, "", "The recording: WAV, FLAC, Ogg or MP3.")
COMMAND.flag("output_dir", str, "", "The corpus to make, or to add to.")
COMMAND.settings(CutSettings, main=CutSettings().to_json())


def read(arguments: Sequence[str]) -> Callable[[], None]:
    given = COMMAND.given(arguments)
    require(given, "source", "output_dir")
    settings = CutSettings(**chosen(CutSettings, given))
    return lambda: cut_take(given["source"], given["output_dir"], settings)


if __name__ == "__main__":
    COMMAND.main(read)
