"""Shortlists against an exact sum, known truths and the examples."""

import math
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import shortlist_designs as designs
from samples import autoregressive, correlated, frame
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict

from softmode.analysis import InputError, Unavailable, analyze, prepare, read_example, shortlists, to_json
from softmode.analysis.resampling.plan import make_plan
from softmode.analysis.shortlists import sampler
from softmode.analysis.shortlists.design_effect import design_effect
from softmode.analysis.shortlists.posterior import PRECISIONS, SIZE_DECAY
from softmode.analysis.shortlists.wording import assumptions, statements
from softmode.analysis.work import Cancelled, watched


def exact_inclusion(blocks, y):
    """By the sum over all subsets of the terms. A block is a term's columns, each with mean 0 and SD 1."""
    n_rows = len(y)
    x = np.column_stack(blocks)
    owners = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    gram = x.T @ x
    pulls = x.T @ (y - y.mean()) / np.linalg.norm(y - y.mean())
    subsets = [s for size in range(len(blocks) + 1) for s in combinations(range(len(blocks)), size)]
    members = np.zeros((len(subsets), len(blocks)), bool)
    for row, subset in zip(members, subsets, strict=True):
        row[list(subset)] = True
    used = members[:, owners]
    grams = gram * used[:, :, None] * used[:, None]
    log_priors = np.array(
        [len(s) * math.log(SIZE_DECAY) - math.log(math.comb(len(blocks), len(s))) for s in subsets]
    )
    logs = []
    for precision in PRECISIONS:
        scaled = np.eye(len(gram)) + grams / precision
        explained = (np.linalg.solve(scaled, (pulls * used)[..., None])[..., 0] * pulls * used).sum(
            axis=1
        ) / precision
        logs.append(log_priors - np.linalg.slogdet(scaled)[1] / 2 - (n_rows - 1) / 2 * np.log(1 - explained))
    weights = np.exp(np.array(logs) - np.max(logs)).sum(axis=0)
    return weights @ members / weights.sum()


def standardised(table):
    return [
        ((table[name] - table[name].mean()) / table[name].std(ddof=0)).to_numpy()[:, None] for name in table
    ]


def claims(result):
    return {frozenset(zip(each.features, each.signs, strict=True)) for each in result.sets}


