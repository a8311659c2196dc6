"""Has spaCy tag a few million words, for `train_homographs` to teach its own small tagger from.

It needs conda-forge's spacy-model-en_core_web_lg and nltk_data, and not TensorFlow:

python -m tools.build.tag_text NLTK_DATA HOMOGRAPH_DATA OUT
"""

import collections
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import spacy

from tf_tts.text.languages import language_for
from tf_tts.text.spans import RuleOptions, spoken_text
from tf_tts.text.tagger import TOKEN
from tools.build import homograph_data

_AUTHORS = ("austen", "bryant", "burgess", "carroll", "chesterton", "edgeworth", "melville")
_VOCABULARY, _DIMENSIONS = 24_000, 64


def paragraphs(corpora: Path) -> Iterator[str]:
    """Novels, speeches, the Manually Annotated Sub-Corpus without its tags, and WordNet's glosses and examples."""
    novels = [path for author in _AUTHORS for path in sorted(corpora.glob(f"gutenberg/{author}-*.txt"))]
    for path in (*novels, *sorted(corpora.glob("state_union/*.txt"))):
        yield from re.split(r"\n\s*\n", path.read_text("latin-1"))
    for path in sorted(corpora.glob("masc_tagged/*/*.txt")):
        for line in path.read_text("utf-8").splitlines():
            yield re.sub(r" (?=n't|['’]\w|[.,;:!?)])", "", re.sub(r"_\S+", "", line))
    for path in sorted(corpora.glob("wordnet/data.*")):
        for index, gloss in enumerate(re.findall(r"\| (.*)", path.read_text("latin-1"))):
            yield from (f"{example[0].upper()}{example[1:]}." for example in re.findall(r'"([^"]+)"', gloss))
            if index % 3 == 0:
                yield gloss.split(";")[0]


def word_vectors(nlp: spacy.Language, words: list[str]) -> np.ndarray:
    """[1 + words, dimensions], of unit variance on average. The first is for unknown words."""
    vectors = np.array([nlp.vocab.get_vector(word) for word in words])
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    vectors -= vectors.mean(axis=0)
    reduced = vectors @ np.linalg.svd(vectors, full_matrices=False)[2][:_DIMENSIONS].T
    return np.pad(reduced / reduced.std(), [(1, 0), (0, 0)]).astype(np.float32)


def main(nltk_data: Path, homographs: Path, out: Path) -> None:
    nlp, english = spacy.load("en_core_web_lg", enable=["tok2vec", "tagger"]), language_for("en")
    texts = [
        (spoken_text(sentence), -1)
        for paragraph in paragraphs(nltk_data / "corpora")
        for sentence in english.sentences(english.words(paragraph, RuleOptions()))
    ]
    texts += [(example.text, example.start) for example in homograph_data.read(homographs) if not example.held_out]
    counts: collections.Counter[str] = collections.Counter()
    out.mkdir(parents=True, exist_ok=True)
    with (out / "tagged.jsonl").open("w") as file:
        for document, labelled in nlp.pipe(texts, as_tuples=True, batch_size=256):
            tags = {place: token.tag_ for token in document for place in range(token.idx, token.idx + len(token))}
            tokens = list(re.finditer(TOKEN, document.text))
            # A labelled homograph gets no tag, or the tagger would know the classifier's examples by heart.
            row = [(token[0], "" if token.start() == labelled else tags[token.start()]) for token in tokens]
            counts.update(token[0].lower() for token in tokens)
            print(json.dumps(row), file=file)
    words = [word for word, _ in counts.most_common() if nlp.vocab.has_vector(word) or word[0] == "'"][:_VOCABULARY]
    np.savez(out / "vectors.npz", words=words, vectors=word_vectors(nlp, words))
    print(f"{counts.total():,} tokens in {len(texts):,} sentences")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
