"""Draw subsets and their signs from the posterior, with a stack of Gibbs chains."""

import math
from dataclasses import dataclass

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.shortlists.candidates import NONE, Candidates
from softmode.analysis.shortlists.moving_fits import MovingFits
from softmode.analysis.shortlists.posterior import (
    MAX_SIZE,
    PRECISIONS,
    SubsetModes,
    log_prior,
    sizes_of,
)
from softmode.analysis.work import checkpoint, parallel, quietly, stream

MAX_CHAINS = 96
MIN_CHAINS = 32
_COLUMNS_PER_MOVE = 20_000  # chains × columns; many columns get fewer chains, down to MIN_CHAINS
_STACK_COLUMNS = 40_000  # a larger stack leaves the processor's cache, and smaller ones wait for the GIL
N_WARMING = 6  # sweeps in which the rows count more and more, so that the chains do not stick early
N_SETTLING = 3  # sweeps that are then thrown away
N_SWEEPS = 16  # sweeps that are kept, in one round
MAX_ROUNDS = 3
_COLD_ROWS = 30.0  # warming starts from the evidence of this many rows
_KEEP_ALL = 0.25  # the share of moves that take nothing out first, and so can add a term
# The chains disagree if their own inclusions of some term have a larger variance. It is 0.25 if half of the
# chains always hold the term and the others never do, and 0.016 at most for 16 independent draws.
DISAGREEMENT = 0.1


@dataclass(frozen=True, eq=False)
class Draws:
    subsets: Array  # (n_draws, MAX_SIZE + 1): candidates, padded with NONE
    signs: Array  # the same shape: ±1, and 0 for a category of several features
    log_likelihood: Array  # (n_draws,)
    inclusion: Array  # (m,): each candidate's probability of acting
    chains_agree: bool


@dataclass(frozen=True, eq=False)
class _Sweep:
    """The state of a stack of chains after a sweep."""

    subsets: Array
    signs: Array
    log_likelihood: Array


class _Chains:
    """A move takes one term out of the subset, or none. It then puts one in, or none, by their probabilities.

    So one move can swap a feature for its twin, which adding and dropping alone would hardly ever do.
    """

    def __init__(self, candidates: Candidates, n_chains: int, n_moves: int, rng: np.random.Generator) -> None:
        self._candidates = candidates
        self._n_moves = n_moves
        self._rng = rng
        self._chains = np.arange(n_chains)
        self._subsets = np.full((n_chains, MAX_SIZE + 1), NONE)
        self._precisions = np.full(n_chains, PRECISIONS[-1])
        self._inclusion_sums = np.zeros((n_chains, candidates.n_terms))
        self.sweeps: list[_Sweep] = []

    @property
    def inclusion(self) -> Array:
        """Each chain's own estimate, (n_chains, m)."""
        return self._inclusion_sums / (len(self.sweeps) * self._n_moves)

    def warm_up(self, n_rows: float) -> None:
        for counted_rows in np.geomspace(min(_COLD_ROWS, n_rows), n_rows, N_WARMING):
            self.sweep(counted_rows)
        for _ in range(N_SETTLING):
            self.sweep(n_rows)
        self.sweeps = []
        self._inclusion_sums[:] = 0

    def sweep(self, n_rows: float) -> None:
        """About one move for each term in the model; then new draws of λ and of the weights."""
        fits = MovingFits(self._candidates, self._occupied(), self._precisions / n_rows)
        for _ in range(self._n_moves):
            checkpoint()
            fits.remove(self._take_out())
            fits.add(self._put_in(fits.log_factors(n_rows)))
        modes = SubsetModes.of(self._candidates, self._occupied())
        log_posterior = modes.log_posterior(n_rows)
        self._precisions = PRECISIONS[self._draw(_probabilities(log_posterior))]
        weights = modes.draw_weights(self._precisions / n_rows, n_rows, self._rng)
        log_likelihood = log_posterior.max(axis=1) - modes.log_prior
        self.sweeps.append(_Sweep(self._subsets.copy(), self._signs(weights), log_likelihood))

    def _occupied(self) -> Array:
        return self._subsets[:, : sizes_of(self._subsets).max() + 1]

    def _take_out(self) -> Array:
        """Returns the term that each chain loses, or NONE."""
        sizes = sizes_of(self._subsets)
        chains = np.flatnonzero((self._rng.random(len(sizes)) >= _KEEP_ALL) & (sizes > 0))
        last = sizes[chains] - 1
        places = self._rng.integers(sizes[chains])
        taken = np.full(len(sizes), NONE)
        taken[chains] = self._subsets[chains, places]
        self._subsets[chains, places] = self._subsets[chains, last]
        self._subsets[chains, last] = NONE
        return taken

    def _put_in(self, log_factors: Array) -> Array:
        """Each outcome is weighted by its posterior, and by the chance that `_take_out` would lead from it to here."""
        subsets = self._subsets
        sizes = sizes_of(subsets)
        prior = log_prior(self._candidates.n_terms)
        log_factors += (prior[sizes + 1] + np.log((1 - _KEEP_ALL) / (sizes + 1)))[:, None]
        log_of_none = prior[sizes] + np.where(sizes > 0, math.log(_KEEP_ALL), 0)
        probabilities = _probabilities(np.column_stack([log_factors, log_of_none]))

        # Adding up the probabilities, and not the outcomes, leaves far less noise (Rao–Blackwell).
        self._inclusion_sums += probabilities[:, :-1]
        chains, places = np.nonzero(subsets != NONE)
        self._inclusion_sums[chains, subsets[chains, places]] += 1

        drawn = self._draw(probabilities)
        added = np.where(drawn < self._candidates.n_terms, drawn, NONE)
        self._subsets[self._chains, sizes] = added
        return added

    def _draw(self, probabilities: Array) -> Array:
        totals = np.cumsum(probabilities, axis=1)
        thresholds = self._rng.random((len(totals), 1)) * totals[:, -1:]
        return np.argmax(totals > thresholds, axis=1)

    def _signs(self, weights: Array) -> Array:
        widths = np.where(self._subsets == NONE, 0, self._candidates.widths[self._subsets])
        first_columns = np.where(widths == 1, np.cumsum(widths, axis=1) - 1, 0)
        signs = np.sign(np.take_along_axis(weights, first_columns, axis=1))
        return np.where(widths == 1, signs, 0).astype(np.int8)


