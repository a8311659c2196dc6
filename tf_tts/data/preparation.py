"""From corpora to prepared data."""

import collections
import dataclasses
import itertools
import logging
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import tqdm

from tf_tts.audio.recordings import needing_media
from tf_tts.audio.settings import AudioSettings
from tf_tts.data import report, writing
from tf_tts.data.columns import UncertainSpeakers
from tf_tts.data.corpus import Corpus, fingerprint, read_corpus, speakers_fingerprint
from tf_tts.data.features import FeatureExtractor
from tf_tts.data.prepared import PreparedData
from tf_tts.data.records import Clip
from tf_tts.data.settings import DataSettings
from tf_tts.data.splits import assign_splits, take_share
from tf_tts.data.survey import Survey
from tf_tts.data.utterance import Utterance, is_audio, is_common_audio
from tf_tts.dependencies import is_installed
from tf_tts.errors import UserError, first_lines

log = logging.getLogger(__name__)

_SHOWN_CHARACTERS = 30
# Gets the settings of a corpus's ready-made mels, if it has any, and gives those to prepare with.
ChooseAudio = Callable[[AudioSettings | None], AudioSettings]


def prepare(
    paths: Sequence[str], data_dir: str, choose_audio: ChooseAudio, settings: DataSettings, *, overwrite: bool = False
) -> PreparedData:
    """Prepares `data_dir`, unless it already holds these recordings with these settings."""
    is_prepared = PreparedData.exists(data_dir) and not overwrite
    corpora = [take_share(_read(path, settings, is_prepared), settings.corpus_share) for path in paths]
    has_table = any(corpus.is_table for corpus in corpora)
    settings.refuse_idle(
        **dict.fromkeys(("id_column", "text_column", "speaker_column"), (has_table, "a table of clips"))
    )
    audio = _audio(corpora, choose_audio)
    if is_prepared:
        return _reuse(PreparedData(data_dir), corpora, audio, settings)
    fingerprints = {"corpus_fingerprint": fingerprint(corpora), "speakers_fingerprint": speakers_fingerprint(corpora)}
    own = writing.begin(data_dir, "--data_dir", fingerprints["corpus_fingerprint"])
    survey, extractor = Survey(audio, settings.language), FeatureExtractor(audio, settings)
    placed = assign_splits([_without_repeats(corpus, survey) for corpus in corpora], settings, extractor.accepts)
    content = writing.write_records(own, _extract(placed, extractor, survey), audio)
    if content is None:
        raise UserError(
            f"No clip is left to train on.{_unread(survey.unread)} Mend these:{first_lines(survey.rejects)}"
        )
    data = PreparedData(data_dir, {"settings": settings.to_json(), **fingerprints, **content, **survey.to_json()})
    report.write(own, data)
    _announce(data)
    return data


def _read(path: str, settings: DataSettings, is_prepared: bool) -> Corpus:
    """Data that has a doubtful column as its speakers keeps them, or its runs could not resume."""
    try:
        return read_corpus(path, settings)
    except UncertainSpeakers as doubt:
        if not is_prepared:
            raise
        log.warning("%s That needs --overwrite. Until then, the column is taken for speakers.", doubt)
        return read_corpus(path, dataclasses.replace(settings, speaker_column=str(doubt.column)))


def _unread(count: int) -> str:
    return f" {count} file(s) are {needing_media()}." * bool(count)


def _announce(data: PreparedData) -> None:
    manifest = data.manifest
    log.info("Prepared %s: %s%s", data.folder, report.summary(manifest), first_lines(report.conversions(manifest)))
    if unknown := report.unknown_characters(manifest):
        log.warning("A voice will skip these characters: %s", " ".join(unknown[:_SHOWN_CHARACTERS]))
    if manifest["rejects"]:
        log.warning(
            "Left out %d clip(s).%s%s",
            len(manifest["rejects"]),
            _unread(manifest["unread"]),
            first_lines(manifest["rejects"]),
        )
    if manifest["doubts"]:
        log.warning("Kept, but worth checking:%s", first_lines(manifest["doubts"]))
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


