"""The table of pinned models beside their plots, and the buttons that add, name, remove and go back to pins."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QLabel, QMenu, QToolButton

from softmode.analysis.messages import Unavailable
from softmode.analysis.pipeline.analyses.compare import beside_present, pinned
from softmode.analysis.pipeline.pins import Pin
from softmode.analysis.pipeline.results import Pending, Results
from softmode.resources import EXAMPLES
from softmode.widgets.controls.comparison_table import ComparisonTable
from softmode.widgets.controls.fields import row
from softmode.widgets.figures.view import View
from softmode.widgets.panels.base import Panel
from softmode.widgets.panels.commands import Command
from softmode.widgets.properties import configured

_NO_DATA = "This pin keeps its numbers but not its data. Open its file to work on it."
_CHOOSER_CHARACTERS = 18


class ComparePanel(Panel):
    def build(self) -> None:
        self._pins: tuple[Pin, ...] = ()
        self.table = ComparisonTable()
        self.splitter.insertWidget(0, self.table)
        self.splitter.setSizes([1500, 1000])

        self.chooser = configured(QComboBox(), accessibleName="pin", placeholderText="none yet")
        self.chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.chooser.setMinimumContentsLength(_CHOOSER_CHARACTERS)
        self.go_back = self._pin_button("Go back to it", Command.GO_BACK_TO_PIN)
        self.rename = self._pin_button("Rename…", Command.RENAME_PIN)
        self.remove = self._pin_button("Remove", Command.REMOVE_PIN)
        self.remove_all = self.button("Remove all", Command.REMOVE_ALL_PINS)
        adding = (self.button("Add files…", Command.PIN_FILES), self._examples_button())
        of_one = (QLabel("Pinned"), self.chooser, self.go_back, self.rename, self.remove)
        self.add_controls(row(*adding, None, *of_one, self.remove_all))

        self.chooser.currentIndexChanged.connect(self._show_buttons)
        self.table.horizontalHeader().sectionClicked.connect(self._on_column)
        self.table.horizontalHeader().sectionDoubleClicked.connect(self._on_heading_double_clicked)
        self.table.clicked.connect(lambda index: self._on_column(index.column()))

    def show_controls(self, results: Results, view: View) -> None:
        self._show_pins(results[pinned].pins)
        try:
            self.table.show_comparison(beside_present(results))
        except Pending, Unavailable:
            self.table.show_comparison(results[pinned])

    def forget(self) -> None:
        super().forget()
        self._pins = ()  # they hold their tables
        self.table.clear()

    def _show_pins(self, pins: tuple[Pin, ...]) -> None:
        """A new pin is the one chosen. Otherwise the choice keeps its place."""
        last = len(pins) - 1
        place = last if len(pins) > self.chooser.count() else min(self.chooser.currentIndex(), last)
        self._pins = pins
        self.chooser.clear()
        self.chooser.addItems([pin.name for pin in pins])
        self.chooser.setCurrentIndex(place)
        self._show_buttons()

    def _show_buttons(self) -> None:
        chosen = next((pin for pin in self._pins if pin.name == self.chooser.currentText()), None)
        for widget in (self.chooser, self.rename, self.remove, self.remove_all):
            widget.setEnabled(bool(self._pins))
        has_data = chosen is not None and chosen.table is not None
        self.go_back.setEnabled(has_data)
        self.go_back.setToolTip(
            _NO_DATA if chosen and not has_data else "Take up its data and settings again"
        )

    def _pin_button(self, text: str, command: Command) -> QToolButton:
        button = configured(QToolButton(), text=text)
        button.clicked.connect(partial(self._on_pin_command, command))
        return button

    def _examples_button(self) -> QToolButton:
        menu = QMenu(self)
        for name in EXAMPLES:
            menu.addAction(name, partial(self.request, Command.PIN_EXAMPLE, name))
        button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setText("Add an example…")
        button.setMenu(menu)
        return button

    def _on_pin_command(self, command: Command, checked: bool = False) -> None:
        self.request(command, self.chooser.currentText())

    def _is_of_pin(self, column: int) -> bool:
        return 1 <= column <= len(self._pins)

    def _on_column(self, column: int) -> None:
        if self._is_of_pin(column):
            self.chooser.setCurrentIndex(column - 1)

    def _on_heading_double_clicked(self, column: int) -> None:
        if self._is_of_pin(column):
            self.request(Command.RENAME_PIN, self._pins[column - 1].name)
