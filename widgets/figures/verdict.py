"""The weights and the groups' joint effects that the verdict rests on."""

import numpy as np

from softmode.analysis.messages import Unavailable
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.verdict import (
    checks_table,
    group_verdict_table,
    term_verdict_table,
    verdict_table,
)
from softmode.analysis.pipeline.results import Results
from softmode.analysis.verdict.groups import GroupVerdict
from softmode.analysis.verdict.rules import INTERVAL_ERRORS
from softmode.widgets.figures.along_features import (
    WEIGHT,
    feature_row,
    of_logarithm,
    row_of,
)
from softmode.widgets.figures.entry import Entry, attempts, has_ols
from softmode.widgets.figures.status_markers import interpretable, status_points
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import (
    Axis,
    Figure,
    Hit,
    Plot,
    Whiskers,
)

_LONGEST_GROUP_NAME = 16  # characters


def _features(results: Results, view: View) -> Plot:
    verdict = results[steps.verdict]
    if np.isnan(verdict.errors).all():
        raise Unavailable(verdict.obstacle or verdict.reasons[0])
    row = feature_row(results)
    order = results.order
    weights = verdict.weights[order]
    statuses = [verdict.statuses[j] for j in order]
    bars = row.errors(weights, INTERVAL_ERRORS * verdict.errors[order], "muted")
    marks = [
        bars,
        *status_points(row.places, weights, statuses, row.marker_size, bars),
        *row.pointed_out(weights, interpretable(weights, statuses)),
    ]
    title = f"OLS weights ± {INTERVAL_ERRORS} SE{of_logarithm(results)}"
    if verdict.after_selection:
        title += ", on rows held back"
    y = Axis(WEIGHT, with_zero=True)
    return row.plot(title, y, marks, view, lambda i: verdict.reasons[order[i]])


def _label(results: Results, group: GroupVerdict) -> str:
    """A name that would list some members and count the rest gives the first, and the group's size."""
    first = results.data.label(group.features[0])
    if len(group.features) > 2 and len(group.name) > _LONGEST_GROUP_NAME and first in group.name:
        return f"group of {len(group.features)} with {first}"
    if len(group.features) == 2 and first not in group.name:  # their shared words alone may say little
        return f"{first} & {results.data.label(group.features[1])}"
    return group.name


def _groups(results: Results, view: View) -> Plot:
    judged = [group for group in results[steps.verdict].groups if not np.isnan(group.std)]
    if not judged:
        raise Unavailable("There is no group of correlated features to judge.")
    place_of = {key: i for i, key in enumerate(feature_row(results).keys)}
    judged.sort(key=lambda group: min(place_of.get(name, 0) for name in group.features))
    row = row_of(
        tuple(group.name for group in judged), labels=tuple(_label(results, group) for group in judged)
    )
    places = np.arange(len(judged))
    effects = np.array([group.effect for group in judged])
    reach = INTERVAL_ERRORS * np.array([group.std for group in judged])
    bars = Whiskers(places, effects - reach, effects + reach, horizontal=True, colour="muted")
    marks = [bars, *status_points(effects, places, [group.status for group in judged], 6.5, bars)]

    def hit(i: int) -> Hit:
        return Hit(f"{judged[i].name}   {judged[i].reason}", {View.selected: judged[i].features})

    return row.ranked_plot(
        f"Joint effects of groups ± {INTERVAL_ERRORS} SE", Axis("standardised joint effect"), marks, view, hit
    )


def draw(results: Results, view: View) -> Figure:
    plots = attempts(results, view, {"Weights": _features, "Groups": _groups})
    return Figure(plots, row_height=0.32, least_height=170)


FIGURE = Entry(
    "verdict",
    "Verdict",
    draw,
    (verdict_table, group_verdict_table, term_verdict_table, checks_table),
    applies=has_ols,
)
