"""How a model trains, which a run stores, and how one launch of it runs, which it does not."""

import dataclasses
import re
from typing import Any

from tf_tts.settings import Settings, setting
from tf_tts.store.leases import LEASE_SECONDS
from tf_tts.training.stages import parse_stages

LIMITS = ("max_steps", "max_minutes", "max_epochs")


def _free(default: Any, help: str, **rules: Any) -> Any:
    """A setting that may change when a run resumes. Numbers are at least 0 unless `low` says otherwise."""
    lowest: dict[str, Any] = {} if isinstance(default, str | bool) else {"low": 0}
    return setting(default, help, adjustable=True, **(lowest | rules))


def _check_pattern(settings: Settings, name: str) -> None:
    try:
        re.compile(getattr(settings, name))
    except re.error as error:
        settings.refuse(name, f"is not a regular expression: {error}")


@dataclasses.dataclass(frozen=True)
class TrainingSettings(Settings):
    max_steps: int = _free(0, "Stop at this step; 0 for no such limit.")
    max_minutes: float = _free(0.0, "Fit the schedule to this much training, over all restarts.")
    max_epochs: int = _free(0, "Stop after this many passes over the data.")
    batch_size: int = _free(32, "Clips in each update, over all GPUs together and not for each.", low=1, high=1 << 16)
    accumulate: int = _free(1, "Work through each batch in this many parts, to save memory.", low=1)
    max_clips_at_once: int = _free(
        0, "Accumulate more where a replica would hold over this many clips; 0 for no limit."
    )
    buckets: int = setting(4, "Most length buckets; each is one shape to compile.", low=1, high=64)
    seed: int = setting(0, "Decides first weights, data order and dropout.", low=0, high=2**31 - 1)
    stages: str = _free("", "Rows of UNTIL_STEP:R:LEARNING_RATE:BATCH_SIZE, joined by commas.")
    precision: str = _free("float32", "Type of the heavy arithmetic.", choices=("float32", "float16", "bfloat16"))

    optimizer: str = _free("adam", "The update rule.", choices=("adam", "adamw", "radam", "muon"))
    learning_rate: float = _free(1e-3, "The peak learning rate.")
    schedule: str = _free("constant", "How the rate falls.", choices=("constant", "cosine", "exponential", "noam"))
    warmup_steps: int = _free(0, "Steps over which the rate rises from 0.")
    decay_start: int = _free(0, "Step at which the exponential schedule begins.")
    decay_steps: int = _free(50000, "Steps between the exponential schedule's drops.", low=1)
    decay_rate: float = _free(0.95, "What each of those drops multiplies the rate by.", high=1)
    min_learning_rate: float = _free(0.0, "No schedule falls below this.")
    beta1: float = _free(0.9, "Decay of the gradient's running mean.", high=0.9999)
    beta2: float = _free(0.999, "Decay of its running square.", high=0.99999)
    epsilon: float = _free(1e-8, "Added to the update's denominator.", low=1e-16)
    weight_decay: float = _free(0.0, "On kernels only: an L2 term for adam, decoupled for the others.")
    clip_norm: float = _free(1.0, "Limit on the norm of the whole batch's gradient; 0 for none.")
    average_decay: float = setting(0.0, "Speak with a running average of the weights; 0 for none.", low=0, high=0.99999)
    freeze: str = _free("", "Do not train weights whose names match this regular expression.")
    max_bad_steps: int = _free(25, "Stop after this many non-finite steps in a row.", low=1)

    save_every: int = _free(1000, "Steps between checkpoints.", low=1)
    save_minutes: float = _free(10.0, "Also save after this long without a checkpoint; 0 never does.")
    keep_checkpoints: int = _free(3, "Recent checkpoints to keep.", low=1)
    backup_every: int = _free(0, "Steps between checkpoints that are kept for good; 0 for none.")
    keep_best_after: int = _free(0, "Keep every new best from this step on; 0 keeps only the last.")
    log_every: int = _free(50, "Steps between logged figures.", low=1)
    eval_every: int = _free(1000, "Steps between validations; 0 turns validation off.")
    eval_share: float = _free(1.0, "Share of the validation split to use.", low=1e-6, high=1)
    samples: int = _free(2, "Clips to write audio and plots for.")
    sample_every: int = _free(0, "Steps between samples; 0 makes them at each validation.")
    sample_each_epoch: bool = _free(False, "Make samples after each epoch instead.")
    train_share: float = setting(1.0, "Share of the training split to use.", low=1e-6, high=1)
    balance_speakers: bool = setting(False, "Repeat the clips of speakers who have fewer, so that all count alike.")
    overfit_batch: bool = setting(False, "Train on one batch again and again, to check that a model can learn.")

    def check(self) -> None:
        _check_pattern(self, "freeze")
        stages = parse_stages(self.stages, self.learning_rate, self.batch_size)
        if self.schedule == "noam" and not self.warmup_steps:
            self.refuse("schedule", "needs --warmup_steps, such as 4000")
        if self.schedule == "cosine" and not (stages[-1].until or any(getattr(self, name) for name in LIMITS)):
            self.refuse("schedule", "needs an end: give --max_steps, --max_minutes or --max_epochs")

    def parts(self, clips: int) -> int:
        """In how many equal parts a replica works through its `clips` of a batch."""
        fitting = (count for count in range(self.accumulate, clips + 1) if not clips % count)
        return next(count for count in fitting if clips // count <= (self.max_clips_at_once or clips))


@dataclasses.dataclass(frozen=True)
class LaunchOptions(Settings):
    replicas: int = setting(0, "Use this many logical CPUs, rather than GPUs.", low=0, high=64)
    gpus: str = setting("", "The GPUs to use, such as 0,2; by default, all.")
    require_gpu: bool = setting(False, "Stop rather than train on a CPU.")
    nccl: bool = setting(True, "Sum several GPUs' gradients by NCCL; otherwise, by TensorFlow's own slower ways.")
    deterministic: bool = setting(False, "Use only GPU kernels that give the same bits in every run. It is slower.")
    heartbeat_timeout: float = setting(
        LEASE_SECONDS, "Seconds of silence after which a worker, or the holder of a lock in a store, is lost.", low=3
    )
    join_timeout: float = setting(600.0, "Seconds to wait for all of a cluster's workers to start.", low=1)
    slurm_port: int = setting(0, "Port of each node's first task; 0 derives one from the Slurm job.", low=0, high=65000)
    jit: bool | None = setting(None, "Compile the step with XLA; by default, unless the run is too short to gain.")
    init_from: str = setting("", "Start from the weights of a run, an export, a bundled voice, or the `nearest` one.")
    checkpoint: str = setting("latest", "Which of --init_from's checkpoints: latest, best or a step.")
    reinit: str = setting("", "Do not load weights whose names match this regular expression.")
    speaker_embeddings: str = setting(
        "", "Tell a voice who speaks by an encoder's run, `bundled`, a speakers.json, or `data` for a corpus's own."
    )
    restart: bool = setting(False, "Move the run that is in --run_dir aside, and start again.")
    log_dir: str = setting("", "Write TensorBoard's events here, not in the run.")
    profile_step: int = setting(0, "Record a profiler trace of this step, and the graph.", low=0)
    profile_every: int = setting(0, "Record a profiler trace at every multiple of this step.", low=0)
    benchmark_input: int = setting(0, "Time this many batches of the input pipeline, and do not train.", low=0)

    def profiles(self, step: int) -> bool:
        return step == self.profile_step or bool(self.profile_every and not step % self.profile_every)

    def check(self) -> None:
        _check_pattern(self, "reinit")
        if not re.fullmatch(r"(\d+(, *\d+)*)?", self.gpus):
            self.refuse("gpus", "must be numbers joined by commas, such as 0,2")
        if self.replicas and (self.gpus or self.require_gpu):
            self.refuse("replicas", "runs on the CPU, so it cannot go with --gpus or --require_gpu")
        if not self.init_from and (self.reinit or self.checkpoint != "latest"):
            self.refuse("reinit" if self.reinit else "checkpoint", "needs --init_from")
