"""The three cards of the answer, and under them what was done to the data."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QScrollArea, QToolButton, QVBoxLayout, QWidget

from softmode.analysis.messages import Unavailable, count
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.answer import Card, Tone, attention_cards, belief_card, prediction_card
from softmode.analysis.pipeline.done_to_data import is_target_guessed, phrases, target_phrase
from softmode.analysis.pipeline.results import Pending, Results
from softmode.analysis.reading.table import Table
from softmode.widgets.controls.cards import CardView
from softmode.widgets.controls.fields import row
from softmode.widgets.controls.text import Line
from softmode.widgets.icons import Icon, icon
from softmode.widgets.look import GAP, text_font
from softmode.widgets.plotting.theme import screen_theme
from softmode.widgets.properties import configured

_WIDTHS = (24, 34, 42)  # of the cards; the last has the most buttons
_LIST_WIDTH = 600
_LIST_HEIGHT = 480  # at most; it scrolls beyond
_SURELY_WHOLE = 120  # characters, in a card's two lines
_GUESS_TINT = 0.3  # the opacity of the orange behind a guessed target
_MOST_LISTED = 100  # each is a widget, and thousands would stall the window


class AnswerBar(QWidget):
    edited = Signal(object)  # `Changes`
    shown = Signal(object)  # a `Topic`
    target_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.prediction = self._card()
        self.belief = self._card()
        self.attention = self._card()
        self.cards: list[Card] = []  # all that need attention, and the notes
        self.target = QLabel(textFormat=Qt.TextFormat.PlainText)
        self.target.setFont(text_font(bold=True))
        self.done = Line()
        self._table: Table | None = None
        self._is_guess_kept = False  # for that table
        self.keep_target = configured(QToolButton(), text="Yes")
        self.change_target = configured(QToolButton(), text="Choose another…")
        self.keep_target.clicked.connect(self._on_keep_target)
        self.change_target.clicked.connect(self.target_wanted)
        self.guess = row(
            QLabel("is a guess. Is it what you want to predict?"),
            self.keep_target,
            self.change_target,
            margin=0,
        )
        self.guess.hide()
        self._target_box = row(self.target, self.guess)
        self.more = QToolButton(autoRaise=True, toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.more.setIcon(icon(Icon.DOWN))
        self.more.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # the arrow follows the text
        self.more.clicked.connect(self._on_more)
        self.attention.head.addWidget(self.more)

        cards = QHBoxLayout()
        cards.setSpacing(GAP)
        for view, width in zip((self.prediction, self.belief, self.attention), _WIDTHS, strict=True):
            cards.addWidget(view, width)
        self._target_box.setContentsMargins(2, 0, 0, 0)
        strip = QHBoxLayout()
        strip.setContentsMargins(0, 0, GAP, 0)
        strip.setSpacing(0)
        strip.addWidget(self._target_box)
        strip.addWidget(self.done, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(GAP, GAP, GAP, 2)
        layout.setSpacing(2)
        layout.addLayout(cards)
        layout.addLayout(strip)

    def show_results(self, results: Results) -> None:
        _show(self.prediction, "Testing the prediction…", prediction_card, results)
        _show(self.belief, "Judging the weights…", belief_card, results)
        _show(self.attention, "Checking the data…", self._first_card, results)
        self._show_more()
        with suppress(Pending, Unavailable):
            self._show_strip(results)

    def _show_more(self) -> None:
        rest = self.cards[1:]
        first = self.attention.card
        if any(card.tone is Tone.WARNING for card in rest):
            self.more.setText(f"{len(rest):,} more")
        else:
            self.more.setText(count(len(rest), "note") if rest else "In full")
        may_be_shortened = first.topic is None and len(first.text) > _SURELY_WHOLE
        self.more.setVisible(bool(rest) or (bool(self.cards) and may_be_shortened))

    def _first_card(self, results: Results) -> Card:
        self.cards = []
        self.cards = attention_cards(results)
        is_urgent = bool(self.cards) and self.cards[0].tone is Tone.WARNING
        if not is_urgent and not results.has_finished(steps.advice):
            raise Pending(steps.advice.name)  # or a mere note would flash by in its place
        if self.cards:
            return self.cards[0]
        if results.data.target is not None:
            results[steps.advice]  # it raises if the checks could not be made, and then there is no all-clear
        return Card("Nothing needs attention")

    def _show_strip(self, results: Results) -> None:
        data = results.data
        self.target.setText(target_phrase(data))
        self.done.setText("".join(f" ·  {phrase} " for phrase in phrases(results)))
        if data.table is not self._table:
            self._table = data.table
            self._is_guess_kept = False
        self._show_guess(is_target_guessed(data) and not self._is_guess_kept)

    def _show_guess(self, is_guess: bool) -> None:
        if is_guess == self.guess.isHidden():
            self.guess.setVisible(is_guess)
            self.update()

    def _on_keep_target(self) -> None:
        self._is_guess_kept = True
        self._show_guess(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.guess.isHidden():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(screen_theme(self.palette()).colour("orange", _GUESS_TINT))
                painter.drawRoundedRect(self._target_box.geometry(), GAP, GAP)

    def _card(self, *, whole: bool = False) -> CardView:
        view = CardView(whole=whole)
        view.edited.connect(self.edited)
        view.shown.connect(self.shown)
        return view

    def _on_more(self) -> None:
        """All the cards, whole, in a list that drops down."""
        # A bare scroll area would swallow the click that closes it.
        popup = QWidget(self, Qt.WindowType.Popup)
        scrolled = QScrollArea(widgetResizable=True)
        around = QVBoxLayout(popup)
        around.setContentsMargins(0, 0, 0, 0)
        around.addWidget(scrolled)
        popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        holder = QWidget()
        column = QVBoxLayout(holder)
        column.setContentsMargins(GAP, GAP, GAP, GAP)
        column.setSpacing(GAP)
        for card in self.cards[:_MOST_LISTED]:
            view = self._card(whole=True)
            column.addWidget(view)
            view.show_card(card)
            view.edited.connect(popup.close)
            view.shown.connect(popup.close)
        scrolled.setWidget(holder)
        popup.resize(_LIST_WIDTH, min(column.heightForWidth(_LIST_WIDTH) + GAP, _LIST_HEIGHT))
        corner = self.attention.mapToGlobal(self.attention.rect().bottomRight())
        popup.move(corner + QPoint(-_LIST_WIDTH, GAP // 2))
        popup.show()
        scrolled.setFocus()


def _show(view: CardView, waiting: str, build: Callable[[Results], Card], results: Results) -> None:
    """A card that is out of date is dimmed, and its buttons do nothing."""
    try:
        view.show_card(build(results))
        view.setEnabled(True)
    except Unavailable as error:
        view.show_card(Card("No answer", error.reason, Tone.WARNING))
        view.setEnabled(True)
    except Pending:
        view.show_card(Card(waiting))
        view.setEnabled(False)
