"""Where the shortlists lie, each feature's probability of acting, and what each band is worth."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from softmode.analysis.dataset.naming import LONG_SERIES
from softmode.analysis.messages import number
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.shortlists import bands_table, inclusion_table, shortlists_table
from softmode.analysis.pipeline.results import Results
from softmode.analysis.shortlists.families import Family
from softmode.analysis.shortlists.result import Shortlists
from softmode.analysis.shortlists.wording import Statement, statements
from softmode.widgets.figures.along_features import row_of
from softmode.widgets.figures.entry import Builder, Entry, attempts
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import (
    Axis,
    Band,
    Bars,
    Figure,
    Hit,
    Line,
    Mark,
    Names,
    Plot,
    Points,
    Rule,
    Shape,
    Span,
    Targets,
)

PROBABILITY = "probability of acting"
_BAND_OPACITY = 0.3
_WORTH_A_BAR = 0.05  # the probability from which a feature on no shortlist is shown
_MOST_OTHERS = 8  # of those
_HALF_ROW = 0.42  # of the distance between two families
_LARGEST_DOT = 13.0  # pixels, for a feature that surely acts; the area follows the probability
_SMALLEST_DOT = 2.0


class _Style(NamedTuple):
    colour: str
    label: str


class _Bar(NamedTuple):
    label: str
    shortlist: str  # its number
    sign: int | None  # None if it is on no shortlist


_BY_SIGN = {
    1: _Style("red", "raises the target"),
    -1: _Style("blue", "lowers the target"),
    0: _Style("purple", "acts, both ways"),
}


def _feature_hit(found: Shortlists, feature: int) -> Hit:
    name = found.features[feature]
    text = f"{found.data.label(name)}   {PROBABILITY} {found.inclusion[feature]:.0%}"
    for statement in statements(found):
        if name in statement.features:
            text += f"   {statement.sentence(found.data)}"
    return Hit(text, {View.selected: (name,)})


def _stretches(statement: Statement) -> list[tuple[float, float]]:
    """From half a step before each stretch of its band to half a step after."""
    if statement.band is None:
        return []
    numbers = statement.band.family.numbers
    half_step = float(np.diff(numbers).min()) / 2
    return [(numbers[run[0]] - half_step, numbers[run[-1]] + half_step) for run in statement.band.stretches]


def _banded(found: Shortlists, families: Sequence[Family]) -> list[Statement]:
    return [each for each in statements(found) if each.band and each.band.family in families]


def _once(labelled: set[int], sign: int) -> str:
    """The legend's words for this sign, the first time that it is drawn."""
    if sign in labelled:
        return ""
    labelled.add(sign)
    return _BY_SIGN[sign].label


def _spans(found: Shortlists, family: Family, *, legend: bool) -> list[Mark]:
    labelled: set[int] = set() if legend else set(_BY_SIGN)
    return [
        Span(
            low,
            high,
            colour=_BY_SIGN[each.sign].colour,
            opacity=_BAND_OPACITY,
            label=_once(labelled, each.sign),
        )
        for each in _banded(found, [family])
        for low, high in _stretches(each)
    ]


def _along(found: Shortlists, family: Family) -> Targets:
    return Targets(family.numbers, None, lambda place: _feature_hit(found, family.features[place]))


def _over_the_mean(family: Family, x: Axis, results: Results, view: View) -> Plot:
    found = results[steps.shortlists]
    mean = found.data.mean[family.features]
    is_treated = found.data.choices.snv or found.data.choices.derivative
    marks = [*_spans(found, family, legend=True), Line(family.numbers, mean, colour="ink")]
    y = Axis("mean signal, treated" if is_treated else "mean signal")
    return Plot("Bands over the mean spectrum", x, y, marks, _along(found, family))


def _along_a_spectrum(family: Family, x: Axis, results: Results, view: View) -> Plot:
    found = results[steps.shortlists]
    curve = Line(family.numbers, found.inclusion[family.features], 1.2, colour="ink")
    marks = [*_spans(found, family, legend=False), curve]
    return Plot(
        f"Each channel's {PROBABILITY}", x, Axis("probability", with_zero=True), marks, _along(found, family)
    )


def _along_lengths(families: Sequence[Family], results: Results, view: View) -> Plot:
    """A row for each family, with its bands behind a dot for each member."""
    found = results[steps.shortlists]
    marks: list[Mark] = []
    labelled: set[int] = set()
    for row, family in enumerate(families):
        for each in _banded(found, [family]):
            for ends in _stretches(each):
                strip = Band(
                    np.array(ends),
                    np.full(2, row - _HALF_ROW),
                    np.full(2, row + _HALF_ROW),
                    colour=_BY_SIGN[each.sign].colour,
                    opacity=_BAND_OPACITY,
                    label=_once(labelled, each.sign),
                )
                marks.append(strip)
    features = np.concatenate([family.features for family in families])
    x = np.concatenate([family.numbers for family in families])
    y = np.repeat(np.arange(len(families)), [len(family.features) for family in families])
    sizes = np.maximum(np.round(_LARGEST_DOT * np.sqrt(found.inclusion[features])), _SMALLEST_DOT)
    marks += [
        Points(x[sizes == size], y[sizes == size], size=size, colour="ink") for size in np.unique(sizes)
    ]
    units = {family.suffix for family in families}
    label = units.pop() if len(units) == 1 else ""
    names = Names(tuple(family.title for family in families))
    return Plot(
        f"Bands; a dot's area is its {PROBABILITY}",
        Axis(label or "the number in the feature's name"),
        Axis(names=names),
        marks,
        Targets(x, y, lambda i: _feature_hit(found, features[i])),
    )


