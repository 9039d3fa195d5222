"""The bootstrap of the weights and of the prediction, for all alphas at once."""

from dataclasses import dataclass, fields
from enum import StrEnum

import numpy as np
import pandas as pd

from softmode.analysis.arrays import Array, mean_of_known, percentiles, ratio
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.linear.arguments import Alphas, as_alphas, takes_dataset
from softmode.analysis.linear.ridge import ols_vif, ridge_path
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.linear.uncertainty import noise_variance
from softmode.analysis.messages import Notice, listing
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.resampling.draws import Draws
from softmode.analysis.resampling.moments import Fits, Scores
from softmode.analysis.resampling.plan import Plan, PlanKind, make_plan
from softmode.analysis.resampling.refits import Refits, refit_tasks
from softmode.analysis.settings import Resample, Settings
from softmode.analysis.work import Seed, fixed_seed, parallel, serial_blas


class ErrorBar(StrEnum):
    """What a weight's centre and its error bar are."""

    SD = "sd"
    RANGE = "range"
    FORMULA = "formula"

    @property
    def description(self) -> str:
        return _DESCRIPTIONS[self]


_DESCRIPTIONS = {
    ErrorBar.SD: "bootstrap mean ± SD",
    ErrorBar.RANGE: "bootstrap median ± half the 16–84% range",
    ErrorBar.FORMULA: "fit ± SD by formula",
}
SCORES = ("train_r", "train_r2", "test_r", "test_r2")

_ONE_SD_BAND = [15.87, 50, 84.13]  # the percentiles of a normal distribution at −1, 0 and +1 SD
_MOSTLY_SINGULAR = 0.5  # beyond this share of resamples, the others are no fair sample
_DISTINCT_ROWS_PER_WEIGHT = 2  # with more, a singular resample is due to a rare value, not to too few rows
# With fewer than 4·rank + 14 rows, a few nearly singular resamples inflate the SD several times.
_STEADY_ROWS_PER_MODE = 4
_STEADY_EXTRA_ROWS = 14


@dataclass(frozen=True, eq=False)
class Bootstrap:
    features: tuple[str, ...]
    alphas: Array
    mean: Array  # (n_alphas, d)
    std: Array
    ols_kind: ErrorBar  # what `mean` and `std` are at α = 0. At other alphas they are always the mean and SD
    train_r: Array  # (n_alphas,), the mean over resamples
    train_r2: Array
    test_r: Array
    test_r2: Array
    score_bands: Array  # (4, 3, n_alphas): the 16%, 50% and 84% points of each of SCORES
    ols_draws: Array  # (n_resamples, d); NaN where a resample gives no estimate
    ols_variance: Array  # (d,), with the full data's scales held fixed
    ols_noise_part: Array  # (d,): σ²·mean(VIF)/n. The remainder comes from curvature or unequal noise
    n_resamples: int
    sample_size: int
    units: str  # what was resampled
    notices: tuple[Notice, ...]

    def to_frame(self) -> pd.DataFrame:
        index = pd.MultiIndex.from_product([self.alphas, self.features], names=["alpha", "feature"])
        return pd.DataFrame({"mean": self.mean.ravel(), "std": self.std.ravel()}, index)


