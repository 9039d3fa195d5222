"""Bring other data into the open analysis: rows to predict, a corrected file, or the same file read anew."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from softmode.analysis.fields import Changes, with_changes
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.likeness import Likeness, ModelColumns, read_alike
from softmode.analysis.pipeline.project import Project, is_project_name
from softmode.analysis.pipeline.replacing import replace_data
from softmode.analysis.pipeline.sources import open_file
from softmode.analysis.reading.table import Table
from softmode.analysis.settings import Settings
from softmode.app.document.document import Document
from softmode.app.window.frame import Frame
from softmode.app.window.loading import Loading, Prepared, Source, data_file, prepared
from softmode.app.window.places import ask_file
from softmode.app.window.questions import ask
from softmode.app.window.recent import remember
from softmode.widgets.controls.typed_row import TypedRowDialog


class DataChanges(QObject):
    to_open = Signal(object, object)  # a dropped path that starts a new analysis; its Project, if it is read
    rows_added = Signal()

    def __init__(self, frame: Frame, document: Document, loading: Loading) -> None:
        super().__init__(frame)
        self._frame = frame
        self._document = document
        self._loading = loading

    def take_dropped(self, path: Path) -> None:
        """Asks what to do only if the file has the columns of the open model."""
        if self._document.is_open and not is_project_name(path):
            self._read(path, self._on_dropped)
        else:
            self.to_open.emit(path, None)

    def predict_file(self) -> None:
        if path := ask_file(self._frame, "Predict the rows of a file"):
            self._read(path, self._predict)

    def type_row(self) -> None:
        results = self._document.results
        if results and (data := results.peek(steps.data)):
            dialog = TypedRowDialog(self._frame, data, self._document.project.new_rows)
            dialog.typed.connect(self._add_rows)
            dialog.open()

    def forget_new_rows(self) -> None:
        self._document.replace(replace(self._document.project, new_rows=None))

    def replace_with_file(self) -> None:
        if path := ask_file(self._frame, "Replace the data, and keep the analysis"):
            self._read(path, self._replace)

    def show_import_view(self) -> None:
        base = self._document.project
        source = self._loading.source_of(base.table)
        prepare = partial(self._loading.prepare, source, partial(self._on_imported, source, base.settings))
        self._loading.show_import_view(source, prepare, base.table, base.settings)

    def _model_columns(self) -> ModelColumns:
        project = self._document.project
        results = self._document.results
        if results and (data := results.peek(steps.data)):
            return ModelColumns(data.recipe.needed_columns, data.target)
        return ModelColumns(list(project.table.columns), project.settings.target)

    def _read(self, path: Path, then: Callable[[Path, Project], None]) -> None:
        known = self._document.project.table.reading
        columns = self._model_columns()

        def read(**choices: Any) -> Project:
            if choices or is_project_name(path):
                return open_file(path, **choices)
            return Project(read_alike(path, known, columns))

        self._loading.read(Source(read, path, can_reread=not is_project_name(path)), partial(then, path))

    def _on_dropped(self, path: Path, dropped: Project) -> None:
        columns = self._model_columns()
        likeness = columns.likeness(dropped.table)
        open_it = partial(self.to_open.emit, path, dropped)
        answers: dict[str, Callable[[], object]] = {}
        if likeness is not Likeness.OTHER and columns.target is not None:
            answers["Predict these rows"] = partial(self._predict, path, dropped)
        if likeness is Likeness.ALL:
            answers["Replace the data"] = partial(self._replace, path, dropped)
        if not answers:
            open_it()
            return
        text = f"'{path.name}' has the columns of this model. What should be done with it?"
        ask(self._frame, "Another file", text, answers | {"Open as a new analysis": open_it})

    def _predict(self, path: Path, new: Project) -> None:
        self._protect(path)
        self._add_rows(self._model_columns().sheet_of(new.table))

    def _add_rows(self, rows: Table) -> None:
        self._frame.banner.hide()
        self._document.replace(replace(self._document.project, new_rows=rows))
        self.rows_added.emit()

    def _replace(self, path: Path, new: Project) -> None:
        base = self._document.project

        def on_prepared(replaced: Prepared) -> None:
            if (
                self._document.project is not base
            ):  # edited meanwhile, and that edit is to be carried over too
                self._replace(path, new)
                return
            remember(path)
            self._protect(path)
            if not is_project_name(path):
                self._loading.note_source(replaced.project.table, data_file(path))
            self._take(replaced)

        self._loading.run("Replacing the data", lambda: prepared(replace_data(base, new.table)), on_prepared)

    def _on_imported(self, source: Source, base: Settings, imported: Prepared) -> None:
        present = self._document.project
        edited_meanwhile: Changes = {
            setting: setting.of(present.settings)
            for setting in Settings.settings()
            if setting.of(present.settings) != setting.of(base)
        }
        settings = with_changes(imported.project.settings, edited_meanwhile)
        self._loading.note_source(imported.project.table, source)
        self._take(
            replace(imported, project=replace(present, table=imported.project.table, settings=settings))
        )

    def _take(self, edit: Prepared) -> None:
        self._frame.banner.hide()
        self._document.engine = edit.engine
        self._document.replace(edit.project)

    def _protect(self, path: Path) -> None:
        origin = self._document.origin
        self._document.origin = replace(origin, data_files=tuple({*origin.data_files, path}))
