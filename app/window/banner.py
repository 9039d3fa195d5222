"""An error, shown inline until it is dismissed."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QToolButton

from softmode.widgets.properties import configured


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.hide()
        self.label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.button, dismiss = QToolButton(), configured(QToolButton(), text="Dismiss")
        self._action: Callable[[], None] | None = None
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 3, 6, 3)
        layout.addWidget(self.label, 1)
        layout.addWidget(self.button)
        layout.addWidget(dismiss)
        self.button.clicked.connect(self._on_action)
        dismiss.clicked.connect(self.hide)

    def tell(self, text: str, remedy: str = "", action: Callable[[], None] | None = None) -> None:
        self.label.setText(text)
        self.button.setText(remedy)
        self.button.setVisible(bool(remedy))
        self._action = action
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(213, 94, 0, 50))
            painter.fillRect(0, 0, 4, self.height(), QColor(213, 94, 0))

    def _on_action(self) -> None:
        if self._action:
            self._action()
