"""The coefficient table as it is printed: in the panel, the terminal and the report, and on the clipboard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.terms import Feature, Term, TermKind, without_unit
from softmode.analysis.messages import count, listing, number
from softmode.analysis.prediction.coefficients import CONFIDENCE, Coefficients
from softmode.analysis.prediction.digits import (
    NO_VALUE,
    last_place,
    p_value,
    r_squared,
    three_digits,
    to_place,
)
from softmode.analysis.prediction.equation import feature_symbols, target_symbol
from softmode.analysis.resampling.nested import Score
from softmode.analysis.resampling.plan import PlanKind

VERDICT = "Verdict"
SHARE_PLACE = -3  # shares of R² have three decimals, as R² has


@dataclass(frozen=True)
class PrintedColumn:
    head: str
    cells: tuple[str, ...]
    is_number: bool = True
    to_publish: bool = False  # the others are aids to reading these


@dataclass(frozen=True, eq=False)
class PrintedTable:
    title: str
    columns: tuple[PrintedColumn, ...]
    features: tuple[int | None, ...]  # for each row; None for the intercept
    fit: str  # N, R², and the held-out R² and RMSE
    notes: tuple[str, ...]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))


@dataclass(frozen=True)
class Beside:
    """What other analyses add to the table. A column whose numbers are absent is left out."""

    score: Score | None = None  # of the table's own model
    shares: Mapping[str, float] | None = None  # by term
    statuses: Sequence[str] | None = None  # by feature


def printed_table(data: Dataset, fit: Coefficients, order: Sequence[int], beside: Beside) -> PrintedTable:
    """`order` lists the features as they are shown. `fit` may rest on only some of the rows of `data`."""
    terms = [data.terms[t] for t in data.term_of]
    entries = [0, *(j + 1 for j in order)]  # into the arrays that begin with the intercept
    names = ["Intercept", *map(_row_name, data.recipe.features, terms, strict=True)]
    columns = [
        PrintedColumn("Term", tuple(names[i] for i in entries), is_number=False, to_publish=True),
        *_estimate_columns(fit, entries),
    ]
    target = data.recipe.target
    assert target is not None
    if target.is_logged:
        changes = [_percent_change(fit, j + 1, terms[j]) for j in order]
        columns.append(
            PrintedColumn(
                f"Change in {without_unit(target.label, target.unit)}", ("", *changes), False, to_publish=True
            )
        )
    columns += _aid_columns(data, fit, order, beside)

    kind = (
        "OLS coefficients"
        if fit.equation.alpha == 0
        else f"Ridge coefficients (α = {number(fit.equation.alpha)})"
    )
    return PrintedTable(
        title=f"{kind} for {_with_unit(target.label, target)}",
        columns=tuple(columns),
        features=(None, *order),
        fit=_fit_line(data, fit, beside.score),
        notes=tuple(_notes(data, fit, beside)),
    )


def _with_unit(label: str, term: Term) -> str:
    """Such as "dose (mg)", or "ln(dose / mg)"."""
    label = without_unit(label, term.unit)
    if term.is_logged:
        return f"ln({label} / {term.unit})" if term.unit else f"ln({label})"
    return f"{label} ({term.unit})" if term.unit else label


def _row_name(feature: Feature, term: Term) -> str:
    if term.kind is TermKind.CATEGORY:
        return f"{term.label}: {feature.level} against {term.reference}"
    return _with_unit(feature.label, term)


def _estimate_columns(fit: Coefficients, entries: Sequence[int]) -> list[PrintedColumn]:
    estimates = []
    errors = []
    intervals = []
    for i in entries:
        place = last_place(fit.estimates[i], fit.errors[i])
        estimates.append(to_place(fit.estimates[i], place))
        errors.append(to_place(fit.errors[i], place))
        if np.isnan(fit.errors[i]):
            intervals.append(NO_VALUE)
        else:
            intervals.append(f"{to_place(fit.low[i], place)} to {to_place(fit.high[i], place)}")
    columns = [PrintedColumn("Estimate", tuple(estimates), to_publish=True)]
    if fit.plan_kind is None:
        return columns
    return [
        *columns,
        PrintedColumn("SE", tuple(errors), to_publish=True),
        PrintedColumn(f"{CONFIDENCE:.0%} interval", tuple(intervals), to_publish=True),
        PrintedColumn("p", tuple(p_value(fit.p_values[i]) for i in entries), to_publish=True),
    ]


def _percent_change(fit: Coefficients, entry: int, term: Term) -> str:
    """With a logged target, a step s in a feature multiplies the target by e^(weight × s)."""
    if term.kind is TermKind.PRODUCT or np.isnan(fit.estimates[entry]):
        return ""
    if term.kind is TermKind.CATEGORY:
        step = 1.0
        per = ""
    elif term.is_logged:
        step = np.log(1.01)
        per = " per 1%"
    else:
        step = 1.0
        per = f" per {term.unit or 'unit'}"
    with np.errstate(over="ignore", invalid="ignore"):
        change, low, high = 100 * np.expm1(step * np.array([fit.estimates, fit.low, fit.high])[:, entry])
        place = last_place(change, min(high - change, change - low) / 2)
    if not np.isfinite(change):
        return NO_VALUE
    text = f"{'+' if change > 0 else ''}{to_place(change, place)}%{per}"
    if np.isfinite(high):
        text += f" ({to_place(low, place)} to {to_place(high, place)})"
    return text


def _aid_columns(
    data: Dataset, fit: Coefficients, order: Sequence[int], beside: Beside
) -> list[PrintedColumn]:
    scale = fit.equation.data.scale
    errors = fit.errors[1:] * scale[:-1] / scale[-1]
    standardised = [to_place(fit.standardised[j], last_place(fit.standardised[j], errors[j])) for j in order]
    vif_head = "VIF" if fit.equation.alpha == 0 else "Ridge VIF"
    columns = [
        PrintedColumn("Standardised", ("", *standardised)),
        PrintedColumn(vif_head, ("", *(_vif_text(fit.vif[j]) for j in order))),
    ]
    if beside.shares is not None:
        share_of = {term.features[0]: beside.shares.get(term.name, np.nan) for term in data.terms}
        shares = [to_place(share_of[j], SHARE_PLACE) if j in share_of else "" for j in order]
        columns.append(PrintedColumn("Share of R²", ("", *shares)))
    if beside.statuses is not None:
        columns.append(PrintedColumn(VERDICT, ("", *(str(beside.statuses[j]) for j in order)), False))
    return columns


def _vif_text(vif: float) -> str:
    return "∞" if np.isinf(vif) else three_digits(vif)


def score_text(data: Dataset, score: Score) -> str:
    """Such as "held-out R² 0.494, RMSE 54.8 mg/dl"."""
    unit = data.units.get(str(data.target), "")
    if data.target in data.recipe.cleaning.logged:
        unit = f"in {target_symbol(data)}"
    return f"held-out R² {r_squared(score.r2)}, RMSE {three_digits(score.rmse)} {unit}".rstrip()


def _fit_line(data: Dataset, fit: Coefficients, score: Score | None) -> str:
    parts = [f"N = {fit.n_rows:,}", f"R² {r_squared(fit.r2)}"]
    if score is not None:
        parts.append(score_text(data, score))
    return "; ".join(parts) + "."


def _notes(data: Dataset, fit: Coefficients, beside: Beside) -> list[str]:
    notes = [fit.obstacle or error_sentence(fit)]
    if fit.n_rows < data.n_rows:
        notes.append(
            f"The features were selected, so the table rests on the {count(fit.n_rows, 'row')} held back."
        )
    if unknown := [data.label(data.features[j]) for j in np.flatnonzero(np.isnan(fit.estimates[1:]))]:
        notes.append(
            f"The data cannot tell apart the weights of {listing(unknown, 3)}: they depend on each other exactly."
        )
    if fit.plan_kind is not None and (np.isnan(fit.errors) & ~np.isnan(fit.estimates)).any():
        notes.append(f"An estimate with no SE rests on one of the {fit.plan_kind} alone.")
    symbols = feature_symbols(data)
    products = [
        f"{data.recipe.features[j].label} is {symbols[j]}"
        for term in data.terms
        if term.kind is TermKind.PRODUCT
        for j in term.features
    ]
    if products:
        notes.append(f"Products are centred: {listing(products, 4)}.")
    if data.recipe.cleaning.treatments:
        notes.append("The channels are those of the treated spectra.")
    if beside.shares is not None and any(len(term.features) > 1 for term in data.terms):
        notes.append("A category's share of R² stands beside its first level.")
    return notes


def error_sentence(fit: Coefficients) -> str:
    if fit.plan_kind is PlanKind.ROWS:
        return "Each SE is the larger of the robust (HC3) and the textbook one."
    return f"Each SE is the jackknife over {fit.n_units:,} {fit.plan_kind}."


def coefficient_units(data: Dataset) -> list[str]:
    """The unit of the intercept, and of each weight."""
    target = data.recipe.target
    of_target = target.unit if target and target.unit and not target.is_logged else target_symbol(data)
    units = [of_target]
    for t, symbol in zip(data.term_of, feature_symbols(data), strict=True):
        term = data.terms[t]
        if term.kind is TermKind.CATEGORY:
            units.append(f"{of_target} against {term.reference}")
        elif term.kind is TermKind.NUMERIC and term.unit and not term.is_logged:
            units.append(f"{of_target} per {term.unit}")
        else:
            units.append(f"{of_target} per unit of {symbol}")
    return units
