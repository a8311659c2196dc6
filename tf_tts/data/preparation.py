"""From corpora to prepared data."""

import collections
import logging
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import tqdm

from tf_tts.audio.settings import AudioSettings
from tf_tts.data import report, writing
from tf_tts.data.corpus import Corpus, fingerprint, read_corpus
from tf_tts.data.features import Extracted, FeatureExtractor
from tf_tts.data.prepared import PreparedData
from tf_tts.data.records import Clip
from tf_tts.data.settings import DataSettings
from tf_tts.data.splits import assign_splits, take_share
from tf_tts.data.survey import Survey
from tf_tts.errors import UserError
from tf_tts.store import storage

log = logging.getLogger(__name__)

_SHOWN = 10
# Gets the settings of a corpus's ready-made mels, if it has any, and gives those to prepare with.
ChooseAudio = Callable[[AudioSettings | None], AudioSettings]


def prepare(
    paths: Sequence[str], data_dir: str, choose_audio: ChooseAudio, settings: DataSettings, *, overwrite: bool = False
) -> PreparedData:
    """Prepares `data_dir`, unless it already holds these recordings with these settings."""
    corpora = [take_share(read_corpus(path, settings.layout), settings.corpus_share) for path in paths]
    audio, corpus_fingerprint = _audio(corpora, choose_audio), fingerprint(corpora)
    if PreparedData.exists(data_dir) and not overwrite:
        return _reuse(PreparedData(data_dir), corpus_fingerprint, audio, settings)
    writing.begin(data_dir, "--data_dir", corpus_fingerprint)
    survey = Survey(audio, settings.language)
    clips = _extract(assign_splits(corpora, settings), FeatureExtractor(audio, settings), survey)
    content = writing.write_records(data_dir, clips, audio)
    if content is None:
        raise UserError(f"No clip is left to train on. Mend these:{_some(survey.rejects)}")
    manifest = {"settings": settings.to_json(), "corpus_fingerprint": corpus_fingerprint, **content, **survey.to_json()}
    data = PreparedData(data_dir, manifest)
    storage.write_bytes(data.path(writing.REPORT), report.report_text(manifest))
    storage.write_bytes(data.path(writing.PAGE), report.report_page(data))
    writing.finish(data_dir, manifest)
    _announce(data)
    return data


def _some(lines: Sequence[str]) -> str:
    return "".join(f"\n  {line}" for line in lines[:_SHOWN]) + ("\n  ..." if len(lines) > _SHOWN else "")


def _announce(data: PreparedData) -> None:
    manifest = data.manifest
    log.info("Prepared %s: %s%s", data.folder, report.summary(manifest), _some(report.conversions(manifest)))
    if unknown := report.unknown_characters(manifest):
        log.warning("A voice will skip these characters: %s", " ".join(unknown[: 3 * _SHOWN]))
    if manifest["rejects"]:
        log.warning("Left out %d clip(s):%s", len(manifest["rejects"]), _some(manifest["rejects"]))
    if manifest["doubts"]:
        log.warning("Kept, but worth checking:%s", _some(manifest["doubts"]))
    log.info("Look and listen before you train: %s", data.path(writing.PAGE))


def _audio(corpora: Sequence[Corpus], choose: ChooseAudio) -> AudioSettings:
    audio = choose(next((corpus.audio for corpus in corpora if corpus.audio), None))
    for corpus in corpora:
        if corpus.audio and (differences := list(corpus.audio.differences(audio))):
            raise UserError(
                f"The ready-made mels in {corpus.path} have other settings: {', '.join(differences)}. "
                f"Give --audio={corpus.layout}."
            )
    return audio


def _reuse(data: PreparedData, corpus_fingerprint: str, audio: AudioSettings, settings: DataSettings) -> PreparedData:
    changes = [*data.audio.differences(audio), *data.settings.differences(settings)]
    if data.manifest["corpus_fingerprint"] != corpus_fingerprint:
        changes.append("the corpus, whose recordings or transcripts have changed")
    if changes:
        raise UserError(
            f"{data.folder} was prepared differently: {'; '.join(changes)}. "
            "Use a new --data_dir, or replace it by running prepare with --overwrite."
        )
    log.info("%s is up to date: %s", data.folder, report.summary(data.manifest))
    return data


def _extract(corpora: Sequence[Corpus], extractor: FeatureExtractor, survey: Survey) -> Iterator[tuple[str, Clip]]:
    """Yields each usable clip with its split, in corpus order and with a few in flight."""
    unique = []
    for corpus in corpora:
        seen: set[str] = set()
        for utterance in corpus.utterances:
            if utterance.id in seen:
                survey.rejects.append(f"{utterance.path} repeats the id {utterance.id}")
            else:
                seen.add(utterance.id)
                unique.append(utterance)
    workers = min(os.cpu_count() or 1, 16)
    with ThreadPoolExecutor(workers) as pool:
        ahead = 4 * workers
        pending: collections.deque[Future[Extracted]] = collections.deque(
            pool.submit(extractor, u) for u in unique[:ahead]
        )
        for index, utterance in enumerate(tqdm.tqdm(unique, "prepare", unit="clip", disable=None)):
            pending.extend(pool.submit(extractor, u) for u in unique[index + ahead : index + ahead + 1])
            try:
                extracted = pending.popleft().result()
            except UserError as reason:
                survey.rejects.append(f"{utterance.path} {reason}")
                continue
            survey.add(str(utterance.path), extracted)
            yield utterance.split or "train", extracted.clip
