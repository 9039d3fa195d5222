"""Add pins to the project, name them, remove them, and go back to them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QInputDialog

from softmode.analysis.messages import InputError
from softmode.analysis.pipeline.engine import Engine
from softmode.analysis.pipeline.pinning import pin
from softmode.analysis.pipeline.pins import Pin, renamed, with_pins
from softmode.analysis.pipeline.project import Project, is_project_name
from softmode.analysis.pipeline.sources import open_example, open_file
from softmode.app.document.tasks import Lane
from softmode.app.window.job import DocumentJob
from softmode.app.window.recent import recent_folder


class Pinning(DocumentJob):
    """The project is not closed while a pin is on its way, so each lands where it was made."""

    def pin_present(self) -> None:
        self._start(partial(pin, self._document.snapshot()))

    def pin_example(self, name: str) -> None:
        self._start(lambda: _pin_of(open_example(name)))

    def pin_files(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(
            self._window, "Add files to the comparison", str(recent_folder())
        )
        for name in names:
            self._start(partial(_pin_of_file, Path(name), self._document.project.settings.target))

    def rename(self, name: str) -> None:
        def on_named(new_name: str) -> None:
            if new_name.strip():
                self._set(renamed(self._pins, name, new_name))

        dialog = QInputDialog(self._window)
        dialog.setWindowTitle("Rename the pin")
        dialog.setLabelText("Its name in the table and the figure:")
        dialog.setTextValue(name)
        dialog.textValueSelected.connect(on_named)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def remove(self, name: str) -> None:
        self._set(tuple(each for each in self._pins if each.name != name))

    def remove_all(self) -> None:
        self._set(())

    def go_back_to(self, name: str) -> None:
        """One edit, so Undo returns to the model that was open."""
        for each in self._pins:
            if each.name == name and each.table and each.model:
                self._document.replace(
                    replace(self._document.project, table=each.table, settings=each.model.settings)
                )
                self.done.emit(f"Back at '{name}'. Undo returns.")

    @property
    def _pins(self) -> tuple[Pin, ...]:
        return self._document.project.pins

    def _start(self, work: Callable[[], Pin]) -> None:
        self._tasks.start("Pinning", work, self._on_pinned, self.failed.emit, Lane.PINNING)

    def _on_pinned(self, new: Pin) -> None:
        self._set(with_pins(self._pins, [new]))
        self.done.emit(f"Pinned as '{self._pins[-1].name}'. It is under Compare.")

    def _set(self, pins: tuple[Pin, ...]) -> None:
        self._document.replace(replace(self._document.project, pins=pins))


def _pin_of_file(path: Path, present_target: str | None) -> Pin:
    """A table that has the present target's column is compared on it."""
    project = open_file(path)
    if is_project_name(path):
        return _pin_of(project, path.stem)
    if present_target in project.table.columns:
        project = replace(project, settings=replace(project.settings, target=present_target))
    return _pin_of(project)


def _pin_of(project: Project, name: str = "") -> Pin:
    """Its data is not this project's, so it is not kept."""
    try:
        return pin(Engine().on_demand(project.table, project.settings), name).without_data()
    except InputError as error:
        raise InputError(
            f"'{project.table.name}' cannot be added as it is; open it, and pin it there. {error}"
        ) from error
