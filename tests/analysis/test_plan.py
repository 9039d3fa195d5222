"""Clusters that were not declared, clusters together with blocks, and the order of the rows."""

import hazards
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from samples import autoregressive, frame, superconductivity

from softmode.analysis import Settings, cross_validate, prepare, verdict
from softmode.analysis.resampling.plan import PlanKind, make_plan, plan_notices
from softmode.analysis.resampling.timeline import timeline


@pytest.mark.parametrize("as_numbers", [False, True])
def test_a_found_cluster_column_counts_as_a_declared_one_and_can_be_taken_back(as_numbers):
    table = hazards.subjects(np.random.default_rng(0), 300)[0]
    if as_numbers:
        table["subject"] = table.subject.str[1:].astype(int)
    data = prepare(table, "outcome")
    assert_allclose(verdict(data).errors, verdict(prepare(table, "outcome", cluster="subject")).errors)
    (notice,) = plan_notices(data, make_plan(data), "auto", None)
    assert notice.changes == {Settings.no_cluster: True}
    assert make_plan(prepare(table, "outcome", no_cluster=True)).kind is PlanKind.ROWS


def test_replicate_spectra_are_clustered_by_their_target():
    rng = np.random.default_rng(0)
    sample = np.arange(75) // 3
    table = frame(
        rng.normal(size=(25, 100))[sample] + 0.1 * rng.normal(size=(75, 100)), rng.normal(size=25)[sample]
    )
    assert make_plan(prepare(table.assign(vial=[f"V{i}" for i in sample]), "y")).n_units == 25


def test_clusters_in_a_series_are_resampled_in_blocks_of_whole_clusters():
    columns = autoregressive(np.random.default_rng(0), (600, 4), 0.9).repeat(2, axis=0)
    table = frame(columns[:, :3], columns[:, 3])
    data = prepare(table, "y", cluster_repeats=True)
    plan = make_plan(data)
    assert plan.kind is PlanKind.BLOCKS
    assert (plan.unit[::2] == plan.unit[1::2]).all()
    assert_allclose(verdict(data).errors, verdict(prepare(table, "y")).errors, rtol=0.25)


def test_making_repeats_clusters_keeps_the_errors_of_superconductivity():
    blocks = superconductivity()
    both = prepare(blocks.table, "critical_temp", cluster_repeats=True)
    ratios = verdict(both, checks=()).errors / verdict(blocks, checks=()).errors
    assert np.median(ratios) == pytest.approx(1, abs=0.1)


def _dated_walks(rng):
    return hazards.walks(rng, 200)[0].assign(day=hazards.days(200))


def _numbered_walks(rng):
    return hazards.walks(rng, 200)[0].assign(run=[f"run {i}" for i in range(200)])


def _panel(rng):
    table = hazards.walks(rng, 210)[0]
    return table.assign(state=[f"{chr(65 + i // 7)}x" for i in range(210)], year=1982 + np.arange(210) % 7)


def _named(rng):
    return hazards.saturating(rng, 100)[0].assign(name=[f"{i}th" for i in range(100)])


@pytest.mark.parametrize(
    "make", [_dated_walks, _numbered_walks, _panel, _named, lambda rng: hazards.subjects(rng, 300)[0]]
)
def test_shuffling_a_table_with_a_date_or_an_id_changes_nothing(make):
    rng = np.random.default_rng(0)
    table = make(rng)
    ordered = prepare(table, "outcome")
    shuffled = prepare(hazards.shuffled(table, rng), "outcome")
    assert_allclose(cross_validate(shuffled, [0.1]).r2, cross_validate(ordered, [0.1]).r2)
    assert_allclose(verdict(shuffled).errors, verdict(ordered).errors)
    assert verdict(shuffled).statuses == verdict(ordered).statuses


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%Y %H:%M", "%d %b %Y"])
def test_dates_order_the_rows_however_they_are_spelt(spelling):
    rng = np.random.default_rng(0)
    places = rng.permutation(60)
    dates = pd.date_range("2021-11-20", periods=60, freq="3D")[places].strftime(spelling)
    data = prepare(frame(rng.normal(size=(60, 2)), rng.normal(size=60)).assign(when=dates), "y")
    assert (places[timeline(data).order] == np.arange(60)).all()


def test_a_coarse_date_does_not_hide_the_order_of_a_log():
    columns = autoregressive(np.random.default_rng(0), (3000, 4), 0.8)
    table = frame(columns[:, :3], columns[:, 3]).assign(year=2000 + np.arange(3000) // 300)
    assert make_plan(prepare(table, "y")).kind is PlanKind.BLOCKS


def test_making_few_clusters_a_category_keeps_the_other_choices():
    rng = np.random.default_rng(0)
    table = frame(rng.normal(size=(60, 2)), rng.normal(size=60))
    table = table.assign(site=np.arange(60) % 4, kind=np.arange(60) % 3)
    choices = {"target": "y", "features": ["x0", "kind"], "categories": "kind", "cluster": "site"}
    data = prepare(table, **choices)
    [notice] = plan_notices(data, make_plan(data), "auto", "site")
    edited = Settings(**choices).edited(notice.changes)
    assert edited.features == ("x0", "kind", "site")
    assert edited.categories == ("kind", "site")
