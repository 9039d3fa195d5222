"""The spectra as they were read and, if they are treated, as the model sees them."""

from functools import partial

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.diagnostics.row_labels import row_name
from softmode.analysis.diagnostics.spectra import channels_of
from softmode.analysis.pipeline.analyses.looking import shown_spectra, spectra_table
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.along_features import row_of
from softmode.widgets.figures.entry import Builder, Entry, attempts
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Axis, Figure, Hit, Line, Mark, Plot, Targets

_THIRDS = (("low", "blue"), ("middle", "muted"), ("high", "orange"))  # of the target
_TURNS = 7  # that the colours take, or the last would cover the others


def _lines(results: Results, places: Array, values: Array) -> list[Mark]:
    data = results.data
    if data.target is None:
        return [Line(places, values, 0.8, opacity=0.6)]
    thirds = np.array_split(values, len(_THIRDS))
    return [
        Line(
            places,
            third[turn::_TURNS],
            0.8,
            colour=colour,
            opacity=0.7,
            label=f"{word} {data.label(data.target)}",
        )
        for turn in range(_TURNS)
        for third, (word, colour) in zip(thirds, _THIRDS, strict=True)
    ]


def _spectra(results: Results, view: View, treated: bool) -> Plot:
    data = results.data
    spectra = results[shown_spectra]
    values = spectra.treated if treated and spectra.treated is not None else spectra.raw
    row = row_of(spectra.channels)
    marks = _lines(results, row.places, values)
    picked = values[spectra.rows == view.row]
    if len(picked):
        marks.append(Line(row.places, picked, 1.8, colour="ink", is_selection=True))

    def hit(point: int) -> Hit:
        index = int(spectra.rows[point // len(spectra.channels)])
        return Hit(row_name(data, index), {View.row: None if index == view.row else index}, index)

    title = "Spectra, treated" if treated else "Spectra as read"
    if len(values) < data.n_rows:
        title += f": {len(values)} of {data.n_rows:,} rows"
    targets = Targets(np.tile(row.places, len(values)), values.ravel(), hit, are_rows=True)
    return Plot(title, row.axis, Axis("treated signal" if treated else "signal"), marks, targets)


def draw(results: Results, view: View) -> Figure:
    builders: dict[str, Builder] = {"As read": partial(_spectra, treated=False)}
    spectra = results.get(shown_spectra)
    if spectra and spectra.treated is not None:
        builders["Treated"] = partial(_spectra, treated=True)
    return Figure(attempts(results, view, builders), row_height=0.35, least_height=100)


def _has_spectra(results: Results) -> bool:
    return bool(channels_of(results.data))


FIGURE = Entry(
    "spectra",
    "Spectra",
    draw,
    (spectra_table,),
    is_exported=lambda results, view: False,
    applies=_has_spectra,
)
