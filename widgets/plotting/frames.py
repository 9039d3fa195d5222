"""Lay plots out in a grid: their ranges, ticks, headings and data areas."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from softmode.analysis.arrays import Array
from softmode.widgets.plotting.grid import GridRow, height_for, is_grouped, rows_of
from softmode.widgets.plotting.headings import Heading, lay_out_heading, unsaid
from softmode.widgets.plotting.scales import full_range, place_at, placed, share_of, value_of
from softmode.widgets.plotting.spec import Heat, Plot, Range
from softmode.widgets.plotting.theme import Theme
from softmode.widgets.plotting.tick_room import Ticks
from softmode.widgets.plotting.ticks import find_ticks

# In pixels.
PAD = 6.0  # around a plot
TICK = 3.0
Y_LABEL_GAP = 3.0  # between a tick and its label
X_LABEL_GAP = 1.0
Y_TITLE_GAP = 2.0  # between those labels and the axis's own
_HEADING_GAP = 3.0
_LEAST_SIDE = 20.0  # of a data area
_SETTLED = 0.5  # a smaller change in a margin cannot be seen
_SMALL_MATRIX = 340  # the height of a cell that has no room for slanted names

# In text sizes.
_COLOUR_BAR_ROOM = 4.2
_OVERHANG = 0.5  # of the last label of the x axis
_MOST_ALIGNMENT = 4  # of blank space that a plot accepts, to line up with the others in its column
_DEEPEST_X_LABELS = 9

_LEAST_TITLE_ROOM = 7  # along a y axis, so that a long word is not split
_LEAST_NAMES_HEIGHT = 7  # of a data area on paper, however few its names
_EASY_PITCH = 1.7  # from one name to the next on paper, where they are few
_EASY_SQUARE = 28  # about the most that one column of a journal holds
_MOST_EASY_HEIGHT = 26  # beyond it, names stand as close as they can

_X_LABELS_SHARE = 0.3  # the most of a plot's height that they may take on the screen
_SHARED_X_LABELS_SHARE = 0.45  # where they serve the plots above it too

_FARTHEST = 20  # widths of the data area; Qt is slow or wrong with coordinates that are far beyond it


class Zoomed(NamedTuple):
    """Names one axis of a plot."""

    key: str  # the plot's
    vertical: bool


type Zooms = Mapping[Zoomed, Range]


class Values(NamedTuple):
    x: float
    y: float


@dataclass(eq=False)
class Frame:
    """A plot with its place on the page."""

    plot: Plot
    cell: QRectF  # all the room that it has
    heading: Heading
    x: Range  # the visible places
    y: Range
    x_labelled: bool  # False where a neighbour shows the same labels
    y_labelled: bool
    name_width: float  # the most that the labels of its y axis may take
    area: QRectF = field(default_factory=QRectF)  # of the data
    x_title: str = ""  # the axis's label, on lines
    y_title: str = ""
    x_ticks: Ticks = field(default_factory=Ticks)
    y_ticks: Ticks = field(default_factory=Ticks)

    @property
    def heat(self) -> Heat | None:
        return next((mark for mark in self.plot.marks if isinstance(mark, Heat)), None)

    @property
    def downward(self) -> bool:
        """Names are read from the top."""
        return self.plot.y.names is not None

    def across(self, places: Array | float) -> Array:
        """Places on the x axis, as pixels."""
        share = np.clip(share_of(self.x, places), -_FARTHEST, _FARTHEST)
        return self.area.left() + share * self.area.width()

    def down(self, places: Array | float) -> Array:
        """Places on the y axis, as pixels."""
        share = np.clip(share_of(self.y, places), -_FARTHEST, _FARTHEST)
        from_top = share if self.downward else 1 - share
        return self.area.top() + from_top * self.area.height()

    def x_pixels(self, values: Array | float) -> Array:
        return self.across(placed(self.plot.x, values))

    def y_pixels(self, values: Array | float) -> Array:
        return self.down(placed(self.plot.y, values))

    def value_at(self, x: float, y: float) -> Values:
        """The inverse of `x_pixels` and `y_pixels`."""
        x_share = (x - self.area.left()) / self.area.width()
        from_top = (y - self.area.top()) / self.area.height()
        y_share = from_top if self.downward else 1 - from_top
        return Values(
            value_of(self.plot.x, place_at(self.x, x_share)), value_of(self.plot.y, place_at(self.y, y_share))
        )


def arrange(
    plots: Sequence[Plot],
    columns: Sequence[float],
    page: QRectF,
    theme: Theme,
    zooms: Zooms | None = None,
    heights: Sequence[float] | None = None,
) -> list[Frame]:
    """Data areas line up, and stacked plots share their labels. Each row's are as tall as `heights`, in proportion."""
    return _Grid(rows_of(plots, columns, page.width(), theme), page, theme, zooms or {}).filling(heights)


