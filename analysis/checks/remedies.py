"""The edits of the settings that findings offer. Each adds to what the user has chosen so far."""

from collections.abc import Sequence

import numpy as np

from softmode.analysis.checks.evidence import named_rows
from softmode.analysis.checks.findings import Remedy
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.subsets import keeping_terms
from softmode.analysis.fields import Changes
from softmode.analysis.messages import count, listing
from softmode.analysis.settings import Settings

MAX_NAMED_COLUMNS = 2
MAX_BUTTON_NAMES = 26  # characters; a card has no room for a longer button


def leave_out_rows(data: Dataset, numbers: Sequence[int]) -> Remedy:
    changes: Changes = {Settings.drop_rows: tuple(sorted({*data.choices.drop_rows, *numbers}))}
    pronoun = "it" if len(numbers) == 1 else "them"
    return Remedy(
        "Leave out", changes, f"check {named_rows(numbers)}, and correct {pronoun} or leave {pronoun} out."
    )


def leave_out_feature(data: Dataset, name: str, advice: str) -> Remedy:
    rest = [term.name for term in data.terms if term.name != name and name not in term.parents]
    return Remedy(f"Leave out {data.label(name)}", keeping_terms(data, rest), advice)


def make_category(data: Dataset, name: str) -> Remedy:
    choices = data.choices
    features = choices.features
    if features is not None and name not in features:
        features = (*features, name)
    changes: Changes = {
        Settings.categories: (*choices.categories, name),
        Settings.labels: tuple(label for label in choices.labels if label != name),
        Settings.exclude: tuple(excluded for excluded in choices.exclude if excluded != name),
        Settings.squares: tuple(squared for squared in choices.squares if squared != name),
        Settings.features: features,
    }
    return Remedy("Make it a category", changes, f"make {data.label(name)} a category.")


def take_logarithm(data: Dataset, names: Sequence[str]) -> Remedy:
    columns = listing(map(data.label, names), MAX_NAMED_COLUMNS)
    changes: Changes = {Settings.log: (*data.choices.log, *names)}
    on_button = columns
    if len(names) > 1 and len(columns) > MAX_BUTTON_NAMES:
        features = [name for name in names if name != data.target]
        on_button = count(len(features), "feature")
        if data.target in names:
            on_button = f"the target and {on_button}"
    return Remedy(f"Take the log of {on_button}", changes, f"take the logarithm of {columns}.")


def add_square(data: Dataset, name: str) -> Remedy:
    changes: Changes = {Settings.squares: (*data.choices.squares, name)}
    return Remedy("Add its square", changes, f"add the square of {data.label(name)}.")


def make_clusters(data: Dataset, name: str) -> Remedy:
    changes: Changes = {Settings.cluster: name, Settings.resample: Settings.resample.default}
    return Remedy("Make it the cluster column", changes, f"make {data.label(name)} the cluster column.")


def can_take_logarithm(data: Dataset, column: int) -> bool:
    """Whether a numeric feature, or the target, is as it was measured, and positive wherever it is given."""
    term = data.recipe.target if column in (-1, data.n_features) else data.terms[data.term_of[column]]
    if term is None or term.is_logged or term.name not in data.table.columns:
        return False
    if data.choices.snv or data.choices.derivative:
        return False
    return not np.any(data.table.numbers(term.name) <= 0)