def _as_prepared(data: PreparedData, corpora: Sequence[Corpus]) -> Sequence[Corpus] | None:
    """None if they have changed. Data that was prepared without a corpus's videos is not out of date for them."""
    if fingerprint(corpora) == (stored := data.manifest["corpus_fingerprint"]):
        return corpora
    videos = {u.path for each in corpora for u in each.utterances if is_audio(u.path) and not is_common_audio(u.path)}
    rest = [each._replace(utterances=[u for u in each.utterances if u.path not in videos]) for each in corpora]
    if not videos or fingerprint(rest) != stored:
        return None
    log.warning("These are not in %s. --overwrite takes them in:%s", data.folder, first_lines(sorted(map(str, videos))))
    return rest


def _reuse(data: PreparedData, corpora: Sequence[Corpus], audio: AudioSettings, settings: DataSettings) -> PreparedData:
    changes = [*data.audio.differences(audio), *data.settings.differences(settings)]
    if (same := _as_prepared(data, corpora)) is None:
        changes.append("the corpus, whose recordings or transcripts have changed")
    elif "speakers_fingerprint" not in data.manifest:
        _warn_of_other_speakers(data, same)
    elif data.manifest["speakers_fingerprint"] != speakers_fingerprint(same):
        changes.append("the corpus, whose speakers have changed")
    if data.manifest.get("unread") and is_installed("av"):
        log.warning(
            "%d clip(s) were left out for want of the media extra. --overwrite takes them in.", data.manifest["unread"]
        )
    if changes:
        raise UserError(
            f"{data.folder} was prepared differently: {'; '.join(changes)}. "
            "Use a new --data_dir, or replace it by running prepare with --overwrite."
        )
    data.verify()
    log.info("%s is up to date: %s", data.folder, report.summary(data.manifest))
    return data


def _warn_of_other_speakers(data: PreparedData, corpora: Sequence[Corpus]) -> None:
    """For data from before speakers had a fingerprint. Its runs must still resume, so this is no error."""
    stored = {(entry.id, entry.speaker) for entry in data.entries()}
    ids = {name for name, _ in stored}
    named = (each for corpus in corpora for each in corpus.utterances if each.speaker != corpus.name and each.id in ids)
    if any((utterance.id, utterance.speaker) not in stored for utterance in named):
        log.warning("The corpus's speakers have changed since %s was prepared. --overwrite replaces it.", data.folder)


def _without_repeats(corpus: Corpus, survey: Survey) -> Corpus:
    unique: dict[str, Utterance] = {}
    for utterance in corpus.utterances:
        if unique.setdefault(utterance.id, utterance) is not utterance:
            survey.rejects.append(f"{utterance.path} repeats the id {utterance.id}")
    return corpus._replace(utterances=list(unique.values()))


def _extract(corpora: Sequence[Corpus], extractor: FeatureExtractor, survey: Survey) -> Iterator[tuple[str, Clip]]:
    """Yields each usable clip with its split, in corpus order and with a few in flight."""
    unique = [utterance for corpus in corpora for utterance in corpus.utterances]
    workers = min(os.cpu_count() or 1, 16)
    with ThreadPoolExecutor(workers) as pool:
        futures = (pool.submit(extractor, utterance) for utterance in unique)
        pending = collections.deque(itertools.islice(futures, 4 * workers))
        for utterance in tqdm.tqdm(unique, "prepare", unit="clip", disable=None):
            pending.extend(itertools.islice(futures, 1))
            try:
                extracted = pending.popleft().result()
            except UserError as reason:
                survey.reject(utterance.path, reason)
                continue
            survey.add(str(utterance.path), extracted)
            yield utterance.split or "train", extracted.clip
