"""What the report prints, and what it leaves to the appendix."""

import numpy as np
import pytest
from bs4 import BeautifulSoup
from samples import correlated, frame

from softmode.analysis import analyze, to_json
from softmode.app.publish.rendering import report_file
from softmode.widgets.figures.view import View

WORDS = ("heat", "flow", "mass", "drag", "lift")


def page_of(results):
    return BeautifulSoup(report_file(results, View()).decode(), "html.parser")


def terms_of(table):
    return [row.td.text for row in table.find_all("tr")[1:]]


@pytest.fixture(scope="module")
def many(application):
    """Thirty features, of which x27 and x4 act."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 30))
    results = analyze(frame(x, 2 * x[:, 27] - x[:, 4] + rng.normal(size=300)), "y", n_resamples=20)
    return results, page_of(results)


def test_of_many_features_those_that_matter_are_printed(many):
    _, page = many
    printed = terms_of(page.main.find(id="coefficients"))
    assert printed[:3] == ["Intercept", "x27", "x4"] and len(printed) == 11
    assert "Shown are 10 of 30 features" in page.main.text
    assert len(terms_of(page.find(id="appendix").find(id="all-coefficients"))) == 31
    assert "Equation" not in page.main.text and "Equation (OLS)" in page.find(id="appendix").text


def test_the_answer_comes_first_and_shortlists_do_not_repeat_it(many):
    _, page = many
    assert "2 of 30 weights can be believed" in page.find(id="answer").text
    assert [head.text for head in page.main.find_all("h2")] == ["The model", "Checks and notes", "Methods"]
    assert len(page.main.find_all("img")) == 3


def test_nothing_is_said_twice_and_a_long_equation_is_folded(application):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 5))
    x[:, 1] = x[:, 0] + 0.02 * x[:, 1]
    table = frame(x, x[:, 0] + x[:, 2] + x[:, 3] + 0.4 * x[:, 3] ** 2 + rng.normal(size=300))
    names = [
        f"{word} at the far end of the second sample holder, before the first annealing" for word in WORDS
    ]
    page = page_of(analyze(table.set_axis([*names, "y"], axis=1), "y", n_resamples=20))
    printed = " ".join(page.main.text.split())
    assert printed.count("the curve holds") == 1 and "curvature" in page.find(id="answer").text
    (shortlist,) = page.find("h2", string="Shortlists, beyond those weights").find_next("ul").find_all("li")
    assert "heat" in shortlist.text and "flow" in shortlist.text
    assert page.main.img["alt"] == "Coefficients"
    assert "Equation" not in printed and "Equation (OLS)" in page.find(id="appendix").text


def test_no_code_name_is_printed_and_nothing_is_loaded(many):
    results, page = many
    code_names = [key for key in [*to_json(results), *to_json(results)["settings"]] if "_" in key]
    assert not [name for name in [*code_names, ".csv"] if name in page.main.text]
    assert not page.find_all("details", open=True)
    assert not page.find_all(["script", "link", "a"])
    assert all(image["src"].startswith("data:") for image in page.find_all("img"))


def test_without_a_target_it_reports_the_collinearity(application):
    page = page_of(analyze(correlated(60, 3), no_target=True, n_resamples=20))
    assert "collinear" in page.find(id="answer").text
    assert [image["alt"] for image in page.main.find_all("img")] == ["Correlation", "Eigenmodes"]


def test_a_unit_in_a_name_is_printed_once(application, tmp_path):
    table = np.exp(correlated(60, 2)).set_axis(["dose (mg)", "time (s)", "mass (g)"], axis=1)
    table.to_csv(tmp_path / "units.csv", index=False)
    results = analyze(tmp_path / "units.csv", "mass (g)", log=["mass (g)", "time (s)"], n_resamples=20)
    printed = page_of(results).find(id="coefficients")
    assert terms_of(printed) == ["Intercept", "dose (mg)", "ln(time / s)"]
    assert printed.caption.text == "OLS coefficients for ln(mass / g)"
