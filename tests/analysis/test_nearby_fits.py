"""With very many features, resamples are solved as shifts from the full fit. The decomposition is the reference."""

import numpy as np
import pytest
from samples import correlated

from softmode.analysis import alpha_grid, bootstrap, prepare
from softmode.analysis.resampling import draws, nearby

N_RESAMPLES = 40


def plain(rng):
    return correlated(200, 30, 0.9), {}


def ill_conditioned(rng):
    return correlated(200, 30, 1 - 1e-10), {}


def exact_fit(rng):
    return correlated(200, 30, noise=0), {}


def with_a_copy(rng):
    table = correlated(200, 30)
    return table.assign(copy=table.x0), {}


def weighted_clusters(rng):
    table = correlated(400, 20).assign(mass=rng.uniform(0.2, 3, 400), site=rng.integers(80, size=400))
    return table, {"row_weight": "mass", "cluster": "site"}


def rare_value(rng):
    return correlated(200, 30).assign(flag=np.arange(200) < 2), {}


def twins_but_for_a_row(rng):
    """A third of the resamples lack that row. They are singular, though every feature varies."""
    table = correlated(200, 30)
    return table.assign(twin=table.x0 + (np.arange(200) == 7)), {}


@pytest.fixture
def both_routes(monkeypatch):
    monkeypatch.setattr(draws, "_LARGEST_BATCH", 1)  # as with many features
    refit = nearby.NearbyFits.refit
    solved = []

    def counting(*arguments):
        for found in refit(*arguments):
            solved.append(found is not None)
            yield found

    def run(data, alphas):
        decomposed = bootstrap(data, alphas, N_RESAMPLES)
        monkeypatch.setattr(nearby, "LEAST_MODES", 1)
        monkeypatch.setattr(nearby.NearbyFits, "refit", counting)
        return decomposed, bootstrap(data, alphas, N_RESAMPLES), np.mean(solved)

    return run


@pytest.mark.parametrize(
    ("make", "all_are_solved"),
    [
        (plain, True),
        (ill_conditioned, True),
        (exact_fit, True),
        (with_a_copy, True),
        (weighted_clusters, True),
        (rare_value, False),
        (twins_but_for_a_row, False),
    ],
)
def test_the_shifts_give_what_the_decompositions_do(make, all_are_solved, both_routes):
    table, choices = make(np.random.default_rng(0))
    data = prepare(table, "y", **choices)
    expected, found, share_solved = both_routes(data, alpha_grid(data))
    assert share_solved == 1 if all_are_solved else 0.5 < share_solved < 1
    np.testing.assert_allclose(found.std, expected.std, rtol=0.005, atol=1e-12)
    assert not (np.abs(found.mean - expected.mean) > 0.005 * expected.std + 1e-12).any()
    np.testing.assert_array_equal(np.isnan(found.ols_draws), np.isnan(expected.ols_draws))
    np.testing.assert_allclose(found.score_bands, expected.score_bands, atol=1e-3)
    assert found.notices == expected.notices


@pytest.mark.parametrize("alphas", [[0], [0.1], [3, 0, 0.1, 0.1]])
def test_a_few_alphas_are_each_solved(alphas, both_routes):
    expected, found, _ = both_routes(prepare(correlated(200, 30, 0.9), "y"), alphas)
    np.testing.assert_allclose(found.std, expected.std, rtol=0.002)
    np.testing.assert_allclose(found.ols_noise_part, expected.ols_noise_part, rtol=0.25)
