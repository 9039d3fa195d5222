"""No false mark after selection: a mark must hold with the dropped features put back.

A selected feature takes over the effect of any dropped one that it resembles. Rows that were held back confirm
that borrowed effect as readily as a real one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from softmode.analysis import libraries
from softmode.analysis.arrays import Array
from softmode.analysis.checks.findings import SURVIVAL_LEVEL
from softmode.analysis.checks.survival import IDENTIFIED_SHARE
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.linear.spectrum import spectrum
from softmode.analysis.messages import listing
from softmode.analysis.verdict.rules import MIN_SPARE_ROWS, Status
from softmode.analysis.verdict.statuses import Verdict

MOST_PUT_BACK = 4  # one after another, each time the dropped feature that harms the mark most
_TRACE_RIDGE = 1e-10  # an exact twin then gives a huge error, and no singular matrix
_LEAST_NOISE = 1e-14  # of the target's variance; less is rounding
# The statuses which say that a weight is real.
_CLAIMS = (Status.INTERPRETABLE, Status.CANCELLING, Status.ALPHA_DEPENDENT)


@dataclass(frozen=True, eq=False)
class _Claim:
    """That contrast·w is positive, over the selected features."""

    contrast: Array
    least_t: float  # on all rows, by the textbook error


class _PuttingBack:
    """OLS on all rows of `whole`, on the selected features and some of the rest."""

    def __init__(self, whole: Dataset, selected: list[int]) -> None:
        self.whole = whole
        self.modes = spectrum(whole)
        self.selected = selected
        self.within = self.modes.correlation[np.ix_(selected, selected)]
        self.inverse = self._inverse(selected)
        with_target = self.modes.target_correlation[selected]
        self.weights = self.inverse @ with_target
        self.noise = max(1 - self.weights @ with_target, _LEAST_NOISE) / max(
            whole.n_rows - len(selected) - 1, 1
        )

    def textbook_error(self, contrast: Array) -> float:
        return float(np.sqrt(self.noise * contrast @ self.inverse @ contrast))

    def spoken_for(self, claim: _Claim) -> list[str]:
        """The dropped terms that undo the claim; empty if it holds."""
        put_back: list[int] = []
        n_dropped = self.whole.n_features - len(self.selected)
        n_affordable = self.whole.n_rows - len(self.selected) - 1 - MIN_SPARE_ROWS
        holds = True
        while holds and len(put_back) < min(MOST_PUT_BACK, n_dropped, n_affordable):
            t_values = self._t_with_each(claim, put_back)
            put_back.append(int(np.argmin(t_values)))
            holds = t_values.min() > claim.least_t
        if holds and not (n_dropped > len(put_back) and self._fails_with_all(claim)):
            return []
        names = dict.fromkeys(self.whole.terms[term].label for term in self.whole.term_of[put_back])
        return [*names, "others"] if holds else list(names)

    def _inverse(self, features: list[int]) -> Array:
        within = self.modes.correlation[np.ix_(features, features)]
        return np.linalg.inv(within + _TRACE_RIDGE * np.eye(len(features)))

    def _t_with_each(self, claim: _Claim, put_back: list[int]) -> Array:
        """The claim's t with each further feature put back, (d,)."""
        inside = self.selected + put_back
        contrast = np.pad(claim.contrast, (0, len(put_back)))
        inverse = self._inverse(inside)
        correlations = self.modes.correlation[inside]
        with_target = self.modes.target_correlation
        weights = inverse @ with_target[inside]
        slopes = inverse @ correlations
        unexplained = np.maximum(1 - np.einsum("ij,ij->j", correlations, slopes), _TRACE_RIDGE)
        own_weights = (with_target - weights @ correlations) / unexplained
        overlap = contrast @ slopes
        effects = contrast @ weights - overlap * own_weights
        variances = contrast @ inverse @ contrast + overlap**2 / unexplained
        noise = np.maximum(1 - weights @ with_target[inside] - own_weights**2 * unexplained, _LEAST_NOISE)
        t_values = effects / np.sqrt(variances * noise / (self.whole.n_rows - len(inside) - 2))
        t_values[inside] = np.inf
        return t_values

    def _fails_with_all(self, claim: _Claim) -> bool:
        """A feature may speak for many at once. This is tried where it costs no more than half of the rows."""
        modes = self.modes
        if modes.needs_ridge or modes.spare_rows < modes.rank:
            return False
        in_modes = claim.contrast @ modes.basis[self.selected]
        if in_modes @ in_modes < IDENTIFIED_SHARE * claim.contrast @ claim.contrast:
            return True
        noise = max(modes.residual**2, _LEAST_NOISE) / modes.spare_rows
        error = np.sqrt(noise * np.sum(in_modes**2 / modes.positive))
        return bool(in_modes @ modes.amplitudes(0.0) <= claim.least_t * error)


