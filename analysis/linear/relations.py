"""Exact dependencies and soft modes, spelled out as relations among the features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from softmode.analysis.arrays import Array, ratio
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.linear.arguments import as_index, require_type, takes_dataset
from softmode.analysis.linear.spectrum import Spectrum, spectrum
from softmode.analysis.messages import InputError, Notice, count, listing, number
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.settings import Settings

_SHOWN_SHARE = 0.98  # of a mode's squared length; the features beyond it are too slight to name
_SOFT_EIGENVALUE = 0.1  # a mode this soft has an SD under a third of a feature's, which "≈ 0" describes
_MOST_RELATIONS = 6  # with _MOST_TERMS, what a notice can hold and still be read
_MOST_TERMS = 8

# A null mode has length 1 and can carry errors of 10⁻⁷, the most that `spectrum` takes for rounding noise.
_ZERO_COEFFICIENT = 1e-7
_LEAST_PIVOT = 10 * _ZERO_COEFFICIENT
_PERFECT_CORRELATION = 1 - 1e-12  # 1, up to rounding


@dataclass(frozen=True, eq=False)
class Belsley:
    columns: tuple[str, ...]
    condition_indices: Array  # (modes,), rising
    proportions: Array  # (modes, columns): each mode's share in the variance of each weight


def _sum_text(coefficients: Sequence[float], names: Sequence[str], digits: int) -> str:
    """Such as "3 − a + 0.5 b". The name of a constant is empty."""
    text = ""
    for coefficient, name in zip(coefficients, names, strict=True):
        size = number(abs(coefficient), digits)
        if not name:
            term = size
        elif size == "1":
            term = name
        elif name[0].isdigit():  # or "0.4 900 nm" would read as one number
            term = f"{size} × {name}"
        else:
            term = f"{size} {name}"
        if text:
            text += f" − {term}" if coefficient < 0 else f" + {term}"
        else:
            text = f"−{term}" if coefficient < 0 else term
    return text


def near_relation(modes: Spectrum, k: int, most: int = 4) -> str:
    """Mode k in at most `most` standardised features, such as "0.71 a − 0.7 b ≈ 0".

    Only a soft mode is near 0. Of any other, the SD is given.
    """
    require_type(modes, Spectrum, "spectrum(data)")
    k = as_index(k, modes.modes.shape[1], "mode")
    if not isinstance(most, int | np.integer) or most < 1:
        raise InputError(f"The most features to show must be a whole number of at least 1, not {most!r}.")
    loads = modes.modes[:, k]
    largest_first = np.argsort(-np.abs(loads), kind="stable")
    n_needed = int(np.searchsorted(np.cumsum(loads[largest_first] ** 2), _SHOWN_SHARE)) + 1
    shown = largest_first[: min(max(n_needed, 2), most)]  # a relation has two sides at least
    text = _sum_text(loads[shown].tolist(), [modes.labels[j] for j in shown], digits=2)
    if n_needed > most:
        text += " + …"

    eigenvalue = modes.eigenvalues[k]
    if eigenvalue == 0:
        return f"{text} = 0"
    if eigenvalue < _SOFT_EIGENVALUE:
        return f"{text} ≈ 0"
    return f"{text} has SD {number(np.sqrt(eigenvalue), 2)}"


def exact_relations(data: Dataset) -> list[str]:
    """The exact dependencies in the data's own units, such as "c = a + b"."""
    modes = spectrum(data)
    members = np.flatnonzero(~modes.identified)
    relations, solved_for = _solve_for_last(modes.modes[members, modes.rank :].T)
    texts = []
    for i in reversed(range(len(relations))):  # which is the order of the features
        is_other = np.abs(relations[i]) > _ZERO_COEFFICIENT
        is_other[solved_for[i]] = False
        texts.append(_equation(data, int(members[solved_for[i]]), members[is_other], -relations[i, is_other]))
        if len(texts) == _MOST_RELATIONS:
            break
    return texts


def _solve_for_last(null_modes: Array) -> tuple[Array, list[int]]:
    """Gauss–Jordan elimination from the last column back, since a derived column tends to follow its sources.

    Returns the relations, and the column that each is solved for: it has a 1 there, and the others a 0.
    """
    relations = null_modes.copy()
    solved_for = []
    for i in range(len(relations)):
        remaining = np.abs(relations[i:])
        column = int(np.flatnonzero(remaining.max(axis=0) > _LEAST_PIVOT)[-1])
        best = i + int(remaining[:, column].argmax())
        relations[[i, best]] = relations[[best, i]]
        pivot_row = relations[i] / relations[i, column]
        relations -= np.outer(relations[:, column], pivot_row)
        relations[i] = pivot_row
        solved_for.append(column)
    return relations, solved_for


