"""Predictions for new rows: their values, intervals, flags and reasons."""

import numpy as np
import pandas as pd
import pytest
from prediction_trials import Design, trial
from samples import correlated, ridge
from scipy import stats

from softmode.analysis import InputError, Unavailable, prepare, to_json
from softmode.analysis.dataset.tables import as_table
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.coefficients import printed
from softmode.analysis.pipeline.analyses.new_rows import (
    new_rows_table,
    predicting_equation,
    predictions_of,
    rows_sentences,
)
from softmode.analysis.pipeline.engine import Engine
from softmode.analysis.pipeline.focus import Focus
from softmode.analysis.prediction.leverage import held_out_leverages
from softmode.analysis.prediction.printed_rows import PrintedRows
from softmode.analysis.prediction.tails import beyond_the_largest
from softmode.analysis.settings import Settings


def results_of(table, new=None, **changes):
    settings = Settings().changed(**{"target": "y", **changes})
    return Engine().on_demand(
        as_table(table), settings, Focus(new_rows=None if new is None else as_table(new))
    )


def mixtures(n=300, seed=0):
    """`total` is nearly a + b, and `twin` nearly 2·c."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.uniform(0, 10, (n, 3)), columns=["a", "b", "c"])
    table["total"] = table.a + table.b + rng.normal(0, 0.1, n)
    table["twin"] = 2 * table.c + rng.normal(0, 0.3, n)
    table["site"] = rng.choice(["A", "B"], n)
    return table.assign(y=20 + table.a - table.c + 2 * (table.site == "B") + rng.normal(size=n))


ORDINARY = {"a": 5.0, "b": 4.0, "c": 3.0, "total": 9.0, "twin": 6.0, "site": "A"}


@pytest.fixture(scope="module")
def model():
    return results_of(mixtures())


@pytest.mark.parametrize("alpha", [None, 0, 0.37])
def test_predictions_are_ridge_at_the_best_alpha_or_the_users(alpha):
    table = correlated(80, 6, noise=3)
    train, new = table.iloc[:60], table.iloc[60:]
    results = results_of(train, alpha=alpha)
    used = results[steps.plateau].best_alpha if alpha is None else alpha
    x, y = train.drop(columns="y"), train["y"]
    scores = (new[x.columns] - x.mean()) / x.std(ddof=0)
    expected = scores @ ridge(x.to_numpy(), y.to_numpy(), used) * y.std(ddof=0) + y.mean()
    found = results.predict(new[new.columns[::-1]])
    assert list(found.columns[:4]) == ["predicted", "low", "high", "outside"]
    pd.testing.assert_series_equal(found["predicted"], expected, check_names=False)
    assert results[steps.score].alpha == used


def test_intervals_approach_the_textbook_ones_under_gaussian_noise():
    table = correlated(4000, 3)
    new = pd.DataFrame([[0, 0, 0], [40, -40, 40]], columns=["x0", "x1", "x2"])
    found = results_of(table, alpha=0).predict(new, level=0.9)
    design = np.column_stack([np.ones(4000), table[new.columns]])
    sigma = np.sqrt(np.linalg.lstsq(design, table["y"])[1][0] / 3996)
    rows = np.column_stack([np.ones(2), new])
    leverages = np.einsum("ij,jk,ik->i", rows, np.linalg.inv(design.T @ design), rows)
    assert leverages[1] > 1
    expected = 2 * stats.t.ppf(0.95, 3996) * sigma * np.sqrt(1 + leverages)
    assert (found["high"] - found["low"]).to_numpy() == pytest.approx(expected, rel=0.04)


@pytest.mark.parametrize("shape", [(40, 5), (12, 30)])
def test_held_out_leverages_are_those_of_a_refit(shape):
    table = correlated(*shape).assign(w=np.arange(shape[0]) % 3 + 1)
    x, weights = table.drop(columns=["y", "w"]).to_numpy(), table["w"].to_numpy()
    fold = np.arange(shape[0]) % 4
    found = held_out_leverages(prepare(table, "y", row_weight="w"), fold, np.array([0.05]))[:, 0]
    train = fold != 1
    covariance = np.cov(x[train].T, aweights=weights[train], ddof=0)
    scale = np.sqrt(np.diag(covariance))
    z = (x[~train] - np.average(x[train], axis=0, weights=weights[train])) / scale
    precision = np.linalg.inv(covariance / np.outer(scale, scale) + 0.05 * np.eye(shape[1]))
    assert found[~train] == pytest.approx((1 + np.einsum("ij,jk,ik->i", z, precision, z)) / train.sum())


def test_the_limit_beyond_the_largest_has_its_chance_for_an_exponential_tail():
    rng = np.random.default_rng(0)
    chances = [np.exp(-beyond_the_largest(rng.exponential(size=30), 0.004)) for _ in range(3000)]
    assert 0.002 < np.mean(chances) < 0.006


@pytest.mark.parametrize(
    "design",
    [Design(30, 6), Design(200, 8, noise="skewed"), Design(300, 6, cluster_size=10), Design(40, 60, r=0.95)],
    ids=["small", "skewed", "clusters", "wide"],
)
def test_intervals_cover_and_flags_find_broken_relations(design):
    n_sets = 60 if design.n * design.d < 200 else 20  # the shares vary more between small tables
    shares = np.mean([trial(design, seed) for seed in range(n_sets)], axis=0)
    covered, ordinary, broken_pair, broken_sum = shares
    assert 0.92 < covered < 0.98  # the benchmark, with more data sets, holds it to 93–97%
    assert ordinary <= 0.02
    assert min(broken_pair, broken_sum) >= 0.95


def test_each_flag_names_the_range_or_the_relation(model):
    changes = [{}, {"a": 12, "total": 16}, {"twin": 14}, {"total": 12}, {"b": -2, "total": 3}]
    found = model.predict(pd.DataFrame([ORDINARY | change for change in changes]))
    assert found["outside"].tolist() == [False, True, True, True, True]
    reasons = found["reason"].tolist()
    assert reasons[0] == ""
    assert reasons[1].startswith("a is above the values seen, 0")
    assert reasons[4].startswith("b is below")
    assert {"twin", "c"} <= set(reasons[2].replace("·", " ").replace(",", " ").split())
    assert {"total", "a", "b", "≈"} <= set(reasons[3].replace("·", " ").replace(",", " ").split())


def test_a_broken_exact_relation_is_flagged_and_a_rounded_one_is_not():
    table = mixtures().assign(total=lambda t: t.a + t.b).drop(columns=["twin", "site"])
    new = pd.DataFrame([ORDINARY | {"total": 9.00001}, ORDINARY | {"total": 9.1}])
    found = results_of(table).predict(new)
    assert found["outside"].tolist() == [False, True]
    assert found["reason"][1] in {
        f"It breaks the relation {relation}."
        for relation in ("total = a + b", "total = b + a", "a = total − b", "b = total − a")
    }


def test_a_level_seen_once_does_not_blind_the_flags():
    table = mixtures(80)
    table.loc[0, "site"] = "0 first"
    assert results_of(table).predict(pd.DataFrame([ORDINARY | {"total": 12}]))["outside"].all()


def test_a_row_that_cannot_be_predicted_keeps_its_place_with_a_reason(model):
    changes = [{"a": np.nan}, {}, {"site": "C"}, {"c": 1e308}]
    new = pd.DataFrame([ORDINARY | change for change in changes], index=list("wxyz"))
    found = model.predict(new)
    assert found.index.tolist() == list("wxyz")
    assert found["predicted"].isna().tolist() == [True, False, True, False]
    assert found["outside"].tolist() == [False, False, False, True]
    assert "a is missing" in found["reason"]["w"] and "'C'" in found["reason"]["y"]


def test_a_missing_column_and_a_wrong_level_are_named(model):
    with pytest.raises(InputError, match="'twin'"):
        model.predict(pd.DataFrame([ORDINARY]).drop(columns="twin"))
    with pytest.raises(InputError, match="level"):
        model.predict(pd.DataFrame([ORDINARY]), level=95)
    with pytest.raises(Unavailable, match="target"):
        results_of(mixtures(), target=None, no_target=True).predict(mixtures(5))


def test_a_logged_target_comes_back_in_its_own_units_and_is_scored_there():
    new = mixtures(200, seed=1).assign(low=[f"s{i}" for i in range(200)])
    new.loc[0, "y"] = np.nan
    results = results_of(mixtures(), new, log=["y"])
    found = predictions_of(results)
    errors = (found.predicted - new["y"]).dropna()
    assert found.test.n_rows == 199
    assert found.test.rmse == pytest.approx(np.sqrt(np.mean(errors**2))) and found.test.rmse < 1.3
    assert found.test.bias == pytest.approx(errors.mean())
    assert found.test.r2 == pytest.approx(1 - np.mean(errors**2) / new["y"].var(ddof=0))
    frame = new_rows_table.build(results)
    assert frame["low (2)"].tolist() == new["low"].tolist()
    assert (frame["low"] < frame["predicted"]).all()


def test_rows_with_a_blank_target_are_predicted_unless_left_out():
    table = mixtures(60)
    table.loc[[4, 9, 20], "y"] = np.nan
    results = results_of(table, drop_rows=[10], n_resamples=20)
    block = to_json(results)["new_rows"]
    assert block["rows"] == [5, 21]
    assert block["predicted"] == pytest.approx(results.predict(table.loc[[4, 20]])["predicted"].tolist())
    assert block["measured"] is None


def test_without_new_rows_no_intervals_are_worked_out():
    results = results_of(mixtures(60), n_resamples=20)
    assert to_json(results)["new_rows"] is None
    assert results.peek(steps.predictor) is None


def test_a_row_that_the_filter_would_have_left_out_is_flagged():
    results = results_of(mixtures(), filters=["site=A"])
    found = results.predict(pd.DataFrame([ORDINARY | {"site": "B"}]))
    assert found["reason"].tolist() == ["The model has seen only rows with site=A."]
    assert found["outside"].all()


def _scaled(factor):
    return correlated(30, 3) * factor


AWKWARD = {
    "three rows": lambda: (correlated(3, 1), {}),
    "four rows, wide": lambda: (correlated(4, 9), {}),
    "two clusters": lambda: (correlated(20, 2).assign(g=np.arange(20) // 10), {"cluster": "g"}),
    "perfect fit": lambda: (correlated(20, 2, noise=0), {}),
    "huge": lambda: (_scaled(1e306), {}),
    "tiny": lambda: (_scaled(1e-300), {}),
    "twins": lambda: (correlated(30, 2).assign(copy=lambda t: t.x0), {"alpha": 0}),
    "wide at alpha 0": lambda: (correlated(10, 20), {"alpha": 0}),
    "a category alone": lambda: (pd.DataFrame({"site": list("aabbccabcc"), "y": np.arange(10.0) % 7}), {}),
    "a weight of exactly 0": lambda: (pd.DataFrame({"x": [-1.0, 1] * 4, "y": [1.0, 1, 2, 2] * 2}), {}),
    "a steep logarithm": lambda: (_scaled(1e-6).assign(y=lambda t: np.exp(t.y * 1e6)), {"log": ["y"]}),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_an_awkward_table_gives_its_table_and_its_predictions_without_a_warning(case):
    table, changes = AWKWARD[case]()
    numeric = table.select_dtypes(float).columns.drop("y")
    far = table.iloc[:2].copy()
    far[numeric] = far[numeric].iloc[:, ::-1].to_numpy() * 20
    results = results_of(table, pd.concat([table, far]), tolerance=0.1, **changes)
    assert len(printed(results).rows) == results.data.n_features + 1
    assert predicting_equation(results).text().startswith(("y = ", "ln(y) = "))
    found = predictions_of(results)
    assert rows_sentences(results, found)
    assert all(PrintedRows(found).cells(row)[0] == str(row + 1) for row in range(found.n_rows))
    own = slice(len(table))
    assert (found.low[own] <= found.high[own]).all() and np.isfinite(found.predicted[own]).all()
    assert not found.outside[own].any()
