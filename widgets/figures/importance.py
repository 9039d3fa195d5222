"""INEF beside NEF, the groups' shares, and how a term's gain changes as the coalition grows."""

from collections.abc import Callable, Sequence

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.importance.shares import Importance
from softmode.analysis.messages import count, number, plus_minus
from softmode.analysis.pipeline.results import Results
from softmode.widgets.figures.common import DENSE, ZERO, attempt, row_of
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import (
    Axis,
    Bars,
    Captions,
    Figure,
    Hit,
    Line,
    Mark,
    Names,
    Plot,
    Points,
    Rule,
    Targets,
    Whiskers,
)

SORTED_UP_TO = 15


def _unit(importance: Importance, view: View) -> tuple[float, str]:
    return (100 / (importance.game.total or 1), "% of R²") if view.percent else (1.0, "share of R²")


def is_sorted(n_terms: int, view: View) -> bool:
    return n_terms <= SORTED_UP_TO if view.by_size is None else view.by_size


def ranked_bars(
    title: str, labels: Sequence[str], x: Axis, marks: Sequence[Mark], view: View, hit: Callable[[int], Hit]
) -> Plot:
    """Horizontal bars, as many as can be named; the rest are a drag away."""
    y = Axis(names=Names(tuple(labels)), only_legible=True)
    stripes = row_of(tuple(labels)).highlight(view, horizontal=True, by_index=True)
    return Plot(
        title, x, y, [*stripes, Rule(0, colour="faint"), *marks], Targets(None, np.arange(len(labels)), hit)
    )


def gain_plot(results: Results, view: View) -> Plot:
    importance = results["importance"]
    names = {name.partition("=")[0] for name in view.selected} | set(view.selected)
    term = next(
        (t for t, name in enumerate(importance.terms) if name in names), int(importance.shares.argmax())
    )
    factor, _ = _unit(importance, view)
    gains, sizes = factor * importance.gain_by_size[term], np.arange(len(importance.terms))
    marks = [
        ZERO,
        Rule(factor * importance.shares[term], True, dashed=True, colour="muted", label="INEF"),
        Line(sizes, gains),
    ]
    marks += [Points(sizes, gains)] * (len(sizes) <= 30)
    targets = Targets(
        sizes, None, lambda k: Hit(f"joining {count(k, 'other')}   mean gain {number(gains[k])}")
    )
    x, y = (
        Axis("features already in the model", whole=True),
        Axis("mean gain" + ", %" * view.percent, with_zero=True),
    )
    return Plot(f"Gain from {importance.terms[term]}", x, y, marks, targets)


