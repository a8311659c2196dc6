"""Looks into a run, or copies its weights without the training state.

  python -m tf_tts.checkpoint show --run_dir=RUN
  python -m tf_tts.checkpoint strip --run_dir=RUN --output_dir=VOICE

What strip writes is a --voice, a --vocoder or an --init_from, like the run itself.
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

_OWN_FLAGS = {"show": {"weights"}, "strip": {"output_dir", "half"}}


def read(arguments: Sequence[str]) -> Callable[[], None]:
    action = arguments[0] if arguments else ""
    if action not in _OWN_FLAGS:
        raise UserError(f"Begin with {' or '.join(_OWN_FLAGS)}. --help says more.")
    given = COMMAND.given(arguments[1:])
    require(given, "run_dir", *(["output_dir"] if action == "strip" else []))
    if idle := sorted(set(given) - {"run_dir", "checkpoint"} - _OWN_FLAGS[action]):
        raise UserError(f"--{idle[0]} does nothing for {action}. Leave it out.")
    folder, checkpoint = given["run_dir"], given.get("checkpoint", "latest")

    def work() -> None:
        from tf_tts.training import inspection

        if action == "show":
            print("\n".join(inspection.describe(folder, checkpoint, weights=given.get("weights", False))))
        else:
            inspection.strip(folder, checkpoint, given["output_dir"], half=given.get("half", False))

    return work


if __name__ == "__main__":
    COMMAND.main(read)
