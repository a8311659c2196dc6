"""Turns recordings and their transcripts into the records that training reads.

  tf-tts prepare --corpus=RECORDINGS --data_dir=DATA

A corpus has a .txt beside each clip, a metadata.csv of id|text lines, or any layout that --layout lists.
"""

import dataclasses
from collections.abc import Callable, Sequence

from tf_tts.audio.settings import AudioSettings
from tf_tts.cli.command import Command, chosen, require
from tf_tts.cli.data_flags import add_data_flags, audio_values
from tf_tts.data.recognition.recognizer import DEFAULT_MODEL, Recognizer, require_recognizer
from tf_tts.data.settings import DataSettings
from tf_tts.errors import UserError

COMMAND = Command("prepare", __doc__)
add_data_flags(COMMAND)
COMMAND.flag("overwrite", bool, False, "Replace the prepared data that is in --data_dir.")
COMMAND.flag("check_transcripts", bool, False, "Have a recogniser name the clips that do not say their transcripts.")
COMMAND.flag("recognizer", str, DEFAULT_MODEL, "For that: a Whisper model on Hugging Face, or a folder that holds one.")


def read(arguments: Sequence[str]) -> Callable[[], None]:
    given = COMMAND.given(arguments)
    require(given, "corpus", "data_dir")
    settings = DataSettings(**chosen(DataSettings, given))

    def audio(ready_made: AudioSettings | None) -> AudioSettings:
        return dataclasses.replace(ready_made or AudioSettings(), **audio_values(given))

    audio(None)  # refuses wrong values at once
    if checks := given.get("check_transcripts"):
        require_recognizer("--check_transcripts")
    elif "recognizer" in given:
        raise UserError("--recognizer does nothing without --check_transcripts.")

    def work() -> None:
        from tf_tts.data.preparation import prepare

        recognizer = Recognizer(given.get("recognizer", DEFAULT_MODEL), settings.language) if checks else None
        data = prepare(given["corpus"], given["data_dir"], audio, settings, overwrite=given.get("overwrite", False))
        if recognizer:
            from tf_tts.data.mismatches import report_mismatches

            report_mismatches(data, recognizer)

    return work


if __name__ == "__main__":
    COMMAND.main(read)
