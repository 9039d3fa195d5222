"""Predictions for the rows of a table: a value, an interval and a flag for each, and a score for a test set."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array, row_blocks
from softmode.analysis.dataset.filters import parse_filter
from softmode.analysis.dataset.id_names import named_like_id
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.new_columns import NO_REASON, same_columns
from softmode.analysis.dataset.recipe import NewRows
from softmode.analysis.messages import Notice
from softmode.analysis.names import matching
from softmode.analysis.prediction.digits import last_place, r_squared, three_digits, to_place
from softmode.analysis.prediction.extrapolation import Breach
from softmode.analysis.prediction.predictor import Predictor
from softmode.analysis.prediction.reasons import Reasons
from softmode.analysis.reading.table import Column, Table, is_missing, unique_names
from softmode.analysis.resampling.nested import Score
from softmode.analysis.work import parallel, serial_blas


@dataclass(frozen=True)
class TestScore:
    """Of the rows that have both a prediction and a measured value, in the target's own units."""

    n_rows: int
    r2: float  # 1 − the squared error over these rows' own variance; NaN if they do not vary
    rmse: float
    bias: float  # the mean of predicted − measured
    coverage: float  # the share that lies within its interval

    @property
    def text(self) -> str:
        bias = to_place(self.bias, last_place(self.bias, self.rmse))
        return f"R² {r_squared(self.r2)}, RMSE {three_digits(self.rmse)}, bias {bias}"


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry for each row, in the target's own units. A row that cannot be predicted has NaN and a reason."""

    source: str  # the table's name
    rows: Array  # each row's index in that table
    labels: dict[str, Column]
    predicted: Array
    low: Array
    high: Array
    outside: Array  # whether the row lies outside what the model has seen
    reasons: pd.Categorical  # why it does, or why it has no value
    measured: Array | None
    level: float
    score: Score  # of the model, on its own held-out rows
    test: TestScore | None
    notices: tuple[Notice, ...]

    @property
    def n_rows(self) -> int:
        return len(self.predicted)

    def to_frame(self, *, labels_first: bool = False) -> pd.DataFrame:
        """A label column that is called `low`, say, is renamed, so that ours keep their names."""
        own: dict[str, object] = {
            "predicted": self.predicted,
            "low": self.low,
            "high": self.high,
            "outside": self.outside,
            "reason": self.reasons.add_categories([""]).fillna(""),
        }
        if self.measured is not None:
            own["measured"] = self.measured
        label_names = unique_names(["row", *own, *self.labels])[len(own) + 1 :]
        labels = dict(zip(label_names, self.labels.values(), strict=True))
        return pd.DataFrame(labels | own if labels_first else own | labels, copy=False)


@serial_blas()
def predict_rows(predictor: Predictor, table: Table | pd.DataFrame, level: float) -> Predictions:
    """Columns are matched by name, and prepared as the training rows were."""
    data = predictor.data
    new = data.recipe.apply(table)
    predicted = np.empty(new.n_rows)
    widening = np.empty(new.n_rows)
    breaches = np.empty(new.n_rows, np.int8)
    culprits = np.empty(new.n_rows, np.int32)

    def fill(rows: slice) -> None:
        # A wild value may overflow. Its row is flagged all the same.
        with np.errstate(over="ignore", invalid="ignore"):
            estimates = predictor.estimate(new.values(rows))
        predicted[rows] = estimates.predicted
        widening[rows] = estimates.widening
        breaches[rows] = estimates.breaches
        culprits[rows] = estimates.culprits

    list(parallel(fill, row_blocks(new.n_rows, data.n_features)))
    low_error, high_error = predictor.errors.limits(level)
    in_own_units = data.recipe.target_in_own_units
    with np.errstate(over="ignore", invalid="ignore"):
        low = in_own_units(predicted + low_error * widening)
        high = in_own_units(predicted + high_error * widening)
        predicted = in_own_units(predicted)
    reasons = _reasons(predictor, new, breaches, culprits)
    has_measured = new.measured is not None and not np.isnan(new.measured).all()
    predictions = Predictions(
        source=new.table.name,
        rows=np.arange(new.n_rows),
        labels=_labels(data, new.table),
        predicted=predicted,
        low=low,
        high=high,
        outside=new.usable & (reasons.codes != NO_REASON),
        reasons=reasons,
        measured=new.measured if has_measured else None,
        level=level,
        score=predictor.score,
        test=None,
        notices=new.notices,
    )
    return replace(predictions, test=_test_score(predictions))


