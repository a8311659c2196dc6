"""Cuts a long recording, or a folder of them, at its pauses into the clips and the metadata.csv that prepare takes.

  tf-tts cut --source=take.m4a --output_dir=RECORDINGS --transcribe
  tf-tts cut --source=take.wav --output_dir=RECORDINGS --transcript=chapter.txt

With neither flag, the words are left for you to type. More takes can go into the same folder later.
"""

from collections.abc import Callable, Sequence

from tf_tts.cli.command import Command, chosen, require
from tf_tts.data.takes.cutting import cut_takes
from tf_tts.data.takes.settings import CutSettings

COMMAND = Command("cut", __doc__, needs_tensorflow=False)
COMMAND.flag("source", str, "", "A recording, or a folder of them. M4A, WebM and videos need the media extra.")
COMMAND.flag("output_dir", str, "", "The corpus to make, or to add to.")
COMMAND.settings(CutSettings, main=CutSettings().to_json())


def read(arguments: Sequence[str]) -> Callable[[], None]:
    given = COMMAND.given(arguments)
    require(given, "source", "output_dir", *given.keys() & {"transcript", "recognizer"})
    settings = CutSettings(**chosen(CutSettings, given))
    return lambda: cut_takes(given["source"], given["output_dir"], settings)


if __name__ == "__main__":
    COMMAND.main(read)
