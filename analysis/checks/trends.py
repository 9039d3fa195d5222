"""A trend, a season or a random walk. Any two series that have one are correlated, whatever causes them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array
from softmode.analysis.checks.changes import CHANGES_LEVEL, changes
from softmode.analysis.checks.context import MATERIAL_GAIN, AddedFit, Context
from softmode.analysis.checks.evidence import raw_residuals, residual_label, scatter
from softmode.analysis.checks.findings import Addition, CheckKind, Evidence, Finding, Outcome, Refit, Remedy
from softmode.analysis.checks.rhythms import strongest_rhythms
from softmode.analysis.messages import listing, number
from softmode.analysis.resampling.plan import PlanKind, blocks_notice
from softmode.analysis.resampling.series import is_series, is_sorted
from softmode.analysis.resampling.timeline import OrderSource, Timeline, lag_correlation, timeline

MIN_ROWS = 12
# In units of 1/√N, the SE of a lag-1 correlation:
TARGET_LAG = 2  # a target with less, and no rhythm, has no course in time that a feature could share
RESIDUAL_LAG = 1  # residuals with more may be a random walk: on 30 rows, a walk's often show no more
TREND_LEVEL = 0.1  # one column costs a true mark next to nothing, so it is added readily
SEASON_LEVEL = 0.1  # the target has shown its rhythm already
WAVES_LEVEL = 0.01
CLEAR_LEVEL = 0.001  # for telling the user, since several patterns are tried
MAX_COSINES = 6
ROWS_PER_COSINE = 8
MAX_SUCCESSORS = 1.5  # different next values for each value, in a column that a design lays out


@dataclass(frozen=True, eq=False)
class _Pattern:
    name: str
    columns: Array
    fit: AddedFit
    n_tried: int  # patterns of its kind, of which it is the best

    @property
    def is_clear(self) -> bool:
        return self.fit.p_robust * self.n_tried < CLEAR_LEVEL and self.fit.gain >= MATERIAL_GAIN


def check(context: Context) -> Outcome | None:
    data = context.data
    line = timeline(data)
    if data.n_rows < MIN_ROWS or not context.spare_rows or not np.ptp(line.times):
        return None
    target = context.columns[-1][line.order]
    if line.source != OrderSource.DATE and is_sorted(target):
        # Its course is the user's sorting. Blocks that are drawn all the same must still be told.
        return (
            Outcome(CheckKind.TIME, "", (_blocks_finding(context, line),)) if _has_blocks(context) else None
        )
    is_named = line.source == OrderSource.DATE or len(np.unique(line.times)) < data.n_rows
    along = f"along {data.label(line.label)}" if is_named else "along the rows"
    all_clear = f"No trend, season or drift {along} disturbs the fit."

    # In an undated table of clusters, a rhythm is the layout of each cluster's rows.
    is_layout = line.source != OrderSource.DATE and context.plan.has_clusters
    rhythms = [] if is_layout else strongest_rhythms(line.times, context.columns[-1])
    has_course = bool(rhythms) or lag_correlation(target) > TARGET_LAG / np.sqrt(data.n_rows)
    patterns = _patterns(context, line, rhythms) if has_course else []
    wanders = has_course and _may_wander(context, line)
    if line.source == OrderSource.NAMED_FILE and not is_series(data):
        patterns = [pattern for pattern in patterns if pattern.is_clear]
        wanders = False

    findings = []
    refits = []
    exempt = _sorting_features(context, line)
    if patterns:
        findings.append(_patterns_finding(context, line, patterns, along))
        refits.append(_patterns_refit(context, line, patterns, exempt))
    if wanders:
        refits.append(_changes_refit(context, line, exempt))
    if _has_blocks(context):
        findings.append(_blocks_finding(context, line))
    elif wanders:
        findings.append(_wandering_finding(context, line, along))
    return Outcome(CheckKind.TIME, all_clear, tuple(findings), tuple(refits))


def _has_blocks(context: Context) -> bool:
    return context.whole_plan.kind == PlanKind.BLOCKS and is_series(context.whole)


def _patterns(context: Context, line: Timeline, rhythms: list[Array]) -> list[_Pattern]:
    """Those of a line, slow waves and the target's rhythms that the residuals show."""
    elapsed = (line.times - line.times.min()) / np.ptp(line.times)
    n_cosines = min(MAX_COSINES, context.data.n_rows // ROWS_PER_COSINE)
    cosines = np.cos(np.pi * np.outer(elapsed, np.arange(1, n_cosines + 1)))
    patterns: list[_Pattern] = []

    def propose(name: str, columns: Array, level: float, n_tried: int = 1) -> None:
        n_columns = columns.shape[1] + sum(pattern.columns.shape[1] for pattern in patterns)
        fit = context.fit_added(columns) if n_columns <= context.spare_rows else None
        if fit and context.p_for_refit(fit) < level:
            patterns.append(_Pattern(name, columns, fit, n_tried))

    propose("a trend", elapsed[:, None], TREND_LEVEL)
    if patterns:  # few trends are straight, and the features would share the bend as well
        patterns[0] = replace(patterns[0], columns=np.column_stack([elapsed, elapsed**2]))
    if rhythms:
        name = "a season" if line.source == OrderSource.DATE else "a rhythm"
        propose(name, np.hstack(rhythms), SEASON_LEVEL, context.data.n_rows // 2)
    propose("slow waves", cosines, WAVES_LEVEL)
    return patterns


def _may_wander(context: Context, line: Timeline) -> bool:
    """Clusters allow for any dependence within them already."""
    if context.plan.kind == PlanKind.CLUSTERS:
        return False
    return _excess_lag(context, line) > RESIDUAL_LAG / context.data.n_rows**0.5


def _excess_lag(context: Context, line: Timeline) -> float:
    """The residuals' lag-1 correlation, less what independent noise gives: smooth features make that negative."""
    basis = context.basis[line.order]
    expected = -np.einsum("ij,ij->", basis[1:], basis[:-1]) / (len(basis) - basis.shape[1])
    return lag_correlation(context.errors[line.order]) - float(expected)


def _sorting_features(context: Context, line: Timeline) -> tuple[int, ...]:
    """The features that an undated table is sorted or laid out by. That is the user's doing, and not time's."""
    if line.source == OrderSource.DATE:
        return ()
    features = range(context.data.n_features)
    sorting = [j for j in features if _is_laid_out(context.columns[j, line.order], context.n_distinct[j])]
    return tuple(j for feature in sorting for j in context.restating(feature))


def _is_laid_out(values: Array, n_distinct: int) -> bool:
    """Whether they are sorted, or are a few values that keep following each other, as 1 2 3 1 2 3 do."""
    steps = np.diff(values)
    if (steps >= 0).all() or (steps <= 0).all():
        return True
    if 2 * n_distinct > len(values):
        return False
    most = MAX_SUCCESSORS * n_distinct
    # As complex numbers, pairs of values can be counted. If there are too many, the first few show it.
    successions = (values[:-1] + 1j * values[1:])[steps != 0]
    return all(len(pd.unique(part)) <= most for part in (successions[: int(2 * most)], successions))


def _time_features(context: Context, line: Timeline) -> tuple[int, ...]:
    """The date column and the terms that are made of it, where the model has it."""
    terms = context.data.terms
    return tuple(j for term in terms if line.column in (term.name, *term.parents) for j in term.features)


def _patterns_refit(
    context: Context, line: Timeline, patterns: list[_Pattern], exempt: tuple[int, ...]
) -> Refit:
    columns = np.hstack([pattern.columns for pattern in patterns])
    addition = Addition(columns.copy, _time_features(context, line))
    condition = f"allowing for {listing(pattern.name for pattern in patterns)}"
    return Refit(CheckKind.TIME, condition, context.data, context.plan, (addition,), exempt=exempt)


def _changes_refit(context: Context, line: Timeline, exempt: tuple[int, ...]) -> Refit:
    follows = np.diff(line.times[line.order]) >= 0  # in a panel, time starts again with each subject
    later = line.order[1:][follows]
    earlier = line.order[:-1][follows]
    has_date = bool(_time_features(context, line))  # its weight is the drift
    part = changes(context.data, later, earlier, _excess_lag(context, line), keep_drift=has_date)
    plan = context.plan.of_rows(later)
    return Refit(
        CheckKind.TIME, "in the changes from row to row", part, plan, level=CHANGES_LEVEL, exempt=exempt
    )


def _evidence(context: Context, line: Timeline, fitted: Array | None = None) -> Evidence:
    data = context.data
    curve = None
    if fitted is not None:
        times, firsts = np.unique(line.times, return_index=True)
        curve = (times, (fitted[firsts] - fitted.mean()) * data.scale[-1])
    return scatter(
        data, data.label(line.label), line.times, residual_label(data), raw_residuals(data), line=curve
    )


def _columns(line: Timeline) -> tuple[str, ...]:
    return () if line.column is None else (line.column,)


def _patterns_finding(context: Context, line: Timeline, patterns: list[_Pattern], along: str) -> Finding:
    clear = [pattern for pattern in patterns if pattern.is_clear]
    shown = clear or patterns
    text = (
        f"The residuals show {listing(pattern.name for pattern in shown)} {along}. A feature with the same "
        "course gets a weight whether or not it acts."
    )
    columns = np.column_stack([np.ones(context.data.n_rows), *(pattern.columns for pattern in shown)])
    fitted = columns @ np.linalg.lstsq(columns, context.errors / context.roots)[0]
    remedy = Remedy(advice=f"look for what else changes {along}, and add it to the table.")
    evidence = _evidence(context, line, fitted)
    return Finding(CheckKind.TIME, text, evidence, _columns(line), answer=remedy, is_slight=not clear)


def _blocks_finding(context: Context, line: Timeline) -> Finding:
    notice = blocks_notice(context.whole_plan)
    remedy = Remedy(notice.remedy, notice.changes)
    evidence = _evidence(context, line)
    return Finding(CheckKind.TIME, notice.text, evidence, _columns(line), answer=remedy, is_settled=True)


def _wandering_finding(context: Context, line: Timeline, along: str) -> Finding:
    lag = lag_correlation(context.errors[line.order])
    text = f"The residuals wander {along}: each is like the one before (r = {number(lag, 2)})."
    return Finding(CheckKind.TIME, text, _evidence(context, line), _columns(line), is_slight=True)
