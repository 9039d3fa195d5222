"""The list of columns: ticks, the verdict's markers, search and dragging."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from PySide6.QtCore import QAbstractListModel, QObject, QSize, Qt, Signal
from PySide6.QtGui import QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QListView

from softmode.analysis.dataset.naming import number_in
from softmode.widgets.controls.item_roles import (
    CHECK,
    DISPLAY,
    ICON,
    ROOT,
    SIZE,
    TOOLTIP,
    Index,
)
from softmode.widgets.controls.status_icons import status_icon
from softmode.widgets.controls.text import broken, tooltip

_FLAGS = (
    Qt.ItemFlag.ItemIsEnabled
    | Qt.ItemFlag.ItemIsSelectable
    | Qt.ItemFlag.ItemIsUserCheckable
    | Qt.ItemFlag.ItemIsDragEnabled
)
_MOST_WRAPPED = 300  # names; of more, each keeps to one line, since measuring them all would stall
_BESIDE_NAME = 50  # pixels, for the tick and the marker
_ROW_PADDING = 2
_WRAPPED_PADDING = 6  # or the lines of one name would run into the next
_RANGE = re.compile(
    r"(\d+(?:\.\d+)?) *(?:-|–|\.\.|to) *(\d+(?:\.\d+)?)(?: *[^\W\d]+)?"
)  # such as 900-1000 nm


class Description(NamedTuple):
    """What the list says of a name."""

    label: str = ""
    tags: tuple[str, ...] = ()  # its roles and transforms
    status: str = ""
    reason: str = ""


_NOTHING = Description()


def found(names: Sequence[str], query: str, labels: Mapping[str, str]) -> list[str]:
    """By a range of numbers such as 900-1000, by a glob, or by any part of the name or the label."""
    query = query.strip().lower()
    if ends := _RANGE.fullmatch(query):
        low, high = sorted(map(float, ends.groups()))
        return [name for name in names if (value := number_in(name)) is not None and low <= value <= high]

    def fits(text: str) -> bool:
        return query in text.lower() or fnmatchcase(text.lower(), query)

    return [name for name in names if fits(name) or (name in labels and fits(labels[name]))]


class VariableModel(QAbstractListModel):
    ticked = Signal(str, bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.shown: list[str] = []
        self.used: set[str] = set()
        self.wrapped: dict[str, str] = {}  # the texts that are too long for one line, by name
        self.row_sizes: dict[str, QSize] = {}
        self._descriptions: Mapping[str, Description] = {}

    def show_names(self, names: list[str]) -> None:
        if names != self.shown:
            self.beginResetModel()
            self.shown = names
            self.endResetModel()

    def describe(self, used: set[str], descriptions: Mapping[str, Description]) -> None:
        if used != self.used or descriptions != self._descriptions:
            self.used = used
            self._descriptions = descriptions
            self.dataChanged.emit(self.index(0), self.index(len(self.shown) - 1))

    def text_of(self, name: str) -> str:
        description = self._descriptions.get(name, _NOTHING)
        return with_tags(description.label or name, description.tags)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS if index.isValid() else Qt.ItemFlag.ItemIsDropEnabled

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction

    def data(self, index: Index, role: int = 0) -> object:
        name = self.shown[index.row()]
        description = self._descriptions.get(name, _NOTHING)
        if role == DISPLAY:
            return self.wrapped.get(name) or self.text_of(name)
        if role == SIZE:
            return self.row_sizes.get(name)
        if role == CHECK:
            return Qt.CheckState.Checked if name in self.used else Qt.CheckState.Unchecked
        if role == ICON:
            return status_icon(description.status)
        if role == TOOLTIP:
            return tooltip(": ".join(filter(None, [name, description.status, description.reason])))
        return None

    def setData(self, index: Index, value: int | Qt.CheckState, role: int = 0) -> bool:
        self.ticked.emit(self.shown[index.row()], Qt.CheckState(value) == Qt.CheckState.Checked)
        return True


def with_tags(text: str, tags: Sequence[str]) -> str:
    return f"{text}  · {', '.join(tags)}" if tags else text


class VariableList(QListView):
    """Rows are moved by dragging, or with Alt and an arrow key."""

    moved = Signal(int)  # the selected rows go before this one

    def __init__(self, model: VariableModel) -> None:
        super().__init__(uniformItemSizes=True)
        self.setModel(model)
        self._model = model
        self._fitted: tuple[int, list[str]] = (0, [])  # the room, and the texts that were fitted to it
        self.setAccessibleName("features")
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QListView.DragDropMode.InternalMove)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setIconSize(QSize(13, 13))

    def fit_names(self) -> None:
        """Give a name that is too long for the list several lines."""
        model = self._model
        names = model.shown if len(model.shown) <= _MOST_WRAPPED else []
        room = self.viewport().width() - _BESIDE_NAME
        texts = list(map(model.text_of, names))
        if (room, texts) == self._fitted:
            return
        self._fitted = (room, texts)
        metrics = self.fontMetrics()
        lines = {name: broken(text, metrics, room) for name, text in zip(names, texts, strict=True)}
        model.wrapped = {name: "\n".join(parts) for name, parts in lines.items() if len(parts) > 1}
        padding = _WRAPPED_PADDING if model.wrapped else _ROW_PADDING
        model.row_sizes = {
            name: QSize(room, len(parts) * metrics.lineSpacing() + padding) for name, parts in lines.items()
        }
        self.setUniformItemSizes(not model.wrapped)
        self.scheduleDelayedItemsLayout()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_names()

    def selected_rows(self) -> list[int]:
        # From the ranges, since asking for the indexes would be one call into Python for each row.
        ranges = self.selectionModel().selection().toList()
        return sorted(row for each in ranges for row in range(each.top(), each.bottom() + 1))

    def dropEvent(self, event: QDropEvent) -> None:
        point = event.position().toPoint()
        index = self.indexAt(point)
        if not index.isValid():
            self.moved.emit(self.model().rowCount())
        elif point.y() > self.visualRect(index).center().y():
            self.moved.emit(index.row() + 1)
        else:
            self.moved.emit(index.row())
        # The new order comes back through the settings, so Qt must not move or remove any row itself.
        event.setDropAction(Qt.DropAction.IgnoreAction)
        self.stopAutoScroll()
        self.setState(QListView.State.NoState)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        rows = self.selected_rows()
        is_move = bool(rows) and bool(event.modifiers() & Qt.KeyboardModifier.AltModifier)
        if is_move and event.key() == Qt.Key.Key_Up:
            self.moved.emit(max(0, rows[0] - 1))
        elif is_move and event.key() == Qt.Key.Key_Down:
            self.moved.emit(rows[-1] + 2)
        else:
            super().keyPressEvent(event)
