"""Widgets for the user's own text. Qt would otherwise read a column called <I>/mA as HTML."""

import re
from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLabel,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QToolButton,
)

from softmode.widgets.properties import configured

_WORD = re.compile(r"(?:· )?[^ _]+[ _]*|[ _]+")  # a tag keeps its dot
_BREAK = re.compile(r" (?!\([+−]\))")  # a name keeps its sign
_SENTENCE_END = re.compile(r"(?<=\.) ")

# In pixels.
_BUTTON_PADDING = 8
_NARROWEST_BUTTON = 70
_BESIDE_NAME = 34  # in a box of names: its margins and its arrow
_WIDEST_BOX = 330


def tooltip(text: str) -> str:
    """A tooltip cannot be told to be plain text, so it is made HTML on purpose."""
    return f"<qt>{escape(text)}</qt>" if text else ""


def menu_text(text: str) -> str:
    """In a menu or on a button, a single & would mark a shortcut."""
    return text.replace("&", "&&")


def broken(text: str, metrics: QFontMetrics, width: int) -> list[str]:
    """A name as lines of this width, broken after spaces and underscores."""
    if metrics.horizontalAdvance(text) <= width:
        return [text]
    lines = [""]
    for word in _WORD.findall(text):
        if lines[-1] and metrics.horizontalAdvance((lines[-1] + word).rstrip()) > width:
            lines.append(word)
        else:
            lines[-1] += word
    return [line.rstrip() for line in lines]


def first_sentences(text: str) -> list[str]:
    """The text without its last sentence, without its last two, and so on."""
    return [text[: end.start()] for end in _SENTENCE_END.finditer(text)][::-1]


class Paragraph(QLabel):
    """Text that wraps, and can be selected."""

    def __init__(self, text: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)


class Line(QLabel):
    """One line that takes the room there is. Where that is too little, the whole text is in the tooltip."""

    def __init__(self, text: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._n_lines = 1
        self._briefer: Sequence[str] = ()

    def setText(self, text: str, briefer: Sequence[str] = ()) -> None:
        """The first of these wordings that fits is shown. If none does, the last ends in …."""
        self._briefer = briefer
        super().setText(text)

    def shown_lines(self) -> list[str]:
        metrics = self.fontMetrics()
        for wording in (self.text(), *self._briefer):
            *lines, rest = self._wrapped(wording)
            if metrics.horizontalAdvance(rest) <= self.width():
                return [*lines, rest]
        return [*lines, metrics.elidedText(rest, Qt.TextElideMode.ElideRight, self.width())]

    def paintEvent(self, event: QPaintEvent) -> None:
        lines = self.shown_lines()
        self.setToolTip("" if " ".join(lines) == self.text() else tooltip(self.text()))
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), "\n".join(lines))

    def _wrapped(self, text: str) -> list[str]:
        """The last line holds all that the others do not."""
        lines: list[str] = []
        words = _BREAK.split(text)
        while len(lines) < self._n_lines - 1 and len(words) > 1:
            n_fitting = 1
            while n_fitting < len(words) and self._fits(" ".join(words[: n_fitting + 1])):
                n_fitting += 1
            if n_fitting == len(words):
                break
            lines.append(" ".join(words[:n_fitting]))
            words = words[n_fitting:]
        return [*lines, " ".join(words)]

    def _fits(self, text: str) -> bool:
        return self.fontMetrics().horizontalAdvance(text) <= self.width()


class Lines(Line):
    """A fixed number of lines, so that what is below stays put."""

    def __init__(self, n_lines: int) -> None:
        super().__init__()
        self._n_lines = n_lines
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setFixedHeight(n_lines * self.fontMetrics().lineSpacing() + 1)


class NameButton(QToolButton):
    """A button whose text holds the user's names. It shortens them, rather than widen the window."""

    def __init__(self) -> None:
        super().__init__()
        self._whole = ""
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def show_text(self, text: str) -> None:
        """With no text, it hides."""
        self._whole = text
        self.setVisible(bool(text))
        self.setText(menu_text(text))
        self._shorten()

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self._whole) + 2 * _BUTTON_PADDING
        return QSize(width, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(_NARROWEST_BUTTON, self.sizeHint().height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._shorten()

    def _shorten(self) -> None:
        room = self.width() - 2 * _BUTTON_PADDING + 1  # the text's width was rounded
        shown = self.fontMetrics().elidedText(self._whole, Qt.TextElideMode.ElideRight, room)
        self.setText(menu_text(shown))
        self.setToolTip("" if shown == self._whole else tooltip(self._whole))


class NameBox(QComboBox):
    """A list of names. It is as wide as the chosen one where there is room, and else shortens that."""

    def __init__(self, name: str, characters: int = 10) -> None:
        super().__init__(minimumContentsLength=characters)
        configured(self, accessibleName=name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._names: list[str] = []
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.currentIndexChanged.connect(self.updateGeometry)

    def show_names(self, names: list[str], current: int) -> None:
        if names != self._names:
            self._names = names
            self.clear()
            self.addItems(names)
        self.setCurrentIndex(current)

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self.currentText()) + _BESIDE_NAME + 2
        return super().sizeHint().expandedTo(QSize(min(width, _WIDEST_BOX), 0))

    def shown_text(self) -> str:
        room = self.width() - _BESIDE_NAME
        return self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideRight, room)

    def showPopup(self) -> None:
        longest = max(self._names, key=len, default="")
        self.view().setMinimumWidth(self.fontMetrics().horizontalAdvance(longest) + 2 * _BESIDE_NAME)
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = self.shown_text()
        self.setToolTip("" if option.currentText == self.currentText() else tooltip(self.currentText()))
        with QPainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)
