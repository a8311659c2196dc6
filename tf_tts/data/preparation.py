"""From corpora to prepared data."""

import collections
import hashlib
import logging
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import tqdm

from tf_tts.audio.settings import AudioSettings
from tf_tts.data import writing
from tf_tts.data.corpus import Utterance, fingerprint, read_corpus
from tf_tts.data.features import FeatureExtractor
from tf_tts.data.prepared import PreparedData
from tf_tts.data.records import Clip
from tf_tts.data.settings import DataSettings
from tf_tts.errors import UserError
from tf_tts.text.normalize import normalize

log = logging.getLogger(__name__)

_REJECTS_SHOWN = 10


def prepare(
    corpus_dirs: Sequence[str], data_dir: str, audio: AudioSettings, settings: DataSettings, *, overwrite: bool = False
) -> PreparedData:
    """Prepares `data_dir`, unless it already holds these recordings with these settings."""
    corpora = [read_corpus(folder) for folder in corpus_dirs]
    corpus_fingerprint = fingerprint(corpora)
    if PreparedData.exists(data_dir) and not overwrite:
        return _reuse(PreparedData(data_dir), corpus_fingerprint, audio, settings)
    writing.begin(data_dir, "--data_dir", corpus_fingerprint)
    splits = _assign_splits([utterance.text for corpus in corpora for utterance in corpus], settings)
    rejects: list[str] = []
    clips = _extract(corpora, FeatureExtractor(audio, settings), rejects)
    content = writing.write_records(data_dir, ((splits[_prompt_position(clip.text)], clip) for clip in clips), audio)
    shown = "\n  ".join(rejects[:_REJECTS_SHOWN])
    if content is None:
        raise UserError(f"No clip is left to train on. Mend these:\n  {shown}")
    manifest = {"settings": settings.to_json(), "corpus_fingerprint": corpus_fingerprint, **content, "rejects": rejects}
    data = writing.finish(data_dir, manifest)
    log.info("Prepared %s: %s", data_dir, writing.summary(manifest))
    if rejects:
        log.warning("Left out %d clips, all listed in %s:\n  %s", len(rejects), data.path(writing.REPORT), shown)
    return data


def _reuse(data: PreparedData, corpus_fingerprint: str, audio: AudioSettings, settings: DataSettings) -> PreparedData:
    changes = [*data.audio.differences(audio), *data.settings.differences(settings)]
    if data.manifest["corpus_fingerprint"] != corpus_fingerprint:
        changes.append("the corpus, whose recordings or transcripts have changed")
    if changes:
        raise UserError(
            f"{data.folder} was prepared differently: {'; '.join(changes)}. "
            "Use a new --data_dir, or replace it by running prepare with --overwrite."
        )
    log.info("%s is up to date: %s", data.folder, writing.summary(data.manifest))
    return data


def _prompt_position(text: str) -> float:
    """A number in [0, 1) that follows from the words alone, so that a prompt has one split for good."""
    letters = "".join(filter(str.isalnum, text.lower()))
    return int.from_bytes(hashlib.sha256(letters.encode()).digest()[:6], "big") / 2**48


def _assign_splits(texts: Sequence[str], settings: DataSettings) -> dict[float, str]:
    """Maps each prompt's position to its split."""
    positions = sorted({_prompt_position(normalize(text, settings.language)) for text in texts})
    splits = dict.fromkeys(positions, "train")
    splits |= {position: "validation" for position in positions if position < settings.validation_share}
    splits |= {position: "test" for position in positions if position >= 1 - settings.test_share}
    # A tiny corpus still needs something to validate on, and something to train on.
    if settings.validation_share and len(positions) > 1:
        splits[positions[0]] = "validation"
    if "train" not in splits.values():
        splits[positions[-1]] = "train"
    return splits


def _extract(corpora: Sequence[Sequence[Utterance]], extractor: FeatureExtractor, rejects: list[str]) -> Iterator[Clip]:
    """Yields usable clips in corpus order, with a few in flight, and adds the others to `rejects`."""
    unique = []
    for corpus in corpora:
        seen: set[str] = set()
        for utterance in corpus:
            if utterance.id in seen:
                rejects.append(f"{utterance.path} repeats the id {utterance.id}")
            else:
                seen.add(utterance.id)
                unique.append(utterance)
    workers = min(os.cpu_count() or 1, 16)
    with ThreadPoolExecutor(workers) as pool:
        ahead = 4 * workers
        pending: collections.deque[Future[Clip]] = collections.deque(pool.submit(extractor, u) for u in unique[:ahead])
        for index, utterance in enumerate(tqdm.tqdm(unique, "prepare", unit="clip", disable=None)):
            pending.extend(pool.submit(extractor, u) for u in unique[index + ahead : index + ahead + 1])
            try:
                yield pending.popleft().result()
            except UserError as reason:
                rejects.append(f"{utterance.path} {reason}")
