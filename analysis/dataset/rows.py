"""Which rows are used: those that the user wants, and in which nothing is missing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from softmode.analysis import limits
from softmode.analysis.arrays import Array
from softmode.analysis.dataset.filters import Filter
from softmode.analysis.dataset.roles import Roles
from softmode.analysis.messages import InputError, Notice, count, listing
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.reading.table import Column, is_missing
from softmode.analysis.settings import Preparation

type Label = Callable[[str], str]  # what people read for a column's name


@dataclass(frozen=True)
class WantedRows:
    mask: Array
    notices: list[Notice]


@dataclass(frozen=True)
class CompleteRows:
    rows: Array  # indices into the table
    features: list[str]  # the columns that are full enough
    notices: list[Notice]


def wanted_rows(
    columns: Mapping[str, Column], n_rows: int, filters: Sequence[Filter], choices: Preparation
) -> WantedRows:
    """The rows that pass the filters, were not left out by hand, and have some weight."""
    wanted = np.ones(n_rows, bool)
    notices = []
    for rule in filters:
        wanted &= rule.passes(columns[rule.column])
    if filters:
        text = f"The filter {listing(choices.filters)} keeps {wanted.sum():,} of {count(n_rows, 'row')}."
        notices.append(Notice(NoticeKind.FILTER, text, "Remove the filter", {Preparation.filters: ()}))
    if choices.drop_rows:
        if not all(1 <= row <= n_rows for row in choices.drop_rows):
            raise InputError(
                f"The rows to leave out must lie between 1 and {n_rows:,}.", Preparation.drop_rows
            )
        wanted[np.array(choices.drop_rows) - 1] = False
        text = f"Left out by hand: row {listing(map(str, choices.drop_rows))}."
        notices.append(Notice(NoticeKind.DROPPED_ROWS, text, "Put back", {Preparation.drop_rows: ()}))
    if choices.row_weight is not None:
        weightless = wanted & np.asarray(columns[choices.row_weight] == 0)
        if weightless.any():
            wanted &= ~weightless
            notices.append(
                Notice(
                    NoticeKind.ZERO_WEIGHT, f"Left out: {count(int(weightless.sum()), 'row')} of weight 0."
                )
            )
    return WantedRows(wanted, notices)


def complete_rows(columns: Mapping[str, Column], roles: Roles, wanted: Array, label: Label) -> CompleteRows:
    """Leave out the features that are more than half empty, and then the rows with a missing cell."""
    gaps = {name: gap for name, column in columns.items() if (gap := is_missing(column)).any()}
    sparse = _sparse_features(gaps, roles, wanted)
    features = [name for name in roles.features if name not in sparse]
    notices = []
    if sparse:
        notices.append(
            Notice(
                NoticeKind.EMPTY_COLUMN, f"Left out as more than half empty: {listing(map(label, sparse))}."
            )
        )
    if not features:
        raise InputError(" ".join(["No feature is left to analyse.", *(notice.text for notice in notices)]))

    gaps = {name: gap for name, gap in gaps.items() if name not in sparse}
    kept = wanted.copy()
    for gap in gaps.values():
        kept &= ~gap
    n_kept = int(kept.sum())
    cause = f"There {'is' if n_kept == 1 else 'are'} {n_kept}."
    if n_kept < wanted.sum():
        lost = _lost_rows_notice(gaps, wanted, n_kept, features, label)
        notices.append(lost)
        cause = lost.text
    if n_kept < limits.MIN_ROWS:
        raise InputError(f"Too few rows: at least {limits.MIN_ROWS} are needed. {cause}")
    return CompleteRows(np.flatnonzero(kept), features, notices)


def _sparse_features(gaps: Mapping[str, Array], roles: Roles, wanted: Array) -> list[str]:
    """Those missing in most of the rows that have a target, unless they were asked for by name."""
    present = wanted
    if roles.target is not None and roles.target in gaps:
        present = wanted & ~gaps[roles.target]
    unnamed = [name for name in roles.features if name in gaps and name not in roles.named]
    return [name for name in unnamed if 2 * (gaps[name] & present).sum() > present.sum()]


def _lost_rows_notice(
    gaps: Mapping[str, Array], wanted: Array, n_kept: int, features: Sequence[str], label: Label
) -> Notice:
    n_lost = {name: int((gap & wanted).sum()) for name, gap in gaps.items()}
    worst, *others = sorted((name for name in n_lost if n_lost[name]), key=lambda name: -n_lost[name])
    causes = [
        f"{label(worst)} is missing in {n_lost[worst]:,}",
        *(f"{label(name)} in {n_lost[name]:,}" for name in others),
    ]
    text = f"{n_kept:,} of {count(int(wanted.sum()), 'row')} used: {listing(causes, 4, more='more columns')}."
    culprit = _costliest_feature(gaps, wanted, features)
    if culprit is None or len(features) < 2:
        return Notice(NoticeKind.MISSING_ROWS, text)
    rest = tuple(name for name in features if name != culprit)
    return Notice(NoticeKind.MISSING_ROWS, text, f"Leave out {label(culprit)}", {Preparation.features: rest})


def _costliest_feature(gaps: Mapping[str, Array], wanted: Array, features: Sequence[str]) -> str | None:
    """The one whose removal gains the most rows, which are those that lack nothing else. None if none gains any."""
    n_gaps = np.zeros(len(wanted), np.int32)
    for gap in gaps.values():
        n_gaps += gap
    has_one_gap = wanted & (n_gaps == 1)
    n_gained = {name: int((gaps[name] & has_one_gap).sum()) for name in features if name in gaps}
    gainful = [name for name in n_gained if n_gained[name]]
    return max(gainful, key=lambda name: n_gained[name], default=None)