def with_stand_ins_named(verdict: Verdict, small: Dataset, whole: Dataset) -> Verdict:
    """The verdict on `small`, in which what may only speak for a dropped term of `whole` is fragile."""
    index_of = {name: j for j, name in enumerate(whole.features)}
    if verdict.obstacle or set(index_of) <= set(small.features):
        return verdict
    # A level may be missing from `whole`, whose further columns can cost rows.
    shared = [j for j, name in enumerate(small.features) if name in index_of]
    trial = _Trial(_PuttingBack(whole, [index_of[small.features[j]] for j in shared]), verdict, shared)

    statuses = list(verdict.statuses)
    reasons = list(verdict.reasons)
    of_categories = {term.name: trial.of_category(term.features) for term in small.terms if term.is_category}
    for j in shared:
        if statuses[j] in _CLAIMS:
            culprits = of_categories.get(small.term_names[small.term_of[j]]) or trial.of_weight(j)
            if culprits:
                statuses[j] = Status.FRAGILE
                reasons[j] = _reason(culprits)
    terms = [
        replace(each, status=Status.FRAGILE, reason=_reason(of_categories[each.term]))
        if each.status in _CLAIMS and of_categories.get(each.term)
        else each
        for each in verdict.terms
    ]
    groups = []
    for group in verdict.groups:
        members = [small.features.index(name) for name in group.features if name in index_of]
        if members and group.status in _CLAIMS and (culprits := trial.of_group(members, group.std)):
            group = replace(group, status=Status.FRAGILE, reason=_reason(culprits))
        groups.append(group)
    return replace(
        verdict, statuses=tuple(statuses), reasons=tuple(reasons), terms=tuple(terms), groups=tuple(groups)
    )


def _reason(culprits: list[str]) -> str:
    return (
        f"It may only stand in for what the selection dropped: it does not hold beside {listing(culprits)}."
    )


class _Trial:
    """Turns the verdict's weights, categories and groups into claims. Indices are those of the small model."""

    def __init__(self, fit: _PuttingBack, verdict: Verdict, shared: list[int]) -> None:
        self._fit = fit
        self._verdict = verdict
        self._place_of = {j: place for place, j in enumerate(shared)}

    def of_weight(self, feature: int) -> list[str]:
        contrast = self._contrast([feature], np.sign(self._verdict.weights[[feature]]))
        return self._tried(contrast, self._inflation(contrast, self._verdict.errors[feature]), 1)

    def of_category(self, features: Sequence[int]) -> list[str]:
        """The contrast is the pattern that its levels have in the small model."""
        levels = [j for j in features if j in self._place_of]
        places = [self._place_of[j] for j in levels]
        pattern = self._fit.within[np.ix_(places, places)] @ self._fit.weights[places]
        if not pattern.any():
            return []
        inflations = [
            self._inflation(self._contrast([j], np.ones(1)), self._verdict.errors[j]) for j in levels
        ]
        return self._tried(self._contrast(levels, pattern), float(np.median(inflations)), len(levels))

    def of_group(self, members: list[int], error: float) -> list[str]:
        places = [self._place_of[j] for j in members]
        eigenvalues, modes = np.linalg.eigh(self._fit.within[np.ix_(places, places)])
        contrast = self._contrast(members, np.sqrt(eigenvalues[-1]) * modes[:, -1])
        contrast *= np.copysign(1, contrast @ self._fit.weights)
        return self._tried(contrast, self._inflation(contrast, error), 1)

    def _contrast(self, features: list[int], values: Array) -> Array:
        contrast = np.zeros(len(self._place_of))
        contrast[[self._place_of[j] for j in features]] = values
        return contrast

    def _inflation(self, contrast: Array, robust_error: float) -> float:
        """How much clusters, blocks and unequal noise add to the textbook error, as the verdict found them to."""
        on_all_rows = robust_error * np.sqrt(self._verdict.n_rows / self._fit.whole.n_rows)
        inflation = on_all_rows / self._fit.textbook_error(contrast)
        return max(1.0, inflation) if np.isfinite(inflation) else 1.0

    def _tried(self, contrast: Array, inflation: float, freedom: int) -> list[str]:
        least_t = inflation * float(np.sqrt(libraries.special.chdtri(freedom, SURVIVAL_LEVEL)))
        return self._fit.spoken_for(_Claim(contrast, least_t))
