"""The score of the model that predicts, from rows that did not choose its alpha.

The best of many cross-validated scores flatters: with more features than rows, even pure noise often
reaches R² 0.05 at some alpha. So each fold is scored at the alpha that the other rows choose.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from softmode.analysis import libraries
from softmode.analysis.arrays import Array, row_blocks
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.limits import MIN_ROWS
from softmode.analysis.linear.ridge import alpha_grid
from softmode.analysis.resampling.draws import rows_by_unit
from softmode.analysis.resampling.moments import total_weight
from softmode.analysis.resampling.plan import Plan
from softmode.analysis.resampling.validation import Validation, find_plateau
from softmode.analysis.resampling.wide_moments import moments_of
from softmode.analysis.work import checkpoint, parallel, serial_blas

# Five parts need ten more fits, half of the cross-validation's own. Ten parts need 45, and score no better.
N_PARTS = 5
# The choice of alpha flatters R² by about 1/units. From here on that is not worth another pass over the rows.
MANY_UNITS = 2000
# A model with a lower held-out R² is of no practical use, however many rows prove it.
USEFUL_R2 = 0.05
# In simulations, pure noise exceeds −ln(1 − R²) = LUCK / units in at most 2% of data sets.
LUCK = 6.0
# The one-sided level at which the folds, taken as a sample, show a gain over predicting the mean.
GAIN_LEVEL = 0.005


@dataclass(frozen=True)
class Score:
    """How well the model at `alpha` predicts rows that it has not seen."""

    alpha: float
    is_best: bool  # False for an alpha that the user has set
    r2: float
    rmse: float  # in the target's units, or those of its logarithm
    bias: float  # the mean of predicted − measured
    predicts: bool  # whether R² is of use, and more than luck
    fold_alphas: tuple[int, ...]  # for each fold, the index of the alpha at which it was scored


@dataclass(frozen=True, eq=False)
class NestedValidation:
    """What it takes to score any alpha of the validation at once.

    The sums are over each fold's scored rows, weighted, on the standardised target.
    """

    validation: Validation
    best_alpha: float
    fold_choices: Array  # (n_folds,): the index of the alpha that the other rows choose
    fold_errors: Array  # (n_folds, n_alphas): the sum of squared errors
    fold_biases: Array  # (n_folds, n_alphas): the sum of predicted − measured
    fold_baselines: Array  # (n_folds,): the sum of squared errors of the other folds' mean
    is_scored: Array  # for each row
    n_units: int  # that are scored
    total_weight: float
    target_variance: float
    target_scale: float

    def score(self, alpha: float | None = None) -> Score:
        """At the best alpha, or at one of the validation's alphas that the user has set."""
        folds = np.arange(len(self.fold_choices))
        choices = self.fold_choices
        if alpha is not None:
            choices = np.full(len(folds), np.searchsorted(self.validation.alphas, alpha))
        errors = self.fold_errors[folds, choices]
        mean_square = float(errors.sum()) / self.total_weight
        r2 = 1 - mean_square / self.target_variance
        return Score(
            alpha=self.best_alpha if alpha is None else alpha,
            is_best=alpha is None,
            r2=r2,
            rmse=float(np.sqrt(mean_square)) * self.target_scale,
            bias=float(self.fold_biases[folds, choices].sum()) / self.total_weight * self.target_scale,
            predicts=r2 >= USEFUL_R2 and self._is_more_than_luck(r2, errors),
            fold_alphas=tuple(choices.tolist()),
        )

    def _is_more_than_luck(self, r2: float, errors: Array) -> bool:
        if r2 >= 1 - np.exp(-LUCK / self.n_units):
            return True
        # A few large clusters can prove a modest R², if the model gains in each of them.
        gains = (self.fold_baselines - errors)[self.fold_baselines > 0]
        if len(gains) < N_PARTS:
            return False
        standard_error = gains.std(ddof=1) / np.sqrt(len(gains))
        return bool(gains.mean() > libraries.special.stdtrit(len(gains) - 1, 1 - GAIN_LEVEL) * standard_error)


