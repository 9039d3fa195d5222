"""The predictions for new rows: against their measured values if they have any, and else row by row."""

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.diagnostics.sample import sample_with_extremes
from softmode.analysis.messages import Unavailable, number
from softmode.analysis.pipeline.analyses.new_rows import (
    new_rows_table,
    predicting_model_table,
    predictions_of,
)
from softmode.analysis.pipeline.results import Results
from softmode.analysis.prediction.new_rows import Predictions
from softmode.analysis.prediction.printed_rows import level_text
from softmode.widgets.figures.entry import Entry, attempts
from softmode.widgets.figures.of_rows import cloud
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import (
    Axis,
    Figure,
    Hit,
    Line,
    Mark,
    Plot,
    Points,
    Shape,
    Targets,
    Whiskers,
)

_MARGIN = 0.05  # of the range, on each side of both axes


def _plot(results: Results, view: View) -> Plot:
    found = predictions_of(results)
    target = results.data.recipe.target
    name = ""
    if target is not None:
        name = target.title(target.unit)
    if found.test and found.measured is not None:
        return _against_measured(found, found.measured, found.test.text, name)
    return _row_by_row(found, name)


def _against_measured(found: Predictions, measured: Array, score: str, name: str) -> Plot:
    rows, sample = _shown(found.predicted, measured - found.predicted)
    x = found.predicted[rows]
    y = measured[rows]
    ends = np.array([min(x.min(), y.min()), max(x.max(), y.max())])
    margin = _MARGIN * (np.ptp(ends) or abs(ends[0]) or 1)
    limits = (float(ends[0] - margin), float(ends[1] + margin))
    diagonal = Line(ends, ends, 1, colour="muted", guide=True, label="perfect prediction")
    marks = [diagonal, *_points(x, y, found.outside[rows])]
    return Plot(
        score + sample,
        Axis(f"predicted {name}", limits=limits),
        Axis(f"measured {name}", limits=limits),
        marks,
        _targets(found, rows, x, y),
        square=True,
    )


def _row_by_row(found: Predictions, name: str) -> Plot:
    rows, sample = _shown(found.predicted, found.high - found.low)
    x = found.rows[rows] + 1.0
    y = found.predicted[rows]
    intervals = Whiskers(x, found.low[rows], found.high[rows], colour="muted", opacity=0.6)
    return Plot(
        f"Predictions, with {level_text(found.level)} intervals{sample}",
        Axis("row", whole=True),
        Axis(f"predicted {name}"),
        [intervals, *_points(x, y, found.outside[rows])],
        _targets(found, rows, x, y),
    )


def _shown(predicted: Array, spread: Array) -> tuple[Array, str]:
    """The rows to draw, and what the title must say if they are a sample, which holds the extremes of both."""
    rows = np.flatnonzero(np.isfinite(predicted) & np.isfinite(spread))
    if not len(rows):
        raise Unavailable("No row could be predicted.")
    shown = rows[sample_with_extremes(predicted[rows], spread[rows])]
    return shown, f"; {len(shown):,} of {len(rows):,} rows" if len(shown) < len(rows) else ""


def _points(x: Array, y: Array, outside: Array) -> list[Mark]:
    marks: list[Mark] = [cloud(x[~outside], y[~outside])]
    if outside.any():
        marks.append(
            Points(
                x[outside],
                y[outside],
                Shape.TRIANGLE_UP,
                7,
                colour="orange",
                label="outside the training data",
            )
        )
    return marks


def _targets(found: Predictions, rows: Array, x: Array, y: Array) -> Targets:
    def hit(i: int) -> Hit:
        row = rows[i]
        text = f"row {found.rows[row] + 1:,}   {number(found.predicted[row])}"
        text += f" ({number(found.low[row])} to {number(found.high[row])})"
        return Hit(f"{text}   {found.reasons[row]}" if found.outside[row] else text)

    return Targets(x, y, hit)


def draw(results: Results, view: View) -> Figure:
    return Figure(attempts(results, view, {"New rows": _plot}), row_height=0.6)


FIGURE = Entry("new_rows", "New rows", draw, (new_rows_table, predicting_model_table))
