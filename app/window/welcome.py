"""The first page: a drop zone, Open, recent files and the examples."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from softmode.resources import EXAMPLES
from softmode.widgets.properties import configured

_MOST_RECENT = 8


def recent_files() -> list[Path]:
    stored = QSettings().value("recent", [], list)
    return [Path(path) for path in stored] if isinstance(stored, list) else []


def remember(path: Path) -> None:
    paths = [path.resolve(), *(other for other in recent_files() if other != path.resolve())]
    QSettings().setValue("recent", [str(each) for each in paths[:_MOST_RECENT]])


def _label(text: str, style: str = "") -> QLabel:
    return configured(QLabel(text, textFormat=Qt.TextFormat.PlainText), styleSheet=style)


class Welcome(QWidget):
    open_clicked = Signal()
    source_chosen = Signal(object)  # a Path, or the name of an example

    def __init__(self, recent: Sequence[Path]) -> None:
        super().__init__()
        self.open_button = QPushButton("Open a file…", default=True, autoDefault=True)
        self.open_button.clicked.connect(self.open_clicked)
        zone = configured(
            QFrame(),
            objectName="zone",
            styleSheet="#zone { border: 2px dashed palette(mid); border-radius: 10px }",
        )
        inside = QVBoxLayout(zone)
        inside.setContentsMargins(20, 30, 20, 30)
        formats = "CSV or other text, Excel, ODS, NumPy, MATLAB or a project. You can also paste a table."
        for widget in (_label("Drop a table here", "font-size: 18px"), _label(formats), self.open_button):
            inside.addWidget(widget, 0, Qt.AlignmentFlag.AlignHCenter)

        self.buttons: dict[Path | str, QPushButton] = {}
        examples = QGridLayout()
        examples.setColumnStretch(1, 1)
        examples.setVerticalSpacing(2)
        for i, (name, example) in enumerate(EXAMPLES.items()):
            examples.addWidget(self._button(name, name), 2 * i, 0, 2, 1)
            examples.addWidget(_label(example.teaches), 2 * i, 1)
            examples.addWidget(
                _label(example.credit, "color: gray; font-size: 11px; margin-bottom: 5px"), 2 * i + 1, 1
            )

        column = QVBoxLayout()
        column.addStretch()
        column.addWidget(_label("Softmode", "font-size: 28px; font-weight: 600"))
        column.addWidget(_label("Find out which weights of your linear model can be believed."))
        column.addSpacing(8)
        column.addWidget(zone)
        if recent:
            files = QHBoxLayout()
            files.addWidget(_label("Recent", "font-weight: 600"))
            for path in recent[:4]:
                files.addWidget(
                    self._button(
                        self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 140), path
                    )
                )
            files.addStretch()
            column.addLayout(files)
        column.addSpacing(8)
        column.addWidget(_label("Examples", "font-weight: 600"))
        column.addLayout(examples)
        column.addStretch()
        page = QHBoxLayout(self)
        page.addStretch()
        page.addLayout(column)
        page.addStretch()

    def _button(self, text: str, source: Path | str) -> QPushButton:
        button = self.buttons[source] = QPushButton(text.replace("&", "&&"), autoDefault=True)
        button.clicked.connect(partial(self._on_source, source))
        return button

    def _on_source(self, source: Path | str, checked: bool = False) -> None:
        self.source_chosen.emit(source)
