"""Which clips are used, and in which split. Both follow from hashes, so they hold as a corpus grows."""

import dataclasses
import hashlib
from collections.abc import Callable, Sequence

from tf_tts.data.corpus import Corpus
from tf_tts.data.features import MAX_TRANSCRIPT_CHARACTERS
from tf_tts.data.settings import DataSettings
from tf_tts.data.utterance import Utterance
from tf_tts.text.normalize import normalize


def _position(name: str) -> float:
    return int.from_bytes(hashlib.sha256(name.encode(errors="replace")).digest()[:6], "big") / 2**48


def take_share(corpus: Corpus, share: float) -> Corpus:
    """A larger share includes a smaller one."""
    ranked = sorted({utterance.id for utterance in corpus.utterances}, key=lambda name: _position(f"share {name}"))
    kept = set(ranked[: max(round(share * len(ranked)), 1)])
    return corpus._replace(utterances=[utterance for utterance in corpus.utterances if utterance.id in kept])


def _prompt_position(utterance: Utterance, language: str) -> float:
    """From the words alone, so that a prompt has one split whoever reads it."""
    text = normalize((utterance.text or "")[:MAX_TRANSCRIPT_CHARACTERS], language)
    return _position("".join(filter(str.isalnum, text.lower())) or utterance.id)


def _may_be_used(utterance: Utterance) -> bool:
    """Only transcribed clips are split, since a corpus may be partly untranscribed."""
    return utterance.text != "" and utterance.path.is_file()


def assign_splits(
    corpora: Sequence[Corpus], settings: DataSettings, is_usable: Callable[[Utterance], bool]
) -> list[Corpus]:
    """A corpus's own lists decide, but if none is for validation, that split is drawn from their training clips.

    `is_usable` may be slow, and is asked only until a clip to validate on and one to train on are found.
    """
    everything = [utterance for corpus in corpora for utterance in corpus.utterances]
    listed = {utterance.split for utterance in everything}
    honoured = bool(listed & {"train", None})  # a lone "dev" folder is simply a corpus
    validated = any(is_usable(utterance) for utterance in everything if utterance.split == "validation")
    free = {None, *([] if validated else ["train"])} if honoured else listed
    places = {u: _prompt_position(u, settings.language) for u in everything if u.split in free and _may_be_used(u)}
    ordered = sorted(places, key=places.__getitem__)
    splits = dict.fromkeys(places.values(), "train")
    splits |= {position: "validation" for position in splits if position < settings.validation_share}
    splits |= {position: "test" for position in splits if position >= 1 - settings.test_share}
    # A tiny corpus still needs something to validate on, and something to train on.
    first, last = (next((places[u] for u in order if is_usable(u)), None) for order in (ordered, ordered[::-1]))
    if first is not None and last is not None:
        if settings.validation_share and first != last:
            splits[first] = "validation"
        if not any(is_usable(utterance) for utterance in ordered if splits[places[utterance]] == "train"):
            splits[last] = "train"

    def placed(utterance: Utterance) -> Utterance:
        drawn = splits[places[utterance]] if utterance in places else None
        keep = drawn is None or (honoured and utterance.split == "train" and drawn == "test")
        return utterance if keep else dataclasses.replace(utterance, split=drawn)

    return [corpus._replace(utterances=list(map(placed, corpus.utterances))) for corpus in corpora]
