"""The YAML or TOML fields that open a Markdown file.

They are recognised by their lines, since prose can be valid YAML, and real front matter often is not.
"""

import re

import yaml

from tf_tts.text.english.words import word_set

_FENCED = re.compile(r"\s*(---|\+\+\+)[ \t]*\n((?:.*\n){1,200}?)(?:\1|\.\.\.)[ \t]*(?:\n|$)")
_FIELDS = {
    "---": re.compile(r"[\"']?(\w[\w .:/-]{0,60}?)[\"']? ?:((?:\s.*)?)"),
    "+++": re.compile(r"[\"']?(\w[\w .-]{0,60}?)[\"']? *=(.*)"),
}
_USUAL_KEYS = word_set(
    "title author authors date tags aliases created updated modified category categories status type layout "
    "description slug permalink draft id name license language lang keywords weight output format template"
)
_LONGEST_VALUE = 500


def split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """The title, the author and the language, and the rest of the text.

    A YAML parser cannot tell front matter from prose that opens with a rule: "Answer: forty" is good YAML, and
    "title: Part 1: Home", which people write, is not. So the lines decide.
    """
    if not (front := _FENCED.match(text)):
        return {}, text
    fence, lines = front[1], front[2].splitlines()
    fields: dict[str, str] = {}
    key = ""
    for line in lines:
        if field := _FIELDS[fence].fullmatch(line):
            fields[key := field[1]] = field[2].strip()
        elif fence == "+++" and line.startswith("["):  # a table's name
            key = ""
        elif _continues(line, fields.get(key)):
            fields[key] += f"\n{line}"
        elif line.strip() and not line.startswith("#"):
            return {}, text
    # Blank lines and comments are also how paragraphs and headings look.
    is_compact = fence == "+++" or all(line.strip() and not line.startswith("#") for line in lines)
    if not any(_is_key(key, is_compact=is_compact) for key in fields):
        return {}, text
    named = {key.lower().removesuffix("s"): value for key, value in fields.items()}
    return {key: _as_text(named.get(key, "")) for key in ("title", "author", "lang")}, text[front.end() :]


def _continues(line: str, value: str | None) -> bool:
    """Whether a line that is no field belongs to the last one, whose value so far is `value`."""
    return value is not None and (line.startswith((" ", "\t", "]", "}")) or (line[:1] == "-" and value[:1] in "\n"))


def _is_key(key: str, *, is_compact: bool) -> bool:
    """Unlike a speaker's name, or the label of a line of prose."""
    if is_compact:
        return key[:1].islower() or key.lower() in _USUAL_KEYS
    return key in _USUAL_KEYS or bool(re.fullmatch(r"[a-z]+[_.A-Z-]\S+", key))


def _as_text(written: str) -> str:
    """A string or a list of them, which TOML writes much as YAML does. An author may be a mapping with a name."""
    try:
        value = yaml.load(written[:_LONGEST_VALUE], yaml.BaseLoader)  # which builds only strings, lists and mappings
    except (yaml.YAMLError, RecursionError):
        value = None
    items = [
        each.get("name") if isinstance(each, dict) else each for each in (value if type(value) is list else [value])
    ]
    names = [" ".join(each.split()) for each in items if isinstance(each, str)]
    return ", ".join(names) or written.partition("\n")[0].strip(" \"'[]")
