"""A sentence with its remedies, shown inline until it is dismissed."""

from collections.abc import Callable, Mapping
from enum import Enum
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QToolButton

type Remedies = Mapping[str, Callable[[], object]]  # by the text of their buttons

_MOST_REMEDIES = 2
_GROUND_OPACITY = 0.2
_EDGE_WIDTH = 4


class Tone(Enum):
    ERROR = "#d55e00"
    OFFER = "#0072b2"


class Banner(QFrame):
    dismissed = Signal()

    def __init__(self, tone: Tone) -> None:
        super().__init__()
        self.hide()
        self._tone = tone
        self._actions: list[Callable[[], object]] = []
        self.label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons = [QToolButton() for _ in range(_MOST_REMEDIES)]
        self.dismiss = QToolButton()
        self.dismiss.setText("Dismiss" if tone is Tone.ERROR else "Later")

        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 3, 6, 3)
        layout.addWidget(self.label, 1)
        for place, button in enumerate(self.buttons):
            layout.addWidget(button)
            button.clicked.connect(partial(self._on_remedy, place))
        layout.addWidget(self.dismiss)
        self.dismiss.clicked.connect(self.hide)
        self.dismiss.clicked.connect(self.dismissed)

    def tell(self, text: str, remedies: Remedies | None = None) -> None:
        remedies = remedies or {}
        self.label.setText(text)
        self._actions = list(remedies.values())
        for button in self.buttons:
            button.hide()
        for button, label in zip(self.buttons, remedies, strict=False):
            button.setText(label)
            button.show()
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        edge = QColor(self._tone.value)
        ground = QColor(edge)
        ground.setAlphaF(_GROUND_OPACITY)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), ground)
            painter.fillRect(0, 0, _EDGE_WIDTH, self.height(), edge)

    def _on_remedy(self, place: int, checked: bool = False) -> None:
        self._actions[place]()
