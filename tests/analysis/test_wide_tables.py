"""The routes that spare a wide table its d × d matrices, each against the plain route."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from samples import correlated

from softmode.analysis import Settings, prepare, spectrum, verdict
from softmode.analysis.arrays import identity, inverse_of_upper
from softmode.analysis.dataset.tables import as_table
from softmode.analysis.pipeline.analyses import modes
from softmode.analysis.pipeline.csv_text import to_text
from softmode.analysis.pipeline.engine import Engine
from softmode.analysis.selection import pruning
from softmode.analysis.selection.problem import Problem
from softmode.analysis.verdict.effects import shared_mode


@pytest.mark.parametrize("forced", [(), (3,)])
def test_pruning_among_the_rows_drops_the_same_terms(forced, monkeypatch):
    table = correlated(25, 60, 0.8).assign(kind=list("abcde") * 5)
    data = prepare(table, "y", categories=["kind"])
    terms = tuple(term.features for term in data.terms)
    free = tuple(term for term in range(len(terms)) if term not in forced)
    problem = Problem(
        spectrum(data).factor, terms, ((),) * len(terms), forced, free, 20, np.inf, lambda: data.values
    )
    assert len(pruning._pruned_among_rows(problem, (*forced, *free))) < 30
    subsets = list(pruning.pruning(problem))
    monkeypatch.setattr(pruning, "_pruned_among_rows", lambda problem, subset: subset)
    assert len(subsets) > 10 and subsets == list(pruning.pruning(problem))


def test_the_shared_mode_of_more_features_than_rows():
    table = correlated(10, 30, 0.99)
    values, vectors = np.linalg.eigh(table.drop(columns="y").corr())
    found = shared_mode(spectrum(prepare(table, "y")), list(range(30)))
    assert_allclose(found, np.sqrt(values[-1]) * np.abs(vectors[:, -1]))


def test_a_large_correlation_table_is_a_triangle_that_the_modes_complete(monkeypatch):
    monkeypatch.setattr(modes, "_MOST_FEATURES_IN_FULL", 10)
    table = correlated(8, 12)
    truth = table.corr().to_numpy()[:-1]
    results = Engine().on_demand(as_table(table), Settings(target="y"))
    written = modes.correlation_table.build(results).to_numpy()
    assert_allclose(written[:, :-1], np.where(np.tri(12), truth[:, :-1], np.nan), atol=5e-6)
    assert_allclose(written[:, -1], truth[:, -1])
    eigenmodes = modes.eigenmodes_table.build(results).to_numpy()
    assert_allclose(eigenmodes[:, 1:].T * eigenmodes[:, 0] @ eigenmodes[:, 1:], truth[:, :-1], atol=1e-12)


def test_only_a_very_wide_table_is_written_with_fewer_digits():
    thirds = pd.DataFrame(np.full((1, 600), 1 / 3))
    assert to_text(thirds).endswith(",0.333333\n")
    assert to_text(thirds.T).endswith(f",{1 / 3}\n")


def test_a_triangle_times_its_inverse_is_the_identity():
    triangle = np.linalg.qr(np.random.default_rng(0).normal(size=(200, 77)), "r")
    assert_allclose(triangle @ inverse_of_upper(triangle), identity(77), atol=1e-13)


def test_a_wide_table_lists_only_the_groups_that_were_asked_for():
    data = prepare(correlated(10, 30, 0.95), "y")
    assert not verdict(data).groups
    assert [group.name for group in verdict(data, groups={"A": ["x1", "x2"]}).groups] == ["A"]
