"""The small model: its size, its members with their stand-ins, and Apply."""

from functools import partial
from html import escape

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QLabel, QToolButton

from softmode.analysis.dataset.model import Dataset
from softmode.analysis.messages import number
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.selection import (
    START_AGAIN,
    applying_selection,
    member_verdicts,
    selection,
    split,
    swapping,
)
from softmode.analysis.pipeline.results import Results
from softmode.analysis.selection.stand_ins import StandIn
from softmode.analysis.selection.subsets import Selection
from softmode.analysis.settings import Settings
from softmode.widgets.controls.fields import row
from softmode.widgets.controls.prose import Prose
from softmode.widgets.controls.text import Paragraph, tooltip
from softmode.widgets.figures.view import View
from softmode.widgets.panels.base import Panel
from softmode.widgets.panels.commands import Command
from softmode.widgets.properties import configured

_SIZES = {"automatic": None} | {str(size): size for size in (*range(1, 21), 30, 50, 100, 200)}
_CAPS = {"automatic": None} | {f"{cap:,}": float(cap) for cap in (2, 5, 10, 30, 100, 1000)}
_HOLDOUTS = {"half": 0.5, "a third": 1 / 3, "none": 0.0}
_LARGEST_SHARE = 0.45  # of the panel's height, for the members
_CELL = 'style="padding: 2px 14px 2px 0"'


class SelectionPanel(Panel):
    def build(self) -> None:
        self.apply = QToolButton()
        self.apply.clicked.connect(self._on_apply)
        self.again = configured(
            QToolButton(), text="Start again", toolTip="Undo the swaps, and choose the size anew"
        )
        self.again.clicked.connect(self._on_again)
        self.others = configured(QToolButton(), text="Other methods…")
        self.others.clicked.connect(partial(self.request, Command.SHOW, "other_methods"))
        self.summary = Paragraph()
        self.on_all_rows = configured(QToolButton(), text="Select on all rows, with no verdict")
        self.on_all_rows.clicked.connect(self._on_all_rows)
        self.members = Prose("The members, and what could take their place", self, _LARGEST_SHARE)
        self.members.anchorClicked.connect(self._on_swap)
        self.swaps: list[tuple[str, str]] = []  # each link's member and stand-in
        self._shown: Selection | None = None
        settings = row(
            QLabel("Features"),
            self.fields.choice(Settings.n_features, Settings.n_features.title, _SIZES),
            QLabel("VIF cap"),
            self.fields.choice(Settings.max_vif, Settings.max_vif.title, _CAPS),
            QLabel("Hold back"),
            self.fields.choice(Settings.holdout, Settings.holdout.title, _HOLDOUTS),
            None,
        )
        self.add_controls(settings)
        self.add_controls(row(self.summary))
        self.add_controls(self.members)
        self.add_controls(row(self.apply, self.on_all_rows, self.again, None, self.others))

    def show_controls(self, results: Results, view: View) -> None:
        super().show_controls(results, view)
        chosen = results.get(selection)
        settings = results.settings
        is_applied = bool(results.get(steps.way_back))
        self.apply.setText("Back to all features" if is_applied else "Apply this subset")
        self.apply.setEnabled(is_applied or chosen is not None)
        self.again.setVisible(not is_applied and settings != settings.edited(START_AGAIN))
        self.summary.setText(chosen.summary if chosen else "")
        cannot_split = results.has_finished(split) and results.get(split) is None
        has_target = settings.target is not None and results.get(steps.data) is not None
        self.on_all_rows.setVisible(cannot_split and has_target and settings.holdout > 0 and not is_applied)
        self.apply.setVisible(self.on_all_rows.isHidden())
        if chosen is not self._shown:
            self._shown = chosen
            self.swaps = []
            self.members.show_html(self._table(results.data, chosen) if chosen else "")

    def forget(self) -> None:
        super().forget()
        self._shown = None
        self.swaps = []
        self.members.show_html("")

    def _table(self, data: Dataset, chosen: Selection) -> str:
        """A column with nothing in it is left out."""
        verdicts = member_verdicts(data, chosen)
        columns = {
            "Feature": [escape(data.label(member)) for member in chosen.features],
            "Verdict": [
                f'<span title="{escape(tooltip(reason))}">{status}</span>' if status else ""
                for status, reason in map(verdicts.__getitem__, chosen.features)
            ],
            "Nearly as good in its place (click to swap)": [
                ", ".join(self._swap_link(data, chosen, member, each) for each in chosen.stand_ins[member])
                for member in chosen.features
            ],
        }
        filled = [
            [f'<span style="font-weight: 600">{head}</span>', *cells]
            for head, cells in columns.items()
            if any(cells)
        ]
        lines = ("".join(f"<td {_CELL}>{cell}</td>" for cell in line) for line in zip(*filled, strict=True))
        return f'<table cellspacing="0"><tr>{"</tr><tr>".join(lines)}</tr></table>'

    def _swap_link(self, data: Dataset, chosen: Selection, member: str, stand_in: StandIn) -> str:
        tip = f"In place of {data.label(member)}: R² {number(stand_in.r2)} for {number(chosen.r2)}"
        self.swaps.append((member, stand_in.term))
        label = escape(data.label(stand_in.term))
        return f'<a href="{len(self.swaps) - 1}" title="{escape(tooltip(tip))}">{label}</a>'

    def _on_swap(self, link: QUrl) -> None:
        if self._shown:
            self.edited.emit(swapping(self._shown, *self.swaps[int(link.toString())]))

    def _on_all_rows(self) -> None:
        self.edited.emit({Settings.holdout: 0.0})

    def _on_again(self) -> None:
        self.edited.emit(START_AGAIN)

    def _on_apply(self) -> None:
        if self.results is None:
            return
        if way_back := self.results.get(steps.way_back):
            self.edited.emit(way_back)
        elif self.results.get(selection):
            self.edited.emit(applying_selection(self.results))
