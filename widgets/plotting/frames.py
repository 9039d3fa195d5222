"""Lay plots out in a grid: their ranges, ticks, headings and data areas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QRectF

from softmode.analysis.arrays import Array
from softmode.widgets.plotting.spec import (
    Axis,
    Band,
    Bars,
    Heat,
    Line,
    Mark,
    Plot,
    Points,
    Range,
    Rule,
    Whiskers,
)
from softmode.widgets.plotting.theme import Theme
from softmode.widgets.plotting.ticks import Ticks, find_ticks

PAD = 6.0
TICK = 3.0
SWATCH = 17.0
Zooms = Mapping[tuple[str, str], Range]  # by a plot's key and "x" or "y"


@dataclass(eq=False)
class Frame:
    plot: Plot
    cell: QRectF
    area: QRectF = field(default_factory=QRectF)
    x: Range = (0, 1)  # the visible range; in log10 on a log axis
    y: Range = (0, 1)
    x_ticks: Ticks = field(default_factory=Ticks)
    y_ticks: Ticks = field(default_factory=Ticks)
    x_labelled: bool = True
    y_labelled: bool = True
    title: list[str] = field(default_factory=list)  # its lines
    legend: list[tuple[Mark, str, float, int]] = field(default_factory=list)  # with its text, offset and line

    @property
    def heat(self) -> Heat | None:
        return next((mark for mark in self.plot.marks if isinstance(mark, Heat)), None)

    @property
    def downward(self) -> bool:
        """Names are read from the top."""
        return self.plot.y.names is not None

    def across(self, places: Array | float) -> Array:
        share = (np.asarray(places) - self.x[0]) / (self.x[1] - self.x[0])
        return self.area.left() + np.clip(share, -20, 20) * self.area.width()

    def down(self, places: Array | float) -> Array:
        share = np.clip((np.asarray(places) - self.y[0]) / (self.y[1] - self.y[0]), -20, 20)
        return self.area.top() + (share if self.downward else 1 - share) * self.area.height()

    def x_pixels(self, values: Array | float) -> Array:
        return self.across(placed(self.plot.x, values))

    def y_pixels(self, values: Array | float) -> Array:
        return self.down(placed(self.plot.y, values))

    def value_at(self, x: float, y: float) -> tuple[float, float]:
        across, down = (x - self.area.left()) / self.area.width(), (y - self.area.top()) / self.area.height()
        x = self.x[0] + across * (self.x[1] - self.x[0])
        y = self.y[0] + (down if self.downward else 1 - down) * (self.y[1] - self.y[0])
        return value_of(self.plot.x, x), value_of(self.plot.y, y)


def placed(axis: Axis, values: Array | float) -> Array:
    """Values as places on the axis; NaN where they have none."""
    places = np.asarray(values, float)
    if axis.log:
        places = np.where(places == 0, axis.zero_at or np.nan, places)
        places = np.log10(np.where(places > 0, places, np.nan))
    elif axis.linear_within:
        places = np.arcsinh(places / axis.linear_within)
    return np.where(np.isfinite(places), places, np.nan)


def value_of(axis: Axis, place: float) -> float:
    """The inverse of `placed`."""
    if axis.linear_within:
        return float(axis.linear_within * np.sinh(place))
    return 10 ** min(place, 99) if axis.log else place


def _extent(mark: Mark, vertical: bool) -> list[Array | float]:
    match mark:
        case Line() | Points():
            return [mark.y if vertical else mark.x]
        case Band():
            return [mark.low, mark.high] if vertical else [mark.x]
        case Whiskers():
            return [mark.at] if mark.horizontal == vertical else [mark.low, mark.high]
        case Bars():
            across = [mark.at - mark.width / 2, mark.at + mark.width / 2]
            return [*across] if mark.horizontal == vertical else [mark.values, 0.0]
        case Rule() if mark.horizontal == vertical:
            return [mark.value]
    return []


def full_range(plot: Plot, vertical: bool) -> Range:
    axis = plot.y if vertical else plot.x
    if axis.limits:
        low, high = placed(axis, np.array(axis.limits))
        return float(low), float(high)
    if axis.names:
        return -0.5, len(axis.names.labels) - 0.5
    values = [part for mark in plot.marks if not mark.guide for part in _extent(mark, vertical)]
    places = np.concatenate(
        [placed(axis, part).ravel() for part in [*values, 0.0 if axis.with_zero else np.nan]]
    )
    places = places[~np.isnan(places)]
    low, high = (float(places.min()), float(places.max())) if len(places) else (0.0, 1.0)
    if high - low <= 1e-9 * max(abs(low), abs(high), axis.log):
        return low - (abs(low) / 2 or 0.5), high + (abs(high) / 2 or 0.5)
    margin = (high - low) * (0.08 if vertical else 0.03)
    return low - margin * (low != 0 or axis.log), high + margin


def arrange(
    plots: Sequence[Plot], columns: Sequence[float], page: QRectF, theme: Theme, zooms: Zooms | None = None
) -> list[Frame]:
    """Plots fill the grid row by row. Data areas line up, and stacked plots share the room of their labels."""
    zooms = zooms or {}
    n = min(len(columns), len(plots))
    frames = [Frame(plot, QRectF()) for plot in plots]
    rows = [frames[start : start + n] for start in range(0, len(frames), n)]
    height = page.height() / len(rows)
    for r, row in enumerate(rows):
        edges = page.left() + page.width() * np.cumsum([0, *columns[: len(row)]]) / sum(columns[: len(row)])
        for c, frame in enumerate(row):
            plot = frame.plot
            frame.cell = QRectF(edges[c], 0, edges[c + 1] - edges[c], height)
            below = rows[r + 1][c].plot if r + 1 < len(rows) and len(rows[r + 1]) == len(row) else None
            frame.x_labelled = not (below and below.x is plot.x and not below.note)
            frame.y_labelled = not (c and row[c - 1].plot.y is plot.y and not row[c - 1].plot.note)
            frame.x = zooms.get((plot.key, "x")) or full_range(plot, False)
            frame.y = zooms.get((plot.key, "y")) or full_range(plot, True)
            _head(frame, theme)

    tops = [PAD + 3 + theme.line_height * max(map(_head_lines, row)) for row in rows]
    bottoms = [PAD + 3 * theme.line_height] * len(rows)
    for _ in range(2):  # each axis's labels take room from the other, and a second pass settles it
        tall = max(20.0, (page.height() - sum(tops) - sum(bottoms)) / len(rows))
        lefts = [[_fit_y(frame, tall, theme, zooms) for frame in row] for row in rows]
        top = page.top()
        for r, row in enumerate(rows):
            for c, frame in enumerate(row):
                column = [other[c] for other in lefts if len(other) == len(row)]
                left = max(margin for margin in column if margin < lefts[r][c] + 4 * theme.text_size)
                right = PAD + (4.2 * theme.text_size if frame.heat else theme.text_size / 2)
                frame.cell.moveTop(top)
                frame.cell.setHeight(tops[r] + tall + bottoms[r])
                wide = max(20.0, frame.cell.width() - left - right)
                frame.area = QRectF(frame.cell.left() + left, top + tops[r], wide, tall)
                if frame.plot.square:
                    _square(frame)
                elif not frame.y_labelled:
                    frame.area.setHeight(row[c - 1].area.height())
            top += row[0].cell.height()
            used, bottoms[r] = bottoms[r], max(_fit_x(frame, height, theme) for frame in row)
        if len(rows) == 1 and abs(used - bottoms[0]) < 0.5:
            break
    for frame in frames:
        if frame.plot.square or not frame.y_labelled:
            _fit_y(frame, frame.area.height(), theme, zooms)
    return frames


def _square(frame: Frame) -> None:
    side = min(frame.area.width(), frame.area.height())
    frame.area = QRectF(frame.area.left() + (frame.area.width() - side) / 2, frame.area.top(), side, side)


def _head(frame: Frame, theme: Theme) -> None:
    """The title, then the legend: on the title's line if it fits there."""
    room = frame.cell.width() - 2 * PAD
    for word in frame.plot.title.split(" "):
        if frame.title and (
            len(frame.title) == 2 or theme.width_of(f"{frame.title[-1]} {word}", True) <= room
        ):
            frame.title[-1] += " " + word
        else:
            frame.title.append(word)
    frame.title = [theme.shorten(line, room, True) for line in frame.title]
    entries = [(mark, theme.shorten(mark.label, room - SWATCH)) for mark in frame.plot.marks if mark.label]
    widths = [SWATCH + theme.width_of(text) + 9 for _, text in entries]
    beside = theme.width_of(frame.title[-1], True) + 14 + sum(widths) <= room + 9
    offset, line = (room + 9 - sum(widths), len(frame.title) - 1) if beside else (0.0, len(frame.title))
    for (mark, text), width in zip(entries, widths, strict=True):
        if offset and offset + width > room + 9.01:
            offset, line = 0.0, line + 1
        frame.legend.append((mark, text, offset, line))
        offset += width


