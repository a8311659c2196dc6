"""The frame of every command: absl flags, a short help, and mistakes reported without a traceback."""

import dataclasses
import io
import os
import sys
import textwrap
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn

from absl import flags

from tf_tts import faults
from tf_tts.cli.flagfiles import Source, split_sources
from tf_tts.cli.process import configure_process, discard, leave
from tf_tts.dependencies import import_tensorflow, require_tensorflow
from tf_tts.errors import UserError
from tf_tts.settings import Settings, field_type

_DEFINERS: dict[type, Callable[..., Any]] = {
    bool: flags.DEFINE_boolean,
    int: flags.DEFINE_integer,
    float: flags.DEFINE_float,
    str: flags.DEFINE_string,
    list: flags.DEFINE_multi_string,
}


class Command:
    """Each command has flags of its own, so that several can be imported into one process."""

    def __init__(
        self, name: str, usage: str, *, needs_tensorflow: bool = True, memory_remedy: str = faults.LESS_WORK
    ) -> None:
        self._memory_remedy = memory_remedy
        self.name, self._usage, self._needs_tensorflow = name, usage, needs_tensorflow
        self._definitions: dict[str, tuple[type, Any, str]] = {}
        self._levels: dict[str, int] = {}  # 0 is in --help, 1 in --helpfull, 2 in neither

    def flag(self, name: str, kind: type, default: Any, help: str, *, level: int = 0) -> None:
        if name not in self._definitions:  # the Tacotrons share flags, and the help has the first one's defaults
            self._definitions[name], self._levels[name] = (kind, default, help), level

    def settings(
        self, kind: type[Settings], *, main: Iterable[str] = (), without: Iterable[str] = (), prefix: str | None = None
    ) -> None:
        """Declares a flag for each field. Under a `prefix` other than their own, they stay out of the help."""
        for field in dataclasses.fields(kind):
            if field.name in without:
                continue
            choices = field.metadata["choices"]
            text = field.metadata["help"] + (f" One of: {', '.join(choices)}." if choices else "")
            level = 2 if prefix else 0 if field.name in main else 1
            self.flag((prefix or kind.PREFIX) + field.name, field_type(field), field.default, text, level=level)

    def parse(self, *sources: Source) -> tuple[dict[str, Any], list[str]]:
        """The flags that the `sources` give, and their other words."""
        parser = flags.FlagValues()
        for name, (kind, default, text) in self._definitions.items():
            _DEFINERS[kind](name, default, text, flag_values=parser)
        words: list[str] = []
        for place, arguments in (part for source in sources for part in source.parts):
            try:
                words += parser([self.name, *arguments])[1:]
            except flags.Error as error:
                raise UserError(f"{place}{str(error).rstrip('.?')}. --helpfull lists the flags.") from error
        return {name: parser[name].value for name in self._definitions if parser[name].present}, words

    def given(self, arguments: Sequence[str]) -> dict[str, Any]:
        """The flags that were given, with later flags and flagfiles over earlier ones."""
        given, words = self.parse(*split_sources(arguments))
        if words:
            raise UserError(f"Did not expect {words[0]!r}. Write flags as --name=value, and quote values with spaces.")
        return given

    def help(self, level: int) -> str:
        lines = [textwrap.dedent(self._usage).strip(), ""]
        for name, (kind, default, text) in self._definitions.items():
            if self._levels[name] <= level:
                label = f"--{name}={str(default).lower() if kind is bool else default}" if default else f"--{name}"
                lines.append(textwrap.fill(f"  {label:<24} {text}", 110, subsequent_indent=" " * 27))
        lines.append(f"  {'--flagfile':<24} Read flags from a file, one on each line.")
        if level == 0 and 1 in self._levels.values():
            lines.append(f"  {'--helpfull':<24} List every setting.")
        return "\n".join(lines)

    def run(self, read: Callable[[Sequence[str]], Callable[[], int | None]], arguments: Sequence[str]) -> int:
        """`read` checks the flags without TensorFlow, and returns the work to do. Gives the exit status."""
        if asked := {"-h", "--help", "--helpshort", "--helpfull"} & set(arguments):
            print(self.help(int("--helpfull" in asked)))
            return 0
        try:
            with faults.explained(self._memory_remedy):
                if self._needs_tensorflow:
                    require_tensorflow(self.name)
                work = read(arguments)
                if self._needs_tensorflow:
                    import_tensorflow(self.name)
                return work() or 0
        except BrokenPipeError:  # the reader has had enough
            discard(sys.stdout)
            return 141
        except UserError as error:
            print(f"error: {error}", file=sys.stderr)
            return 2
        except KeyboardInterrupt:
            return 130

    def main(self, read: Callable[[Sequence[str]], Callable[[], int | None]]) -> NoReturn:
        configure_process(os.environ)
        if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows is not UTF-8, and users' text is printed
            sys.stdout.reconfigure(errors="backslashreplace")
        leave(self.run(read, sys.argv[1:]))


def chosen(kind: type[Settings], values: dict[str, Any], prefix: str | None = None) -> dict[str, Any]:
    """The fields of `kind` that are among the flags in `values`."""
    names = {(prefix or kind.PREFIX) + field.name: field.name for field in dataclasses.fields(kind)}
    return {name: values[flag] for flag, name in names.items() if flag in values}


def require(values: dict[str, Any], *names: str) -> None:
    if missing := [f"--{name}" for name in names if not values.get(name)]:
        raise UserError(f"Give {' and '.join(missing)}. --help says more.")
