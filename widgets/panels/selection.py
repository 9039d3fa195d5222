"""Choose a method and a size, and apply the subset."""

from PySide6.QtWidgets import QLabel, QToolButton

from softmode.analysis.messages import listing
from softmode.analysis.pipeline.results import Results
from softmode.widgets.controls.fields import row
from softmode.widgets.controls.text import Paragraph
from softmode.widgets.figures.selection import METHOD_STYLES
from softmode.widgets.figures.view import View
from softmode.widgets.panels.base import Panel
from softmode.widgets.properties import configured


class SelectionPanel(Panel):
    def build(self) -> None:
        methods = {style[0]: method for method, style in METHOD_STYLES.items() if method != "pcr"}
        self.apply, self.subset = configured(QToolButton(), text="Apply"), Paragraph()
        self.subset.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        controls = row(
            self.fields.choice("method", "Method", methods),
            self.fields.spin("n_features", "The number of features", 1, 200),
            QLabel("features   VIF cap"),
            self.fields.choice(
                "max_vif",
                "The search's cap on VIF",
                {f"{cap:,}": float(cap) for cap in (2, 5, 10, 30, 100, 1000)},
            ),
            QLabel("  Hold back"),
            self.fields.choice(
                "holdout", "The rows kept back to judge", {"half": 0.5, "a third": 1 / 3, "none": 0.0}
            ),
            None,
            self.apply,
        )
        self.add_controls(controls)
        self.add_controls(row(self.subset))
        self.apply.clicked.connect(self._on_apply)

    def show_controls(self, results: Results, view: View) -> None:
        super().show_controls(results, view)
        chosen, applied = results.get("selection"), results.settings.judged_rows is not None
        self.apply.setText("Back to all features" if applied else "Apply this subset")
        self.apply.setEnabled(applied or chosen is not None)
        failures = comparison.failures if (comparison := results.get("comparison")) else {}
        lines = [f"{listing(chosen.features, 15)}.", chosen.summary] if chosen else []
        self.subset.setText(
            "\n".join([*lines, *(f"{method} could not run: {why}" for method, why in failures.items())])
        )

    def _on_apply(self) -> None:
        if self.results:
            back = {"features": None, "judged_rows": None}
            self.edited.emit(
                self.results.applying_selection() if self.results.settings.judged_rows is None else back
            )