class Heights(NamedTuple):
    areas: list[float]  # of each row's data areas
    page: float


def natural_heights(
    plots: Sequence[Plot], columns: Sequence[float], width: float, usual: float, theme: Theme
) -> Heights:
    """For a page that may grow. A data area is `usual` high, unless its names or its being square decide."""
    page = QRectF(0, 0, width, usual)
    return _Grid(rows_of(plots, columns, width, theme), page, theme, {}).grown(usual)


class _Grid:
    def __init__(self, rows: Sequence[GridRow], page: QRectF, theme: Theme, zooms: Zooms) -> None:
        self._page = page
        self._theme = theme
        self._zooms = zooms
        self._even_height = page.height() / len(rows)
        self._said: set[object] = set()  # the remarks and the legends' entries so far
        below = [*(row.plots for row in rows[1:]), []]
        self._rows = [self._new_row(row, plots) for row, plots in zip(rows, below, strict=True)]
        # The margins above and below the data areas of each row. The lower start as a guess.
        self._tops = [
            PAD + _HEADING_GAP + theme.line_height * max(frame.heading.n_lines for frame in row)
            for row in self._rows
        ]
        self._bottoms = [PAD + 3 * theme.line_height] * len(self._rows)

    def _new_row(self, row: GridRow, below: Sequence[Plot]) -> list[Frame]:
        plots = row.plots
        edges = self._page.left() + np.cumsum([0, *row.widths])
        frames = []
        for i, plot in enumerate(plots):
            cell = QRectF(edges[i], 0, edges[i + 1] - edges[i], self._even_height)
            x_is_shown_below = len(below) == len(plots) and below[i].x is plot.x and not below[i].note
            y_is_shown_beside = i > 0 and plots[i - 1].y is plot.y and not plots[i - 1].note
            frame = Frame(
                plot=plot,
                cell=cell,
                heading=lay_out_heading(unsaid(plot, self._said), cell.width() - 2 * PAD, self._theme),
                x=self._visible_range(plot, vertical=False),
                y=self._visible_range(plot, vertical=True),
                x_labelled=not x_is_shown_below,
                y_labelled=not y_is_shown_beside,
                name_width=row.name_widths[0 if y_is_shown_beside else i],
            )
            frames.append(frame)
        return frames

    def _visible_range(self, plot: Plot, *, vertical: bool) -> Range:
        return self._zooms.get(Zoomed(plot.key, vertical)) or full_range(plot, vertical=vertical)

    def filling(self, heights: Sequence[float] | None) -> list[Frame]:
        shares = np.array(heights or [1.0] * len(self._rows))
        # The labels of each axis take room from the other axis, and further passes settle that.
        for _ in range(3 if self._theme.on_paper else 2):
            guessed = self._bottoms.copy()
            free_height = self._page.height() - sum(self._tops) - sum(self._bottoms)
            self._place_areas(np.maximum(_LEAST_SIDE, free_height * shares / shares.sum()).tolist())
            if np.abs(np.subtract(guessed, self._bottoms)).max() < _SETTLED:
                break
        frames = [frame for row in self._rows for frame in row]
        for frame in frames:
            if (
                frame.plot.square or frame.plot.y.names or not frame.y_labelled
            ):  # its height may not be its row's
                self._fit_y_ticks(frame, frame.area.height())
        return frames

    def grown(self, usual: float) -> Heights:
        heights = [usual] * len(self._rows)
        for _ in range(2):  # a square's height follows its width, which follows its labels
            self._place_areas(heights)
            heights = [self._wanted_height(row, usual) for row in self._rows]
        self._place_areas(heights)
        return Heights(heights, sum(self._tops) + sum(heights) + sum(self._bottoms))

    def _wanted_height(self, row: Sequence[Frame], usual: float) -> float:
        size = self._theme.text_size
        wanted = []
        for frame in (frame for frame in row if frame.y_labelled):
            needed = self._height_for_names(frame)
            if frame.plot.square:
                left_margin = self._fit_y_ticks(frame, frame.area.height())
                width = frame.cell.width() - left_margin - self._right_margin(frame)
                wanted.append(max(needed, min(width, max(usual, _EASY_SQUARE * size))))
            elif needed and frame.plot.y.names:
                easy = min(_EASY_PITCH * len(frame.plot.y.names.labels), _MOST_EASY_HEIGHT)
                wanted.append(max(needed, easy * size, _LEAST_NAMES_HEIGHT * size) * frame.plot.tallness)
            else:
                wanted.append(usual * frame.plot.tallness)
        return max(wanted)

    def _height_for_names(self, frame: Frame) -> float:
        names = frame.plot.y.names
        if names and frame.plot.square and is_grouped(names):
            return 0.0
        return (names and height_for(names, frame.name_width, self._theme)) or 0.0

    def _place_areas(self, heights: Sequence[float]) -> None:
        """With the bottom margins as they are, which it then brings up to date."""
        left_margins = self._aligned(
            [
                [self._fit_y_ticks(frame, height) for frame in row]
                for row, height in zip(self._rows, heights, strict=True)
            ]
        )
        top = self._page.top()
        for r, row in enumerate(self._rows):
            height = heights[r]
            cell_height = self._tops[r] + height + self._bottoms[r]
            for c, frame in enumerate(row):
                frame.cell.moveTop(top)
                frame.cell.setHeight(cell_height)
                frame.area = self._area(frame, left_margins[r][c], self._tops[r], height)
                if not frame.y_labelled and not frame.plot.square:
                    frame.area.setHeight(row[c - 1].area.height())
            top += cell_height
            self._bottoms[r] = max(self._fit_x_ticks(frame) for frame in row)

    def _aligned(self, needed: list[list[float]]) -> list[list[float]]:
        """Each left margin grows to the largest in its column that is not much larger."""
        slack = _MOST_ALIGNMENT * self._theme.text_size
        aligned = []
        for row in needed:
            columns = zip(*(other for other in needed if len(other) == len(row)), strict=True)
            margins = []
            for own, column in zip(row, columns, strict=True):
                margins.append(max(margin for margin in column if margin < own + slack))
            aligned.append(margins)
        return aligned

    def _right_margin(self, frame: Frame) -> float:
        return PAD + self._theme.text_size * (_COLOUR_BAR_ROOM if frame.heat else _OVERHANG)

    def _area(self, frame: Frame, left_margin: float, top_margin: float, height: float) -> QRectF:
        width = max(_LEAST_SIDE, frame.cell.width() - left_margin - self._right_margin(frame))
        left = frame.cell.left() + left_margin
        top = frame.cell.top() + top_margin
        if not frame.plot.square:
            return QRectF(left, top, width, height)
        side = min(width, height)
        needed = self._height_for_names(frame)  # which matter more than its being square
        return QRectF(left + (width - side) / 2, top, side, min(height, max(side, needed)))

    def _fit_y_ticks(self, frame: Frame, height: float) -> float:
        """Choose the y ticks, and give the left margin that they need."""
        axis = frame.plot.y
        theme = self._theme
        is_zoomed = Zoomed(frame.plot.key, vertical=True) in self._zooms
        if axis.only_legible and axis.names and not is_zoomed:
            n_legible = len(axis.names.labels)
            if n_legible * theme.smallest.line_pitch > height:
                n_legible = int(height / theme.line_pitch)
            frame.y = (-0.5, max(1, n_legible) - 0.5)
        frame.y_ticks = find_ticks(
            axis, frame.y, height, frame.name_width, theme, vertical=True, is_square=frame.plot.square
        )
        frame.y_title = theme.fitted(
            axis.label or frame.y_ticks.remark, max(round(height), _LEAST_TITLE_ROOM * theme.text_size)
        )
        margin = PAD + TICK
        if frame.y_labelled and not frame.plot.note:
            margin += Y_LABEL_GAP + frame.y_ticks.depth
            if frame.y_title:
                margin += Y_TITLE_GAP + theme.block_height(frame.y_title)
        return margin

    def _fit_x_ticks(self, frame: Frame) -> float:
        """Choose the x ticks, and give the bottom margin that they need."""
        axis = frame.plot.x
        theme = self._theme
        is_shared = sum(other.plot.x is axis for row in self._rows for other in row) > 1
        share = _SHARED_X_LABELS_SHARE if is_shared else _X_LABELS_SHARE
        depth = min(share * self._even_height, _DEEPEST_X_LABELS * theme.text_size)
        if theme.on_paper:
            depth = math.inf
        frame.x_ticks = find_ticks(axis, frame.x, frame.area.width(), depth, theme, vertical=False)
        frame.x_title = theme.fitted(axis.label or frame.x_ticks.remark, round(frame.cell.width() - 2 * PAD))
        is_matrix = axis.names is not None and axis.names is frame.plot.y.names
        is_small = self._even_height < _SMALL_MATRIX and not theme.on_paper
        if is_matrix and frame.x_ticks.are_slanted and is_small:
            frame.x_labelled = False  # the same names can be read on its other axis
        margin = TICK + X_LABEL_GAP
        if frame.x_labelled and not frame.plot.note:
            margin += PAD + frame.x_ticks.depth
            if frame.x_title:
                margin += theme.block_height(frame.x_title)
        return margin
