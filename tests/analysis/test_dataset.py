import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from samples import correlated, superconductivity
from scipy.signal import savgol_filter

from softmode.analysis import InputError, Settings, analyze, prepare, read_pasted, ridge_path, to_json
from softmode.analysis.dataset.naming import name_runs, series_axis
from softmode.analysis.dataset.prepare import prepare_with, same_features
from softmode.analysis.pipeline import steps


def as_file(table):
    return read_pasted(table.to_csv(index=False))


def notes(source):
    return " ".join(notice.text for notice in source.notices)


def spectra(n=30, **responses):
    values = np.random.default_rng(0).normal(size=(n, 25)).cumsum(axis=1)
    return pd.DataFrame(values, columns=[f"{900 + 2 * j} nm" for j in range(25)]).assign(**responses)


def test_a_constant_is_left_out_but_tiny_energies_stay():
    data = prepare(correlated(7, 1).assign(flat=0.1, energy=np.arange(7) ** 2 * 1e-18, year=range(7)), "y")
    assert data.features == ("x0", "energy", "year") and "constant: flat" in notes(data)


def test_a_copy_of_the_target_is_named():
    table = correlated(30, 2)
    assert "again may be a copy of the target" in notes(analyze(table.assign(again=table.y), target="y"))


def test_the_target_is_guessed_only_where_that_is_safe():
    assert prepare(as_file(correlated(30, 3).assign(note="ok"))).target == "y"
    assert prepare(as_file(spectra(fat=range(30)).iloc[:, ::-1])).target == "fat"
    two = as_file(spectra(fat=range(30), water=np.arange(30) ** 2))
    with pytest.raises(InputError, match="fat and water"):
        prepare(two)
    assert prepare(two, "fat").n_features == 25 and "left out: water" in notes(prepare(two, "fat"))
    assert prepare(two.to_frame(), "fat").n_features == 26
    with pytest.raises(InputError, match="more columns than rows"):
        prepare(as_file(correlated(5, 8)))


def test_features_by_name_or_glob():
    table = correlated(20, 12).rename(columns={"x3": "T [K]"})
    assert prepare(table, "y", features=["T [K]", "x1*"], exclude="x11").features == ("T [K]", "x1", "x10")


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"target": "yy"}, "no column 'yy'; did you mean 'y'"),
        ({"target": "flat"}, "'flat' is constant"),
        ({"target": "kind"}, "not a numeric column"),
        ({"features": ["z*"]}, "No column matches"),
        ({"features": ["flat"]}, "No feature varies"),
        ({"filters": ["x0>99"]}, "Too few rows"),
        ({"filters": ["x0"]}, "not a filter"),
        ({"filters": ["kind=q"]}, "no value 'q'"),
        ({"log": ["x0"]}, "no logarithm"),
        ({"row_weight": "x0"}, "not negative"),
        ({"categories": ["x0"]}, "too many for a category"),
        ({"drop_rows": [99]}, "between 1 and 20"),
    ],
)
def test_a_bad_choice_names_its_cause(choices, message):
    with pytest.raises(InputError, match=message):
        prepare(correlated(20, 2).assign(flat=1.0, kind=list("ab") * 10), **{"target": "y", **choices})


@pytest.mark.parametrize("code", [-9999, -999, 9999, -99, -999.9])
def test_an_instruments_code_is_missing_until_taken_back(code):
    table = correlated(50, 2)
    table.loc[[3, 9], "x1"] = code
    data = prepare(as_file(table))
    assert data.n_rows == 48 and "48 of 50 rows used: x1 is missing in 2" in notes(data)
    remedy = next(notice for notice in data.notices if notice.kind == "missing_code").changes
    assert prepare_with(as_file(table), Settings().edited(remedy)).n_rows == prepare(table, "y").n_rows == 50


@pytest.mark.parametrize(
    "values",
    [
        [0, 0, *range(500, 548)],
        [-1, 1] * 25,
        [-1, -1, 1, *[0] * 47],
        [-500, *range(49)],
        [99, 99, *range(48, 96)],
    ],
)
def test_ordinary_values_are_never_taken_for_codes(values):
    assert prepare(as_file(correlated(50, 2).assign(x1=values))).n_rows == 50


