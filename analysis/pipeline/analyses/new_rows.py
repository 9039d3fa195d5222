"""The model that predicts: its score, its equation, and its predictions for new rows."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.messages import InputError, Unavailable, count
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.coefficients import equation_block
from softmode.analysis.pipeline.declaration import Analysis, Block, Part, numbers
from softmode.analysis.pipeline.results import Results
from softmode.analysis.pipeline.step import step
from softmode.analysis.pipeline.terminal import paragraph
from softmode.analysis.prediction.coefficients import INTERCEPT
from softmode.analysis.prediction.equation import Equation, feature_symbols
from softmode.analysis.prediction.new_rows import Predictions, blank_rows, predict_blank_rows, predict_rows
from softmode.analysis.prediction.predictor import Predictor
from softmode.analysis.prediction.printed import score_text
from softmode.analysis.prediction.printed_rows import level_text
from softmode.analysis.reading.table import Table


@step()
def rows_to_predict(data: Dataset, new_rows: Table | None) -> Table | Array:
    """The new table, or else the rows of this one that have no target. Without either, nothing is fitted."""
    data.require_target()
    if new_rows is not None:
        return new_rows
    rows = blank_rows(data)
    if not len(rows):
        raise Unavailable(
            "There are no new rows: give a file of them, or leave the target blank in some rows."
        )
    return rows


@step("Predicting")
def predictions(rows_to_predict: Table | Array, predictor: Predictor, level: float) -> Predictions:
    if not isinstance(rows_to_predict, Table):
        return predict_blank_rows(predictor, rows_to_predict, level)
    try:
        return predict_rows(predictor, rows_to_predict, level)
    except InputError as error:  # a stored table that lacks a column must not stop the other analyses
        raise Unavailable(str(error)) from error


def predictions_of(results: Results) -> Predictions:
    results[rows_to_predict]  # first, so that the intervals are worked out only if there are rows
    return results[predictions]


def predicting_equation(results: Results) -> Equation:
    return Equation(results.data, results[steps.score].alpha)


def is_nearly_ols(results: Results) -> bool:
    """Whether the ridge that predicts shrinks no mode by half."""
    return bool(0 < results[steps.score].alpha < results[steps.modes].eigenvalues[-1])


def model_sentence(results: Results) -> str:
    """Which model predicts, and how well."""
    score = results[steps.score]
    why = "chosen by cross-validation" if score.is_best else "as set"
    estimator = predicting_equation(results).estimator
    if is_nearly_ols(results):
        estimator += " (nearly OLS)"
    return f"Predictions use {estimator}, {why}: {score_text(results.data, score)}."


def rows_sentences(results: Results, found: Predictions) -> list[str]:
    n_predicted = int(np.count_nonzero(~np.isnan(found.predicted)))
    rows = count(found.n_rows, "row")
    is_own = not isinstance(results[rows_to_predict], Table)
    where = f"with no {results.data.label(str(results.data.target))}" if is_own else f"of {found.source}"
    if not n_predicted:
        return [f"No prediction for the {rows} {where}.", *_why_none(found)]
    if n_predicted < found.n_rows:
        rows = f"{n_predicted:,} of {rows}"
    n_outside = int(found.outside.sum())
    outside = f"{n_outside:,} {'lies' if n_outside == 1 else 'lie'}" if n_outside else "none lies"
    sentences = [f"Predicted {rows} {where}; {outside} outside what the model has seen."]
    if test := found.test:
        covered = f"{test.coverage:.0%} lie within their {level_text(found.level)} interval"
        sentences.append(f"As a test set of {count(test.n_rows, 'row')}: {test.text}; {covered}.")
    if not found.score.predicts:
        sentences.append("The model has not been shown to predict better than the mean does.")
    return sentences


def _why_none(found: Predictions) -> list[str]:
    """The commonest reason, if there is any."""
    n_rows_with = pd.Series(found.reasons).value_counts()
    if not n_rows_with.any():
        return []
    reason = str(n_rows_with.idxmax())
    if n_rows_with.max() == found.n_rows:
        return [reason]
    return [f"The commonest reason, in {count(int(n_rows_with.max()), 'row')}: {reason}"]


@numbers
def new_rows_table(results: Results) -> pd.DataFrame:
    found = predictions_of(results)
    return found.to_frame(labels_first=True).set_axis(pd.Index(found.rows + 1, name="row"))


@numbers
def predicting_model_table(results: Results) -> pd.DataFrame:
    """A prediction is the sum of each weight times its factor."""
    model = predicting_equation(results)
    order = results.order
    symbols = feature_symbols(results.data)
    columns = {
        "estimator": model.estimator,
        "raw_weight": [model.intercept, *model.weights[order]],
        "factor": ["1", *(symbols[j] for j in order)],
    }
    features = [INTERCEPT, *(results.data.features[j] for j in order)]
    return pd.DataFrame(columns, pd.Index(features, name="feature"))


def score_block(results: Results) -> Block:
    score = results[steps.score]
    return {"alpha": score.alpha, "r2": score.r2, "rmse": score.rmse, "bias": score.bias}


def rows_block(results: Results) -> Block:
    found = predictions_of(results)
    return {
        "rows": found.rows + 1,
        "labels": {name: _listed(column) for name, column in found.labels.items()},
        "predicted": found.predicted,
        "low": found.low,
        "high": found.high,
        "outside": found.outside,
        "reason": _listed(found.reasons),
        "measured": found.measured,
        "level": found.level,
        "test": asdict(found.test) if found.test else None,
    }


def _listed(column: Array | pd.Categorical) -> Array:
    """Text has None where it is missing."""
    if isinstance(column, np.ndarray):
        return column
    return np.array([*column.categories, None], object)[column.codes]


def _terminal(results: Results) -> list[str]:
    sentences = rows_sentences(results, predictions_of(results))
    return [paragraph(" ".join([*sentences, "softmode predict lists them."]))]


def _methods(results: Results) -> list[str]:
    score = results[steps.score]
    estimator = predicting_equation(results).estimator
    if score.is_best:
        sentences = [
            f"Predictions use {estimator}, where the cross-validated error is least; its R² and RMSE are from "
            "rows that took no part in choosing α."
        ]
    else:
        sentences = [f"Predictions use {estimator}."]
    if results.get(rows_to_predict) is not None:
        sentences.append(
            f"Their {level_text(results.settings.level)} intervals are quantiles of the cross-validated "
            "residuals, widened by √(1 + leverage)."
        )
    return sentences


ANALYSIS = Analysis(
    json={
        "prediction": score_block,
        "prediction_equation": lambda results: equation_block(results, predicting_equation(results)),
        "new_rows": rows_block,
    },
    tables=(new_rows_table, predicting_model_table),
    terminal=_terminal,
    methods=_methods,
    part=Part.PREDICTION,
)
