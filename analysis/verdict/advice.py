"""What to do next. It follows from the findings, and a treatment of spectra is tried before it is offered."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from softmode.analysis.checks import remedies
from softmode.analysis.checks.findings import Finding, Remedy
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.prepare import prepare_with
from softmode.analysis.fields import Changes, with_changes
from softmode.analysis.linear.ridge import ols_vif
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.messages import InputError, Notice, number
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.resampling.nested import USEFUL_R2, Score
from softmode.analysis.resampling.plan import Plan
from softmode.analysis.resampling.repeats import MIN_UNITS
from softmode.analysis.resampling.validation import Plateau, cross_validate
from softmode.analysis.settings import Settings
from softmode.analysis.verdict.groups import spectrum_channels
from softmode.analysis.verdict.rules import INTERVAL_ERRORS, Status
from softmode.analysis.verdict.statuses import Verdict
from softmode.analysis.work import quietly

MAX_TRIAL_CELLS = 60_000  # up to here a treatment is tried in about a tenth of a second
HELPFUL_ERROR = 0.9  # of the present held-out error; the best of two trials gains less by luck
FREE_VIF = 5  # a weight with less is noisy for want of rows, and not because of its neighbours

_TREATMENTS: tuple[tuple[str, str, Changes], ...] = (
    ("Apply SNV", "centre and scale each spectrum (SNV)", {Settings.snv: True}),
    ("Take the derivative", "take the derivative of the spectra", {Settings.derivative: 1}),
)


@dataclass(frozen=True)
class Advice:
    remedy: Remedy
    is_of_finding: bool = False  # then that finding's notice has the button
    is_to_select: bool = False  # a small model is the way on

    @property
    def text(self) -> str:
        return f"Next: {self.remedy.advice}"

    @property
    def notices(self) -> list[Notice]:
        if self.is_of_finding or not self.remedy.label:
            return []
        return [Notice(NoticeKind.ADVICE, self.text, self.remedy.label, self.remedy.changes)]


def advise(data: Dataset, plan: Plan, verdict: Verdict, plateau: Plateau, best: Score, seed: int) -> Advice:
    """The first that applies. `best` is the score at the best alpha."""
    clear_first = sorted(verdict.findings, key=lambda finding: finding.is_slight)
    answers = [finding.answer for finding in clear_first if _calls_for_action(finding)]
    has_bad_rows = any(finding.rows for finding in verdict.findings[:1])
    # A spectrum's scatter looks like curvature in every channel, so its treatment comes first.
    if (
        not has_bad_rows
        and not verdict.after_selection
        and (treatment := _treatment(data, plan, plateau, seed))
    ):
        return Advice(treatment)
    if answers:
        return Advice(answers[0], is_of_finding=True)
    if remedy := _dependency(data):
        return Advice(remedy)
    return _for_the_verdict(data, plan, verdict, best)


def _calls_for_action(finding: Finding) -> bool:
    """A pattern that no mark depends on, and that no setting removes, can wait."""
    return bool(finding.answer.advice and (finding.remedy or finding.costs_marks or finding.rows))


def _treatment(data: Dataset, plan: Plan, plateau: Plateau, seed: int) -> Remedy | None:
    """The treatment of raw spectra that predicts best on the same folds, if one clearly helps."""
    is_raw = not data.choices.snv and not data.choices.derivative
    if (
        not is_raw
        or data.values.size > MAX_TRIAL_CELLS
        or plateau.best_r2 >= 1
        or not spectrum_channels(data)
    ):
        return None
    present = np.sqrt(1 - plateau.best_r2)
    best: Remedy | None = None
    lowest = HELPFUL_ERROR * present
    for label, words, changes in _TREATMENTS:
        r2 = _best_r2(data, changes, plan, seed)
        error = np.sqrt(max(0, 1 - r2))
        if error < lowest and r2 >= USEFUL_R2:
            lowest = error
            gain = f"Tried here, that cuts the held-out error by {1 - error / present:.0%}."
            best = Remedy(label, {**changes, Settings.alpha: None}, f"{words}. {gain}")
    return best


def _best_r2(data: Dataset, changes: Changes, plan: Plan, seed: int) -> float:
    """−∞ if the data cannot be treated so, or would lose rows by it."""
    try:
        with quietly():
            treated = prepare_with(data.table, with_changes(data.choices, changes))
            if treated.n_rows != data.n_rows:
                return -np.inf
            return float(cross_validate(treated, resample=plan, rng=seed).r2.max())
    except InputError:
        return -np.inf


def _dependency(data: Dataset) -> Remedy | None:
    """Those that a treatment makes are known, and no fault of the table."""
    modes = spectrum(data)
    if modes.needs_ridge or modes.identified.all() or data.choices.snv or data.choices.derivative:
        return None
    members = [data.terms[t] for t in np.unique(data.term_of[~modes.identified])]
    # The last is likeliest to have been computed from the rest; a category says more than a number does.
    name = min(reversed(members), key=lambda term: len(term.features)).name
    advice = f"leave out one member of each exact dependency, such as {data.label(name)}."
    return remedies.leave_out_feature(data, name, advice)


def _for_the_verdict(data: Dataset, plan: Plan, verdict: Verdict, best: Score) -> Advice:
    units = "clusters" if plan.has_clusters else "rows"
    tally = Counter(verdict.statuses)
    has_groups = any(group.status is Status.INTERPRETABLE for group in verdict.groups)
    if plan.has_clusters and plan.n_units < MIN_UNITS:
        return _words(f"gather at least {MIN_UNITS} clusters, or make their column a category.")
    if not best.predicts and not tally[Status.INTERPRETABLE] and not has_groups:
        if best.r2 < USEFUL_R2:
            return _words(f"look for other features, or gather more {units}.")
        return _words(f"gather more {units}.")
    if verdict.obstacle:
        if verdict.after_selection:
            return _words(f"gather more {units}.")
        return _to_select("select a few features.")
    is_noisy = np.array(verdict.statuses) == Status.NOISY
    is_entangled = (is_noisy & (ols_vif(data) >= FREE_VIF)).any() or not spectrum(data).identified.all()
    if tally[Status.CANCELLING] or tally[Status.ALPHA_DEPENDENT] or is_entangled:
        if verdict.after_selection:
            return _words("report what can be read, and the correlated features together.")
        return _to_select(
            "report the groups, or select a smaller model." if has_groups else "select a smaller model."
        )
    if not tally[Status.INTERPRETABLE] and tally[Status.FRAGILE] and verdict.after_selection:
        return _words("predict with this model, but report the shortlists of all features as what acts.")
    if not tally[Status.INTERPRETABLE]:
        return _words(
            "report the groups." if has_groups else f"gather more {units} before you read any weight."
        )
    if is_noisy.any():
        widest = number(INTERVAL_ERRORS * float(np.max(verdict.errors[is_noisy])), 2)
        return _words(f"report what can be read. More {units} would narrow the rest, now known to ±{widest}.")
    return _words("report what can be read.")


def _words(advice: str) -> Advice:
    return Advice(Remedy(advice=advice))


def _to_select(advice: str) -> Advice:
    return Advice(Remedy(advice=advice), is_to_select=True)
