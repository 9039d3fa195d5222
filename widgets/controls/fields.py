"""Controls that each stand for one named value. They report the user's edits, and never echo `show_values`."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QLabel, QMenu, QSlider, QSpinBox, QWidget

from softmode.analysis.messages import number
from softmode.widgets.properties import configured


class Fields(QObject):
    changed = Signal(object)  # {name: value}

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._widgets: dict[str, QWidget] = {}
        self._options: dict[str, list[Any]] = {}
        self._actions: list[tuple[str, Any, QAction]] = []
        self._readouts: dict[str, QLabel] = {}

    def widget(self, name: str) -> QWidget:
        return self._widgets[name]

    def choice(self, name: str, title: str, options: Mapping[str, Any]) -> QComboBox:
        box = self._widgets[name] = configured(QComboBox(), accessibleName=title, toolTip=title)
        box.addItems(list(options))
        self._options[name] = list(options.values())
        box.activated.connect(partial(self._on_index, name))
        return box

    def check(self, name: str, title: str) -> QCheckBox:
        box = self._widgets[name] = QCheckBox(title)
        box.toggled.connect(partial(self._on_value, name))
        return box

    def spin(self, name: str, title: str, low: int, high: int, step: int = 1) -> QSpinBox:
        box = self._widgets[name] = configured(
            QSpinBox(minimum=low, maximum=high, singleStep=step), accessibleName=title, toolTip=title
        )
        box.setKeyboardTracking(False)
        box.valueChanged.connect(partial(self._on_value, name))
        return box

    def slider(self, name: str, title: str, values: Sequence[float]) -> QWidget:
        """With its title and its value beside it."""
        slider = self._widgets[name] = configured(
            QSlider(Qt.Orientation.Horizontal), maximum=len(values) - 1, accessibleName=title
        )
        self._options[name] = list(values)
        slider.valueChanged.connect(partial(self._on_index, name))
        readout = self._readouts[name] = QLabel()
        readout.setFixedWidth(readout.fontMetrics().horizontalAdvance("−0.999 "))
        return row(QLabel(title), slider, readout, margin=0)

    def menu_choice(self, menu: QMenu, name: str, options: Mapping[str, Any]) -> None:
        for title, value in options.items():
            action = menu.addAction(title)
            action.setCheckable(True)
            action.triggered.connect(partial(self._on_action, name, value))
            self._actions.append((name, value, action))

    def menu_switch(self, menu: QMenu, name: str, title: str) -> None:
        self.menu_choice(menu, name, {title: Ellipsis})

    def show_values(self, values: Mapping[str, Any]) -> None:
        for name, value, action in self._actions:
            action.setChecked(bool(values[name]) if value is Ellipsis else values[name] == value)
        for name, widget in self._widgets.items():
            value, options = values[name], self._options.get(name, [])
            with QSignalBlocker(widget):
                if isinstance(widget, QComboBox):
                    if value not in options:  # set from the command line, or by a remedy
                        options.append(value)
                        widget.addItem(number(value) if isinstance(value, int | float) else str(value))
                    widget.setCurrentIndex(options.index(value))
                elif isinstance(widget, QSlider):
                    widget.setValue(min(range(len(options)), key=lambda i: abs(options[i] - value)))
                    self._readouts[name].setText(number(value, 4))
                elif isinstance(widget, QCheckBox):
                    widget.setChecked(value)
                elif isinstance(widget, QSpinBox) and widget.value() != value:
                    widget.setValue(value)

    def _on_index(self, name: str, index: int) -> None:
        self._on_value(name, self._options[name][index])

    def _on_value(self, name: str, value: Any) -> None:
        self.changed.emit({name: value})

    def _on_action(self, name: str, value: Any, checked: bool = False) -> None:
        action = next(action for each, own, action in self._actions if each == name and own == value)
        self._on_value(name, action.isChecked() if value is Ellipsis else value)


def row(*widgets: QWidget | None, margin: int = 4) -> QWidget:
    """Widgets side by side. None is a stretch."""
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(margin, margin // 2, margin, margin // 2)
    layout.setSpacing(5)
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget)
    return holder
