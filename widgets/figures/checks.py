"""The plot that shows each finding of the checks."""

from functools import partial

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.checks.evidence import MAX_NAMED_ROWS, named_rows
from softmode.analysis.checks.findings import CheckKind, Finding
from softmode.analysis.diagnostics.patterns import is_dated
from softmode.analysis.messages import Unavailable, count, listing
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.verdict import checks_table
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.entry import Entry, attempt
from softmode.widgets.figures.of_rows import spread
from softmode.widgets.figures.row_plots import RowPoints, row_plot
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Band, Figure, Line, Mark, Names, Plot, Points, Shape

_MOST_NAMED_COLUMNS = 2
_MOST_CYCLES = 40  # of a fitted rhythm; more would run together into a block


def _title(results: Results, finding: Finding) -> str:
    """Such as "Wild values: row 12", or "Curvature: dose". What is too much to name is counted."""
    kind = finding.kind.label.capitalize()
    if len(finding.rows) > MAX_NAMED_ROWS:
        return f"{kind}: {count(len(finding.rows), 'row')}"
    if finding.rows:
        return f"{kind}: {named_rows(finding.rows)}"
    if len(finding.columns) > _MOST_NAMED_COLUMNS:
        return f"{kind}: {count(len(finding.columns), 'column')}"
    if finding.columns:
        return f"{kind}: {listing(map(results.data.label, finding.columns))}"
    return f"{kind}: along the rows" if finding.kind is CheckKind.TIME else kind


def _fitted_curve(x: Array, y: Array) -> Mark:
    """A rhythm that is too fast to be drawn is shown by the band between its crests and its troughs."""
    turns = np.diff(np.sign(np.diff(y)))
    crests = np.flatnonzero(turns < 0) + 1
    troughs = np.flatnonzero(turns > 0) + 1
    if min(len(crests), len(troughs)) <= _MOST_CYCLES:
        return Line(x, y, 1.8, colour="orange", guide=True, label="fitted curve")
    # Each stretch holds a few cycles, so that a lesser crest leaves no dent.
    starts = np.linspace(0, len(x), _MOST_CYCLES // 2, endpoint=False).astype(int)
    middles = np.add.reduceat(x, starts) / np.diff(starts, append=len(x))
    low = np.minimum.reduceat(y, starts)
    high = np.maximum.reduceat(y, starts)
    return Band(middles, low, high, colour="orange", opacity=0.55, label="range of a fast fitted rhythm")


def _evidence(results: Results, view: View, finding: Finding) -> Plot:
    evidence = finding.evidence
    fitted: list[Mark] = []
    if evidence.line is not None and evidence.levels:
        fitted.append(Points(*evidence.line, Shape.SQUARE, 7, colour="orange", label="mean"))
    elif evidence.line is not None:
        fitted.append(_fitted_curve(*evidence.line))
    x_axis = Axis(
        evidence.x_label,
        names=Names(evidence.levels) if evidence.levels else None,
        whole=bool(np.all(evidence.x == np.round(evidence.x))),
        in_years=finding.kind is CheckKind.TIME and is_dated(results.data),
    )
    x = spread(evidence.x, evidence.rows) if evidence.levels else evidence.x
    points = RowPoints(evidence.rows, x, evidence.y, evidence.n_rows, evidence.flagged)
    return row_plot(
        results, view, _title(results, finding), x_axis, Axis(evidence.y_label), points, in_front=fitted
    )


def _nothing_to_show(results: Results) -> Plot:
    results[steps.verdict]  # which says so if it is pending or unavailable
    raise Unavailable("The checks found nothing.")


def draw(results: Results, view: View) -> Figure:
    """One plot for each of the verdict's findings, in their order."""
    verdict = results.get(steps.verdict)
    if verdict is None or not verdict.findings:
        return Figure([attempt("Evidence", partial(_nothing_to_show, results))])
    plots = [
        attempt(f"{n}. {finding.kind.label.capitalize()}", partial(_evidence, results, view, finding))
        for n, finding in enumerate(verdict.findings, 1)
    ]
    if len(plots) == 1:
        return Figure(plots, row_height=0.5)
    return Figure(plots, columns=(1, 1), row_height=0.36, one_per_page=True)


FIGURE = Entry("checks", "Checks", draw, (checks_table,))
