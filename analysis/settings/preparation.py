"""The choices that turn a table into a data set."""

import math
import numbers
from collections.abc import Mapping

from softmode.analysis.fields import record
from softmode.analysis.settings.kinds import (
    Checked,
    Choice,
    Names,
    RowNumbers,
    Setting,
    Switch,
    Text,
    Whole,
    items_in,
)

NameList = Names[tuple[str, ...]]
type Pairs = tuple[tuple[str, str], ...]
type Code = float | tuple[str, float]  # for every column, or for the one that is named


def product_name(first: str, second: str) -> str:
    return f"{first}²" if first == second else f"{first}×{second}"


def code_text(code: Code) -> str:
    """A missing code as it is typed: X, or NAME=X."""
    if isinstance(code, tuple):
        return f"{code[0]}={code[1]:.15g}"
    return f"{code:.15g}"


class Numbers(Setting[tuple[float, ...]]):
    def converted(self, value: object) -> tuple[float, ...]:
        return tuple(_number(self, item) for item in items_in(value))


class MissingCodes(Setting[tuple[Code, ...] | None]):
    """Numbers, texts such as "age=-9", (name, number) pairs, or a dict of each column's codes."""

    def converted(self, value: object) -> tuple[Code, ...]:
        if isinstance(value, Mapping):
            value = [(name, code) for name, codes in value.items() for code in items_in(codes)]
        return tuple(self._code(item) for item in items_in(value))

    def _code(self, item: object) -> Code:
        parts = item.rsplit("=", 1) if isinstance(item, str) else items_in(item)
        if len(parts) == 2 and isinstance(parts[0], str):
            return parts[0], _number(self, parts[1])
        return _number(self, item)


def _number(setting: Numbers | MissingCodes, item: object) -> float:
    if isinstance(item, numbers.Real | str):
        try:
            number = float(str(item).replace("−", "-"))
        except ValueError:
            number = math.nan
        if math.isfinite(number):
            return number
    raise setting.refusal(item, "numbers")


class ByName(Setting[Pairs]):
    """A text for each of some columns: a dict, (name, text) pairs, or "NAME=TEXT". The last for a name holds."""

    def converted(self, value: object) -> Pairs:
        pairs = []
        for item in value.items() if isinstance(value, Mapping) else items_in(value):
            parts = item.split("=", 1) if isinstance(item, str) else items_in(item)
            if len(parts) != 2 or not all(isinstance(part, str | numbers.Number) for part in parts):
                raise self.refusal(item, f"given as {self.metavar}")
            pairs.append((str(parts[0]), str(parts[1]).strip()))
        return tuple(pairs)


class NamePairs(Setting[Pairs]):
    """Pairs of names; two names stand for a list of one pair."""

    def converted(self, value: object) -> Pairs:
        items = items_in(value)
        if len(items) == 2 and all(isinstance(item, str) for item in items):
            items = [items]
        pairs = [items_in(item) for item in items]
        if any(len(pair) != 2 for pair in pairs):
            raise self.refusal(value, "pairs of names")
        return tuple((str(first), str(second)) for first, second in pairs)


@record
class Preparation(Checked):
    target: Text = Text(None, "The target", "--target", "default: the last numeric column")
    no_target: Switch = Switch(False, "No target", "--no-target", "only correlation, eigenmodes and VIF")
    features: Names[tuple[str, ...] | None] = Names(
        None, "The features", "--features", "default: all usable columns"
    )
    exclude: NameList = Names((), "The columns to leave out", "--exclude", "never a feature")
    categories: NameList = Names((), "The categories", "--category", "treat numbers as levels")
    references: ByName = ByName(
        (), "The reference levels", "--reference", "a category's reference; default: its first", "NAME=LEVEL"
    )
    labels: NameList = Names((), "The labels", "--label", "a column that only names the rows")
    cluster: Text = Text(
        None, "The cluster column", "--cluster", "rows with the same value are repeated measurements"
    )
    cluster_repeats: Switch = Switch(
        False,
        "Rows with the same features form a cluster",
        "--cluster-repeats",
        "rows with the same features are repeated measurements",
    )
    no_cluster: Switch = Switch(
        False, "Do not look for a cluster column", "--no-cluster", "do not look for a cluster column"
    )
    row_weight: Text = Text(None, "The row weight", "--row-weight", "rows count in proportion to it")
    missing_codes: MissingCodes = MissingCodes(
        None,
        "The missing codes",
        "--missing-code",
        "a number that means missing, in one column or all; default: find them",
        "[NAME=]X",
    )
    not_missing: Numbers = Numbers(
        (), "The numbers that are data", "--not-missing", "a number that only looks like a missing code", "X"
    )
    log: NameList = Names((), "The logarithms", "--log", "take the natural logarithm")
    squares: NameList = Names((), "The squares", "--square", "add the square of this feature, centred")
    products: NamePairs = NamePairs(
        (), "The products", "--product", "add the product of two features, centred"
    )
    snv: Switch = Switch(
        False, "Centre and scale each spectrum (SNV)", "--snv", "standard normal variate of each spectrum"
    )
    derivative: Choice[int] = Choice(
        0, "The derivative", "--derivative", "Savitzky-Golay derivative of each spectrum"
    ).among({0: "None", 1: "First", 2: "Second"})
    # A parabola needs three points.
    window: Whole[int] = Whole(
        11, "The derivative's window", "--window", "the derivative's width: an odd number of channels"
    ).within(3)
    channels: NameList = Names(
        (), "The spectrum's columns", "--channel", "a column of the spectrum; default: the numbered series"
    )
    filters: NameList = Names((), "The filters", "--filter", "such as T>300, T=280..320 or site=A,B", "RULE")
    drop_rows: RowNumbers = RowNumbers((), "The rows to leave out", "--drop-row", "counted from 1")
    renames: ByName = ByName(
        (), "The new names", "--rename", "a column's label in figures, tables and the report", "NAME=LABEL"
    )
    units: ByName = ByName((), "The units", "--unit", "a column's unit; default: the file's", "NAME=UNIT")

    def label(self, name: str) -> str:
        """What people read for a column."""
        return dict(self.renames).get(name) or name

    def derived_pairs(self) -> list[tuple[str, str]]:
        """The two parents of each square and product. a×b and b×a are one term."""
        pairs: dict[frozenset[str], tuple[str, str]] = {}
        for pair in [*((name, name) for name in self.squares), *self.products]:
            pairs.setdefault(frozenset(pair), pair)
        return list(pairs.values())


# The settings that name columns, by their shape.
ONE_COLUMN = (Preparation.target, Preparation.cluster, Preparation.row_weight)
COLUMN_LISTS = (
    Preparation.features,
    Preparation.exclude,
    Preparation.categories,
    Preparation.labels,
    Preparation.log,
    Preparation.channels,
)
