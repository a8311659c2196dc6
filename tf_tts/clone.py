"""Makes a voice in one file from 5 s to 2 minutes of one person talking. Do so only with their consent.

tf-tts clone --reference=me.m4a --output=me.zip
tf-tts synthesize --voice=me.zip --text="Hello" --output=hello.wav

It sounds more like them than synthesize --reference does. It needs no transcript and no network.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from tf_tts.cli.command import Command, require
from tf_tts.cli.process import unwind_on_sigterm
from tf_tts.cli.voice_flags import add_lexicon_flag, voice_choice
from tf_tts.dependencies import require_tensorflow
from tf_tts.errors import UserError
from tf_tts.store.output_files import hold_outputs, require_writable
from tf_tts.store.ownership import same_file

COMMAND = Command("clone", __doc__, needs_tensorflow=False)
COMMAND.flag("reference", list, None, "A clip of the person. May be repeated.")
COMMAND.flag("output", str, "", "The .zip to write: a pack that speaks in either install.")
COMMAND.flag("voice", str, "", "Start from your own run of --preset=duration_cloning.", level=1)
add_lexicon_flag(COMMAND)


def read(arguments: Sequence[str]) -> Callable[[], None]:
    require_tensorflow("clone, unlike synthesize --reference,")
    given = COMMAND.given(arguments)
    require(given, "reference", "output")
    output, choice = given["output"], voice_choice(given)
    if not output.lower().endswith(".zip"):
        raise UserError(f"--output={output} must end in .zip.")
    if any(same_file(output, each) for each in [*given["reference"], given.get("voice", "")]):
        raise UserError(f"--output={output} is also an input. Name another file.")
    require_writable(output)

    def work() -> None:
        from tf_tts.training.cloning import clone

        with hold_outputs([output]):
            clone([Path(each) for each in given["reference"]], output, choice)

    return work


if __name__ == "__main__":
    unwind_on_sigterm()
    COMMAND.main(read)
