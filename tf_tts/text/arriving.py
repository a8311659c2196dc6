"""Text that arrives in pieces, read as it would be if it were whole.

What follows a sentence can change how it is read: "No." before "7", a quotation before "she asked". So the text so far
is read with several continuations, and a sentence is taken once they all read it alike. One that ends plainly waits
only for the next one's capital letter, and any other for a few more words.
Markdown that hides text needs an entry in `_CLOSINGS`.
"""

import itertools
import re
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from tf_tts.errors import UserError
from tf_tts.text import reasoning
from tf_tts.text.documents.formats import format_of, may_open_ssml, unless_ssml
from tf_tts.text.escapes import without_terminal_codes
from tf_tts.text.front_end import ParsedText, Segment, with_pauses
from tf_tts.text.sentences import MAX_PIECE_CHARACTERS

# The end of a quotation, a reporting verb, a name on a long line, a number, and a word that is not a name.
_NEW_SENTENCES = ('Oh."', "Robin said.", "Robin" + " went" * 15 + ".", "7 went.", "The end.")
# By the Markdown that each would close.
_CLOSINGS = {
    **{mark: f"Robin{mark}." for mark in ("`", "*", "**", "_", "~~")},
    "[": "Robin](a) said.",
    "<!--": "Robin --> said.",
    "%%": "Robin%%\nsaid.",
    "---": "\n---\n\nRobin.",
    reasoning.OPENING: "Robin</think> said.",
}
# These carry a sentence on, or make a heading of its line.
_SAME_SENTENCE, _HEADING_END, _UNDERLINE = "said.", "Robin", "Robin\n==="
_LONGEST_UNDERLINED = 70
_WORDS_AHEAD = 3
_LONG, _GROWTH = 200, 1.1  # what is longer must grow between two readings, or a table would be read at every word
# How these are read depends on the lines before them.
_NEW_BLOCKS = ("\n- Robin.", "\n2. Robin.", "\n\n    Robin.", " | Robin |\n| Robin | Robin |")

_END_MARKS = ".!?…。？！।۔؟"
_MAY_END = re.compile(rf"[{_END_MARKS}\n]|.{{{MAX_PIECE_CHARACTERS}}}")
_TO_LAST_WHOLE_WORD = re.compile(r".*[\s。？！]", re.DOTALL)
_WORD = re.compile(r"[^\s。？！]+[。？！]*")
_CLOSED = re.compile(rf"[{_END_MARKS}][\"'”’»)\]*_]*\s*$")
_LINE_END = re.compile(r"[^-,\s][^\S\n]*\n+\Z")  # of a line that is not plainly wrapped
# As in .5, 21.5, a.m., www.a.org, <!-- and ![An image.](a)
_MARK_WITHIN_WORD = re.compile(r"(?:^|[\d$=−-]|\b[^\W\d](?<!['’].)|www|[@/:._]\w+)\.$|^<?!$|\]$")
# Not at an initial, an ordinal, a list's number or a word in capitals, whose readings depend on the next few words.
_PLAIN_END = r"(?:[^\W\d_]['’]?[^\W\d_A-Z]|\d{4}|[\d$][.,:]?\d\d|[^\W\d_]\)|%)\.|[^\W_A-Z][!?]"
_BEFORE_CAPITAL = re.compile(rf"(?:{_PLAIN_END})[*_]*\s+(?=[*_\"“¿¡]*([^\W\d_]))")
_ENDS_PLAINLY = re.compile(rf"(?:{_PLAIN_END})[*_]*\s*\Z|\n[^\n]{{1,50}}\n+\Z")
_OPENS_ADDRESS = re.compile(r"(?i)\b(?:at|on|to|from|via|visit|see|try|open|edit|run|use|called|file|site) [\w-]+\.\Z")
_LINK_LABEL = re.compile(r"\[\^|[^\W\d]\]\[")
# Of the text that has been taken: past the first, what is not needed is dropped, and past the second, all of it.
_USUAL_CONTEXT, _MOST_CONTEXT = 200, 10_000


class Taken(NamedTuple):
    text: str  # as it arrived
    parts: list[Segment | float]  # with every pause, so that all of them together are the whole text's
    is_last: bool = False


def _sound(part: Segment | float) -> Hashable:
    if not isinstance(part, Segment):
        return part
    runs = itertools.groupby(word.prosody for word in part.words)
    return part.ids.tobytes(), part.unfinished, tuple(prosody for prosody, _ in runs)


def _sentences(parts: Sequence[Segment | float]) -> list[Hashable]:
    """Their sounds, without the pauses."""
    return [_sound(part) for part in parts if isinstance(part, Segment)]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _end(text: str) -> str:
    return without_terminal_codes(text[-80:])