class _WeightSums:
    """Sums over resamples, (n_alphas, d), since every resample's weights at every alpha would fill the memory.

    They are of the shifts from the full data's weights, so that the variance loses no digits.
    """

    def __init__(self, full_weights: Array, is_ols: Array) -> None:
        self._full_weights = full_weights
        self._is_ols = is_ols
        self._n_ridge = np.zeros(full_weights.shape[1])  # how many resamples give each weight
        self._n_ols = np.zeros(full_weights.shape[1])
        self._shifts = np.zeros(full_weights.shape)
        self._squared_shifts = np.zeros(full_weights.shape)

    def take_in(self, fits: Fits) -> None:
        """This overwrites their weights."""
        has_ols = fits.varies & fits.identified
        self._n_ridge += fits.varies.sum(axis=0)
        self._n_ols += has_ols.sum(axis=0)
        shifts = fits.weights
        shifts -= self._full_weights
        # An unknown weight adds nothing.
        shifts[:, self._is_ols] *= has_ols[:, None]
        if not fits.varies.all():
            shifts *= fits.varies[:, None]
        self._shifts += _sum_of_stack(shifts)
        self._squared_shifts += _sum_of_stack(np.square(shifts, out=shifts))

    def add(self, other: _WeightSums) -> None:
        self._n_ridge += other._n_ridge
        self._n_ols += other._n_ols
        self._shifts += other._shifts
        self._squared_shifts += other._squared_shifts

    def mean_and_std(self) -> tuple[Array, Array]:
        n_known = np.where(self._is_ols[:, None], self._n_ols, self._n_ridge)
        n = np.where(n_known >= 2, n_known, np.nan)  # an SD needs two values
        sum_of_squares = np.maximum(self._squared_shifts - self._shifts**2 / n, 0)
        return self._full_weights + self._shifts / n, np.sqrt(sum_of_squares / (n - 1))


def _sum_of_stack(stack: Array) -> Array:
    return stack[0] if len(stack) == 1 else stack.sum(axis=0)  # a sum of one would be a needless copy


@dataclass(frozen=True, eq=False)
class _Records:
    """What is kept of each resample, along the first axis. The OLS values are NaN where it gives none."""

    ols_weights: Array  # standardised by the resample's own SDs
    ols_slopes: Array  # on the full data's scales
    ols_slope_vif: Array  # a slope's variance by formula, in units of σ²/n
    train_r: Array  # (n_resamples, n_alphas)
    train_r2: Array
    test_r: Array
    test_r2: Array
    is_singular: Array
    is_constant: Array  # (n_resamples, d)

    @staticmethod
    def joined(parts: list[_Records]) -> _Records:
        names = [field.name for field in fields(_Records)]
        return _Records(**{name: np.concatenate([getattr(part, name) for part in parts]) for name in names})


@takes_dataset
@serial_blas()
def bootstrap(
    data: Dataset,
    alphas: Alphas,
    n_resamples: int = Settings.n_resamples.default,
    sample_size: int | None = None,
    rng: Seed = 0,
    *,
    resample: str | Plan = Resample.AUTO,
) -> Bootstrap:
    """Refit on `sample_size` rows drawn with replacement, and test on the rows not drawn.

    A weight that a resample cannot identify is left out of its mean and SD, never entered as 0.
    On small tables the SD of OLS is unsteady or undefined, and `ols_kind` says what takes its place.
    """
    data.require_target()
    alphas = as_alphas(alphas)
    plan = make_plan(data, resample)
    draws = Draws(data, plan, n_resamples, sample_size, fixed_seed(rng))
    mean, std, records = _refit_all(data, draws, alphas)

    ols_kind = _ols_kind(data, plan, draws.sample_size, records.is_singular)
    is_ols = alphas == 0
    if ols_kind is ErrorBar.RANGE:
        low, median, high = percentiles(records.ols_weights, _ONE_SD_BAND)
        mean[is_ols] = median
        std[is_ols] = (high - low) / 2
    elif ols_kind is ErrorBar.FORMULA:
        weights = ridge_path(data, 0).weights[0]
        vif = np.where(np.isnan(weights), np.nan, ols_vif(data))
        mean[is_ols] = weights
        std[is_ols] = np.sqrt(_formula_variance(data, vif, draws.sample_size))

    slope_deviations = records.ols_slopes - mean_of_known(records.ols_slopes)
    return Bootstrap(
        features=data.features,
        alphas=alphas,
        mean=mean,
        std=std,
        ols_kind=ols_kind,
        train_r=mean_of_known(records.train_r),
        train_r2=mean_of_known(records.train_r2),
        test_r=mean_of_known(records.test_r),
        test_r2=mean_of_known(records.test_r2),
        score_bands=np.array([percentiles(getattr(records, score), _ONE_SD_BAND) for score in SCORES]),
        ols_draws=records.ols_weights,
        ols_variance=mean_of_known(np.square(slope_deviations)),
        ols_noise_part=_formula_variance(data, mean_of_known(records.ols_slope_vif), draws.sample_size),
        n_resamples=len(records.ols_weights),
        sample_size=draws.sample_size,
        units=plan.description,
        notices=tuple(_notices(data, records, ols_kind)),
    )


