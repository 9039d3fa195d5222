"""The table as it was read, what became of each line, and every guess and role open to change."""

from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QTableView, QTabWidget, QVBoxLayout, QWidget

from softmode.analysis.arrays import Array
from softmode.analysis.fields import Changes, Field
from softmode.analysis.messages import InputError, count
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.reading.lines import Lines
from softmode.analysis.reading.table import NO_SEPARATOR, SEPARATORS, Table
from softmode.analysis.settings import Reading, Settings
from softmode.widgets.controls.column_roles import NO_CODES, ColumnRoles, Role
from softmode.widgets.controls.dialogs import Dialog
from softmode.widgets.controls.fields import Fields, row
from softmode.widgets.controls.frame_view import FrameView
from softmode.widgets.controls.text import Line, NameBox, Paragraph
from softmode.widgets.properties import configured

_ENCODINGS = {
    "UTF-8": "utf-8",
    "UTF-16": "utf-16-le",
    "UTF-16 BE": "utf-16-be",
    "Western": "cp1252",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Mac Roman": "mac-roman",
    "Japanese": "shift_jis",
    "Chinese": "gbk",
    "Korean": "cp949",
}
# What a control shows where the file's format has no such choice.
_PLACEHOLDERS: Changes = {
    Reading.header_row: 0,
    Reading.separator: NO_SEPARATOR,
    Reading.decimal: ".",
    Reading.encoding: "utf-8",
}
_MOVE_THE_HEADER = {Reading.sheet, Reading.transpose, Reading.separator}

_PREVIEW_ROWS = 100
_PREVIEW_DIGITS = 10
_MOST_STRETCHES = 5000  # the notice still counts all lines
_MOST_NOTICES = 3
_SIZE = (940, 600)  # fits a screen of 1366 × 768
_LINES_TAB = 1


