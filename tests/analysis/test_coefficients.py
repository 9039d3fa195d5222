"""The coefficient table against R and statsmodels, its digits, its equation, and its forms for other programs."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from samples import DATA, correlated, from_r
from scipy import stats

from softmode.analysis import Unavailable, analyze, coefficients, prepare, to_json
from softmode.analysis.dataset.tables import as_table
from softmode.analysis.pipeline.analyses.coefficients import coefficients_table, printed, shown_equation
from softmode.analysis.pipeline.analyses.new_rows import predicting_equation
from softmode.analysis.pipeline.analyses.selection import applying_selection
from softmode.analysis.pipeline.engine import Engine
from softmode.analysis.prediction import typeset
from softmode.analysis.prediction.digits import last_place, p_value, to_place
from softmode.analysis.settings import Settings

CARS = from_r("mtcars")[0].assign(family=np.arange(32) % 11)
FROM_R = json.loads((DATA / "r/coefficients.json").read_text())
PLAIN = {"features": ["hp", "wt", "qsec"]}
WITH_CYLINDERS = {"features": ["cyl", "hp", "wt"], "categories": ["cyl"]}
MODELS = {
    "plain": PLAIN,
    "category": WITH_CYLINDERS,
    "reference": {**WITH_CYLINDERS, "references": {"cyl": "8"}},
    "product": {"features": ["hp", "wt"], "squares": ["wt"], "products": [("hp", "wt")]},
    "logarithm": {"features": ["hp", "wt"], "log": ["mpg", "hp"]},
    "weights": {**PLAIN, "row_weight": "carb"},
    "clusters": {**PLAIN, "cluster": "family"},
}


def results_of(table, **changes):
    return Engine().on_demand(as_table(table), Settings().changed(**changes))


def cells(table, head):
    return next(column.cells for column in table.columns if column.head == head)


@pytest.mark.parametrize("model", MODELS)
def test_coefficients_match_r(model):
    expected = FROM_R[model]
    resample = "auto" if model == "clusters" else "rows"
    fit = coefficients(prepare(CARS, "mpg", **MODELS[model]), resample=resample)
    estimates = np.array(expected["estimate"])
    errors = np.array(expected["robust"])
    if model != "clusters":
        errors = np.maximum(errors, expected["textbook"])
    half_width = stats.t.ppf(0.975, expected["df"]) * errors
    assert fit.estimates == pytest.approx(estimates, rel=1e-9)
    assert fit.errors == pytest.approx(errors, rel=1e-8)
    assert fit.low == pytest.approx(estimates - half_width, rel=1e-7)
    assert fit.high == pytest.approx(estimates + half_width, rel=1e-7)
    assert fit.p_values == pytest.approx(2 * stats.t.sf(np.abs(estimates / errors), expected["df"]), rel=1e-6)
    assert fit.r2 == pytest.approx(expected["r2"])


def lab_table(n=120, seed=0):
    """The noise grows away from the middle, so that HC3 exceeds the textbook SE."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "dose": rng.lognormal(1, 0.4, n),
            "temp": rng.normal(300, 5, n),
            "site": rng.choice(["north", "south", "west"], n),
            "w": rng.integers(1, 4, n),
        }
    )
    warm = (table.temp - 300) / 5
    noise = 0.05 * rng.normal(size=n) * (0.3 + warm**2 + (table.dose - 3) ** 2)
    return table.assign(
        y=np.exp(1 + 0.2 * table.dose + 0.1 * warm**2 + 0.3 * (table.site == "west") + noise / 3)
    )


@pytest.mark.parametrize("weighted", [False, True])
def test_coefficients_match_statsmodels(weighted):
    import statsmodels.formula.api as smf

    table = lab_table()
    weights = table.w if weighted else np.ones(len(table))
    centred = table.assign(
        d=table.dose - np.average(table.dose, weights=weights),
        t=table.temp - np.average(table.temp, weights=weights),
    )
    model = smf.wls("y ~ dose + temp + site + I(t ** 2) + d:t", centred, weights=weights)
    names = ["Intercept", "dose", "temp", "site[T.south]", "site[T.west]", "I(t ** 2)", "d:t"]
    robust, textbook = model.fit(cov_type="HC3", use_t=True), model.fit()
    data = prepare(
        table,
        "y",
        features=["dose", "temp", "site"],
        squares=["temp"],
        products=[("dose", "temp")],
        row_weight="w" if weighted else None,
    )
    fit = coefficients(data)
    assert fit.estimates == pytest.approx(robust.params[names].to_numpy())
    assert fit.errors == pytest.approx(np.maximum(robust.bse, textbook.bse)[names].to_numpy())
    is_robust = (robust.bse > textbook.bse)[names].to_numpy()
    assert is_robust.sum() >= 4
    assert fit.low[is_robust] == pytest.approx(robust.conf_int()[0][names][is_robust].to_numpy())
    assert fit.p_values[is_robust] == pytest.approx(robust.pvalues[names][is_robust].to_numpy())