def _equation(data: Dataset, feature: int, others: Array, standardised_slopes: Array) -> str:
    slopes = standardised_slopes * data.scale[feature] / data.scale[others]
    constant = data.mean[feature] - slopes @ data.mean[others]
    coefficients = slopes[:_MOST_TERMS].tolist()
    labels = spectrum(data).labels
    names = [labels[j] for j in others[:_MOST_TERMS]]
    if abs(constant) > _ZERO_COEFFICIENT * (abs(data.mean[feature]) + data.scale[feature]):
        coefficients.insert(0, constant)
        names.insert(0, "")
    text = f"{labels[feature]} = {_sum_text(coefficients, names, digits=4)}"
    if len(others) > _MOST_TERMS:
        text += " + …"
    return text


def dependency_notices(data: Dataset) -> list[Notice]:
    modes = spectrum(data)
    notices = []
    n_exact = data.n_features - modes.rank
    if modes.needs_ridge:
        fate = "is not determined" if modes.is_wide else "fits any target exactly"
        text = f"With {count(data.n_rows, 'row')} and {count(data.n_features, 'feature')}, OLS {fate}; ridge works."
        notices.append(Notice(NoticeKind.UNDERDETERMINED, text))
    elif n_exact > 0:
        relations = exact_relations(data)
        if n_exact > len(relations):
            relations.append("…")
        how_many = count(n_exact, "exact dependency", "exact dependencies")
        notices.append(
            Notice(NoticeKind.DEPENDENCY, f"{how_many}: {'; '.join(relations)}. Members have no OLS weight.")
        )

    is_copy = np.abs(modes.target_correlation) > _PERFECT_CORRELATION
    if is_copy.any():
        copies = [data.features[j] for j in np.flatnonzero(is_copy)]
        rest = tuple(name for name in data.term_names if name not in copies)
        text = (
            f"{listing(map(data.label, copies))} may be a copy of the target: the correlation is exactly ±1."
        )
        remedy = "Leave out" if rest else ""
        notices.append(Notice(NoticeKind.TARGET_COPY, text, remedy, {Settings.features: rest}))
    return notices


@takes_dataset
def belsley(data: Dataset, *, centred: bool = True) -> Belsley:
    """Condition indices √(λmax/λ), and the share u²/λ of each mode in the variance of each weight.

    Uncentred, the intercept is a column too, and the raw columns are scaled to length 1.
    """
    modes = spectrum(data)
    if centred:
        columns = data.features
        eigenvalues = modes.positive
        vectors = modes.basis
    else:
        columns = ("(Intercept)", *data.features)
        # A factor of the raw [1 X]: a row of the means, above the factor of the centred X.
        means = np.append(1, ratio(data.mean, data.scale)[:-1])
        centred_factor = np.pad(modes.factor[:-1, :-1], ((0, 0), (1, 0)))
        factor = np.vstack([means, centred_factor])
        _, singular_values, right = np.linalg.svd(
            factor / np.linalg.norm(factor, axis=0), full_matrices=False
        )
        eigenvalues = singular_values**2
        vectors = right.T
    variances = np.square(vectors) / eigenvalues
    proportions = variances / variances.sum(axis=1, keepdims=True)
    return Belsley(columns, np.sqrt(eigenvalues[0] / eigenvalues), proportions.T)


def vif_parts(modes: Spectrum, feature: int, alpha: float) -> Array:
    """Each mode's part in a feature's VIF, u_f²·λ/(λ + α)²."""
    return modes.basis[feature] ** 2 * modes.positive / (modes.positive + alpha) ** 2


class Slide(NamedTuple):
    weights: Array  # (n_steps, d)
    r2: Array  # (n_steps,)


def slide(modes: Spectrum, alpha: float, k: int, steps: Array) -> Slide:
    """The weights w(α) + t·u_k for each step t, and their R². Along a soft mode, R² hardly changes."""
    at_alpha = modes.amplitudes(alpha)
    weights = modes.basis @ at_alpha + steps[:, None] * modes.modes[:, k]
    amplitudes = np.tile(at_alpha, (len(steps), 1))
    if k < modes.rank:  # a null mode changes no fitted value
        amplitudes[:, k] += steps
    misfit = np.sqrt(modes.positive) * amplitudes - modes.target_parts
    return Slide(weights, modes.r2 - np.square(misfit).sum(axis=1))
