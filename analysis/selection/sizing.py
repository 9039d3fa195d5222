"""Choose the size of the small model and the cap on VIF, by cross-validation within the rows that select."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.subsets import take_rows
from softmode.analysis.linear.triangle import triangle
from softmode.analysis.messages import Unavailable
from softmode.analysis.resampling.draws import assign_units
from softmode.analysis.selection.imbalance import N_ROWS_IN_REPEATS
from softmode.analysis.selection.methods import path
from softmode.analysis.selection.problem import Problem, Subset
from softmode.analysis.selection.split import ScoringRows, Split, random_rows
from softmode.analysis.settings import Method
from softmode.analysis.work import checkpoint, quietly, stream

N_FOLDS = 5
_MANY_FOLDS = 10  # for few rows, where a fifth of them would be missed
_FEW_ROWS = 100
_MAX_CELLS = 2_000_000  # larger tables are cross-validated on a sample of their rows
_MIN_SAMPLE = 2_000  # rows
_NARROW_BEAM = 2  # the search is repeated in each fold, so it keeps fewer subsets there
# A size predicts about as well as the best if its squared error is at most this share larger (1% of the RMSE),
CLOSE_SHARE = 0.02
# or if it is within one standard error of the best, and loses no more R² than this.
CLOSE_R2 = 0.02
MUCH_R2 = 0.05  # the default cap gives way where it costs more R² than this
LOOSER_CAPS = (1e2, 1e3, 1e4, 1e5, 1e6)
_ROUNDING = 1e-12  # of R²; with no noise, all sizes from the true one on are equally good


@dataclass(frozen=True, eq=False)
class SizeCurve:
    """Each fold selects anew, so the scores allow for the luck of selecting."""

    sizes: Array
    errors: Array  # (n_folds, n_sizes): each fold's squared error, as a share of the target's sum of squares

    @property
    def r2(self) -> Array:
        return 1 - self.errors.sum(axis=0)

    @property
    def is_close(self) -> Array:
        """Whether each size predicts about as well as the best."""
        best = self.errors[:, [np.argmax(self.r2)]]
        excess = self.errors - best
        standard_errors = excess.std(axis=0, ddof=1) * np.sqrt(len(excess))
        allowed = np.maximum(CLOSE_SHARE * best.sum(), np.minimum(standard_errors, CLOSE_R2))
        return excess.sum(axis=0) <= allowed + _ROUNDING

    @property
    def smallest_good_size(self) -> int:
        return int(self.sizes[np.argmax(self.is_close)])

    def to_frame(self) -> pd.DataFrame:
        columns = {"cross_validated_r2": self.r2, "about_as_good_as_best": self.is_close}
        return pd.DataFrame(columns, pd.Index(self.sizes, name="size"))


class Settled(NamedTuple):
    problem: Problem  # with its size and its cap fixed
    curve: SizeCurve | None  # if the data chose the size


def settle(split: Split, problem: Problem, method: Method) -> Settled:
    with quietly():
        problem = with_settled_cap(split, problem, method)
    if not problem.size_is_open:
        return Settled(problem, None)
    curve = size_curve(split, problem, method)
    return Settled(replace(problem, size=curve.smallest_good_size), curve)


def size_curve(split: Split, problem: Problem, method: Method) -> SizeCurve:
    """The cross-validated R² of the method's subsets, up to the problem's size."""
    sizes = np.arange(max(1, len(problem.forced)), problem.size + 1)
    errors = []
    sums_of_squares = 0.0
    longest = int(sizes[0])
    for fitted, scored in _folds(split):
        scoring = ScoringRows.of(scored, fitted)
        own = replace(
            problem,
            factor=triangle(fitted),
            beam_width=_NARROW_BEAM,
            sample=partial(random_rows, fitted, split.seed, N_ROWS_IN_REPEATS),
        )
        # Where the method has no subset of a size, the next smaller one stands for it.
        squares = np.full(len(sizes), scoring.mean_square(np.zeros(fitted.n_features)))
        for subset in _path_or_nothing(own, method):
            squares[sizes >= len(subset)] = scoring.mean_square(own.fit(subset).weights)
            longest = max(longest, len(subset))
        weight = _total_weight(split.training, scored) * (fitted.scale[-1] / split.training.scale[-1]) ** 2
        errors.append(squares * weight)
        sums_of_squares += _total_weight(split.training, scored)
    if len(errors) < 2:
        raise Unavailable("The rows that select are too few to choose the number of features from.")
    reached = sizes <= longest
    return SizeCurve(sizes[reached], np.array(errors)[:, reached] / sums_of_squares)


def with_settled_cap(split: Split, problem: Problem, method: Method) -> Problem:
    """The search's default cap gives way, by powers of ten, where it would cost much of the R²."""
    if not problem.cap_gives_way or method is not Method.SEARCH:
        return problem
    loosest = replace(problem, max_vif=LOOSER_CAPS[-1])
    # On the rows that select, the cap costs more than on others. So this cheap test misses little.
    if _fitted_r2(loosest) - _fitted_r2(problem) <= MUCH_R2:
        return problem

    def validated_r2(capped: Problem) -> float:
        return float(size_curve(split, capped, method).r2.max())

    best = validated_r2(loosest)
    if best - validated_r2(problem) <= MUCH_R2:
        return problem
    for cap in LOOSER_CAPS[:-1]:
        looser = replace(problem, max_vif=cap)
        if best - validated_r2(looser) <= CLOSE_R2:
            return looser
    return loosest


def _fitted_r2(problem: Problem) -> float:
    with quietly():
        return problem.fit(path(replace(problem, beam_width=_NARROW_BEAM), Method.SEARCH)[-1]).r2


def _path_or_nothing(problem: Problem, method: Method) -> list[Subset]:
    try:
        with quietly():
            return path(problem, method)
    except Unavailable:
        return []


def _folds(split: Split) -> Iterator[tuple[Dataset, Dataset]]:
    """The rows that fit and the rows that score, in whole units, for each fold in which the target varies."""
    training = split.training
    rng = stream(split.seed, "size")
    n_folds = _MANY_FOLDS if training.n_rows < _FEW_ROWS else N_FOLDS
    fold = assign_units(split.training_plan, n_folds, rng)
    most_rows = max(_MIN_SAMPLE, _MAX_CELLS // training.n_features)
    is_used = rng.permutation(training.n_rows) < most_rows
    for each in range(n_folds):
        checkpoint(each / n_folds)
        scored = np.flatnonzero(is_used & (fold == each))
        others = np.flatnonzero(is_used & (fold != each))
        if len(scored) and len(others):
            with quietly():
                fitted = take_rows(training, others)
            if fitted.scale[-1]:
                yield fitted, take_rows(training, scored)


def _total_weight(whole: Dataset, part: Dataset) -> float:
    if whole.row_weights is None:
        return part.n_rows
    return float(whole.row_weights[np.isin(whole.rows, part.rows)].sum())
