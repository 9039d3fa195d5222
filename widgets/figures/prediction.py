"""Each row as predicted by a fit that never saw it."""

import numpy as np

from softmode.analysis.messages import number
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.alpha_path import (
    HeldOutRows,
    held_out_rows,
    predictions_table,
)
from softmode.analysis.pipeline.analyses.new_rows import is_nearly_ols
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.along_alpha import ridge_at
from softmode.widgets.figures.entry import Entry, attempts, has_target
from softmode.widgets.figures.of_rows import with_unit
from softmode.widgets.figures.row_plots import RowPoints, row_plot, shown_rows
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import (
    Axis,
    Figure,
    Line,
    Plot,
)

_MARGIN = 0.05  # of the range, on each side of both axes


def _scored(results: Results, view: View) -> tuple[HeldOutRows, int]:
    """The rows to draw, and how many the score rests on. Rows that selected the features would flatter it."""
    is_scored = results[steps.nested].is_scored
    rows = shown_rows(results, view)
    return held_out_rows(results, rows[is_scored[rows]]), int(is_scored.sum())


def _measured(results: Results, view: View) -> Plot:
    shown, n_rows = _scored(results, view)
    score = results[steps.score]
    target = results.data.recipe.target
    unit = "of the logarithm" if target and target.is_logged else _unit(results)
    rmse = f"{number(score.rmse)} {unit}".strip()
    rows = "Cross-validated" if n_rows == results.data.n_rows else "Rows held back"
    model = "nearly OLS" if is_nearly_ols(results) else ridge_at(score.alpha)
    title = f"{rows}, {model}: R² = {number(score.r2)}, RMSE = {rmse}"
    both = np.concatenate([shown.predicted, shown.measured])
    margin = _MARGIN * np.ptp(both)
    limits = (float(both.min() - margin), float(both.max() + margin))
    diagonal = Line(np.array(limits), np.array(limits), 1, colour="muted", label="perfect prediction")
    x = Axis(f"predicted {_target(results)}", limits=limits)
    y = Axis(f"measured {_target(results)}", limits=limits)
    points = RowPoints(shown.rows, shown.predicted, shown.measured, n_rows)
    return row_plot(results, view, title, x, y, points, behind=[diagonal], square=True)


def _target(results: Results) -> str:
    return with_unit(results, results.data.target)


def _unit(results: Results) -> str:
    target = results.data.recipe.target
    return target.model_unit if target else ""


def draw(results: Results, view: View) -> Figure:
    plots = attempts(results, view, {"Predictions": _measured})
    return Figure(plots)


FIGURE = Entry("prediction", "Prediction", draw, (predictions_table,), applies=has_target)
