"""What the teacher reads: prose, conversation, and the short things that prose lacks.

python -m tools.build.kokoro.texts RECORDINGS COUNT    prints the different ones among the first so many
"""

import itertools
import random
import re
import string
import sys
from collections.abc import Iterator
from pathlib import Path

_HERE = Path(__file__).parent
_LONGEST = 125  # characters; short clips waste less of a batch on padding
_WORDS = re.compile(r"[a-z]{2,}")


def _last_cells(table: Path, separator: str) -> list[str]:
    return [line.split(separator)[-1].strip() for line in table.read_text("utf-8").splitlines()]


def _endless(texts: list[str], draw: random.Random) -> Iterator[str]:
    return itertools.cycle(draw.sample(texts, len(texts)))


def _short_things(vocabulary: list[str], draw: random.Random) -> Iterator[str]:
    def code() -> str:
        return " ".join(draw.choices(string.ascii_uppercase + string.digits, k=draw.randint(3, 7)))

    def count() -> str:
        first = draw.choice([1, 1, draw.randint(2, 95)])
        return ", ".join(map(str, range(first, first + draw.randint(3, 6))))

    letters = _endless(list(string.ascii_uppercase), draw)
    kinds = (
        lambda: f"{next(letters)}.",
        lambda: f"{next(letters)}.",
        lambda: f"{draw.choice(vocabulary)}{draw.choice('....?!')}",
        lambda: f"{draw.choice(vocabulary)}.",
        lambda: f"{', '.join(itertools.islice(letters, draw.randint(3, 5)))}.",
        lambda: f"{draw.choice(['', 'The code is ', 'Your booking is ', 'Please type '])}{code()}.",
        lambda: f"{count()}.",
        lambda: f"{draw.randint(0, draw.choice([20, 100, 10_000]))}.",
        lambda: "{}, {}, and {}.".format(*draw.sample(vocabulary, 3)),
    )
    return (kind() for kind in itertools.cycle(kinds))


def teacher_texts(recordings: Path) -> Iterator[str]:
    """Endless, and the same each time."""
    draw = random.Random(0)
    tables = sorted((_HERE.parent / "homograph_sentences").glob("*.tsv"))
    everyday = [re.sub(r"[][]", "", text) for table in tables for text in _last_cells(table, "\t")]
    books = _last_cells(recordings / "ljspeech/all_transcripts.csv", "|")
    books = [text for text in books if len(text) <= _LONGEST and text[0].isupper() and text[-1] in ".?!"]
    conversation = [(_HERE / "conversation.txt").read_text(), (_HERE.parent / "quickstart_prompts.txt").read_text()]
    shares = (
        (_endless([text for text in everyday if len(text) > 40], draw), 6),
        (_endless(_last_cells(recordings / "arctic/slt/metadata.csv", "|"), draw), 4),
        (_endless(books, draw), 4),
        (_endless("".join(conversation).splitlines(), draw), 3),
        (_short_things(_WORDS.findall(" ".join(everyday)), draw), 3),
    )
    while True:
        yield next(draw.choices([texts for texts, _ in shares], [share for _, share in shares])[0])


if __name__ == "__main__":
    print(*dict.fromkeys(itertools.islice(teacher_texts(Path(sys.argv[1])), int(sys.argv[2]))), sep="\n")
