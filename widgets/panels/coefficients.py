"""The coefficient table and the equation, each one click from the clipboard."""

import pandas as pd
from PySide6.QtCore import QMimeData, QModelIndex
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QToolButton

from softmode.analysis.messages import Unavailable
from softmode.analysis.pipeline.analyses.coefficients import beside, shown_equation, shown_fit
from softmode.analysis.pipeline.csv_text import to_text
from softmode.analysis.pipeline.results import Pending, Results
from softmode.analysis.prediction import typeset
from softmode.analysis.prediction.equation import Equation
from softmode.analysis.prediction.printed import VERDICT, PrintedTable, printed_table
from softmode.widgets.controls.fields import row
from softmode.widgets.controls.printed_view import Heading, PrintedView
from softmode.widgets.controls.status_icons import status_icon
from softmode.widgets.controls.text import Line, Paragraph
from softmode.widgets.figures.view import View
from softmode.widgets.panels.base import Panel
from softmode.widgets.panels.commands import Command
from softmode.widgets.properties import configured

_FEATURES_IN_EQUATION = (12, 8, 6, 4, 2, 1)  # as many as fit on its line; the copy has them all
_MEASURED_ROWS = 1000  # they are worded already
_PLOT_WIDTH = 280  # pixels; with so many to spare, the plot stands beside the table
_BEFORE_PLOT = 10  # pixels
_ADVICE = "Grey columns need not be published."


class CoefficientsPanel(Panel):
    def build(self) -> None:
        self._printed: PrintedTable | None = None
        self._equation: Equation | None = None
        self._shown: object = None  # all that the table was worded from
        self.table = PrintedView("coefficients")
        self.equation = Line()
        self.foot = Paragraph()
        self.copy_table = configured(QToolButton(), text="Copy table", toolTip="To paste into Word or Excel")
        self.copy_latex = configured(QToolButton(), text="Copy LaTeX", toolTip="Copy the table as LaTeX")
        self.copy_equation = configured(QToolButton(), text="Copy equation", toolTip="With all its features")
        self.plot = configured(QToolButton(), text="Plot", checkable=True, toolTip="Show a forest plot")
        self.bar.insertWidget(1, row(self.copy_table, self.copy_latex, self.copy_equation, self.plot))
        self.splitter.insertWidget(0, self.table)
        self.body.addWidget(row(self.foot))
        self.body.addWidget(row(self.equation))

        self.copy_table.clicked.connect(self._on_copy_table)
        self.table.copy_requested.connect(self._on_copy_table)
        self.copy_latex.clicked.connect(self._on_copy_latex)
        self.copy_equation.clicked.connect(self._on_copy_equation)
        self.plot.toggled.connect(self._show_table_or_plot)
        self.table.selectionModel().currentRowChanged.connect(self._on_row)

    def show_controls(self, results: Results, view: View) -> None:
        try:
            fit = shown_fit(results)
            equation = shown_equation(results)
            others = beside(results, fit)
            order = results.order.tolist()
        except Pending, Unavailable:  # the canvas says which
            self._clear()
            return
        if self._shown == (fit, equation, others, order):  # wording thousands of rows takes a moment
            return
        self._shown = (fit, equation, others, order)
        self._equation = equation
        self._printed = printed_table(results.data, fit, order, others)
        self._show(self._printed, equation)

    def forget(self) -> None:
        super().forget()
        self._clear()

    def _show(self, printed: PrintedTable, equation: Equation) -> None:
        names, *others = printed.columns
        headings = [Heading(names.head)]
        for column in others:
            if column.head == VERDICT:
                headings.append(Heading(column.head, is_main=False, icon=status_icon))
            else:
                headings.append(Heading(column.head, is_number=True, is_main=column.to_publish))
        rows = printed.rows
        self.table.show_rows(headings, len(rows), rows.__getitem__, _MEASURED_ROWS)
        self.title.setText(printed.title, [self.entry.title])
        self.foot.setText(" ".join([printed.fit, *printed.notes, _ADVICE]))
        briefer = [f"Equation: {equation.text(most)}" for most in _FEATURES_IN_EQUATION]
        self.equation.setText(equation.described(_FEATURES_IN_EQUATION[0]), briefer)
        self._show_table_or_plot()

    def _clear(self) -> None:
        self._printed = None
        self._equation = None
        self._shown = None
        self.table.clear()
        for label in (self.foot, self.equation):
            label.setText("")
        self.title.setText(self.entry.title)
        self._show_table_or_plot()

    def _show_table_or_plot(self) -> None:
        has_table = self._printed is not None
        for button in (self.copy_table, self.copy_latex, self.copy_equation, self.plot):
            button.setEnabled(has_table)
        spare = self.width() - self.table.wanted_width
        has_room = has_table and spare >= _PLOT_WIDTH
        shows_table = has_room or (has_table and not self.plot.isChecked())
        self.plot.setVisible(not has_room)
        self.table.setVisible(shows_table)
        self.show_canvas(has_room or not shows_table)
        if has_room:
            self.splitter.setSizes([self.table.wanted_width + _BEFORE_PLOT, spare - _BEFORE_PLOT])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_table_or_plot()

    def _on_copy_table(self) -> None:
        if self._printed is None:
            return
        head, *rows = typeset.to_cells(self._printed)
        frame = pd.DataFrame(rows, columns=head)
        content = QMimeData()
        content.setHtml(typeset.to_html(self._printed))
        content.setText(to_text(frame.iloc[:, 1:].set_axis(pd.Index(frame.iloc[:, 0])), "\t"))
        QApplication.clipboard().setMimeData(content)
        self.request(Command.TELL, "The table is copied; paste it into Word or Excel.")

    def _on_copy_latex(self) -> None:
        if self._printed is not None:
            QApplication.clipboard().setText(typeset.to_latex(self._printed))
            self.request(Command.TELL, "The table is copied as LaTeX.")

    def _on_copy_equation(self) -> None:
        if self._equation is not None:
            QApplication.clipboard().setText(self._equation.described())
            self.request(Command.TELL, "The equation is copied.")

    def _on_row(self, index: QModelIndex) -> None:
        if self._printed is None or self.results is None or not index.isValid():
            return
        feature = self._printed.features[index.row()]
        if feature is not None:
            self.edited.emit({View.selected: (self.results.data.features[feature],)})
