"""A corpus's speaker embeddings as a file, with their equal error rate."""

import collections
import json
import logging
import math
from collections.abc import Sequence

import numpy as np
import tqdm

from tf_tts.data.corpus import read_corpus
from tf_tts.data.settings import DataSettings
from tf_tts.errors import UserError
from tf_tts.models.speaker.error_rate import equal_error_rate
from tf_tts.runtime.embedder import Embedder
from tf_tts.store.output_files import write_whole

log = logging.getLogger(__name__)


def write_speakers_json(embedder: Embedder, corpora: Sequence[str], settings: DataSettings, output: str) -> None:
    """Coqui's format: each clip's file name, with its speaker's name and its embedding."""
    clips = [utterance for corpus in corpora for utterance in read_corpus(corpus, settings).utterances]
    repeats, entries = collections.Counter(clip.path.name for clip in clips), {}
    for clip in tqdm.tqdm(clips, "embed", unit="clip", disable=None):
        key = clip.path.name if repeats[clip.path.name] == 1 else f"{clip.speaker}/{clip.path.name}"
        try:
            entries[key] = {"name": clip.speaker, "embedding": embedder.of_file(clip.path).tolist()}
        except UserError as reason:
            log.warning("Left out a clip: %s", reason)
    if not entries:
        raise UserError("No clip could be embedded. Mend those above.")
    write_whole(output, json.dumps(entries).encode())
    log.info("Wrote %d embeddings to %s.", len(entries), output)
    sample = list(entries.values())[:: -(-len(entries) // 3000)]  # the pairs grow as its square
    rate = equal_error_rate(np.array([each["embedding"] for each in sample]), [str(each["name"]) for each in sample])
    if not math.isnan(rate):
        log.info("The equal error rate over all pairs of %d clips is %.2f%%.", len(sample), 100 * rate)
