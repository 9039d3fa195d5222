"""Rows that do not follow the fit of the others.

Several such rows hide each other from any test that leaves out one at a time. So the search starts from the
most ordinary rows, and takes in every row that their fit predicts (as in BACON).
"""

from dataclasses import dataclass

import numpy as np

from softmode.analysis import libraries
from softmode.analysis.arrays import EPS, Array
from softmode.analysis.checks import remedies
from softmode.analysis.checks.codes import MAX_VALUES
from softmode.analysis.checks.context import Context
from softmode.analysis.checks.evidence import axis_label, column_name, named_rows, row_numbers, scatter
from softmode.analysis.checks.findings import CheckKind, Evidence, Finding, Outcome, Remedy
from softmode.analysis.checks.wild_rows import refits_without
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.messages import number

START_SHARE = 0.7  # of the rows; the rest may be odd without hiding each other
SMALL_TABLE = 200  # rows
FAR_OUT = 3  # robust SDs
MAX_ODD_SHARE = 0.25  # with more odd rows, it is the model that is wrong
N_ROUNDS = 3
JOINING_LEVEL = 0.002  # for each row: about 3.1 SDs
ODD_LEVEL = 0.05  # the chance that a clean table has any odd row (Bonferroni)
PLAIN_LEVEL = 0.002  # the same for a row that is odd beyond doubt
MIN_TARGET_VALUES = 6  # in a count or a score with fewer, every rare value would be odd
MATERIAL_SHIFT = 3  # SEs by which a weight must move without the odd rows, for them to be worth a look
MATERIAL_CHANGE = 0.05  # and by this much in standard units, since on many rows an SE is tiny
MATERIAL_NOISE = 0.75  # or else the noise must shrink to this share
FEW_ROWS = 5  # so few can be looked up one by one
MANY_ROWS = 100  # so many are no slips
APART = 1.5  # more stand apart if hardly any ordinary row's error comes within this factor of theirs
NEAR_SHARE = 0.5  # "hardly any", as a share of the odd rows
LOGARITHM_NOISE = 2  # times the ordinary rows' noise that a fit of all rows in logarithms may have
WORTH_MORE = 0.95  # of the noise that the features' logarithms must leave, beside the target's alone
CLEARLY_ORDINARY = 2  # abs(t); a row with less is far from any limit, and Student's t is slow
JITTER = 1e-9  # keeps the Gram matrix invertible where a rare level is not among the rows


@dataclass(frozen=True, eq=False)
class _Fit:
    """OLS on some of the rows, as a correction to the fit of all."""

    inside: Array
    correction: Array  # in the basis of `Context.basis`
    inverse_gram: Array
    errors: Array  # for every row
    noise: float
    statistics: Array  # abs(t) of each row's error, by the fit without it
    p_values: Array  # of those, times N


def check(context: Context) -> Outcome | None:
    _, spreads = context.robust_scales
    if context.spare_rows < 2 or context.n_distinct[-1] < MIN_TARGET_VALUES or not spreads[-1]:
        return None
    all_clear = "The fit does not hang on a few odd rows."
    if context.hides_rows:
        all_clear = "Apart from the rows named already, none is odd."
    fit = _search(context)
    odd = np.flatnonzero(~fit.inside)
    if not 0 < len(odd) <= MAX_ODD_SHARE * context.data.n_rows:
        return Outcome(CheckKind.INFLUENTIAL_ROWS, all_clear, _lone_values(context))
    finding = _finding(context, fit, odd)
    refits = refits_without(context, CheckKind.INFLUENTIAL_ROWS, finding.rows)
    return Outcome(CheckKind.INFLUENTIAL_ROWS, all_clear, (finding,), refits)


def _lone_values(context: Context) -> tuple[Finding, ...]:
    """A numeric feature that is the same in all rows but one, so that this row alone sets its weight."""
    data = context.data
    for feature in np.flatnonzero(data.is_numeric & (context.n_distinct[:-1] == 2)).tolist():
        differs = context.columns[feature] != context.quantiles(feature, [0.5])
        if differs.sum() == 1 and data.n_rows == context.whole.n_rows:
            numbers = row_numbers(data, np.flatnonzero(differs))
            name = data.features[feature]
            text = f"{data.label(name)} is the same in all rows but {named_rows(numbers)}, which alone sets its weight."
            remedy = Remedy(advice=f"measure more rows at other values of {data.label(name)}.")
            x_label = axis_label(data, feature)
            evidence = scatter(
                data, x_label, data.raw(feature), axis_label(data, -1), data.raw(-1), flagged=differs
            )
            return (Finding(CheckKind.INFLUENTIAL_ROWS, text, evidence, (name,), numbers, remedy),)
    return ()


