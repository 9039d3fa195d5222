"""One column against another, row by row."""

import numpy as np

from softmode.analysis.messages import Unavailable, number
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.common import attempt, thinned, with_unit
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Figure, Hit, Plot, Points, Targets

_EXTREMES = 250


def columns_of(results: Results) -> list[str]:
    return [*results.data.features, *filter(None, [results.data.target])]


def pair_of(results: Results, view: View) -> tuple[str, str]:
    names = columns_of(results)
    return view.pair if view.pair and set(view.pair) <= set(names) else (names[0], names[-1])


def draw(results: Results, view: View) -> Figure:
    def points() -> Plot:
        data, names, pair = results.data, columns_of(results), pair_of(results, view)
        if len(names) < 2:
            raise Unavailable("A scatter plot needs two columns.")
        a, b = (data.values[:, names.index(name)] for name in pair)
        rows = thinned(data.n_rows, 2500)
        if len(rows) < data.n_rows:  # outliers are what one looks for here, so they are always drawn
            far = np.flatnonzero(np.maximum(np.abs(a), np.abs(b)) > 3)
            rows = np.union1d(rows, far[np.argsort(-np.hypot(a[far], b[far]))[:_EXTREMES]])
        x, y = (data.raw(names.index(name), rows) for name in pair)
        picked = data.rows[rows] == view.row
        marks = [
            Points(x, y, size=5 if len(rows) < 300 else 3, opacity=0.8 if len(rows) < 300 else 0.45),
            Points(x[picked], y[picked], "o", 12, True, colour="red"),
        ]

        def hit(i: int) -> Hit:
            row = int(data.rows[rows[i]])
            return Hit(f"row {row + 1:,}   {number(x[i], 4)}, {number(y[i], 4)}", {"row": row})

        title = (
            f"{len(rows):,} of {data.n_rows:,} rows" if len(rows) < data.n_rows else f"{data.n_rows:,} rows"
        )
        return Plot(
            title,
            Axis(with_unit(results, pair[0])),
            Axis(with_unit(results, pair[1])),
            marks,
            Targets(x, y, hit),
        )

    return Figure([attempt("Scatter plot", points)], row_height=0.6)
