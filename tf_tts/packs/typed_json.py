"""Stored JSON as the types that a class declares, so that a damaged card fails as it is read."""

import dataclasses
import types
import typing
from collections.abc import Mapping
from typing import Any, TypeVar

T = TypeVar("T")


def typed(kind: type[T], value: Any) -> T:
    """Raises `KeyError` or `TypeError` where they do not fit. A card has no negative whole numbers."""
    return _typed(kind, value)


def _typed(kind: Any, value: Any) -> Any:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if kind is Any or (origin is typing.Literal and value in arguments):
        return value
    if origin is types.UnionType:
        return None if value is None else _typed(arguments[0], value)
    if isinstance(value, dict) and origin in (Mapping, dict):
        return {name: _typed(arguments[1], each) for name, each in value.items()}
    if isinstance(value, dict) and (dataclasses.is_dataclass(kind) or hasattr(kind, "_fields")):
        hints = typing.get_type_hints(kind)
        return typing.cast(Any, kind)(**{name: _typed(hints[name], each) for name, each in value.items()})
    if isinstance(value, list) and origin in (list, tuple):
        return origin(_typed(arguments[0], each) for each in value)
    if (type(value) is kind and not (kind is int and value < 0)) or (kind is float and type(value) is int):
        return value
    raise TypeError(f"{value!r:.40} is not {getattr(kind, '__name__', kind)}")
