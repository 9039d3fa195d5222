"""What every panel has: a title bar, a canvas, a menu, and its empty, busy, ready and failed states."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QDockWidget,
    QHBoxLayout,
    QLabel,
    QMenu,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from softmode.analysis.fields import Changes
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.results import Results
from softmode.analysis.pipeline.step import Step
from softmode.analysis.settings import Settings
from softmode.widgets.controls.fields import Fields
from softmode.widgets.controls.text import Line
from softmode.widgets.figures.entry import Entry
from softmode.widgets.figures.view import View
from softmode.widgets.icons import Icon, icon
from softmode.widgets.look import TITLE_PIXELS, on_ground, text_font
from softmode.widgets.panels.commands import Command
from softmode.widgets.panels.picked_row import PickedRow
from softmode.widgets.plotting.canvas import Canvas
from softmode.widgets.properties import configured

_ICON_SIZE = QSize(14, 14)
_PLAIN_VIEW = View()


class _TitleBar(QWidget):
    double_clicked = Signal()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()


class State(StrEnum):
    EMPTY = auto()
    BUSY = auto()
    READY = auto()
    FAILED = auto()


@dataclass(frozen=True)
class _Drawn:
    """All that a drawn figure depends on."""

    results: dict[Step[Any], object]  # None for a step that was pending
    settings: Settings  # without alpha, which is a step for the figures that follow it
    view: View

    def is_current(self, results: Results, settings: Settings, view: View) -> bool:
        same_results = all(results.known.get(step) is value for step, value in self.results.items())
        return same_results and settings == self.settings and view == self.view


class Panel(QDockWidget):
    edited = Signal(object)  # `Changes` to the settings or the view
    requested = Signal(str, str)  # a `Command`, and its argument

    def __init__(self, entry: Entry) -> None:
        super().__init__(entry.title)
        self.entry = entry
        self.name = entry.name
        configured(self, objectName=entry.name)
        self.results: Results | None = None
        self.view = View()
        self.wanted: set[Step[Any]] = set()  # the steps that its figure and controls have read
        self._drawn: _Drawn | None = None
        self.fields = Fields(self)
        self.canvas = Canvas()
        self.canvas.setAccessibleName(self.entry.title)
        self.picked_row = PickedRow(self.canvas)
        self.splitter = QSplitter(childrenCollapsible=False)
        self.splitter.addWidget(self.canvas)
        body = on_ground(QWidget())
        self.body = QVBoxLayout(body)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(0)
        self.body.addWidget(self.splitter, 1)
        self.setWidget(body)
        self.menu = self._menu()
        self._title_bar()

        self.fields.changed.connect(self._on_field)
        self.canvas.picked.connect(self._on_picked)
        self.picked_row.edited.connect(self.edited)
        self.canvas.pages_changed.connect(self._on_pages)
        self.canvas.double_clicked.connect(partial(self.request, Command.MAXIMISE))
        body.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)  # for its tables
        body.customContextMenuRequested.connect(self._on_body_menu)
        self.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.canvas.customContextMenuRequested.connect(self._on_context_menu)
        self.build()

    def build(self) -> None:
        """Add this panel's own controls."""

    def show_controls(self, results: Results, view: View) -> None:
        """Bring this panel's own controls up to date."""
        self.fields.show_records(results.settings, view)

    def add_controls(self, widget: QWidget) -> None:
        self.body.insertWidget(self.body.count() - 1, widget)

    def request(self, command: Command, argument: str | bool = "") -> None:
        self.requested.emit(command, argument if isinstance(argument, str) and argument else self.name)

    def button(self, text: str, command: Command) -> QToolButton:
        button = configured(QToolButton(), text=text)
        button.clicked.connect(partial(self.request, command))
        return button

    @property
    def state(self) -> State:
        plots = self.canvas.figure.plots
        if not plots:
            return State.EMPTY
        if any(plot.pending for plot in plots):
            return State.BUSY
        shows_only_notes = all(plot.note for plot in plots) and not self.canvas.isHidden()
        return State.FAILED if shows_only_notes else State.READY

    def show_results(self, results: Results, view: View) -> bool:
        """Draws only if something that the figure depends on has changed, and says whether it did."""
        previous = self.results
        self.results = results
        self.view = view
        settings = replace(results.settings, alpha=None)
        if self._drawn and self._drawn.is_current(results, settings, self.part_of(view)):
            return False
        if previous and previous.table is not results.table:
            self.canvas.clear()
        elif previous and previous.peek(steps.data) is not results.peek(steps.data):
            self.canvas.reset_zoom()

        read: set[Step[Any]] = {steps.data}
        self.canvas.show_figure(self.entry.draw(results.noting(read), view))
        self.picked_row.show_results(results, view)
        self.show_controls(results.noting(read), view)
        self._drawn = _Drawn({step: results.known.get(step) for step in read}, settings, self.part_of(view))
        # A plot stops at the first step that is pending, and will still want those after it.
        self.wanted = self.wanted | read if self.state is State.BUSY else read
        return True

    def part_of(self, view: View) -> View:
        """What its figure depends on. The sliders of one panel must not redraw all the others."""
        return replace(view, toy=_PLAIN_VIEW.toy, slide=_PLAIN_VIEW.slide)

    def forget(self) -> None:
        """Let go of the results while hidden, so that old data does not stay in memory."""
        self.results = None
        self.wanted = set()
        self._drawn = None
        self.canvas.clear()
        self.picked_row.forget()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.isFloating():  # with no outline, it would merge with the panels under it
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), self.palette().placeholderText())
        else:
            super().paintEvent(event)

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        tables = self.entry.table_names
        menu.addAction(self.picked_row.action)
        menu.addSeparator()
        menu.addAction("Copy figure", partial(self.request, Command.COPY_FIGURE))
        menu.addAction("Export figure…", partial(self.request, Command.EXPORT_FIGURE))
        menu.addSeparator()
        menu.addAction("Copy numbers", partial(self.request, Command.COPY_NUMBERS, tables[0]))
        for table in tables:
            which = f": {table.replace('_', ' ')}" if len(tables) > 1 else ""
            menu.addAction(f"Save numbers{which}…", partial(self.request, Command.SAVE_NUMBERS, table))
        menu.addSeparator()
        menu.addAction("Zoom out", self.canvas.reset_zoom)
        menu.addAction("Maximise or restore", partial(self.request, Command.MAXIMISE))
        menu.addAction("Float or dock", self._on_float)
        menu.addAction("Help", partial(self.request, Command.HELP))
        menu.addAction("Close", self.close)
        return menu

    def _title_bar(self) -> None:
        bar = on_ground(_TitleBar())
        bar.double_clicked.connect(partial(self.request, Command.MAXIMISE))
        self.title = Line(self.entry.title)
        self.title.setFont(text_font(TITLE_PIXELS, bold=True))
        self._page = configured(QLabel(), foregroundRole=QPalette.ColorRole.PlaceholderText)
        self.bar = QHBoxLayout(bar)
        self.bar.setContentsMargins(6, 2, 2, 0)
        self.bar.setSpacing(0)
        self.bar.addWidget(self.title, 1)
        self.bar.addWidget(self.picked_row, 1)
        self.previous = self._bar_button(Icon.PREVIOUS, "Previous plots")
        self.bar.addWidget(self._page)
        self.next = self._bar_button(Icon.NEXT, "Next plots")
        self.previous.clicked.connect(partial(self._on_turn, -1))
        self.next.clicked.connect(partial(self._on_turn, 1))
        self._bar_button(Icon.EXPORT, "Export the figure").clicked.connect(
            partial(self.request, Command.EXPORT_FIGURE)
        )
        self._bar_button(Icon.HELP, "Help (F1)").clicked.connect(partial(self.request, Command.HELP))
        self.add_menu(Icon.MORE, "Copy, save the numbers, maximise or close", self.menu)
        self.setTitleBarWidget(bar)

    def _bar_button(self, face: Icon | str, tip: str, place: int = -1) -> QToolButton:
        button = configured(
            QToolButton(autoRaise=True), toolTip=tip, accessibleName=tip, focusPolicy=Qt.FocusPolicy.NoFocus
        )
        if isinstance(face, Icon):
            configured(button, icon=icon(face), iconSize=_ICON_SIZE)
        else:
            button.setText(face)
        self.bar.insertWidget(place, button)
        return button

    def add_menu(self, face: Icon | str, tip: str, menu: QMenu, place: int = -1) -> None:
        button = self._bar_button(face, tip, place)
        button.setMenu(menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def _on_field(self, changes: Mapping[Any, Any]) -> None:
        self.edited.emit(changes)

    def _on_picked(self, changes: Changes) -> None:
        self.edited.emit(changes)

    def _on_turn(self, step: int, checked: bool = False) -> None:
        self.canvas.show_page(self.canvas.page + step)

    def show_canvas(self, is_shown: bool) -> None:
        self.canvas.setVisible(is_shown)
        self._on_pages()

    def _on_pages(self) -> None:
        n_pages = len(self.canvas.pages)
        self._page.setText(f"{self.canvas.page + 1}/{n_pages}")
        for widget in (self.previous, self._page, self.next):
            widget.setVisible(n_pages > 1 and not self.canvas.isHidden())

    def _on_float(self) -> None:
        self.setFloating(not self.isFloating())

    def _on_context_menu(self, point: QPoint) -> None:
        self.picked_row.pick_at(QPointF(point))
        self.menu.popup(self.canvas.mapToGlobal(point))

    def _on_body_menu(self, point: QPoint) -> None:
        self.menu.popup(self.widget().mapToGlobal(point))
