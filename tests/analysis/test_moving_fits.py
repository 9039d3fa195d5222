import numpy as np
import pytest
from samples import correlated

from softmode.analysis import prepare
from softmode.analysis.shortlists.candidates import NONE, make_candidates
from softmode.analysis.shortlists.moving_fits import MovingFits

N_ROWS = 400
RIDGES = np.array([1e-5, 1e-2, 1.0]) / N_ROWS


def log_likelihood(candidates, subset, ridge):
    columns = [column for term in subset for column in candidates.columns[term] if column != NONE]
    within = candidates.correlation[np.ix_(columns, columns)] + ridge * np.eye(len(columns))
    with_target = candidates.with_target[columns]
    explained = with_target @ np.linalg.solve(within, with_target)
    return -0.5 * np.linalg.slogdet(within / ridge)[1] - 0.5 * (N_ROWS - 1) * np.log(1 - explained)


@pytest.mark.parametrize("twins", [False, True])
def test_after_many_moves_each_factor_is_that_of_a_new_fit(twins):
    rng = np.random.default_rng(0)
    table = correlated(N_ROWS, 8, 0.95).assign(site=rng.choice(list("abcd"), N_ROWS))
    if twins:
        table = table.assign(copy=table.x0, total=table.x1 + table.x2)
    candidates = make_candidates(prepare(table, "y"), ())
    subsets = [set() for _ in RIDGES]
    fits = MovingFits(candidates, np.full((len(RIDGES), 1), NONE), RIDGES)
    for _ in range(60):
        terms = rng.integers(candidates.n_terms, size=len(RIDGES))
        is_member = [term in subset for term, subset in zip(terms, subsets, strict=True)]
        fits.remove(np.where(is_member, terms, NONE))
        fits.add(np.where(is_member, NONE, terms))
        subsets = [subset ^ {term} for term, subset in zip(terms, subsets, strict=True)]

    for found, subset, ridge in zip(fits.log_factors(N_ROWS), subsets, RIDGES, strict=True):
        before = log_likelihood(candidates, subset, ridge)
        expected = [
            -np.inf if term in subset else log_likelihood(candidates, subset | {term}, ridge) - before
            for term in range(candidates.n_terms)
        ]
        np.testing.assert_allclose(found, expected, atol=1e-5)
