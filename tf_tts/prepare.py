"""Turns recordings and their transcripts into the records that training reads.

  python -m tf_tts.prepare --corpus=RECORDINGS --data_dir=DATA

A corpus has a .txt beside each clip, a metadata.csv of id|text lines, or any layout that --layout lists.
"""

import dataclasses
from collections.abc import Callable, Sequence

from tf_tts.audio.settings import AudioSettings
from tf_tts.cli.command import Command, chosen, require
from tf_tts.cli.data_flags import add_data_flags, audio_values
from tf_tts.data.settings import DataSettings

COMMAND = Command("prepare", __doc__)
add_data_flags(COMMAND)
COMMAND.flag("overwrite", bool, False, "Replace the prepared data that is in --data_dir.")


def read(arguments: Sequence[str]) -> Callable[[], None]:
    given = COMMAND.given(arguments)
    require(given, "corpus", "data_dir")
    settings = DataSettings(**chosen(DataSettings, given))

    def audio(ready_made: AudioSettings | None) -> AudioSettings:
        return dataclasses.replace(ready_made or AudioSettings(), **audio_values(given))

    audio(None)  # refuses wrong values at once

    def work() -> None:
        from tf_tts.data.preparation import prepare

        prepare(given["corpus"], given["data_dir"], audio, settings, overwrite=given.get("overwrite", False))

    return work


if __name__ == "__main__":
    COMMAND.main(read)
