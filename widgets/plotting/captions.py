"""Paint texts beside points, where they cover nothing that matters."""

import math
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice, product

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from softmode.analysis.arrays import Array
from softmode.widgets.plotting.abbreviations import cut_to_fit
from softmode.widgets.plotting.frames import Frame
from softmode.widgets.plotting.shapes import pen
from softmode.widgets.plotting.spec import Line, LineLabels, PointLabels
from softmode.widgets.plotting.theme import Theme, printable

# In pixels.
_LIFT = 2  # of a name above its line
_CLEAR_OF_POINTS = 3
_CLEAR_OF_TEXTS = 4

# In pixels, at a theme's scale of 1.
_LABEL_DISTANCES = (6.5, 16, 30)  # from a point to its label
_LONGEST_UNLED = 8
_LEAD_WIDTH = 0.5

_PALING = 0.7  # the opacity of the ground behind a label
_WIDEST_ON_A_LINE = 0.5  # of the plot's width
_STEEPEST = 1.2  # line heights that a line may rise or fall along its name
_PLACES_ALONG = 14  # a line, at which its name is tried
_MOST_LABELS = 15  # more would hide the cloud that they describe
# Where a label is tried, as steps to the right and down: first beside its point, then at its corners.
_SIDES = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))

_DIGIT_BASELINE = (
    0.86  # text sizes below the top of a box one text size high, which puts digits in its middle
)


def paint_point_labels(painter: QPainter, mark: PointLabels, frame: Frame, theme: Theme) -> None:
    if not mark.texts:
        return
    xs = frame.x_pixels(mark.x)
    ys = frame.y_pixels(mark.y)
    is_in_view = _inside(frame.area, xs, ys)
    shown = list(islice((i for i in mark.texts if is_in_view[i]), _MOST_LABELS))
    labelled = [_with_clearance(QRectF(xs[i], ys[i], 0, 0)) for i in shown]
    taken: list[QRectF] = []  # by the texts, and by the lines that lead to them

    def is_free(point: QPointF, box: QRectF) -> bool:
        if not frame.area.contains(box) or any(map(box.intersects, [*labelled, *taken])):
            return False
        return not any(map(_around(_lead(point, box)).intersects, taken))

    for i in shown:
        point = QPointF(xs[i], ys[i])
        boxes = _boxes_around(point, theme.width_of(mark.texts[i]), theme)
        box = _clearest(filter(partial(is_free, point), boxes), xs, ys, may_hide=theme.on_paper)
        if box is None:
            continue
        taken.append(box.adjusted(-_CLEAR_OF_TEXTS, 0, _CLEAR_OF_TEXTS, 0))
        painter.setPen(pen(theme.colour(mark.colour), _LEAD_WIDTH * theme.scale))
        lead = _lead(point, box)
        if lead.length() > _LONGEST_UNLED * theme.scale:
            taken.append(_around(lead))
            painter.drawLine(lead)
        _write_on_ground(painter, box, mark.texts[i], theme)


def _clearest(boxes: Iterable[QRectF], xs: Array, ys: Array, *, may_hide: bool) -> QRectF | None:
    """The first that hides no point; or else, on paper, where nothing can be pointed at, the one that hides fewest."""
    best = None
    fewest = math.inf if may_hide else 1
    for box in boxes:
        n_hidden = int(_inside(_with_clearance(box), xs, ys).sum())
        if n_hidden < fewest:
            best = box
            fewest = n_hidden
        if not n_hidden:
            break
    return best


def _lead(point: QPointF, box: QRectF) -> QLineF:
    """From a point to the nearest part of its label."""
    x = min(max(point.x(), box.left()), box.right())
    y = min(max(point.y(), box.top()), box.bottom())
    return QLineF(point, QPointF(x, y))


def _around(line: QLineF) -> QRectF:
    return QRectF(line.p1(), line.p2()).normalized().adjusted(0, 0, _LEAD_WIDTH, _LEAD_WIDTH)


