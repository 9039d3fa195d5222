"""The answer in three short parts: how well it predicts, what can be believed, and what needs attention.

Each raises `Pending` or `Unavailable` as the results do.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

from softmode.analysis.checks.findings import Finding
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.fields import Changes
from softmode.analysis.linear.ridge import ols_vif
from softmode.analysis.messages import Notice, count, listing, number, sentence_case
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.results import Results
from softmode.analysis.resampling.nested import USEFUL_R2, Score
from softmode.analysis.settings import Settings
from softmode.analysis.settings.fitting import VIF_LIMIT
from softmode.analysis.shortlists.wording import statements
from softmode.analysis.verdict.advice import Advice
from softmode.analysis.verdict.rules import Status
from softmode.analysis.verdict.statuses import Verdict
from softmode.analysis.verdict.summary import BETTER_R2, r2_text, troubles, typical_error

WELL_R2 = 0.5  # from here, the model explains more of the target's variance than it leaves
VERY_WELL_R2 = 0.9  # the error is under a third of the target's SD
_MOST_GROUPS = 2  # beside single weights, in the card's two lines
_MOST_NAMES = 6  # about what two lines of a card hold
# Of the commonest level's rows. The SE of that level's weight then comes mostly from the reference.
_RARE_REFERENCE = 0.2

# The notices that can change the answer, in the order in which to deal with them, each with its title.
_WEIGHTY = {
    NoticeKind.TARGET_COPY: "The target is among the features",
    NoticeKind.REPLACED_DATA: "The data was replaced",
    NoticeKind.UNCALCULATED: "Some formulas have no value",
    NoticeKind.FEW_CLUSTERS: "Too few clusters",
    NoticeKind.CLUSTERS_IGNORED: "The clusters are ignored",
    NoticeKind.DEPENDENCY: "Some features follow from others",
    NoticeKind.MISSING_CODE: "A missing code was found",
    NoticeKind.EMPTY_COLUMN: "A column is mostly empty",
}
_MANY_LOST = 0.1  # of the rows; fewer missing rows are only a note


class Tone(StrEnum):
    GOOD = auto()
    NEUTRAL = auto()
    WARNING = auto()


class Topic(StrEnum):
    """Where the evidence is."""

    PREDICTION = auto()
    COEFFICIENTS = auto()
    VERDICT = auto()
    SHORTLISTS = auto()
    CHECKS = auto()
    COLLINEARITY = auto()


@dataclass(frozen=True)
class Card:
    title: str
    text: str = ""
    tone: Tone = Tone.NEUTRAL
    topic: Topic | None = None
    remedy: str = ""  # the label of a button that makes the `changes`
    changes: Changes = field(default_factory=dict)
    # For where there is too little room. They name less.
    brief_title: str = ""
    brief_texts: tuple[str, ...] = ()  # the longest first


def prediction_card(results: Results) -> Card:
    data = results.data
    if data.target is None:
        return Card("No target", "Choose one under Variables, to see what predicts it.")
    score = results[steps.score]
    best = results[steps.nested].score()
    text = f"R² {r2_text(score.r2)}, typical error {typical_error(data, score)}, on held-out rows."
    if not score.is_best:
        text += f" This is at ridge α = {number(score.alpha)}" if score.alpha else " This is OLS"
        text += f"; the best α gives {r2_text(best.r2)}." if best.r2 > score.r2 + BETTER_R2 else "."
    title = _how_well(score, data.label(data.target))
    return Card(title, text, _tone_of(score), Topic.PREDICTION, brief_title=_how_well(score, "the target"))


def _how_well(score: Score, target: str) -> str:
    if not score.predicts:
        return (
            f"Hardly predicts {target}" if score.r2 < USEFUL_R2 else "Too little data to tell if it predicts"
        )
    if score.r2 >= VERY_WELL_R2:
        return f"Predicts {target} very well"
    return f"Predicts {target} well" if score.r2 >= WELL_R2 else f"Predicts {target} in part"


def _tone_of(score: Score) -> Tone:
    return Tone.GOOD if score.predicts else Tone.WARNING


def belief_card(results: Results) -> Card:
    """The strongest kind of claim that holds: single weights; else shortlists; else groups."""
    data = results.data
    if data.target is None:
        return _collinearity_card(results)
    verdict = results[steps.verdict]
    marked = _marked_weights(data, verdict)
    categories = _marked_categories(data, verdict)
    if marked:
        title = f"{len(marked):,} of {count(data.n_features, 'weight')} can be believed"
        texts = _listings([*marked, *categories])
        if groups := _groups_without_a_mark(verdict):
            named = _with_semicolons(groups, _MOST_GROUPS)
            counted = count(len(groups), "group")
            texts = [f"{texts[0]}. Together only: {named}", *(f"{text}. Also {counted}" for text in texts)]
        return _naming_card(title, texts, Tone.GOOD, Topic.COEFFICIENTS)
    if categories:
        title = f"{count(len(categories), 'category', 'categories')} can be believed"
        return _naming_card(title, _listings(categories), Tone.GOOD, Topic.VERDICT)
    if not results.has_finished(steps.shortlists):  # they can take seconds, and this much is known
        return Card(
            "No single weight can be believed", "Looking for shortlists…", Tone.NEUTRAL, Topic.VERDICT
        )
    shortlists = results.get(steps.shortlists)
    if shortlists and (found := statements(shortlists)):
        title = f"No single weight can be believed, but {count(len(found), 'shortlist')} can"
        assumption = "What matters most" if shortlists.evidence.is_discounted else "If few features act"
        shorts = [each.short for each in found]
        texts = [f"{assumption}: {_with_semicolons(shorts, most)}" for most in range(len(shorts), 0, -1)]
        return _naming_card(title, [*texts, "Show lists them."], Tone.NEUTRAL, Topic.SHORTLISTS)
    if groups := _groups_without_a_mark(verdict):
        title = f"No single weight can be believed, but {count(len(groups), 'group')} can"
        texts = [f"Together only: {text}" for text in _listings(groups)]
        return _naming_card(title, texts, Tone.NEUTRAL, Topic.VERDICT)
    why = verdict.obstacle or f"{sentence_case(troubles(verdict))}."
    return Card("No weight can be believed", why, Tone.WARNING, Topic.VERDICT)


def _naming_card(title: str, texts: Sequence[str], tone: Tone, topic: Topic) -> Card:
    return Card(title, texts[0], tone, topic, brief_texts=tuple(texts[1:]))


def _listings(names: Sequence[str]) -> list[str]:
    """With ever fewer named."""
    return [listing(names, most) for most in range(min(len(names), _MOST_NAMES), 0, -1)]


def _with_semicolons(phrases: Sequence[str], most: int) -> str:
    text = "; ".join(phrases[:most])
    return f"{text}; {len(phrases) - most} more" if len(phrases) > most else text


def _marked_weights(data: Dataset, verdict: Verdict) -> list[str]:
    weights = dict(zip(verdict.features, verdict.weights, strict=True))
    marked = verdict.having(Status.INTERPRETABLE)
    return [f"{data.weight_label(name)} ({'+' if weights[name] > 0 else '−'})" for name in marked]


def _groups_without_a_mark(verdict: Verdict) -> list[str]:
    """Those that can be believed, although none of their members can."""
    marked = set(verdict.having(Status.INTERPRETABLE))
    believed = [group for group in verdict.groups if group.status is Status.INTERPRETABLE]
    return [group.name for group in believed if marked.isdisjoint(group.features)]


def _marked_categories(data: Dataset, verdict: Verdict) -> list[str]:
    """Those that matter as a whole, although no level stands apart from the reference."""
    has_mark = {
        data.term_of[j] for j, status in enumerate(verdict.statuses) if status is Status.INTERPRETABLE
    }
    named = {data.terms[term].name for term in has_mark}
    whole = [each.term for each in verdict.terms if each.status is Status.INTERPRETABLE]
    return [f"{data.label(term)} as a whole" for term in whole if term not in named]


def _collinearity_card(results: Results) -> Card:
    results[steps.grid]  # the VIFs come with it
    vif = ols_vif(results.data)
    n_severe = int((vif > VIF_LIMIT).sum())
    text = f"The largest VIF is {number(vif.max())}. Above {VIF_LIMIT:g}, a weight is hard to measure."
    if not n_severe:
        return Card("No feature is strongly collinear", text, Tone.GOOD, Topic.COLLINEARITY)
    title = f"{n_severe:,} of {count(len(vif), 'feature')} are strongly collinear"
    return Card(title, text, Tone.WARNING, Topic.COLLINEARITY)


def attention_cards(results: Results) -> list[Card]:
    """The first is what to do now. What is pending is left out.

    Every notice is in one of them, but that of a guessed target, which stands beside the target's name.
    """
    notices = [notice for notice in results.notices if notice.kind != NoticeKind.GUESSED_TARGET]
    verdict = results.get(steps.verdict)
    advice = results.get(steps.advice)
    findings = [finding for finding in verdict.findings if not finding.is_settled] if verdict else []

    warnings = [*map(_of_finding, findings), *_warnings(results.data, notices)]
    if advice is None or advice.is_of_finding:
        urgent = warnings
    elif advice.remedy.label:  # it was chosen over the findings, as a spectrum's treatment is
        urgent = [_of_advice(advice), *warnings]
    else:
        urgent = [*warnings, _of_advice(advice)]
        if not warnings:
            urgent = [replace(urgent[0], title="Nothing needs attention", text=advice.text)]

    said = {card.text for card in urgent}
    notes = [notice for notice in notices if notice.text not in said and notice.kind != NoticeKind.ADVICE]
    notes += _rare_references(results.data)
    return [*urgent, *(_of_notice("Note", notice, Tone.NEUTRAL) for notice in notes)]


def _rare_references(data: Dataset) -> Iterator[Notice]:
    """The reference is a category's first level, unless the user chose one. With two levels it makes no odds."""
    chosen = data.choices.references
    for term in data.terms:
        if not term.is_category or len(term.levels) < 2 or term.name in dict(chosen):
            continue
        shares = data.mean[list(term.features)]
        of_reference = 1 - shares.sum()
        if of_reference < _RARE_REFERENCE * shares.max():
            commonest = term.levels[int(shares.argmax())]
            text = (
                f"The levels of {term.label} are read against {term.reference}, which has only "
                f"{number(100 * of_reference, 2)}% of the rows. That widens the interval of every level."
            )
            changes: Changes = {Settings.references: (*chosen, (term.name, commonest))}
            yield Notice(NoticeKind.REFERENCE, text, f"Read against {commonest}", changes)


def _warnings(data: Dataset, notices: Sequence[Notice]) -> list[Card]:
    titles = dict(_WEIGHTY)
    if data.n_rows < (1 - _MANY_LOST) * data.table.n_rows:
        titles[NoticeKind.MISSING_ROWS] = "Rows are lost to missing values"
    return [
        _of_notice(title, notice, Tone.WARNING)
        for kind, title in titles.items()
        for notice in notices
        if notice.kind == kind
    ]


def _of_notice(title: str, notice: Notice, tone: Tone) -> Card:
    return Card(title, notice.text, tone, remedy=notice.remedy, changes=notice.changes)


def _of_finding(finding: Finding) -> Card:
    title = f"Check: {finding.kind.label}"
    return Card(title, finding.text, Tone.WARNING, Topic.CHECKS, finding.remedy, finding.changes)


def _of_advice(advice: Advice) -> Card:
    remedy = advice.remedy
    topic = Topic.SHORTLISTS if advice.is_to_select else None
    return Card("Next", sentence_case(remedy.advice), Tone.NEUTRAL, topic, remedy.label, remedy.changes)
