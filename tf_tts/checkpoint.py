"""Looks into a run, copies its weights without the training state, or imports NVIDIA's.

  tf-tts checkpoint show --run_dir=RUN
  tf-tts checkpoint strip --run_dir=RUN --output_dir=VOICE
  tf-tts checkpoint import --source=tacotron2_statedict.pt --run_dir=RUN

Import a WaveGlow into the same run to make it a whole voice. What strip writes is a --voice,
a --vocoder or an --init_from, like the run itself.
"""

from collections.abc import Callable, Sequence

from tf_tts.cli.command import Command, require
from tf_tts.errors import UserError

COMMAND = Command("checkpoint", __doc__)
COMMAND.flag("run_dir", str, "", "A run, an export, or what strip wrote.")
COMMAND.flag("checkpoint", str, "latest", "Which checkpoint: latest, best or a step.")
COMMAND.flag("weights", bool, False, "show: also list each weight's name and shape.")
COMMAND.flag("output_dir", str, "", "strip: a new folder to write.")
COMMAND.flag("half", bool, False, "strip: store kernels in half precision.")
COMMAND.flag("source", str, "", "import: a Tacotron 2 or WaveGlow file that NVIDIA's PyTorch code saved.")

_OWN_FLAGS = {"show": {"checkpoint", "weights"}, "strip": {"checkpoint", "output_dir", "half"}, "import": {"source"}}


def read(arguments: Sequence[str]) -> Callable[[], None]:
    action = arguments[0] if arguments else ""
    if action not in _OWN_FLAGS:
        raise UserError(f"Begin with one of {', '.join(_OWN_FLAGS)}. --help says more.")
    given = COMMAND.given(arguments[1:])
    require(given, "run_dir", *_OWN_FLAGS[action] & {"output_dir", "source"})
    if idle := sorted(set(given) - {"run_dir"} - _OWN_FLAGS[action]):
        raise UserError(f"--{idle[0]} does nothing for {action}. Leave it out.")
    folder, checkpoint = given["run_dir"], given.get("checkpoint", "latest")

    def work() -> None:
        from tf_tts.importing.nvidia import import_file
        from tf_tts.training import inspection

        if action == "show":
            print("\n".join(inspection.describe(folder, checkpoint, weights=given.get("weights", False))))
        elif action == "import":
            import_file(given["source"], folder)
        else:
            inspection.strip(folder, checkpoint, given["output_dir"], half=given.get("half", False))

    return work


if __name__ == "__main__":
    COMMAND.main(read)
