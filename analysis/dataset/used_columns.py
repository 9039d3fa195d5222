"""Fitting the cleaning: the columns that an analysis uses, with codes blanked and transforms applied."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.cleaning import Cleaning
from softmode.analysis.dataset.filters import parse_filter
from softmode.analysis.dataset.missing import blanked, missing_codes
from softmode.analysis.dataset.roles import Roles
from softmode.analysis.dataset.rows import wanted_rows
from softmode.analysis.dataset.spectra import Treatment, find_spectra
from softmode.analysis.fields import Changes
from softmode.analysis.messages import InputError, Notice, count, listing
from softmode.analysis.names import matching
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.reading.table import Column, Table, is_mostly_empty
from softmode.analysis.settings import Preparation


@dataclass(frozen=True)
class UsedColumns:
    columns: Mapping[str, Column]  # the target, the cluster column, the row weights and the features
    wanted: Array  # marks the rows that the user wants
    cleaning: Cleaning
    notices: list[Notice]


def clean_columns(table: Table, roles: Roles, choices: Preparation) -> UsedColumns:
    special = [name for name in (roles.target, choices.cluster, choices.row_weight) if name is not None]
    used = [*special, *roles.features]
    filters = [parse_filter(rule, table.columns) for rule in choices.filters]
    spectra = _spectra(table, roles, choices)
    inputs = [*used, *(name for channels in spectra for name in channels)]
    read = list(dict.fromkeys([*inputs, *(rule.column for rule in filters)]))

    codes = missing_codes(table, read, choices)
    numbers = {
        name: blanked(table.numbers(name), codes.by_column.get(name, ()))
        for name in read
        if table.is_numeric(name)
    }
    wanted = wanted_rows({**table.columns, **numbers}, table.n_rows, filters, choices)

    # A glob such as * is meant for the measurements. These two get a logarithm only by their very name.
    bystanders = {choices.cluster, choices.row_weight}.difference(choices.log)
    may_be_logged = set(inputs) - roles.categories - bystanders
    logged = [name for name in matching(choices.log, table.columns) if name in may_be_logged]
    for name in logged:
        _check_logarithm(name, numbers.get(name), wanted.mask)
    treatments = [_treatment(channels, numbers, choices) for channels in spectra]
    cleaning = Cleaning(codes.by_column, tuple(logged), tuple(treatments))

    transformed = cleaning.transformed(numbers, set(used))
    columns = {name: transformed.get(name, table.columns[name]) for name in used}
    notices = [*codes.notices, *wanted.notices]
    if logged:
        text = f"The natural logarithm is taken of {listing(map(choices.label, logged))}."
        notices.append(Notice(NoticeKind.LOG, text, "Undo", {Preparation.log: ()}))
    if choices.snv or choices.derivative:
        notices.append(_treatment_notice(treatments))
    return UsedColumns(columns, wanted.mask, cleaning, notices)


def _check_logarithm(name: str, numbers: Array | None, wanted: Array) -> None:
    if numbers is None:
        raise InputError(f"Column '{name}' holds text, so it has no logarithm.")
    n_bad = int((numbers[wanted] <= 0).sum())
    if n_bad:
        raise InputError(
            f"Column '{name}' has no logarithm: it is zero or negative in {count(n_bad, 'row')}. "
            f"The filter {name}>0 leaves them out."
        )


def _spectra(table: Table, roles: Roles, choices: Preparation) -> list[list[str]]:
    """The channels of each spectrum that is to be treated, and that has a feature among them."""
    if not choices.snv and not choices.derivative:
        return []
    if choices.channels:
        named = set(matching(choices.channels, table.columns))
        spectra = [[name for name in roles.measurements if name in named]]
    else:
        spectra = find_spectra(roles.measurements, set(matching(choices.exclude, table.columns)))
    features = set(roles.features)
    return [channels for channels in spectra if not channels or features.intersection(channels)]


def _treatment(channels: Sequence[str], numbers: Mapping[str, Array], choices: Preparation) -> Treatment:
    """A channel that is more than half empty is no part of the spectrum, or it would cost most of the rows."""
    full = tuple(name for name in channels if not is_mostly_empty(numbers[name]))
    return Treatment(full, choices.snv, choices.derivative, choices.window)


def _treatment_notice(treatments: Sequence[Treatment]) -> Notice:
    undo: Changes = {Preparation.snv: False, Preparation.derivative: 0}
    if not treatments:
        return Notice(
            NoticeKind.SPECTRA, "Nothing is treated, as no feature is part of a spectrum.", "Undo", undo
        )
    first = treatments[0]
    steps = []
    if first.snv:
        steps.append("SNV")
    if first.derivative:
        steps.append(f"derivative {first.derivative}")
    spans = [
        f"{each.channels[0]} … {each.channels[-1]} ({len(each.channels):,} channels)" for each in treatments
    ]
    text = f"The spectra {listing(spans)} are treated with {listing(steps)}."
    n_at_end = first.window // 2 + 1
    if first.derivative == 2:
        text += f" The {n_at_end} channels at each end share one value, so OLS gives them no weights."
    elif first.derivative == 1 and n_at_end > 2:
        text += f" The {n_at_end} channels at each end lie on one line, so OLS gives them no weights."
    elif first.snv and not first.derivative:
        text += " Its channels then sum to zero, so OLS gives no weights while all are in the model."
    return Notice(NoticeKind.SPECTRA, text, "Use raw spectra", undo)