def blank_rows(data: Dataset) -> Array:
    """The rows of the data's own table that have no target value, unless they were left out on purpose."""
    if data.target is None:
        return np.zeros(0, int)
    is_blank = np.isnan(data.recipe.cleaning.without_codes(data.target, data.table.numbers(data.target)))
    is_blank[np.array(data.choices.drop_rows, int) - 1] = False
    return np.flatnonzero(is_blank)


def predict_blank_rows(predictor: Predictor, rows: Array, level: float) -> Predictions:
    table = predictor.data.table
    columns = {name: column[rows] for name, column in table.columns.items()}
    predictions = predict_rows(predictor, replace(table, columns=columns, other_sheets={}), level)
    return replace(predictions, rows=rows)


def _reasons(predictor: Predictor, new: NewRows, breaches: Array, culprits: Array) -> pd.Categorical:
    """Each distinct reason is worded once, however many rows have it."""
    texts = {str(text): code for code, text in enumerate(new.reasons.categories)}
    codes = new.reasons.codes.astype(np.int32)

    for rule, fails in _failed_filters(predictor.data, new.table).items():
        text = f"The model has seen only rows with {rule}."
        codes[fails & (codes == NO_REASON)] = texts.setdefault(text, len(texts))

    rows = np.flatnonzero((breaches != Breach.NONE) & (codes == NO_REASON))
    cause_of_row, causes = pd.factorize(culprits[rows] * len(Breach) + breaches[rows])
    wording = Reasons(predictor.data, predictor.domain)
    code_of_cause = np.empty(len(causes), np.int32)
    for index, cause in enumerate(causes):
        feature, breach = divmod(int(cause), len(Breach))
        code_of_cause[index] = texts.setdefault(wording.text(Breach(breach), feature), len(texts))
    codes[rows] = code_of_cause[cause_of_row]
    return pd.Categorical.from_codes(codes, pd.Index(list(texts), dtype=object))


def _failed_filters(data: Dataset, table: Table) -> dict[str, Array]:
    """For each filter on the training rows that the new table can be put to, the rows that fail it."""
    own_names = same_columns(list(data.table.columns), list(table.columns))
    failed = {}
    for text in data.choices.filters:
        rule = parse_filter(text, data.table.columns)
        if rule.column == data.target or rule.column not in own_names:
            continue
        old = data.table.columns[rule.column]
        column = table.columns[own_names[rule.column]]
        if isinstance(old, pd.Categorical) and isinstance(column, pd.Categorical):
            column = column.set_categories(column.categories.union(old.categories))
        elif isinstance(old, pd.Categorical) or isinstance(column, pd.Categorical):
            continue
        failed[text] = ~rule.passes(column) & ~is_missing(column)
    return failed


def _labels(data: Dataset, table: Table) -> dict[str, Column]:
    """The columns that name the rows: all that are no input of the model, and hold text or an ID."""
    own_names = same_columns(list(data.table.columns), list(table.columns))
    inputs = {own_names.get(name) for name in [*data.recipe.needed_columns, str(data.target)]}
    known = [
        *data.table.labels,
        *matching(data.choices.labels, data.table.columns),
        str(data.choices.cluster),
    ]
    named = {*table.labels, *(own_names.get(name) for name in known)}
    return {
        name: column
        for name, column in table.columns.items()
        if name not in inputs and (name in named or not table.is_numeric(name) or named_like_id(name))
    }


def _test_score(predictions: Predictions) -> TestScore | None:
    if predictions.measured is None:
        return None
    both = np.isfinite(predictions.measured) & np.isfinite(predictions.predicted)
    if not both.any():
        return None
    measured = predictions.measured[both]
    errors = predictions.predicted[both] - measured
    covered = (predictions.low[both] <= measured) & (measured <= predictions.high[both])
    # In units of the largest number, so that squares cannot overflow.
    unit = max(np.abs(measured).max(), np.abs(errors).max()) or 1.0
    mean_square = float(np.mean(np.square(errors / unit)))
    variance = float(np.var(measured / unit))
    return TestScore(
        n_rows=len(measured),
        r2=1 - mean_square / variance if np.ptp(measured) > 0 and variance > 0 else np.nan,
        rmse=float(np.sqrt(mean_square) * unit),
        bias=float(np.mean(errors / unit) * unit),
        coverage=float(covered.mean()),
    )
