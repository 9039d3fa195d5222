"""Paint the marks inside a plot's data area."""

import math

import numpy as np
from pyqtgraph import arrayToQPath
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from softmode.analysis.arrays import Array
from softmode.analysis.messages import number
from softmode.widgets.plotting.frames import Frame
from softmode.widgets.plotting.spec import (
    Band,
    Bars,
    Captions,
    Heat,
    Line,
    Mark,
    Points,
    Rule,
    Span,
    Whiskers,
)
from softmode.widgets.plotting.theme import Theme, heat_colours


def pen(colour: QColor, width: float, dashed: bool = False) -> QPen:
    stroke = QPen(colour, width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    if dashed:
        stroke.setDashPattern([4, 3])
    return stroke


def paint_mark(painter: QPainter, mark: Mark, frame: Frame, theme: Theme) -> None:
    colour, area = theme.colour(mark.colour, mark.opacity), frame.area
    painter.setBrush(Qt.BrushStyle.NoBrush)
    match mark:
        case Line():
            stroke = pen(colour, mark.width * theme.scale, mark.dashed)
            if mark.opacity == 1 and not mark.dashed:
                stroke.setCapStyle(Qt.PenCapStyle.SquareCap)  # hides the seams between segments
            painter.setPen(stroke)
            x, y = np.broadcast_arrays(frame.x_pixels(mark.x), frame.y_pixels(mark.y))
            if mark.dashed or (theme.on_paper and y.ndim == 1):
                for xs, ys in zip(np.atleast_2d(x), np.atleast_2d(y), strict=True):
                    painter.drawPath(arrayToQPath(xs, ys, "finite"))
            else:  # Qt strokes a long zigzag path many times slower than its separate segments
                _segments(painter, x[..., :-1], y[..., :-1], x[..., 1:], y[..., 1:])
        case Points():
            paint_points(painter, mark, frame.x_pixels(mark.x), frame.y_pixels(mark.y), theme)
        case Whiskers():
            painter.setPen(pen(colour, theme.scale))
            along, across = (
                (frame.y_pixels, frame.x_pixels) if mark.horizontal else (frame.x_pixels, frame.y_pixels)
            )
            at, low, high = along(mark.at), across(mark.low), across(mark.high)
            _segments(painter, *((low, at, high, at) if mark.horizontal else (at, low, at, high)))
        case Bars():
            _bars(painter, mark, frame, colour)
        case Band():
            x, low, high = frame.x_pixels(mark.x), frame.y_pixels(mark.low), frame.y_pixels(mark.high)
            good = ~np.isnan(x + low + high)
            outline = np.append(x[good], x[good][::-1]), np.append(low[good], high[good][::-1])
            painter.fillPath(arrayToQPath(*outline), colour)
        case Rule():
            painter.setPen(pen(colour, theme.scale * (1.5 if mark.is_alpha else 1), mark.dashed))
            x, y = frame.x_pixels(mark.value), frame.y_pixels(mark.value)
            _segments(
                painter,
                *(
                    (area.left(), y, area.right(), y)
                    if mark.horizontal
                    else (x, area.top(), x, area.bottom())
                ),
            )
        case Span() if not (mark.is_selection and theme.on_paper):
            start, end = sorted(
                (frame.y_pixels if mark.horizontal else frame.x_pixels)(np.array([mark.low, mark.high]))
            )
            size = max(end - start, 3)
            start = (start + end - size) / 2
            strip = (
                (area.left(), start, area.width(), size)
                if mark.horizontal
                else (start, area.top(), size, area.height())
            )
            painter.fillRect(QRectF(*strip), colour)
        case Captions():
            _captions(painter, mark, frame, theme)
        case Heat():
            _heat(painter, mark, frame, theme)


def _primitives(kind: type, *columns: Array | float) -> PrimitiveArray:
    values = np.stack(np.broadcast_arrays(*columns), axis=-1).reshape(-1, 4)
    values = values[~np.isnan(values).any(axis=1)]
    array = PrimitiveArray(kind, 4)
    array.resize(len(values))
    array.ndarray()[:] = values
    return array


def _segments(painter: QPainter, *ends: Array | float) -> None:
    if len(lines := _primitives(QLineF, *ends)):
        painter.drawLines(*lines.drawargs())


def paint_points(painter: QPainter, mark: Points, x: Array, y: Array, theme: Theme) -> None:
    colour, size = theme.colour(mark.colour, mark.opacity), mark.size * theme.scale
    good = ~np.isnan(x + y)
    if mark.shape == "o" and not mark.hollow:
        painter.setPen(QPen(colour, size, c=Qt.PenCapStyle.RoundCap))
        if good.any():
            painter.drawPointsNp(x[good], y[good])
        return
    if mark.shape == "_":
        painter.setPen(pen(colour, theme.scale))
        _segments(painter, x - size / 2, y, x + size / 2, y)
        return
    symbol = QTransform.fromScale(size, size).map(Symbols[mark.shape])
    painter.setPen(pen(colour, theme.scale) if mark.hollow else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(Qt.BrushStyle.NoBrush if mark.hollow else colour)
    for point in zip(x[good].tolist(), y[good].tolist(), strict=True):
        painter.drawPath(symbol.translated(*point))


def _bars(painter: QPainter, mark: Bars, frame: Frame, colour: QColor) -> None:
    along, across = (frame.y_pixels, frame.x_pixels) if mark.horizontal else (frame.x_pixels, frame.y_pixels)
    start, end = along(mark.at - mark.width / 2), along(mark.at + mark.width / 2)
    base, tip = across(0.0), across(mark.values)
    sides = [np.minimum(start, end), np.minimum(base, tip), np.abs(end - start), np.abs(tip - base)]
    if len(
        rectangles := _primitives(
            QRectF, *(sides[i] for i in ((1, 0, 3, 2) if mark.horizontal else range(4)))
        )
    ):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRects(*rectangles.drawargs())


def _captions(painter: QPainter, mark: Captions, frame: Frame, theme: Theme) -> None:
    painter.setPen(pen(theme.colour(mark.colour), theme.scale))
    area, xs = frame.area, frame.x_pixels(mark.x)
    ys = np.full(len(xs), area.bottom() - 5) if mark.y is None else frame.y_pixels(mark.y) - 2
    if mark.y is None:
        _segments(painter, xs, ys, xs, area.bottom())
    taken: list[QRectF] = []
    for x, y, text in zip(xs, ys, mark.texts, strict=False):
        text = theme.shorten(text, area.width() / 2)
        width = theme.width_of(text)
        left = min(max(x - width / 2, area.left() + 2), area.right() - width)
        box = QRectF(left, max(y - theme.line_height, area.top()), width, theme.line_height)
        covers = ((xs > box.left() - 3) & (xs < box.right() + 3) & (ys < y - 1)).any()
        if (
            area.left() <= x <= area.right()
            and not covers
            and not any(box.intersects(other) for other in taken)
        ):
            taken.append(box.adjusted(-4, 0, 4, 0))
            painter.drawText(QPointF(left, box.top() + 0.95 * theme.text_size), text)


def heat_image(levels: Array, diverging: bool, repeat: int = 1) -> QImage:
    """Levels from 0 to 1. Repeating them keeps cells crisp in viewers that smooth images."""
    indices = np.rint(255 * np.clip(np.nan_to_num(levels), 0, 1)).astype(np.uint8)
    pixels = np.array(heat_colours(diverging), np.uint32)[indices].repeat(repeat, 0).repeat(repeat, 1)
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32).copy()


def _heat(painter: QPainter, mark: Heat, frame: Frame, theme: Theme) -> None:
    most = 2000 if theme.on_paper else 500  # cells a side; the screen could not show more
    edges, picks = [], []
    for (low, high), indices in ((frame.x, mark.columns), (frame.y, mark.rows)):
        first, stop = max(0, math.floor(low + 0.5)), min(len(indices), math.ceil(high + 0.5))
        if stop <= first:
            return
        edges.append(np.array([first - 0.5, stop - 0.5]))
        picks.append(indices[np.linspace(first, stop - 1, min(most, stop - first)).round().astype(int)])
    values = mark.matrix[np.ix_(picks[1], picks[0])]
    (left, right), (top, bottom) = frame.across(edges[0]), frame.down(edges[1])
    repeat = max(1, 1000 // max(values.shape)) if theme.on_paper else 1
    image = heat_image((values + 1) / 2 if mark.diverging else values, mark.diverging, repeat)
    painter.drawImage(QRectF(left, top, right - left, bottom - top), image)
    width, height = (right - left) / values.shape[1], (bottom - top) / values.shape[0]
    if width >= theme.width_of("−0.88") + 3 and height >= theme.line_height and values.size <= 600:
        for (i, j), value in np.ndenumerate(values):
            painter.setPen(QColor("white" if abs(value) > 0.65 else "black"))
            cell = QRectF(left + j * width, top + i * height, width, height)
            painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, number(round(value, 2)))
