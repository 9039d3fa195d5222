"""The table of predictions for new rows, with their flags."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QCheckBox, QLabel, QToolButton, QVBoxLayout, QWidget

from softmode.analysis.arrays import Array
from softmode.analysis.messages import Unavailable
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.new_rows import (
    model_sentence,
    new_rows_table,
    predicting_equation,
    predictions_of,
    rows_sentences,
    rows_to_predict,
)
from softmode.analysis.pipeline.results import Pending, Results
from softmode.analysis.prediction.new_rows import Predictions
from softmode.analysis.prediction.printed_rows import Flag, PrintedRows, level_text
from softmode.analysis.reading.table import Table
from softmode.analysis.settings import Settings
from softmode.analysis.verdict.rules import Status
from softmode.widgets.controls.fields import row
from softmode.widgets.controls.printed_view import Heading, PrintedView
from softmode.widgets.controls.status_icons import status_icon
from softmode.widgets.controls.text import Paragraph
from softmode.widgets.controls.typed_row import MOST_TYPED
from softmode.widgets.figures.view import View
from softmode.widgets.look import GAP
from softmode.widgets.panels.base import Panel
from softmode.widgets.panels.commands import Command
from softmode.widgets.properties import configured

_LEVELS = {level_text(level): level for level in (0.68, 0.9, 0.95, 0.99)}
_INVITATION = "Drop a file of new rows on the window, or leave the target blank in some rows."
_LEAST_HEIGHT = 270  # pixels: a few rows, and a square plot that can be read
_FEW_ROWS = 4  # so few need no plot
_NO_LIMIT = 2**24 - 1  # Qt's largest height
_LOOKS_LIKE = {Flag.OUTSIDE.value: Status.FRAGILE, Flag.NO_VALUE.value: Status.UNIDENTIFIED}


def _flag_icon(flag: str) -> QIcon:
    return status_icon(_LOOKS_LIKE.get(flag, ""))


class NewRowsPanel(Panel):
    def build(self) -> None:
        self._found: Predictions | None = None
        self.table = PrintedView("new rows")
        self.summary = Paragraph()
        self.predict_file = self.button("Predict a file…", Command.PREDICT_FILE)
        self.type_row = self.button("Type a row…", Command.TYPE_ROW)
        self.forget_file = self.button("Remove the rows", Command.FORGET_NEW_ROWS)
        self.save = configured(QToolButton(), text="Save as CSV…")
        self.copy_equation = configured(
            QToolButton(), text="Copy equation", toolTip="Of the model that predicts"
        )
        self.only_flagged = QCheckBox("Only flagged rows")
        level = self.fields.choice(Settings.level, Settings.level.title, _LEVELS)
        buttons = (self.predict_file, self.type_row, self.save, self.forget_file, self.copy_equation)
        self.add_controls(row(*buttons, None, self.only_flagged, QLabel("  Interval"), level))
        beside_plot = QWidget()
        layout = QVBoxLayout(beside_plot)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(row(self.summary))
        layout.addWidget(self.table, 1)
        self.splitter.insertWidget(0, beside_plot)
        self.splitter.setSizes([2400, 1000])

        self.save.clicked.connect(self._on_save)
        self.table.copy_requested.connect(self._on_copy)
        self.copy_equation.clicked.connect(self._on_copy_equation)
        self.only_flagged.toggled.connect(self._show_rows)

    def show_controls(self, results: Results, view: View) -> None:
        super().show_controls(results, view)
        found = None
        sentences = []
        try:
            sentences.append(model_sentence(results))
            if results.get(rows_to_predict) is None:
                sentences.append(_INVITATION)
            else:
                found = predictions_of(results)
                sentences += [*rows_sentences(results, found), *(notice.text for notice in found.notices)]
        except Unavailable as obstacle:
            sentences.append(obstacle.reason)
        except Pending:
            sentences.append("Working it out…")
        self.summary.setText(" ".join(sentences))
        self.forget_file.setVisible(view.new_rows is not None)
        self.predict_file.setEnabled(results.get(steps.score) is not None)
        self.copy_equation.setEnabled(results.get(steps.score) is not None)
        data = results.get(steps.data)
        self.type_row.setEnabled(results.get(steps.score) is not None)
        if data is not None:
            self.type_row.setVisible(len(data.recipe.needed_columns) <= MOST_TYPED)
        self.save.setVisible(found is not None)
        self.only_flagged.setVisible(found is not None and found.n_rows > 1)
        if results.peek(steps.data) is not None:  # or the panel would jump at each change of the data
            self._take_room(results.get(rows_to_predict))
        if found is not self._found:
            self._found = found
            self._show_rows()

    def forget(self) -> None:
        super().forget()
        self._found = None
        self._show_rows()

    def _take_room(self, rows: Table | Array | None) -> None:
        """With few rows or none it is a strip, and leaves its room to the other panels."""
        if rows is None:
            n_rows = 0
        else:
            n_rows = rows.n_rows if isinstance(rows, Table) else len(rows)
        self.table.setVisible(n_rows > 0)
        self.show_canvas(n_rows > _FEW_ROWS)
        if n_rows > _FEW_ROWS:
            self.splitter.setMinimumHeight(_LEAST_HEIGHT)
            self.widget().setMaximumHeight(_NO_LIMIT)
            return
        height = 2 * self.fontMetrics().lineSpacing() + GAP  # of the summary
        if n_rows:  # with the heading, and a line for a long reason
            height += (n_rows + 2) * self.table.verticalHeader().defaultSectionSize()
        self.splitter.setMinimumHeight(height)
        self.widget().setMaximumHeight(height + self.predict_file.sizeHint().height() + GAP)

    def _show_rows(self) -> None:
        if self._found is None:
            self.table.clear()
            return
        printed = PrintedRows(self._found)
        headings = list(map(Heading, printed.head, printed.is_number, strict=True))
        headings[printed.flag_column] = replace(headings[printed.flag_column], icon=_flag_icon)
        if self.only_flagged.isChecked() and self._found.n_rows > 1:
            rows = np.flatnonzero(self._found.reasons.notna())
            self.table.show_rows(headings, len(rows), lambda index: printed.cells(int(rows[index])))
        else:
            self.table.show_rows(headings, self._found.n_rows, printed.cells)

    def _on_save(self) -> None:
        self.request(Command.SAVE_NUMBERS, new_rows_table.name)

    def _on_copy(self) -> None:
        self.request(Command.COPY_NUMBERS, new_rows_table.name)

    def _on_copy_equation(self) -> None:
        if self.results is not None:
            QApplication.clipboard().setText(predicting_equation(self.results).described())
            self.request(Command.TELL, "The equation is copied.")
