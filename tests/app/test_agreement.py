"""The figure, the CSV, the JSON and the terminal give the same numbers, and those are right."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from samples import correlated, ridge

from softmode.analysis import analyze, read_table
from softmode.analysis.messages import number, plus_minus
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.outputs import terminal_text
from softmode.app.publish.rendering import analysis_files
from softmode.widgets.catalogue import FIGURES
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.export import Page
from softmode.widgets.plotting.spec import Bars, Heat, Line, Points, Whiskers

ALPHA = 0.5  # large enough that ridge is far from OLS
ORDER = ["x3", "x0", "x2", "x1"]  # not the file's, so that a list in the wrong order shows
N_ROWS = 400
SAMPLE_SIZE = 100


class Outputs:
    def __init__(self, folder):
        table = correlated(N_ROWS, 4, 0.8, seed=3) * [1, 100, 0.01, 7, 50] + [0, 500, 0, -20, 1000]
        table.to_csv(folder / "runs.csv", index=False)
        self.x, self.y = table[ORDER].to_numpy(), table.y.to_numpy()
        self.results = analyze(
            read_table(folder / "runs.csv"), target="y", alpha=ALPHA, order=ORDER, sample_size=SAMPLE_SIZE
        )
        self.files = analysis_files(self.results, View(), Page(dpi=72), "png")
        self.json = json.loads(self.files["results.json"])
        self.terminal = terminal_text(self.results)

    def csv(self, name):
        return pd.read_csv(io.BytesIO(self.files[f"{name}.csv"]), index_col=0)

    def marks(self, figure, key, kind, label=None):
        plot = next(plot for plot in FIGURES[figure].draw(self.results, View()).plots if plot.key == key)
        return [mark for mark in plot.marks if isinstance(mark, kind) and label in (None, mark.label)]

    def printed(self, column):
        """A column of the terminal's table, in ORDER."""
        lines = [re.split(r"\s{2,}", line) for line in self.terminal.splitlines()]
        start = next(i for i, cells in enumerate(lines) if cells[0] == "feature" and column in cells)
        head, *rows = lines[start : start + 5]
        cells = {row[0]: row[head.index(column)] for row in rows}
        return [cells[name] for name in ORDER]


@pytest.fixture(scope="module")
def out(application, tmp_path_factory):
    return Outputs(tmp_path_factory.mktemp("agreement"))


def agree(expected, *others):
    for other in others:
        assert_allclose(np.asarray(other, float), np.asarray(expected, float), rtol=1e-8, atol=1e-12)


def test_every_list_is_in_the_order_shown(out):
    assert out.json["features"] == out.json["importance"]["terms"] == ORDER
    for name in ("weights", "vif", "correlation", "importance", "uncertainty", "verdict"):
        assert list(out.csv(name).index) == ORDER


@pytest.mark.parametrize(("name", "key", "alpha"), [("ols", "OLS", 0), ("ridge", "Ridge", ALPHA)])
def test_weights_and_their_error_bars(out, name, key, alpha):
    table, weights = out.csv("weights"), ridge(out.x, out.y, alpha)
    (fit,) = out.marks("weights", key, Points, "fit to all rows")
    agree(weights, out.json[name]["weights"], table[f"{name}_weight"], fit.y)
    agree(weights * out.y.std() / out.x.std(0), out.json[name]["raw_weights"], table[f"{name}_raw_weight"])
    (bars,) = out.marks("weights", key, Whiskers)
    agree(out.json["bootstrap"][f"{name}_std"], table[f"{name}_std"], (bars.high - bars.low) / 2)
    agree(out.json["bootstrap"][f"{name}_mean"], table[f"{name}_bootstrap_mean"], (bars.high + bars.low) / 2)
    agree(weights, out.csv("ridge_trace").loc[alpha])


@pytest.mark.parametrize(("name", "alpha"), [("ols", 0), ("ridge", ALPHA)])
def test_a_weight_in_the_datas_units_has_its_error_in_those_units(out, name, alpha):
    z = (out.x - out.x.mean(0)) / out.x.std(0)
    design = np.column_stack([np.ones(N_ROWS), z])
    hat = design @ np.linalg.pinv(design)
    residuals = out.y - hat @ out.y
    from_y = np.linalg.solve(z.T @ z + alpha * N_ROWS * np.eye(4), z.T) / out.x.std(0)[:, None]
    textbook = np.square(from_y).sum(1) * (residuals @ residuals) / (N_ROWS - 5)
    hc3 = np.square(from_y) @ np.square(residuals / (1 - np.diag(hat)))
    table = out.csv("weights")
    agree(np.sqrt(np.maximum(textbook, hc3)), table[f"{name}_raw_std"])
    assert set(table.unit) == {"standardised"} and table.raw_unit["x1"] == "y per unit of x1"


def test_the_verdict_stands_beside_the_ols_weight(out):
    listed, table = pd.DataFrame(out.json["verdict"]), out.csv("verdict")
    (bars,) = out.marks("verdict", "Weights", Whiskers)
    agree(ridge(out.x, out.y, 0), listed.weight, table.weight, (bars.high + bars.low) / 2)
    agree(listed["std"], table["std"], (bars.high - bars.low) / 4)
    assert out.printed("OLS weight ± SE") == list(map(plus_minus, listed.weight, listed["std"], strict=True))
    assert out.printed("verdict") == list(listed.status) == list(table.status)
    of_ridge = map(plus_minus, ridge(out.x, out.y, ALPHA), out.json["bootstrap"]["ridge_std"], strict=True)
    assert out.printed("ridge weight ± SD") == list(of_ridge)


