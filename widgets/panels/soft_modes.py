"""Pick a mode, and slide the weights along it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtWidgets import QLabel

from softmode.analysis.linear.relations import near_relation
from softmode.analysis.messages import number
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.results import Results
from softmode.widgets.controls.fields import row
from softmode.widgets.controls.text import Line
from softmode.widgets.figures.soft_modes import REACH, soft_mode, softest_mode
from softmode.widgets.figures.view import View
from softmode.widgets.panels.base import Panel
from softmode.widgets.panels.switched import add_switch

_NAMED_FEATURES = (6, 4, 3, 2)  # as many as fit on the line
_MODE_NUMBER = "mode"  # the user counts from 1, and the view from 0


class SoftModesPanel(Panel):
    def build(self) -> None:
        self.mode = self.fields.spin(_MODE_NUMBER, "The last mode is the softest", 1, 1)
        slide = self.fields.slider(View.slide, "Move", np.linspace(-REACH, REACH, 201).round(2).tolist())
        self.relation = Line()
        add_switch(self, View.with_belsley, "Belsley's variance proportions")
        self.add_controls(row(QLabel("Mode"), self.mode, slide))
        self.add_controls(row(self.relation))

    def part_of(self, view: View) -> View:
        return replace(super().part_of(view), slide=view.slide)

    def show_controls(self, results: Results, view: View) -> None:
        if modes := results.get(steps.modes):
            k = soft_mode(results, view)
            self.mode.blockSignals(True)
            self.mode.setMaximum(softest_mode(results) + 1)
            self.mode.blockSignals(False)
            self.fields.show_values(
                {_MODE_NUMBER: k + 1, View.slide: view.slide, View.with_belsley: view.with_belsley}
            )
            relations = [near_relation(modes, k, most) for most in _NAMED_FEATURES]
            eigenvalue = f"Eigenvalue λ = {number(modes.eigenvalues[k])}"
            whole, *briefer = (f"{eigenvalue}:  {each}" for each in relations)
            self.relation.setText(whole, [*briefer, relations[-1], eigenvalue])

    def _on_field(self, changes: Mapping[Any, Any]) -> None:
        if _MODE_NUMBER in changes:
            changes = {View.soft_mode: changes[_MODE_NUMBER] - 1}
        self.edited.emit(changes)
