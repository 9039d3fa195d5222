"""The table of statuses and reasons, where a row leads to its evidence."""

import pandas as pd
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QToolButton

from softmode.analysis.pipeline.results import Results
from softmode.analysis.verdict.statuses import STATUSES
from softmode.widgets.controls.fields import row
from softmode.widgets.controls.frame_view import FrameView
from softmode.widgets.controls.text import Paragraph
from softmode.widgets.figures.view import View
from softmode.widgets.panels.base import Panel
from softmode.widgets.properties import configured

_EVIDENCE = {
    "interpretable": "ridge_trace",
    "negligible": "uncertainty",
    "noisy": "uncertainty",
    "cancelling": "scatter",
    "alpha-dependent": "ridge_trace",
    "unidentified": "soft_modes",
}
_HINT = "Click a row for its reason."


class VerdictPanel(Panel):
    def build(self) -> None:
        self.table = FrameView("verdict")
        self.table.setSelectionMode(FrameView.SelectionMode.SingleSelection)
        self.reason, self.evidence = (
            Paragraph(_HINT),
            configured(QToolButton(), text="Show the evidence", enabled=False),
        )
        self.reason.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.splitter.insertWidget(0, self.table)
        self.splitter.setOrientation(Qt.Orientation.Vertical)
        self.splitter.setSizes([1000, 1000])
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.body.addWidget(row(self.reason, self.evidence))
        self._verdict = None
        self._rows: list[tuple[str, tuple[str, ...], str | None]] = []  # status, features, twin
        self.table.selectionModel().currentRowChanged.connect(self._on_row)
        self.table.activated.connect(self._on_evidence)
        self.evidence.clicked.connect(self._on_evidence)

    def show_controls(self, results: Results, view: View) -> None:
        verdict = results.get("verdict")
        self.table.setEnabled(verdict is not None)
        if verdict is self._verdict:
            return
        self._verdict = verdict
        self.reason.setText(_HINT)
        self.evidence.setEnabled(False)
        rows = [
            (f"Group {g.name}", g.status, g.effect, g.reason, g.features, None)
            for g in (verdict.groups if verdict else ())
        ]
        for j, name in enumerate(verdict.features if verdict else ()):
            twin = verdict.features[verdict.twins[j]] if verdict.twins[j] >= 0 else None
            rows.append(
                (name, verdict.statuses[j], float(verdict.weights[j]), verdict.reasons[j], (name,), twin)
            )
        rows.sort(key=lambda row: (row[1] != STATUSES[0], len(row[4]) == 1, STATUSES.index(row[1])))
        self._rows = [(row[1], row[4], row[5]) for row in rows]
        self.table.show_frame(
            pd.DataFrame([row[:4] for row in rows], columns=["feature", "status", "weight", "reason"])
        )

    def _on_row(self, index: QModelIndex) -> None:
        if index.isValid():
            name, *_, reason = self.table.frame_model.cells[index.row()]
            _, features, twin = self._rows[index.row()]
            self.reason.setText(f"{name}: {reason}")
            self.evidence.setEnabled(True)
            self.edited.emit(
                {"selected": (*features, twin), "pair": (features[0], twin)}
                if twin
                else {"selected": features}
            )

    def _on_evidence(self) -> None:
        if (index := self.table.currentIndex()).isValid():
            status, features, _ = self._rows[index.row()]
            self.request("show", _EVIDENCE[status] if len(features) == 1 else "correlation")
