"""The top-level window. It paints the welcome page at once, and loads the rest behind it."""

import gc
import importlib
import sys
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QObject, QSettings, QSize, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFileOpenEvent, QFont, QIcon, QPaintEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from softmode.app import failures
from softmode.app.window.banner import Banner
from softmode.app.window.welcome import Welcome, recent_files
from softmode.resources import FOLDER, __version__
from softmode.widgets.fonts import font_family
from softmode.widgets.properties import configured

if TYPE_CHECKING:
    from softmode.app.window.session import Session


def dress(application: QApplication) -> None:
    application.setOrganizationName("Softmode")
    application.setApplicationName("Softmode")
    application.setApplicationVersion(__version__)
    application.setWindowIcon(QIcon(str(FOLDER / "icons/softmode.png")))
    sys.setswitchinterval(0.0005)  # the window waits this long for the GIL at each of its many calls into Qt
    application.setStyle("Fusion")
    font = QFont(font_family())
    font.setPixelSize(12)
    font.setFeature(QFont.Tag("calt"), 0)
    application.setFont(font)


class Shell(QMainWindow):
    _loaded = Signal()

    def __init__(self, *, collect_garbage: bool = False) -> None:
        super().__init__()
        configured(self, windowTitle="Softmode", acceptDrops=True)
        self.session: Session | None = None
        self._waiting: list[Callable[[Session], None]] = []
        self._loader = threading.Thread(target=self._load, daemon=True)
        self.banner, self.welcome, self.pages = Banner(), Welcome(recent_files()), QStackedWidget()
        self.pages.addWidget(self.welcome)
        centre = QWidget()
        self.column = QVBoxLayout(centre)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(0)
        self.column.addWidget(self.banner)
        self.column.addWidget(self.pages, 1)
        self.setCentralWidget(centre)
        self.resize((self.screen().availableSize() - QSize(10, 40)).boundedTo(QSize(1680, 1000)))
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

        self._loaded.connect(self._on_loaded)
        self.welcome.source_chosen.connect(self.open)
        self.welcome.open_clicked.connect(
            partial(self._when_loaded, lambda session: session.opening.browse())
        )
        self._collector = QTimer(self, interval=500)
        self._collector.timeout.connect(self._on_collect)
        if collect_garbage:  # on this thread only: elsewhere, it could destroy a widget
            gc.disable()
            self._collector.start()

    def open(self, source: Path | str) -> None:
        self._when_loaded(lambda session: session.opening.open(source))

    def on_unexpected(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        sentence, details = failures.log(error)
        self.banner.tell(sentence, "Copy the details", partial(QApplication.clipboard().setText, details))

    def _when_loaded(self, action: "Callable[[Session], None]") -> None:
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
            self._waiting.pop(0)(self.session)

    def _on_collect(self) -> None:
        young, middle, old = gc.get_count()
        if self.session and young > 700:
            gc.collect(2 if old > 10 else 1 if middle > 2 else 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._loader.ident is None:
            self._loader.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.open(Path(event.file()))
        return False

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if paths:
            event.acceptProposedAction()
            QTimer.singleShot(0, self, partial(self.open, paths[0]))  # a question must not hold up the drag

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.session and not self.session.close():
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        QSettings().sync()
