"""Frozen records whose fields are objects, so that code can name a field and mypy can check the name.

`settings.alpha` is a value. `Settings.alpha` is the field, which an edit, a remedy or an error points at.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, Self, dataclass_transform, overload


class Field[Value]:
    name: str
    owner: type

    def __init__(self, default: Value) -> None:
        self.default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self.owner = owner
        self.name = name

    def __repr__(self) -> str:
        return f"{self.owner.__name__}.{self.name}"

    @overload
    def __get__(self, record: None, owner: type) -> Self: ...

    @overload
    def __get__(self, record: object, owner: type) -> Value: ...

    def __get__(self, record: object, owner: type) -> Self | Value:
        return self if record is None else self.of(record)

    if TYPE_CHECKING:  # tells mypy what the record's constructor takes

        def __set__(self, record: object, value: Value) -> None: ...

    def of(self, record: object) -> Value:
        return vars(record)[self.name]


# An edit: the new value of each field that it changes.
type Changes = Mapping[Field[Any], object]


# Not `frozen_default`: with it, mypy takes an inherited field for its value.
@dataclass_transform(kw_only_default=True)
def record[Item](cls: type[Item]) -> type[Item]:
    """A frozen dataclass, with keywords only, whose class attributes stay `Field`s."""
    own = {name: field for name, field in vars(cls).items() if isinstance(field, Field)}
    for name, field in own.items():
        setattr(cls, name, field.default)  # where `dataclass` looks for the default
    dataclass(frozen=True, kw_only=True)(cls)
    for name, field in own.items():
        setattr(cls, name, field)
    return cls


def fields_of(cls: Any) -> list[Field[Any]]:
    return [getattr(cls, field.name) for field in fields(cls)]


def with_changes[Item](original: Item, changes: Changes) -> Item:
    """A copy with those of the changes that belong to this kind of record."""
    own = {field.name: value for field, value in changes.items() if isinstance(original, field.owner)}
    return replace(original, **own)  # type: ignore[type-var]
