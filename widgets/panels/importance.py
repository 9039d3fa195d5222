"""The options of INEF, and the table of more measures."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from softmode.analysis.pipeline.results import Results
from softmode.widgets.controls.frame_view import FrameView
from softmode.widgets.figures.view import View
from softmode.widgets.panels.base import Panel

_HEADERS = {"inef": "INEF", "pratt": "Pratt", "genizi": "Genizi", "car": "CAR", "pmvd": "PMVD"}


class ImportancePanel(Panel):
    def build(self) -> None:
        self.options, fields = QMenu("Options", self), self.fields
        fields.menu_choice(
            self.options.addMenu("Order"),
            "by_size",
            {"Automatic": None, "Largest first": True, "As the features": False},
        )
        fields.menu_switch(self.options, "percent", "As percent of R²")
        self.options.addSeparator()
        groups = self.options.addMenu("Groups")
        fields.menu_choice(
            groups,
            "groups",
            {"None": None, "By name": "names", "By clustering": "clusters", "By wavelength band": "bands"},
        )
        fields.menu_choice(
            groups.addMenu("Number of bands"), "n_bands", {str(n): n for n in (4, 6, 10, 15, 20)}
        )
        groups.addAction("By hand: right-click under Variables").setEnabled(False)
        fields.menu_switch(self.options, "intervals", "Intervals")
        fields.menu_switch(self.options, "more_measures", "More measures")
        fields.menu_switch(self.options, "ridge_game", "Ridge game")
        accuracy = self.options.addMenu("Accuracy")
        fields.menu_choice(
            accuracy,
            "inef_method",
            {"Exact up to 26 terms": "auto", "Exact up to 30 terms": "exact", "Sampled": "sampled"},
        )
        accuracy.addSeparator()
        fields.menu_choice(
            accuracy,
            "tolerance",
            {"Sample to ±0.001": 1e-3, "Sample to ±0.0003": 3e-4, "Sample to ±0.0001": 1e-4},
        )
        self.add_menu("Options", "Order, groups, intervals and more measures", self.options, 1)
        self.menu.insertMenu(self.menu.actions()[0], self.options)
        self.table = FrameView("more measures")
        self.table.clicked.connect(self._on_row)
        self.splitter.setOrientation(Qt.Orientation.Vertical)
        self.splitter.addWidget(self.table)
        self.table.hide()
        self._measures = None

    def show_controls(self, results: Results, view: View) -> None:
        super().show_controls(results, view)
        measures = results.get("measures")
        if results.settings.more_measures and self.table.isHidden():
            self.table.show()
            self.splitter.setSizes([1000, 800])
        self.table.setVisible(results.settings.more_measures)
        self.table.setEnabled(measures is not None)
        if measures and measures is not self._measures:
            frame = (
                measures.to_frame()
                .sort_values("inef", ascending=False, kind="stable")
                .dropna(axis=1, how="all")
            )
            self.table.show_frame(frame.rename(columns=_HEADERS).reset_index())
        self._measures = measures

    def _on_row(self) -> None:
        self.edited.emit({"selected": (self.table.frame_model.cells[self.table.currentIndex().row(), 0],)})
