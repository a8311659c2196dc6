"""Markdown loses no prose."""

import itertools
import random
import re

import pytest

from tests.text.documents import spoken
from tf_tts.text.documents.formats import parse_text


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Type %%time now.\n\n## Warning\n\nUse %%bash too.", "Type %%time now.|Warning|Use %%bash too."),
        ("%%time is one.\n\n%%bash is too.\n\nSo %%a or %%b.", "%%time is one.|%%bash is too.|So %%a or %%b."),
        ("5%% or 6%% off. x %% y and z %% w.", "5%% or 6%% off. x %% y and z %% w."),
        ("Yes %%not `%%` this%% and %% no %%.\n\n%%\nNo.\n\n```\n%% no\n```\n%%\nOn.", "Yes and .|On."),
        ("`%%a%% [[b|c]] ==d==`\n\n```\n::: e\n%%\nf\n%%\n# g {#h}\n```", "%%a%% [[b|c]] ==d==|::: e|%%|f|%%|# g {#h}"),
        ("    ![[a]] :::\n\n\\[[b|c]] \\%%d%%", "![[a]] :::|[[b|c]] %%d%%"),
        ("[[A#B]], [[C#^d1]], [[ -f a || b ]] ==*so*== on ^37066d", "A, B, C, [[ -f a || b ]] so on"),
        ("---\n# Head\n\n- one\n\nAnswer: forty\n\n---\n\nEnd.", "Head|one|Answer: forty|End."),
        ("---\nQuestion: why?\n\nDate: Monday\n\n---\nEnd.", "Question: why?|Date: Monday|End."),
        ("---\n- eggs\n- ham\nnote: soon\n---\nEnd.", "eggs|ham note: soon|End."),
        ("---\r\ntitle: A: b\r\n\r\n# Mine\r\ntags:\r\n- c\r\nlong: >\r\n  d\r\n---\r\nEnd.", "End."),
        ("---\nStatus: done\n---\nEnd.", "End."),
        ("---\n# Head\n\nann: hello\n\nbob: go\n---\nEnd.", "Head|ann: hello|bob: go|End."),
        ("---\n# Mine\n\nsidebar_position: 2\n---\nEnd.", "End."),
        (
            "Page 5 %%no%% or total %% 2 and count %% 3, 2^[n + 1] ^1984",
            "Page 5 or total %% 2 and count %% 3, 2^[n + 1] ^1984",
        ),
        ('::: Stop\n:::\n::: wide\n:::\n\n<Note title="Mind">\n\nPress <P>.\n\n</Note>', "Stop|Mind|Press <P>."),
        ("# Tool [![Build](a.svg)](b)\n\n### ![Logo of it](a.svg)", "Tool|Logo of it"),
        ("Print vector[1].\n\n```\n[1] Yes\n```", "Print vector[1].|[1] Yes"),
        ("When?\n\n1984.\n\nSure?\n\n- 7.\n- 2. 3) Go", "When?|1984.|Sure?|7.|2.|3. Go"),
        (":::warning Do not *go*\nBody.\n:::\n\n:::tip[Be quick]{#a}\n:::", "Warning: Do not go|Body.|Tip: Be quick"),
        (
            '::: {.callout-note title="Mind"}\n:::\n::: Plain words :::\n/// info | So\n///',
            "Note: Mind|Plain words|Info: So",
        ),
        (
            '!!! note "Mind"\n\n    A *long*\n    line.\n\n    === "Tab"\n        In.\nOut.',
            "Note: Mind|A long line.|Tab|In. Out.",
        ),
        ("!!! Keep out\n\n??? Why not", "!!! Keep out|??? Why not"),
        ("> [!tip]- Be quick\n> Go.\n> > [!my-kind]\n> > On.", "Tip: Be quick|Go.|My-kind: On."),
        ("Press <Del> or <Break>.\n\n<Enter>\n\nIt is <del>not</del> so.", "Press <Del> or <Break>.|<Enter>|It is so."),
        ("Copy <source> if a<b and c>d, <s> on.\n\nTo </s>.", "Copy <source> if a<b and c>d, <s> on.|To </s>."),
        ("<script> is a tag.\n\n```\n<script></script>\n```", "<script> is a tag.|<script></script>"),
        ("<title> is one.\n\n<!-- is open\n\n<?php too ?>", "<title> is one.|<!-- is open|<?php too ?>"),
        ("<details>\n<summary>Keys</summary>\nPress <Del> now.\n</details>", "Keys|Press <Del> now."),
        ("<Tabs>\n\n<b>One\n\nTwo</b>\n\n</Tabs>\n\n<style>\np {}\n\n</style>\n\n<!--\n\nNo\n-->", "One|Two"),
        ("[Ann]: Yes.\n\n[Bob]: No\n\nSee [it].\n\n[it]: page\n[//]: # (no)", "[Ann]: Yes.|[Bob]: No|See it."),
        ("| A | B |\n|-|-|\n| c | d | e | f |\n| [[g\\|h]] |", "A, B|c, d, e, f|h,"),
        ("~~~ The End ~~~\n\n*So*\n\n```Run this first\nmake\n```", "~~~ The End ~~~|So|Run this first|make"),
        (
            "2*x + 3*y, a*b*c, width*height*depth, un*believ*able, *n*th",
            "2*x + 3*y, a*b*c, width*height*depth, unbelievable, nth",
        ),
        ("[Go](a){ .button } :material-check: ++ctrl+c++ {x=1}^[A long note.]", "Go ctrl+c {x=1}"),
        ("From $5 to 6$, $HOME/$MY_DIR", "From $5 to 6$, $HOME/$MY_DIR"),
    ],
    ids=lambda text: text[:20],
)
def test_marks_are_told_from_prose(written, expected):
    assert (
        "|".join(" ".join(each.split()) for each in parse_text(written, "markdown").chapters[0].text.split("\n\n"))
        == expected
    )


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (
            "It is 2*3*4 metres. It is ~~50~~ 30 dollars.",
            "It is two times three times four metres. It is thirty dollars.",
        ),
        ("What year?\n\n1984.", "What year?|nineteen eighty-four."),
        ("2^8-1 of 10^3^-10^6^", "two to the eighth minus one of ten cubed to ten to the sixth"),
        ("H~2~O and x^2^", "H two O and x squared"),
        ("So $v_0 = \\frac{x^2}{\\pi}$ holds.", "So v zero equals x squared over pi holds."),
    ],
)
def test_numbers_are_said_as_they_were_meant(written, expected):
    assert spoken(written, "markdown") == expected


