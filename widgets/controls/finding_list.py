"""The findings of the checks, each with its remedy, and then the checks that passed."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QIcon, QMouseEvent, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QGridLayout, QLabel, QScrollArea, QVBoxLayout, QWidget

from softmode.analysis.checks.findings import Finding, Passed
from softmode.analysis.messages import count
from softmode.analysis.verdict.rules import Status
from softmode.widgets.controls.fields import row
from softmode.widgets.controls.status_icons import status_icon
from softmode.widgets.controls.text import Line, NameButton, Paragraph
from softmode.widgets.look import text_font
from softmode.widgets.properties import configured

# In pixels.
_ICON_SIZE = 14
_MARGIN = 6
_CURRENT_BAR = 3  # at the left of the card whose plot is shown

_CURRENT_TINT = 0.12  # the opacity of that card's ground


def _icon_label(icon: QIcon) -> QLabel:
    label = configured(QLabel(), pixmap=icon.pixmap(_ICON_SIZE))
    label.setFixedWidth(_ICON_SIZE)
    return label


def _emphasised(label: QLabel) -> QLabel:
    label.setFont(text_font(bold=True))
    return label


class FindingCard(QWidget):
    """A click, or the Tab key, chooses it."""

    chosen = Signal()

    def __init__(self, finding: Finding) -> None:
        super().__init__()
        self.finding = finding
        self.is_current = False
        title = finding.kind.label.capitalize()
        if finding.is_settled:
            title += ": allowed for"
        configured(self, focusPolicy=Qt.FocusPolicy.StrongFocus, accessibleName=f"{title}. {finding.text}")
        self.text = Paragraph(finding.text)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)  # a click is for the card
        self.remedy = NameButton()

        layout = QGridLayout(self)
        layout.setContentsMargins(_MARGIN, _MARGIN // 2, _MARGIN, _MARGIN)
        layout.setVerticalSpacing(1)
        layout.setColumnStretch(1, 1)
        marker = Status.NEGLIGIBLE if finding.is_settled else Status.FRAGILE
        layout.addWidget(_icon_label(status_icon(marker)), 0, 0)
        layout.addWidget(_emphasised(Line(title)), 0, 1)
        layout.addWidget(self.text, 1, 1)
        layout.addWidget(row(self.remedy, None, margin=0), 2, 1)
        self.remedy.show_text(finding.remedy)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.chosen.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.chosen.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.is_current:
            colour = self.palette().color(QPalette.ColorGroup.Active, QPalette.ColorRole.Accent)
            with QPainter(self) as painter:
                painter.fillRect(0, 0, _CURRENT_BAR, self.height(), colour)
                painter.setOpacity(_CURRENT_TINT)
                painter.fillRect(self.rect(), colour)


class FindingList(QScrollArea):
    chosen = Signal(int)  # the place of a finding
    edited = Signal(object)  # the changes of a remedy

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        configured(
            self,
            accessibleName="checks",
            frameShape=QScrollArea.Shape.NoFrame,
            horizontalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOff,
            backgroundRole=QPalette.ColorRole.Base,
        )
        self.cards: list[FindingCard] = []
        self.passed_lines: list[Paragraph] = []

    def show_checks(self, findings: Sequence[Finding], passed: Sequence[Passed]) -> None:
        holder = QWidget()
        layout = QVBoxLayout(holder)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        self.cards = [FindingCard(finding) for finding in findings]
        for place, card in enumerate(self.cards):
            card.chosen.connect(partial(self.chosen.emit, place))
            card.remedy.clicked.connect(partial(self._on_remedy, card.finding))
            layout.addWidget(card)
        self.passed_lines = [Paragraph(f"{each.kind.label.capitalize()}: {each.text}") for each in passed]
        if passed:
            layout.addWidget(self._passed_section())
        layout.addStretch()
        if old := self.takeWidget():
            old.deleteLater()  # its button may be in the midst of a click
        self.setWidget(holder)

    def set_current(self, place: int) -> None:
        for i, card in enumerate(self.cards):
            if card.is_current != (i == place):
                card.is_current = i == place
                card.update()
                if card.is_current:
                    self.ensureWidgetVisible(card, 0, 0)

    def _passed_section(self) -> QWidget:
        section = QWidget()
        layout = QGridLayout(section)
        layout.setContentsMargins(_MARGIN, _MARGIN, _MARGIN, _MARGIN)
        layout.setVerticalSpacing(3)
        layout.setColumnStretch(1, 1)
        layout.addWidget(_emphasised(QLabel(f"{count(len(self.passed_lines), 'check')} passed")), 0, 0, 1, 2)
        for line_number, line in enumerate(self.passed_lines, 1):
            icon = _icon_label(status_icon(Status.INTERPRETABLE))
            layout.addWidget(icon, line_number, 0, Qt.AlignmentFlag.AlignTop)
            layout.addWidget(line, line_number, 1)
        return section

    def _on_remedy(self, finding: Finding, checked: bool = False) -> None:
        self.edited.emit(dict(finding.changes))