def draw(results: Results, view: View) -> Figure:
    def arranged(title: str, values: Array, errors: Array, with_nef: bool, name: str) -> Plot:
        importance, intervals = (
            results["importance"],
            results.get("inef_intervals") if name == "INEF" else None,
        )
        factor, unit = _unit(importance, view)
        ranked = is_sorted(len(values), view)
        order = np.argsort(-values, kind="stable") if ranked else results.terms_in_order(importance.terms)
        row = row_of(tuple(importance.terms[t] for t in order))
        places, pitch = (np.arange(len(order)), 1.0) if ranked else (row.places, row.pitch)
        shares, errors, nef = factor * values[order], factor * errors[order], factor * importance.nef[order]
        shift = 0.21 * pitch * with_nef
        marks: list[Mark] = [
            Bars(
                places - shift,
                shares,
                0.42 * pitch if with_nef else 0.8 * pitch,
                ranked,
                label=name * with_nef,
            )
        ]
        if with_nef:
            marks.append(Bars(places + shift, nef, 0.42 * pitch, ranked, colour="orange", label="NEF"))
        if intervals:
            low, high = factor * intervals.low[order], factor * intervals.high[order]
            marks.append(Whiskers(places - shift, low, high, ranked, colour="ink", label="95% interval"))
        elif errors.any() and len(order) <= DENSE:
            marks.append(
                Whiskers(places - shift, shares - 2 * errors, shares + 2 * errors, ranked, colour="ink")
            )

        def describe(i: int) -> str:
            t = order[i]
            text = f"{name} {plus_minus(shares[i], errors[i]) if errors[i] else number(shares[i])}   NEF {number(nef[i])}"
            text += f"   usefulness {number(factor * importance.usefulness[t])}"
            if intervals:
                text += f"   rank {intervals.best_rank[t]}–{intervals.worst_rank[t]}"
                for other in set(view.selected[:1]) & set(importance.terms) - {importance.terms[t]}:
                    differs = intervals.differs(t)[importance.terms.index(other)]
                    text += f"   {'differs' if differs else 'cannot be told'} from {other}"
            return text

        if ranked:
            return ranked_bars(
                title,
                row.labels,
                Axis(unit),
                marks,
                view,
                lambda i: Hit(f"{row.labels[i]}   {describe(i)}", {"selected": (row.labels[i],)}),
            )
        if not with_nef:
            top = np.argsort(-shares)
            marks += [Captions(places[top], shares[top], [row.labels[i] for i in top[:4]], colour="ink")]
            marks += [Rule(1.12 * shares.max(), True, opacity=0)]  # room for the captions
        return row.plot(title, Axis(unit), marks, view, describe)

    def dwarfed() -> bool:
        """Whether the NEFs are so large that INEF would vanish beside them."""
        importance = results.get("importance")
        return bool(importance and np.nan_to_num(np.abs(importance.nef)).max() > 4 * importance.shares.max())

    def shares() -> Plot:
        importance = results["importance"]
        how = (
            "exact"
            if importance.is_exact
            else f"sampled to ±{number(float(np.linalg.norm(importance.errors)), 1)}"
        )
        how += ", refining" * ("importance" in results.unfinished)
        game = f", ridge game at α = {number(importance.game.alpha)}" * bool(importance.game.alpha)
        beyond = f" beyond the controls' {number(importance.baseline)}" * bool(len(importance.game.controls))
        title = f"INEF of R² = {number(importance.game.total)}{beyond}: {how}{game}"
        return arranged(title, importance.shares, importance.errors, not dwarfed(), "INEF")

    def net_effects() -> Plot:
        importance = results["importance"]
        factor, unit = _unit(importance, view)
        order = results.terms_in_order(importance.terms)
        row, nef = row_of(tuple(importance.terms[t] for t in order)), factor * importance.nef[order]
        marks = [Bars(row.places, nef, 0.8 * row.pitch, colour="orange")]
        return row.plot("NEF, on its own scale", Axis(unit), marks, view, lambda i: f"NEF {number(nef[i])}")

    def of_groups() -> Plot:
        groups, (factor, unit) = results["group_shares"], _unit(results["importance"], view)
        order = np.argsort(-groups.shares, kind="stable")

        def hit(i: int) -> Hit:
            members = tuple(
                name for name, g in zip(groups.terms, groups.group_of, strict=True) if g == order[i]
            )
            return Hit(
                f"{groups.groups[order[i]]}   {number(factor * groups.shares[order[i]])}",
                {"selected": members},
            )

        marks = [Bars(np.arange(len(order)), factor * groups.shares[order], horizontal=True, colour="green")]
        title = f"Groups as players: {'sampled' if groups.errors.any() else 'exact'}"
        return ranked_bars(title, [groups.groups[g] for g in order], Axis(unit), marks, view, hit)

    def owen() -> Plot:
        groups = results["group_shares"]
        title = f"Owen values within the groups: {'sampled' if groups.owen_errors.any() else 'exact'}"
        return arranged(title, groups.owen, groups.owen_errors, False, "Owen value")

    plots = [attempt("INEF", shares), *([attempt("NEF", net_effects)] if dwarfed() else [])]
    if results.settings.groups:
        plots = [attempt("Groups", of_groups), attempt("Owen values", owen), *plots]
    gain = attempt("Gain by coalition size", lambda: gain_plot(results, view))
    plots.insert(1 if len(view.selected) == 1 else len(plots), gain)
    return Figure(plots, row_height=0.3)
