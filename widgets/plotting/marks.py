"""Paint the marks inside a plot's data area."""

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from softmode.widgets.plotting.captions import paint_line_labels, paint_point_labels
from softmode.widgets.plotting.frames import Frame
from softmode.widgets.plotting.heat import paint_heat
from softmode.widgets.plotting.shapes import draw_rectangles, draw_segments, paint_points, pen
from softmode.widgets.plotting.spec import (
    Backdrop,
    Band,
    Bars,
    Heat,
    Line,
    LineLabels,
    Mark,
    PointLabels,
    Points,
    Rule,
    Span,
    Whiskers,
)
from softmode.widgets.plotting.theme import Theme

_ALPHA_RULE_WIDTH = 1.5  # pixels: heavier than other rules, since it can be dragged
_BACKDROP_REACH = (0.04, 0.92)  # shares of the plot's height
_MOST_BAR_PITCH = 4  # text sizes; bars that stand further apart grow no thicker, or a few would be slabs
_LEAST_SPAN = 3  # pixels, so that one feature among thousands can still be seen


def paint_mark(painter: QPainter, mark: Mark, frame: Frame, theme: Theme) -> None:
    if mark.is_selection and theme.on_paper:
        return
    colour = theme.colour(mark.colour, mark.opacity)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    match mark:
        case Line():
            _line(painter, mark, frame, colour, theme)
        case Points():
            paint_points(painter, mark, frame.x_pixels(mark.x), frame.y_pixels(mark.y), theme)
        case Whiskers():
            _whiskers(painter, mark, frame, colour, theme)
        case Bars():
            _bars(painter, mark, frame, colour, theme)
        case Band():
            _band(painter, mark, frame, colour)
        case Backdrop():
            _backdrop(painter, mark, frame, colour)
        case Rule():
            _rule(painter, mark, frame, colour, theme)
        case Span():
            _span(painter, mark, frame, colour)
        case PointLabels():
            paint_point_labels(painter, mark, frame, theme)
        case LineLabels():
            paint_line_labels(painter, mark, frame, theme)
        case Heat():
            paint_heat(painter, mark, frame, theme)


def _line(painter: QPainter, mark: Line, frame: Frame, colour: QColor, theme: Theme) -> None:
    stroke = pen(colour, mark.width * theme.scale, mark.dashed)
    if mark.opacity == 1 and not mark.dashed:
        stroke.setCapStyle(Qt.PenCapStyle.SquareCap)  # hides the seams between segments
    painter.setPen(stroke)
    x, y = np.broadcast_arrays(frame.x_pixels(mark.x), frame.y_pixels(mark.y))
    # Qt strokes a long zigzag path many times slower than its separate segments. But dashes must run on
    # from one segment to the next, and on paper a single curve should have clean joints.
    needs_path = mark.dashed or (theme.on_paper and y.ndim == 1)
    if needs_path:
        for xs, ys in zip(np.atleast_2d(x), np.atleast_2d(y), strict=True):
            painter.drawPath(arrayToQPath(xs, ys, connect="finite"))
    else:
        draw_segments(painter, x[..., :-1], y[..., :-1], x[..., 1:], y[..., 1:])


def _whiskers(painter: QPainter, mark: Whiskers, frame: Frame, colour: QColor, theme: Theme) -> None:
    painter.setPen(pen(colour, theme.scale))
    if mark.horizontal:
        y = frame.y_pixels(mark.at)
        draw_segments(painter, frame.x_pixels(mark.low), y, frame.x_pixels(mark.high), y)
    else:
        x = frame.x_pixels(mark.at)
        draw_segments(painter, x, frame.y_pixels(mark.low), x, frame.y_pixels(mark.high))


def _bars(painter: QPainter, mark: Bars, frame: Frame, colour: QColor, theme: Theme) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    start = mark.at - mark.width / 2
    end = mark.at + mark.width / 2
    if mark.horizontal and frame.plot.y.names:
        pitch = abs(float(frame.down(1.0) - frame.down(0.0)))
        thinning = min(1.0, _MOST_BAR_PITCH * theme.text_size / max(pitch, 1.0))
        middle = np.round(mark.at)
        start = middle + thinning * (start - middle)
        end = middle + thinning * (end - middle)
    x = frame.x_pixels
    y = frame.y_pixels
    if mark.horizontal:
        draw_rectangles(painter, x(0.0), y(start), x(mark.values), y(end))
    else:
        draw_rectangles(painter, x(start), y(0.0), x(end), y(mark.values))


def _band(painter: QPainter, mark: Band, frame: Frame, colour: QColor) -> None:
    x = frame.x_pixels(mark.x)
    low = frame.y_pixels(mark.low)
    high = frame.y_pixels(mark.high)
    is_placed = ~np.isnan(x + low + high)
    # Out along the lower edge, and back along the upper.
    outline_x = np.append(x[is_placed], x[is_placed][::-1])
    outline_y = np.append(low[is_placed], high[is_placed][::-1])
    painter.fillPath(arrayToQPath(outline_x, outline_y), colour)


def _backdrop(painter: QPainter, mark: Backdrop, frame: Frame, colour: QColor) -> None:
    levels = (mark.y - mark.y.min()) / (np.ptp(mark.y) or 1)
    x = frame.x_pixels(mark.x)
    bottom = frame.area.bottom()
    y = bottom - frame.area.height() * np.interp(levels, (0, 1), _BACKDROP_REACH)
    painter.fillPath(arrayToQPath(np.append(x, x[[-1, 0]]), np.append(y, [bottom, bottom])), colour)


def _rule(painter: QPainter, mark: Rule, frame: Frame, colour: QColor, theme: Theme) -> None:
    width = _ALPHA_RULE_WIDTH if mark.is_alpha else 1
    painter.setPen(pen(colour, width * theme.scale, mark.dashed))
    area = frame.area
    if mark.horizontal:
        y = frame.y_pixels(mark.value)
        draw_segments(painter, area.left(), y, area.right(), y)
    else:
        x = frame.x_pixels(mark.value)
        draw_segments(painter, x, area.top(), x, area.bottom())


def _span(painter: QPainter, mark: Span, frame: Frame, colour: QColor) -> None:
    to_pixels = frame.y_pixels if mark.horizontal else frame.x_pixels
    low, high = to_pixels(np.array([mark.low, mark.high]))
    middle = (low + high) / 2
    half = max(abs(high - low), _LEAST_SPAN) / 2
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    area = frame.area
    if mark.horizontal:
        draw_rectangles(painter, area.left(), middle - half, area.right(), middle + half)
    else:
        draw_rectangles(painter, middle - half, area.top(), middle + half, area.bottom())