@pytest.mark.parametrize(
    ("n_rows", "n_features", "r"), [(80, 15, 0.9), (12, 14, 0.5), (400, 8, 0.99), (30, 1, 0)]
)
def test_inclusion_matches_the_exact_sum(n_rows, n_features, r):
    rng = np.random.default_rng(n_rows)
    x = autoregressive(rng, (n_rows, n_features), r, axis=1)
    table = frame(x, 0.6 * x[:, 0] - 0.9 * x[:, n_features // 2] + rng.normal(size=n_rows))
    exact = exact_inclusion(standardised(table.drop(columns="y")), table.y.to_numpy())
    assert shortlists(prepare(table, "y")).inclusion == pytest.approx(exact, abs=0.03)


def test_a_category_acts_whole_whatever_its_reference_level():
    rng = np.random.default_rng(3)
    kind = rng.integers(4, size=90)
    x = rng.normal(size=(90, 3)) + 0.5 * (kind == 1)[:, None]
    table = frame(x, x[:, 0] + np.array([0, 0.9, 0, -0.3])[kind] + rng.normal(size=90))
    levels = np.eye(4)[kind][:, 1:]
    basis = np.linalg.qr(levels - levels.mean(axis=0))[0] * np.sqrt(90)
    exact = exact_inclusion([*standardised(table.drop(columns="y")), basis], table.y.to_numpy())
    assert 0.05 < exact[-1] < 0.999
    for reference in "ac":
        data = prepare(table.assign(kind=np.array(list("abcd"))[kind]), "y", references={"kind": reference})
        assert shortlists(data).inclusion == pytest.approx(exact[[0, 1, 2, 3, 3, 3]], abs=0.03)


def test_a_category_is_listed_with_the_signs_of_its_levels():
    table = correlated(300, 3).assign(kind=list("abc") * 100)
    table["y"] += table.kind.map({"a": 0, "b": 2, "c": -2})
    assert frozenset({("kind=b", 1), ("kind=c", -1)}) in claims(shortlists(prepare(table, "y")))


def test_exact_twins_form_one_list_with_aligned_signs():
    table = correlated(200, 3, 0.0)
    table = table.assign(y=table.x0 + np.random.default_rng(1).normal(size=200), twin=-table.x0)
    result = shortlists(prepare(table, "y"))
    assert claims(result) == {frozenset({("x0", 1), ("twin", -1)})}
    assert result.inclusion[0] == pytest.approx(result.inclusion[3], abs=0.03)


def test_a_noiseless_target_gives_its_own_features():
    table = correlated(50, 8, 0.9)
    result = shortlists(prepare(table.assign(y=table.x1 - 2 * table.x5), "y"))
    assert claims(result) == {frozenset({("x1", 1)}), frozenset({("x5", -1)})}


def test_a_control_takes_its_proxy_s_place():
    rng = np.random.default_rng(0)
    x = autoregressive(rng, (60, 4), 0.995, axis=1)
    data = prepare(frame(x, x[:, 0] + rng.normal(size=60)), "y")
    assert len(shortlists(data).sets[0].features) > 1
    controlled = shortlists(data, controls="x0")
    assert not controlled.sets and controlled.inclusion[0] == 1 and controlled.held == ("x0",)


def test_row_weights_choose_the_rows_that_count_and_their_scale_changes_nothing():
    table = correlated(400, 3, 0.0)
    first = np.arange(400) % 2 == 0
    noise = np.random.default_rng(5).normal(size=400)
    table = table.assign(y=np.where(first, table.x0, table.x1) + noise, w=np.where(first, 1, 1e-3))
    result = shortlists(prepare(table, "y", row_weight="w"))
    assert claims(result) == {frozenset({("x0", 1)})}
    assert result.evidence.n_rows == pytest.approx(200, rel=0.1)
    scaled = shortlists(prepare(table.assign(w=1e6 * table.w), "y", row_weight="w"))
    assert scaled.inclusion == pytest.approx(result.inclusion)


def test_the_design_effect_is_that_of_the_clustered_sandwich():
    rng = np.random.default_rng(0)
    unit = np.arange(90_000) // 9
    x = rng.normal(size=10_000)[unit]
    table = frame(x[:, None], x + rng.normal(size=10_000)[unit] + rng.normal(size=90_000)).assign(unit=unit)
    data = prepare(table.sample(frac=1, random_state=0), "y", cluster="unit")
    for model in ([], [0]):  # 1 + (m − 1)·ρ
        assert design_effect(data, make_plan(data), model) == pytest.approx(1 + 8 * 0.5, rel=0.06)


def test_replicate_spectra_with_an_unrelated_target_get_no_shortlist():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(15, 60)).repeat(8, axis=0) + 0.01 * rng.normal(size=(120, 60))
    table = frame(x, rng.normal(size=15).repeat(8) + 0.05 * rng.normal(size=120)).assign(
        sample=np.arange(120) // 8
    )
    result = shortlists(prepare(table, "y", cluster="sample"))
    assert not result.sets and not result.fragile and result.evidence.n_rows < 20


def test_the_neighbour_of_a_u_shaped_effect_is_fragile():
    """x0 has no straight effect, so it is in no small model. Hinges follow a parabola only roughly."""
    n_caught = 0
    for seed in range(6):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=(1000, 3))
        x[:, 1] += x[:, 0] ** 2
        result = shortlists(prepare(frame(x, x[:, 0] ** 2 + x[:, 2] + rng.normal(size=1000)), "y"))
        assert frozenset({("x2", 1)}) in claims(result)
        for fragile in result.fragile:
            assert fragile.features == ("x1",) and "x0" in fragile.failure and result.inclusion[1] <= 0.5
            n_caught += 1
    assert n_caught >= 5


def test_a_mistyped_row_makes_no_shortlist_even_in_a_wide_table():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(60, 80))
    y = rng.normal(size=60)
    x[5, 9] = y[5] = 40
    result = shortlists(prepare(frame(x, y), "y"))
    assert not result.sets and result.fragile[0].features == ("x9",)
    assert "acts" not in " ".join(assumptions(result))


