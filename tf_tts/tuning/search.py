"""Running trials under ASHA. Each trial is an ordinary run, so it resumes and speaks like any other."""

import dataclasses
import hashlib
import logging
import math
import os
import tempfile
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import tensorflow as tf

from tf_tts import faults
from tf_tts.dependencies import import_extra
from tf_tts.devices import use_gpus
from tf_tts.errors import UserError
from tf_tts.packs.card import ModelCard
from tf_tts.store import storage
from tf_tts.store.output_files import write_whole
from tf_tts.training.journal import read_metrics
from tf_tts.training.launch import plan_runs, train
from tf_tts.training.lock import hold_run
from tf_tts.training.request import TrainRequest
from tf_tts.tuning.space import TuneSettings

log = logging.getLogger(__name__)

_NO_LIMIT = 1 << 30  # a trial ends at its own limit, not at ASHA's


class Trial(NamedTuple):
    drawn: tuple[str, ...]  # the flags that the search chose
    request: TrainRequest
    recipe: str  # all of its flags, as a flagfile


def search(base: TrainRequest, trials: Sequence[Trial], settings: TuneSettings, output: str) -> None:
    """Runs the trials in folders under `base.run_dir`, and writes the best one's recipe to `output`."""
    # Unless the user names a cluster, Ray listens on loopback only. It reports to nobody.
    os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "1" if os.environ.get("RAY_ADDRESS") else "0")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    os.environ.setdefault("RAY_CHDIR_TO_TRIAL_DIR", "0")  # so that relative paths hold
    os.environ.setdefault("RAY_worker_niceness", "0")  # at Ray's own 15, trials barely run on a busy machine
    ray, tune = (import_extra(module, "tune", "tune") for module in ("ray", "ray.tune"))
    if ModelCard.exists(base.run_dir):
        raise UserError(f"--run_dir={base.run_dir} holds a run. Give the search a folder of its own.")
    use_gpus([], "tune")  # they are for the trials
    with hold_run(base.run_dir):
        (run,) = plan_runs(base)  # prepares the data once, for all trials
        if not run.data.split("validation"):
            raise UserError(f"{run.data.folder} has no validation clips. Prepare it with a larger --validation_share.")
        requests = [_place(trial, base.run_dir, run.data.folder) for trial in trials]
        # Each trial has its own train.log. What Ray would pass on is TensorFlow's notices and its own tear-down.
        quiet = {"include_dashboard": False, "logging_level": "ERROR", "log_to_driver": False}
        ray.init(address=os.environ.get("RAY_ADDRESS", "local"), **quiet)
        try:
            settings = _with_resources(settings, ray.cluster_resources(), on_cpus=bool(base.options.replicas))
            log.info("Running %d trials in %s.", len(trials), base.run_dir)
            errors = _run_trials(tune, requests, settings)
        finally:
            ray.shutdown()
    _conclude(trials, requests, errors, output)


def _place(trial: Trial, folder: str, data_dir: str) -> TrainRequest:
    """Gives a trial a folder that follows from its recipe, so that a changed search never resumes the wrong run."""
    name = f"trial_{hashlib.sha256(trial.recipe.encode()).hexdigest()[:8]}"
    options = trial.request.options
    options = dataclasses.replace(options, log_dir=options.log_dir and storage.join(options.log_dir, name))
    return dataclasses.replace(
        trial.request, run_dir=storage.join(folder, name), data_dir=data_dir, corpora=(), options=options
    )


def _with_resources(settings: TuneSettings, present: dict[str, float], *, on_cpus: bool) -> TuneSettings:
    """Refuses more than Ray has, for which it would wait for ever."""
    if settings.gpus_per_trial is None:
        settings = dataclasses.replace(settings, gpus_per_trial=int(present.get("GPU", 0) >= 1 and not on_cpus))
    for kind, wanted in (("CPU", settings.cpus_per_trial), ("GPU", settings.gpus_per_trial)):
        if wanted and wanted > present.get(kind, 0):
            raise UserError(f"--{kind.lower()}s_per_trial={wanted}, but Ray has {present.get(kind, 0):g}. Lower it.")
    return settings


