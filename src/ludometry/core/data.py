"""A typed result is its own JSON: for `to_dict()`, the command's --json, and the API.

The keys are the public fields of a dataclass or a named tuple, and then its properties that are
marked `in_json`.

>>> from dataclasses import dataclass, field
>>> @dataclass(frozen=True)
... class Bet(Data):
...     chance: Fraction
...     stake: int = field(metadata=key("chips"))
...     note: str = field(default="", metadata=IF_SET)
...     table: object = field(default=None, metadata=NOT_IN_JSON)
...     @property
...     @in_json()
...     def mean(self) -> Fraction:
...         return self.chance * self.stake
>>> Bet(Fraction(1, 4), 2).to_dict()
{'chance': 0.25, 'chips': 2, 'mean': 0.5}

Pydantic could do this, but importing it would make every quick command a quarter slower.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from datetime import datetime
from enum import Enum
from fractions import Fraction
from functools import cache
from operator import attrgetter
from pathlib import PurePath
from typing import Any, NamedTuple, TypeVar

Row = TypeVar("Row")
Getter = TypeVar("Getter", bound=Callable[..., Any])

NOT_IN_JSON = {"key": None}
INLINE = {"key": ""}
"""The value's own keys stand among its owner's. A later key replaces an earlier one."""
IF_SET = {"if_set": True}
"""The key is left out while the field has its default."""
_MANY = 100
_PLAIN = frozenset({str, int, float, bool, type(None)})


def key(name: str) -> dict[str, str]:
    """Give a field another name in JSON."""
    return {"key": name}


def in_json(name: str | None = None) -> Callable[[Getter], Getter]:
    """Put a property in the JSON, under its own name or another. "" puts it inline."""

    def mark(getter: Getter) -> Getter:
        vars(getter)["json_key"] = getter.__name__ if name is None else name
        return getter

    return mark


class Key(NamedTuple):
    """`annotation` is as `owner` wrote it. The key is left out if its value is `unset`."""

    name: str
    attribute: str
    annotation: Any
    owner: type
    unset: Any = MISSING


def is_record(kind: Any) -> bool:
    """Say whether a type is an object in JSON, with keys that are known beforehand."""
    is_class = isinstance(kind, type)
    return is_class and (is_dataclass(kind) or issubclass(kind, Data) or hasattr(kind, "_fields"))


@cache
def keys_of(kind: type) -> tuple[Key, ...]:
    in_tuple = getattr(kind, "_fields", ())
    keys = [Key(name, name, kind.__annotations__[name], kind) for name in in_tuple]
    for each in fields(kind) if is_dataclass(kind) else ():
        name = each.metadata.get("key", None if each.name[0] == "_" else each.name)
        owner = next(c for c in kind.__mro__ if each.name in vars(c).get("__annotations__", ()))
        if name is not None:
            unset = each.default if "if_set" in each.metadata else MISSING
            keys.append(Key(name, each.name, each.type, owner, unset))
    for owner in reversed(kind.__mro__):
        for attribute, value in vars(owner).items():
            getter = getattr(value, "fget", None) or getattr(value, "func", None)
            if (name := getattr(getter, "json_key", None)) is not None:
                keys.append(Key(name, attribute, getter.__annotations__["return"], owner))
    return tuple(keys)


def to_json(value: Any) -> Any:
    """Give any result, or part of one, as the lists, dicts and plain values of JSON."""
    if type(value) in _PLAIN:
        return value
    if type(value) in (tuple, list):
        if len(value) > _MANY and len(set(map(type, value))) == 1 and _is_flat(type(value[0])):
            return _by_columns(value)
        return [each if type(each) in _PLAIN else to_json(each) for each in value]
    if isinstance(value, Data):
        return value.to_dict()
    if isinstance(value, Mapping):
        return {str(name): to_json(each) for name, each in value.items()}
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Fraction | float):
        return float(value)
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    if isinstance(value, PurePath):
        return str(value)
    if isinstance(value, Rows):
        return value.to_dicts()
    if is_record(type(value)):
        return _by_keys(value)
    raise TypeError(f"a {type(value).__name__} has no form in JSON")


def _by_keys(record: object) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for name, attribute, _, _, unset in keys_of(type(record)):  # type: ignore[arg-type]
        value = getattr(record, attribute)
        if not name:
            data |= to_json(value) or {}
        elif unset is MISSING or value != unset:
            data[name] = value if type(value) in _PLAIN else to_json(value)
    return data


def _is_flat(kind: type) -> bool:
    has_own_form = getattr(kind, "to_dict", Data.to_dict) is not Data.to_dict
    return is_record(kind) and not has_own_form and all(each.name for each in keys_of(kind))


def _by_columns(records: Sequence[object]) -> list[dict[str, Any]]:
    """Do as `_by_keys` does, for many records of one type, but faster.

    >>> from ludometry.core.options import Help
    >>> many = [Help("a", ("b",)), Help("c")]
    >>> _by_columns(many) == list(map(_by_keys, many))
    True
    """
    rows: list[dict[str, Any]] = [{} for _ in records]
    for name, attribute, _, _, unset in keys_of(type(records[0])):  # type: ignore[arg-type]
        for row, value in zip(rows, map(attrgetter(attribute), records), strict=True):
            if unset is MISSING or value != unset:
                row[name] = value if type(value) in _PLAIN else to_json(value)
    return rows


class Rows(Sequence[Row]):
    """Very many records that are kept as columns, and give their JSON without each being made."""

    @abstractmethod
    def to_dicts(self) -> list[dict[str, Any]]: ...


class Data:
    def to_dict(self) -> dict[str, Any]:
        """Give the JSON form, as the command prints it."""
        return _by_keys(self)
