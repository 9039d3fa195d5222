"""INEF beside NEF, and the groups' shares."""

from dataclasses import dataclass

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.importance.intervals import ShareIntervals
from softmode.analysis.importance.shares import Importance
from softmode.analysis.messages import number, plus_minus
from softmode.analysis.pipeline.analyses.importance import (
    gain_by_size_table,
    group_shares,
    importance,
    importance_table,
    inef_intervals,
)
from softmode.analysis.pipeline.results import Results
from softmode.analysis.settings.importance import GroupBy
from softmode.widgets.figures.along_alpha import ridge_at
from softmode.widgets.figures.along_features import (
    term_row,
)
from softmode.widgets.figures.entry import Builder, Entry, attempts, has_target
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import (
    Axis,
    Bars,
    Figure,
    Hit,
    Mark,
    Plot,
    Whiskers,
)

_NEF = "net effect (NEF)"
_NEF_APART = 4  # times the largest INEF: beside a larger NEF the INEFs would vanish, so it gets its own plot
_N_NAMED = 3  # of the largest bars, where they are not sorted


@dataclass(frozen=True, eq=False)
class _Shares:
    """What a plot of bars shows, by term."""

    name: str
    values: Array
    errors: Array
    rank_by: Array
    colour: str = "accent"
    with_nef: bool = False
    intervals: ShareIntervals | None = None


def share_factor(found: Importance, view: View) -> float:
    return 100 / (found.game.total or 1) if view.percent else 1.0


def _share_axis(view: View) -> Axis:
    return Axis("% of R²" if view.percent else "share of R²", with_zero=True)


def _describe(found: Importance, shares: _Shares, view: View, term: int) -> str:
    factor = share_factor(found, view)
    value = factor * shares.values[term]
    error = factor * shares.errors[term]
    parts = [
        f"{shares.name} {plus_minus(value, error) if error else number(value)}",
        f"NEF {number(factor * found.nef[term])}",
        f"usefulness {number(factor * found.usefulness[term])}",
    ]
    if intervals := shares.intervals:
        parts.append(f"rank {intervals.best_rank[term]}–{intervals.worst_rank[term]}")
        other = view.selected[0] if view.selected else None
        if other in found.terms and other != found.terms[term]:
            differs = intervals.differs(term)[found.terms.index(other)]
            parts.append(f"{'differs' if differs else 'cannot be told'} from {other}")
    return "   ".join(parts)


def _is_sorted(results: Results, view: View) -> bool:
    """Families and spectra have a shape in their own order."""
    if view.by_size is not None:
        return view.by_size
    terms = results[importance].terms
    return not term_row(results, [terms[term] for term in results.terms_in_order(terms)]).is_ordered


def _bars(results: Results, view: View, title: str, shares: _Shares) -> Plot:
    """Sorted and horizontal; or upright, in the order of the features."""
    found = results[importance]
    factor = share_factor(found, view)
    is_sorted = _is_sorted(results, view)
    order = np.argsort(-shares.rank_by, kind="stable") if is_sorted else results.terms_in_order(found.terms)
    row = term_row(results, [found.terms[term] for term in order])
    places = np.arange(len(order)) if is_sorted else row.places
    pitch = 1.0 if is_sorted else row.pitch
    values = factor * shares.values[order]

    marks: list[Mark] = []
    is_curve = row.is_dense and row.is_ordered and not is_sorted
    if is_curve and shares.with_nef:
        marks += row.curve(factor * found.nef[order], "orange", _NEF)
        marks.append(row.line(values, shares.colour, 1.6, shares.name))
    elif is_curve:
        marks.append(row.line(values, shares.colour, 1.4))
    elif shares.with_nef:
        width = 0.42 * pitch
        nef_places = places + width / 2
        places = places - width / 2
        marks.append(Bars(places, values, width, is_sorted, label=shares.name))
        marks.append(
            Bars(
                nef_places,
                factor * found.nef[order],
                width,
                is_sorted,
                colour="orange",
                label=_NEF,
            )
        )
    else:
        marks.append(Bars(places, values, 0.8 * pitch, is_sorted, colour=shares.colour))
    if intervals := shares.intervals:
        low = factor * intervals.low[order]
        high = factor * intervals.high[order]
        marks.append(Whiskers(places, low, high, is_sorted, colour="ink", label="95% interval"))
    elif shares.errors.any() and not row.is_dense:
        reach = 2 * factor * shares.errors[order]
        marks.append(
            Whiskers(
                places, values - reach, values + reach, is_sorted, colour="ink", label="± 2 SE of sampling"
            )
        )

    def describe(i: int) -> str:
        return _describe(found, shares, view, order[i])

    if is_sorted:
        return row.ranked_plot(title, _share_axis(view), marks, view, lambda i: row.hit(i, describe(i)))
    if is_curve or not shares.with_nef:
        marks += row.pointed_out(values, row.peaks(values, _N_NAMED))
    return row.plot(title, _share_axis(view), marks, view, describe)


