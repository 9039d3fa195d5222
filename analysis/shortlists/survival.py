"""Put the shortlists through the checks that a mark must survive.

The checks need residuals, and weights that can be told apart. So they work on the likeliest small model,
in which one or two members speak for each shortlist.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.checks.context import rows_to_check
from softmode.analysis.checks.findings import Addition, CheckKind, Outcome, Refit, Veto
from softmode.analysis.checks.run import run_checks
from softmode.analysis.checks.survival import Claim, survives
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.dataset.subsets import take_rows, take_terms
from softmode.analysis.resampling.plan import Plan

type Signs = dict[
    int, int
]  # a shortlist: the sign of each of its terms; 0 for a category of several features


@dataclass(frozen=True, eq=False)
class _SmallModel:
    data: Dataset  # with all the terms
    terms: Sequence[int]

    @property
    def places(self) -> dict[int, int]:
        """For each of its features' indices in `data`, the index in the small model."""
        features = [j for term in self.terms for j in self.data.terms[term].features]
        return {feature: place for place, feature in enumerate(features)}

    def renumbered(self, features: Sequence[int]) -> tuple[int, ...]:
        places = self.places
        return tuple(places[feature] for feature in features if feature in places)

    def claim(self, signs: Signs) -> Claim:
        """That the signed sum of the members' weights is positive; with a category, that any is not 0."""
        members = [term for term in signs if term in self.terms]
        features = self.renumbered([j for term in members for j in self.data.terms[term].features])
        units = np.eye(len(self.places))[:, features]
        if all(signs[term] for term in members):
            return Claim(units @ np.array([[signs[term]] for term in members]), features, sign=1)
        return Claim(units, features)

    def narrowed(self, refit: Refit) -> Refit:
        """A refit of the whole model, for the small one."""
        additions = tuple(
            Addition(partial(_beyond_owners, refit.data, addition), self.renumbered(addition.owners))
            for addition in refit.additions
        )
        return replace(
            refit,
            data=take_terms(refit.data, self.terms),
            additions=additions,
            exempt=self.renumbered(refit.exempt),
        )


def find_failures(
    data: Dataset, plan: Plan, model: Sequence[int], shortlists: Sequence[Signs], checks: Sequence[Outcome]
) -> list[str | None]:
    """For each shortlist, why it is fragile, or None. `checks` are those of the whole model."""
    small = _SmallModel(data, model)
    claims = [small.claim(signs) for signs in shortlists]
    sample, sample_plan = _checked_rows(data, plan)
    sample = take_terms(sample, model)
    own_checks = run_checks(sample, sample_plan)
    vetoes = {veto.feature: veto for outcome in own_checks for veto in outcome.vetoes}
    failures = [_veto(claim, vetoes) for claim in claims]

    plain = Refit(CheckKind.CLUSTERS, "with robust standard errors", sample, sample_plan)
    shows = survives(plain, claims)
    is_sampled = sample.n_rows < data.n_rows
    has_hazard = any(not finding.is_slight for outcome in checks for finding in outcome.findings)
    for index in (index for index, is_shown in enumerate(shows) if not is_shown):
        if not is_sampled:
            failures[index] = f"it does not hold {plain.condition}"
        elif has_hazard:  # else there is no reason to doubt an effect that is too small for the sample
            failures[index] = f"it is too small to be confirmed on the {sample.n_rows:,} rows of the checks"

    own_refits = (refit for outcome in own_checks for refit in outcome.refits)
    # These know of features that the small model lacks, such as a neighbour whose effect is U-shaped.
    wider_refits = (small.narrowed(refit) for outcome in checks for refit in outcome.refits)
    for refit in chain(own_refits, wider_refits):
        standing = [index for index, failure in enumerate(failures) if failure is None and shows[index]]
        for index, holds in zip(standing, survives(refit, [claims[i] for i in standing]), strict=True):
            if not holds:
                failures[index] = f"it does not hold {refit.condition}"
    return failures


def _checked_rows(data: Dataset, plan: Plan) -> tuple[Dataset, Plan]:
    """A very large table is checked on a sample of its rows."""
    rows = rows_to_check(data)
    if len(rows) == data.n_rows:
        return data, plan
    return take_rows(data, rows), plan.of_rows(rows)


def _veto(claim: Claim, vetoes: dict[int, Veto]) -> str | None:
    if all(feature in vetoes and vetoes[feature].applies() for feature in claim.features):
        return vetoes[claim.features[0]].why
    return None


def _beyond_owners(data: Dataset, addition: Addition) -> Array:
    """The extra columns, less their straight part. That part would bring a dropped twin back into the model."""
    columns = addition.columns()
    owners = np.column_stack([np.ones(data.n_rows), data.values[:, addition.owners]])
    return columns - owners @ (np.linalg.pinv(owners) @ columns)