def test_the_table_has_the_verdicts_errors_on_the_rows_that_it_judged():
    table = correlated(200, 8)
    whole = results_of(table, target="y", n_features=3)
    results = analyze(table, whole.settings.edited(applying_selection(whole)), n_resamples=20)
    document = to_json(results)
    assert [row["feature"] for row in document["coefficients"]] == ["intercept", *document["features"]]
    for row, judged in zip(document["coefficients"][1:], document["verdict"], strict=True):
        assert row["estimate"] / row["std"] == pytest.approx(judged["weight"] / judged["std"])
    shown = printed(results)
    assert shown.fit.startswith("N = 100;")
    assert any("100 rows held back" in note for note in shown.notes)


def test_features_selected_on_all_rows_get_no_errors():
    table = correlated(60, 8)
    whole = results_of(table, target="y", n_features=3, holdout=0)
    results = Engine().on_demand(whole.table, whole.settings.edited(applying_selection(whole)))
    assert coefficients_table.build(results)["std"].isna().all()
    assert "too few rows were held back" in printed(results).notes[0]


@pytest.mark.parametrize("alpha", [None, 0])
def test_where_ols_is_not_determined_the_table_is_ridge_and_says_so(alpha):
    table = correlated(15, 30)
    results = results_of(table, target="y", alpha=alpha, tolerance=0.1)
    shown = printed(results)
    assert shown.title.startswith("Ridge coefficients (α = ")
    assert "SE" not in [column.head for column in shown.columns]
    assert shown_equation(results).estimator.startswith("ridge")
    with pytest.raises(Unavailable, match="not determined"):
        coefficients(prepare(table, "y"))


def test_members_of_an_exact_dependency_have_no_coefficient_and_the_equation_is_ridge():
    table = correlated(50, 3).assign(total=lambda t: t.x0 + t.x1)
    results = results_of(table, target="y")
    frame = coefficients_table.build(results)
    assert frame["estimate"].isna().tolist() == [False, True, True, False, True]
    without = coefficients(prepare(table.drop(columns="total"), "y")).to_frame()
    assert frame.loc[["intercept", "x2"], "std"].to_numpy() == pytest.approx(
        without["std"].iloc[[0, 3]].to_numpy()
    )
    assert shown_equation(results).alpha > 0


@pytest.mark.parametrize(
    ("value", "error", "expected"),
    [
        (5.60296, 0.7417, "5.60"),
        (-334.57, 67.45, "−335"),
        (123456.0, 2345.0, "123500"),
        (1.23456, 0.0996, "1.23"),
        (-0.0004, 0.22, "0.00"),
        (3.14159e-7, 2.1e-9, "3.142×10⁻⁷"),
        (2.5e14, 1.2e13, "2.50×10¹⁴"),
        (0.012345678, np.nan, "0.01235"),
        (np.nan, np.nan, "–"),
    ],
)
def test_digits_follow_the_error(value, error, expected):
    assert to_place(value, last_place(value, error)) == expected


def test_p_values():
    assert [p_value(p) for p in (1e-9, 0.0462, 0.5, np.nan)] == ["< 0.001", "0.046", "0.50", "–"]


