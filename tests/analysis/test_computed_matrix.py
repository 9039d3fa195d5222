"""A very large table keeps no standardised copy, and gives the same results."""

import json

import numpy as np
import pandas as pd
import pytest
from hazards import mistyped, subjects, trend
from samples import correlated

from softmode.analysis import analyze, prepare, to_json
from softmode.analysis.dataset import matrix
from softmode.analysis.pipeline.outputs import available_tables
from softmode.analysis.resampling import moments


def mixed(rng):
    table = correlated(300, 4, seed=1).assign(
        site=rng.choice(list("abc"), 300), same=7.0, mass=rng.uniform(0.5, 2, 300)
    )
    table.loc[[5, 17], "x1"] = np.nan
    return table


CASES = {
    "mixed": (mixed, {"row_weight": "mass", "squares": ["x0"]}),
    "clusters": (lambda rng: subjects(rng, 300)[0], {}),
    "trend": (lambda rng: trend(rng, 200)[0], {}),
    "mistyped": (lambda rng: mistyped(rng, 200)[0], {}),
    "wide": (lambda rng: correlated(30, 40), {}),
}


@pytest.fixture
def no_copies(monkeypatch):
    def start():
        monkeypatch.setattr(matrix, "MOST_KEPT_CELLS", 0)
        monkeypatch.setattr(moments, "_MOST_COPIED_CELLS", 0)

    return start


def to_six_digits(results):
    return json.loads(json.dumps(to_json(results)), parse_float=lambda text: pytest.approx(float(text), 1e-6))


@pytest.mark.parametrize("case", CASES)
def test_every_result_is_the_same_without_the_copy(case, no_copies):
    make, settings = CASES[case]
    table = make(np.random.default_rng(0)).rename(columns={"outcome": "y"})
    kept = analyze(table, target="y", n_resamples=20, **settings)
    expected = to_six_digits(kept)
    expected_tables = available_tables(kept) | {"predictions": kept.predict(table)}

    no_copies()
    computed = analyze(table, target="y", n_resamples=20, **settings)
    assert isinstance(computed.data.values, matrix.ComputedMatrix)
    assert json.loads(json.dumps(to_json(computed))) == expected
    tables = available_tables(computed) | {"predictions": computed.predict(table)}
    assert list(tables) == list(expected_tables)
    for name in ("predictions", "weights"):
        pd.testing.assert_frame_equal(tables[name], expected_tables[name], rtol=1e-6)


@pytest.mark.parametrize(
    "index",
    [
        np.s_[:],
        np.s_[3:9, :-1],
        np.s_[::7, -1],
        np.s_[:, [2, 0]],
        np.s_[:, (1,)],
        np.s_[:, ()],
        np.s_[np.array([4, 4, 1]), 2],
        np.s_[np.array([[1, 2], [3, 0]])],
        np.s_[np.arange(50) % 3 == 0, -1],
    ],
)
def test_it_is_indexed_like_the_array(index, no_copies):
    table = correlated(50, 3)
    expected = ((table - table.mean()) / table.std(ddof=0)).to_numpy()
    no_copies()
    np.testing.assert_allclose(prepare(table, "y").values[index], expected[index], atol=1e-14)


def test_a_later_edit_of_the_frame_does_not_reach_the_data_set(no_copies):
    table = correlated(50, 3)
    no_copies()
    data = prepare(table, "y")
    before = data.values[:]
    table.iloc[7, 0] = 1e6
    np.testing.assert_array_equal(data.values[:], before)
