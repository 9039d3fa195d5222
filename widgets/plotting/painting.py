"""Paint laid-out plots. The screen, the files and the report all come through here; any thread may."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from softmode.analysis.messages import number
from softmode.widgets.plotting.frames import PAD, SWATCH, TICK, Frame
from softmode.widgets.plotting.marks import heat_image, paint_mark, paint_points, pen
from softmode.widgets.plotting.spec import Heat, Line, Mark, Points, Rule, Whiskers
from softmode.widgets.plotting.theme import Theme


def paint_frame(painter: QPainter, frame: Frame, theme: Theme) -> None:
    plot = frame.plot
    painter.save()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
    painter.setOpacity(0.25 if plot.dimmed else 1)
    _heading(painter, frame, theme)
    if plot.note:
        painter.setPen(theme.colour("muted"))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(frame.cell.adjusted(2 * PAD, 2 * theme.line_height, -2 * PAD, 0), flags, plot.note)
    else:
        _axes(painter, frame, theme)
        if frame.heat:
            _colour_bar(painter, frame.heat, frame.area, theme)
        painter.setClipRect(
            frame.area,
            Qt.ClipOperation.IntersectClip if painter.hasClipping() else Qt.ClipOperation.ReplaceClip,
        )
        for mark in plot.marks:
            paint_mark(painter, mark, frame, theme)
    painter.restore()


def _text(painter: QPainter, x: float, middle: float, text: str, theme: Theme, anchor: float = 0.0) -> None:
    """`anchor` is the share of the text that lies left of x."""
    painter.drawText(QPointF(x - anchor * theme.width_of(text), middle + 0.36 * theme.text_size), text)


def _heading(painter: QPainter, frame: Frame, theme: Theme) -> None:
    left, first = frame.cell.left() + PAD, frame.cell.top() + PAD / 2 + theme.line_height / 2
    painter.setPen(theme.colour("ink"))
    painter.setFont(theme.font(bold=True))
    for line, text in enumerate(frame.title):
        _text(painter, left, first + line * theme.line_height, text, theme)
    painter.setFont(theme.font())
    for mark, text, offset, line in frame.legend:
        middle = first + line * theme.line_height
        _swatch(painter, mark, left + offset, middle, theme)
        painter.setPen(theme.colour("ink"))
        _text(painter, left + offset + SWATCH, middle, text, theme)


def _swatch(painter: QPainter, mark: Mark, left: float, middle: float, theme: Theme) -> None:
    colour, width = theme.colour(mark.colour, mark.opacity), SWATCH - 4
    match mark:
        case Points():
            paint_points(painter, mark, np.array([left + width - 4]), np.array([middle]), theme)
        case Line() | Rule() | Whiskers():
            painter.setPen(pen(colour, 1.3 * theme.scale, getattr(mark, "dashed", False)))
            painter.drawLine(QLineF(left, middle, left + width, middle))
        case _:
            painter.fillRect(QRectF(left + width - 8, middle - 4, 8, 8), colour)


def _axes(painter: QPainter, frame: Frame, theme: Theme) -> None:
    area, cell, plot = frame.area, frame.cell, frame.plot
    left, bottom = area.left(), area.bottom()
    painter.setPen(pen(theme.colour("faint"), 0.8 * theme.scale))
    x_edges, y_edges = frame.across(np.array(frame.x_ticks.edges)), frame.down(np.array(frame.y_ticks.edges))
    for x in x_edges:
        painter.drawLine(QLineF(x, area.top(), x, bottom))
    for y in y_edges:
        painter.drawLine(QLineF(left, y, area.right(), y))

    xs = frame.across(np.array([place for place, _ in frame.x_ticks.labels]))
    ys = frame.down(np.array([place for place, _ in frame.y_ticks.labels]))
    lines = [QLineF(left, area.top(), left, bottom), QLineF(left, bottom, area.right(), bottom)]
    lines += [QLineF(x, bottom, x, bottom + TICK) for x in (x_edges if len(x_edges) else xs)]
    lines += [QLineF(left - TICK, y, left, y) for y in (y_edges if len(y_edges) else ys)]
    painter.setPen(pen(theme.colour("muted"), 0.9 * theme.scale))
    painter.drawLines(lines)

    painter.setPen(theme.colour("ink"))
    if frame.y_labelled:
        for y, (_, text) in zip(ys, frame.y_ticks.labels, strict=True):
            _text(painter, left - TICK - 3, y, text, theme, 1)
        if plot.y.only_legible and plot.y.names and (hidden := len(plot.y.names.labels) - len(ys)):
            painter.setPen(theme.colour("muted"))
            _text(
                painter,
                cell.left() + PAD,
                bottom + TICK + 1.6 * theme.line_height,
                f"and {hidden:,} more",
                theme,
            )
            painter.setPen(theme.colour("ink"))
        label = theme.shorten(plot.y.label, area.height() + 2 * theme.line_height)
        x = left - TICK - 5 - frame.y_ticks.depth - theme.line_height / 2
        _turned(
            painter,
            x if plot.square else cell.left() + PAD + theme.line_height / 2,
            area.center().y(),
            -90,
            label,
            theme,
            0.5,
        )
    if frame.x_labelled:
        top = bottom + TICK + 1
        for i, (x, (_, text)) in enumerate(zip(xs, frame.x_ticks.labels, strict=True)):
            if frame.x_ticks.style == "slanted":
                _turned(
                    painter,
                    x + 1,
                    top + 3,
                    -45,
                    theme.shorten(text, (x - cell.left() - 2) * math.sqrt(2)),
                    theme,
                    1,
                )
                continue
            half = theme.width_of(text) / 2
            line = 0.5 + (i % 2 if frame.x_ticks.style == "staggered" else 0)
            x = min(max(x, cell.left() + half + 1), cell.right() - half - 1)
            _text(painter, x, top + line * theme.line_height, text, theme, 0.5)
        label = theme.shorten(plot.x.label, 2 * (cell.right() - area.center().x()))
        _text(
            painter, area.center().x(), top + frame.x_ticks.depth + theme.line_height / 2, label, theme, 0.5
        )


def _turned(
    painter: QPainter, x: float, y: float, angle: float, text: str, theme: Theme, anchor: float
) -> None:
    painter.save()
    painter.translate(x, y)
    painter.rotate(angle)
    _text(painter, 0, 0, text, theme, anchor)
    painter.restore()


def _colour_bar(painter: QPainter, heat: Heat, area: QRectF, theme: Theme) -> None:
    bar = QRectF(area.right() + 0.7 * theme.text_size, area.top(), 0.8 * theme.text_size, area.height())
    painter.drawImage(bar, heat_image(np.linspace(1, 0, 256)[:, None], heat.diverging))
    for share in (0, 0.5, 1):
        value = 1 - share * (2 if heat.diverging else 1)
        _text(painter, bar.right() + 3, bar.top() + 3 + share * (bar.height() - 6), number(value), theme)
