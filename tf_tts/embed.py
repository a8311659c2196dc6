"""Embeds a corpus as Coqui's speakers.json, or prints how alike the speakers of two clips are, from -1 to 1.

tf-tts embed --corpus=RECORDINGS --output=speakers.json
tf-tts embed --encoder=RUN one.wav other.wav
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from tf_tts.cli.command import Command, chosen, require
from tf_tts.cli.flagfiles import split_sources
from tf_tts.cli.voice_flags import add_device_flag, device_choice
from tf_tts.data.settings import DataSettings
from tf_tts.devices import use_device
from tf_tts.errors import UserError
from tf_tts.packs.card import Role
from tf_tts.packs.finding import find
from tf_tts.packs.names import BUNDLED

_READING = {"layout", "id_column", "text_column", "speaker_column"}

COMMAND = Command("embed", __doc__, needs_tensorflow=False)
COMMAND.flag("encoder", str, BUNDLED, "A speaker encoder's run or export, or a voice that holds one.")
COMMAND.flag("checkpoint", str, "latest", "Which checkpoint of a run: latest, best or a step.")
COMMAND.flag("corpus", list, None, "A folder for each speaker, or any layout that prepare reads. May be repeated.")
COMMAND.settings(DataSettings, main=["layout"], without=DataSettings().to_json().keys() - _READING)
COMMAND.flag("output", str, "", "The JSON file to write.")
add_device_flag(COMMAND)


def read(arguments: Sequence[str]) -> Callable[[], None]:
    given, clips = COMMAND.parse(*split_sources(arguments))
    given = {"encoder": BUNDLED, **given}
    require(given, "encoder", *([] if clips else ["corpus", "output"]))
    if clips and (len(clips) != 2 or given.keys() & {"corpus", "output", *_READING}):
        raise UserError("Give either two clips, or --corpus and --output.")
    settings, device = DataSettings(**chosen(DataSettings, given)), device_choice(given)

    def work() -> None:
        use_device(device)
        from tf_tts.evaluation.embeddings import write_speakers_json
        from tf_tts.loading import can_run, load_embedder, warn_of_idle_gpu

        encoder = find(given["encoder"], Role.ENCODER, given.get("checkpoint", "latest"), can_run)
        warn_of_idle_gpu(device, encoder)
        embedder = load_embedder(encoder)
        if clips:
            one, other = (embedder.of_file(Path(clip)) for clip in clips)
            print(f"{one @ other:.3f}")
        else:
            write_speakers_json(embedder, given["corpus"], settings, given["output"])

    return work


if __name__ == "__main__":
    COMMAND.main(read)
