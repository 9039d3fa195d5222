"""What saving, exporting and pinning share."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from softmode.app.document.document import Document
from softmode.app.document.tasks import Tasks


class DocumentJob(QObject):
    """It works on the open document in the background, and says how that ended."""

    failed = Signal(object)  # the error
    done = Signal(str)  # for the status bar

    def __init__(self, window: QWidget, document: Document, tasks: Tasks) -> None:
        super().__init__(window)
        self._window = window
        self._document = document
        self._tasks = tasks