@pytest.mark.parametrize(
    "fields",
    [
        "---\ntitle: 'It: so' # no\nauthor: [Al, Bo]\n---",
        "---\ntitle: >\n  It:\n  so\nauthors:\n- Al\n- Bo\n...",
        "---\nTitle: It: so\nauthor:\n  - name: Al\n    age: 3\n  - name: Bo\n---",
        '+++\ntitle = "It: so"\nauthors = ["Al", "Bo"]\n\n[extra]\n+++',
    ],
)
def test_front_matter_gives_the_title_and_the_authors(fields):
    document = parse_text(f"{fields}\nEnd.", "markdown")
    assert (document.title, document.author, document.chapters[0].text) == ("It: so", "Al, Bo", "End.")


# Each "W" becomes a word of its own that must be spoken, and each "U" one that the docs list as unread.
INLINE = (
    "W¦*W*¦**W W**¦`W`¦`%%W%%`¦`[[W|W]]`¦`<del>`¦`![[W]]`¦[W](U.html)¦[W](U U.md)¦![U](U.png)¦[[W]]¦[[U|W]]¦"
    "![[U]]¦==W==¦~~U~~¦%%U%%¦%%W¦<Del>¦<W>¦<W W>¦<style>¦<title>¦<Select>¦<b>W</b>¦<del>U</del>¦<kbd>W</kbd>¦"
    "<!-- U -->¦2*W*4¦W > b¦$5¦5%%¦~W¦{W}¦[W]¦(W)¦W: W¦#W¦W == W¦^[U U]¦\\*W¦&amp;¦W<br>W¦:::¦a < W"
).split("¦")
BLOCKS = (
    "@¦@\n@¦# @¦## @ {#U}¦@\n---¦- @\n- @¦1. @\n   - @¦> @¦> [!note] @\n> @¦:::tip @\n@\n:::¦::: {.U}\n@\n:::¦"
    '!!! note "W W"\n\n    @¦=== "W"\n    @¦```U\n%% W\n::: W\n![[W]] ~~W~~ <del>W</del>\n```¦---¦---\n\nW: W\n\n---¦'
    "| W | W |\n|-|-|\n| W | W | W |¦[W]: W¦[U]: https://U.org¦[^1]: U¦%%\nU\n\nU\n%%¦%%W @¦<Del>¦<script> @¦<nav> @¦"
    "<div>\nW <Del> W\n</div>¦<!-- U -->¦<details><summary>W</summary>\n\n@\n\n</details>"
).split("¦")


def with_words(layout):
    endings = map("".join, itertools.product(["ba", "di", "ko", "mu"], repeat=4))
    return re.sub("[WU]", lambda kind: ("Zo" if kind[0] == "W" else "zu") + next(endings), layout)


@pytest.mark.parametrize("seed", range(4))
def test_every_word_is_spoken_in_order_unless_its_element_is_unread(seed):
    chance = random.Random(seed)
    for _ in range(100):
        layout = "\n\n".join(chance.choices(BLOCKS, k=chance.randint(1, 6)))
        layout = re.sub("@", lambda _: " ".join(["W", *chance.choices(INLINE, k=chance.randint(0, 4))]), layout)
        if re.search(r"(?ms)^%%W.*^%%$|(?<!`)%%W[^\n]*\n?[^\n]*5%%", layout):
            continue  # a sign that opens, and a later one that closes, are a comment
        text = with_words(layout)
        said = re.findall("z[ou][a-z]{8}", spoken(text, "markdown").lower())
        assert said == re.findall("zo[a-z]{8}", text.lower()), text