def _refit_all(data: Dataset, draws: Draws, alphas: Array) -> tuple[Array, Array, _Records]:
    """The mean and the SD of the weights at each alpha, and the record of each resample."""
    alphas_then_ols = np.append(alphas, 0.0)  # OLS is recorded whether it was asked for or not
    full_weights = np.nan_to_num(ridge_path(data, alphas_then_ols).weights)

    is_ols = alphas_then_ols == 0

    def refit(task: Refits) -> tuple[_WeightSums, _Records]:
        sums = _WeightSums(full_weights, is_ols)
        records = []
        for fits, held_out in task:
            records.append(_record(fits, held_out))
            sums.take_in(fits)
        return sums, _Records.joined(records)

    total = _WeightSums(full_weights, is_ols)
    parts = []
    for sums, records in parallel(refit, refit_tasks(data, draws, alphas_then_ols)):
        total.add(sums)
        parts.append(records)
    mean, std = total.mean_and_std()
    return mean[:-1], std[:-1], _Records.joined(parts)


def _record(fits: Fits, held_out: Scores) -> _Records:
    has_ols = fits.varies & fits.identified
    ols_weights = np.where(has_ols, fits.weights[:, -1], np.nan)
    return _Records(
        ols_weights=ols_weights,
        ols_slopes=ols_weights * fits.slope_per_weight,
        ols_slope_vif=np.where(has_ols, ratio(fits.vif(), fits.feature_scale**2), np.nan),
        train_r=fits.r[:, :-1],
        train_r2=fits.r2[:, :-1],
        test_r=held_out.r[:, :-1],
        test_r2=held_out.r2[:, :-1],
        is_singular=fits.singular,
        is_constant=fits.feature_scale == 0,
    )


def _formula_variance(data: Dataset, vif: Array, sample_size: int) -> Array:
    """σ²·VIF/n, or NaN where no residual is left to give σ²."""
    if spectrum(data).is_saturated:
        return np.full(data.n_features, np.nan)
    return noise_variance(data) * vif / sample_size


def _ols_kind(data: Dataset, plan: Plan, sample_size: int, is_singular: Array) -> ErrorBar:
    rank = spectrum(data).rank
    expected_distinct_rows = -data.n_rows * np.expm1(-sample_size / data.n_rows)  # N(1 − e^(−n/N))
    has_few_rows = expected_distinct_rows < _DISTINCT_ROWS_PER_WEIGHT * (rank + 1)
    if has_few_rows and is_singular.mean() > _MOSTLY_SINGULAR:
        return ErrorBar.FORMULA
    n_independent = min(sample_size, plan.n_units) if plan.kind is PlanKind.CLUSTERS else sample_size
    if n_independent < _STEADY_ROWS_PER_MODE * rank + _STEADY_EXTRA_ROWS:
        return ErrorBar.RANGE
    return ErrorBar.SD


def _notices(data: Dataset, records: _Records, ols_kind: ErrorBar) -> list[Notice]:
    notices = []
    n_resamples = len(records.is_constant)
    n_lacking = records.is_constant.sum(axis=0)
    if n_lacking.any():
        rare = [f"{data.features[j]} in {n_lacking[j]:,}" for j in np.argsort(-n_lacking) if n_lacking[j]]
        text = f"Some of the {n_resamples:,} resamples lack a rare value, and give no weight for it: {listing(rare, 3)}."
        notices.append(Notice(NoticeKind.RARE_LEVEL, text))
    if ols_kind is ErrorBar.FORMULA and not spectrum(data).needs_ridge:
        text = "Most resamples have too few distinct rows for OLS, so its error bars come from the formula."
        notices.append(Notice(NoticeKind.SINGULAR_RESAMPLES, text))
    return notices
