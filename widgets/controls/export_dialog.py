"""Choose what to export, at what size, with which titles and ranges, and see it first."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QSpinBox,
    QToolButton,
    QWidget,
)

from softmode.analysis.reading.cells import to_number
from softmode.widgets.controls.dialogs import Dialog
from softmode.widgets.controls.fields import row
from softmode.widgets.controls.text import NameBox
from softmode.widgets.plotting.export import FORMATS, Page, for_paper, to_image
from softmode.widgets.plotting.frames import full_range, value_of
from softmode.widgets.plotting.spec import Axis, Figure, Plot
from softmode.widgets.properties import configured

_PREVIEW = (600, 520)
_TEXTS = {"title": "&Title", "x": "&X label", "y": "&Y label"}


class ExportDialog(Dialog):
    chosen = Signal(object, object, str)  # the figure, the page and the format

    def __init__(
        self, parent: QWidget, title: str, figure: Figure, page: Page, *, editable: bool = True
    ) -> None:
        """Without `editable`, the figure is only a sample of the size and format."""
        super().__init__(parent, title)
        self._figure = figure
        self._plots = list(for_paper(figure, Page(letters=False))[0].plots)
        self.part, self.editing = NameBox("what to export", 22), NameBox("the plot to edit", 22)
        self.part.show_names(["The whole panel", *(plot.key for plot in self._plots)], 0)
        self.editing.show_names([plot.key for plot in self._plots], 0)
        self.width_mm = configured(
            QSpinBox(minimum=40, maximum=1000, value=round(page.width_mm), suffix=" mm"),
            keyboardTracking=False,
        )
        self.height_mm = configured(
            QSpinBox(minimum=0, maximum=1000, singleStep=10, suffix=" mm"),
            specialValueText="automatic",
            keyboardTracking=False,
        )
        self.dpi, self.kind = QComboBox(), QComboBox()
        self.dpi.addItems(["150", "300", "600", "1200"])
        self.dpi.setCurrentText(f"{page.dpi:g}")
        self.kind.addItems([kind.upper() for kind in FORMATS])
        self.letters = configured(QCheckBox("Label the plots (a), (b), …"), checked=page.letters)
        self.texts = {name: QLineEdit() for name in _TEXTS}
        self.ranges = {
            side: [
                configured(QLineEdit(placeholderText="automatic"), accessibleName=f"{side} {end}")
                for end in ("from", "to")
            ]
            for side in "xy"
        }
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(*_PREVIEW)

        presets = [
            configured(QToolButton(), text=str(width), toolTip=tip)
            for width, tip in ((85, "One column"), (170, "Two columns"))
        ]
        form = QFormLayout()
        form.addRow("&Export", self.part)
        form.addRow("Width", row(self.width_mm, *presets, margin=0))
        for label, widget in (
            ("&Height", self.height_mm),
            ("&DPI", self.dpi),
            ("&Format", self.kind),
            ("", self.letters),
        ):
            form.addRow(label, widget)
        plain_rows = form.rowCount()
        form.addRow("Edit &plot", self.editing)
        for name, label in _TEXTS.items():
            form.addRow(label, self.texts[name])
        for side, boxes in self.ranges.items():
            form.addRow(f"{side.upper()} range", row(*boxes, margin=0))
        for index in (0, *range(plain_rows, form.rowCount())):
            form.setRowVisible(index, editable)
        form.addRow(self.button_box("Export…"))
        layout = QHBoxLayout(self)
        layout.addLayout(form)
        layout.addWidget(self.preview)

        for button in presets:
            button.clicked.connect(self._on_preset)
        for signal in (self.width_mm.valueChanged, self.height_mm.valueChanged, self.letters.toggled):
            signal.connect(self._redraw)
        for box in (*self.texts.values(), *self.ranges["x"], *self.ranges["y"]):
            box.textEdited.connect(self._on_edited)
        self.part.currentIndexChanged.connect(self._on_part)
        self.editing.currentIndexChanged.connect(self._show_plot)
        self._show_plot()
        self._redraw()

    @property
    def page(self) -> Page:
        height = max(self.height_mm.value(), 20) if self.height_mm.value() else None
        return Page(self.width_mm.value(), height, int(self.dpi.currentText()), self.letters.isChecked())

    @property
    def figure(self) -> Figure:
        part = self.part.currentIndex()
        return replace(self._figure, plots=self._plots[part - 1 : part] if part else list(self._plots))

    def accept(self) -> None:
        self.setFocus()
        chosen = (self.figure, self.page, self.kind.currentText().lower())
        super().accept()
        self.chosen.emit(*chosen)

    def _on_preset(self) -> None:
        if isinstance(button := self.sender(), QToolButton):
            self.width_mm.setValue(int(button.text()))

    def _on_part(self, part: int) -> None:
        self.editing.setCurrentIndex(max(part - 1, 0))
        self.editing.setEnabled(not part)
        self._redraw()

    def _show_plot(self) -> None:
        plot = self._plots[self.editing.currentIndex()]
        self.texts["title"].setText(plot.title)
        for side, axis in (("x", plot.x), ("y", plot.y)):
            self.texts[side].setText(axis.label)
            for box, value in zip(self.ranges[side], axis.limits or (None, None), strict=True):
                box.setText("" if value is None else f"{value:.4g}")
                box.setEnabled(axis.names is None)

    def _on_edited(self) -> None:
        index = self.editing.currentIndex()
        plot = self._plots[index]
        x, y = self._edited_axis(plot, "x"), self._edited_axis(plot, "y")
        self._plots[index] = replace(plot, title=self.texts["title"].text(), x=x, y=y)
        self._redraw()

    def _edited_axis(self, plot: Plot, side: str) -> Axis:
        axis: Axis = getattr(plot, side)
        limits = axis.limits
        if any(box.isModified() for box in self.ranges[side]):
            automatic = full_range(
                replace(plot, x=replace(plot.x, limits=None), y=replace(plot.y, limits=None)), side == "y"
            )
            typed = np.array([to_number(box.text()) for box in self.ranges[side]])
            low, high = np.where(np.isfinite(typed), typed, [value_of(axis, end) for end in automatic])
            limits = (low, high) if high - low > 1e-9 * abs(high) and (low > 0 or not axis.log) else limits
        label = self.texts[side].text()
        return (
            axis
            if (label, limits) == (axis.label, axis.limits)
            else replace(axis, label=label, limits=limits)
        )

    def _redraw(self) -> None:
        size, ratio = for_paper(self.figure, self.page)[1], self.devicePixelRatioF()
        dpi = min(25.4 * _PREVIEW[0] / size.width(), 25.4 * _PREVIEW[1] / size.height(), 150) * ratio
        pixmap = QPixmap.fromImage(to_image(self.figure, replace(self.page, dpi=max(dpi, 50))))
        if dpi < 50:
            pixmap = pixmap.scaledToWidth(
                round(pixmap.width() * dpi / 50), Qt.TransformationMode.SmoothTransformation
            )
        pixmap.setDevicePixelRatio(ratio)
        self.preview.setPixmap(pixmap)
