"""Frozen dataclasses that declare each setting once, for flags, checks and stored JSON alike."""

import dataclasses
import math
import numbers
import reprlib
import typing
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, TypeVar

from tf_tts.errors import UserError

S = TypeVar("S", bound="Settings")
_TYPE_NAMES = {bool: "True or False", int: "a whole number", float: "a number", str: "a string"}


def setting(
    default: Any,
    help: str,
    *,
    choices: tuple[str, ...] = (),
    low: float | None = None,
    high: float | None = None,
    adjustable: bool = False,
) -> Any:
    """Declares a field. `low` and `high` are inclusive; an `adjustable` one may change when a run resumes.

    Stored JSON that lacks a field gets its default, so a new field's default must be the old behaviour.
    """
    metadata = {"help": help, "choices": choices, "low": low, "high": high, "adjustable": adjustable}
    return dataclasses.field(default=default, metadata=metadata)


def field_type(field: dataclasses.Field) -> Any:
    """`float` for both `float` and `float | None`."""
    return (typing.get_args(field.type) or (field.type,))[0]


@dataclasses.dataclass(frozen=True)
class Settings:
    """Base of every group of settings. Values are checked on construction."""

    PREFIX: ClassVar[str] = ""

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            if getattr(self, field.name) is field.default:  # a server makes several of these for each request
                continue
            value, rules = self._typed(field), field.metadata
            object.__setattr__(self, field.name, value)
            if value is None:
                continue
            if isinstance(value, float) and not math.isfinite(value):
                self.refuse(field.name, "must be a finite number")
            if rules["choices"] and value not in rules["choices"]:
                self.refuse(field.name, f"must be one of {', '.join(rules['choices'])}")
            if rules["low"] is not None and value < rules["low"]:
                self.refuse(field.name, f"must be at least {rules['low']}")
            if rules["high"] is not None and value > rules["high"]:
                self.refuse(field.name, f"must be at most {rules['high']}")
        self.check()

    def _typed(self, field: dataclasses.Field) -> Any:
        """The field's value, which must be of its type. NumPy's scalars become Python's."""
        value, kind = getattr(self, field.name), field_type(field)
        if kind is Any or (value is None and type(None) in typing.get_args(field.type)):
            return value
        value = value.item() if getattr(value, "shape", None) == () and hasattr(value, "item") else value
        number = isinstance(value, numbers.Real) and not isinstance(value, bool)
        if isinstance(value, kind) and not (kind is int and isinstance(value, bool)):
            return value
        if kind is float and number:
            return value if isinstance(value, int) else float(value)
        if number and ((kind is int and value % 1 == 0) or (kind is bool and value in (0, 1))):
            return kind(value)
        raise UserError(f"--{self.PREFIX}{field.name}={reprlib.repr(value)} must be {_TYPE_NAMES[kind]}.")

    def check(self) -> None:
        """Refuses values that contradict each other."""

    def refuse(self, name: str, reason: str) -> None:
        raise UserError(f"--{self.PREFIX}{name}={getattr(self, name)} {reason}.")

    def refuse_idle(self, **needs: tuple[object, str]) -> None:
        """Refuses a changed field that would do nothing. Each comes with whether its need is met, and that need."""
        for name, (met, need) in needs.items():
            if not met and getattr(self, name) != self.__dataclass_fields__[name].default:
                self.refuse(name, f"does nothing without {need}")

    @classmethod
    def from_json(cls: type[S], values: Mapping[str, Any]) -> S:
        unknown = sorted(set(values) - {field.name for field in dataclasses.fields(cls)})
        if unknown:
            names = ", ".join(cls.PREFIX + name for name in unknown)
            raise UserError(f"This release has no setting named {names}. Upgrade tf_tts.")
        return cls(**values)

    def to_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    def differences(self: S, other: S, *, adjustable: bool | None = None) -> Iterator[str]:
        """Yields "name (ours, not theirs)" for each field that differs, optionally of one kind only."""
        for field in dataclasses.fields(self):
            ours, theirs = getattr(self, field.name), getattr(other, field.name)
            if ours != theirs and adjustable in (None, field.metadata["adjustable"]):
                yield f"{self.PREFIX}{field.name} ({ours!r}, not {theirs!r})"
