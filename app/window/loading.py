"""Read and prepare a table in the background, and ask the user whatever the file leaves open."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QInputDialog

from softmode.analysis.dataset.roles import DoubtfulTarget
from softmode.analysis.messages import InputError
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.engine import Engine
from softmode.analysis.pipeline.project import Project
from softmode.analysis.pipeline.sources import open_file, settled
from softmode.analysis.reading.table import AmbiguousReading, Table
from softmode.analysis.settings import Reading, Settings
from softmode.app.document.tasks import Lane, Tasks
from softmode.app.window.frame import Frame
from softmode.widgets.controls.import_view import ImportView

_NO_TARGET = "(no target)"


@dataclass(frozen=True)
class Source:
    read: Callable[..., Project]  # takes the keywords of `read_table`, if `can_reread`
    path: Path | None = None
    can_reread: bool = False


def data_file(path: Path) -> Source:
    return Source(partial(open_file, path), path, can_reread=True)


@dataclass(frozen=True)
class Prepared:
    project: Project
    engine: Engine  # it holds the prepared data


def prepared(project: Project) -> Prepared:
    """Raises if the project's data cannot be prepared. Any thread may call this."""
    engine = Engine()
    if project.settings.features == ():  # saved with nothing ticked
        return Prepared(project, engine)
    data = engine.on_demand(project.table, project.settings).data
    fixed = settled(project, data)
    _, jobs = engine.resolve(fixed.table, fixed.settings, [steps.data])
    for job in jobs:
        engine.store(job, data)  # settling changes the key, but not the data
    return Prepared(fixed, engine)


class Loading(QObject):
    """It loads one thing at a time: a new request cancels the last."""

    failed = Signal(object)

    def __init__(self, frame: Frame, tasks: Tasks) -> None:
        super().__init__(frame)
        self._sources: WeakKeyDictionary[Table, Source] = WeakKeyDictionary()
        self._frame = frame
        self._tasks = tasks

    def run[Result](
        self,
        label: str,
        work: Callable[[], Result],
        on_done: Callable[[Result], object],
        on_error: Callable[[Exception], object] | None = None,
    ) -> None:
        self.cancel()
        self._tasks.start(label, work, on_done, on_error or self.failed.emit, Lane.READING)

    def cancel(self) -> None:
        self._tasks.cancel_lane(Lane.READING)

    def note_source(self, table: Table, source: Source) -> None:
        """So that the import view can read the table's file again."""
        if source.can_reread:
            self._sources[table] = source

    def source_of(self, table: Table) -> Source:
        return self._sources.get(table) or Source(partial(Project, table))

    def read(self, source: Source, then: Callable[[Project], object]) -> None:
        self.run("Reading", source.read, then, partial(self._on_unread, source, then))

    def prepare(self, source: Source, then: Callable[[Prepared], object], project: Project) -> None:
        on_error = partial(self._on_unprepared, source, then, project)
        self.run("Preparing", partial(prepared, project), then, on_error)

    def show_import_view(
        self,
        source: Source,
        then: Callable[[Project], object],
        table: Table | None,
        settings: Settings,
        message: str = "",
    ) -> None:
        view = ImportView(self._frame, table, settings, message, can_reread=source.can_reread)

        def on_read(project: Project) -> None:
            view.show_table(project.table)

        def on_unread(error: Exception) -> None:
            likeliest = error.table if isinstance(error, AmbiguousReading) else None
            view.show_table(likeliest, str(error))

        def on_reread(choices: dict[str, Any]) -> None:
            self.run("Reading", partial(source.read, **choices), on_read, on_unread)

        def on_imported(table: Table, settings: Settings) -> None:
            self.cancel()
            if table.other_sheets:
                table = replace(table, other_sheets={})
            then(Project(table, settings))

        view.reread.connect(on_reread)
        view.imported.connect(on_imported)
        view.rejected.connect(self.cancel)
        view.open()

    def _on_unread(self, source: Source, then: Callable[[Project], object], error: Exception) -> None:
        if isinstance(error, AmbiguousReading):
            self.show_import_view(source, then, error.table, Settings(), str(error))
        elif source.can_reread and _is_settled_by_reading(error):
            choose = partial(self.show_import_view, source, then, None, Settings(), str(error))
            self._frame.banner.tell(str(error), {"Choose how to read it…": choose})
        else:
            self.failed.emit(error)

    def _on_unprepared(
        self, source: Source, then: Callable[[Prepared], object], project: Project, error: Exception
    ) -> None:
        def try_again(imported: Project) -> None:
            self.prepare(source, then, replace(project, table=imported.table, settings=imported.settings))

        if isinstance(error, DoubtfulTarget):
            self._ask_target(project, error, try_again)
        elif isinstance(error, AmbiguousReading):
            self.show_import_view(source, try_again, error.table, project.settings, str(error))
        elif isinstance(error, InputError):
            show = partial(
                self.show_import_view, source, try_again, project.table, project.settings, str(error)
            )
            self._frame.banner.tell(str(error), {"Show the table…": show})
        else:
            self.failed.emit(error)

    def _ask_target(self, project: Project, doubt: DoubtfulTarget, then: Callable[[Project], object]) -> None:
        table = project.table
        others = [name for name in table.columns if table.is_numeric(name) and name not in doubt.candidates]
        dialog = QInputDialog(self._frame)
        dialog.setWindowTitle("Choose the target")
        dialog.setLabelText("Which column should the model predict?")
        dialog.setComboBoxItems([*doubt.candidates, _NO_TARGET, *others])

        def on_chosen(text: str) -> None:
            target = text if text in table.columns else None
            then(
                replace(project, settings=replace(project.settings, target=target, no_target=target is None))
            )

        dialog.textValueSelected.connect(on_chosen)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()


def _is_settled_by_reading(error: Exception) -> bool:
    return isinstance(error, InputError) and error.setting is not None and error.setting.owner is Reading
