"""The kinds of setting. Each takes what a user could clearly mean by a value, and refuses the rest."""

import math
import numbers
from collections.abc import Iterable, Mapping
from typing import Any, Self, cast

import numpy as np

from softmode.analysis.fields import Field, fields_of
from softmode.analysis.messages import InputError, listing, number, unknown


class Setting[Value](Field[Value]):
    """`title` names it in dialogs and errors. `flag` is its option, if the command line has one."""

    def __init__(self, default: Value, title: str, flag: str = "", help: str = "", metavar: str = "") -> None:
        super().__init__(default)
        self.title = title
        self.flag = flag
        self.help = help
        self.metavar = metavar

    def checked(self, value: object) -> Value:
        """The value in this setting's own type. Where the default is None, None is allowed."""
        if value is None and self.default is None:
            return self.default
        return self.converted(value)

    def converted(self, value: object) -> Any:
        raise NotImplementedError

    def refusal(self, value: object, wanted: str) -> InputError:
        return InputError(f"{self.title} must be {wanted}, not {value!r}.", self)


class Switch(Setting[bool]):
    def converted(self, value: object) -> bool:
        if not isinstance(value, numbers.Integral | np.bool_):
            raise self.refusal(value, "True or False")
        return bool(value)


class Number[Value](Setting[Value]):
    """A number within inclusive limits."""

    low: float = -math.inf
    high: float = math.inf
    noun = "a number"

    def within(self, low: float, high: float = math.inf) -> Self:
        self.low = low
        self.high = high
        return self

    def converted(self, value: Any) -> float:
        self.check_limits(value)
        return float(value)

    def check_limits(self, value: Any) -> None:
        if not (isinstance(value, numbers.Real) and self.low <= cast(float, value) <= self.high):
            raise self.refusal(value, self._wanted())

    def _wanted(self) -> str:
        if self.high < math.inf:
            return f"{self.noun} between {self.low:,} and {self.high:,}"
        return f"{self.noun} of at least {number(self.low)}"


class Whole[Value](Number[Value]):
    noun = "a whole number"

    def converted(self, value: Any) -> int:
        self.check_limits(value)
        if value == math.inf or value != int(value):
            raise self.refusal(value, self.noun)
        return int(value)


class Text(Setting[str | None]):
    """One name. A DataFrame's columns may be numbers, so a number is a name too."""

    def converted(self, value: object) -> str:
        if not isinstance(value, str | numbers.Number) or value == "":
            raise self.refusal(value, "one name")
        return str(value)


class Names[Value](Setting[Value]):
    """Any number of names; one name stands for a list of one."""

    def converted(self, value: object) -> tuple[str, ...]:
        if not all(isinstance(name, str | numbers.Number) for name in items_in(value)):
            raise self.refusal(value, "names")
        return names_in(value)


class RowNumbers(Setting[tuple[int, ...]]):
    def converted(self, value: object) -> tuple[int, ...]:
        rows = items_in(value)
        is_mask = any(isinstance(row, bool | np.bool_) for row in rows)
        if is_mask or not all(isinstance(row, numbers.Real) and float(row).is_integer() for row in rows):
            raise self.refusal(value, "row numbers")
        return tuple(int(row) for row in rows)


class Choice[Value](Setting[Value]):
    """One of a few values, each with its words for the window."""

    options: Mapping[Any, str]

    def among(self, options: Mapping[Any, str]) -> Self:
        self.options = options
        return self

    def converted(self, value: object) -> Any:
        if isinstance(value, str | numbers.Number):
            for option in self.options:
                if option == value:
                    return option
        allowed = [f"'{option}'" for option in self.options if option is not None]
        raise self.refusal(value, listing(allowed, len(allowed), "or"))


def items_in(value: object) -> list[Any]:
    """The items of a list, or a lone value as a list of one."""
    if value is None:
        return []
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [value]
    return list(value)


def names_in(value: object) -> tuple[str, ...]:
    return tuple(str(name) for name in items_in(value))


class Checked:
    """A record of settings, which checks its values as it is made."""

    def __post_init__(self) -> None:
        for setting in self.settings():
            object.__setattr__(self, setting.name, setting.checked(setting.of(self)))

    @classmethod
    def settings(cls) -> list[Setting[Any]]:
        return [field for field in fields_of(cls) if isinstance(field, Setting)]

    def changed(self, **keywords: Any) -> Self:
        """A copy with the keywords of a user's script or file. Softmode's own code calls `with_changes`."""
        for name in keywords:
            if name not in vars(self):
                raise unknown(name, list(vars(self)), "setting")
        return type(self)(**{**vars(self), **keywords})

    def differences(self) -> dict[Setting[Any], object]:
        """The settings that are not at their defaults."""
        return {each: each.of(self) for each in self.settings() if each.of(self) != each.default}
