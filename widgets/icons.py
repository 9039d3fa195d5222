"""Monochrome line icons, in a grey that shows on a light and on a dark ground."""

from enum import Enum
from functools import cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap

_GREY = "#7d8692"
_GRID = 16
_PIXELS = 64  # sharp up to a scale of 400%
_STROKE = 1.4  # of the grid


class Icon(Enum):
    """Each is a few lines through points of the grid. A line of one point is a dot."""

    OPEN = ("2,13 2,3 6,3 7.5,5 13,5 13,7", "2,13 4,7 15,7 13,13 2,13")
    EXPORT = ("8,10 8,2", "5,5 8,2 11,5", "3,9 3,14 13,14 13,9")
    PIN = ("5,2 11,2", "6,2 6,7 4,10 12,10 10,7 10,2", "8,10 8,14.5")
    HELP = ("5.5,5.5 6,4 8,3 10,4 10.5,5.5 10,7 8,8.5 8,10", "8,13")
    MORE = ("3.5,8", "8,8", "12.5,8")
    PREVIOUS = ("10,4 6,8 10,12",)
    NEXT = ("6,4 10,8 6,12",)
    DOWN = ("4,6 8,10 12,6",)


@cache
def icon(which: Icon) -> QIcon:
    pixmap = QPixmap(_PIXELS, _PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    pen = QPen(QColor(_GREY), _STROKE, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(_PIXELS / _GRID, _PIXELS / _GRID)
        painter.setPen(pen)
        for line in which.value:
            points = [QPointF(*map(float, point.split(","))) for point in line.split()]
            if len(points) == 1:
                painter.drawEllipse(points[0], _STROKE / 4, _STROKE / 4)
            else:
                painter.drawPolyline(points)
    return QIcon(pixmap)
