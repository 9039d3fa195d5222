"""The list of findings, beside the plot that shows the chosen one."""

from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.results import Results
from softmode.analysis.verdict.statuses import Verdict
from softmode.widgets.controls.finding_list import FindingList
from softmode.widgets.figures.view import View
from softmode.widgets.panels.base import Panel


class ChecksPanel(Panel):
    """The canvas has a page for each finding, so choosing a finding is turning to its page."""

    def build(self) -> None:
        self._verdict: Verdict | None = None
        self.findings = FindingList()
        self.splitter.insertWidget(0, self.findings)
        self.splitter.setSizes([1150, 1000])
        self.findings.chosen.connect(self.canvas.show_page)
        self.findings.edited.connect(self.edited)
        self.canvas.pages_changed.connect(self._on_page_turned)

    def show_controls(self, results: Results, view: View) -> None:
        if not results.has_finished(steps.verdict):
            self.findings.setEnabled(False)  # its remedies are for the settings as they were
            return
        self.findings.setEnabled(True)
        verdict = results.get(steps.verdict)
        self.findings.setVisible(verdict is not None)
        self.show_canvas(verdict is None or bool(verdict.findings))
        if verdict is not None and verdict is not self._verdict:
            self.findings.show_checks(verdict.findings, verdict.passed)
            self.canvas.show_page(0)
        self._verdict = verdict

    def forget(self) -> None:
        super().forget()
        self._verdict = None
        self.findings.show_checks((), ())

    def _on_page_turned(self) -> None:
        self.findings.set_current(self.canvas.page)