@pytest.mark.parametrize("design", [designs.SPARSE["the same at r = 0.95"], designs.wide, designs.clusters])
def test_sets_hold_a_true_effect(design):
    score = designs.Score()
    for seed in range(3):
        trial = design(np.random.default_rng(seed))
        score.add(trial.truth, designs.as_sets(shortlists(trial.data())))
    assert score.n_sets - score.n_right <= 1 and score.sharpness > 0.25


def test_pure_noise_gets_none():
    assert not any(
        shortlists(designs.noise(100, 12, np.random.default_rng(seed)).data()).sets for seed in range(10)
    )


def test_where_everything_acts_the_largest_effects_are_listed():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(5000, 40))
    result = shortlists(prepare(frame(x, x @ 0.9 ** np.arange(40) + rng.normal(size=5000)), "y"))
    assert result.evidence.is_discounted
    assert [each.features for each in result.sets[:3]] == [("x0",), ("x1",), ("x2",)]


@pytest.mark.parametrize("name", ["cement", "diabetes", "suppressor", "glass"])
def test_ten_seeds_tell_the_same_story(name):
    data = prepare(read_example(name))
    checks = ()  # those of the whole model do not depend on the seed
    first, *others = (statements(shortlists(data, seed, checks=checks)) for seed in range(10))
    for other in others:
        assert len(other) == len(first)
        for statement in first:
            (match,) = (each for each in other if set(each.features) & set(statement.features))
            assert match.sign == statement.sign


def test_glass_is_answered_in_the_headline_and_the_json():
    results = analyze(read_example("glass"))
    assert "theta 2.0–2.5 (+)" in results.summary
    document = to_json(results)
    assert {"features": ["theta_2.0", "theta_2.5"], "signs": [1, 1]}.items() <= next(
        each for each in document["shortlists"] if "theta_2.0" in each["features"]
    ).items()
    assert document["inclusion"] == pytest.approx(shortlists(results.data).inclusion)


def test_a_slope_in_raw_spectra_is_one_band_of_both_signs():
    (statement,) = statements(shortlists(prepare(read_example("tecator"))))
    assert statement.sign == 0
    numbers = statement.band.family.numbers[list(statement.band.extent)]
    assert numbers[0] < 930 < numbers[-1]  # where fat absorbs


def test_a_band_s_errors_are_those_of_plain_cross_validation():
    rng = np.random.default_rng(0)
    x = autoregressive(rng, (3000, 20), 0.9, axis=1)
    table = frame(x, 5 * (x[:, 4] - x[:, 15] + rng.normal(size=3000)))
    bands = to_json(analyze(table, target="y"))["shortlist_details"]["bands"]
    assert sorted(band["features"] for band in bands) == [["x15"], ["x4"]]

    def rmse(columns):
        return np.std(table.y - cross_val_predict(LinearRegression(), table[columns], table.y, cv=10))

    for band in bands:
        others = [name for name in table if name not in ("y", *band["features"])]
        assert [band["rmse_alone"], band["rmse_without"]] == pytest.approx(
            [rmse(band["features"]), rmse(others)], 0.005
        )


def test_chains_that_disagree_run_longer_and_say_so(monkeypatch):
    data = prepare(correlated(100, 6, 0.9), "y")
    progress = []
    monkeypatch.setattr(sampler, "DISAGREEMENT", 0.0)
    with watched(lambda fraction, partial: progress.append(fraction)):
        result = shortlists(data)
    assert [each for each in progress if each][-sampler.MAX_ROUNDS :] == pytest.approx([1 / 3, 2 / 3, 1])
    assert "did not settle" in result.notices[0].text


def test_it_can_be_cancelled_in_the_middle():
    calls = []

    def watcher(fraction, partial):
        calls.append(fraction)
        if len(calls) > 50:
            raise Cancelled

    with watched(watcher), pytest.raises(Cancelled):
        shortlists(prepare(correlated(100, 6), "y"))


def test_impossible_requests_say_why():
    table = correlated(60, 3).assign(site=np.arange(60) // 10)
    with pytest.raises(Unavailable, match="Too few rows"):
        shortlists(prepare(table.iloc[:5, :4], "y"))
    with pytest.raises(Unavailable, match="Too few clusters"):
        shortlists(prepare(table, "y", cluster="site"))
    with pytest.raises(Unavailable, match="none to shortlist"):
        shortlists(prepare(table, "y"), controls="*")
    with pytest.raises(InputError, match="prepare"):
        shortlists(pd.DataFrame(table))