def test_correlations_and_eigenvalues(out):
    joint = np.corrcoef(out.x, out.y, rowvar=False)
    (heat,) = out.marks("correlation", "Correlation matrix", Heat)
    agree(joint[:4], out.csv("correlation"))
    agree(joint[:4, :4], heat.matrix[np.ix_(heat.rows, heat.columns)])
    bars = out.marks("correlation", "Correlation with the target", Bars)
    agree(joint[:4, 4], out.json["target_correlation"], sum(bar.values for bar in bars))
    (line,) = out.marks("eigenmodes", "Eigenvalues", Line)
    eigenvalues = np.linalg.eigvalsh(joint[:4, :4])[::-1]
    agree(
        eigenvalues,
        out.json["eigenvalues"],
        out.csv("eigenmodes").eigenvalue,
        out.csv("soft_modes").eigenvalue,
        line.y,
    )


@pytest.mark.parametrize(("name", "label", "alpha"), [("ols", "OLS", 0), ("ridge", "ridge α = 0.5", ALPHA)])
def test_vif(out, name, label, alpha):
    correlation = np.corrcoef(out.x, rowvar=False)
    inverse = np.linalg.inv(correlation + alpha * np.eye(4))
    vif = np.diag(inverse @ correlation @ inverse)
    (points,) = out.marks("vif_roughness", "VIF of each weight", Points, label)
    agree(vif, out.json[name]["vif"], out.csv("vif")[f"{name}_vif"], points.y)
    agree(vif.max(), out.csv("alpha_path").max_vif[alpha])
    assert alpha or out.printed("OLS VIF") == list(map(number, vif))


def test_the_curves_against_alpha(out):
    path, table = out.json["path"], out.csv("alpha_path")
    agree(path["max_vif"], table.max_vif, out.marks("vif_roughness", "Max VIF", Line)[-1].y)
    agree(path["roughness"], table.roughness, out.marks("vif_roughness", "Roughness", Line)[-1].y)
    scores = out.csv("prediction")
    agree(
        path["cv_r2"],
        table.cv_r2,
        scores.cv_r2,
        out.marks("alpha_scores", "R²", Line, "cross-validated")[0].y,
    )
    agree(path["test_r2"], scores.test_r2)
    agree(scores.test_r2_median, out.marks("alpha_scores", "R²", Line, "held out")[0].y)
    agree(scores.train_r_median, out.marks("alpha_scores", "Correlation", Line, "training")[0].y)
    weights = ridge(out.x, out.y, ALPHA)
    agree(
        np.square(np.diff(weights)).sum() / np.square(weights).sum(),
        out.json["ridge"]["roughness"],
        table.roughness[ALPHA],
    )


def test_importance(out):
    block, table = out.json["importance"], out.csv("importance")
    largest_first = np.argsort(block["inef"])[::-1]
    agree(block["inef"], table.inef)
    agree(table.inef.iloc[largest_first], out.marks("importance", "INEF", Bars, "INEF")[0].values)
    nef = ridge(out.x, out.y, 0) * np.corrcoef(out.x, out.y, rowvar=False)[:4, 4]
    agree(nef, block["nef"], table.nef)
    agree(nef[largest_first], out.marks("importance", "INEF", Bars, "net effect (NEF)")[0].values)
    assert out.printed("INEF") == list(map(number, block["inef"]))


def test_every_sd_is_for_the_sample_size(out):
    block, table = out.json["uncertainty"], out.csv("uncertainty")
    for label in ("bootstrap", "textbook formula", "Bayesian posterior"):
        (points,) = out.marks("uncertainty", "SD of each weight", Points, label)
        name = label.split()[-1]
        agree(block[f"{name}_std"], table[f"{name}_std"], points.y)
    noise = (1 - out.json["ols"]["r2"]) * N_ROWS / (N_ROWS - 5)
    agree(np.sqrt(noise * np.array(out.json["ridge"]["vif"]) / SAMPLE_SIZE), block["formula_std"])


def test_measured_against_predicted_and_the_residuals(out):
    fold = out.results[steps.validation].fold
    predicted = np.empty(N_ROWS)
    for held_out in (fold == k for k in np.unique(fold)):
        x, y = out.x[~held_out], out.y[~held_out]
        predicted[held_out] = (
            y.mean() + (out.x[held_out] - x.mean(0)) / x.std(0) @ ridge(x, y, ALPHA) * y.std()
        )
    table = out.csv("predictions")
    measured = out.marks("prediction", "Predictions", Points)[0]
    agree(predicted, table.cross_validated, measured.x)
    agree(out.y, table.measured, measured.y)
    agree(out.y - predicted, table.residual)
    agree(np.sqrt(np.mean(np.square(out.y - predicted))), out.json["cross_validation"]["rmse"])


def test_the_report_has_the_summary_and_the_methods(out):
    report = out.files["report.html"].decode()
    assert " ".join(out.terminal.split()).startswith(" ".join(out.json["summary"].split()))
    for words in (
        "We analysed 400 rows and 4 features",
        "at α = 0.5",
        "500 resamples of 100 rows",
        "Shapley",
    ):
        assert words in report
