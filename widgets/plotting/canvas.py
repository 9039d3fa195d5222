"""A figure on the screen: as many plots as fit, with zoom, hover, picking and the alpha line."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from softmode.widgets.plotting.frames import Frame, arrange, full_range
from softmode.widgets.plotting.painting import paint_frame
from softmode.widgets.plotting.spec import Figure, Hit, Plot, Range, Rule
from softmode.widgets.plotting.theme import screen_theme

MIN_WIDTH, MIN_SQUARE = 300, 230


class Canvas(pg.GraphicsView):
    picked = Signal(object)  # changes to the view
    hovered = Signal(str)
    alpha_dragged = Signal(float, bool)  # and whether the drag is over
    double_clicked = Signal()
    pages_changed = Signal()

    def __init__(self) -> None:
        super().__init__(background=None)
        self.figure = Figure([])
        self.frames: list[Frame] = []
        self.page = 0
        self.pages: list[list[Plot]] = []
        self._zooms: dict[tuple[str, str], Range] = {}
        self._boxes: list[pg.ViewBox] = []  # they turn the wheel and drags into ranges
        self._pressed = QPointF()
        self._dragging: tuple[Frame, Rule] | None = None
        self._cursor = -1
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setAcceptDrops(False)
        self.setMinimumSize(200, 110)

    def show_figure(self, figure: Figure) -> None:
        """A plot that is still being worked out keeps its last picture, dimmed."""
        old = {plot.key: plot for plot in self.figure.plots if plot.dimmed or not (plot.note or plot.pending)}
        plots = [
            replace(old[p.key], dimmed=True, pending=True) if p.pending and p.key in old else p
            for p in figure.plots
        ]
        self.figure = replace(figure, plots=plots)
        self._arrange()

    def show_page(self, page: int) -> None:
        self.page = page % max(1, len(self.pages))
        self._arrange()

    def clear(self) -> None:
        self.figure, self._dragging = Figure([]), None
        self.reset_zoom()

    def reset_zoom(self) -> None:
        self._zooms.clear()
        self._arrange()

    def _arrange(self) -> None:
        plots = list(self.figure.plots)
        n_columns = max(1, min(len(self.figure.columns), self.width() // MIN_WIDTH))
        least = MIN_SQUARE if any(plot.square for plot in plots) else self.figure.least_height
        fitting = n_columns * max(1, self.height() // least)
        plots.sort(key=lambda plot: bool(plot.note) and not plot.pending and len(self.figure.plots) > fitting)
        self.pages = [plots[start : start + fitting] for start in range(0, len(plots), fitting)]
        self.page = min(self.page, max(0, len(self.pages) - 1))
        self.frames = []
        if self.pages:
            page, theme = QRectF(self.rect()), screen_theme(self.palette())
            self.frames = arrange(
                self.pages[self.page], self.figure.columns[:n_columns], page, theme, self._zooms
            )
        while len(self._boxes) < len(self.frames):
            box = pg.ViewBox(enableMenu=False, defaultPadding=0)
            box.setFlag(box.GraphicsItemFlag.ItemIsFocusable, False)
            box.sigRangeChangedManually.connect(self._on_zoomed)
            self.scene().addItem(box)
            self._boxes.append(box)
        for i, box in enumerate(self._boxes):
            box.setVisible(i < len(self.frames) and not self.frames[i].plot.note)
        self.viewport().update()
        self.pages_changed.emit()

    def _frame_at(self, point: QPointF) -> Frame | None:
        """The plot under the point, with its view box made ready for the event that follows."""
        for frame, box in zip(self.frames, self._boxes, strict=False):
            if not frame.plot.note and frame.area.adjusted(-3, -3, 3, 3).contains(point):
                plot = frame.plot
                box.setGeometry(frame.area)
                box.invertY(frame.downward)
                box.setMouseEnabled(x=plot.square or not frame.downward, y=plot.square or frame.downward)
                (x_low, x_high), (y_low, y_high) = full_range(plot, False), full_range(plot, True)
                least = [2 if axis.names else None for axis in (plot.x, plot.y)]
                box.setLimits(
                    xMin=x_low,
                    xMax=x_high,
                    yMin=y_low,
                    yMax=y_high,
                    minXRange=least[0] or (x_high - x_low) / 1e4,
                    minYRange=least[1] or (y_high - y_low) / 1e4,
                )
                box.setRange(xRange=frame.x, yRange=frame.y, padding=0)
                box.updateMatrix()
                return frame
        return None

    def _on_zoomed(self) -> None:
        box = self.sender()
        if (index := self._boxes.index(box)) >= len(self.frames):
            return
        plot, box = self.frames[index].plot, self._boxes[index]
        for side, span, free in zip("xy", box.viewRange(), box.mouseEnabled(), strict=True):
            for other in self.figure.plots:
                if free and getattr(other, side) is getattr(plot, side):
                    self._zooms[other.key, side] = (span[0], span[1])
        self._arrange()

    def _hit(self, frame: Frame, point: QPointF) -> Hit | None:
        targets = frame.plot.targets
        if targets is None or frame.plot.dimmed:
            return None
        if heat := frame.heat:
            column, row = map(round, frame.value_at(point.x(), point.y()))
            inside = 0 <= column < len(heat.columns) and 0 <= row < len(heat.rows)
            return targets.hit(row * len(heat.columns) + column) if inside else None
        offsets = [
            pixels(values) - place
            for values, pixels, place in (
                (targets.x, frame.x_pixels, point.x()),
                (targets.y, frame.y_pixels, point.y()),
            )
            if values is not None
        ]
        distances = np.nan_to_num(np.square(offsets).sum(axis=0), nan=np.inf)
        return targets.hit(int(distances.argmin())) if np.isfinite(distances).any() else None

    def _alpha_rule(self, frame: Frame | None, point: QPointF) -> Rule | None:
        for mark in frame.plot.marks if frame and not frame.plot.dimmed else ():
            if frame and isinstance(mark, Rule) and mark.is_alpha:
                away = (
                    frame.y_pixels(mark.value) - point.y()
                    if mark.horizontal
                    else frame.x_pixels(mark.value) - point.x()
                )
                return mark if abs(away) <= 5 else None
        return None

    def _drag(self, point: QPointF, over: bool) -> None:
        if self._dragging:
            frame, rule = self._dragging
            self._dragging = None if over else self._dragging
            self.alpha_dragged.emit(frame.value_at(point.x(), point.y())[rule.horizontal], over)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        theme = screen_theme(self.palette())
        painter.save()
        painter.resetTransform()
        painter.fillRect(self.rect(), theme.colour("ground"))
        for frame in self.frames:
            paint_frame(painter, frame, theme)
        if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
            painter.setPen(theme.colour("accent"))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
        painter.restore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:  # pyqtgraph calls this by hand while it is being built
            self._arrange()

    def wheelEvent(self, event: QMouseEvent) -> None:
        self._frame_at(event.position())
        super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()
        frame = self._frame_at(self._pressed)
        if (
            frame
            and event.button() == Qt.MouseButton.LeftButton
            and (rule := self._alpha_rule(frame, self._pressed))
        ):
            self._dragging = (frame, rule)
        elif event.button() == Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._dragging:
            self._drag(point, over=False)
            return
        super().mouseMoveEvent(event)
        if event.buttons() == Qt.MouseButton.NoButton:
            frame = self._frame_at(point)
            rule, hit = self._alpha_rule(frame, point), frame and self._hit(frame, point)
            shapes = (Qt.CursorShape.SplitHCursor, Qt.CursorShape.SplitVCursor)
            self.viewport().setCursor(shapes[rule.horizontal] if rule else Qt.CursorShape.ArrowCursor)
            self.hovered.emit(hit.text if hit else "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._dragging:
            self._drag(point, over=True)
        elif event.button() == Qt.MouseButton.LeftButton:
            super().mouseReleaseEvent(event)
            frame = self._frame_at(point)
            if frame and (point - self._pressed).manhattanLength() < 4 and (hit := self._hit(frame, point)):
                self.picked.emit(hit.changes)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._pressed = QPointF(-99, -99)  # the release that follows is no click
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
        steps = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}
        factors = {Qt.Key.Key_Plus: 0.6, Qt.Key.Key_Equal: 0.6, Qt.Key.Key_Minus: 1 / 0.6}
        frame = next((frame for frame in self.frames if frame.plot.targets and not frame.plot.dimmed), None)
        if key in steps and frame and (targets := frame.plot.targets):
            places = targets.y if targets.x is None else targets.x
            n = (
                len(frame.heat.rows) * len(frame.heat.columns)
                if frame.heat
                else 0
                if places is None
                else len(places)
            )
            self._cursor = (self._cursor + steps[key]) % max(n, 1)
            if n:
                hit = targets.hit(self._cursor)
                self.picked.emit(hit.changes)
                self.hovered.emit(hit.text)
        elif key in factors and frame and self._frame_at(frame.area.center()):
            box = self._boxes[self.frames.index(frame)]
            box.scaleBy([factors[key] if free else 1 for free in box.mouseEnabled()])
            box.sigRangeChangedManually.emit(box.mouseEnabled())
        elif key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
            self.show_page(self.page + (1 if key == Qt.Key.Key_PageDown else -1))
        elif key == Qt.Key.Key_0:
            self.reset_zoom()
        else:
            event.ignore()
