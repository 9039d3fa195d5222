"""A DataFrame as a read-only table."""

import pandas as pd
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QTableView

from softmode.analysis.messages import number
from softmode.widgets.controls.item_roles import (
    DISPLAY,
    ICON,
    ROOT,
    TOOLTIP,
    Index,
)
from softmode.widgets.controls.status_icons import status_icon
from softmode.widgets.controls.text import tooltip
from softmode.widgets.properties import configured

_STATUS_COLUMN = "status"  # its cells get the verdict's markers

# Columns are fitted to a sample of their cells, so that a large table shows at once.
_MOST_FITTED_COLUMNS = 200
_MOST_MEASURED_CELLS = 500

# In pixels.
_ROW_PADDING = 6
_COLUMN_PADDING = 20
_ICON_ROOM = 22
_WIDEST_COLUMN = 220


class FrameModel(QAbstractTableModel):
    def __init__(self, parent: QTableView, digits: int) -> None:
        super().__init__(parent)
        self.cells = pd.DataFrame().to_numpy()
        self.headers: list[str] = []
        self._digits = digits

    def show_frame(self, frame: pd.DataFrame) -> None:
        self.beginResetModel()
        self.cells = frame.to_numpy(object)
        self.headers = [str(name) for name in frame.columns]
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.cells)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def text(self, row: int, column: int) -> str:
        cell = self.cells[row, column]
        return number(cell, self._digits) if isinstance(cell, float) else str(cell)

    def data(self, index: Index, role: int = DISPLAY) -> str | QIcon | None:
        if role == DISPLAY:
            return self.text(index.row(), index.column())
        if role == TOOLTIP:
            cell = self.cells[index.row(), index.column()]
            return tooltip(cell) if isinstance(cell, str) else None
        if role == ICON and self.headers[index.column()] == _STATUS_COLUMN:
            return status_icon(self.text(index.row(), index.column()))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> str | None:
        if role == DISPLAY and orientation == Qt.Orientation.Horizontal:
            return self.headers[section]
        return None


class FrameView(QTableView):
    def __init__(self, name: str, digits: int = 3) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        configured(self, accessibleName=name, alternatingRowColors=True, tabKeyNavigation=False)
        self.frame_model = FrameModel(self, digits)
        self.setModel(self.frame_model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + _ROW_PADDING)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)

    def show_frame(self, frame: pd.DataFrame) -> None:
        self.frame_model.show_frame(frame)
        n_rows, n_columns = frame.shape
        for column in range(min(n_columns, _MOST_FITTED_COLUMNS)):
            self._fit_column(column, min(n_rows, _MOST_MEASURED_CELLS // n_columns))

    def _fit_column(self, column: int, n_rows: int) -> None:
        header = self.frame_model.headers[column]
        texts = header.splitlines() + [self.frame_model.text(row, column) for row in range(n_rows)]
        width = self.fontMetrics().horizontalAdvance(max(texts, key=len, default="")) + _COLUMN_PADDING
        if header == _STATUS_COLUMN:
            width += _ICON_ROOM
        self.setColumnWidth(column, min(width, _WIDEST_COLUMN))
