"""Models side by side: a column for each, under sections of rows."""

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QFont, QIcon
from PySide6.QtWidgets import QTableView

from softmode.analysis.pipeline.comparison import Comparison
from softmode.analysis.pipeline.comparison_text import (
    Cell,
    Row,
    Section,
    facts,
    weight_sections,
    what_changed,
)
from softmode.analysis.pipeline.pins import Pin
from softmode.widgets.controls.fitted_table import FittedTable
from softmode.widgets.controls.item_roles import (
    DISPLAY,
    FONT,
    ICON,
    ROOT,
    TOOLTIP,
    Index,
)
from softmode.widgets.controls.status_icons import status_icon
from softmode.widgets.controls.text import tooltip
from softmode.widgets.look import text_font

_MEASURED_ROWS = 60  # columns are fitted to these, so that a large table shows at once
_MEASURED_TITLES = 1000  # these are worded already
_ABSENT = Cell("not in the model")


class ComparisonModel(QAbstractTableModel):
    """The first column holds the rows' titles."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.pins: tuple[Pin, ...] = ()
        self.lines: list[tuple[Section, Row | None]] = []  # None for a section's heading
        self._bold = text_font(bold=True)

    def show_sections(self, pins: tuple[Pin, ...], sections: list[Section]) -> None:
        self.beginResetModel()
        self.pins = pins
        self.lines = []
        for section in sections:
            if section.heading:
                self.lines.append((section, None))
            self.lines += [(section, row) for row in section.rows]
        self.endResetModel()

    def is_heading(self, line: int) -> bool:
        return self.lines[line][1] is None

    def cell(self, line: int, column: int) -> Cell:
        section, row = self.lines[line]
        if column == 0:
            return Cell(row.title if row else section.heading)
        pin = self.pins[column - 1]
        if row is None or not any(pin is each for each in section.pins):
            return Cell("")
        cell = row.cell(pin)
        return _ABSENT if section.heading and not cell.text else cell

    def texts(self, line: int) -> list[str]:
        return [_shown(self.cell(line, column)) for column in range(self.columnCount())]

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.pins) + 1

    def data(self, index: Index, role: int = DISPLAY) -> str | QIcon | QFont | None:
        if role == FONT:
            return self._bold if self.is_heading(index.row()) else None
        if role not in (DISPLAY, TOOLTIP, ICON):
            return None
        cell = self.cell(index.row(), index.column())
        if role == ICON:
            return (
                status_icon(cell.status or "") if index.column() else None
            )  # a blank one keeps the cells in line
        return _shown(cell) if role == DISPLAY else tooltip(_shown(cell))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> object:
        if orientation != Qt.Orientation.Horizontal or section == 0:
            return None
        if role == DISPLAY:
            return self.pins[section - 1].name
        if role == ICON:
            return status_icon("")
        return self._bold if role == FONT else None


def _shown(cell: Cell) -> str:
    """A line may break before the status, but not within the interval."""
    whole = cell.text.replace(" ", "\N{NO-BREAK SPACE}")
    return f"{whole} {cell.status}" if cell.status else cell.text


class ComparisonTable(FittedTable):
    def __init__(self) -> None:
        super().__init__("models")
        self.comparison_model = ComparisonModel(self)
        self.setModel(self.comparison_model)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)

    def show_comparison(self, comparison: Comparison) -> None:
        model = self.comparison_model
        about = facts(comparison)
        about.rows.append(what_changed(comparison))
        weights = [section for group in comparison.by_target for section in weight_sections(group)]
        self.clear()
        model.show_sections(comparison.pins, [about, *weights])
        for line in filter(model.is_heading, range(model.rowCount())):
            self.setSpan(line, 0, 1, model.columnCount())
        first_lines = range(min(model.rowCount(), _MEASURED_ROWS))
        measured = [model.texts(line) for line in first_lines if not model.is_heading(line)]
        titles = [row.title for _, row in model.lines if row]
        rooms = [self.room_for("", titles[:_MEASURED_TITLES], wraps=True, has_icon=False)]
        for column, pin in enumerate(comparison.pins, 1):
            texts = [pin.name, *(line[column] for line in measured)]
            rooms.append(self.room_for("", texts, wraps=True, has_icon=True))
        self.fit(rooms, model.texts)

    def clear(self) -> None:
        self.fit((), self.comparison_model.texts)
        self.clearSpans()
        self.comparison_model.show_sections((), [])