def _by_feature(results: Results, view: View) -> Plot:
    """The members of each shortlist together, and then the likeliest of the rest."""
    found = results[steps.shortlists]
    data = found.data
    bars: dict[int, _Bar] = {}  # by feature
    for place, shortlist in enumerate(found.sets, 1):
        sign_of = dict(zip(shortlist.features, shortlist.signs, strict=True))
        for term in (term for term in data.terms if term.name in shortlist.terms):
            name = data.features[term.features[0]] if len(term.features) == 1 else term.name
            sign = sign_of[name] if len(term.features) == 1 else 0
            bars[term.features[0]] = _Bar(data.weight_label(name), f"({place})", sign)
    others = [term for term in data.terms if term.features[0] not in bars and term.name not in found.held]
    others.sort(key=lambda term: -found.inclusion[term.features[0]])
    for term in others[:_MOST_OTHERS]:
        if found.inclusion[term.features[0]] >= _WORTH_A_BAR or not found.sets:
            bars[term.features[0]] = _Bar(term.label, "", None)

    features = np.array(list(bars))
    marks: list[Mark] = []
    for drawn, style in (*_BY_SIGN.items(), (None, _Style("muted", "on no shortlist"))):
        places = np.flatnonzero([bar.sign == drawn for bar in bars.values()])
        if len(places):
            label = "a category" if drawn == 0 else style.label
            heights = found.inclusion[features[places]]
            marks.append(Bars(places, heights, horizontal=True, colour=style.colour, label=label))
    keys = tuple(data.features[j] for j in features)
    terms = tuple(data.term_names[term] for term in data.term_of[features])
    row = row_of(keys, terms, tuple(bar.label for bar in bars.values()))
    title = (
        "Each feature (and its shortlist's number)" if found.sets else "No shortlist; the likeliest features"
    )
    x = Axis(PROBABILITY, limits=(0, 1))
    plot = row.ranked_plot(title, x, marks, view, lambda i: _feature_hit(found, int(features[i])))
    tagged = Names(row.labels, tags=tuple(bar.shortlist for bar in bars.values()))
    return replace(plot, y=replace(plot.y, names=tagged))


def _errors(results: Results, view: View) -> Plot:
    table = bands_table.build(results)
    found = results[steps.shortlists]
    data = found.data
    starts = [min(each.band.features) for each in statements(found) if each.band]
    table = table.iloc[np.argsort(starts)]  # along the series
    places = np.arange(len(table))
    alone = table["rmse_alone"].to_numpy()
    without = table["rmse_without"].to_numpy()
    marks = [
        Rule(table["rmse_with_all"].iloc[0], dashed=True, colour="muted", label="all features"),
        Points(alone, places, Shape.CIRCLE, 7, colour="green", label="the band alone"),
        Points(without, places, Shape.DIAMOND, 7, colour="orange", label="without it"),
    ]

    def hit(i: int) -> Hit:
        return Hit(f"{table.index[i]}   RMSE {number(alone[i])} alone, {number(without[i])} without it")

    unit = data.recipe.target.model_unit if data.recipe.target else ""
    x = Axis(f"held-out RMSE ({unit})" if unit else "held-out RMSE")
    y = Axis(names=Names(tuple(table.index)))
    return Plot("What each band is worth", x, y, marks, Targets(None, places, hit))


def _builders(found: Shortlists) -> dict[str, Builder]:
    builders: dict[str, Builder] = {}
    spectra = [family for family in found.families if len(family.features) >= LONG_SERIES]
    if len(spectra) == 1:
        x = row_of(tuple(found.data.label(found.features[j]) for j in spectra[0].features)).axis
        builders["Bands"] = partial(_over_the_mean, spectra[0], x)
        builders["Each channel"] = partial(_along_a_spectrum, spectra[0], x)
        drawn = spectra
    else:
        drawn = list(found.families)
        if len(drawn) > 1:
            builders["Bands"] = partial(_along_lengths, drawn)
    if not builders or len(_banded(found, drawn)) < len(statements(found)):
        builders["Each feature"] = _by_feature
    if found.bands:
        builders["What each band is worth"] = _errors
    return builders


def draw(results: Results, view: View) -> Figure:
    found = results.get(steps.shortlists)
    builders = _builders(found) if found else {"Each feature": _by_feature}
    return Figure(attempts(results, view, builders), row_height=0.36, least_height=130)


FIGURE = Entry("shortlists", "Shortlists", draw, (shortlists_table, inclusion_table, bands_table))
