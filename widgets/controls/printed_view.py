"""A read-only table of text that is already worded. Only the rows in sight are asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QTableView

from softmode.widgets.controls.fitted_table import FittedTable
from softmode.widgets.controls.item_roles import (
    ALIGNMENT,
    DISPLAY,
    FONT,
    ICON,
    INK,
    ROOT,
    TOOLTIP,
    Index,
)
from softmode.widgets.controls.text import tooltip
from softmode.widgets.look import text_font

_ROWS_IN_SIGHT = 100  # at most; so many are kept worded, and measured for the columns' widths


@dataclass(frozen=True)
class Heading:
    text: str
    is_number: bool = False
    is_main: bool = True  # the others are grey
    icon: Callable[[str], QIcon] | None = None  # for a cell's text


class _Model(QAbstractTableModel):
    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self._view = view
        self.headings: Sequence[Heading] = ()
        self.n_rows = 0
        self.cells: Callable[[int], Sequence[str]] = lambda row: ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.n_rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def data(self, index: Index, role: int = DISPLAY) -> object:
        heading = self.headings[index.column()]
        if role == DISPLAY:
            return self.cells(index.row())[index.column()]
        if role == TOOLTIP and not heading.is_number:
            return tooltip(self.cells(index.row())[index.column()])
        if role == ICON and heading.icon:
            return heading.icon(self.cells(index.row())[index.column()])
        return self._look(heading, role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> object:
        if orientation is Qt.Orientation.Vertical or section >= len(self.headings):
            return None
        heading = self.headings[section]
        if role == DISPLAY:
            return heading.text
        if role == FONT and heading.is_main:
            return text_font(bold=True)
        return self._look(heading, role)

    def _look(self, heading: Heading, role: int) -> object:
        if role == ALIGNMENT:
            side = Qt.AlignmentFlag.AlignRight if heading.is_number else Qt.AlignmentFlag.AlignLeft
            return (side | Qt.AlignmentFlag.AlignVCenter).value
        if role == INK and not heading.is_main:
            return self._view.palette().placeholderText()
        return None


class PrintedView(FittedTable):
    copy_requested = Signal()  # by the keyboard; Qt itself would copy one cell

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)

    def show_rows(
        self,
        headings: Sequence[Heading],
        n_rows: int,
        cells: Callable[[int], Sequence[str]],
        n_measured: int = _ROWS_IN_SIGHT,
    ) -> None:
        model = self._model
        self.fit((), cells)
        model.beginResetModel()
        model.headings = headings
        model.n_rows = n_rows
        model.cells = lru_cache(_ROWS_IN_SIGHT)(cells)
        model.endResetModel()
        self.horizontalHeader().setStretchLastSection(bool(headings) and not headings[-1].is_number)
        first_rows = [model.cells(row) for row in range(min(n_rows, n_measured))]
        rooms = [
            self.room_for(
                heading.text,
                [row[column] for row in first_rows],
                wraps=not heading.is_number,
                has_icon=heading.icon is not None,
            )
            for column, heading in enumerate(headings)
        ]
        self.fit(rooms, model.cells)

    def clear(self) -> None:
        self.show_rows((), 0, lambda row: ())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_requested.emit()
        else:
            super().keyPressEvent(event)
