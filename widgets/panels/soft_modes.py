"""Pick a mode, and slide the weights along it."""

from typing import Any

import numpy as np
from PySide6.QtWidgets import QLabel

from softmode.analysis.linear.relations import near_relation
from softmode.analysis.messages import number
from softmode.analysis.pipeline.results import Results
from softmode.widgets.controls.fields import row
from softmode.widgets.controls.text import Line
from softmode.widgets.figures.soft_modes import REACH, soft_mode
from softmode.widgets.figures.view import View
from softmode.widgets.panels.base import Panel


class SoftModesPanel(Panel):
    def build(self) -> None:
        self.mode = self.fields.spin("mode", "The last mode is the softest", 1, 1)
        slide = self.fields.slider("slide", "Slide", np.linspace(-REACH, REACH, 201).round(2).tolist())
        self.relation = Line()
        self.add_controls(row(QLabel("Mode"), self.mode, slide))
        self.add_controls(row(self.relation))

    def show_controls(self, results: Results, view: View) -> None:
        if modes := results.get("modes"):
            k = soft_mode(results, view)
            self.mode.blockSignals(True)
            self.mode.setMaximum(soft_mode(results, View()) + 1)
            self.mode.blockSignals(False)
            self.fields.show_values({"mode": k + 1, "slide": view.slide})
            self.relation.setText(f"λ = {number(modes.eigenvalues[k])}:   {near_relation(modes, k, 6)}")

    def _on_field(self, changes: dict[str, Any]) -> None:
        self.edited.emit({"soft_mode": changes["mode"] - 1} if "mode" in changes else changes)
