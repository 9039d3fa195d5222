"""The list of columns: ticks, the verdict's markers, search and dragging."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from PySide6.QtCore import QAbstractListModel, QObject, Qt, Signal

from softmode.analysis.dataset.naming import number_in
from softmode.widgets.controls.frame_view import ROOT, Index
from softmode.widgets.controls.status_icons import status_icon
from softmode.widgets.controls.text import tooltip

_DISPLAY, _ICON, _TIP, _CHECK = (
    Qt.ItemDataRole[name].value for name in ("DisplayRole", "DecorationRole", "ToolTipRole", "CheckStateRole")
)
_FLAGS = (
    Qt.ItemFlag.ItemIsEnabled
    | Qt.ItemFlag.ItemIsSelectable
    | Qt.ItemFlag.ItemIsUserCheckable
    | Qt.ItemFlag.ItemIsDragEnabled
)


def found(names: Sequence[str], query: str) -> list[str]:
    """By a range of numbers such as 900-1000, by a glob, or by any part of the name."""
    query = query.strip().lower()
    if ends := re.fullmatch(r"(\d+(?:\.\d+)?) *(?:-|–|\.\.|to) *(\d+(?:\.\d+)?)(?: *[^\W\d]+)?", query):
        low, high = sorted(map(float, ends.groups()))
        return [name for name in names if (value := number_in(name)) is not None and low <= value <= high]
    return [name for name in names if query in name.lower() or fnmatchcase(name.lower(), query)]


class VariableModel(QAbstractListModel):
    ticked = Signal(str, bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.shown: list[str] = []
        self.used: set[str] = set()
        self._tags: Mapping[str, str] = {}
        self._verdicts: Mapping[str, tuple[str, str]] = {}

    def show_names(self, names: list[str]) -> None:
        if names != self.shown:
            self.beginResetModel()
            self.shown = names
            self.endResetModel()

    def describe(
        self, used: set[str], tags: Mapping[str, str], verdicts: Mapping[str, tuple[str, str]]
    ) -> None:
        if (used, tags, verdicts) != (self.used, self._tags, self._verdicts):
            self.used, self._tags, self._verdicts = used, tags, verdicts
            self.dataChanged.emit(self.index(0), self.index(len(self.shown) - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS if index.isValid() else Qt.ItemFlag.ItemIsDropEnabled

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction

    def data(self, index: Index, role: int = 0) -> Any:
        name = self.shown[index.row()]
        if role == _DISPLAY:
            return f"{name}  · {self._tags[name]}" if name in self._tags else name
        if role == _CHECK:
            return Qt.CheckState.Checked if name in self.used else Qt.CheckState.Unchecked
        if role == _ICON:
            return status_icon(self._verdicts.get(name, ("", ""))[0])
        if role == _TIP:
            return tooltip(": ".join([name, *self._verdicts.get(name, ())]))
        return None

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        self.ticked.emit(self.shown[index.row()], Qt.CheckState(value) == Qt.CheckState.Checked)
        return True
