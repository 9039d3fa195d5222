"""Controls that each stand for one value. They report the user's edits, and never echo `show_values`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QLabel, QMenu, QSlider, QSpinBox, QWidget

from softmode.analysis.fields import Field, fields_of
from softmode.analysis.messages import number
from softmode.analysis.settings.kinds import Choice, Setting, Switch, Whole
from softmode.widgets.controls.text import Line
from softmode.widgets.properties import configured

type Key = Field[Any] | str  # a setting or a field of the view; else a name of the owner's choosing
LARGEST_SPIN = 2**31 - 1  # Qt's limit


@dataclass(frozen=True)
class _MenuItem:
    key: Key
    action: QAction
    is_switch: bool = False
    value: object = None  # of a choice


class Fields(QObject):
    changed = Signal(object)  # {key: value}

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._widgets: dict[Key, QWidget] = {}
        self._options: dict[Key, list[Any]] = {}
        self._items: list[_MenuItem] = []
        self._readouts: dict[Key, QLabel] = {}

    def widget(self, key: Key) -> QWidget:
        return self._widgets[key]

    def control(self, setting: Setting[Any], step: int = 1) -> QWidget:
        """The control that a setting's declaration calls for."""
        if isinstance(setting, Switch):
            return self.check(setting, setting.title)
        if isinstance(setting, Choice):
            return self.choice(setting, setting.title, _by_words(setting))
        if isinstance(setting, Whole):
            return self.spin(
                setting, setting.title, int(setting.low), int(min(setting.high, LARGEST_SPIN)), step
            )
        raise TypeError(f"{setting} needs a control of its own.")

    def choice(self, key: Key, title: str, options: Mapping[str, Any]) -> QComboBox:
        box = configured(QComboBox(), accessibleName=title, toolTip=title)
        box.addItems(list(options))
        box.activated.connect(partial(self._on_index, key))
        self._widgets[key] = box
        self._options[key] = list(options.values())
        return box

    def check(self, key: Key, title: str) -> QCheckBox:
        box = QCheckBox(title)
        box.toggled.connect(partial(self._on_value, key))
        self._widgets[key] = box
        return box

    def spin(self, key: Key, title: str, low: int, high: int, step: int = 1) -> QSpinBox:
        box = configured(
            QSpinBox(minimum=low, maximum=high, singleStep=step), accessibleName=title, toolTip=title
        )
        box.setKeyboardTracking(False)
        box.valueChanged.connect(partial(self._on_value, key))
        self._widgets[key] = box
        return box

    def slider(self, key: Key, title: str, values: Sequence[float]) -> QWidget:
        """With its title and its value beside it."""
        slider = configured(QSlider(Qt.Orientation.Horizontal), maximum=len(values) - 1, accessibleName=title)
        slider.valueChanged.connect(partial(self._on_index, key))
        readout = QLabel()
        readout.setFixedWidth(readout.fontMetrics().horizontalAdvance("−0.999 "))
        self._widgets[key] = slider
        self._options[key] = list(values)
        self._readouts[key] = readout
        return row(QLabel(title), slider, readout, margin=0)

    def menu_control(self, menu: QMenu, setting: Switch | Choice[Any]) -> None:
        """The entries that a setting's declaration calls for."""
        if isinstance(setting, Switch):
            self.menu_switch(menu, setting, setting.title)
        else:
            self.menu_choice(menu, setting, _by_words(setting))

    def menu_choice(self, menu: QMenu, key: Key, options: Mapping[str, Any]) -> None:
        for title, value in options.items():
            self._add_item(_MenuItem(key, menu.addAction(title), value=value))

    def menu_switch(self, menu: QMenu, key: Key, title: str) -> None:
        self._add_item(_MenuItem(key, menu.addAction(title), is_switch=True))

    def _add_item(self, item: _MenuItem) -> None:
        item.action.setCheckable(True)
        item.action.triggered.connect(partial(self._on_item, item))
        self._items.append(item)

    def show_records(self, *records: object) -> None:
        """Show the values of settings, or of a view."""
        self.show_values({field: field.of(record) for record in records for field in fields_of(type(record))})

    def show_values(self, values: Mapping[Any, Any]) -> None:
        for item in self._items:
            value = values[item.key]
            item.action.setChecked(bool(value) if item.is_switch else value == item.value)
        for key, widget in self._widgets.items():
            with QSignalBlocker(widget):
                self._show(key, widget, values[key])

    def _show(self, key: Key, widget: QWidget, value: Any) -> None:
        if isinstance(widget, QComboBox):
            options = self._options[key]
            if value not in options:  # set from the command line, or by a remedy
                options.append(value)
                widget.addItem(number(value) if isinstance(value, int | float) else str(value))
            widget.setCurrentIndex(options.index(value))
        elif isinstance(widget, QSlider):
            distances = [abs(option - value) for option in self._options[key]]
            widget.setValue(distances.index(min(distances)))
            self._readouts[key].setText(number(value, 4))
        elif isinstance(widget, QCheckBox):
            widget.setChecked(value)
        elif isinstance(widget, QSpinBox) and widget.value() != value:  # or it would undo what is being typed
            widget.setValue(min(value, LARGEST_SPIN))

    def _on_index(self, key: Key, index: int) -> None:
        self._on_value(key, self._options[key][index])

    def _on_value(self, key: Key, value: object) -> None:
        self.changed.emit({key: value})

    def _on_item(self, item: _MenuItem, checked: bool = False) -> None:
        self._on_value(item.key, item.action.isChecked() if item.is_switch else item.value)


def _by_words(setting: Choice[Any]) -> dict[str, Any]:
    return {words: value for value, words in setting.options.items()}


def row(*widgets: QWidget | None, margin: int = 4) -> QWidget:
    """Widgets side by side. None is a stretch, and a `Line` takes the room that is left."""
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(margin, margin // 2, margin, margin // 2)
    layout.setSpacing(5)
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget, stretch=1 if isinstance(widget, Line) else 0)
    return holder