def sample(candidates: Candidates, n_rows: float, likely_size: int, seed: int) -> Draws:
    """Run the chains, and run them longer while they disagree. `likely_size` sets the length of a sweep."""
    stacks = _stacks(candidates, likely_size, seed)
    chains_agree = False
    for done in range(MAX_ROUNDS):

        def run(chains: _Chains, is_first: bool = done == 0) -> None:
            if is_first:
                chains.warm_up(n_rows)
            for _ in range(N_SWEEPS):
                chains.sweep(n_rows)

        with quietly():
            list(parallel(run, stacks))
        checkpoint((done + 1) / MAX_ROUNDS)
        by_chain = np.vstack([chains.inclusion for chains in stacks])
        chains_agree = bool(by_chain.var(axis=0).max() <= DISAGREEMENT)
        if chains_agree:
            break
    sweeps = [sweep for chains in stacks for sweep in chains.sweeps]
    return Draws(
        subsets=np.vstack([sweep.subsets for sweep in sweeps]),
        signs=np.vstack([sweep.signs for sweep in sweeps]),
        log_likelihood=np.concatenate([sweep.log_likelihood for sweep in sweeps]),
        inclusion=np.minimum(by_chain.mean(axis=0), 1),
        chains_agree=chains_agree,
    )


def _stacks(candidates: Candidates, likely_size: int, seed: int) -> list[_Chains]:
    """They depend on the data's shape alone, so the draws do not depend on the cores."""
    n_columns = len(candidates.correlation)
    n_chains = int(np.clip(_COLUMNS_PER_MOVE // n_columns, MIN_CHAINS, MAX_CHAINS))
    n_stacks = math.ceil(n_chains * n_columns / _STACK_COLUMNS)
    n_moves = math.ceil((likely_size + 2) / (1 - _KEEP_ALL))
    return [
        _Chains(candidates, math.ceil(n_chains / n_stacks), n_moves, stream(seed, "shortlists", index))
        for index in range(n_stacks)
    ]


def _probabilities(logarithms: Array) -> Array:
    weights = np.exp(logarithms - logarithms.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)
