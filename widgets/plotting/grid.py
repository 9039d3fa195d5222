"""Which plots share a row, which are turned so that their names run down the side, and how tall they must be."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from string import ascii_uppercase
from typing import NamedTuple

from softmode.widgets.plotting.headings import lay_out_heading
from softmode.widgets.plotting.name_ticks import has_groups, level_ticks, lines_between
from softmode.widgets.plotting.spec import (
    Axis,
    Backdrop,
    Bars,
    Heat,
    Line,
    Mark,
    Names,
    Plot,
    PointLabels,
    Points,
    Rule,
    Shape,
    Span,
    Whiskers,
)
from softmode.widgets.plotting.theme import Theme, count_lines
from softmode.widgets.plotting.tick_room import GAP, Room

MOST_NAMES = 64  # down the side of a plot; more would not fit a page
# The most of a row's width that the names down its side may take.
_LONE_NAMES_SHARE = 0.55
_NAMES_SHARE = 0.47  # beside a heat map, or where several plots share them
_LEAST_NAMES_SHARE = 0.3  # where that lets one more plot share them
_LONGEST_IN_TURNED = (
    7  # characters of a point's name; longer ones would cover the data, and go into the legend
)
_FIRST_OF_SHARED = 0.55  # about the share of a row that a plot has, with the names, beside another
_USUAL_HEADING_LINES = 2  # that the most height of a data area allows for
_LEAST_PITCH = 1.06  # lines from one name to the next, so that rounding never costs a name its room

# In text sizes.
_SIDE_MARGINS = 6.5  # of a plot with numbers on its y axis
_BESIDE_NAMES = 1.5  # the margin and the ticks
_LEAST_TURNED_WIDTH = 7.5  # of a plot beside others with the same names
_LEAST_LEGEND_WIDTH = 12  # of one with a legend of its own
_LEAST_KEYED_WIDTH = 20  # of one whose legend lists long names
_GROUP_HEIGHT = 4.0  # room for a group's markers
_FAMILY_HEIGHT = 5.8  # room for five of its numbers
_BETWEEN_BLOCKS = 0.4  # more space between names of several lines


class GridRow(NamedTuple):
    plots: Sequence[Plot]
    widths: Sequence[float]  # in pixels
    name_widths: Sequence[float]  # the most that each plot's y labels may take


def rows_of(plots: Sequence[Plot], columns: Sequence[float], width: float, theme: Theme) -> list[GridRow]:
    """Plots fill the columns row by row. Turned plots with the same names stand side by side, and share them."""
    rows = []
    waiting: list[Plot] = []
    for _, group in groupby(plots, key=lambda plot: plot.y if plot.is_turned else plot):
        run = list(group)
        if len(run) == 1 and not run[0].is_wide:
            waiting += run
            continue
        rows += _in_columns(waiting, columns, width)
        waiting = []
        names = run[0].y.names
        rows += (
            _side_by_side(run, names, width, theme)
            if names and len(run) > 1
            else _in_columns(run, (1,), width)
        )
    return rows + _in_columns(waiting, columns, width)


def _in_columns(plots: Sequence[Plot], columns: Sequence[float], width: float) -> list[GridRow]:
    rows = []
    for start in range(0, len(plots), len(columns)):
        row = plots[start : start + len(columns)]
        shares = columns[: len(row)]
        widths = [width * share / sum(shares) for share in shares]
        name_widths = [_names_share(plot) * each for plot, each in zip(row, widths, strict=True)]
        rows.append(GridRow(row, widths, name_widths))
    return rows


def _names_share(plot: Plot) -> float:
    return _NAMES_SHARE if any(isinstance(mark, Heat) for mark in plot.marks) else _LONE_NAMES_SHARE


def _least_width(plots: Sequence[Plot]) -> float:
    """Of each of these on paper, in text sizes. The first has the room above the names for its legend."""
    if any(isinstance(mark, PointLabels) and mark.label for plot in plots for mark in plot.marks):
        return _LEAST_KEYED_WIDTH
    in_first = {"", *(mark.label for mark in plots[0].marks)}
    has_legend = any(mark.label not in in_first for plot in plots for mark in plot.marks)
    return _LEAST_LEGEND_WIDTH if has_legend else _LEAST_TURNED_WIDTH


def _side_by_side(plots: Sequence[Plot], names: Names, width: float, theme: Theme) -> list[GridRow]:
    least_width = theme.text_size * (_least_width(plots) if theme.on_paper else _LEAST_TURNED_WIDTH)
    beside_names = _BESIDE_NAMES * theme.text_size
    name_width = _NAMES_SHARE * width
    left_by_all = math.floor(width - beside_names - len(plots) * least_width)
    if theme.on_paper and left_by_all >= _LEAST_NAMES_SHARE * width:  # more lines, but the names stand once
        name_width = min(name_width, left_by_all)
    margin = min(name_width, _widest_label(names, theme)) + beside_names
    per_row = max(1, int((width - margin) / least_width))
    rows = []
    for start in range(0, len(plots), per_row):
        row = plots[start : start + per_row]
        widths = [(width - margin) / len(row)] * len(row)
        widths[0] += margin
        rows.append(GridRow(row, widths, [name_width] * len(row)))
    return rows


def is_grouped(names: Names) -> bool:
    """Whether a figure labels their groups, and does not grow to name each."""
    return names.go_by_group and has_groups(names)


def _widest_label(names: Names, theme: Theme) -> float:
    texts = [run[0] for run in names.runs] if is_grouped(names) else names.labels[:MOST_NAMES]
    return max(map(theme.width_of, texts)) + _tags_width(names, theme)


def _tags_width(names: Names, theme: Theme) -> float:
    return max(map(theme.width_of, names.tags)) + GAP if names.tags else 0.0


def height_for(names: Names, width: float, theme: Theme) -> float | None:
    """Of a data area, for all these names, or their groups, to stand whole down its side. None if none would do."""
    if names.are_numbers:
        return None
    if is_grouped(names):
        each = _FAMILY_HEIGHT if names.families else _GROUP_HEIGHT
        return min(each * len(names.runs), MOST_NAMES) * theme.text_size
    if len(names.labels) > MOST_NAMES:
        return None
    n_lines = lines_between([theme.wrap(label, width - _tags_width(names, theme)) for label in names.labels])
    pitch = _LEAST_PITCH * n_lines * theme.line_pitch
    if n_lines > 1:
        pitch += _BETWEEN_BLOCKS * theme.text_size
    return pitch * len(names.labels)


def turned_to_fit(
    plots: Sequence[Plot], columns: Sequence[float], width: float, most_height: float, theme: Theme
) -> list[Plot]:
    """Names that cannot stand upright under a plot go down its side, if a data area that tall is to be had."""
    if theme.on_paper:
        plots = [_numbered(plot) for plot in plots]
    votes: dict[Axis, list[bool]] = defaultdict(list)
    for row in rows_of(plots, columns, width, theme):
        for plot, cell_width in zip(row.plots, row.widths, strict=True):
            is_shared = sum(other.x is plot.x for other in plots) > 1
            votes[plot.x].append(_should_turn(plot, cell_width, most_height, theme, is_shared=is_shared))
    # Plots with the same names turn together. A page can grow for that, but on the screen each must have room.
    carried = any if theme.on_paper else all
    crowded = {axis for axis, cast in votes.items() if carried(cast)}
    return [_turned(plot) if plot.x in crowded and _can_turn(plot) else plot for plot in plots]


def _numbered(plot: Plot) -> Plot:
    """Where no page could hold the names, and a few of them would be misread, the axis counts the features."""
    names = plot.x.names
    if names is None or names.are_numbers or is_grouped(names) or not _can_turn(plot):
        return plot
    return replace(plot, x=_counting_axis(len(names.labels))) if len(names.labels) > MOST_NAMES else plot


@lru_cache(maxsize=4)
def _counting_axis(n_names: int) -> Axis:
    return Axis("position in the list", names=Names(tuple(map(str, range(1, n_names + 1))), are_numbers=True))


def _can_turn(plot: Plot) -> bool:
    return plot.y.names is None and not any(isinstance(mark, Heat | Backdrop) for mark in plot.marks)


def _should_turn(plot: Plot, width: float, most_height: float, theme: Theme, *, is_shared: bool) -> bool:
    names = plot.x.names
    if names is None or names.are_numbers or not _can_turn(plot):
        return False
    if theme.on_paper and is_shared and not names.go_by_group:  # side by side, they take far less of the page
        return True
    length = max(1.0, width - _SIDE_MARGINS * theme.text_size)
    level = level_ticks(names, Room((-0.5, len(names.labels) - 0.5), length, 0, theme, vertical=False))
    if theme.on_paper and level and not names.go_by_group:  # or "blood_pressure" would be broken in two
        return any(count_lines(tick.text) > 1 for tick in level.labels)
    if level:
        return False
    if theme.on_paper:
        return True
    if is_grouped(names):
        return len(names.runs) * _GROUP_HEIGHT * theme.text_size <= most_height
    heading = lay_out_heading(plot, width * (_FIRST_OF_SHARED if is_shared else 1), theme)
    further_lines = max(0, heading.n_lines - _USUAL_HEADING_LINES)
    return len(names.labels) * theme.smallest.line_pitch <= most_height - further_lines * theme.line_height


def _turned(plot: Plot) -> Plot:
    targets = plot.targets and replace(plot.targets, x=plot.targets.y, y=plot.targets.x)
    marks = list(plot.marks)
    names = plot.x.names
    if names and (len(names.families) > 1 or not names.go_by_group):  # the axis names each point
        marks = [mark for mark in marks if not isinstance(mark, PointLabels)]
    marks = list(map(_turned_mark, marks))
    return replace(
        plot, x=plot.y, y=plot.x, marks=marks, targets=targets, is_turned=True, is_wide=False, tallness=1.0
    )


def _turned_mark(mark: Mark) -> Mark:
    match mark:
        case Points(shape=Shape.DASH):
            return replace(mark, x=mark.y, y=mark.x, shape=Shape.STROKE)
        case PointLabels() if max(map(len, mark.texts.values()), default=0) > _LONGEST_IN_TURNED:
            letters = dict(zip(mark.texts, ascii_uppercase, strict=False))
            key = "; ".join(f"{letter}:\N{NO-BREAK SPACE}{mark.texts[i]}" for i, letter in letters.items())
            return replace(mark, x=mark.y, y=mark.x, texts=letters, label=key)
        case Line() | Points() | PointLabels():
            return replace(mark, x=mark.y, y=mark.x)
        case Whiskers() | Bars() | Rule() | Span():
            return replace(mark, horizontal=not mark.horizontal)
    raise TypeError(f"A plot along names cannot hold {type(mark).__name__}.")