def _after_lull(whole_words: str, last_word: str) -> tuple[str, list[str]]:
    """The text with its sentence or line closed, if it looks closed. Otherwise, ways to carry it on."""
    if _CLOSED.search(end := _end(last_word)) and not _MARK_WITHIN_WORD.search(end):
        return f"{whole_words}{last_word} ", []
    if last_word:
        return whole_words, [last_word[-80:], f"{last_word[-80:]} {_SAME_SENTENCE}"]
    if _CLOSED.search(_end(whole_words)):
        return whole_words, []
    return (whole_words + "\n", []) if _LINE_END.search(whole_words[-80:]) else (whole_words, [_SAME_SENTENCE])


class ArrivingText:
    """`read` is a voice's, and takes a text and its format. At most `limit` characters may wait to be taken.

    Without a `text_format` the text's start tells, and a text that is not SSML has the `default` one.
    """

    def __init__(
        self,
        read: Callable[[str, str], ParsedText],
        sentence_pause: float,
        limit: int,
        text_format: str | None = None,
        default: str | None = None,
    ) -> None:
        self._read_text, self._sentence_pause, self._limit = read, sentence_pause, limit
        self._fixed_format, self._default_format = text_format, default
        self._text = ""
        self._cut = 0  # what lies before it has been taken, and is kept as context
        self._taken: list[Segment | float] = []  # the parts of that
        self._opening: list[Segment | float] = []  # a pause, where the context has had to be dropped
        self._examined = 0  # the text's length up to its last whole word, at the last take
        self._tried = 0  # the last plain end that was tried

    def __len__(self) -> int:
        """The characters that it holds and that have not been taken."""
        return len(self._text) - self._cut

    @property
    def text_format(self) -> str:
        return self._fixed_format or format_of(self._text, unless_ssml(self._text, self._default_format))

    @property
    def ends_plainly(self) -> bool:
        """Whether it stops where hardly any text goes on with its sentence."""
        end = _end(f"\n{self._text[self._cut :]}")
        return bool(_ENDS_PLAINLY.search(end)) and not _OPENS_ADDRESS.search(end)

    @property
    def is_within_sentence(self) -> bool:
        end = _end(self._text[self._cut :])
        return bool(end.strip()) and not (_CLOSED.search(end) or end.endswith("\n"))

    def add(self, piece: str) -> None:
        self._text += piece
        if "\udc00" <= piece[:1] <= "\udfff":  # JavaScript may cut an emoji in two
            self._text = self._text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
        if self.text_format == "markdown" and self._text.find(reasoning.OPENING, self._cut) >= 0:
            taken = self._text[: self._cut]
            rest = reasoning.with_reasoning_emptied(taken[-1:] + self._text[self._cut :])
            if len(rest) < len(self):
                self._text, self._examined, self._tried = taken[:-1] + rest, self._cut, self._cut
        if len(self) > self._limit:
            raise UserError(
                f"The text is over {self._limit:,} characters that cannot be said yet. Send less at a time."
            )

    def may_have_sentence(self, *, after_lull: bool = False) -> bool:
        """A quick look, which spares most pieces a reading. Other formats can be read only once they are whole."""
        if self.text_format not in ("plain", "markdown") or self._may_be_ssml():
            return False
        if after_lull:
            return bool(_MAY_END.search(self._text, self._cut))
        if self._examined - self._cut > _LONG and len(self) <= (self._examined - self._cut) * _GROWTH:
            return False
        has_new_word = len(self._whole_words()) > self._examined
        return bool(self._new_plain_end() or (has_new_word and _MAY_END.search(self._text, self._cut, self._horizon())))

    def take(self, *, after_lull: bool = False) -> Taken:
        """The sentences that no more text could change.

        After a lull, a closing mark or a line break is taken to be followed by a new sentence, if by anything.
        """
        if not self.may_have_sentence(after_lull=after_lull):
            return Taken("", [])
        try:
            return self._take(after_lull)
        except UserError:
            if len(self) > _MOST_CONTEXT:
                raise
            return Taken("", [])  # the rest of the text may mend it, and `finish` raises it otherwise

    def finish(self) -> Taken:
        """All that is left, once the text has ended."""
        if not self._starts_as_taken(parts := self._read(self._text)):
            self._drop_context()
            parts = self._read(self._text)
        return Taken(self._text[self._cut :], self._untaken(parts), is_last=True)

    def _take(self, after_lull: bool) -> Taken:
        if (settled := self._settled(after_lull)) and not self._starts_as_taken(settled):
            self._drop_context()
            settled = self._settled(after_lull)
        if not settled or (cut := self._end_of(settled)) is None:
            return Taken("", [])
        taken = Taken(self._text[self._cut : cut], self._untaken(settled))
        start = self._context_start(cut, settled) if cut > _USUAL_CONTEXT else 0
        kept = self._read(self._text[start:cut]) if start else settled
        self._fixed_format, self._opening, self._taken = self.text_format, [], kept
        self._text, self._cut = self._text[start:], cut - start
        self._examined, self._tried = self._examined - start, self._tried - start
        if self._cut > _MOST_CONTEXT:
            self._drop_context()
        return taken

    def _read(self, text: str) -> list[Segment | float]:
        return list(with_pauses(self._read_text(text, self.text_format).parts, self._sentence_pause))

    def _may_be_ssml(self) -> bool:
        return not self._fixed_format and (may_open_ssml(self._text) or self._text.lstrip().startswith(("<!", "<?")))

    def _whole_words(self) -> str:
        return match[0] if (match := _TO_LAST_WHOLE_WORD.match(self._text)) else ""

    def _horizon(self) -> int:
        """Where the last few words of an unfinished paragraph start. A rule may look that far: "W. 145th Street"."""
        text = self._whole_words()
        paragraph = max(text.rfind("\n\n"), self._cut)
        starts = [word.start() for word in _WORD.finditer(text, paragraph)]
        return min(starts[-_WORDS_AHEAD:], default=len(text))

    def _new_plain_end(self) -> int:
        """Where the last sentence starts that follows a plain end, unless that has been tried. Otherwise 0."""
        found = _BEFORE_CAPITAL.finditer(self._text, max(self._cut, self._tried))
        return max((each.end() for each in found if each[1].isupper()), default=0)

    def _continued(self, after_lull: bool) -> list[str]:
        """Ways in which the text might go on. The first is the likeliest to show that no sentence has ended."""
        text, is_markdown = self._whole_words(), self.text_format == "markdown"
        plain_end = 0 if after_lull else self._new_plain_end()
        self._examined, self._tried = len(text), plain_end or self._tried
        if is_markdown and self._awaits_later_lines(self._text):
            return []
        if after_lull:
            text, endings = _after_lull(text, self._text[len(text) :])
            others = []
        else:
            if plain_end > self._horizon():
                text, endings, others = self._text[:plain_end], [], [f"{self._text} {_SAME_SENTENCE}"]
            else:
                endings, others = [_SAME_SENTENCE], [text[: self._horizon()] + "Robin."]
            is_short = len(text.rstrip().rpartition("\n")[2]) <= _LONGEST_UNDERLINED
            endings += [_HEADING_END, *[_UNDERLINE] * (is_markdown and is_short)]
        endings += _NEW_SENTENCES
        closings = _CLOSINGS if is_markdown else {mark: _CLOSINGS[mark] for mark in "*_"}  # of typed emphasis
        endings += [closing for opening, closing in closings.items() if opening in text]
        return [*others, *(text + ending for ending in endings)]

    def _awaits_later_lines(self, markdown: str) -> bool:
        """A table is known by its second line, and a footnote's or a link's label by a definition near the end."""
        rest = markdown[self._cut :]
        lines = markdown.rpartition("\n\n")[2].split("\n")
        return (len(lines) <= 2 and "|" in lines[0]) or bool(_LINK_LABEL.search(rest))

    def _settled(self, after_lull: bool) -> list[Segment | float]:
        """The parts with which every continued text starts, if they end in a sentence that has not been taken."""
        settled: list[Segment | float] | None = None
        for text in self._continued(after_lull):
            parts = self._read(text)[:-1]  # the last holds the continuation
            pairs = zip(parts if settled is None else settled, parts, strict=False)
            settled = [part for _, part in itertools.takewhile(lambda pair: _sound(pair[0]) == _sound(pair[1]), pairs)]
            while settled and not isinstance(settled[-1], Segment):
                settled.pop()
            if (found := _sentences(settled)) == _sentences(self._taken)[: len(found)]:
                return []
        return settled or []

    def _end_of(self, parts: Sequence[Segment | float]) -> int | None:
        """Where the text that is read as these parts ends."""
        assert isinstance(last := parts[-1], Segment)
        last_word, wanted = _letters(last.words[-1].written.rpartition(" ")[2]), _sentences(parts)
        for word in _WORD.finditer(self._text, self._cut):
            if last_word in _letters(word[0]) and _sentences(self._read(self._text[: word.end()])) == wanted:
                return word.end()
        return None

    def _starts_as_taken(self, parts: Sequence[Segment | float]) -> bool:
        return _sentences(parts)[: len(taken := _sentences(self._taken))] == taken

    def _untaken(self, parts: list[Segment | float]) -> list[Segment | float]:
        ends = [0, *(index + 1 for index, part in enumerate(parts) if isinstance(part, Segment))]
        rest = parts[ends[len(_sentences(self._taken))] :]
        return self._opening + rest if rest and isinstance(rest[0], Segment) else rest

    def _drop_context(self) -> None:
        """The rest is read alone. So no word is lost or said twice, even where a sentence went on after all."""
        self._text, self._cut, self._taken, self._examined, self._tried = self._text[self._cut :], 0, [], 0, 0
        self._opening = [self._sentence_pause]

    def _context_start(self, cut: int, parts: Sequence[Segment | float]) -> int:
        """The start of the last sentences taken, if what follows `cut` needs no more context than those. Else 0."""
        kept = self._text[self._cut : cut]
        count = len(self._read(kept))
        for ending in (self._text[cut:] + " Robin.", *_NEW_BLOCKS):
            with_all = self._read(self._text[:cut] + ending)[len(parts) :]
            if list(map(_sound, with_all)) != list(map(_sound, self._read(kept + ending)[count:])):
                return 0
        return self._cut
