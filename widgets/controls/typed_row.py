"""A form for one new row. It gives a table, which is then predicted as a file's rows are."""

import math

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QLabel, QLineEdit, QScrollArea, QVBoxLayout, QWidget

from softmode.analysis.dataset.model import Dataset
from softmode.analysis.reading.cells import as_text, to_number
from softmode.analysis.reading.table import Column, Table
from softmode.widgets.controls.dialogs import Dialog
from softmode.widgets.controls.text import NameBox, Paragraph
from softmode.widgets.properties import configured

MOST_TYPED = 90  # columns; nobody types a spectrum
_NAME = "typed values"  # of the table


class TypedRowDialog(Dialog):
    typed = Signal(object)  # a `Table`

    def __init__(self, parent: QWidget, data: Dataset, earlier: Table | None) -> None:
        """It starts from the row that was typed last, or else from the first row of the model."""
        super().__init__(parent, "Predict one row")
        self._data = data
        self.boxes: dict[str, QLineEdit | NameBox] = {}
        typed_before = earlier.columns if earlier and earlier.name == _NAME else {}
        first_row = int(data.rows[0])
        holder = QWidget()
        form = QFormLayout(holder)
        for name in data.recipe.needed_columns:
            if name in typed_before:
                text = _cell_text(typed_before[name], 0)
            else:
                text = _cell_text(data.table.columns[name], first_row)
            self.boxes[name] = self._box(name, text)
            form.addRow(QLabel(self._label(name), textFormat=Qt.TextFormat.PlainText), self.boxes[name])
        scrolled = configured(QScrollArea(widgetResizable=True), frameShape=QScrollArea.Shape.NoFrame)
        scrolled.setWidget(holder)
        scrolled.setMinimumWidth(holder.sizeHint().width() + scrolled.verticalScrollBar().sizeHint().width())
        start = "the row that you typed last" if typed_before else f"row {first_row + 1:,} of your table"
        self.remark = Paragraph(f"This is {start}. Change what you like.")
        layout = QVBoxLayout(self)
        layout.addWidget(self.remark)
        layout.addWidget(scrolled)
        layout.addWidget(self.button_box("Predict"))
        next(iter(self.boxes.values())).setFocus()

    def accept(self) -> None:
        columns = {name: _column_of(box) for name, box in self.boxes.items()}
        for name, column in columns.items():
            if isinstance(column, np.ndarray) and not np.isfinite(column[0]):
                self.remark.setText(f"{self._label(name)} needs a number.")
                self.boxes[name].setFocus()
                return
        units = {name: unit for name, unit in self._data.table.units.items() if name in columns}
        self.typed.emit(Table(columns, _NAME, units, from_file=False))
        super().accept()

    def _label(self, name: str) -> str:
        label = self._data.label(name)
        unit = self._data.table.units.get(name)
        return f"{label} ({unit})" if unit and unit not in label else label

    def _box(self, name: str, text: str) -> QLineEdit | NameBox:
        levels = list(self._data.recipe.levels.get(name, ()))
        if not levels:
            return configured(QLineEdit(text), accessibleName=self._label(name))
        box = NameBox(self._label(name))
        box.show_names(levels, levels.index(text) if text in levels else 0)
        return box


def _cell_text(column: Column, row: int) -> str:
    if isinstance(column, np.ndarray):
        return "" if math.isnan(column[row]) else as_text(column[row])
    return "" if column.codes[row] < 0 else str(column[row])


def _column_of(box: QLineEdit | NameBox) -> Column:
    if isinstance(box, NameBox):
        return pd.Categorical(np.array([box.currentText()], object))
    return np.array([to_number(box.text().strip(), box.locale().decimalPoint())])
