"""The top-level window. It paints the welcome page at once, and loads the rest behind it."""

import gc
import importlib
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, QSize, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QPaintEvent
from PySide6.QtWidgets import QApplication

from softmode.app.system import switch_threads_often
from softmode.app.window.frame import Frame
from softmode.resources import FOLDER, __version__
from softmode.widgets.look import follow_system

if TYPE_CHECKING:  # it brings in NumPy and pandas, which must not delay the first paint
    from softmode.app.window.session import Session

_LARGEST_START = QSize(1680, 1000)
_DECORATIONS = QSize(10, 40)  # room for the system's title bar and borders
_COLLECT_MS = 500
# When a generation of objects is due for collection. Rounds are rarer than Python's own, so fewer are needed.
_YOUNG_OBJECTS = 700
_YOUNG_ROUNDS = 2
_MIDDLE_ROUNDS = 10


def set_up_application(application: QApplication) -> None:
    application.setOrganizationName("Softmode")
    application.setApplicationName("Softmode")
    application.setApplicationVersion(__version__)
    application.setWindowIcon(QIcon(str(FOLDER / "icons/softmode.png")))
    switch_threads_often()
    follow_system(application)


class Shell(Frame):
    _loaded = Signal()

    def __init__(self, *, collect_garbage: bool = False) -> None:
        super().__init__()
        self.session: Session | None = None
        self._waiting: list[Callable[[Session], None]] = []
        self._loader = threading.Thread(target=self._load, daemon=True)
        self.setAcceptDrops(True)
        self.resize((self.screen().availableSize() - _DECORATIONS).boundedTo(_LARGEST_START))
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

        self._loaded.connect(self._on_loaded)
        self.welcome.source_chosen.connect(self.open)
        self.welcome.open_clicked.connect(self._on_browse)
        self._collector = QTimer(self, interval=_COLLECT_MS)
        self._collector.timeout.connect(self._on_collect)
        if collect_garbage:  # on this thread only: elsewhere, it could destroy a widget
            gc.disable()
            self._collector.start()

    def open(self, source: Path | str) -> None:
        self._when_loaded(lambda session: session.commands.opening.open(source))

    def _on_browse(self) -> None:
        self._when_loaded(lambda session: session.commands.opening.browse())

    def _on_dropped(self, path: Path) -> None:
        self._when_loaded(lambda session: session.commands.data_changes.take_dropped(path))

    def _when_loaded(self, action: Callable[[Session], None]) -> None:
        if self.session:
            action(self.session)
        else:
            self._waiting.append(action)

    def _load(self) -> None:
        try:
            importlib.import_module("softmode.app.window.session")
        finally:
            self._loaded.emit()

    def _on_loaded(self) -> None:
        from softmode.app.window.session import Session

        if self._collector.isActive():
            gc.freeze()  # the libraries' objects need never be searched for garbage
        self.session = Session(self)
        while self._waiting:
            action = self._waiting.pop(0)
            action(self.session)

    def _on_collect(self) -> None:
        """What Python's own collector would do: the oldest generation that is due."""
        young, middle, old = gc.get_count()
        if not self.session or young <= _YOUNG_OBJECTS:
            return
        if old > _MIDDLE_ROUNDS:
            gc.collect(2)
        elif middle > _YOUNG_ROUNDS:
            gc.collect(1)
        else:
            gc.collect(0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._loader.ident is None:
            self._loader.start()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if paths:
            event.acceptProposedAction()
            # Later, since a question must not hold up the drag.
            QTimer.singleShot(0, self, partial(self._on_dropped, paths[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.session and not self.session.close():
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        QSettings().sync()
