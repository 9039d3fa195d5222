"""The table itself, above the summary and the histogram of the column that is chosen in it."""

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt
from PySide6.QtWidgets import QToolButton

from softmode.analysis.diagnostics.cell_flags import is_used
from softmode.analysis.diagnostics.columns import TextSummary
from softmode.analysis.messages import count, number
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.looking import ShownColumn, shown_column
from softmode.analysis.pipeline.results import Results
from softmode.analysis.settings import Settings
from softmode.widgets.controls.data_view import DataView
from softmode.widgets.controls.fields import row
from softmode.widgets.controls.text import Lines, Paragraph, first_sentences
from softmode.widgets.figures.view import View
from softmode.widgets.panels.base import Panel

_HINT = "Click a cell. Grey rows are left out, blue cells are missing, and a check names the orange ones."
_DIGITS = 4


def _described(label: str, column: ShownColumn) -> str:
    summary = column.summary
    if isinstance(summary, TextSummary):
        parts = [count(summary.n_levels, "different value")]
    else:
        parts = [
            f"mean {number(summary.mean, _DIGITS)}",
            f"SD {number(summary.std, _DIGITS)}",
            f"median {number(summary.median, _DIGITS)}",
            f"from {number(summary.low, _DIGITS)} to {number(summary.high, _DIGITS)}",
        ]
    if summary.n_missing:
        parts.append(f"{summary.n_missing:,} missing")
    return f"{label}, in the rows used: {'; '.join(parts)}"


class TablePanel(Panel):
    def build(self) -> None:
        self.table = DataView()
        self.remark = Lines(2)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.leave_out = QToolButton()
        self.summary = Paragraph()
        self.add_controls(row(self.remark, self.leave_out))
        self.splitter.setOrientation(Qt.Orientation.Vertical)
        self.splitter.insertWidget(0, self.table)
        self.splitter.setSizes([2000, 1000])
        self.body.addWidget(row(self.summary))
        self.table.selectionModel().currentChanged.connect(self._on_cell)
        self.leave_out.clicked.connect(self._on_leave_out)

    def show_controls(self, results: Results, view: View) -> None:
        data = results.get(steps.data)
        self.leave_out.setEnabled(data is not None)
        if data is None:  # the last table stays, and with it the user's place
            return
        verdict = results.get(steps.verdict)
        self.table.show_data(data, verdict.findings if verdict else ())
        if column := results.get(shown_column):
            self.summary.setText(_described(data.label(column.name), column))

        picked = view.row if view.row is not None and view.row < data.table.n_rows else None
        if picked is None:
            self.remark.setText(_HINT)
            self.leave_out.hide()
            return
        self._go_to(picked)
        remark = self.table.data_model.remark(picked) or f"Row {picked + 1:,} is used."
        self.remark.setText(remark, first_sentences(remark))
        is_by_hand = picked + 1 in results.settings.drop_rows
        self.leave_out.setText(f"{'Put back' if is_by_hand else 'Leave out'} row {picked + 1:,}")
        self.leave_out.setVisible(is_by_hand or is_used(data, picked))

    def forget(self) -> None:
        super().forget()
        self.table.clear()

    def _go_to(self, picked: int) -> None:
        """Follow a row that was picked in a plot."""
        current = self.table.currentIndex()
        if current.row() != picked:
            cell = self.table.data_model.index(picked, max(current.column(), 0))
            with QSignalBlocker(self.table.selectionModel()):
                self.table.setCurrentIndex(cell)
            self.table.scrollTo(cell)

    def _on_cell(self, cell: QModelIndex) -> None:
        if cell.isValid():
            self.edited.emit({View.row: cell.row(), View.column: self.table.data_model.names[cell.column()]})

    def _on_leave_out(self) -> None:
        if self.results and self.view.row is not None:
            toggled = set(self.results.settings.drop_rows) ^ {self.view.row + 1}
            self.edited.emit({Settings.drop_rows: sorted(toggled)})
