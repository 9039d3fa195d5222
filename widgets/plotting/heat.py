"""Paint a heat map."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from softmode.analysis.arrays import Array
from softmode.analysis.messages import number
from softmode.widgets.plotting.frames import Frame
from softmode.widgets.plotting.spec import Heat, Range
from softmode.widgets.plotting.theme import MIDDLE_TO_BASELINE, Theme

_BLUE_TO_RED = np.array([(16, 62, 122), (72, 148, 200), (247, 247, 247), (222, 104, 72), (128, 14, 32)])
_WHITE_TO_RED = _BLUE_TO_RED[2:]
N_COLOURS = 256
_BELOW_THE_SCALE = 0xFF6B7280  # the grey of its entry in the legend
_ROUNDING = 1e-6

# Cells along a side. More could not be seen.
_MOST_ON_SCREEN = 500
_MOST_ON_PAPER = 2000
_PIXELS_ON_PAPER = 1000  # cells are repeated up to this, so that viewers that smooth images keep them crisp

_MOST_NUMBERED_CELLS = 600  # more take long to draw, and nobody reads them
_WIDEST_NUMBER = "−0.88"
_NUMBER_MARGIN = 3  # pixels
_DARK_FROM = 0.65  # beyond this share of the scale a cell is too dark for black text


@cache
def _colours(diverging: bool) -> Array:
    """As Qt's 0xAARRGGBB."""
    stops = _BLUE_TO_RED if diverging else _WHITE_TO_RED
    places = np.linspace(0, N_COLOURS - 1, len(stops))
    channels = [np.interp(np.arange(N_COLOURS), places, channel).round() for channel in stops.T]
    red, green, blue = np.array(channels, np.uint32)
    return 0xFF000000 + (red << 16) + (green << 8) + blue


def heat_image(levels: Array, lowest: float, repeat: int = 1) -> QImage:
    """Levels from 0 to 1, each as a square of `repeat` pixels a side."""
    indices = np.rint((N_COLOURS - 1) * np.clip(np.nan_to_num(levels), 0, 1)).astype(np.uint8)
    pixels = _colours(diverging=lowest < 0)[indices]
    pixels[levels < -_ROUNDING] = _BELOW_THE_SCALE
    pixels = pixels.repeat(repeat, axis=0).repeat(repeat, axis=1)
    height, width = pixels.shape
    return QImage(pixels.data, width, height, QImage.Format.Format_RGB32).copy()


class _Visible(NamedTuple):
    """The part of a heat map that is in view along one axis."""

    edges: Array  # the places where it starts and ends
    indices: Array  # into the matrix; evenly thinned if they are many


def _visible(indices: Array, span: Range, most: int) -> _Visible:
    first = max(0, math.floor(span[0] + 0.5))
    stop = min(len(indices), math.ceil(span[1] + 0.5))
    n_shown = min(most, max(0, stop - first))
    positions = np.linspace(first, stop - 1, n_shown).round().astype(int)
    return _Visible(np.array([first - 0.5, stop - 0.5]), indices[positions])


def paint_heat(painter: QPainter, mark: Heat, frame: Frame, theme: Theme) -> None:
    most = _MOST_ON_PAPER if theme.on_paper else _MOST_ON_SCREEN
    columns = _visible(mark.columns, frame.x, most)
    rows = _visible(mark.rows, frame.y, most)
    values = mark.matrix[np.ix_(rows.indices, columns.indices)]
    if values.size == 0:
        return
    left, right = frame.across(columns.edges)
    top, bottom = frame.down(rows.edges)
    area = QRectF(left, top, right - left, bottom - top)
    levels = (values - mark.lowest) / (1 - mark.lowest)
    repeat = max(1, _PIXELS_ON_PAPER // max(values.shape)) if theme.on_paper else 1
    painter.drawImage(area, heat_image(levels, mark.lowest, repeat))
    _number_cells(painter, values, max(mark.lowest, 0), area, theme)


def _number_cells(painter: QPainter, values: Array, white: float, area: QRectF, theme: Theme) -> None:
    """Write each value in its cell, if there is room. `white` is the value that has no colour."""
    width = area.width() / values.shape[1]
    height = area.height() / values.shape[0]
    has_room = width >= theme.width_of(_WIDEST_NUMBER) + _NUMBER_MARGIN and height >= theme.line_height
    if not has_room or values.size > _MOST_NUMBERED_CELLS:
        return
    for (row, column), value in np.ndenumerate(values):
        is_dark = abs(value - white) > _DARK_FROM * (1 - white)
        painter.setPen(QColor("white" if is_dark else "black"))
        text = number(round(value, 3 if white else 2))
        left = area.left() + (column + 0.5) * width - theme.width_of(text) / 2
        baseline = area.top() + (row + 0.5) * height + MIDDLE_TO_BASELINE * theme.text_size
        painter.drawText(QPointF(left, baseline), text)
