"""From a request to trained models: the run folder, the data, and each model of the queue in turn."""

import contextlib
import dataclasses
import functools
import logging
import time
from collections.abc import Callable, Iterator
from typing import NoReturn

import tensorflow as tf

from tf_tts import faults
from tf_tts.audio.settings import AudioSettings
from tf_tts.data.preparation import prepare
from tf_tts.data.prepared import MANIFEST, PreparedData
from tf_tts.data.settings import DataSettings
from tf_tts.errors import UserError
from tf_tts.models.catalog import CATALOG, UNTRAINED, models_with
from tf_tts.models.stored import StoredModel, typed_card
from tf_tts.packs.card import ModelCard, Role
from tf_tts.packs.pack import packs_at
from tf_tts.store import storage
from tf_tts.store.leases import LockLost
from tf_tts.store.reachability import watching_store
from tf_tts.training.abort import MISTAKE, UNFINISHED, Abort
from tf_tts.training.cluster import Cluster
from tf_tts.training.dashboard import EVENTS
from tf_tts.training.journal import logging_to
from tf_tts.training.lock import hold_run
from tf_tts.training.peers import watching_peers
from tf_tts.training.request import ModelRequest, TrainRequest
from tf_tts.training.run import Run, has_record, read_record
from tf_tts.training.run_folder import DATA, claim_run_folder
from tf_tts.training.settings import TrainingSettings
from tf_tts.training.signals import stop_requests
from tf_tts.training.sources import find_sources, needs_data
from tf_tts.training.speaker_setup import restore_speakers, set_up_speakers
from tf_tts.training.topology import find_topology
from tf_tts.training.trainer import Trainer

log = logging.getLogger(__name__)

_CAUSE_SECONDS = 3.0


def train(request: TrainRequest) -> bool:
    """Trains each model to its limit and returns True, or returns False when a signal stops it.

    The loss of another worker, or of the run's lock, ends the process.
    """
    storage.require_support(request.run_dir)
    topology = find_topology(request.options)
    with Abort() as abort, contextlib.ExitStack() as stack:
        await_servers = stack.enter_context(watching_peers(topology, request.options, abort))
        lock = stack.enter_context(contextlib.ExitStack())
        abort.clean_up = lock.close  # so that a restart need not wait for the lock to expire
        if topology.is_cluster:
            stack.enter_context(_explaining_to_peers())
        cluster = Cluster.start(request.options, topology)
        await_servers(len(cluster.devices))
        with _chief_first(cluster):
            _check_request(request)
            if cluster.is_chief:
                on_lost = functools.partial(_abort_without_lock, abort)
                lock.enter_context(hold_run(request.run_dir, request.options.heartbeat_timeout, on_lost))
                claim_run_folder(request.run_dir, restart=request.options.restart, data_dir=request.data_dir)
            runs = plan_runs(request)
        if topology.is_cluster and storage.is_remote(manifest := runs[0].data.path(MANIFEST)):
            # One worker that waits for its data would hold up all the others.
            timeout = request.options.heartbeat_timeout
            stack.enter_context(watching_store(manifest, timeout, lambda message: abort(message, UNFINISHED)))
        stop_requested = stack.enter_context(stop_requests())
        stack.enter_context(runs[0].data.naming_damage())
        return all(_train_model(run, request, cluster, stop_requested) for run in runs)


def _abort_without_lock(abort: Abort, error: LockLost) -> NoReturn:
    abort(str(error), MISTAKE if error.taken else UNFINISHED, clean_up=False)


@contextlib.contextmanager
def _explaining_to_peers() -> Iterator[None]:
    """Makes a failure one message, which the other workers print too."""
    with faults.explained(faults.SMALLER_STEPS):
        try:
            yield
        except tf.errors.OpError:
            time.sleep(_CAUSE_SECONDS)  # an all-reduce fails when another worker does, whose loss then aborts this one
            raise


@contextlib.contextmanager
def _chief_first(cluster: Cluster) -> Iterator[None]:
    """The other workers run the block after the chief has."""
    if not cluster.is_chief:
        cluster.agree(0.0)
    yield
    if cluster.is_chief:
        cluster.agree(0.0)


