"""The area of the panels, which each tab arranges in its own way. A panel is built when it is first shown."""

from itertools import pairwise

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QWidget

from softmode.analysis.messages import Unavailable
from softmode.analysis.pipeline.results import Pending, Results
from softmode.app.window.tabs import LAYOUTS, ROW_HEIGHTS, Tab, panels_of, stack_of
from softmode.widgets.catalogue import FIGURES, make_panel
from softmode.widgets.controls.variables import Variables
from softmode.widgets.look import GAP
from softmode.widgets.panels.base import Panel

_VARIABLES_WIDTH = 215  # pixels, at least
_VARIABLES_SHARE = 0.15  # of a wide window
_FIRST_IN_STACK = 1.6  # times as high as each panel under it
_FLOATING_SIZE = QSize(480, 380)
_AREA = Qt.DockWidgetArea.LeftDockWidgetArea  # there is no central widget, so one area fills the window
_ACROSS = Qt.Orientation.Horizontal
_DOWN = Qt.Orientation.Vertical


class Docks(QMainWindow):
    panel_built = Signal(object)
    rearranged = Signal()

    def __init__(self) -> None:
        super().__init__(dockNestingEnabled=True, animated=False)
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setContentsMargins(GAP, 0, GAP, 0)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.tab = Tab.OVERVIEW
        self.is_arranged = False
        self._resting: set[str] = set()  # panels of this tab that are hidden, since they have nothing to show
        self._asked_for: set[str] = set()  # which are shown even then
        self.panels: dict[str, Panel] = {}
        self.variables = Variables()
        self.addDockWidget(_AREA, self.variables)
        self._before_maximising: QByteArray | None = None
        self._settle = QTimer(self, singleShot=True, interval=0)
        self._settle.timeout.connect(self.rearranged)

    def panel(self, name: str) -> Panel:
        if name not in self.panels:
            panel = make_panel(name)
            self.panels[name] = panel
            self.addDockWidget(_AREA, panel)
            panel.hide()
            panel.visibilityChanged.connect(self._on_visibility)
            self.panel_built.emit(panel)
        return self.panels[name]

    def build_another(self) -> bool:
        """Build one panel ahead of its tab, since all of a tab's at once would stall. False if none is left."""
        missing = [name for tab in Tab for name in panels_of(tab) if name not in self.panels]
        if missing:
            self.panel(missing[0])
        return bool(missing)

    @property
    def shown(self) -> list[Panel]:
        return [panel for panel in self.panels.values() if not panel.isHidden()]

    @property
    def is_settling(self) -> bool:
        return self._settle.isActive()

    @property
    def current(self) -> Panel | None:
        """The panel with the keyboard, or else the first."""
        return self.focused or next(iter(self.shown), None)

    @property
    def focused(self) -> Panel | None:
        focus = QApplication.focusWidget()
        return next((panel for panel in self.shown if focus and panel.isAncestorOf(focus)), None)

    def switch(self, tab: Tab) -> None:
        """Go to a tab, as the user last left it."""
        self.remember()
        self.tab = tab
        self.is_arranged = True
        self._asked_for.clear()
        if not self._restore_remembered():
            self._arrange()
        self.rearranged.emit()

    def _restore_remembered(self) -> bool:
        stored = QSettings().value(f"tabs/{self.tab}/state")
        names = QSettings().value(f"tabs/{self.tab}/panels", [], list)
        if not isinstance(stored, QByteArray) or not isinstance(names, list):
            return False
        for panel in self.shown:
            panel.hide()
        for name in {*names, *panels_of(self.tab)} & set(FIGURES):
            self.panel(name)  # Qt restores only the docks that exist
        is_restored = self.restoreState(stored)
        self._resting = {name for name in names if name in self.panels and self.panels[name].isHidden()}
        return is_restored

    def remember(self) -> None:
        if self.is_arranged:
            self._restore()
            names = [*(panel.name for panel in self.shown), *self._resting]
            QSettings().setValue(f"tabs/{self.tab}/state", self.saveState())
            QSettings().setValue(f"tabs/{self.tab}/panels", names)

    def make_room(self, results: Results) -> None:
        """Hide the panels that have nothing to show for this data, and bring back those that now have."""
        if self._before_maximising is not None:
            return
        members = self._resting.union(panel.name for panel in self.shown)
        try:
            idle = {name for name in members - self._asked_for if not FIGURES[name].applies(results)}
        except Pending, Unavailable:
            return
        if idle == members:  # then they say why
            idle = set()
        width = self.variables.width()
        for name in idle ^ self._resting:
            self.panels[name].setVisible(name not in idle)
            self._give_room_to_panels(width)
        self._resting = idle

    def _give_room_to_panels(self, variables_width: int) -> None:
        """Qt would share a hidden panel's room with the list of variables."""
        if layout := self.layout():
            layout.activate()
        self.resizeDocks([self.variables], [variables_width], _ACROSS)

    def reset(self) -> None:
        self._before_maximising = None
        self._arrange()

    def _arrange(self) -> None:
        """Put the panels where the layout first has them."""
        layout = LAYOUTS[self.tab]
        stacks = [[list(map(self.panel, stack_of(cell))) for cell in row] for row in layout]
        self._resting.clear()
        self._clear()
        self._place(stacks)
        self._size(stacks, [list(row.values()) for row in layout])
        self._settle.start()

    def _clear(self) -> None:
        for dock in (self.variables, *self.panels.values()):
            dock.hide()  # or Qt keeps its place as that of a dock in view, and `restoreState` shows it
            dock.setFloating(False)
            self.removeDockWidget(dock)
        self.addDockWidget(_AREA, self.variables)
        self.variables.show()

    def _place(self, rows: list[list[list[Panel]]]) -> None:
        """Rows, then cells, then each cell's stack. In another order, a later row would split one panel alone."""
        self._split(self.variables, rows[0][0][0], _ACROSS)
        for above, below in pairwise(rows):
            self._split(above[0][0], below[0][0], _DOWN)
        for row in rows:
            for left, right in pairwise(row):
                self._split(left[0], right[0], _ACROSS)
            for stack in row:
                for upper, lower in pairwise(stack):
                    self._split(upper, lower, _DOWN)

    def _split(self, anchor: QDockWidget, panel: Panel, way: Qt.Orientation) -> None:
        self.splitDockWidget(anchor, panel, way)
        panel.show()

    def _size(self, rows: list[list[list[Panel]]], shares: list[list[float]]) -> None:
        variables_width = max(_VARIABLES_WIDTH, round(_VARIABLES_SHARE * self.window().width()))
        room = self.window().width() - variables_width
        heights = ROW_HEIGHTS.get(self.tab, [1] * len(rows))
        for row, of_row, height in zip(rows, shares, heights, strict=True):
            row_height = self.window().height() * height / sum(heights)
            widths = [round(room * share / sum(of_row)) for share in of_row]
            self.resizeDocks([stack[0] for stack in row], widths, _ACROSS)
            for stack in row:
                parts = [_FIRST_IN_STACK, *(1 for _ in stack[1:])]
                self.resizeDocks(
                    list(stack), [round(row_height * part / sum(parts)) for part in parts], _DOWN
                )
        self.resizeDocks([self.variables], [variables_width], _ACROSS)

    def bring(self, name: str) -> None:
        """Show a panel: in its own tab if it has one, and else floating."""
        home = next((tab for tab in Tab if name in panels_of(tab)), None)
        panel = self.panel(name)
        if panel.isHidden() and name not in self._resting and home:
            self.switch(home)
        self._asked_for.add(name)
        if name in self._resting:
            self._resting.remove(name)
            panel.show()
        self.bring_beside(name)

    def bring_beside(self, name: str) -> None:
        """Show a panel without leaving the tab: floating, if it is not one of this tab's."""
        panel = self.panel(name)
        if panel.isHidden():
            self.addDockWidget(_AREA, panel)
            panel.setFloating(True)
            panel.resize(_FLOATING_SIZE)
            panel.move(self.mapToGlobal(self.rect().bottomRight() - panel.rect().bottomRight()))
            panel.show()
        panel.raise_()

    def toggle(self, name: str) -> None:
        panel = self.panel(name)
        if panel.isHidden() and name not in panels_of(self.tab):
            self.addDockWidget(_AREA, panel, _ACROSS)
            self.resizeDocks([panel], [self.width() // 3], _ACROSS)
        self._asked_for.add(name)
        self._resting.discard(name)
        panel.setVisible(panel.isHidden())

    def maximise(self, name: str) -> None:
        """Or restore, if a panel is maximised."""
        if self._before_maximising is not None:
            self._restore()
        elif not self.panels[name].isFloating():
            self._before_maximising = self.saveState()
            for panel in self.shown:
                panel.setVisible(panel.name == name)
            widths = [self.variables.width(), self.width() - self.variables.width()]
            self.resizeDocks([self.variables, self.panels[name]], widths, _ACROSS)

    def focus_next(self) -> None:
        """Go to the next panel, in reading order: to its table or its plot."""
        panels = sorted(self.shown, key=lambda panel: (panel.y(), panel.x()))
        docks: list[QWidget] = [self.variables, *panels]
        stops = [self.variables.list, *map(_main_widget, panels)]
        focus = QApplication.focusWidget()
        following = next((i + 1 for i, dock in enumerate(docks) if focus and dock.isAncestorOf(focus)), 0)
        stop = stops[following % len(stops)]
        stop.window().setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        stop.activateWindow()
        stop.setFocus(Qt.FocusReason.TabFocusReason)

    def _restore(self) -> None:
        if self._before_maximising is not None:
            state = self._before_maximising
            self._before_maximising = None
            self.restoreState(state)

    def _on_visibility(self) -> None:
        self._settle.start()


def _main_widget(panel: Panel) -> QWidget:
    """The first in sight that takes the keyboard: beside the canvas if there is one, and else a control."""
    candidates = [*map(panel.splitter.widget, range(panel.splitter.count())), *panel.findChildren(QWidget)]
    for widget in candidates:
        if (
            widget
            and widget.isVisible()
            and widget.isEnabled()
            and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        ):
            return widget
    return panel