class ImportView(Dialog):
    reread = Signal(object)  # the keywords of `read_table`
    imported = Signal(object, object)  # the table and the settings

    def __init__(
        self, parent: QWidget, table: Table | None, settings: Settings, message: str, *, can_reread: bool
    ) -> None:
        """`table` is None for a file that could not be read with any guess."""
        super().__init__(parent, f"Import {table.name}" if table else "Import")
        self.table = table
        self.columns = ColumnRoles(table, settings) if table else None
        reading = table.reading if table else Reading()
        self._opened_sheet = reading.sheet
        # What the user has chosen; the rest is guessed anew at each reading.
        self._choices: dict[Field[Any], object] = {
            field: field.of(reading) for field in (Reading.sheet, Reading.transpose, Reading.value_codes)
        }
        self._titles: list[str] = []

        self.message = Paragraph()
        self.facts = Paragraph()
        reading_row = self._reading_row()
        reading_row.setEnabled(can_reread)
        layout = QVBoxLayout(self)
        layout.addWidget(self.message)
        layout.addWidget(reading_row)
        layout.addWidget(self._tabs(), stretch=1)
        layout.addWidget(self.facts)
        layout.addWidget(self._column_row())
        layout.addWidget(self._codes_row())
        layout.addWidget(self.button_box("Use this table"))
        self.resize(*_SIZE)
        self.show_table(table, message)

    def _reading_row(self) -> QWidget:
        self.sheet = NameBox("sheet or table", characters=14)
        self.sheet.activated.connect(self._on_sheet)
        self._sheet_row = row(QLabel("Table"), self.sheet, margin=0)
        self.fields = Fields(self)
        self.fields.changed.connect(self._on_choice)
        return row(
            self._sheet_row,
            QLabel("Header row"),
            self.fields.spin(Reading.header_row, "The row of names; 0 if there is none", 0, 999_999),
            QLabel("Separator"),
            self.fields.choice(Reading.separator, "Separator", {"none": NO_SEPARATOR, **SEPARATORS}),
            QLabel("Decimal"),
            self.fields.control(Reading.decimal),
            self.fields.choice(Reading.encoding, "Encoding", _ENCODINGS),
            self.fields.check(Reading.transpose, "Transpose"),
            self.fields.control(Reading.value_codes),
            None,
            margin=0,
        )

    def _tabs(self) -> QWidget:
        self.view = FrameView("the table as it was read", _PREVIEW_DIGITS)
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.view.horizontalHeader().setStretchLastSection(False)
        self.view.selectionModel().currentColumnChanged.connect(self._on_column)
        self.lines = FrameView("what became of each line of the file")
        self.tabs = QTabWidget()
        self.tabs.addTab(self.view, "Table")
        self.tabs.addTab(self.lines, "Lines")
        return self.tabs

    def _column_row(self) -> QWidget:
        self.role = configured(QComboBox(), accessibleName="role of the selected columns")
        self.role.addItems(list(Role))
        self.role.activated.connect(self._on_role)
        self.own_codes = configured(
            QLineEdit(placeholderText="such as -9 99"), accessibleName="missing codes of the selected columns"
        )
        self.own_codes.textEdited.connect(self._on_own_codes)
        self.description = Line()
        return row(
            QLabel("Selected columns: role"),
            self.role,
            QLabel("missing codes"),
            self.own_codes,
            self.description,
            margin=0,
        )

    def _codes_row(self) -> QWidget:
        self.codes = configured(
            QLineEdit(placeholderText=f"found automatically; or type them, or {NO_CODES}"),
            accessibleName="missing codes of all columns",
        )
        self.codes.setText(self.columns.shared_codes if self.columns else "")
        return row(QLabel("All columns: missing codes"), self.codes, margin=0)

    def show_table(self, table: Table | None, message: str = "") -> None:
        """With no table, the message says why, and the last one stays in view."""
        self._say(message)
        self.accept_button.setEnabled(table is not None)
        self._show_reading(table)
        if table is None:
            return
        if self.table is None or list(table.columns) != list(self.table.columns):
            self.columns = ColumnRoles(table, Settings())
        self.table = table
        size = f"{count(table.n_rows, 'row')} × {count(len(table.columns), 'column')}."
        self.facts.setText(" ".join([size, *(notice.text for notice in table.notices[:_MOST_NOTICES])]))
        self.view.show_frame(pd.DataFrame(_first_rows(table), columns=self._headers()))
        self.view.selectColumn(0)
        self._show_lines(table.lines)

    def _say(self, message: str) -> None:
        self.message.setText(message)
        self.message.setVisible(bool(message))

    def _show_reading(self, table: Table | None) -> None:
        if table is None:
            values = {**_PLACEHOLDERS, **self._choices}
        else:
            values = {setting: setting.of(table.reading) for setting in Reading.settings()}
            for setting, placeholder in _PLACEHOLDERS.items():
                self.fields.widget(setting).setEnabled(values[setting] is not None)
                if values[setting] is None:
                    values[setting] = placeholder
            self._titles = list(table.sheets)
            if table.reading.sheet in self._titles:
                self.sheet.show_names(self._titles, self._titles.index(table.reading.sheet))
        self.fields.show_values(values)
        self._sheet_row.setVisible(len(self._titles) > 1)
        has_labels = table is not None and any(
            notice.kind == NoticeKind.VALUE_LABELS for notice in table.notices
        )
        self.fields.widget(Reading.value_codes).setVisible(has_labels or bool(values[Reading.value_codes]))

    def _show_lines(self, lines: Lines | None) -> None:
        self.tabs.setTabVisible(_LINES_TAB, lines is not None)
        if lines is None:
            return
        title = f"{lines.noun.capitalize()}s"
        left_out = f"{lines.n_left_out:,} left out" if lines.n_left_out else "none left out"
        self.tabs.setTabText(_LINES_TAB, f"{title} of the file: {left_out}")
        stretches = islice(lines.stretches(), _MOST_STRETCHES)
        cells = [(stretch.span, stretch.use.value, stretch.text) for stretch in stretches]
        self.lines.show_frame(pd.DataFrame(cells, columns=[title, "Taken for", "Text"]))
        self.lines.resizeColumnToContents(0)
        self.lines.resizeColumnToContents(1)

    def _headers(self) -> list[str]:
        if self.table is None or self.columns is None:
            return []
        headers = []
        for name, role in self.columns.roles.items():
            unit = self.table.units.get(name, "")
            title = name if f"({unit})" in name or f"[{unit}]" in name or not unit else f"{name} ({unit})"
            codes = self.columns.codes_of.get(name, "").strip()
            headers.append(f"{title}\n{role}, missing {codes}" if codes else f"{title}\n{role}")
        return headers

    def _update_headers(self) -> None:
        self.view.frame_model.headers = self._headers()
        for index in self.view.selectionModel().selectedColumns():
            needed = self.view.horizontalHeader().sectionSizeFromContents(index.column()).width()
            self.view.setColumnWidth(index.column(), max(needed, self.view.columnWidth(index.column())))
        self.view.horizontalHeader().viewport().update()

    def _selected(self) -> list[str]:
        names = list(self.table.columns) if self.table else []
        return [names[index.column()] for index in self.view.selectionModel().selectedColumns()]

    def _on_sheet(self, index: int) -> None:
        self._on_choice({Reading.sheet: self._titles[index]})

    def _on_choice(self, changes: Changes) -> None:
        if changes.keys() & _MOVE_THE_HEADER:
            self._choices.pop(Reading.header_row, None)
        self._choices |= changes
        self.accept_button.setEnabled(False)
        self.reread.emit({field.name: value for field, value in self._choices.items()})

    def _on_column(self) -> None:
        column = self.view.currentIndex().column()
        if column < 0 or self.table is None or self.columns is None:
            return
        name = list(self.table.columns)[column]
        self.role.setCurrentText(self.columns.roles[name])
        self.own_codes.setText(self.columns.codes_of.get(name, ""))
        self.own_codes.setEnabled(self.table.is_numeric(name))
        self.description.setText(self.table.descriptions.get(name, ""))

    def _on_role(self) -> None:
        if self.columns:
            self.columns.give(Role(self.role.currentText()), self._selected())
            self._update_headers()

    def _on_own_codes(self, text: str) -> None:
        if self.table and self.columns:
            self.columns.codes_of |= dict.fromkeys(filter(self.table.is_numeric, self._selected()), text)
            self._update_headers()

    def accept(self) -> None:
        if self.columns is None:
            return
        self.columns.shared_codes = self.codes.text()
        try:
            settings = self.columns.settings()
        except InputError as error:
            self._say(str(error))
            return
        if self.table and self.table.reading.sheet != self._opened_sheet:  # its rows are other rows
            settings = settings.edited({Settings.drop_rows: ()})
        super().accept()
        self.imported.emit(self.table, settings)


def _first_rows(table: Table) -> Array:
    """With missing cells empty, whatever their column's type."""
    columns = [np.asarray(column[:_PREVIEW_ROWS], object) for column in table.columns.values()]
    cells = np.array(columns).T
    return np.where(pd.isna(cells), "", cells)
