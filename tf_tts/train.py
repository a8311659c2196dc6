"""Trains a voice or a vocoder. The same command again resumes the run.

  tf-tts train --preset=duration_finetune --corpus=RECORDINGS --run_dir=RUN

Exits 0 when the run is finished, and 75 when a signal or a lost machine stopped it early.
"""

import os
from collections.abc import Callable, Sequence

from tf_tts.cli.command import Command
from tf_tts.cli.train_flags import add_train_flags, read_train_flags
from tf_tts.dependencies import GROWING_MEMORY
from tf_tts.faults import SMALLER_STEPS
from tf_tts.training.abort import UNFINISHED

COMMAND = Command("train", __doc__, memory_remedy=SMALLER_STEPS)
add_train_flags(COMMAND)


def read(arguments: Sequence[str]) -> Callable[[], int]:
    request, _ = read_train_flags(COMMAND, arguments)

    def work() -> int:
        from tf_tts.training.launch import train

        return 0 if train(request) else UNFINISHED

    return work


if __name__ == "__main__":
    os.environ.setdefault(GROWING_MEMORY, "false")  # one block leaves no gaps, so larger batches fit
    COMMAND.main(read)
