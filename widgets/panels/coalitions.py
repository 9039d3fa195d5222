"""Start the coalition anew, from nothing or from the selection."""

from PySide6.QtWidgets import QToolButton

from softmode.widgets.controls.fields import row
from softmode.widgets.controls.text import Line
from softmode.widgets.figures.view import View
from softmode.widgets.panels.base import Panel
from softmode.widgets.properties import configured


class CoalitionsPanel(Panel):
    def build(self) -> None:
        self.use_selected = configured(
            QToolButton(),
            text="Use the selected",
            toolTip="Take the features that are selected under Variables",
        )
        self.empty = configured(QToolButton(), text="Clear")
        self.add_controls(
            row(Line("Click a bar to put its feature in the model."), self.use_selected, self.empty)
        )
        self.use_selected.clicked.connect(self._on_use_selected)
        self.empty.clicked.connect(self._on_empty)

    def _on_use_selected(self) -> None:
        self.edited.emit({View.coalition: self.view.selected})

    def _on_empty(self) -> None:
        self.edited.emit({View.coalition: ()})