def test_a_logged_target_reads_as_percent_changes_and_a_level_against_its_reference():
    results = results_of(
        lab_table(),
        target="y",
        log=["y", "dose"],
        exclude=["w"],
        references={"site": "west"},
        units={"temp": "K"},
    )
    shown = printed(results)
    assert cells(shown, "Term") == (
        "Intercept",
        "ln(dose)",
        "temp (K)",
        "site: north against west",
        "site: south against west",
    )
    estimates = coefficients_table.build(results)["estimate"].to_numpy()
    changes = cells(shown, "Change in y")
    percents = [float(change.partition("%")[0].replace("−", "-")) for change in changes[1:]]
    assert percents[0] == pytest.approx(100 * (1.01 ** estimates[1] - 1), abs=0.002)
    assert percents[1:] == pytest.approx(100 * np.expm1(estimates[2:]), abs=0.06)
    assert "per 1%" in changes[1] and "per K" in changes[2]


def evaluated(text, columns):
    """The right side of an equation, worked out from its printed text alone."""
    code = text.partition(" = ")[2].replace("−", "-").replace("·", "*").replace(")²", ")**2")
    superscripts = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
    code = re.sub("×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)", lambda power: "e" + power[1].translate(superscripts), code)
    code = re.sub(r"\[(\w+) = (\w+)\]", r"(\1 == '\2')", code)
    return eval(code, {"ln": np.log, "treated": lambda channel: channel, **columns}).to_numpy(float)


@pytest.mark.parametrize("alpha", [None, 0, 0.5])
def test_the_printed_equation_reproduces_the_predictions(alpha):
    results = results_of(
        lab_table().assign(temp=lambda t: t.temp * 1e6),
        target="y",
        exclude=["w"],
        log=["y", "dose"],
        squares=["temp"],
        products=[("dose", "temp"), ("dose", "site")],
        alpha=alpha,
    )
    new = lab_table(30, seed=1).assign(temp=lambda t: t.temp * 1e6)
    equation = shown_equation(results) if alpha == 0 else predicting_equation(results)
    assert equation.text().startswith("ln(y) = ")
    assert np.exp(evaluated(equation.text(), new)) == pytest.approx(
        results.predict(new)["predicted"], rel=3e-4
    )


def test_the_equation_of_treated_spectra_reproduces_the_predictions():
    table = correlated(60, 24, 0.95, noise=0.1)
    results = results_of(table.iloc[:50], target="y", snv=True)
    spectra = table.iloc[50:].drop(columns="y")
    treated = spectra.sub(spectra.mean(axis=1), axis=0).div(spectra.std(axis=1), axis=0)
    equation = shown_equation(results)
    assert "treated(x0)" in equation.text() and "SNV" in equation.notes[0]
    assert evaluated(equation.text(), treated) == pytest.approx(
        results.predict(spectra)["predicted"], abs=0.01
    )


@pytest.fixture(scope="module")
def awkward():
    names = {"x0": "=1+1", "x1": "<b>a&b</b>", "x2": r"[50%_µ] \x {α}"}
    table = correlated(40, 3).assign(x0=lambda t: -1e7 * t.x0).rename(columns=names)
    return printed(results_of(table, target="y"))


def test_html_pastes_as_a_table_with_names_as_text_and_numbers_as_numbers(awkward):
    from bs4 import BeautifulSoup

    rows = [
        row.find_all(["td", "th"])
        for row in BeautifulSoup(typeset.to_html(awkward), "html.parser").find_all("tr")
    ]
    assert [row[0].text for row in rows] == ["Term", "Intercept", "=1+1", "<b>a&b</b>", r"[50%_µ] \x {α}"]
    assert all("mso-number-format" in row[0]["style"] for row in rows)
    assert abs(float(rows[2][1].text)) < 1e-5 and "mso-number-format" not in rows[2][1]["style"]


def test_plain_cells_are_numbers_to_a_spreadsheet(awkward):
    text = "\n".join("\t".join(row) for row in typeset.to_cells(awkward))
    pasted = pd.read_csv(io.StringIO(text), sep="\t")
    assert pasted[["Estimate", "SE", "VIF"]].dtypes.eq(float).all()


def test_latex_escapes_every_name(awkward):
    latex = typeset.to_latex(awkward)
    assert latex.isascii()
    assert r"$<$b$>$a\&b$<$/b$>$ & " in latex
    assert r"{[}50\%\_$\mu$] \textbackslash{}x \{$\alpha$\} & " in latex
    rows = [line for line in latex.splitlines() if line.endswith(r"\\")]
    assert {len(re.findall(r"(?<!\\)&", row)) for row in rows} == {len(awkward.columns) - 1}