def _run_trials(tune: Any, requests: Sequence[TrainRequest], settings: TuneSettings) -> dict[int, str]:
    """Returns why each trial that failed did so, by its index."""

    def trainable(config: dict[str, int]) -> None:
        _run_trial(requests[config["trial"]], settings, tune.report)

    scheduler = tune.schedulers.ASHAScheduler(
        metric="loss", mode="min", max_t=_NO_LIMIT, grace_period=settings.grace, reduction_factor=settings.halving
    )
    with tempfile.TemporaryDirectory() as scratch:
        results = tune.Tuner(
            tune.with_resources(trainable, {"cpu": settings.cpus_per_trial, "gpu": settings.gpus_per_trial}),
            param_space={"trial": tune.grid_search(list(range(len(requests))))},
            tune_config=tune.TuneConfig(scheduler=scheduler),
            run_config=tune.RunConfig(storage_path=scratch, verbose=0, callbacks=[_announcer(tune)]),
        ).fit()
        if len(results) < len(requests) or results.num_terminated + results.num_errors < len(requests):
            raise KeyboardInterrupt  # Ray took the signal, and gave back what it had
        failures = {r.config["trial"]: r.error or r.metrics.get("failure") for r in results}
    return {index: str(failure).strip().splitlines()[-1] for index, failure in failures.items() if failure}


def _announcer(tune: Any) -> Any:
    def announce(self: Any, iteration: int, trials: Any, trial: Any, result: dict, **_: Any) -> None:
        if "step" in result:
            log.info(
                "trial %d  step %d  validation loss %.4f", trial.config["trial"] + 1, result["step"], result["loss"]
            )

    return type("Announcer", (tune.Callback,), {"on_trial_result": announce})()


def _run_trial(request: TrainRequest, settings: TuneSettings, report: Callable[[dict], None]) -> None:
    """Runs in a Ray worker. When ASHA stops the trial, `report` raises."""
    tf.config.threading.set_intra_op_parallelism_threads(settings.cpus_per_trial)
    logging.getLogger("tf_tts").setLevel(logging.INFO)
    logging.getLogger("tf_tts").propagate = False  # each trial has its own train.log
    os.environ["TF_CONFIG"] = "{}"  # a trial trains alone, even if srun started Ray's nodes as the tasks of one step
    storage.require_support(request.run_dir)
    reported = 0

    def tell(step: int, loss: float) -> None:
        nonlocal reported
        if step > reported:
            reported = step
            report({"step": step, "loss": loss})

    for step, loss in _validations(request.run_dir):  # from a search that was interrupted
        tell(step, loss)
    try:
        with faults.explained(faults.SMALLER_STEPS):
            train(dataclasses.replace(request, on_validation=tell))
    except UserError as error:
        report({"loss": math.inf, "failure": str(error)})


def _validations(folder: str) -> list[tuple[int, float]]:
    return [(row["step"], row["validation_loss"]) for row in read_metrics(folder) if "validation_loss" in row]


def _conclude(trials: Sequence[Trial], requests: Sequence[TrainRequest], errors: dict[int, str], output: str) -> None:
    ranked = []
    for index, (trial, request) in enumerate(zip(trials, requests, strict=True)):
        if index in errors:
            log.warning("The trial with %s failed: %s", " ".join(trial.drawn), errors[index])
        elif validations := _validations(request.run_dir):
            step, loss = validations[-1]
            ranked.append((loss, step, request.run_dir, index))
    if not ranked:
        raise UserError("No trial reached a validation. Mend the failures above, or narrow --search.")
    ranked.sort()
    for loss, step, folder, index in ranked:
        log.info("%.4f at step %d  %s  %s", loss, step, folder, " ".join(trials[index].drawn))
    loss, step, _, index = ranked[0]
    heading = f"# The best of {len(trials)} trials, with a validation loss of {loss:.4f} at step {step}.\n"
    write_whole(output, (heading + trials[index].recipe).encode())
    log.info("Wrote %s.", output)