def _head_lines(frame: Frame) -> int:
    return frame.legend[-1][3] + 1 if frame.legend else len(frame.title)


def _fit_y(frame: Frame, height: float, theme: Theme, zooms: Zooms) -> float:
    """Choose the y ticks, and give the left margin that they need."""
    axis = frame.plot.y
    if axis.only_legible and axis.names and (frame.plot.key, "y") not in zooms:
        frame.y = (-0.5, max(1, min(len(axis.names.labels), int(height / theme.line_height))) - 0.5)
    room = (0.5 if axis.only_legible else 0.33) * frame.cell.width()
    frame.y_ticks = find_ticks(axis, frame.y, height, room, theme, vertical=True)
    if not frame.y_labelled or frame.plot.note:
        return PAD + TICK
    return PAD + (theme.line_height + 2) * bool(axis.label) + frame.y_ticks.depth + TICK + 3


def _fit_x(frame: Frame, height: float, theme: Theme) -> float:
    """Choose the x ticks, and give the bottom margin that they need."""
    axis = frame.plot.x
    frame.x_ticks = find_ticks(
        axis, frame.x, frame.area.width(), min(0.3 * height, 9 * theme.text_size), theme, vertical=False
    )
    if axis.names and axis.names is frame.plot.y.names and frame.x_ticks.style == "slanted" and height < 340:
        frame.x_labelled = False  # a small matrix has the same names on its other axis
    if not frame.x_labelled or frame.plot.note:
        return TICK + 1
    return PAD + TICK + 1 + frame.x_ticks.depth + theme.line_height * bool(axis.label)
