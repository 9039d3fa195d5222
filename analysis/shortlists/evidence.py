"""How many independent rows the evidence is worth. No random number enters, so no seed changes the model."""

from dataclasses import dataclass

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.dataset.model import Dataset
from softmode.analysis.resampling.plan import Plan
from softmode.analysis.shortlists.candidates import NONE, Candidates
from softmode.analysis.shortlists.design_effect import design_effect
from softmode.analysis.shortlists.moving_fits import MovingFits
from softmode.analysis.shortlists.posterior import MAX_SIZE, SubsetModes
from softmode.analysis.work import checkpoint

FEW = 12  # the most terms that the likeliest model may have
ALWAYS_FEW = 16  # with no more candidates than this, the sampler can hold them all
_DISCOUNT = 2**-0.5  # one step in counting the rows for less
_PATH_PRECISION = 0.1  # the λ at which the path is grown; it keeps cancelling twins from coming first
_LEAST_ROWS = 2.0  # the posterior needs a degree of freedom


@dataclass(frozen=True)
class Evidence:
    n_rows: float  # what the posterior counts
    design_effect: float  # how many rows are worth one independent row
    is_discounted: bool  # whether the rows count for less still, since no small model is exact
    likely_size: int


def weigh_evidence(data: Dataset, plan: Plan, candidates: Candidates) -> Evidence:
    n_rows = data.n_rows - candidates.n_held
    subsets = _forward_path(candidates, n_rows)
    path = SubsetModes.of(candidates, subsets)

    def likeliest(counted_rows: float) -> Array:
        best = subsets[np.argmax(path.log_posterior(counted_rows).max(axis=1))]
        return best[best != NONE]

    # A model that was fitted as if the rows were independent would absorb the very noise that they share.
    # So the first estimate comes from the empty model, and the second from the model which that supports.
    effect = design_effect(data, plan, list(candidates.held_terms))
    if effect > 1:
        model = [*candidates.held_terms, *candidates.terms[likeliest(max(n_rows / effect, _LEAST_ROWS))]]
        effect = design_effect(data, plan, model)
    independent_rows = max(n_rows / effect, _LEAST_ROWS)

    counted_rows = independent_rows
    if candidates.n_terms > ALWAYS_FEW and len(likeliest(counted_rows)) > FEW:
        # Forward steps keep early terms that later ones make needless, so they overstate the size.
        subsets = np.vstack([subsets, _backward_path(candidates, subsets[-1], n_rows)])
        path = SubsetModes.of(candidates, subsets)
        while len(likeliest(counted_rows)) > FEW:
            counted_rows *= _DISCOUNT
    return Evidence(counted_rows, effect, counted_rows < independent_rows, len(likeliest(counted_rows)))


def _forward_path(candidates: Candidates, n_rows: float) -> Array:
    """The empty subset, and then the likeliest addition, again and again."""
    largest = min(MAX_SIZE, candidates.n_terms)
    subsets = np.full((largest + 1, largest), NONE)
    fits = MovingFits(candidates, subsets[:1], np.array([_PATH_PRECISION / n_rows]))
    for size in range(largest):
        checkpoint()
        best = np.argmax(fits.log_factors(n_rows), axis=1)
        subsets[size + 1 :, size] = best
        fits.add(best)
    return subsets


def _backward_path(candidates: Candidates, start: Array, n_rows: float) -> Array:
    """Drop the term that is missed least, again and again."""
    subset = start
    subsets = []
    for size in range(len(start) - 1, 0, -1):
        checkpoint()
        less_one = np.array([np.delete(subset, place) for place in range(size + 1)])
        subset = less_one[np.argmax(SubsetModes.of(candidates, less_one).log_posterior(n_rows).max(axis=1))]
        subsets.append(np.pad(subset, (0, len(start) - size), constant_values=NONE))
    return np.array(subsets)