def paint_line_labels(painter: QPainter, mark: LineLabels, frame: Frame, theme: Theme) -> None:
    area = frame.area
    xs = np.arange(area.left(), area.right(), _CLEAR_OF_POINTS)
    curves = np.array([_heights(line, xs, frame) for line in mark.lines])
    texts = mark.texts
    if not theme.on_paper:
        texts = cut_to_fit((*texts, *mark.others), round(_WIDEST_ON_A_LINE * area.width()), 1, theme)[
            : len(texts)
        ]
    widths = list(map(theme.width_of, texts))
    boxes = _each_on_its_line(widths, xs, curves, area, theme) or _in_a_corner(
        widths, xs, curves, area, theme
    )
    for line, text, box in zip(mark.lines, texts, boxes, strict=True):
        painter.setPen(theme.colour(line.colour))
        _write_on_ground(painter, box, text, theme)


def _each_on_its_line(
    widths: list[float], xs: Array, curves: Array, area: QRectF, theme: Theme
) -> list[QRectF]:
    """No box at all, unless each has a place that is clear of the other lines and names."""
    boxes: list[QRectF] = []
    for width, own in zip(widths, curves, strict=True):
        for box in _boxes_along(xs, own, width, theme):
            is_free = area.contains(box) and not any(map(_with_clearance(box).intersects, boxes))
            if is_free and not _inside(box, xs, curves).any():
                boxes.append(box)
                break
        else:
            return []
    return boxes


def _in_a_corner(widths: list[float], xs: Array, curves: Array, area: QRectF, theme: Theme) -> list[QRectF]:
    """A list at the right, above the lines or below them. Each name's colour says which is meant."""
    size = QSizeF(max(widths), len(widths) * theme.line_pitch)
    left = area.right() - _LIFT - size.width()
    tops = (area.top() + _LIFT, area.bottom() - _LIFT - size.height())
    top = min(tops, key=lambda top: int(_inside(QRectF(QPointF(left, top), size), xs, curves).sum()))
    return [
        QRectF(left, top + i * theme.line_pitch, width, theme.text_size) for i, width in enumerate(widths)
    ]


def _heights(line: Line, xs: Array, frame: Frame) -> Array:
    """Of a line that runs from left to right, at these pixels."""
    return np.interp(xs, frame.x_pixels(line.x), np.nan_to_num(frame.y_pixels(line.y)))


def _boxes_along(xs: Array, ys: Array, width: float, theme: Theme) -> Iterator[QRectF]:
    """Just above a line and just below it, from left to right. Where it is steep, a name would seem to float."""
    n_covered = int(width / _CLEAR_OF_POINTS) + 2
    for start in range(1, len(xs) - n_covered, max(1, len(xs) // _PLACES_ALONG)):
        covered = ys[start : start + n_covered]
        if np.ptp(covered) > _STEEPEST * theme.line_height:
            continue
        yield QRectF(xs[start], covered.min() - _LIFT - theme.text_size, width, theme.text_size)
        yield QRectF(xs[start], covered.max() + _LIFT, width, theme.text_size)


def _write_on_ground(painter: QPainter, box: QRectF, text: str, theme: Theme) -> None:
    """Whatever lies under the text is paled."""
    painter.fillRect(box, theme.colour("ground", _PALING))
    painter.drawText(QPointF(box.left(), box.top() + _DIGIT_BASELINE * box.height()), printable(text))


def _boxes_around(point: QPointF, width: float, theme: Theme) -> Iterator[QRectF]:
    """The nearest first."""
    height = theme.text_size
    for distance, (right, down) in product(_LABEL_DISTANCES, _SIDES):
        gap = distance * theme.scale
        box = QRectF(0, 0, width, height)
        box.moveCenter(point + QPointF(right * (width / 2 + gap), down * (height / 2 + gap)))
        yield box


def _with_clearance(box: QRectF) -> QRectF:
    return box.adjusted(-_CLEAR_OF_POINTS, -_CLEAR_OF_POINTS, _CLEAR_OF_POINTS, _CLEAR_OF_POINTS)


def _inside(box: QRectF, xs: Array, ys: Array) -> Array:
    return (xs >= box.left()) & (xs <= box.right()) & (ys >= box.top()) & (ys <= box.bottom())
