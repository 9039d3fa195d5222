"""Save the project, and see that nothing unsaved is lost when it is about to be closed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from softmode.analysis import files
from softmode.analysis.pipeline.project import SUFFIX, ChangedElsewhere, Project, save_project
from softmode.app.document.document import Document
from softmode.app.document.tasks import Lane, Tasks
from softmode.app.window.job import DocumentJob
from softmode.app.window.places import ask_path, safe_stem
from softmode.app.window.questions import ask
from softmode.app.window.recent import recent_folder, remember

type Sequel = Callable[[], object]  # what the user was about to do
_Button = QMessageBox.StandardButton


class Saving(DocumentJob):
    def __init__(self, window: QWidget, document: Document, tasks: Tasks) -> None:
        super().__init__(window, document, tasks)
        self._sequel: Sequel | None = None  # it waits until the project has settled
        self._released: Project | None = None
        self._save_again = False
        self._is_asking = False
        tasks.ticked.connect(self._go_on)

    @property
    def is_settled(self) -> bool:
        """Whether no save is under way, and no pin is on its way into the project."""
        is_working = self._tasks.in_lane(Lane.SAVING) or self._tasks.in_lane(Lane.PINNING)
        return not (is_working or self._is_asking)

    def save(self) -> None:
        self._save(None)

    def save_as(self) -> None:
        self._save_as(None)

    def once_saved(self, sequel: Sequel, released: Project | None = None) -> None:
        """Go on if nothing would be lost, or once the user has saved or discarded the changes.

        `released` is a state of the project that the user has already agreed to close.
        """
        if not self.is_settled:
            self._sequel = sequel
            self._released = released
            return
        if not self._document.is_modified or self._document.project is released:
            sequel()
            return
        with self._asking():
            answer = QMessageBox.question(
                self._window,
                "Unsaved changes",
                "Save the changes to this analysis as a project?",
                _Button.Save | _Button.Discard | _Button.Cancel,
                _Button.Save,
            )
        if answer == _Button.Save:
            self._save(sequel)
        elif answer == _Button.Discard:
            sequel()

    def is_waiting_to(self, sequel: Sequel) -> bool:
        return self._sequel == sequel

    def drop_sequel(self) -> None:
        self._sequel = None
        self._released = None

    def _save(self, sequel: Sequel | None) -> None:
        origin = self._document.origin
        if self._tasks.in_lane(Lane.SAVING):  # the file and its stamp are known only once that has ended
            self._save_again = True
        elif origin.project_file:
            self._write(origin.project_file, origin.stamp, sequel)
        else:
            self._save_as(sequel)

    def _save_as(self, sequel: Sequel | None) -> None:
        origin = self._document.origin
        stem = safe_stem(self._document.project.table.name)
        with self._asking():
            path = ask_path(
                self._window, "Save the project", origin.project_file or recent_folder() / (stem + SUFFIX)
            )
        if path is None:
            return
        is_same_file = origin.project_file and files.followed(path) == files.followed(origin.project_file)
        self._write(path, origin.stamp if is_same_file else None, sequel)

    def _write(self, path: Path, expected_stamp: str | None, sequel: Sequel | None) -> None:
        document = self._document
        history = document.history
        project = document.project

        def on_saved(stamp: str) -> None:
            remember(path)
            if document.history is history:
                document.mark_saved(project, replace(document.origin, project_file=path, stamp=stamp))
            self.done.emit(f"Saved {path}")
            if self._save_again:
                self._save_again = False
                self.save()

        self._sequel = sequel or self._sequel
        work = partial(save_project, project, path, expected_stamp=expected_stamp)
        self._tasks.start("Saving", work, on_saved, partial(self._on_error, path), Lane.SAVING)

    def _on_error(self, path: Path, error: Exception) -> None:
        sequel = self._sequel
        self.drop_sequel()
        self._save_again = False
        if isinstance(error, ChangedElsewhere):
            ask(
                self._window,
                "The project has changed",
                str(error),
                {
                    "Save as a new file…": partial(self._save_as, sequel),
                    "Replace those changes": partial(self._write, path, None, sequel),
                },
            )
        else:
            self.failed.emit(error)

    def _go_on(self) -> None:
        if self._sequel and self.is_settled:
            sequel = self._sequel
            released = self._released
            self.drop_sequel()
            self.once_saved(sequel, released)

    @contextmanager
    def _asking(self) -> Iterator[None]:
        """Tasks go on ending behind a dialog. One that would close the project waits for the answer."""
        self._is_asking = True
        try:
            yield
        finally:
            self._is_asking = False
            QTimer.singleShot(0, self, self._go_on)
