"""All that the menus and the panels can ask for. This is where opening, saving and exporting are joined."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from softmode.analysis.fields import Changes
from softmode.analysis.messages import InputError
from softmode.analysis.pipeline.project import Project
from softmode.analysis.settings import Settings
from softmode.app.document.document import Document, expected_message
from softmode.app.document.tasks import Tasks
from softmode.app.window.banner import Remedies
from softmode.app.window.closing import Closing
from softmode.app.window.data_changes import DataChanges
from softmode.app.window.docks import Docks
from softmode.app.window.exporting import Exporting
from softmode.app.window.frame import Frame
from softmode.app.window.loading import Loading
from softmode.app.window.opening import Opening
from softmode.app.window.pinning import Pinning
from softmode.app.window.recovering import Recovering
from softmode.app.window.saving import Saving
from softmode.widgets.controls.dialogs import PreparationDialog, ResamplingDialog
from softmode.widgets.controls.help import WINDOW, HelpDialog
from softmode.widgets.panels.commands import Command

type SettingsDialog = type[PreparationDialog] | type[ResamplingDialog]

# The settings whose controls are out of sight, in a dialog.
_DIALOGS: dict[SettingsDialog, Collection[object]] = {
    PreparationDialog: (Settings.filters, Settings.snv, Settings.derivative, Settings.window),
    ResamplingDialog: (
        Settings.resample,
        Settings.cluster_repeats,
        Settings.no_cluster,
        Settings.n_resamples,
        Settings.seed,
    ),
}


class Commands(QObject):
    told = Signal(str)  # for the status bar

    def __init__(self, frame: Frame, document: Document, tasks: Tasks, docks: Docks) -> None:
        super().__init__(frame)
        self._frame = frame
        self._document = document
        self._tasks = tasks
        self._docks = docks
        loading = Loading(frame, tasks)
        self.saving = Saving(frame, document, tasks)
        self.opening = Opening(frame, document, loading, self.saving.once_saved)
        self.data_changes = DataChanges(frame, document, loading)
        self.exporting = Exporting(frame, document, tasks)
        self.pinning = Pinning(frame, document, tasks)
        self.recovering = Recovering(frame.offer, document)
        self.closing = Closing(frame, tasks, self.saving)

        for source in (document, loading, self.saving, self.exporting, self.pinning, self.recovering):
            source.failed.connect(self._on_failed)
        for signal in (self.saving.done, self.exporting.done, self.pinning.done, self.closing.waiting):
            signal.connect(self.told)
        self.data_changes.to_open.connect(self._on_dropped_to_open)
        self.data_changes.rows_added.connect(partial(docks.bring, "new_rows"))
        self.recovering.chosen.connect(self.opening.recover)
        self.opening.recovered.connect(self.recovering.adopt)

        self._handlers: dict[Command, Callable[[str], object]] = {
            Command.COPY_FIGURE: self.exporting.copy_figure,
            Command.EXPORT_FIGURE: self.exporting.export_figure,
            Command.COPY_NUMBERS: self.exporting.copy_numbers,
            Command.SAVE_NUMBERS: self.exporting.save_numbers,
            Command.MAXIMISE: docks.maximise,
            Command.SHOW: docks.bring,
            Command.SHOW_BESIDE: docks.bring_beside,
            Command.HELP: self.help,
            Command.TELL: self.told.emit,
            Command.OPEN_TOY: lambda _: self.opening.open_toy(),
            Command.PREDICT_FILE: lambda _: self.data_changes.predict_file(),
            Command.TYPE_ROW: lambda _: self.data_changes.type_row(),
            Command.FORGET_NEW_ROWS: lambda _: self.data_changes.forget_new_rows(),
            Command.PIN_FILES: lambda _: self.pinning.pin_files(),
            Command.PIN_EXAMPLE: self.pinning.pin_example,
            Command.RENAME_PIN: self.pinning.rename,
            Command.REMOVE_PIN: self.pinning.remove,
            Command.GO_BACK_TO_PIN: self.pinning.go_back_to,
            Command.REMOVE_ALL_PINS: lambda _: self.pinning.remove_all(),
        }

    def run(self, command: Command, argument: str) -> None:
        self._handlers[command](argument)

    def run_on_current_panel(self, command: Command) -> None:
        if panel := self._docks.current:
            self.run(command, panel.name)

    def edit(self, changes: Changes) -> None:
        self._frame.banner.hide()
        self._document.edit(changes)

    def show_dialog(self, kind: SettingsDialog) -> None:
        dialog = kind(self._frame, self._document.project.settings)
        dialog.edited.connect(self.edit)
        dialog.open()

    def cancel(self) -> None:
        """Stop all work but saving, and whatever was waiting for it."""
        self.saving.drop_sequel()
        self.closing.give_up()
        self._document.pause()
        self._tasks.cancel_all()

    def find_variable(self) -> None:
        self._docks.variables.show()
        self._docks.variables.search.setFocus()

    def help(self, topic: str) -> None:
        HelpDialog(self._frame, topic).show()

    def help_on_focus(self) -> None:
        panel = self._docks.focused
        self.help(panel.name if panel else WINDOW)

    def _on_dropped_to_open(self, path: Path, project: Project | None) -> None:
        if project is None:
            self.opening.open(path)
        else:
            self.opening.open_read(path, project)

    def _on_failed(self, error: Exception) -> None:
        self.closing.give_up()  # or the window would close over the message
        if message := expected_message(error):
            self._frame.banner.tell(message, self._remedies(error))
        else:
            self._frame.on_unexpected(type(error), error, error.__traceback__)

    def _remedies(self, error: Exception) -> Remedies:
        """A button that leads to the control of the setting that would settle the error."""
        setting = error.setting if isinstance(error, InputError) else None
        if setting is None or not self._document.is_open:
            return {}
        for dialog, settings in _DIALOGS.items():
            if setting in settings:
                return {"Change it…": partial(self.show_dialog, dialog)}
        return {}
