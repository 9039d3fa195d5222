"""The menus."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from softmode.analysis.settings import Settings
from softmode.app.document.document import Document
from softmode.app.window.commands import Commands
from softmode.app.window.docks import Docks
from softmode.app.window.frame import Frame
from softmode.app.window.recent import recent_files
from softmode.app.window.tabs import Tab
from softmode.resources import EXAMPLES
from softmode.widgets.catalogue import FIGURES
from softmode.widgets.controls.about import AboutDialog
from softmode.widgets.controls.alpha import AlphaControl
from softmode.widgets.controls.dialogs import PreparationDialog, ResamplingDialog
from softmode.widgets.controls.fields import Fields
from softmode.widgets.controls.help import TUTORIAL, WINDOW
from softmode.widgets.controls.text import menu_text
from softmode.widgets.panels.commands import Command

Keys = QKeySequence.StandardKey


class Menus:
    def __init__(
        self, frame: Frame, document: Document, commands: Commands, docks: Docks, alpha: AlphaControl
    ) -> None:
        self.actions: dict[str, QAction] = {}  # by their text, without & and …; a panel's by its name
        self._frame = frame
        self._document = document
        self._commands = commands
        self._docks = docks
        self._alpha = alpha
        self._need_data: list[QAction] = []
        self._recent = QMenu("Open &recent", frame)
        self._examples = QMenu("E&xamples", frame)
        self.exports = QMenu(frame)
        self._fields = Fields(frame)
        self._fields.changed.connect(commands.edit)

        bar = frame.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_data(bar.addMenu("&Data"))
        self._fill_view(bar.addMenu("&View"))
        self._fill_help(bar.addMenu("&Help"))
        self.show_state()

    def show_state(self) -> None:
        history = self._document.history
        for action in self._need_data:
            action.setEnabled(history is not None)
        if history is None:
            return
        self.actions["Undo"].setEnabled(bool(history.past))
        self.actions["Redo"].setEnabled(bool(history.future))
        self._fields.show_records(history.present.settings)
        for tab in Tab:
            self.actions[tab].setChecked(tab is self._docks.tab)
        shown = {panel.name for panel in self._docks.shown}
        for name in FIGURES:
            self.actions[name].setChecked(name in shown)

    def _fill_file(self, menu: QMenu) -> None:
        commands = self._commands
        self._add(menu, "&Open…", commands.opening.browse, Keys.Open, always=True)
        menu.addMenu(self._recent)
        self._recent.aboutToShow.connect(self._on_recent)
        menu.addMenu(self._examples)
        self._examples.setToolTipsVisible(True)
        for name, example in EXAMPLES.items():
            action = self._add(self._examples, name, partial(commands.opening.open, name), always=True)
            action.setToolTip(f"{example.teaches}\n{example.credit}")
        self._add(menu, "&Save project", commands.saving.save, Keys.Save)
        self._add(menu, "Save project &as…", commands.saving.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        self._add(menu, "Pre&dict a file…", commands.data_changes.predict_file)
        self._add(menu, "Repla&ce the data…", commands.data_changes.replace_with_file)
        menu.addSeparator()
        exports = [
            self._add(menu, "&Export figure…", self._on_panel(Command.EXPORT_FIGURE), "Ctrl+E"),
            self._add(menu, "Export a&ll…", commands.exporting.export_all, "Ctrl+Shift+E"),
            self._add(menu, "Save re&port…", commands.exporting.save_report, "Ctrl+R"),
        ]
        self.exports.addActions(exports)
        menu.addSeparator()
        self._add(menu, "&Quit", self._frame.close, "Ctrl+Q", always=True)

    def _fill_edit(self, menu: QMenu) -> None:
        commands = self._commands
        self._add(menu, "&Undo", self._document.undo, Keys.Undo)
        self._add(menu, "&Redo", self._document.redo, Keys.Redo)
        menu.addSeparator()
        self._add(menu, "&Copy figure", self._on_panel(Command.COPY_FIGURE), "Ctrl+Shift+C")
        self._add(menu, "&Paste table", commands.opening.paste, Keys.Paste, always=True)
        self._add(menu, "&Find variable", commands.find_variable, Keys.Find)
        menu.addSeparator()
        self._add(menu, "Cancel &work", commands.cancel, "Esc", always=True)

    def _fill_data(self, menu: QMenu) -> None:
        commands = self._commands
        self._add(menu, "&Import view…", commands.data_changes.show_import_view, "Ctrl+I")
        self._add(menu, "&Filter rows and treat spectra…", partial(commands.show_dialog, PreparationDialog))
        self._add(menu, "&Resampling…", partial(commands.show_dialog, ResamplingDialog))
        order = menu.addMenu("&Order of features")
        self._need_data.append(order.menuAction())
        self._fields.menu_control(order, Settings.order)
        menu.addSeparator()
        self._add(menu, "&Lower alpha", partial(self._step_alpha, -1), "Ctrl+[")
        self._add(menu, "R&aise alpha", partial(self._step_alpha, 1), "Ctrl+]")
        self._add(menu, "&Default alpha", partial(commands.edit, {Settings.alpha: None}))
        self._add(menu, "&Pin to compare", commands.pinning.pin_present)

    def _fill_view(self, menu: QMenu) -> None:
        docks = self._docks
        for number, tab in enumerate(Tab, 1):
            action = self._add(menu, tab, partial(docks.switch, tab), f"Ctrl+{number}")
            action.setCheckable(True)
        menu.addSeparator()
        panels = menu.addMenu("&Panels")
        panels.addAction(docks.variables.toggleViewAction())
        for name, entry in FIGURES.items():
            action = self._add(panels, entry.title, partial(docks.toggle, name), name=name)
            action.setCheckable(True)
        self._add(menu, "&Next panel", docks.focus_next, "F6")
        self._add(menu, "&Maximise or restore panel", self._on_panel(Command.MAXIMISE), "Ctrl+M")
        self._add(menu, "&Reset layout", docks.reset)

    def _fill_help(self, menu: QMenu) -> None:
        self._add(menu, "This &panel", self._commands.help_on_focus, "F1", always=True)
        self._add(menu, "&Tutorial", partial(self._commands.help, TUTORIAL), always=True)
        self._add(menu, "&Contents and search", partial(self._commands.help, WINDOW), always=True)
        menu.addSeparator()
        self._add(menu, "&About", self._on_about, always=True)

    def _add(
        self,
        menu: QMenu,
        text: str,
        slot: Callable[[], object],
        keys: str | Keys | None = None,
        *,
        always: bool = False,
        name: str = "",
    ) -> QAction:
        """The action is disabled while nothing is open, unless `always`."""
        action = menu.addAction(text)
        action.triggered.connect(lambda: slot())  # without the signal's `checked`
        if isinstance(keys, str):
            action.setShortcut(QKeySequence(keys))
        elif keys is not None:
            action.setShortcuts(keys)
        if not always:
            self._need_data.append(action)
        self.actions[name or text.replace("&", "").rstrip("…")] = action
        return action

    def _on_panel(self, command: Command) -> Callable[[], None]:
        return partial(self._commands.run_on_current_panel, command)

    def _step_alpha(self, step: int) -> None:
        self._alpha.slider.setValue(self._alpha.slider.value() + step)

    def _on_recent(self) -> None:
        self._recent.clear()
        for path in recent_files():
            self._recent.addAction(menu_text(path.name), partial(self._commands.opening.open, path))

    def _on_about(self) -> None:
        AboutDialog(self._frame).open()
