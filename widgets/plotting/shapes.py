"""Draw many lines, rectangles or markers at once, from arrays of pixels. NaN leaves one out."""

import math
from functools import cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QTransform
from shiboken6 import Shiboken

from softmode.analysis.arrays import Array
from softmode.widgets.plotting.spec import Points, Shape
from softmode.widgets.plotting.theme import Theme

type Pixels = Array | float

_DASHES = [4, 3]  # a dash and a gap, in line widths
_ARM = 0.1  # half the thickness of the arms of a cross, in marker sizes
_STAR_WAIST = (3 - math.sqrt(5)) / 2  # the inner radius of a regular five-pointed star, if the outer is 1


def pen(colour: QColor, width: float, dashed: bool = False) -> QPen:
    stroke = QPen(colour, width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    if dashed:
        stroke.setDashPattern(_DASHES)
    return stroke


def _packed(*columns: Pixels) -> Array:
    """Four doubles for each item, which is how Qt lays out both a QLineF and a QRectF.

    Qt can read such an array in place. Making a Python object of each item would take longer than drawing it.
    """
    items = np.stack(np.broadcast_arrays(*columns), axis=-1).reshape(-1, 4)
    return np.ascontiguousarray(items[~np.isnan(items).any(axis=1)], np.float64)


def draw_segments(painter: QPainter, x1: Pixels, y1: Pixels, x2: Pixels, y2: Pixels) -> None:
    lines = _packed(x1, y1, x2, y2)
    if len(lines):
        first = Shiboken.wrapInstance(lines.ctypes.data, QLineF)
        assert isinstance(first, QLineF)
        painter.drawLines(first, len(lines))


def draw_rectangles(painter: QPainter, x1: Pixels, y1: Pixels, x2: Pixels, y2: Pixels) -> None:
    """Each from two opposite corners."""
    rectangles = _packed(np.minimum(x1, x2), np.minimum(y1, y2), np.abs(x2 - x1), np.abs(y2 - y1))
    if len(rectangles):
        first = Shiboken.wrapInstance(rectangles.ctypes.data, QRectF)
        assert isinstance(first, QRectF)
        painter.drawRects(first, len(rectangles))


def paint_points(painter: QPainter, mark: Points, x: Array, y: Array, theme: Theme) -> None:
    """In the style of `mark`, at these pixels."""
    colour = theme.colour(mark.colour, mark.opacity)
    size = mark.size * theme.scale
    is_placed = ~np.isnan(x + y)
    if not is_placed.any():
        return
    x = x[is_placed]
    y = y[is_placed]
    if mark.shape is Shape.CIRCLE and not mark.hollow:  # the tip of a round pen, for all points in one call
        painter.setPen(QPen(colour, size, c=Qt.PenCapStyle.RoundCap))
        painter.drawPointsNp(x, y)  # type: ignore[arg-type]
    elif mark.shape is Shape.DASH:
        painter.setPen(pen(colour, theme.scale))
        draw_segments(painter, x - size / 2, y, x + size / 2, y)
    elif mark.shape == Shape.STROKE:
        painter.setPen(pen(colour, theme.scale))
        draw_segments(painter, x, y - size / 2, x, y + size / 2)
    else:
        marker = QTransform.fromScale(size, size).map(_outline(mark.shape))
        painter.setPen(pen(colour, theme.scale) if mark.hollow else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(Qt.BrushStyle.NoBrush if mark.hollow else colour)
        for point in zip(x.tolist(), y.tolist(), strict=True):
            painter.drawPath(marker.translated(*point))


@cache
def _outline(shape: Shape) -> QPainterPath:
    """One pixel wide, around the origin."""
    path = QPainterPath()
    if shape is Shape.CIRCLE:
        path.addEllipse(QPointF(0, 0), 0.5, 0.5)
    else:
        path.addPolygon(QPolygonF([QPointF(corner.real, corner.imag) for corner in _corners(shape)]))
        path.closeSubpath()
    return path


def _corners(shape: Shape) -> list[complex]:
    """As complex numbers x + iy, since a multiplication then turns them. y points down."""
    top = -0.5j
    arm = [complex(_ARM, -_ARM), complex(0.5, -_ARM), complex(0.5, _ARM)]
    plus = _repeated(arm, times=4)
    corners = {
        Shape.SQUARE: _repeated([0.5 + 0.5j], times=4),
        Shape.TRIANGLE_UP: [top, 0.5 + 0.5j, -0.5 + 0.5j],
        Shape.TRIANGLE_DOWN: [-top, -0.5 - 0.5j, 0.5 - 0.5j],
        Shape.DIAMOND: _repeated([top, 0.4], times=2),
        Shape.PENTAGON: _repeated([top], times=5),
        Shape.STAR: _repeated([top, top * _STAR_WAIST * _turn(1 / 10)], times=5),
        Shape.PLUS: plus,
        Shape.CROSS: [corner * _turn(1 / 8) for corner in plus],
    }
    return corners[shape]


def _turn(share_of_circle: float) -> complex:
    angle = math.tau * share_of_circle
    return complex(math.cos(angle), math.sin(angle))


def _repeated(corners: list[complex], times: int) -> list[complex]:
    """These corners, evenly around the origin."""
    return [corner * _turn(i / times) for i in range(times) for corner in corners]
