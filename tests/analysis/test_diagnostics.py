"""Residuals, leverage, running means, T² and Q, against statsmodels, scikit-learn and simulation."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from samples import correlated, frame
from scipy import stats

from softmode.analysis import Unavailable, analyze, prepare, read_example, row_diagnostics, spectral_distances
from softmode.analysis.diagnostics.influence import LARGE_COOK
from softmode.analysis.diagnostics.patterns import find_patterns, running_mean, term_values
from softmode.analysis.diagnostics.row_labels import row_name
from softmode.analysis.diagnostics.sample import SAMPLE_ROWS, sample_with_extremes
from softmode.analysis.pipeline import steps


def with_intercept(table):
    return sm.add_constant(table.drop(columns="y").to_numpy())


@pytest.mark.parametrize("weighted", [False, True])
def test_the_table_of_residuals_agrees_with_statsmodels(weighted):
    table = correlated(50, 4)
    weights = np.resize([1.0, 2.0, 5.0], 50) if weighted else np.ones(50)
    roots = np.sqrt(weights)
    fit = sm.OLS(table.y.to_numpy() * roots, with_intercept(table) * roots[:, None]).fit()
    influence = fit.get_influence()

    ours = row_diagnostics(prepare(table.assign(w=weights), "y", row_weight="w")).to_frame()
    assert_array_equal(ours.index, np.arange(1, 51))
    assert_allclose(ours.measured, table.y)
    assert_allclose(ours.fitted, fit.fittedvalues / roots)
    assert_allclose(ours.residual, fit.resid / roots)
    assert_allclose(ours.studentised_residual, influence.resid_studentized_external)
    assert_allclose(ours.leverage, influence.hat_matrix_diag)
    assert_allclose(ours.cooks_distance, influence.cooks_distance[0])
    ranks = stats.rankdata(ours.studentised_residual)
    assert_allclose(ours.expected_if_normal, stats.t.ppf((ranks - 0.5) / 50, fit.df_resid - 1))


def test_a_wide_table_gets_the_diagnostics_of_ridge():
    table = correlated(25, 60, 0.9)
    found = row_diagnostics(prepare(table, "y"))
    assert found.alpha == analyze(table, "y", n_resamples=20)[steps.score].alpha > 0
    z = stats.zscore(table.to_numpy())
    penalty = np.column_stack([np.zeros(60), np.sqrt(25 * found.alpha) * np.eye(60)])
    fit = sm.OLS(np.append(z[:, -1], np.zeros(60)), np.vstack([sm.add_constant(z[:, :-1]), penalty])).fit()
    influence = fit.get_influence()
    assert_allclose(found.residuals, fit.resid[:25] * table.y.std(ddof=0))
    assert_allclose(found.leverage, influence.hat_matrix_diag[:25])
    assert_allclose(found.studentised, influence.resid_studentized_external[:25])
    # Its parameters are counted by the trace of the hat matrix.
    assert_allclose(found.cooks_distance * found.leverage.sum(), influence.cooks_distance[0][:25] * 61)


def test_the_contour_passes_through_a_row_of_that_cooks_distance():
    from scipy.optimize import brentq

    table = correlated(30, 2)
    table.loc[0, "x0"] = 4.0

    def moved(y):
        return row_diagnostics(prepare(table.assign(y=np.append(y, table.y[1:])), "y"))

    fitted = sm.OLS(table.y[1:], with_intercept(table)[1:]).fit().predict(with_intercept(table)[:1])[0]
    found = moved(brentq(lambda y: moved(y).cooks_distance[0] - LARGE_COOK, fitted, fitted + 50))
    assert np.interp(found.leverage[0], *found.large_cook) == pytest.approx(found.studentised[0], rel=0.005)


def test_normal_noise_stays_in_the_band_and_is_seldom_odd():
    rng = np.random.default_rng(0)
    found = row_diagnostics(prepare(correlated(60, 2), "y"))
    ranked = np.sort(rng.standard_t(found.freedom, size=(4000, 60)), axis=1)
    ranks = np.round(60 * stats.t.cdf(found.envelope.expected, found.freedom) - 0.5).astype(int)
    is_inside = (ranked[:, ranks] > found.envelope.low) & (ranked[:, ranks] < found.envelope.high)
    assert_allclose(is_inside.mean(axis=0), 0.95, atol=0.015)
    has_odd = [
        len(row_diagnostics(prepare(correlated(60, 2, seed=seed), "y")).odd) > 0 for seed in range(100)
    ]
    assert np.mean(has_odd) < 0.12


def test_a_row_that_the_fit_must_pass_through_has_no_studentised_residual():
    table = correlated(30, 1).assign(kind=["lone", *"ab" * 14, "a"])
    found = row_diagnostics(prepare(table, "y"))
    assert found.leverage[0] == pytest.approx(1)
    assert np.isnan([found.studentised[0], found.expected[0], found.cooks_distance[0]]).all()
    assert np.isfinite(found.expected[1:]).all()
    with pytest.raises(Unavailable, match="perfect"):
        row_diagnostics(prepare(correlated(30, 2, noise=0), "y"))


@pytest.mark.parametrize("unit", [1, 1e-300, 1e300])
def test_the_running_mean_is_lowess(unit):
    rng = np.random.default_rng(0)
    x = rng.gamma(2, size=300)
    y = np.sin(x) + rng.normal(size=300)
    trend = running_mean(x * unit, y)
    expected = sm.nonparametric.lowess(y, x, frac=2 / 3, it=0, xvals=trend.x / unit)
    assert_allclose(trend.mean, expected, atol=1e-9)


def test_few_values_and_levels_get_their_means():
    x = np.repeat([0.0, 1.0, 5.0], 4)
    assert_allclose(running_mean(x, np.arange(12.0)), [[0, 1, 5], [1.5, 5.5, 9.5]])
    assert_allclose(running_mean(np.append(x, 9), np.arange(13.0)).x, [0, 1, 5])  # one row has no mean
    mostly_zero = np.append(np.zeros(90), np.arange(1.0, 21))
    assert running_mean(mostly_zero, np.where(mostly_zero == 0, 7.0, 0.0)).mean[0] == pytest.approx(7)

    data = prepare(correlated(12, 1).assign(site=list("abc") * 4), "y", references={"site": "b"})
    site = data.terms[-1]
    levels = np.array([site.reference, *site.levels])
    assert "".join(levels[term_values(data, site, np.arange(12)).astype(int)]) == "abc" * 4


def test_the_feature_with_a_curve_is_shown_first():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(200, 5))
    data = prepare(frame(x, x.sum(axis=1) + 0.5 * x[:, 3] ** 2 + rng.normal(size=200)), "y")
    assert find_patterns(row_diagnostics(data)).most_bent == "x3"


def test_a_sample_keeps_the_odd_rows():
    values = np.random.default_rng(0).normal(size=(2, 100_000))
    values[0, 7] = 9
    values[1, [11, 12]] = [-6, np.nan]
    sample = sample_with_extremes(*values)
    assert {7, 11} <= set(sample) and len(sample) < 1.25 * SAMPLE_ROWS


def test_rows_are_named_by_number_and_label():
    table = correlated(24, 2).assign(
        town=[f"town {i}" for i in range(24)], subject_id=np.repeat(np.arange(301, 313), 2), row=range(1, 25)
    )
    data = prepare(table, "y", features=["x0", "x1"], drop_rows=[1])
    assert row_name(data, 4) == "row 5 (town 4, subject_id 303)"
    assert row_diagnostics(data).to_frame().loc[5, "town"] == "town 4"
    assert row_name(prepare(correlated(24, 2), "y"), 4) == "row 5"


def test_t2_and_q_agree_with_principal_components():
    from sklearn.decomposition import PCA

    data = prepare(read_example("tecator"), derivative=1)
    found = spectral_distances(data)
    z = stats.zscore(data.to_frame().to_numpy()[:, :-1])
    model = PCA(0.99, svd_solver="full").fit(z)
    scores = model.transform(z)
    assert found.n_modes == model.n_components_
    assert_allclose(found.t2, (scores**2 / model.explained_variance_).sum(axis=1))
    assert_allclose(found.q, np.square(z - model.inverse_transform(scores)).sum(axis=1))
    offset = scores[0] - scores[1:].mean(axis=0)
    assert found.t2_from_others[0] == pytest.approx(offset @ np.linalg.solve(np.cov(scores[1:].T), offset))


def test_one_normal_spectrum_in_a_hundred_passes_each_limit():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(20_000, 3)) @ rng.normal(size=(3, 40)) + 0.05 * rng.normal(size=(20_000, 40))
    table = pd.DataFrame(x).add_suffix(" nm").assign(temperature=rng.normal(size=20_000))
    found = spectral_distances(prepare(table, no_target=True))
    assert found.n_modes == 3
    assert np.mean(found.t2 > found.t2_limit) == pytest.approx(0.01, abs=0.003)
    assert np.mean(found.q > found.q_limit) == pytest.approx(0.012, abs=0.006)
    with pytest.raises(Unavailable, match="needs a spectrum"):
        spectral_distances(prepare(correlated(30, 5), "y"))
