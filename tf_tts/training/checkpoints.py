"""Saving and restoring a run: the recent checkpoints, the best, and permanent backups.

Restoring goes by the files on disk, since a kill can leave `CheckpointManager`'s state file stale.
"""

import contextlib
import logging
import math

import tensorflow as tf

from tf_tts.errors import UserError
from tf_tts.store import storage
from tf_tts.store.weights import BACKUPS, BEST, RECENT, checkpoint_errors, list_checkpoints, read_group
from tf_tts.training.optimizer import Optimizer
from tf_tts.training.progress import Progress

log = logging.getLogger(__name__)


def read_progress(checkpoint: str) -> Progress:
    return Progress.from_json(bytes(read_group(checkpoint, "run")["progress"]))


class Checkpoints:
    """Only a chief may `save`, or `restore` with `tidy`."""

    def __init__(self, folder: str, optimizer: Optimizer, keep: int) -> None:
        self._folder, self._weights = folder, optimizer.weights
        self._keep = {RECENT: keep, BEST: 1, BACKUPS: None}
        with tf.device("CPU:0"):
            self._step, self._progress = tf.Variable(0, dtype=tf.int64), tf.Variable("")
        # Dictionaries store each tensor under its name, whatever becomes of the classes that use it.
        groups = {"weights": optimizer.weights, **optimizer.state, "run": {"progress": self._progress}}
        self._checkpoint = tf.train.Checkpoint(step=self._step, **{name: dict(g) for name, g in groups.items()})
        self._checkpoint.save_counter  # noqa: B018  (made now, or a restore inside a strategy would mirror it)

    def restore(self, *, tidy: bool) -> Progress | None:
        """Restores the newest checkpoint that is whole. None means that the run has not saved yet."""
        found = [pair for kind in (RECENT, BACKUPS, BEST) for pair in list_checkpoints(self._folder, kind).items()]
        damaged: list[str] = []
        for _, path in sorted(found, key=lambda pair: -pair[0]):
            try:
                self._checkpoint.restore(path).expect_partial().assert_existing_objects_matched()
                progress = Progress.from_json(self._progress.numpy())
            except checkpoint_errors():
                damaged.append(path)
                continue
            for broken in damaged:
                log.warning("%s is damaged, so the run goes on from step %d.", broken, progress.step)
                if tidy:
                    storage.rename(f"{broken}.index", f"{broken}.index.damaged")
            return progress
        if damaged:
            raise UserError(
                f"None of the checkpoints in {self._folder} restores, and nothing was changed. "
                "Put back a copy of them, or start again with --restart."
            )
        return None

    def best_loss(self) -> float:
        """From the best checkpoint itself, which may be newer than the one that was restored."""
        for path in reversed(list_checkpoints(self._folder, BEST).values()):
            with contextlib.suppress(UserError):
                if (loss := read_progress(path).loss) is not None:
                    return loss
        return math.inf

    def save(self, progress: Progress, kind: str = RECENT) -> bool:
        """Returns False, and writes nothing, if a weight is not finite."""
        if not all(tf.reduce_all(tf.math.is_finite(weight)) for weight in self._weights.values()):
            return False
        self._step.assign(progress.step)
        self._progress.assign(progress.to_json())
        directory = storage.join(self._folder, kind)
        try:
            self._write(kind, progress.step)
        except (tf.errors.OpError, OSError) as error:
            _remove_unfinished(directory)
            cause = getattr(error, "message", str(error)).splitlines()[0]
            remedy = "Check the object store" if storage.is_remote(directory) else "Make room"
            raise UserError(
                f"Cannot save step {progress.step} in {directory}: {cause} "
                f"Earlier checkpoints are whole. {remedy}, and run the same command again."
            ) from error
        return True

    def _write(self, kind: str, step: int) -> None:
        directory, keep = storage.join(self._folder, kind), self._keep[kind]
        storage.makedirs(directory)
        _remove_unfinished(directory)
        try:
            manager = tf.train.CheckpointManager(self._checkpoint, directory, keep)
        except ValueError:  # its state file is damaged, and nothing else reads that
            storage.remove(storage.join(directory, "checkpoint"))
            manager = tf.train.CheckpointManager(self._checkpoint, directory, keep)
        manager.save(step)
        # The manager never removes one that a kill kept out of its state file.
        others = [saved for saved in list_checkpoints(self._folder, kind) if saved != step]
        for saved in others[::-1][keep - 1 :] if keep else []:
            # The index goes first, as it is what says that a checkpoint is whole.
            for name in sorted(storage.names_in(directory), reverse=True):
                if name.startswith((f"ckpt-{saved}.index", f"ckpt-{saved}.data")):
                    storage.remove(storage.join(directory, name))


def _remove_unfinished(directory: str) -> None:
    for name in storage.names_in(directory):
        if name.endswith("_temp"):
            storage.rmtree(storage.join(directory, name))
