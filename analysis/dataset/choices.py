"""The user's choices, with each column named exactly as the table names it."""

from collections.abc import Collection
from typing import Any

from softmode.analysis.fields import Field, with_changes
from softmode.analysis.names import exact_name, find_name, matching
from softmode.analysis.settings import Preparation
from softmode.analysis.settings.preparation import COLUMN_LISTS, ONE_COLUMN, product_name


def with_exact_names[Choices: Preparation](choices: Choices, columns: Collection[str]) -> Choices:
    """Settle the names that differ from a column's in case or outer spaces. Globs stay, except for squares."""
    changes: dict[Field[Any], object] = {}
    for single in ONE_COLUMN:
        name = single.of(choices)
        if name is not None:
            changes[single] = exact_name(name, columns)
    for several in COLUMN_LISTS:
        patterns = several.of(choices)
        if patterns is not None:
            changes[several] = [find_name(pattern, columns) or pattern for pattern in patterns]
    changes[Preparation.squares] = matching(choices.squares, columns)
    changes[Preparation.products] = [
        (exact_name(first, columns), exact_name(second, columns)) for first, second in choices.products
    ]
    changes[Preparation.references] = [_exact_pair(*pair, columns) for pair in choices.references]
    changes[Preparation.units] = [_exact_pair(*pair, columns) for pair in choices.units]
    if choices.missing_codes is not None:
        changes[Preparation.missing_codes] = [
            (exact_name(code[0], columns), code[1]) if isinstance(code, tuple) else code
            for code in choices.missing_codes
        ]
    choices = with_changes(choices, changes)
    derived = [product_name(*pair) for pair in choices.derived_pairs()]
    renames = [_exact_pair(*pair, [*columns, *derived]) for pair in choices.renames]
    return with_changes(choices, {Preparation.renames: renames})


def _exact_pair(name: str, value: str, columns: Collection[str]) -> tuple[str, str]:
    """NAME=VALUE was split at its first sign, but the name may hold one too, as `T=300 K` does."""
    first_guess = name
    while find_name(name, columns) is None and "=" in value:
        more, _, value = value.partition("=")
        name = f"{name}={more}"
    return find_name(name, columns) or exact_name(first_guess, columns), value
