"""What every check starts from, and the one test that most of them share."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from softmode.analysis import libraries
from softmode.analysis.arrays import EPS, Array, ratio
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.subsets import take_rows
from softmode.analysis.linear.residuals import orthonormal_rows, residuals, root_weights
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.resampling.plan import Plan, PlanKind
from softmode.analysis.resampling.series import has_residuals
from softmode.analysis.resampling.timeline import timeline

# Larger tables are checked on a sample of their rows. It still resolves a weight of about 0.02.
SAMPLE_CELLS = 3_000_000
MAX_SAMPLE_ROWS = 100_000
MIN_SAMPLE_ROWS_PER_FEATURE = 20
MIN_SPARE_ROWS = 5  # that must be left after a refit
# Extra columns with a smaller share of their length outside the model's are inside it, but for rounding.
INDEPENDENT_SHARE = 1e-9
# A pattern that holds less of the residual variance changes no prediction to speak of.
MATERIAL_GAIN = 0.03
SKEW = 1.5  # the upper half of a skewed column's bulk is this many times as long as the lower
QUARTILE_RANGE = 1.349  # of a normal distribution, in SDs
QUARTILE_ROWS = 1000  # evenly spaced sorted values; more would not move a quartile


@dataclass(frozen=True, eq=False)
class AddedFit:
    """What some extra columns explain of the residuals."""

    gain: float  # the share of the residual variance
    p_plain: float  # of the F test
    p_robust: float  # the same, allowing for unequal noise and for the plan's clusters or blocks


class Context:
    """`whole` is the data set. `data` and `plan` are those of the `rows` that are checked."""

    def __init__(self, whole: Dataset, plan: Plan, rows: Array) -> None:
        self.whole = whole
        self.whole_plan = plan
        self.rows = rows
        self.hides_rows = False  # that an earlier check has named
        self.data = whole if len(rows) == whole.n_rows else take_rows(whole, rows)
        self.plan = plan if len(rows) == whole.n_rows else plan.of_rows(rows)
        self._quantiles: dict[tuple[float, ...], Array] = {}

    @property
    def spare_rows(self) -> int:
        """How many extra columns a refit can afford; none where there are no residuals."""
        if not has_residuals(self.data):
            return 0
        return max(0, spectrum(self.data).spare_rows - MIN_SPARE_ROWS)

    @cached_property
    def columns(self) -> Array:
        """(d + 1, n_rows): the standardised features and the target, each in one piece of memory."""
        return np.ascontiguousarray(self.data.values[:].T)

    @cached_property
    def _ranked(self) -> tuple[Array, Array]:
        """Each column's number of distinct values, and its quartiles. The sorted table is too large to keep."""
        ranked = np.sort(self.columns, axis=1)
        n_distinct = 1 + np.count_nonzero(ranked[:, 1:] != ranked[:, :-1], axis=1)
        thinning = max(1, self.data.n_rows // QUARTILE_ROWS)
        return n_distinct, np.quantile(ranked[:, ::thinning], [0.25, 0.5, 0.75], axis=1)

    @property
    def n_distinct(self) -> Array:
        return self._ranked[0]

    @cached_property
    def basis(self) -> Array:
        return orthonormal_rows(self.data, slice(None))

    @cached_property
    def roots(self) -> Array:
        return root_weights(self.data)

    @cached_property
    def errors(self) -> Array:
        """The residuals, weighted as the rows of `basis` are."""
        return residuals(self.data) * self.roots

    def quantiles(self, column: int, shares: list[float]) -> Array:
        key = (column, *shares)
        if key not in self._quantiles:
            places = np.rint(np.multiply(shares, self.data.n_rows - 1)).astype(int)
            self._quantiles[key] = np.sort(self.columns[column])[places]
        return self._quantiles[key].copy()

    @cached_property
    def robust_scales(self) -> tuple[Array, Array]:
        """Each column's median, and its SD as the quartiles give it; 0 for levels and other two-valued columns."""
        low, middle, high = self._ranked[1]
        is_measured = np.append(self.data.is_numeric, True) & (self.n_distinct > 2)
        return middle, np.where(is_measured, (high - low) / QUARTILE_RANGE, 0)

    def is_skewed(self, column: int) -> bool:
        """Whether the column's bulk, and not just a few values, stretches upwards."""
        low, middle, high = self.quantiles(column, [0.1, 0.5, 0.9])
        return bool(high - middle > SKEW * (middle - low))

    def logarithm(self, column: int) -> Array:
        """Of a positive column. It is scaled so that residuals compare with the column's own (Box and Cox)."""
        values = np.log(np.maximum(self.data.raw(column), np.finfo(float).tiny))
        return (values - values.mean()) * np.exp(values.mean()) / self.data.scale[column]

    def ranks(self, column: int) -> Array:
        """Equal values share their mean rank."""
        _, places, sizes = np.unique(self.columns[column], return_inverse=True, return_counts=True)
        return (np.cumsum(sizes) - sizes / 2)[places]

    def without_rows(self, numbers: Collection[int]) -> Context | None:
        """Without these rows of the table, which count from 1. None if too little would be left."""
        is_kept = ~np.isin(self.data.rows + 1, list(numbers))
        if not self.spare_rows or (~is_kept).sum() > self.spare_rows:
            return None
        rest = Context(self.whole, self.whole_plan, self.rows[is_kept])
        rest.hides_rows = True
        return rest if rest.data.scale[-1] and rest.data.scale[:-1].any() else None

    def restating(self, feature: int) -> tuple[int, ...]:
        """The feature, and the squares and products that are made of it."""
        name = self.data.terms[self.data.term_of[feature]].name
        return (feature, *(j for term in self.data.terms if name in term.parents for j in term.features))

    def plain_tests(self, stack: Array) -> tuple[Array, Array]:
        """The gain and `p_plain` of each (k, n_rows) set of extra columns in a stack, from one large product."""
        weighted = stack if self.data.row_weights is None else stack * self.roots
        flat = weighted.reshape(-1, self.data.n_rows)
        overlaps = (flat @ self.basis).reshape(*stack.shape[:2], -1)
        pulls = (flat @ self.errors).reshape(stack.shape[:2])
        gains = np.zeros(len(stack))
        p_values = np.ones(len(stack))
        for i, columns in enumerate(weighted):
            gram = columns @ columns.T
            parts = _whitener(gram - overlaps[i] @ overlaps[i].T, np.trace(gram)).T @ pulls[i]
            if 0 < len(parts) <= self.spare_rows:
                gains[i] = parts @ parts / (self.errors @ self.errors)
                p_values[i] = self.p_value(gains[i], len(parts))
        return gains, p_values

    def fit_added(self, columns: Array) -> AddedFit | None:
        """Test (n_rows, k) extra columns. None if they add nothing to the model, or cannot be afforded."""
        weighted = columns.T * self.roots
        own = weighted - (weighted @ self.basis) @ self.basis.T
        added = _whitener(own @ own.T, np.square(weighted).sum()).T @ own
        if not 0 < len(added) <= self.spare_rows:
            return None
        gain = float(np.square(added @ self.errors).sum() / (self.errors @ self.errors))
        p_robust = self.p_value(gain, len(added), self._design_effect(added), self.plan.n_units - 1)
        return AddedFit(gain, self.p_value(gain, len(added)), p_robust)

    def fit_instead(self, feature: int, columns: Array, target: Array) -> tuple[Array, Array]:
        """With these (n_rows, k) columns in a feature's place: their part of the fit, and the residuals."""
        modes = spectrum(self.data)
        weighted = np.column_stack([columns, target]) * self.roots[:, None]
        inside = self.basis.T @ weighted
        if modes.identified[feature]:  # take the feature's own direction out of the model
            own = np.append(modes.whitener[feature], 0)
            inside -= np.outer(own, own @ inside) / (own @ own)
        left = weighted - self.basis @ inside
        coefficients = _whitened_fit(left[:, :-1], left[:, -1])
        return columns @ coefficients, (left[:, -1] - left[:, :-1] @ coefficients) / self.roots

    def p_value(
        self, gain: float, n_added: int, design_effect: float = 1, most_freedom: float = np.inf
    ) -> float:
        """Of the F test of extra columns that explain this share of the residual variance."""
        freedom = spectrum(self.data).spare_rows - n_added
        statistic = (gain / n_added) / (max(1 - gain, EPS) / freedom)
        return float(libraries.special.fdtrc(n_added, min(freedom, most_freedom), statistic / design_effect))

    def _design_effect(self, added: Array) -> float:
        """By how much the F test understates the variance of the fit of these orthonormal rows (Rao and Scott).

        It uses the residuals from before they were added, so a column that fits one odd row gains nothing.
        """
        pulls = unit_sums(self.plan, added * self.errors)
        # What all units pull alike is the pattern itself, and no noise.
        scatter = pulls.var(axis=1).mean() * self.plan.n_units
        return max(1.0, float(ratio(scatter, np.square(self.errors).mean())))

    def p_for_refit(self, fit: AddedFit) -> float:
        """A needless refit costs little, so the keener test decides; but on clusters that one always fires."""
        return fit.p_robust if self.plan.kind == PlanKind.CLUSTERS else fit.p_plain


def _whitener(gram: Array, squared_length: float) -> Array:
    """It makes columns with this Gram matrix orthonormal, and leaves out what is only rounding."""
    lengths, directions = np.linalg.eigh(gram)
    is_new = lengths > INDEPENDENT_SHARE * squared_length
    return directions[:, is_new] / np.sqrt(lengths[is_new])


def _whitened_fit(columns: Array, target: Array) -> Array:
    """Least squares for a few columns, which may depend on each other."""
    gram = columns.T @ columns
    whitener = _whitener(gram, float(np.trace(gram)))
    return whitener @ (whitener.T @ (target @ columns))


def rows_to_check(data: Dataset) -> Array:
    """All of them, or a sample if there are very many."""
    size = max(SAMPLE_CELLS // data.n_features, MIN_SAMPLE_ROWS_PER_FEATURE * data.n_features)
    size = min(size, MAX_SAMPLE_ROWS)
    if size >= data.n_rows:
        return np.arange(data.n_rows)
    drawn = np.random.default_rng(0).permutation(data.n_rows) < size
    return np.flatnonzero(drawn[timeline(data).ranks])


def unit_sums(plan: Plan, values: Array) -> Array:
    """Each row of (k, n_rows) `values`, summed within the plan's units, in any order."""
    if plan.kind == PlanKind.ROWS:
        return values
    return np.array([np.bincount(plan.unit, row, plan.n_units) for row in values])
