"""Each hazard is found, costs the false marks, and has a remedy that works."""

import hazards
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from samples import frame, from_r

from softmode.analysis import Settings, prepare, verdict
from softmode.analysis.checks import context
from softmode.analysis.checks.evidence import named_rows
from softmode.analysis.checks.findings import Addition, CheckKind, Refit
from softmode.analysis.checks.remedies import take_logarithm
from softmode.analysis.checks.survival import Claim, survives
from softmode.analysis.dataset.prepare import prepare_with
from softmode.analysis.fields import with_changes
from softmode.analysis.resampling.plan import make_plan
from softmode.analysis.verdict.rules import Status


def first_finding(result, kind):
    return next(finding for finding in result.findings if finding.kind is kind)


def remedied(data, finding):
    return prepare_with(data.table, with_changes(data.choices, finding.changes))


@pytest.mark.parametrize(
    ("make", "kind"),
    [
        (hazards.subjects, CheckKind.CLUSTERS),
        (hazards.batches, CheckKind.CODES),
        (hazards.trend, CheckKind.TIME),
        (hazards.season, CheckKind.TIME),
        (hazards.walks, CheckKind.TIME),
        (hazards.saturating, CheckKind.CURVATURE),
        (hazards.coded_sites, CheckKind.CODES),
        (hazards.mistyped, CheckKind.WILD_ROWS),
        (hazards.odd_rows, CheckKind.INFLUENTIAL_ROWS),
        (hazards.maps, CheckKind.SPACE),
    ],
)
def test_a_hazard_is_found_and_its_false_marks_go(make, kind):
    checked = hazards.rates(make, 300, range(20))
    assert checked[kind] >= 0.8
    assert checked["false"] <= 0.1
    assert checked["false"] < hazards.rates(make, 300, range(20), checked=False)["false"]


def test_clean_data_keeps_its_marks_and_gets_few_alarms():
    checked = hazards.rates(hazards.clean, 200, range(30), extras=True)
    unchecked = hazards.rates(hazards.clean, 200, range(30), checked=False, extras=True)
    assert checked["power"] >= unchecked["power"] - 0.02
    assert checked["alarm"] <= 0.1


def test_every_check_that_applies_says_that_it_passed():
    result = verdict(prepare(hazards.clean(np.random.default_rng(1), 200, extras=True)[0], "outcome"))
    assert not result.findings
    assert {check.kind for check in result.passed} >= {
        CheckKind.LEAK,
        CheckKind.WILD_ROWS,
        CheckKind.INFLUENTIAL_ROWS,
        CheckKind.CLUSTERS,
        CheckKind.CODES,
        CheckKind.CURVATURE,
        CheckKind.TIME,
        CheckKind.SPACE,
        CheckKind.CONSTANT_SUM,
    }


def test_mistyped_rows_are_named_by_their_place_in_the_table_and_never_dropped():
    rng = np.random.default_rng(0)
    x = 10 + 2 * hazards.autoregressive(rng, (200, 3), 0.7, axis=1)
    table = hazards.table_of(x, x[:, 0] + rng.normal(size=200))
    table.loc[[20, 90], "a"] *= 10
    table.loc[5, "c"] = np.nan
    data = prepare(table, "outcome", drop_rows=[2])
    result = verdict(data)
    finding = first_finding(result, CheckKind.WILD_ROWS)
    assert (finding.rows, finding.columns, result.n_rows) == ((21, 91), ("a",), 198)
    assert finding.evidence.rows[finding.evidence.flagged].tolist() == [20, 90]
    assert result.statuses[1] is Status.FRAGILE
    assert "wild values" in result.reasons[1]
    assert finding.changes == {Settings.drop_rows: (2, 21, 91)}
    after = verdict(remedied(data, finding))
    assert (after.having(Status.INTERPRETABLE), after.findings) == (["a"], ())


