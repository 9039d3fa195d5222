"""Which column is the target and which are features, where the user has not said."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from softmode.analysis.dataset.id_names import named_like_id
from softmode.analysis.dataset.naming import LONG_SERIES, numbered_series
from softmode.analysis.dataset.row_names import names_rows, says_when
from softmode.analysis.dataset.standardise import is_constant
from softmode.analysis.fields import Changes
from softmode.analysis.messages import InputError, Notice, listing
from softmode.analysis.names import exact_name, matching
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.reading.table import Table, is_missing, is_mostly_empty
from softmode.analysis.settings import Preparation
from softmode.analysis.settings.preparation import product_name

MAX_LEVELS = 20  # text with more levels than this is taken for an identifier


class DoubtfulTarget(InputError):
    def __init__(self, why: str, candidates: Sequence[str]) -> None:
        hint = f" The candidates are {listing(candidates, 12)}." if candidates else ""
        super().__init__(f"Choose a target, or none: {why}.{hint}", Preparation.target)
        self.candidates = tuple(candidates)


@dataclass(frozen=True)
class Roles:
    target: str | None
    features: list[str]
    named: set[str]  # the features that were asked for by their very name
    categories: set[str]  # the columns that were made categories; text is one anyway
    measurements: list[str]  # the numeric columns that could be features, whether they are or not
    notices: list[Notice]


@dataclass(frozen=True)
class _Series:
    """The long numbered series of a file, such as its wavelengths."""

    members: set[str]
    dominant: list[str]  # the only one, if it makes up most of the table


def assign(table: Table, choices: Preparation) -> Roles:
    if choices.target is not None and choices.no_target:
        raise InputError("Give either a target or no target, not both.")
    names = list(table.columns)
    categories = set(matching(choices.categories, names))
    reserved = {exact_name(name, names) for name in (choices.cluster, choices.row_weight) if name is not None}
    reserved.update(matching(choices.labels, names))
    taken = reserved.union(matching(choices.exclude, names))
    free = [name for name in names if name not in taken]
    usable = {name for name in names if name in categories or is_usable(table, name)}
    quantities = [
        name for name in names if name in usable and table.is_numeric(name) and name not in categories
    ]
    numeric = [name for name in quantities if name not in taken]
    series = _find_series(table, numeric)
    asked = _asked_features(choices, table)

    notices = []
    target = None
    if choices.target is not None:
        target = exact_name(choices.target, names)
        if not table.is_numeric(target) or target in categories:
            raise InputError(f"The target '{target}' is not a numeric column.")
    elif not choices.no_target:
        target = _guess_target(table, numeric, series, set(asked or ()))
        notices.append(Notice(NoticeKind.GUESSED_TARGET, f"The target is a guess: {target}."))

    named = set(choices.features or ())
    if asked is None:
        others = [name for name in free if name != target]
        features = _default_features(table, others, usable, series.dominant, categories, notices)
    else:
        others = [name for name in asked if name != target and name not in taken]
        features = [name for name in others if name in named or name in usable]
    measurements = [name for name in quantities if name != target and name not in reserved]
    return Roles(target, features, named, categories, measurements, notices)


def is_usable(table: Table, name: str) -> bool:
    """Whether a column can be a feature unasked: numbers, or text with a few repeated levels, but no ID."""
    return name not in table.labels and _could_be_feature(table, name) and not names_rows(table, name)


def _could_be_feature(table: Table, name: str) -> bool:
    if table.is_numeric(name):
        return True
    n_levels = len(table.text(name).categories)
    return n_levels <= min(MAX_LEVELS, table.n_rows / 2)


def _asked_features(choices: Preparation, table: Table) -> list[str] | None:
    """The columns among the features that were listed. A list of terms may hold squares and products too."""
    if choices.features is None:
        return None
    derived = {product_name(*pair) for pair in choices.derived_pairs()} - set(table.columns)
    return matching([pattern for pattern in choices.features if pattern not in derived], table.columns)


def _find_series(table: Table, numeric: Sequence[str]) -> _Series:
    # A DataFrame is taken as it is, and the columns of a file with no header are numbered by Softmode.
    if not table.from_file or table.reading.header_row == 0:
        return _Series(set(), [])
    found = numbered_series(numeric, LONG_SERIES)
    is_dominant = len(found) == 1 and 2 * len(found[0]) > len(table.columns)
    return _Series({name for members in found for name in members}, found[0] if is_dominant else [])


def _default_features(
    table: Table,
    columns: Sequence[str],
    usable: set[str],
    series: Sequence[str],
    categories: set[str],
    notices: list[Notice],
) -> list[str]:
    """The usable columns, or only the dominant series among them. What is left out is added to `notices`."""
    features = [name for name in columns if name in usable]
    unusable = [name for name in columns if name not in usable]
    identifiers = [name for name in unusable if name not in table.labels and _could_be_feature(table, name)]
    if not features:  # with nothing else to explain the target, 1, 2, 3… must be meant as a quantity
        features = [name for name in identifiers if not named_like_id(name)]
        identifiers = [name for name in identifiers if name not in features]
    if labels := [name for name in unusable if name not in identifiers and name not in features]:
        notices.append(
            Notice(NoticeKind.LABELS, f"Taken for labels or dates, not features: {listing(labels)}.")
        )
    for name in identifiers:
        model = {name, *(series or features)}
        changes: Changes = {Preparation.features: tuple(each for each in columns if each in model)}
        text = f"{name} is taken for an ID or a row counter, not a feature."
        notices.append(Notice(NoticeKind.IDENTIFIER, text, "Use it as a feature", changes))
    if not series:
        return features
    kept = {*series, *categories}
    if beside := [name for name in features if name not in kept]:
        text = f"The features are the series {series[0]} … {series[-1]}; left out: {listing(beside)}."
        notices.append(
            Notice(NoticeKind.SERIES, text, "Use them too", {Preparation.features: tuple(features)})
        )
    return [name for name in features if name in kept]


def _guess_target(table: Table, numeric: Sequence[str], series: _Series, features: set[str]) -> str:
    """The last numeric column that varies, outside any long series, dates, counters and the listed features."""
    numeric = [name for name in numeric if not says_when(table, name)]
    varying = [name for name in numeric if name not in series.members and _varies(table, name)]
    candidates = [name for name in varying if name not in features] or varying
    if not candidates and series.members:
        raise DoubtfulTarget("no numeric column stands apart from the others", [])
    if not candidates:
        raise DoubtfulTarget("no numeric column varies, apart from any dates and counters", [])
    if len(candidates) > 1 and series.dominant:
        raise DoubtfulTarget("several columns stand beside the series", candidates)
    if len(candidates) > 1 and not series.members and len(table.columns) > table.n_rows:
        raise DoubtfulTarget("the table has more columns than rows", candidates)
    last = numeric[-1]
    could_be_meant = not series.dominant and last not in series.members and last not in features
    if could_be_meant and last != candidates[-1] and not is_missing(table.columns[last]).all():
        raise DoubtfulTarget(f"the last numeric column, {last}, is constant or mostly empty", candidates)
    return candidates[-1]


def _varies(table: Table, name: str) -> bool:
    column = table.numbers(name)
    if is_mostly_empty(column):
        return False
    return not is_constant(np.nanmin(column), np.nanmax(column))
