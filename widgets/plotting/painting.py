"""Paint laid-out plots. The screen, the files and the report all come through here; any thread may."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from softmode.analysis.arrays import Array
from softmode.analysis.messages import number
from softmode.widgets.plotting.frames import PAD, TICK, X_LABEL_GAP, Y_LABEL_GAP, Y_TITLE_GAP, Frame
from softmode.widgets.plotting.headings import SWATCH
from softmode.widgets.plotting.heat import N_COLOURS, heat_image
from softmode.widgets.plotting.marks import paint_mark
from softmode.widgets.plotting.shapes import paint_points, pen
from softmode.widgets.plotting.spec import Heat, Line, Mark, PointLabels, Points, Rule, Whiskers
from softmode.widgets.plotting.theme import MIDDLE_TO_BASELINE, Theme, count_lines, printable
from softmode.widgets.plotting.tick_room import Ticks

_DIMMED_OPACITY = 0.25

# The share of a text that lies left of the point where it is put.
_LEFT_ALIGNED = 0.0
_CENTRED = 0.5
_RIGHT_ALIGNED = 1.0

# In pixels, at a theme's scale of 1.
_GROUP_EDGE_WIDTH = 0.8
_AXIS_WIDTH = 0.9
_SWATCH_LINE_WIDTH = 1.3

# In pixels.
_SWATCH_GAP = 4
_SWATCH_SQUARE = 8
_LARGEST_IN_SWATCH = 10  # marker
_SLANT_OFFSET = QPointF(1, 3)  # so that a slanted label's last letter points at its tick
_CELL_MARGIN = 3  # that a label of the x axis keeps from the plot beside it
_BAR_LABEL_GAP = 3

# In text sizes.
_BAR_GAP = 0.7
_BAR_WIDTH = 0.8

_HIDDEN_NAMES_LINE = 1.6  # line heights below the ticks: level with the label of the x axis


def paint_frame(painter: QPainter, frame: Frame, theme: Theme) -> None:
    plot = frame.plot
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setRenderHint(QPainter.RenderHint.TextAntialiasing)
    painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)  # or a PDF holds heat maps as JPEG
    painter.setOpacity(_DIMMED_OPACITY if plot.dimmed else 1)
    _heading(painter, frame, theme)
    if plot.note:
        _note(painter, frame, theme)
    else:
        _axes(painter, frame, theme)
        if frame.heat:
            _colour_bar(painter, frame.heat, frame.area, theme)
        clipping = Qt.ClipOperation.IntersectClip if painter.hasClipping() else Qt.ClipOperation.ReplaceClip
        painter.setClipRect(frame.area, clipping)
        for mark in plot.marks:
            paint_mark(painter, mark, frame, theme)
    painter.restore()


def _text(
    painter: QPainter, x: float, middle: float, text: str, theme: Theme, anchor: float = _LEFT_ALIGNED
) -> None:
    left = x - anchor * theme.width_of(text)
    baseline = middle + MIDDLE_TO_BASELINE * theme.text_size
    painter.drawText(QPointF(left, baseline), printable(text))


def _block(
    painter: QPainter, x: float, middle: float, block: str, theme: Theme, anchor: float = _LEFT_ALIGNED
) -> None:
    """A text of one or more lines."""
    first_middle = middle - (count_lines(block) - 1) / 2 * theme.line_pitch
    for i, line in enumerate(block.split("\n")):
        _text(painter, x, first_middle + i * theme.line_pitch, line, theme, anchor)


def _turned_text(
    painter: QPainter, at: QPointF, degrees: float, text: str, theme: Theme, anchor: float
) -> None:
    painter.save()
    painter.translate(at)
    painter.rotate(-degrees)  # Qt turns clockwise
    _block(painter, 0, 0, text, theme, anchor)
    painter.restore()


def _note(painter: QPainter, frame: Frame, theme: Theme) -> None:
    painter.setPen(theme.colour("muted"))
    block = theme.wrap(frame.plot.note, frame.cell.width() - 4 * PAD)
    centre = frame.cell.center()
    _block(painter, centre.x(), centre.y() + theme.line_height, block, theme, _CENTRED)


def _heading(painter: QPainter, frame: Frame, theme: Theme) -> None:
    left = frame.cell.left() + PAD
    first_middle = frame.cell.top() + PAD / 2 + theme.line_height / 2
    painter.setPen(theme.colour("ink"))
    painter.setFont(theme.font(bold=True))
    for line, text in enumerate(frame.heading.title_lines):
        _text(painter, left, first_middle + line * theme.line_height, text, theme)
    painter.setFont(theme.font())
    for entry in frame.heading.legend:
        middle = first_middle + entry.line * theme.line_height
        _swatch(painter, entry.mark, left + entry.offset, middle, theme)
        painter.setPen(theme.colour("ink"))
        middle += (count_lines(entry.text) - 1) / 2 * theme.line_pitch
        _block(painter, left + entry.offset + SWATCH, middle, entry.text, theme)


def _swatch(painter: QPainter, mark: Mark, left: float, middle: float, theme: Theme) -> None:
    colour = theme.colour(mark.colour, mark.opacity)
    right = left + SWATCH - _SWATCH_GAP
    square = QRectF(right - _SWATCH_SQUARE, middle - _SWATCH_SQUARE / 2, _SWATCH_SQUARE, _SWATCH_SQUARE)
    match mark:
        case Points():
            within_swatch = replace(mark, size=min(mark.size, _LARGEST_IN_SWATCH))
            paint_points(painter, within_swatch, np.array([square.center().x()]), np.array([middle]), theme)
        case Line() | Rule() | Whiskers():
            dashed = not isinstance(mark, Whiskers) and mark.dashed
            painter.setPen(pen(colour, _SWATCH_LINE_WIDTH * theme.scale, dashed))
            painter.drawLine(QLineF(left, middle, right, middle))
        case PointLabels():  # its entry is the key to its letters
            pass
        case _:
            painter.fillRect(square, colour)


def _axes(painter: QPainter, frame: Frame, theme: Theme) -> None:
    xs = frame.across(np.array([tick.place for tick in frame.x_ticks.labels]))
    ys = frame.down(np.array([tick.place for tick in frame.y_ticks.labels]))
    _axis_lines(painter, frame, xs, ys, theme)
    painter.setPen(theme.colour("ink"))
    if frame.y_labelled:
        _y_labels(painter, frame, ys, theme)
    if frame.x_labelled:
        _x_labels(painter, frame, xs, theme)


def _axis_lines(painter: QPainter, frame: Frame, xs: Array, ys: Array, theme: Theme) -> None:
    """The two axes and their ticks. Where groups are labelled, lines stand between them."""
    area = frame.area
    left = area.left()
    bottom = area.bottom()
    painter.setPen(pen(theme.colour("faint"), _GROUP_EDGE_WIDTH * theme.scale))
    if frame.x_ticks.edges:
        xs = frame.across(np.array(frame.x_ticks.edges))
        painter.drawLines([QLineF(x, area.top(), x, bottom) for x in xs])
    if frame.y_ticks.edges:
        ys = frame.down(np.array(frame.y_ticks.edges))
        painter.drawLines([QLineF(left, y, area.right(), y) for y in ys])

    if frame.x_ticks.numbers:
        xs = frame.across(np.array([tick.place for tick in frame.x_ticks.numbers]))
    if frame.y_ticks.numbers:
        ys = frame.down(np.array([tick.place for tick in frame.y_ticks.numbers]))

    lines = [QLineF(left, area.top(), left, bottom), QLineF(left, bottom, area.right(), bottom)]
    lines += [QLineF(x, bottom, x, bottom + TICK) for x in xs]
    lines += [QLineF(left - TICK, y, left, y) for y in ys]
    painter.setPen(pen(theme.colour("muted"), _AXIS_WIDTH * theme.scale))
    painter.drawLines(lines)


def _use_text_size(painter: QPainter, ticks: Ticks, theme: Theme) -> Theme:
    """Set the font of these labels, and give the theme that measures it."""
    of_labels = replace(theme, text_size=ticks.text_size or theme.text_size)
    painter.setFont(of_labels.font())
    return of_labels


def _y_labels(painter: QPainter, frame: Frame, ys: Array, theme: Theme) -> None:
    axis = frame.plot.y
    area = frame.area
    right = area.left() - TICK - Y_LABEL_GAP
    ticks = frame.y_ticks
    of_labels = _use_text_size(painter, ticks, theme)
    for tick in ticks.numbers:
        _text(painter, right, float(frame.down(tick.place)), tick.text, of_labels, _RIGHT_ALIGNED)
    for y, tick in zip(ys, ticks.labels, strict=True):
        _block(painter, right - ticks.numbers_depth, y, tick.text, of_labels, _RIGHT_ALIGNED)
    painter.setFont(theme.font())

    half_title = theme.block_height(frame.y_title) / 2
    if frame.plot.square:  # it may stand far from the edge of its cell
        x = right - ticks.depth - Y_TITLE_GAP - half_title
    else:
        x = frame.cell.left() + PAD + half_title
    _turned_text(painter, QPointF(x, area.center().y()), 90, frame.y_title, theme, _CENTRED)

    if axis.only_legible and axis.names and len(ys) < len(axis.names.labels):
        painter.setPen(theme.colour("muted"))
        middle = area.bottom() + TICK + _HIDDEN_NAMES_LINE * theme.line_height
        _text(painter, frame.cell.left() + PAD, middle, f"{len(ys)} of {len(axis.names.labels):,}", theme)
        painter.setPen(theme.colour("ink"))


def _x_labels(painter: QPainter, frame: Frame, xs: Array, theme: Theme) -> None:
    ticks = frame.x_ticks
    top = frame.area.bottom() + TICK + X_LABEL_GAP
    for tick in ticks.numbers:
        _centred_below(painter, frame, float(frame.across(tick.place)), top, tick.text, theme)
    of_labels = _use_text_size(painter, ticks, theme)
    for x, tick in zip(xs, ticks.labels, strict=True):
        if ticks.are_slanted:
            room_to_the_left = x - frame.cell.left() - _CELL_MARGIN
            text = of_labels.shorten(tick.text, room_to_the_left * math.sqrt(2))
            _turned_text(painter, QPointF(x, top) + _SLANT_OFFSET, 45, text, of_labels, _RIGHT_ALIGNED)
        else:
            _centred_below(painter, frame, x, top + ticks.numbers_depth, tick.text, of_labels)
    painter.setFont(theme.font())
    _centred_below(painter, frame, frame.area.center().x(), top + ticks.depth, frame.x_title, theme)


def _centred_below(painter: QPainter, frame: Frame, x: float, top: float, block: str, theme: Theme) -> None:
    reach = theme.block_width(block) / 2 + _CELL_MARGIN
    within_cell = min(max(x, frame.cell.left() + reach), frame.cell.right() - reach)
    _block(painter, within_cell, top + theme.block_height(block) / 2, block, theme, _CENTRED)


def _colour_bar(painter: QPainter, heat: Heat, area: QRectF, theme: Theme) -> None:
    left = area.right() + _BAR_GAP * theme.text_size
    bar = QRectF(left, area.top(), _BAR_WIDTH * theme.text_size, area.height())
    painter.drawImage(bar, heat_image(np.linspace(1, 0, N_COLOURS)[:, None], heat.lowest))
    values = (1, (heat.lowest + 1) / 2, heat.lowest)
    middles = (bar.top() + _BAR_LABEL_GAP, bar.center().y(), bar.bottom() - _BAR_LABEL_GAP)
    for value, middle in zip(values, middles, strict=True):
        _text(painter, bar.right() + _BAR_LABEL_GAP, middle, number(value, 5), theme)
