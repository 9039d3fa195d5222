"""Choose the feature that the residuals are drawn against."""

from PySide6.QtWidgets import QLabel

from softmode.analysis.pipeline.analyses.diagnostics import diagnostics, residual_patterns
from softmode.analysis.pipeline.results import Results
from softmode.widgets.controls.fields import row
from softmode.widgets.controls.text import Line, NameBox
from softmode.widgets.figures.residuals import shown_term
from softmode.widgets.figures.view import View
from softmode.widgets.panels.base import Panel


class ResidualsPanel(Panel):
    def build(self) -> None:
        self._names: list[str] = []
        self.fit = Line()
        self.feature = NameBox("the feature to draw the residuals against", 14)
        self.feature.activated.connect(self._on_feature)
        self.add_controls(row(self.fit, QLabel("Against"), self.feature))

    def show_controls(self, results: Results, view: View) -> None:
        patterns = results.get(residual_patterns)
        self.feature.setEnabled(patterns is not None)
        if found := results.get(diagnostics):
            model = "ridge at the α that predicts best" if found.alpha else "OLS, as in the coefficient table"
            self.fit.setText(f"Of {model}.", ["Of ridge." if found.alpha else "Of OLS."])
        if patterns is not None:
            self._names = list(patterns.along_terms)
            labels = [results.data.label(name) for name in self._names]
            self.feature.show_names(labels, self._names.index(shown_term(results, view).name))

    def _on_feature(self, index: int) -> None:
        self.edited.emit({View.selected: (self._names[index],)})
