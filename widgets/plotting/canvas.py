"""A figure on the screen: as many plots as fit, with zoom, hover, picking and the alpha line."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPixmap, QResizeEvent, QWheelEvent

from softmode.widgets.plotting.frames import Frame, Zoomed, arrange
from softmode.widgets.plotting.gestures import Gestures
from softmode.widgets.plotting.grid import rows_of, turned_to_fit
from softmode.widgets.plotting.painting import paint_frame
from softmode.widgets.plotting.pointing import alpha_rule_at, hit_at, n_targets
from softmode.widgets.plotting.spec import Figure, Hit, Plot, Range, Rule
from softmode.widgets.plotting.theme import Theme, screen_theme
from softmode.widgets.plotting.turns import turns

# In pixels.
_LEAST_PLOT_WIDTH = 265  # in less, a plot cannot be read, and goes to the next page
_LEAST_SQUARE_HEIGHT = 230
_MARGINS_HEIGHT = 70  # of a plot's heading and its x axis
_AREA_REACH = 3  # around a data area, so that a marker on its edge can be pointed at
_CLICK_SLIP = 4  # a press that moves this far is a drag

_NAMES_WORTH_ROOM = 16  # down the side of a plot; for more, it does not push other plots off its page
_ZOOM_IN = 0.6
_ZOOM_KEYS = {Qt.Key.Key_Plus: _ZOOM_IN, Qt.Key.Key_Equal: _ZOOM_IN, Qt.Key.Key_Minus: 1 / _ZOOM_IN}
_ARROW_KEYS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}
_PAGE_KEYS = {Qt.Key.Key_PageUp: -1, Qt.Key.Key_PageDown: 1}
_NEW_LOOKS = (QEvent.Type.PaletteChange, QEvent.Type.DevicePixelRatioChange)


class _AlphaDrag(NamedTuple):
    frame: Frame
    rule: Rule


class Canvas(pg.GraphicsView):
    picked = Signal(object)  # changes to the view
    hovered = Signal(str)
    alpha_dragged = Signal(float, bool)  # and whether the drag is over
    double_clicked = Signal()
    pages_changed = Signal()

    def __init__(self) -> None:
        super().__init__(background=None)
        self.figure = Figure([])
        self.frames: list[Frame] = []  # of the page that is shown
        self.page = 0
        self.pages: list[list[Plot]] = []
        self._zooms: dict[Zoomed, Range] = {}
        self._gestures: list[Gestures] = []  # one for each frame, and perhaps some spare
        self._pressed_at: QPointF | None = None
        self._drag: _AlphaDrag | None = None
        self._keyboard_target = -1
        self._is_resized = False  # since the frames were laid out
        self._picture = QPixmap()
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setAcceptDrops(False)
        self.setMinimumSize(200, 110)

    def show_figure(self, figure: Figure) -> None:
        """A plot that is still being worked out keeps its last picture, dimmed."""
        pictures = {plot.key: plot for plot in self.figure.plots if _has_picture(plot)}
        plots = []
        for plot in figure.plots:
            if plot.pending and plot.key in pictures:
                plot = replace(pictures[plot.key], dimmed=True, pending=True)
            plots.append(plot)
        self.figure = replace(figure, plots=plots)
        self._arrange()

    def show_page(self, page: int) -> None:
        self.page = page % max(1, len(self.pages))
        self._arrange()

    def clear(self) -> None:
        self.figure = Figure([])
        self._drag = None
        self.reset_zoom()

    def reset_zoom(self) -> None:
        self._zooms.clear()
        self._arrange()

    def hit_at(self, point: QPointF) -> Hit | None:
        frame = self._frame_at(point)
        return hit_at(frame, point) if frame else None

    def _arrange(self) -> None:
        self._lay_out()
        turns().ask(self, self._draw)

    def _lay_out(self) -> None:
        self._is_resized = False
        columns = self._columns()
        theme = screen_theme(self.palette())
        turned_before = self._turned_keys()
        self.pages = self._paged(columns, theme)
        if self._turned_keys() != turned_before:  # the axes that were zoomed are now the others
            self._zooms.clear()
        self.page = min(self.page, max(0, len(self.pages) - 1))
        self.frames = []
        if self.pages:
            self.frames = arrange(self.pages[self.page], columns, QRectF(self.rect()), theme, self._zooms)
        while len(self._gestures) < len(self.frames):
            gestures = Gestures()
            gestures.sigRangeChangedManually.connect(self._on_zoomed)
            self.scene().addItem(gestures)
            self._gestures.append(gestures)
        for i, gestures in enumerate(self._gestures):
            gestures.setVisible(i < len(self.frames) and not self.frames[i].plot.note)
        self.pages_changed.emit()

    def _draw(self) -> None:
        """Into a picture, so that showing the canvas again costs next to nothing."""
        if self._is_resized:
            self._lay_out()
        self._picture = QPixmap()
        if self.frames:
            theme = screen_theme(self.palette())
            self._picture = QPixmap(self.size() * self.devicePixelRatioF())
            self._picture.setDevicePixelRatio(self.devicePixelRatioF())
            self._picture.fill(theme.colour("ground"))
            with QPainter(self._picture) as painter:
                for frame in self.frames:
                    paint_frame(painter, frame, theme)
        self.viewport().update()

    def _columns(self) -> Sequence[float]:
        """Side by side in a tall panel, a few plots would be slivers."""
        all_fit_stacked = len(self.figure.plots) * _LEAST_SQUARE_HEIGHT <= self.height()
        if self.height() > self.width() and all_fit_stacked:
            return (1,)
        return self.figure.columns[: max(1, self.width() // _LEAST_PLOT_WIDTH)]

    def _turned_keys(self) -> set[str]:
        return {plot.key for page in self.pages for plot in page if plot.is_turned}

    def _paged(self, columns: Sequence[float], theme: Theme) -> list[list[Plot]]:
        """A plot that only says why it is absent is shown where there is no other."""
        plots = [plot for plot in self.figure.plots if not _is_unavailable(plot)] or self.figure.plots[:1]
        if self.figure.one_per_page:
            columns = (1,)
        plots = turned_to_fit(plots, columns, self.width(), self.height() - _MARGINS_HEIGHT, theme)
        if self.figure.one_per_page:
            return [[plot] for plot in plots]
        pages: list[list[Plot]] = []
        tallest = 0.0
        n_rows = 0
        for row in rows_of(plots, columns, self.width(), theme):
            least_height = max(self._least_height(plot, theme) for plot in row.plots)
            tallest = max(tallest, least_height)
            n_rows += 1
            if not pages or n_rows * tallest > self.height():  # the rows of a page are equally tall
                pages.append([])
                tallest = least_height
                n_rows = 1
            pages[-1] += row.plots
        return pages

    def _least_height(self, plot: Plot, theme: Theme) -> float:
        least: float = self.figure.least_height
        if plot.square:
            return max(least, _LEAST_SQUARE_HEIGHT)
        if plot.y.names:
            n_labels = min(len(plot.y.names.labels), _NAMES_WORTH_ROOM)
            return max(least, _MARGINS_HEIGHT + n_labels * theme.line_pitch)
        return least

    def _frame_at(self, point: QPointF) -> Frame | None:
        for frame in self.frames:
            reach = frame.area.adjusted(-_AREA_REACH, -_AREA_REACH, _AREA_REACH, _AREA_REACH)
            if not frame.plot.note and reach.contains(point):
                return frame
        return None

    def _ready_gestures(self, frame: Frame) -> Gestures:
        """Only a plot that is pointed at gets this, since doing it for every redraw would slow the sliders."""
        gestures = self._gestures[self.frames.index(frame)]
        gestures.cover(frame)
        return gestures

    def _on_zoomed(self) -> None:
        """Zoom every plot that holds the same axis."""
        index = self._gestures.index(self.sender())
        if index >= len(self.frames):  # the figure has changed in the midst of a drag
            return
        zoomed = self.frames[index].plot
        x = self._gestures[index].visible_range(vertical=False)
        y = self._gestures[index].visible_range(vertical=True)
        for plot in (plot for page in self.pages for plot in page):
            if x and plot.x is zoomed.x:
                self._zooms[Zoomed(plot.key, vertical=False)] = x
            if y and plot.y is zoomed.y:
                self._zooms[Zoomed(plot.key, vertical=True)] = y
        self._arrange()

    def _report_drag(self, drag: _AlphaDrag, point: QPointF, *, is_over: bool) -> None:
        values = drag.frame.value_at(point.x(), point.y())
        self.alpha_dragged.emit(values.y if drag.rule.horizontal else values.x, is_over)

    def _hover(self, point: QPointF) -> None:
        frame = self._frame_at(point)
        rule = alpha_rule_at(frame, point) if frame else None
        cursor = Qt.CursorShape.ArrowCursor
        if rule:
            cursor = Qt.CursorShape.SplitVCursor if rule.horizontal else Qt.CursorShape.SplitHCursor
        self.viewport().setCursor(cursor)
        hit = self.hit_at(point)
        self.hovered.emit(hit.text if hit else "")

    def _pick_next(self, frame: Frame, step: int) -> None:
        if frame.plot.targets:
            self._keyboard_target = (self._keyboard_target + step) % n_targets(frame)
            hit = frame.plot.targets.hit(self._keyboard_target)
            self.picked.emit(hit.changes)
            self.hovered.emit(hit.text)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        theme = screen_theme(self.palette())
        painter.save()
        painter.resetTransform()
        painter.fillRect(self.rect(), theme.colour("ground"))
        painter.drawPixmap(0, 0, self._picture)
        if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
            painter.setPen(theme.colour("accent"))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
        painter.restore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:  # pyqtgraph calls this by hand while it is being built
            self._is_resized = True
            turns().ask(self, self._draw)

    def event(self, event: QEvent) -> bool:
        if event.type() in _NEW_LOOKS:
            turns().ask(self, self._draw)
        return bool(super().event(event))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if frame := self._frame_at(event.position()):
            self._ready_gestures(frame)
            super().wheelEvent(event)
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self._pressed_at = event.position()
        frame = self._frame_at(event.position())
        if frame is None:
            return
        if rule := alpha_rule_at(frame, event.position()):
            self._drag = _AlphaDrag(frame, rule)
        else:
            self._ready_gestures(frame)
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._report_drag(self._drag, event.position(), is_over=False)
            return
        super().mouseMoveEvent(event)
        if event.buttons() == Qt.MouseButton.NoButton:
            self._hover(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if drag := self._drag:
            self._drag = None
            self._report_drag(drag, point, is_over=True)
        elif event.button() == Qt.MouseButton.LeftButton:
            super().mouseReleaseEvent(event)
            is_click = (
                self._pressed_at is not None and (point - self._pressed_at).manhattanLength() < _CLICK_SLIP
            )
            if is_click and (hit := self.hit_at(point)):
                self.picked.emit(hit.changes)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = None  # the release that follows is no click
        if self._zooms:
            self.reset_zoom()
        else:
            self.double_clicked.emit()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.hovered.emit("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrows pick, Page Up and Down turn the pages, + and − zoom, and 0 resets."""
        key = Qt.Key(event.key())
        frame = next((frame for frame in self.frames if n_targets(frame) > 0), None)
        if frame and key in _ARROW_KEYS:
            self._pick_next(frame, _ARROW_KEYS[key])
        elif frame and key in _ZOOM_KEYS:
            self._ready_gestures(frame).zoom_by(_ZOOM_KEYS[key])
        elif key in _PAGE_KEYS:
            self.show_page(self.page + _PAGE_KEYS[key])
        elif key == Qt.Key.Key_0:
            self.reset_zoom()
        else:
            event.ignore()


def _has_picture(plot: Plot) -> bool:
    return plot.dimmed or not (plot.note or plot.pending)


def _is_unavailable(plot: Plot) -> bool:
    return bool(plot.note) and not plot.pending