@serial_blas()
def nest(
    data: Dataset, validation: Validation, plan: Plan, held_back: Array | None = None
) -> NestedValidation:
    """Let the other rows choose each fold's alpha.

    Where the features were selected, `held_back` gives the table's rows that took no part in that. Only they
    are scored, since the others flatter the selection.
    """
    is_scored = _scored_rows(data, held_back)
    weights = np.ones(data.n_rows) if data.row_weights is None else data.row_weights
    scored_weights = np.where(is_scored, weights, 0)
    fold = validation.fold
    target = data.values[:, -1]

    sums = _fold_sums(data, fold, scored_weights)
    predicted_sums = np.einsum("kad,kd->ka", validation.slopes, sums[:, :-1])
    predicted_sums += validation.intercepts * np.bincount(fold, scored_weights)[:, None]
    # The target's overall mean is 0, so the other folds' sum is minus this fold's.
    other_means = -np.bincount(fold, weights * target) / (weights.sum() - np.bincount(fold, weights))
    deviations = target - np.average(target, weights=scored_weights)
    return NestedValidation(
        validation=validation,
        best_alpha=find_plateau(data, validation).best_alpha,
        fold_choices=_choices_of_the_others(data, validation, plan),
        fold_errors=validation.fold_errors
        if is_scored.all()
        else _errors_of(data, validation, scored_weights),
        fold_biases=predicted_sums - sums[:, -1:],
        fold_baselines=np.bincount(fold, scored_weights * (target - other_means[fold]) ** 2),
        is_scored=is_scored,
        n_units=int(np.count_nonzero(np.bincount(plan.unit[is_scored]))),
        total_weight=float(scored_weights.sum()),
        target_variance=float(np.average(deviations**2, weights=scored_weights)),
        target_scale=float(data.scale[-1]),
    )


def _scored_rows(data: Dataset, held_back: Array | None) -> Array:
    """Those that were held back, if they are enough to give an R²; else all."""
    if held_back is not None:
        is_held_back = np.isin(data.rows, held_back)
        if is_held_back.sum() >= MIN_ROWS and np.ptp(data.values[is_held_back, -1]) > 0:
            return is_held_back
    return np.ones(data.n_rows, bool)


def _choices_of_the_others(data: Dataset, validation: Validation, plan: Plan) -> Array:
    """For each fold, the index of an alpha. Only the standard grid counts, as for the best alpha."""
    standard = np.flatnonzero(np.isin(validation.alphas, alpha_grid(data)))
    n_folds = len(validation.fold_errors)
    if plan.n_units >= MANY_UNITS or n_folds < N_PARTS:
        own_errors = validation.fold_errors[:, standard]
        errors_of_others = own_errors.sum(axis=0) - own_errors
    else:
        part_of_fold = np.arange(n_folds) % N_PARTS
        inner_errors = _inner_errors(data, part_of_fold[validation.fold], validation.alphas[standard])
        errors_of_others = inner_errors[part_of_fold]
    return standard[errors_of_others.argmin(axis=1)]


def _errors_of(data: Dataset, validation: Validation, weights: Array) -> Array:
    """(n_folds, n_alphas): each fold's sum of squared errors, under these row weights."""
    errors = np.zeros(validation.intercepts.shape)
    for fold, members in enumerate(rows_by_unit(validation.fold)):
        checkpoint()
        for part in row_blocks(len(members), len(validation.alphas)):
            values = data.values[members[part]]
            predicted = values[:, :-1] @ validation.slopes[fold].T + validation.intercepts[fold]
            errors[fold] += weights[members[part]] @ np.square(predicted - values[:, -1:])
    return errors


def _inner_errors(data: Dataset, part_of_row: Array, alphas: Array) -> Array:
    """(N_PARTS, n_alphas): for each part, the squared errors of a cross-validation among the other parts."""
    moments = moments_of(data)
    members = rows_by_unit(part_of_row)
    grams = np.array(list(parallel(moments.gram, members)))
    total = grams.sum(axis=0)

    def without(pair: tuple[int, int]) -> Array:
        """One fit serves both parts that it leaves out: each is an inner fold of the other."""
        first, second = pair
        fits = moments.fit((total - grams[first] - grams[second])[None], alphas)
        errors = np.zeros((N_PARTS, len(alphas)))
        for outer, inner in ((first, second), (second, first)):
            held_out = grams[inner][None]
            errors[outer] = moments.score(fits, held_out).squared_error[0] * total_weight(held_out)[0]
        return errors

    return np.sum(list(parallel(without, list(combinations(range(N_PARTS), 2)))), axis=0)


def _fold_sums(data: Dataset, fold: Array, weights: Array) -> Array:
    """(n_folds, d + 1): each fold's weighted sum of [X y]."""
    folds = np.arange(fold.max() + 1)[:, None]

    def of_block(rows: slice) -> Array:
        return ((fold[rows] == folds) * weights[rows]) @ data.values[rows]

    return np.sum(list(parallel(of_block, row_blocks(*data.values.shape))), axis=0)


def held_out_residuals(data: Dataset, validation: Validation, score: Score) -> Array:
    """Each row's measured − predicted, standardised, from the fit and the alpha that did not see it."""
    folds = np.arange(len(score.fold_alphas))
    slopes = validation.slopes[folds, score.fold_alphas]
    intercepts = validation.intercepts[folds, score.fold_alphas]

    def of_block(rows: slice) -> Array:
        fold = validation.fold[rows]
        predicted = np.einsum("ij,ij->i", data.values[rows, :-1], slopes[fold]) + intercepts[fold]
        return data.values[rows, -1] - predicted

    return np.concatenate(list(parallel(of_block, row_blocks(*data.values.shape))))
