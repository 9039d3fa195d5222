"""The report: one HTML file that holds its own figures, and loads nothing. Its layout is resources/report.

A few pages are printed. The appendix, with every other figure and table, is folded and is not.
"""

import base64
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import jinja2
import pandas as pd

from softmode.analysis.messages import Unavailable, number, sentence_case
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.answer import Card, Tone, attention_cards, belief_card, prediction_card
from softmode.analysis.pipeline.done_to_data import phrases, target_phrase
from softmode.analysis.pipeline.json_text import plain
from softmode.analysis.pipeline.outputs import methods_by_part
from softmode.analysis.pipeline.results import Results
from softmode.analysis.settings import Settings
from softmode.analysis.settings.kinds import Setting
from softmode.app.publish.report_model import (
    MOST_ROWS,
    further_claims,
    marked_features,
    model_of,
    shortlists_add_something,
)
from softmode.resources import FOLDER, help_text
from softmode.widgets.catalogue import FIGURES
from softmode.widgets.figures.entry import Entry
from softmode.widgets.plotting.spec import Figure

_MOST_COLUMNS = 14  # of a table in the appendix

# The figures that can be printed, in their order.
_CAPTIONS = {
    "coefficients": "The coefficients on one scale, with the other features held fixed.",
    "shortlists": "The shortlists: sets of correlated features, of which at least one acts.",
    "curves": "What the squares and products do, with the other features at their means.",
    "importance": (
        "Fair shares of R² (INEF): each feature's mean gain in R², over all orders of entering the model. "
        "A net effect (NEF), where it is shown, is the standardised weight times the correlation with the target."
    ),
    "prediction": "Each row as predicted by a fit that never saw it. RMSE is the typical error.",
    "compare": "The models that were compared.",
    "correlation": "The correlation between every two features.",
    "eigenmodes": "The eigenvalues of the correlation matrix. A small one marks a near-relation among features.",
}
_FIRST_PLOT_ONLY = ("importance", "shortlists")  # the others would take a page
NARROW = ("prediction", "new_rows")  # half as wide as the page, since they may be square
_ONLY_WITHOUT_TARGET = ("correlation", "eigenmodes")


@dataclass(frozen=True)
class _Table:
    name: str
    head: list[str]
    rows: list[tuple[object, ...]]
    full_shape: tuple[int, int] | None  # if only its start is shown


@dataclass(frozen=True)
class _Figure:
    title: str
    caption: str
    png: str  # in base 64
    is_narrow: bool


@dataclass(frozen=True)
class _Section:
    """Of the appendix."""

    title: str
    figure: _Figure | None  # None if it is printed
    tables: list[_Table]


@dataclass(frozen=True)
class _Checks:
    findings: list[tuple[str, str]]  # the check, and what it found
    passed: list[str]
    notes: list[str]


def for_report(figures: Mapping[str, Figure]) -> dict[str, Figure]:
    """A figure that the report shows as it is stays the same object."""
    return {
        name: replace(figure, plots=figure.plots[:1]) if name in _FIRST_PLOT_ONLY else figure
        for name, figure in figures.items()
    }


def report(results: Results, pictures: Mapping[str, bytes], tables: Mapping[str, pd.DataFrame]) -> str:
    """`pictures` holds a PNG for each figure."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER / "report"),
        autoescape=True,  # users' text stays text
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = number
    methods = methods_by_part(results)  # first, since a step that it runs may have notices
    cards = _cards(results)
    main = [name for name in _main_figures(results) if name in pictures]
    return environment.get_template("report.html").render(
        name=results.data.name,
        done=[target_phrase(results.data), *phrases(results)],
        cards=cards,
        model=model_of(results),
        claims=further_claims(results),
        checks=_checks(results, said=" ".join([*methods.values(), *(card.text for card in cards)])),
        figures=[_figure(FIGURES[name], _CAPTIONS[name], pictures[name]) for name in main],
        methods=methods,
        sections=_appendix(pictures, tables, main),
        settings=_settings(results),
        most_rows=MOST_ROWS,
    )


def _cards(results: Results) -> list[Card]:
    """The window's three, less its advice: that is for whoever works on the analysis, not for its readers."""
    cards = []
    if results.data.target is not None:
        with suppress(Unavailable):
            cards.append(prediction_card(results))
    with suppress(Unavailable):
        cards.append(belief_card(results))
    warnings = [card for card in attention_cards(results) if card.tone is Tone.WARNING]
    verdict = results.get(steps.verdict)
    for card in warnings[:1]:
        is_listed = verdict is not None and any(finding.text in card.text for finding in verdict.findings)
        cards.append(replace(card, text="See Checks and notes, below.") if is_listed else card)
    return cards


def _checks(results: Results, said: str) -> _Checks:
    """Notes that are `said` elsewhere are not repeated."""
    verdict = results.get(steps.verdict)
    findings = verdict.findings if verdict else ()
    passed = verdict.passed if verdict else ()
    said = " ".join([said, *(finding.text for finding in findings)])
    notes = [notice.text for notice in results.notices if notice.kind != NoticeKind.ADVICE]
    return _Checks(
        findings=[(sentence_case(finding.kind.label), finding.text) for finding in findings],
        passed=[check.text for check in passed],
        notes=[text for text in notes if text not in said],
    )


def _main_figures(results: Results) -> list[str]:
    if results.data.target is None:
        return list(_ONLY_WITHOUT_TARGET)
    # Where no weight can be believed and shortlists can, they take the weights' place.
    by_shortlists = not marked_features(results) and shortlists_add_something(results)
    lesser = "coefficients" if by_shortlists else "shortlists"
    return [name for name in _CAPTIONS if name not in (lesser, *_ONLY_WITHOUT_TARGET)]


def _figure(entry: Entry, caption: str, png: bytes) -> _Figure:
    return _Figure(entry.title, caption, base64.b64encode(png).decode(), entry.name in NARROW)


def _appendix(
    pictures: Mapping[str, bytes], tables: Mapping[str, pd.DataFrame], main: list[str]
) -> list[_Section]:
    """Each table stands once, under the first figure that has it."""
    left = {name: frame for name, frame in tables.items() if len(frame)}
    sections = []
    for name, entry in FIGURES.items():
        own = [_table(table, left.pop(table)) for table in entry.table_names if table in left]
        figure = None
        if name in pictures and name not in main:
            _, first_paragraph, *_ = help_text(name).split("\n\n")
            figure = _figure(entry, first_paragraph, pictures[name])
        if figure or own:
            sections.append(_Section(entry.title, figure, own))
    return sections


def _table(name: str, frame: pd.DataFrame) -> _Table:
    start = frame.iloc[:MOST_ROWS, :_MOST_COLUMNS]
    shown = start.reset_index(allow_duplicates=True)
    return _Table(
        name=name,
        head=[str(title) for title in shown.columns],
        rows=list(shown.itertuples(index=False, name=None)),
        full_shape=frame.shape if start.shape != frame.shape else None,
    )


def _settings(results: Results) -> dict[str, object]:
    """What it takes to repeat the analysis."""
    settings = results.settings
    shown: dict[Setting[Any], object] = {
        Settings.seed: settings.seed,
        Settings.n_resamples: settings.n_resamples,
        **settings.differences(),
    }
    shown[Settings.target] = results.data.target
    shown[Settings.alpha] = results.alpha
    if settings.judged_rows is not None:
        shown[Settings.judged_rows] = "stored in the project"
    return {setting.name: plain(value) for setting, value in shown.items()}
