"""The user's table, with flagged cells. Only the cells in view are ever looked at, so its size costs nothing."""

from collections.abc import Sequence

import pandas as pd
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPalette
from PySide6.QtWidgets import QHeaderView, QTableView

from softmode.analysis.checks.findings import Finding
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.diagnostics.cell_flags import gap_in, is_used, why_unused
from softmode.analysis.messages import number
from softmode.analysis.reading.table import Table
from softmode.widgets.controls.item_roles import (
    DISPLAY,
    GROUND,
    INK,
    ROOT,
    TOOLTIP,
    Index,
)
from softmode.widgets.controls.text import broken, tooltip
from softmode.widgets.look import text_font
from softmode.widgets.plotting.theme import Theme
from softmode.widgets.properties import configured

_DIGITS = 6
_GAP_TINT = Theme().colour("sky", 0.3)
_FINDING_TINT = Theme().colour("red", 0.3)
_MOST_FLAGGED = 10_000  # rows of one finding; they are listed on the window's thread
_MOST_FITTED = 200  # columns, and values of a text column; more would stall

# In pixels.
_COLUMN_WIDTH = 104  # for a number such as −1.23457×10⁻⁵
_HEADING_WIDTH = 150  # beyond, a name takes more lines
_WIDEST_TEXT = 260
_COLUMN_PADDING = 16
_ROW_PADDING = 5


class DataModel(QAbstractTableModel):
    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self.names: list[str] = []
        self.headings: dict[int, str] = {}  # on several lines, for the columns that were fitted
        self._view = view
        self._data: Dataset | None = None
        self._findings: dict[int, Finding] = {}  # by the index of the row that each names

    def show_data(self, data: Dataset | None, findings: Sequence[Finding]) -> None:
        is_same_table = bool(data and self._data and data.table is self._data.table)
        if not is_same_table:
            self.beginResetModel()
        self._data = data
        self.names = list(data.table.columns) if data else []
        self._findings = {row - 1: each for each in reversed(findings) for row in each.rows[:_MOST_FLAGGED]}
        if is_same_table:  # the view keeps its place
            self._view.viewport().update()
            self._view.horizontalHeader().viewport().update()
        else:
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._data.table.n_rows if self._data and not parent.isValid() else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def data(self, index: Index, role: int = DISPLAY) -> str | QColor | None:
        data = self._data
        if data is None or role not in (DISPLAY, GROUND, INK, TOOLTIP):
            return None
        row = index.row()
        name = self.names[index.column()]
        if role == DISPLAY:
            return _text(data.table.columns[name][row])
        if role == INK:
            return (
                None if is_used(data, row) else self._view.palette().color(QPalette.ColorRole.PlaceholderText)
            )
        if role == TOOLTIP:
            return tooltip(self.remark(row) or gap_in(data, name, row))
        if gap_in(data, name, row):
            return _GAP_TINT
        finding = self._findings.get(row)
        return _FINDING_TINT if finding and (name in finding.columns or not finding.columns) else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> str | None:
        if self._data is None or role not in (DISPLAY, TOOLTIP):
            return None
        if orientation == Qt.Orientation.Vertical:
            return f"{section + 1:,}" if role == DISPLAY else None
        label = self._data.label(self.names[section])
        return self.headings.get(section, label) if role == DISPLAY else tooltip(label)

    def remark(self, row: int) -> str:
        """Why a row is left out, or what a check found in it."""
        if self._data and not is_used(self._data, row):
            return why_unused(self._data, row)
        return self._findings[row].text if row in self._findings else ""


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if not isinstance(cell, float) or pd.isna(cell):
        return ""
    return number(cell, _DIGITS).replace(",", "")  # or a year would read as 2,021


class DataView(QTableView):
    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        configured(self, accessibleName="table", alternatingRowColors=True, tabKeyNavigation=False)
        self.data_model = DataModel(self)
        self.setModel(self.data_model)
        self._fitted: tuple[int, list[str]] | None = None  # which table, and its labels
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setCornerButtonEnabled(False)
        rows = self.verticalHeader()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setMinimumSectionSize(0)
        rows.setDefaultSectionSize(self.fontMetrics().height() + _ROW_PADDING)
        columns = self.horizontalHeader()
        columns.setDefaultSectionSize(_COLUMN_WIDTH)
        columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
        for header in (rows, columns):
            header.setHighlightSections(False)
            header.setSectionsClickable(False)

    def show_data(self, data: Dataset, findings: Sequence[Finding]) -> None:
        self.data_model.show_data(data, findings)
        names = self.data_model.names
        if len(names) > _MOST_FITTED:
            names = []
        labels = list(map(data.label, names))
        if self._fitted != (id(data.table), labels):
            self._fitted = (id(data.table), labels)
            self._fit_columns(data.table, dict(zip(names, labels, strict=True)))

    def clear(self) -> None:
        self._fitted = None
        self.data_model.show_data(None, ())

    def _fit_columns(self, table: Table, labels: dict[str, str]) -> None:
        metrics = QFontMetrics(text_font(bold=True))  # Qt asks for the room of a bold heading
        self.data_model.headings = {}
        # Qt would shorten a heading of several lines as if it were one.
        self.horizontalHeader().setTextElideMode(
            Qt.TextElideMode.ElideNone if labels else Qt.TextElideMode.ElideMiddle
        )
        self.horizontalHeader().setDefaultSectionSize(_COLUMN_WIDTH)
        for column, (name, label) in enumerate(labels.items()):
            lines = broken(label, metrics, _HEADING_WIDTH)
            self.data_model.headings[column] = "\n".join(lines)
            if not table.is_numeric(name):
                lines.append(max(map(str, table.text(name).categories[:_MOST_FITTED]), key=len, default=""))
            width = min(max(map(metrics.horizontalAdvance, lines)), _WIDEST_TEXT) + _COLUMN_PADDING
            self.setColumnWidth(column, max(width, _COLUMN_WIDTH))
        self.data_model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.data_model.names) - 1)
