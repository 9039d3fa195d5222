"""One card of the answer: a title, two lines of text, and buttons for its evidence and its remedy."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QToolButton, QVBoxLayout

from softmode.analysis.pipeline.answer import Card, Tone
from softmode.widgets.controls.text import Line, Lines, NameButton, Paragraph, first_sentences
from softmode.widgets.look import text_font
from softmode.widgets.plotting.theme import screen_theme
from softmode.widgets.properties import configured

_TITLE_PIXELS = 14
_EDGE = 3  # pixels of the stripe that shows the tone
_TONE_COLOURS = {Tone.GOOD: "green", Tone.NEUTRAL: "muted", Tone.WARNING: "orange"}


class CardView(QFrame):
    edited = Signal(object)  # the `Changes` of the remedy
    shown = Signal(object)  # the `Topic` of the evidence

    def __init__(self, *, whole: bool = False) -> None:
        """With `whole`, it grows to hold all its text."""
        super().__init__()
        self.setObjectName("card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # its width stays put
        self.card = Card("")
        self.title = Line()
        self.title.setFont(text_font(_TITLE_PIXELS, bold=True))
        self.text = Paragraph() if whole else Lines(2)
        self.text.setForegroundRole(QPalette.ColorRole.Text)
        self.evidence = configured(QToolButton(), text="Show", toolTip="Show the evidence")
        self.remedy = NameButton()
        self.evidence.clicked.connect(self._on_evidence)
        self.remedy.clicked.connect(self._on_remedy)

        self.head = QHBoxLayout()
        self.head.setSpacing(4)
        self.head.addWidget(self.title, 1)
        self.head.addWidget(self.evidence)
        self.head.addWidget(self.remedy)
        self.title.setMinimumHeight(self.evidence.sizeHint().height())  # so it stays put without a button
        layout = QVBoxLayout(self)
        layout.setContentsMargins(_EDGE + 10, 4, 5, 4)
        layout.setSpacing(1)
        layout.addLayout(self.head)
        layout.addWidget(self.text)

    def show_card(self, card: Card) -> None:
        if card == self.card:
            return
        self.card = card
        self.title.setText(card.title, [card.brief_title] if card.brief_title else [])
        # A long remedy gives way to the title.
        self.title.setMinimumWidth(
            self.title.fontMetrics().horizontalAdvance(card.title) if card.remedy else 0
        )
        if isinstance(self.text, Lines):
            self.text.setText(card.text, card.brief_texts or first_sentences(card.text))
        else:
            self.text.setText(card.text)
        self.setAccessibleName(f"{card.title}. {card.text}")
        self.evidence.setVisible(card.topic is not None)
        self.remedy.show_text(card.remedy)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colour = screen_theme(self.palette()).colour(_TONE_COLOURS[self.card.tone])
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawRoundedRect(QRectF(4, 8, _EDGE, self.height() - 16), _EDGE / 2, _EDGE / 2)

    def _on_evidence(self) -> None:
        self.shown.emit(self.card.topic)

    def _on_remedy(self) -> None:
        self.edited.emit(self.card.changes)
