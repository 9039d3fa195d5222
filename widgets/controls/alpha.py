"""The window's one alpha, and the bootstrap's sample size."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QLineEdit, QSlider, QStyle, QToolButton, QWidget

from softmode.analysis.arrays import Array
from softmode.analysis.messages import Unavailable, number
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.results import Pending, Results
from softmode.analysis.reading.cells import to_number
from softmode.analysis.settings import Settings
from softmode.analysis.settings.fitting import VIF_LIMIT
from softmode.widgets.controls.sample_size import SampleSizeBox
from softmode.widgets.properties import configured

_AT_VIF_LIMIT = "▲"  # below the slider
_AT_BEST_PREDICTION = "◆"  # above it
_MEANINGS = {
    _AT_VIF_LIMIT: f"from where no VIF is above {VIF_LIMIT:g}",
    _AT_BEST_PREDICTION: "where the cross-validated error is least",
}
_MARK_PIXELS = 8


def nearest(grid: Array, alpha: float) -> int:
    """The stop of the slider that is nearest on a log axis."""
    ols_at = grid[grid > 0][0] / 2  # 0 has no logarithm
    distances = np.abs(np.log(np.maximum(grid, ols_at) / max(alpha, ols_at)))
    return int(distances.argmin())


class _Slider(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        configured(self, accessibleName="ridge alpha", pageStep=10)  # a decade
        self.marks: dict[str, int] = {}  # the stop of each symbol
        self.setMinimumSize(130, 32)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        handle = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength, None, self)
        track = self.width() - handle
        font = self.font()
        font.setPixelSize(_MARK_PIXELS)
        with QPainter(self) as painter:
            painter.setFont(font)
            for symbol, stop in self.marks.items():
                centre = handle / 2 + track * stop / max(self.maximum(), 1)
                left = centre - painter.fontMetrics().horizontalAdvance(symbol) / 2
                baseline = self.height() if symbol == _AT_VIF_LIMIT else _MARK_PIXELS
                painter.drawText(QPointF(left, baseline - 1), symbol)


class AlphaControl(QWidget):
    alpha_moved = Signal(float, bool)  # and whether the move is over
    edited = Signal(object)  # `Changes` to the settings
    rejected = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._grid = np.array([0.0, 1.0])
        self._marked: dict[str, float] = {}  # the alpha of each symbol
        self.slider = _Slider()
        self.box = configured(QLineEdit(placeholderText="default"), accessibleName="alpha", maximumWidth=72)
        self.sample = SampleSizeBox()
        self._low = QLabel()
        self._high = QLabel()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 0, 6, 0)
        for widget in (QLabel("Ridge α"), self.box, self._low, self.slider, self._high):
            layout.addWidget(widget)
        self.marks = {
            _AT_BEST_PREDICTION: self._mark_button(_AT_BEST_PREDICTION, "best prediction"),
            _AT_VIF_LIMIT: self._mark_button(_AT_VIF_LIMIT, f"VIF {VIF_LIMIT:g}"),
        }
        for button in self.marks.values():
            layout.addWidget(button)
        layout.addWidget(QLabel("  Bootstrap sample"))
        layout.addWidget(self.sample)
        self.slider.valueChanged.connect(self._on_slid)
        self.slider.sliderReleased.connect(self._on_slid)
        self.box.editingFinished.connect(self._on_typed)
        self.sample.edited.connect(self.edited)
        self.sample.rejected.connect(self.rejected)

    def _mark_button(self, symbol: str, meaning: str) -> QToolButton:
        """It is the mark's legend, and a click goes to the mark."""
        button = configured(QToolButton(autoRaise=True), text=f"{symbol} {meaning}")
        button.clicked.connect(partial(self._on_mark, symbol))
        return button

    def show_results(self, results: Results) -> None:
        try:  # all or nothing, or the slider's range would not match the grid
            data = results.data
            grid = results[steps.grid]
            alpha = results.alpha
        except Pending, Unavailable:
            return
        self._grid = grid
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(len(grid) - 1)
            self.slider.setValue(nearest(grid, alpha))
        self._show_marks(results)
        self._low.setText(number(grid[0]) if grid[0] else "OLS")
        self._high.setText(number(grid[-1]))
        if not self.box.isModified():
            self.box.setText(f"{alpha:.4g}")
        self.box.setToolTip(
            f"scikit-learn's alpha is {number(alpha * data.n_rows)}. Clear the box for the default."
        )
        self.sample.show_size(data, results.settings.sample_size)

    def _show_marks(self, results: Results) -> None:
        self._marked = {_AT_VIF_LIMIT: results[steps.vif_alpha]}
        if plateau := results.get(steps.plateau):
            self._marked[_AT_BEST_PREDICTION] = plateau.best_alpha
        self.slider.marks = {symbol: nearest(self._grid, alpha) for symbol, alpha in self._marked.items()}
        for symbol, button in self.marks.items():
            button.setEnabled(symbol in self._marked)
            if symbol in self._marked:
                button.setToolTip(f"Go to α = {number(self._marked[symbol])}, {_MEANINGS[symbol]}")
        self.slider.update()

    def _on_mark(self, symbol: str, checked: bool = False) -> None:
        self.edited.emit({Settings.alpha: self._marked[symbol]})

    def _on_slid(self) -> None:
        self.alpha_moved.emit(float(self._grid[self.slider.value()]), not self.slider.isSliderDown())

    def _on_typed(self) -> None:
        if self.box.isModified():
            self.box.setModified(False)
            self.edited.emit({Settings.alpha: _typed_alpha(self.box.text().strip())})


def _typed_alpha(text: str) -> float | None:
    """NaN, which the settings refuse, if it is no number."""
    if not text:
        return None
    if text.upper() == "OLS":
        return 0.0
    return to_number(text, "," if "," in text else ".")
