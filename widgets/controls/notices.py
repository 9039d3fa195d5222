"""Inline messages: the summary, and the notices with their remedies."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLayout, QScrollArea, QToolButton, QVBoxLayout, QWidget

from softmode.analysis.messages import Notice, count
from softmode.widgets.controls.fields import row
from softmode.widgets.controls.text import Line, Paragraph, menu_text
from softmode.widgets.properties import configured

_MILD = ("guessed_target", "labels", "repeated_rows", "rare_level", "unreadable_cells", "cap")


class NoticeBar(QWidget):
    """The summary and the weightiest notice; the others unfold."""

    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.notices: list[Notice] = []
        self.summary = Paragraph()
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.more = configured(QToolButton(autoRaise=True), checkable=True)
        self._list = configured(
            QScrollArea(widgetResizable=True),
            frameShape=QScrollArea.Shape.NoFrame,
            focusPolicy=Qt.FocusPolicy.NoFocus,
        )
        self._row = row(self._list, self.more, margin=0)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 3, 8, 2)
        layout.setSpacing(1)
        layout.addWidget(self.summary)
        layout.addWidget(self._row)
        # So the panels stay put as it fills in.
        self.summary.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.more.toggled.connect(self._rebuild)
        self._rebuild()

    def show_notices(self, notices: Sequence[Notice]) -> None:
        ranked = sorted(notices, key=lambda notice: (notice.kind in _MILD, not notice.remedy))
        if ranked != self.notices:
            self.notices = ranked
            self._rebuild()

    def _rebuild(self) -> None:
        unfolded = self.more.isChecked()
        holder = QWidget()
        layout = QVBoxLayout(holder)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)
        for notice in self.notices[: 200 if unfolded else 1]:
            line = row((Paragraph if unfolded else Line)(f"Note: {notice.text}"), margin=0)
            if notice.remedy and isinstance(inner := line.layout(), QLayout):
                button = configured(QToolButton(), text=menu_text(notice.remedy[:48]))
                button.clicked.connect(partial(self._on_remedy, notice))
                inner.addWidget(button)
            layout.addWidget(line)
        if old := self._list.takeWidget():
            old.deleteLater()  # its button may be in the midst of a click
        self._list.setWidget(holder)
        lines = min(len(self.notices), 6) if unfolded else 1
        self._list.setFixedHeight(max(1, lines) * (self.more.sizeHint().height() + 2))
        self.more.setText("Fewer" if unfolded else count(len(self.notices) - 1, "more note"))
        self.more.setVisible(len(self.notices) > 1)
        self._row.setVisible(bool(self.notices))

    def _on_remedy(self, notice: Notice, checked: bool = False) -> None:
        self.edited.emit(dict(notice.changes))
