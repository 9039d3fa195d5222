"""What every panel has: a title bar, a canvas, a menu, and its empty, busy, ready and failed states."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFont, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QHBoxLayout,
    QLabel,
    QMenu,
    QSplitter,
    QStyleOptionToolButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from softmode.analysis.pipeline.results import Results
from softmode.widgets.controls.fields import Fields
from softmode.widgets.controls.text import Line
from softmode.widgets.figures.catalogue import FIGURES
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.canvas import Canvas
from softmode.widgets.properties import configured


class _TitleBar(QWidget):
    double_clicked = Signal()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()


class _BarButton(QToolButton):
    """With no arrow for its menu. A style sheet could say so, but would not follow a change of theme."""

    def initStyleOption(self, option: QStyleOptionToolButton) -> None:
        super().initStyleOption(option)
        option.features &= ~QStyleOptionToolButton.ToolButtonFeature.HasMenu


class Panel(QDockWidget):
    edited = Signal(object)  # changes to the settings or the view, told apart by their names
    requested = Signal(str, str)  # a command of the window's, and its argument

    def __init__(self, name: str) -> None:
        self.name, self.entry = name, FIGURES[name]
        super().__init__(self.entry.title)
        configured(self, objectName=name)
        self.results: Results | None = None
        self.view = View()
        self._drawn: tuple[Any, ...] = ()
        self.fields = Fields(self)
        self.canvas = Canvas()
        self.canvas.setAccessibleName(self.entry.title)
        self.splitter = QSplitter(childrenCollapsible=False)
        self.splitter.addWidget(self.canvas)
        body = configured(QWidget(), autoFillBackground=True)
        self.body = QVBoxLayout(body)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(0)
        self.body.addWidget(self.splitter, 1)
        self.setWidget(body)
        self.menu = self._menu()
        self._title_bar()

        self.fields.changed.connect(self._on_field)
        self.canvas.picked.connect(self._on_picked)
        self.canvas.pages_changed.connect(self._on_pages)
        self.canvas.double_clicked.connect(partial(self.request, "maximise"))
        self.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.canvas.customContextMenuRequested.connect(self._on_context_menu)
        self.build()

    def build(self) -> None:
        """Add this panel's own controls."""

    def show_controls(self, results: Results, view: View) -> None:
        """Bring this panel's own controls up to date."""
        self.fields.show_values({**vars(results.settings), **vars(view)})

    def add_controls(self, widget: QWidget) -> None:
        self.body.insertWidget(self.body.count() - 1, widget)

    def request(self, command: str, argument: str | bool = "") -> None:
        self.requested.emit(command, argument if isinstance(argument, str) and argument else self.name)

    def button(self, text: str, command: str) -> QToolButton:
        button = configured(QToolButton(), text=text)
        button.clicked.connect(partial(self.request, command))
        return button

    @property
    def state(self) -> str:
        plots = self.canvas.figure.plots
        if not plots:
            return "empty"
        return (
            "busy"
            if any(plot.pending for plot in plots)
            else "failed"
            if all(plot.note for plot in plots)
            else "ready"
        )

    def show_results(self, results: Results, view: View) -> bool:
        """Draws only if something that the figure depends on has changed, and says whether it did."""
        steps = [results.steps.get(name) for name in ("data", "feature_places", "plateau", *self.entry.steps)]
        alpha = results.settings.alpha if self.entry.follows_alpha else None
        drawn = (tuple(map(id, steps)), view, {**vars(results.settings), "alpha": alpha})
        previous, self.results, self.view = self.results, results, view
        if drawn == self._drawn:
            return False
        self._drawn = drawn
        if previous and previous.table is not results.table:
            self.canvas.clear()
        elif previous and previous.get("data") is not results.get("data"):
            self.canvas.reset_zoom()
        self.canvas.show_figure(self.entry.draw(results, view))
        self.show_controls(results, view)
        return True

    def forget(self) -> None:
        """Let go of the results while hidden, so that old data does not stay in memory."""
        self.results, self._drawn = None, ()
        self.canvas.clear()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.isFloating():  # with no outline, it would merge with the panels under it
            with QPainter(self) as painter:
                painter.fillRect(self.rect(), self.palette().placeholderText())
        else:
            super().paintEvent(event)

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        menu.addAction("Copy figure", partial(self.request, "copy_figure"))
        menu.addAction("Export figure…", partial(self.request, "export_figure"))
        menu.addSeparator()
        menu.addAction("Copy numbers", partial(self.request, "copy_numbers", self.entry.tables[0]))
        for table in self.entry.tables:
            which = f": {table.replace('_', ' ')}" * (len(self.entry.tables) > 1)
            menu.addAction(f"Save numbers{which}…", partial(self.request, "save_numbers", table))
        menu.addSeparator()
        menu.addAction("Zoom out", self.canvas.reset_zoom)
        menu.addAction("Maximise or restore", partial(self.request, "maximise"))
        menu.addAction("Float or dock", self._on_float)
        menu.addAction("Help", partial(self.request, "help"))
        menu.addAction("Close", self.close)
        return menu

    def _title_bar(self) -> None:
        bar = configured(_TitleBar(), autoFillBackground=True)
        bar.double_clicked.connect(partial(self.request, "maximise"))
        title = Line(self.entry.title)
        title.setFont(QFont(self.font().family(), weight=QFont.Weight.DemiBold))
        self._page = QLabel()
        self.bar = QHBoxLayout(bar)
        self.bar.setContentsMargins(6, 0, 0, 0)
        self.bar.setSpacing(0)
        self.bar.addWidget(title, 1)
        self.previous = self._bar_button("‹", "Previous plots")
        self.bar.addWidget(self._page)
        self.next = self._bar_button("›", "Next plots")
        self.previous.clicked.connect(partial(self._on_turn, -1))
        self.next.clicked.connect(partial(self._on_turn, 1))
        self._bar_button("?", "Help (F1)").clicked.connect(partial(self.request, "help"))
        self.add_menu("…", "Copy, export and more", self.menu)
        self._bar_button("×", "Close").clicked.connect(self.close)
        self.setTitleBarWidget(bar)

    def _bar_button(self, text: str, tip: str, place: int = -1) -> QToolButton:
        button = configured(
            _BarButton(autoRaise=True),
            text=text,
            toolTip=tip,
            accessibleName=tip,
            focusPolicy=Qt.FocusPolicy.NoFocus,
        )
        self.bar.insertWidget(place, button)
        return button

    def add_menu(self, text: str, tip: str, menu: QMenu, place: int = -1) -> None:
        button = self._bar_button(text, tip, place)
        button.setMenu(menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def _on_field(self, changes: dict[str, Any]) -> None:
        self.edited.emit(changes)

    def _on_picked(self, changes: dict[str, Any]) -> None:
        self.edited.emit(changes)

    def _on_turn(self, step: int, checked: bool = False) -> None:
        self.canvas.show_page(self.canvas.page + step)

    def _on_pages(self) -> None:
        n_pages = len(self.canvas.pages)
        self._page.setText(f"{self.canvas.page + 1}/{n_pages}")
        for widget in (self.previous, self._page, self.next):
            widget.setVisible(n_pages > 1)

    def _on_float(self) -> None:
        self.setFloating(not self.isFloating())

    def _on_context_menu(self, point: Any) -> None:
        self.menu.popup(self.canvas.mapToGlobal(point))