def _search(context: Context) -> _Fit:
    """From the rows nearest to the medians. On a small table those may span too little to predict far rows
    at all, so the rows that are merely not far out get a try too."""
    n_rows = context.data.n_rows
    n_outside = min(int((1 - START_SHARE) * n_rows), context.spare_rows // 3)
    medians, spreads = context.robust_scales
    distances = np.zeros(n_rows)
    is_near = np.ones(n_rows, bool)
    for column in np.flatnonzero(spreads):
        squares = np.square((context.columns[column] - medians[column]) / spreads[column])
        distances += squares
        is_near &= squares <= FAR_OUT**2
    distances = distances.round(
        9
    )  # so that rows at the same distance stay together in whatever order they come
    fits = [_grown(context, distances <= np.sort(distances)[n_rows - n_outside - 1], N_ROUNDS)]
    if n_rows <= SMALL_TABLE and 0 < (~is_near).sum() <= n_outside:
        fits.append(_grown(context, is_near, 0))
    return min(fits, key=lambda fit: fit.inside.sum())


def _grown(context: Context, start: Array, n_rounds: int) -> _Fit:
    """In the rounds, rows join by a stricter rule than judges them at last, or one odd row lets the next in."""
    fit = _fit(context, start)
    joining_level = max(ODD_LEVEL, JOINING_LEVEL * context.data.n_rows)
    for level in (*[joining_level] * n_rounds, ODD_LEVEL):
        fitting = fit.p_values >= level
        if (fitting != fit.inside).any() and (~fitting).sum() < context.spare_rows:
            fit = _fit(context, fitting)
    return fit


def _fit(context: Context, inside: Array) -> _Fit:
    basis = context.basis
    n_rows, n_parameters = basis.shape
    outside = basis[~inside]
    inverse_gram = _inverse_gram_without(outside)
    # The residuals of all rows are orthogonal to the basis, so those inside pull against those outside.
    correction = -inverse_gram @ (outside.T @ context.errors[~inside])
    errors = context.errors - basis @ correction
    freedom = int(inside.sum()) - n_parameters
    total = errors[inside] @ errors[inside]
    # Leverages are the cost, and on a large table a row with a small error is not odd whatever its own is.
    matters = (np.square(errors) > 2 * total / freedom) | (n_rows <= SMALL_TABLE)
    leverages = np.zeros(n_rows)
    leverages[matters] = np.einsum("ij,ij->i", basis[matters] @ inverse_gram, basis[matters])

    squares = np.square(errors) / np.where(inside, np.maximum(1 - leverages, np.sqrt(JITTER)), 1 + leverages)
    own_freedom = np.where(inside, freedom - 1, freedom)
    others = np.maximum(np.where(inside, total - squares, total), EPS * (context.errors @ context.errors))
    statistics = np.sqrt(squares * own_freedom / others)
    p_values = np.full(n_rows, float(n_rows))
    large = statistics > CLEARLY_ORDINARY
    p_values[large] = 2 * n_rows * libraries.special.stdtr(own_freedom[large], -statistics[large])
    return _Fit(
        inside, correction, inverse_gram, errors, float(np.sqrt(total / freedom)), statistics, p_values
    )


def _inverse_gram_without(outside: Array) -> Array:
    """(I − OᵀO)⁻¹ for these rows O of the orthonormal basis. With few rows, it is I + Oᵀ(I − OOᵀ)⁻¹O."""
    n_outside, n_parameters = outside.shape
    if n_outside >= n_parameters:
        return np.linalg.inv((1 + JITTER) * np.eye(n_parameters) - outside.T @ outside)
    among_rows = (1 + JITTER) * np.eye(n_outside) - outside @ outside.T
    return (np.eye(n_parameters) + outside.T @ np.linalg.solve(among_rows, outside)) / (1 + JITTER)


def _finding(context: Context, fit: _Fit, odd: Array) -> Finding:
    """Rows that stand apart may be mistakes. Rows that only end a long tail of errors are not to be left out."""
    data = context.data
    numbers = row_numbers(data, odd)
    effects = _effects(context, fit)
    is_tail = len(odd) > MANY_ROWS or (len(odd) > FEW_ROWS and not _stand_apart(fit))
    verb, pronoun = ("does", "it") if len(odd) == 1 else ("do", "them")
    text = f"{named_rows(numbers).capitalize()} {verb} not follow the fit of the others."
    if is_tail:
        text = f"The errors have a long tail: {len(odd) / data.n_rows:.1%} of the rows lie far from the others' fit."
    if effects:
        text += f" Without {pronoun}, {' and '.join(effects)}."
    is_slight = not effects or fit.p_values[odd].min() > PLAIN_LEVEL
    most_noise = np.inf if is_tail else LOGARITHM_NOISE * fit.noise
    remedy = None if is_slight else _logarithms(context, most_noise)
    if remedy is not None:
        text += " In logarithms, the rows fit better together."
    elif is_tail:
        remedy = Remedy(advice="look for what sets the rows with the largest errors apart.")
    else:
        remedy = remedies.leave_out_rows(data, numbers)
    evidence = _evidence(context, fit, odd)
    return Finding(CheckKind.INFLUENTIAL_ROWS, text, evidence, (), numbers, remedy, is_slight=is_slight)


def _stand_apart(fit: _Fit) -> bool:
    """In a long tail, as many rows lie just inside the limit as just outside it."""
    limit = fit.statistics[~fit.inside].min()
    n_near = (fit.statistics[fit.inside] > limit / APART).sum()
    return bool(n_near <= NEAR_SHARE * (~fit.inside).sum())


def _noise(context: Context) -> float:
    return float(np.sqrt(context.errors @ context.errors / spectrum(context.data).spare_rows))


def _effects(context: Context, fit: _Fit) -> list[str]:
    """What changes materially without the odd rows, in words."""
    data = context.data
    modes = spectrum(data)
    to_weights = modes.whitener / np.sqrt(data.n_rows)
    shifts = to_weights @ fit.correction[:-1]
    errors = fit.noise * np.sqrt(((to_weights @ fit.inverse_gram[:-1, :-1]) * to_weights).sum(axis=1))
    is_material = modes.identified & (np.abs(shifts) >= MATERIAL_CHANGE)
    moved = np.where(is_material, np.abs(shifts) / np.maximum(errors, EPS), 0)
    feature = int(np.argmax(moved))

    effects = []
    if moved[feature] > MATERIAL_SHIFT:
        before = modes.weights()[feature]
        change = f"from {number(before, 2)} to {number(before + shifts[feature], 2)}"
        effects.append(f"the weight of {data.label(data.features[feature])} goes {change}")
    if fit.noise < MATERIAL_NOISE * _noise(context):
        change = (
            f"from {number(_noise(context) * data.scale[-1], 2)} to {number(fit.noise * data.scale[-1], 2)}"
        )
        effects.append(f"the typical error falls {change}")
    return effects


def _logarithms(context: Context, most_noise: float) -> Remedy | None:
    """Of a skewed target and the skewed features, if all rows then fit clearly better, and with at most this noise."""
    data = context.data
    columns = [
        *np.flatnonzero(data.is_numeric & (context.n_distinct[:-1] > MAX_VALUES)).tolist(),
        data.n_features,
    ]
    skewed = [j for j in columns if context.is_skewed(j) and remedies.can_take_logarithm(data, j)]
    if data.n_features not in skewed:
        return None
    of_target = _noise_in_logarithms(context, skewed[-1:])
    of_all = _noise_in_logarithms(context, skewed)
    chosen, noise = (skewed, of_all) if of_all < WORTH_MORE * of_target else (skewed[-1:], of_target)
    if noise > min(MATERIAL_NOISE * _noise(context), most_noise):
        return None
    return remedies.take_logarithm(data, [column_name(data, j) for j in (chosen[-1], *chosen[:-1])])


def _noise_in_logarithms(context: Context, columns: list[int]) -> float:
    data = context.data
    values = np.column_stack([np.ones(data.n_rows), data.values[:]])
    for column in columns:
        values[:, column + 1] = context.logarithm(column)
    values *= context.roots[:, None]
    gram = values.T @ values
    explained = gram[-1, :-1] @ np.linalg.lstsq(gram[:-1, :-1], gram[:-1, -1])[0]
    return float(np.sqrt(max(gram[-1, -1] - explained, 0) / spectrum(data).spare_rows))


def _evidence(context: Context, fit: _Fit, odd: Array) -> Evidence:
    data = context.data
    measured = data.raw(-1)
    fitted = measured - fit.errors / context.roots * data.scale[-1]
    ends = np.array([fitted.min(), fitted.max()])
    label = axis_label(data, -1)
    x_label = f"{label}, as the other rows predict it"
    return scatter(data, x_label, fitted, label, measured, flagged=odd, line=(ends, ends))