@pytest.mark.parametrize(
    ("shape", "remedy"), [(lambda a: (a - 2) ** 2, "Add its square"), (np.log, "Take the log of a")]
)
def test_the_remedy_for_a_curve_is_the_one_that_fits(shape, remedy):
    rng = np.random.default_rng(0)
    x = rng.uniform(0.1, 5, size=(300, 2))
    data = prepare(hazards.table_of(x, shape(x[:, 0]) + 0.2 * rng.normal(size=300)), "outcome")
    result = verdict(data)
    assert result.findings[0].remedy == remedy
    # The line through a U has a clear slope, which would be read as "more of it gives more".
    assert result.statuses[0] is (Status.INTERPRETABLE if shape is np.log else Status.FRAGILE)
    assert not verdict(remedied(data, result.findings[0])).findings


@pytest.mark.parametrize("make", [hazards.coded_sites, hazards.batches])
def test_codes_become_a_category(make):
    data = prepare(make(np.random.default_rng(0), 300)[0], "outcome")
    after = verdict(remedied(data, first_finding(verdict(data), CheckKind.CODES)))
    assert [whole.status for whole in after.terms] == [Status.INTERPRETABLE]
    assert not after.findings


def test_a_dose_that_levels_off_keeps_its_mark():
    rng = np.random.default_rng(0)
    dose = rng.integers(1, 6, size=300)
    result = verdict(prepare(pd.DataFrame({"dose": dose, "y": np.log(dose) + 0.2 * rng.normal(size=300)})))
    assert (result.statuses, result.findings[0].kind) == ((Status.INTERPRETABLE,), CheckKind.CODES)


def test_a_steep_line_is_taken_out_of_the_plot_of_its_bend():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, 300)
    result = verdict(prepare(pd.DataFrame({"x": x, "y": 1000 * x + x**2 + 0.1 * rng.normal(size=300)})))
    evidence = first_finding(result, CheckKind.CURVATURE).evidence
    assert np.corrcoef(evidence.x**2, evidence.y)[0, 1] > 0.9


def test_one_site_that_stands_out_at_the_end_is_no_trend():
    rng = np.random.default_rng(0)
    site = rng.integers(1, 6, size=300)
    result = verdict(prepare(pd.DataFrame({"g": site, "y": (site == 5) + 0.2 * rng.normal(size=300)})))
    assert result.statuses == (Status.FRAGILE,)


def test_a_group_that_holds_a_site_code_has_no_mark():
    table, acting = hazards.coded_sites(np.random.default_rng([9018, 250]), 250, strength=1.2, name="g")
    result = verdict(prepare(table, "outcome"))
    assert [group.status for group in result.groups if "g" in group.features] == [Status.FRAGILE]
    assert not hazards.false_marks(result, acting)


def test_a_group_and_a_category_can_be_fragile():
    rng = np.random.default_rng(0)
    course = np.linspace(0, 3, 400)
    shared = course + rng.normal(size=400)
    table = hazards.table_of(shared[:, None] + 0.1 * rng.normal(size=(400, 2)), course + rng.normal(size=400))
    table["kind"] = pd.cut(course + rng.normal(size=400), 3, labels=["p", "q", "r"]).astype(str)
    result = verdict(
        prepare(table.assign(date=hazards.days(400)), "outcome", no_cluster=True), resample="rows"
    )
    for judged in (*result.groups, *result.terms):
        assert (judged.status, "check for time" in judged.reason) == (Status.FRAGILE, True)
    assert len(result.groups) == len(result.terms) == 1
    assert Status.INTERPRETABLE not in result.statuses


def test_a_leaked_target_and_a_constant_sum_are_pointed_out():
    table = hazards.clean(np.random.default_rng(0), 100)[0]
    data = prepare(table.assign(ratio=np.exp(table.outcome / 2)), "outcome")
    leak = first_finding(verdict(data), CheckKind.LEAK)
    assert leak.columns == ("ratio",)
    assert "ratio" not in remedied(data, leak).features
    total = prepare(table.assign(outcome=table.a + 2 * table.c), "outcome")
    assert first_finding(verdict(total), CheckKind.LEAK).columns == ("a", "c")
    cement = verdict(prepare(from_r("cement")[0], "y"))
    assert first_finding(cement, CheckKind.CONSTANT_SUM).columns == ("x1", "x2", "x3", "x4")