def _nef_is_apart(found: Importance | None) -> bool:
    return found is not None and bool(
        np.nan_to_num(np.abs(found.nef)).max() > _NEF_APART * found.shares.max()
    )


def _inef(results: Results, view: View) -> Plot:
    found = results[importance]
    title = f"Fair share (INEF) of R² = {number(found.game.total)}"
    if len(found.game.controls):
        title += f" beyond the controls' {number(found.baseline)}"
    if not found.is_exact:
        title += ", sampled"
    if importance in results.unfinished:
        title += ", refining"
    if found.game.alpha:
        title += f", of the fit with {ridge_at(found.game.alpha)}"
    shares = _Shares(
        "INEF",
        found.shares,
        found.errors,
        rank_by=found.shares,
        with_nef=bool(np.isfinite(found.nef).any()) and not _nef_is_apart(found),
        intervals=results.get(inef_intervals),
    )
    return _bars(results, view, title, shares)


def _net_effects(results: Results, view: View) -> Plot:
    found = results[importance]
    shares = _Shares("NEF", found.nef, np.zeros(len(found.nef)), rank_by=found.shares, colour="orange")
    return _bars(results, view, "Net effect (NEF), on its own scale", shares)


def _if_sampled(errors: Array) -> str:
    return ", sampled" if errors.any() else ""


def _groups(results: Results, view: View) -> Plot:
    groups = results[group_shares]
    order = np.argsort(-groups.shares, kind="stable")
    if results.settings.groups is GroupBy.BANDS:
        order = np.arange(len(groups.shares))
    row = term_row(results, [groups.groups[group] for group in order])
    values = share_factor(results[importance], view) * groups.shares[order]

    def hit(i: int) -> Hit:
        members = tuple(groups.terms[term] for term in np.flatnonzero(groups.group_of == order[i]))
        return Hit(f"{row.labels[i]}   {number(values[i])}", {View.selected: members})

    marks = [Bars(np.arange(len(order)), values, horizontal=True, colour="green")]
    title = "Fair share of each group" + _if_sampled(groups.errors)
    return row.ranked_plot(title, _share_axis(view), marks, view, hit)


def _owen(results: Results, view: View) -> Plot:
    groups = results[group_shares]
    title = "Shares within the groups (Owen values)" + _if_sampled(groups.owen_errors)
    return _bars(results, view, title, _Shares("Owen value", groups.owen, groups.owen_errors, groups.owen))


def draw(results: Results, view: View) -> Figure:
    builders: list[tuple[str, Builder]] = []
    if results.settings.groups:
        builders += [("Groups", _groups), ("Owen values", _owen)]
    builders.append(("INEF", _inef))
    if _nef_is_apart(results.get(importance)):
        builders.append(("NEF", _net_effects))
    return Figure(attempts(results, view, dict(builders)), row_height=0.28, least_height=150)


FIGURE = Entry(
    "importance", "Importance (INEF)", draw, (importance_table, gain_by_size_table), applies=has_target
)