def test_a_mostly_empty_column_goes_instead_of_the_rows():
    table = correlated(40, 3)
    table.loc[5:, "x1"] = np.nan
    data = prepare(table, "y")
    assert (data.n_rows, data.features) == (40, ("x0", "x2")) and "half empty: x1" in notes(data)
    assert prepare(table, "y", features=["x0", "x1"]).n_rows == 5


def test_two_levels_weigh_the_same_as_zero_and_one():
    table = correlated(40, 2)
    coded, worded = (
        ridge_path(prepare(table.assign(k=pair * 20), "y"), [0, 0.1]) for pair in ([0, 1], ["no", "yes"])
    )
    assert_allclose(coded.weights, worded.weights)


def test_repeated_rows_can_become_clusters():
    table = correlated(40, 3)
    results = analyze(pd.concat([table, table.assign(y=table.y + 1)]), target="y")
    offer = next(notice for notice in results.notices if notice.kind == "repeated_rows")
    assert analyze(results.table, results.settings.edited(offer.changes))[steps.plan].n_units == 40


def test_superconductivity_repeats_6099_rows():
    assert 21_263 - len(set(same_features(superconductivity()))) == 6099


def test_filters_logarithms_and_dropped_rows():
    table = correlated(60, 2).assign(site=list("ABC") * 20, **{"<I>/mA": np.arange(1, 61)})
    data = prepare(
        table, "y", filters=["<I>/mA=10..50", "site!=B", "x0<1"], log="<I>/mA", drop_rows=[12], exclude="site"
    )
    kept = table[table["<I>/mA"].between(10, 50) & (table.site != "B") & (table.x0 < 1)].drop(
        11, errors="ignore"
    )
    assert list(data.rows) == list(kept.index)
    assert_allclose(data.to_frame()["<I>/mA"], np.log(kept["<I>/mA"]))


@pytest.mark.parametrize("order", [1, 2])
def test_snv_and_derivatives_agree_with_scipy(order):
    table = spectra(fat=range(30))
    raw = table.to_numpy()[:, :-1]
    snv = (raw - raw.mean(1, keepdims=True)) / raw.std(1, ddof=1, keepdims=True)
    treated = prepare(table, "fat", snv=True, derivative=order, window=7).to_frame().to_numpy()[:, :-1]
    assert_allclose(treated, savgol_filter(snv, 7, 2, order, delta=2), atol=1e-12)


def test_a_table_without_a_target_keeps_correlation_and_vif():
    table = correlated(40, 3)
    result = to_json(analyze(table, no_target=True))
    assert_allclose(result["ols"]["vif"], np.diag(np.linalg.inv(table.corr())))
    assert result["importance"] is result["bootstrap"] is result["ols"]["weights"] is None
    assert "target" in result["unavailable"]["verdict"]


def test_names_form_groups_and_axes():
    assert name_runs(["n", "mean_atomic_mass", "std_atomic_mass", "mean_fie", "wtd_mean_fie"])[0] == (
        "atomic mass",
        1,
        3,
    )
    assert name_runs(["psi6_0.5", "psi6_1.0", "theta_0.5", "theta_1.0"]) == [("psi6", 0, 2), ("theta", 2, 4)]
    assert name_runs(["T_a1", "T_b1", "T_c1", "p_a1", "p_b1", "z"]) == [("T", 0, 3), ("p", 3, 5)]
    assert name_runs(["Heat at the top", "Heat at the foot", "mass (wet)", "mass (dry)", "z"]) == [
        ("Heat", 0, 2),
        ("mass", 2, 4),
    ]
    assert name_runs(["a1", "b1", "a2", "b2"]) == [("a1 … b1", 0, 2), ("a2 … b2", 2, 4)]
    assert series_axis(["NIR.900 nm", "NIR.902 nm"]) == ([900, 902], "NIR (nm)")
    assert series_axis(["x1", "x3", "x2"]) is None


def test_a_glob_takes_no_logarithm_of_the_row_weights_or_the_clusters():
    table = np.exp(correlated(40, 2)).assign(w=np.arange(40) % 3 + 1, batch=np.arange(40) // 2)
    data = prepare(table, "y", log="*", row_weight="w", cluster="batch")
    assert_allclose(data.row_weights, table.w / table.w.mean())
    assert_allclose(data.raw(-1), np.log(table.y))
