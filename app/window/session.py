"""Wires the document to the panels and the controls, and draws them when it changes."""

from typing import Any

from PySide6.QtCore import QObject, QTimer

from softmode.analysis.fields import Changes
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.answer import Topic
from softmode.analysis.pipeline.results import Results
from softmode.analysis.pipeline.step import Step
from softmode.analysis.settings import Settings
from softmode.app.document.document import Document
from softmode.app.document.tasks import Lane, Tasks
from softmode.app.window.commands import Commands
from softmode.app.window.docks import Docks
from softmode.app.window.frame import Frame
from softmode.app.window.menus import Menus
from softmode.app.window.status_bar import StatusBar
from softmode.app.window.tabs import EVIDENCE, Tab
from softmode.app.window.toolbar import Toolbar
from softmode.widgets.controls.alpha import AlphaControl, nearest
from softmode.widgets.controls.answer_bar import AnswerBar
from softmode.widgets.panels.base import Panel, State
from softmode.widgets.panels.commands import Command
from softmode.widgets.plotting.turns import turns

_BUILD_AHEAD_MS = 15  # between the hidden panels that are built
# A cancelled export takes back its drafts, or finishes its last renames, well within this.
_EXPORT_STOP_SECONDS = 3


class Session(QObject):
    def __init__(self, frame: Frame) -> None:
        super().__init__(frame)
        self.frame = frame
        self.tasks = Tasks(self)
        self.document = Document(self, self.tasks)
        self.docks = Docks()
        self.alpha = AlphaControl()
        self.answer = AnswerBar()
        self.status = StatusBar(self.alpha)
        self.commands = Commands(frame, self.document, self.tasks, self.docks)
        self.menus = Menus(frame, self.document, self.commands, self.docks, self.alpha)
        actions = self.menus.actions
        self.toolbar = Toolbar(actions["Open"], self.menus.exports, actions["Pin to compare"])
        self._wanted: set[Step[Any]] = set()  # the steps that the controls around the panels have read
        self._redraw = QTimer(self, singleShot=True, interval=0)
        self._redraw.timeout.connect(self._on_redraw)
        self._build_ahead = QTimer(self, singleShot=True, interval=_BUILD_AHEAD_MS)
        self._build_ahead.timeout.connect(self._on_build_ahead)

        frame.addToolBar(self.toolbar)
        frame.setStatusBar(self.status)
        frame.add_above_pages(self.answer)
        frame.pages.addWidget(self.docks)
        self.answer.hide()
        self.alpha.hide()
        self._connect()
        self._build_ahead.start()

    @property
    def is_idle(self) -> bool:
        """Whether all work is done, and drawn."""
        return not self.tasks.running and self.is_drawn

    @property
    def is_drawn(self) -> bool:
        return turns().is_idle and not self._redraw.isActive() and not self.docks.is_settling

    def edit(self, changes: Changes) -> None:
        self.commands.edit(changes)

    def close(self) -> bool:
        """Whether the window may close now. If it has to wait, it is closed again then."""
        closing = self.commands.closing
        if not closing.may_close():
            return False
        self.docks.remember()
        self._build_ahead.stop()
        self.commands.cancel()
        self.commands.recovering.close(keep_copy=closing.is_forced)
        self.tasks.wait(_EXPORT_STOP_SECONDS, Lane.EXPORTING)
        return True

    def _connect(self) -> None:
        variables = self.docks.variables
        for signal in (self.alpha.edited, self.answer.edited, variables.edited, variables.viewed):
            signal.connect(self.edit)
        self.answer.shown.connect(self._on_topic)
        self.answer.target_wanted.connect(variables.choose_target)
        self.toolbar.tab_chosen.connect(self.docks.switch)
        variables.curves_wanted.connect(self._on_curves_wanted)
        self.document.changed.connect(self._on_changed)
        self.document.opened.connect(self._on_opened)
        self.tasks.ticked.connect(self._on_ticked)
        self.commands.told.connect(self.status.readout.setText)
        self.alpha.alpha_moved.connect(self._on_alpha)
        self.alpha.rejected.connect(self.frame.banner.tell)
        self.status.button.clicked.connect(self._on_cancel_or_resume)
        self.docks.panel_built.connect(self._on_panel_built)
        self.docks.rearranged.connect(self._on_rearranged)

    def _on_panel_built(self, panel: Panel) -> None:
        panel.edited.connect(self.edit)
        panel.requested.connect(self._on_requested)
        panel.canvas.hovered.connect(self.status.readout.setText)
        panel.canvas.alpha_dragged.connect(self._on_alpha)

    def _on_topic(self, topic: Topic) -> None:
        self.docks.bring(EVIDENCE[topic])

    def _on_curves_wanted(self) -> None:
        self.docks.bring("curves")

    def _on_requested(self, command: str, argument: str) -> None:
        self.commands.run(Command(command), argument)  # Qt hands it over as plain text

    def _on_alpha(self, alpha: float, is_final: bool) -> None:
        grid = self.document.results.get(steps.grid) if self.document.results else None
        if grid is not None:
            on_grid = float(grid[nearest(grid, alpha)])
            self.document.edit({Settings.alpha: on_grid}, more_to_come=not is_final)

    def _on_rearranged(self) -> None:
        for panel in self.docks.panels.values():
            if panel.isHidden():
                panel.forget()
        self._on_changed()

    def _on_opened(self) -> None:
        if self.docks.tab is not Tab.OVERVIEW:
            self.docks.switch(Tab.OVERVIEW)

    def _on_changed(self) -> None:
        self._redraw.start()  # several changes in one turn of the event loop are drawn once

    def _on_redraw(self) -> None:
        document = self.document
        results = document.results
        if results is None:
            return
        if not self.docks.is_arranged:
            self._leave_welcome_page()
        self.frame.setWindowTitle(f"{document.origin.title(document.project)}[*] – Softmode")
        self.frame.setWindowModified(document.is_modified)
        self._show_controls(results.noting(self._wanted))
        self.docks.make_room(results.noting(self._wanted))
        has_drawn_all = self._show_panels(results)
        of_panels = set().union(*(panel.wanted for panel in self.docks.shown))
        if has_drawn_all:
            self._show_alpha_where_it_acts(of_panels)
        document.want(self._wanted | of_panels)

    def _on_build_ahead(self) -> None:
        """Mostly on the welcome page. Beside busy threads, even one panel would stall the window."""
        if not self.is_idle or self.docks.build_another():
            self._build_ahead.start()

    def _show_alpha_where_it_acts(self, wanted: set[Step[Any]]) -> None:
        """A panel that is still waiting may yet read alpha, so only finished panels hide it."""
        predicts_with_it = steps.score in wanted and self.document.project.settings.alpha is not None
        if steps.set_alpha in wanted or predicts_with_it:
            self.alpha.show()
        elif all(panel.state is not State.BUSY for panel in self.docks.shown):
            self.alpha.hide()

    def _leave_welcome_page(self) -> None:
        self.frame.pages.setCurrentWidget(self.docks)
        self.frame.pages.removeWidget(self.frame.welcome)  # or its height would hold the window open
        self.toolbar.show()
        self.answer.show()
        self.docks.switch(Tab.OVERVIEW)
        self.docks.variables.list.setFocus()

    def _show_controls(self, results: Results) -> None:
        self.menus.show_state()
        self.toolbar.show_state(self.docks.tab, len(self.document.project.pins))
        self.alpha.show_results(results)
        self.docks.variables.show_results(results, self.document.view.selected)
        self.answer.show_results(results)
        self._on_ticked()

    def _show_panels(self, results: Results) -> bool:
        """Whether all are up to date."""
        for panel in self.docks.shown:
            is_new = panel.results is None
            has_drawn = panel.show_results(results, self.document.view)
            if has_drawn and (is_new or self.tasks.running):
                self._redraw.start()  # a first drawing is slow, and so is any beside busy threads: one a turn
                return False
        return True

    def _on_ticked(self) -> None:
        self.status.show_work(self.tasks.running, paused=self.document.paused)

    def _on_cancel_or_resume(self) -> None:
        if self.tasks.running:
            self.commands.cancel()
        else:
            self.document.resume()
