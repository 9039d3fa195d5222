"""The table of statuses and reasons, where a row leads to its evidence."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QToolButton

from softmode.analysis.dataset.model import Dataset
from softmode.analysis.messages import listing, number
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.results import Results
from softmode.analysis.prediction.digits import to_place
from softmode.analysis.verdict.rules import Status
from softmode.analysis.verdict.statuses import Verdict
from softmode.widgets.controls.fields import row
from softmode.widgets.controls.printed_view import Heading, PrintedView
from softmode.widgets.controls.status_icons import status_icon
from softmode.widgets.controls.text import Paragraph
from softmode.widgets.figures.view import View
from softmode.widgets.panels.base import Panel
from softmode.widgets.panels.commands import Command
from softmode.widgets.properties import configured

_HINT = "Click a line for its reason."
_HEADINGS = (Heading("Term"), Heading("Standardised", is_number=True), Heading("Verdict", icon=status_icon))
_GROUPS_PLOT = "Groups"  # its key in the figure
_WEIGHT_PLACE = -3  # so that the decimal points line up
_WILD_WEIGHT = 10  # beyond, decimals mean nothing
_CROWD = 20  # weights; so many would bury the lines that matter
_OF_A_CROWD = {
    Status.NOISY: "None of these stands clear of its standard error. Point at one under Variables for its numbers.",
    Status.NEGLIGIBLE: "Each of these is surely small. Point at one under Variables for its numbers.",
}
_EVIDENCE = {  # the panel that shows why
    Status.INTERPRETABLE: "ridge_trace",
    Status.NEGLIGIBLE: "uncertainty",
    Status.FRAGILE: "checks",
    Status.NOISY: "uncertainty",
    Status.CANCELLING: "scatter",
    Status.ALPHA_DEPENDENT: "ridge_trace",
    Status.UNIDENTIFIED: "soft_modes",
}
_ORDER = (  # what asks for a decision comes before what is merely small
    Status.INTERPRETABLE,
    Status.FRAGILE,
    Status.CANCELLING,
    Status.ALPHA_DEPENDENT,
    Status.NOISY,
    Status.NEGLIGIBLE,
    Status.UNIDENTIFIED,
)


@dataclass(frozen=True)
class _Line:
    """Of the table: a feature, a group, a category, or all the features that share one reason."""

    name: str
    status: Status
    weight: float
    reason: str
    features: tuple[str, ...]
    twin: str | None = None
    is_group: bool = False


def _feature_lines(data: Dataset, verdict: Verdict) -> list[_Line]:
    """Features that have the same reason share a line, and so do a crowd of them that cannot be told from 0."""
    tally = Counter(verdict.statuses)
    sharing: dict[tuple[str, int | None], list[int]] = defaultdict(list)
    for j, (status, reason) in enumerate(zip(verdict.statuses, verdict.reasons, strict=True)):
        if status in _OF_A_CROWD and tally[status] >= _CROWD:
            sharing[_OF_A_CROWD[status], None].append(j)
        else:  # only a reason without a weight in it can be the same by more than chance
            sharing[reason, None if status is Status.UNIDENTIFIED else j].append(j)
    lines = []
    for (reason, _), members in sharing.items():
        first = members[0]
        features = tuple(verdict.features[j] for j in members)
        name = listing(map(data.weight_label, features), 2)
        line = _Line(name, verdict.statuses[first], math.nan, reason, features)
        if len(members) == 1:
            twin = verdict.features[verdict.twins[first]] if verdict.twins[first] >= 0 else None
            line = replace(line, weight=float(verdict.weights[first]), twin=twin)
        lines.append(line)
    return lines


def _joint_lines(data: Dataset, verdict: Verdict) -> list[_Line]:
    lines = [
        _Line(
            f"{group.name}, as a group",
            group.status,
            group.effect,
            group.reason,
            group.features,
            is_group=True,
        )
        for group in verdict.groups
    ]
    for whole in verdict.terms:
        term = data.terms[data.term_names.index(whole.term)]
        if len(term.features) > 1:  # with two levels, its one weight says the same
            features = tuple(data.features[j] for j in term.features)
            lines.append(
                _Line(f"{data.label(term.name)} as a whole", whole.status, math.nan, whole.reason, features)
            )
    return lines


def _lines(data: Dataset, verdict: Verdict) -> list[_Line]:
    """What can be read comes first; and within a status, groups and categories before single features."""
    joint = [] if verdict.obstacle else _joint_lines(data, verdict)
    return sorted([*joint, *_feature_lines(data, verdict)], key=lambda line: _ORDER.index(line.status))


def _weight_text(weight: float) -> str:
    if math.isnan(weight):
        return ""
    return to_place(weight, _WEIGHT_PLACE) if abs(weight) < _WILD_WEIGHT else number(weight)


class VerdictPanel(Panel):
    def build(self) -> None:
        self.table = PrintedView("verdict")
        self.reason = Paragraph(_HINT)
        self.evidence = configured(QToolButton(), text="Evidence", enabled=False)
        self.plot = configured(
            QToolButton(), text="Plot", checkable=True, toolTip="Plot the weights and the groups"
        )
        self.bar.insertWidget(1, row(self.plot))
        self.splitter.insertWidget(0, self.table)
        self.body.addWidget(row(self.reason, self.evidence))
        self._verdict: Verdict | None = None
        self._lines: list[_Line] = []
        self.table.selectionModel().currentRowChanged.connect(self._on_row)
        self.table.activated.connect(self._on_evidence)
        self.evidence.clicked.connect(self._on_evidence)
        self.plot.toggled.connect(self._show_table_or_plot)
        self._show_table_or_plot()

    def show_controls(self, results: Results, view: View) -> None:
        verdict = results.get(steps.verdict)
        if verdict is self._verdict:
            return
        self._verdict = verdict
        self._lines = _lines(results.data, verdict) if verdict else []
        self.reason.setText(self._lines[0].reason if len(self._lines) == 1 else _HINT)
        self.evidence.setEnabled(False)
        if verdict and verdict.obstacle:
            self.reason.setText(verdict.obstacle)
        self.table.show_rows(_HEADINGS, len(self._lines), self._cells)
        self._show_table_or_plot()

    def _cells(self, index: int) -> tuple[str, ...]:
        line = self._lines[index]
        return line.name, _weight_text(line.weight), line.status

    def _show_table_or_plot(self) -> None:
        """With no verdict, the canvas says why."""
        has_plot = self._verdict is not None and not self._verdict.obstacle
        shows_plot = self._verdict is None or (has_plot and self.plot.isChecked())
        self.plot.setVisible(has_plot)
        self.table.setVisible(not shows_plot)
        self.show_canvas(shows_plot)

    def _show_groups(self) -> None:
        self.plot.setChecked(True)
        self.splitter.refresh()  # the canvas's pages follow its size
        for page, plots in enumerate(self.canvas.pages):
            if any(plot.key == _GROUPS_PLOT for plot in plots):
                self.canvas.show_page(page)

    def _on_row(self, index: QModelIndex) -> None:
        if not index.isValid():
            return
        line = self._lines[index.row()]
        self.reason.setText(f"{line.name}: {line.reason}")
        self.evidence.setEnabled(True)
        if line.twin:
            pair = (line.features[0], line.twin)
            self.edited.emit({View.selected: pair, View.pair: pair})
        else:
            self.edited.emit({View.selected: line.features})

    def _on_evidence(self) -> None:
        index = self.table.currentIndex()
        if not index.isValid():
            return
        line = self._lines[index.row()]
        if line.is_group and line.status not in (Status.FRAGILE, Status.UNIDENTIFIED):
            self._show_groups()
        else:
            self.request(Command.SHOW, _EVIDENCE[line.status])