def _train_model(run: Run, request: TrainRequest, cluster: Cluster, stop_requested: Callable[[], bool]) -> bool:
    trainer = Trainer(run, cluster, request)
    if count := request.options.benchmark_input:
        rate = trainer.benchmark_input(count)
        log.info("The input of %s gives %.1f batches a second, %.1f ms each.", run.card.model, rate, 1000 / rate)
        return True
    # This also waits until every worker has read the run, before the chief writes to it.
    if not cluster.all_have(f"{trainer.progress.step} {run.training} {run.card.settings} {run.data.identity}"):
        raise UserError(
            "The workers differ in their settings, their data, or the checkpoint that they restored. "
            "Give all the same command, with a --run_dir that all can read."
        )
    if not cluster.is_chief:
        return trainer.train(None, stop_requested)
    storage.makedirs(run.folder)
    with logging_to(run.folder) as log_file:
        run.write()
        return trainer.train(log_file, stop_requested)


def _check_request(request: TrainRequest) -> None:
    """Finds the plainest mistakes before a new run makes its folder, prepares data or moves an old run aside."""
    if has_record(request.run_dir) and not request.options.restart:
        return
    if not request.models and (request.options.restart or not ModelCard.exists(request.run_dir)):
        raise UserError("Say what to train: --preset=duration_finetune, a --flagfile, or --model.")
    for name in request.models:
        request.for_model(name).fresh(TrainingSettings)
        if not request.options.init_from and not ModelCard.exists(request.run_dir):  # else stored values apply too
            request.for_model(name).fresh(CATALOG[name].settings)
    holds_data = PreparedData.exists(storage.join(request.run_dir, DATA)) and not request.options.restart
    if not (request.corpora or request.data_dir or holds_data):
        raise UserError("Say what to train on: --corpus=RECORDINGS, or a --data_dir that prepare wrote.")
    if request.data_dir and not request.corpora:
        PreparedData(request.data_dir)


def plan_runs(request: TrainRequest) -> list[Run]:
    """Resolves every model's settings and prepares the data, so that mistakes show before any training."""
    top, options = request.run_dir, request.options
    packs = packs_at(top) if ModelCard.exists(top) else []
    folders = {typed_card(pack).model: pack.path for pack in packs if pack.card.model not in UNTRAINED}
    models = [request.for_model(name) for name in request.models or folders]
    if folders and not {model.model for model in models} & set(folders):
        held, added = ",".join(folders), models[0].model
        raise UserError(f"{top} holds a {held} run. Use a new --run_dir, or add to it with --model={held},{added}.")
    if len({*folders, *(model.model for model in models)} & set(models_with(Role.VOICE))) > 1:
        raise UserError(f"{top} already holds a voice, and a run has only one. Use a new --run_dir.")
    names = [model.model for model in models]
    data = _open_data(request, models[0], None) if needs_data(request, names) else None
    sources = find_sources(request, names, folders, data)
    data = data or _open_data(request, models[0], next(iter(sources.values()), None))
    runs = []
    for model in models:
        first = not folders and model is models[0]
        folder = folders.get(model.model, top if first else storage.join(top, model.model))
        events = storage.join(options.log_dir, model.model) if options.log_dir else storage.join(folder, EVENTS)
        storage.require_support(events)
        begun = model.model in folders and has_record(folder)
        run = (Run.resumed if begun else Run.new)(folder, events, model, data, sources.get(model.model))
        run = (restore_speakers if begun else set_up_speakers)(run, options.speaker_embeddings)
        runs.append(dataclasses.replace(run, queued=folder != top))
    return runs


def _open_data(request: TrainRequest, model: ModelRequest, source: StoredModel | None) -> PreparedData:
    top = request.run_dir
    folder = request.data_dir
    if not folder and has_record(top):
        folder = storage.resolve_path(read_record(top).get("data_dir", DATA), top)
    folder = folder or storage.join(top, DATA)
    if PreparedData.exists(folder) or not request.corpora:
        data = PreparedData(folder)
        audio, settings = model.resumed(data.audio, folder), model.resumed(data.settings, folder)
        return prepare(request.corpora, folder, lambda _: audio, settings) if request.corpora else data

    def choose_audio(ready_made: AudioSettings | None) -> AudioSettings:
        """Ready-made mels and a warm start keep their own audio settings, whatever the preset says."""
        base = ready_made or (source.card.audio if source else None)
        return (dataclasses.replace(model, preset={}) if base else model).fresh(AudioSettings, base)

    return prepare(request.corpora, folder, choose_audio, model.fresh(DataSettings))
