"""A DataFrame as a read-only table."""

from typing import Any

import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

from softmode.analysis.messages import number
from softmode.widgets.controls.status_icons import status_icon
from softmode.widgets.controls.text import tooltip
from softmode.widgets.properties import configured

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


class FrameModel(QAbstractTableModel):
    def __init__(self, parent: QTableView, digits: int) -> None:
        super().__init__(parent)
        self.cells = pd.DataFrame().to_numpy()
        self.headers: list[str] = []
        self._digits = digits

    def show_frame(self, frame: pd.DataFrame) -> None:
        self.beginResetModel()
        self.cells, self.headers = frame.to_numpy(object), [str(name) for name in frame.columns]
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.cells)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in _ROLES:
            return None
        cell = self.cells[index.row(), index.column()]
        if role == _DISPLAY:
            return number(cell, self._digits) if isinstance(cell, float) else str(cell)
        if role == _TOOLTIP:
            return tooltip(cell) if isinstance(cell, str) else None
        return (
            status_icon(cell) if self.headers[index.column()] == "status" and isinstance(cell, str) else None
        )

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        return (
            self.headers[section] if role == _DISPLAY and orientation == Qt.Orientation.Horizontal else None
        )


_ROLES = _DISPLAY, _TOOLTIP, _ICON = tuple(
    role.value
    for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.DecorationRole)
)


class FrameView(QTableView):
    def __init__(self, name: str, digits: int = 3) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        configured(self, accessibleName=name, alternatingRowColors=True, tabKeyNavigation=False)
        self.frame_model = FrameModel(self, digits)
        self.setModel(self.frame_model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)

    def show_frame(self, frame: pd.DataFrame) -> None:
        model = self.frame_model
        model.show_frame(frame)
        for j, header in enumerate(model.headers[:200]):
            texts = [
                *header.splitlines(),
                *(
                    model.data(model.index(i, j))
                    for i in range(min(len(frame), 2000 // len(model.headers) // 4))
                ),
            ]
            widest = self.fontMetrics().horizontalAdvance(max(texts, key=len, default=""))
            self.setColumnWidth(j, min(widest + (42 if header == "status" else 20), 220))