def test_a_weight_that_rests_on_one_row_is_unidentified():
    rng = np.random.default_rng(0)
    table = frame(rng.normal(size=(40, 2)), rng.normal(size=40)).assign(x1=0.0)
    table.loc[7, ["x1", "y"]] = [1.0, 4.0]
    result = verdict(prepare(table, "y"))
    assert result.statuses[1] is Status.UNIDENTIFIED
    assert first_finding(result, CheckKind.INFLUENTIAL_ROWS).rows == (8,)


def test_a_refit_tests_what_a_fit_with_the_extra_columns_would():
    """The level at which the claim stops surviving is the textbook p, or a little above it."""
    from scipy.stats import t

    rng = np.random.default_rng(3)
    x = rng.normal(size=(2000, 3))
    extra = x[:, :2] + rng.normal(size=(2000, 2))
    y = 0.1 * x[:, 0] + extra[:, 0] + rng.normal(size=2000)
    design = np.column_stack([x, extra, np.ones(2000)])
    weights, total = np.linalg.lstsq(design, y)[:2]
    statistic = weights[0] / np.sqrt(total[0] / 1994 * np.linalg.inv(design.T @ design)[0, 0])
    data = prepare(frame(x, y), "y")

    def holds(size, sign=1, owners=()):
        level = 2 * t.sf(size, 1994)
        refit = Refit(CheckKind.TIME, "", data, make_plan(data), (Addition(extra.copy, owners),), level)
        return survives(refit, [Claim(np.eye(3)[:, :1], (0,), sign)])[0]

    assert holds(0.95 * statistic)
    assert not holds(1.001 * statistic)
    assert not holds(0.5 * statistic, sign=-1)
    assert holds(5 * statistic, owners=(0,))


def test_a_large_table_is_checked_on_a_sample_but_searched_whole_for_wild_values(monkeypatch):
    monkeypatch.setattr(context, "MAX_SAMPLE_ROWS", 300)
    rng = np.random.default_rng(0)
    x = rng.normal(size=(20_000, 2))
    table = hazards.table_of(x, x @ [1, 0.05] + rng.standard_t(3, size=20_000))
    table["outcome"] = table.outcome.clip(-9, 9)
    assert set(verdict(prepare(table, "outcome")).statuses) == {Status.INTERPRETABLE}
    table.loc[12_345, "a"] = 40
    finding = first_finding(verdict(prepare(table, "outcome")), CheckKind.WILD_ROWS)
    assert finding.rows == (12_346,)
    assert_allclose(finding.evidence.x[finding.evidence.flagged], 40)


def test_the_end_of_a_long_tail_is_not_called_mistyped():
    rng = np.random.default_rng(0)
    x = np.exp(rng.normal(size=(200, 1))).clip(max=10)
    x[0] = 40
    for shift in (0, -2):
        table = hazards.table_of(x + shift, x[:, 0] + rng.normal(size=200))
        assert not verdict(prepare(table, "outcome")).findings


def test_rows_are_named_in_runs():
    assert named_rows([12]) == "row 12"
    assert named_rows([1, 2, 3, 4, 7, 8]) == "rows 1–4, 7 and 8"
    assert named_rows([*range(1, 15, 2), 20, 21, 22]) == "rows 1, 3, 5, 7, 9, 11 and 4 more"


def test_blocks_are_told_in_a_table_that_is_sorted_by_its_target():
    rng = np.random.default_rng(0)
    level = np.repeat(np.sort(rng.normal(size=16)), 5)
    drifts = np.repeat(rng.normal(size=(16, 2)), 5, axis=0)
    data = prepare(frame(drifts + 0.2 * rng.normal(size=(80, 2)), level), "y", no_cluster=True)
    assert make_plan(data).kind == "blocks"
    finding = first_finding(verdict(data), CheckKind.TIME)
    assert finding.is_settled and "blocks of" in finding.text


def test_the_button_for_several_logarithms_counts_names_that_are_too_long():
    table = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (20, 3)), columns=["a", "b" * 40, "y"])
    data = prepare(table, "y")
    assert take_logarithm(data, ["a", "y"]).label == "Take the log of a and y"
    assert take_logarithm(data, ["b" * 40, "y"]).label == "Take the log of the target and 1 feature"
