"""softmode predict, and the panels of the coefficients and of new rows."""

import io
import itertools
import json

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from PySide6.QtWidgets import QApplication
from samples import correlated

from softmode.analysis import Settings, analyze, load_project
from softmode.analysis.pipeline.analyses.new_rows import predictions
from softmode.analysis.pipeline.project import save_project
from softmode.app.main import main
from softmode.widgets.controls.typed_row import TypedRowDialog

QUICK = ["--resamples", "20"]


@pytest.fixture
def files(tmp_path):
    """A table to fit, and eight new rows: the second lacks a cell, and the third is far out."""
    table = correlated(108, 4).rename(columns={"x3": "=x3"})
    table.insert(0, "name", [f"=s{i}" for i in range(108)])
    new = table.iloc[100:].reset_index(drop=True)
    new.loc[1, "x0"] = np.nan
    new.loc[2, "x1"] = 40
    table.iloc[:100].to_csv(tmp_path / "train.csv", index=False)
    new[new.columns[::-1]].to_csv(tmp_path / "new.csv", index=False)
    return tmp_path / "train.csv", tmp_path / "new.csv"


@pytest.fixture
def command(capsys):
    def run(*words, status=0):
        assert main([str(word) for word in words]) == status
        captured = capsys.readouterr()
        return captured.err if status else captured.out

    return run


def from_the_api(files, **keywords):
    return analyze(files[0], target="y", n_resamples=20).predict(pd.read_csv(files[1]), **keywords)


def column(view, head):
    model = view.model()
    heads = [model.headerData(j, view.horizontalHeader().orientation()) for j in range(model.columnCount())]
    return [model.data(model.index(i, heads.index(head))) for i in range(model.rowCount())]


def test_the_json_the_csv_the_terminal_and_the_api_agree(files, command, tmp_path):
    expected = from_the_api(files, level=0.8)
    out = tmp_path / "out.csv"
    document = json.loads(command("predict", *files, "--level", 0.8, "--json", "--out", out))
    saved = pd.read_csv(out)
    for key in ("predicted", "low", "high"):
        assert np.array(document[key], float) == pytest.approx(expected[key], nan_ok=True)
        assert saved[key].to_numpy() == pytest.approx(expected[key], nan_ok=True)
    assert document["outside"] == saved["outside"].tolist() == [row == 2 for row in range(8)]
    assert document["predicted"][1] is None and "x0 is missing" in document["reason"][1]
    assert document["labels"] == {"name": [f"=s{i}" for i in range(100, 108)]}
    assert list(saved.columns[:3]) == ["row", "name", "predicted"] and saved["name"][0] == "'=s100"
    assert document["test"]["n_rows"] == 7
    analysed = json.loads(command("analyze", files[0], "--json", *QUICK))
    assert document["prediction"] == analysed["prediction"]
    assert analysed["prediction"]["alpha"] == analysed["cross_validation"]["best_alpha"]

    first_row = next(
        line for line in command("predict", *files).splitlines() if line.startswith("1 ")
    ).split()
    assert float(first_row[2].replace("−", "-")) == pytest.approx(expected["predicted"][0], abs=0.05)


@pytest.mark.parametrize(("as_json", "out", "save"), list(itertools.product([False, True], repeat=3)))
def test_every_output_option(files, command, tmp_path, as_json, out, save):
    words = []
    if as_json:
        words.append("--json")
    if out:
        words += ["--out", tmp_path / "out.csv"]
    if save:
        words += ["--save", tmp_path / "p.softmode"]
    printed = command("predict", *files, *words)
    assert len(json.loads(printed)["predicted"]) == 8 if as_json else "Predicted 7 of 8 rows" in printed
    assert not out or len(pd.read_csv(tmp_path / "out.csv")) == 8
    assert not save or load_project(tmp_path / "p.softmode").new_rows.n_rows == 8


def test_a_project_keeps_its_new_rows_and_its_alpha(files, command, tmp_path):
    project = tmp_path / "p.softmode"
    first = json.loads(command("predict", *files, "--alpha", 2, "--json", "--save", project))
    again = json.loads(command("predict", project, "--json"))
    assert again["predicted"] == first["predicted"] and again["prediction"]["alpha"] == 2
    assert "ridge at α = 2, as set" in command("predict", project, files[1])
    assert json.loads(command("analyze", project, "--json", *QUICK))["new_rows"]["low"] == first["low"]


def test_the_report_and_the_folder_have_the_coefficients_and_the_new_rows(
    application, files, command, tmp_path
):
    project = tmp_path / "p.softmode"
    command("predict", *files, "--save", project, "--rename", "x0=<i>dose</i>")
    document = json.loads(
        command("analyze", project, "--json", "--out", tmp_path / "all", "--dpi", 72, *QUICK)
    )
    saved = pd.read_csv(tmp_path / "all/coefficients.csv")
    for key in ("estimate", "std", "low", "high", "p"):
        assert saved[key].tolist() == pytest.approx([row[key] for row in document["coefficients"]])
    weights = pd.read_csv(tmp_path / "all/predicting_model.csv")["raw_weight"].to_numpy()
    first = pd.read_csv(files[1]).loc[0, ["x0", "x1", "x2", "=x3"]].to_numpy(float)
    assert pd.read_csv(tmp_path / "all/new_rows.csv")["predicted"][0] == pytest.approx(weights @ [1, *first])
    page = BeautifulSoup((tmp_path / "all/report.html").read_text("utf-8"), "html.parser")
    term, estimate = page.find(id="coefficients").find_all("tr")[2].find_all("td")[:2]
    assert term.text == "<i>dose</i>"
    assert float(estimate.text.replace("−", "-")) == pytest.approx(saved["estimate"][1], abs=0.005)
    assert "Equation (OLS): y = " in page.text and "Predicted 7 of 8 rows" in page.text


def test_one_new_row_and_blank_targets_are_predicted(files, command, tmp_path):
    train, new = (pd.read_csv(path) for path in files)
    expected = from_the_api(files)["predicted"][0]
    new.iloc[:1].drop(columns="y").to_csv(tmp_path / "one.csv", index=False)
    assert json.loads(command("predict", files[0], tmp_path / "one.csv", "--json"))[
        "predicted"
    ] == pytest.approx([expected])
    pd.concat([train, new.iloc[:1].drop(columns="y")]).to_csv(tmp_path / "both.csv", index=False)
    document = json.loads(command("predict", tmp_path / "both.csv", "--json"))
    assert (document["rows"], document["predicted"]) == ([101], pytest.approx([expected]))


def test_a_mistake_is_named_and_no_input_is_overwritten(files, command, tmp_path):
    pd.read_csv(files[1]).drop(columns="x2").to_csv(tmp_path / "short.csv", index=False)
    before = files[1].read_bytes()
    assert "'x2'" in command("predict", files[0], tmp_path / "short.csv", status=2)
    assert "never written" in command("predict", *files, "--out", files[1], status=2)
    assert "--level" in command("predict", *files, "--level", 95, status=2)
    assert "no new rows" in command("predict", files[0], status=2)
    assert "MODEL" in command("predict", status=2)
    assert files[1].read_bytes() == before


def test_the_sheet_of_new_rows_can_be_named(files, command, tmp_path):
    book = tmp_path / "book.xlsx"
    with pd.ExcelWriter(book) as writer:
        for sheet, path in zip(("fit", "test"), files, strict=True):
            pd.read_csv(path).drop(columns=["name", "=x3"]).to_excel(writer, sheet_name=sheet, index=False)
    assert "--new-sheet" in command("predict", book, book, "--sheet", "fit", status=2)
    document = json.loads(command("predict", book, book, "--sheet", "fit", "--new-sheet", "test", "--json"))
    assert (document["n_rows"], len(document["predicted"])) == (100, 8)


def test_one_click_copies_the_coefficients_as_a_table(user, files):
    user.open(files[0])
    user.docks.bring("coefficients")
    user.settle()
    panel = user.docks.panels["coefficients"]
    assert column(panel.table, "Term") == ["Intercept", "x0", "x1", "x2", "=x3"]
    user.click(panel.copy_table)
    content = QApplication.clipboard().mimeData()
    assert content.html().count("<tr>") == 6
    pasted = pd.read_csv(io.StringIO(content.text()), sep="\t")
    assert pasted["Term"].tolist() == ["Intercept", "x0", "x1", "x2", "'=x3"]
    train = pd.read_csv(files[0])
    ols = np.linalg.lstsq(np.column_stack([np.ones(100), train.iloc[:, 1:5]]), train["y"])[0]
    assert pasted["Estimate"].to_numpy() == pytest.approx(ols, abs=0.005)
    assert {"Share of R²", "Verdict"} <= set(pasted.columns)
    user.click(panel.copy_latex)
    assert QApplication.clipboard().text().startswith(r"\begin{table}")
    user.click(panel.copy_equation)
    assert QApplication.clipboard().text().startswith("Equation (OLS): y = ")
    assert panel.canvas.isVisible() and panel.table.isVisible() and not panel.plot.isVisible()
    user.shell.resize(1000, 740)  # too narrow for both
    user.settle()
    user.click(panel.plot)
    assert panel.canvas.isVisible() and not panel.table.isVisible()


def test_a_dropped_file_is_predicted_saved_and_kept(user, answers, files, tmp_path):
    expected = from_the_api(files)
    user.open(files[0])
    user.drop(files[1])
    user.answer("Predict")
    panel = user.docks.panels["new_rows"]
    assert (
        panel.table.isVisible() and "Predicted 7 of 8 rows of new.csv; 1 lies outside" in panel.summary.text()
    )
    assert column(panel.table, "Flag")[:4] == ["", "no value", "outside", ""]
    drawn = panel.canvas.figure.plots[0].marks[1]
    ordinary = expected.dropna()[lambda rows: ~rows["outside"]]
    assert (drawn.x, drawn.y) == (pytest.approx(ordinary["predicted"]), pytest.approx(ordinary["measured"]))
    panel.only_flagged.setChecked(True)
    assert column(panel.table, "Row") == ["2", "3"]

    answers.path = tmp_path / "predicted.csv"
    user.click(panel.save)
    assert pd.read_csv(answers.path)["high"].to_numpy() == pytest.approx(expected["high"], nan_ok=True)
    answers.path = tmp_path / "kept.softmode"
    user.trigger("Save project")
    assert load_project(answers.path).new_rows.n_rows == 8

    user.click(panel.forget_file)
    assert not panel.table.isVisible()
    user.trigger("Undo")
    assert panel.table.isVisible() and column(panel.table, "Row") == ["2", "3"]


def test_a_file_that_lacks_a_column_says_so_and_stops_nothing_else(user, answers, files, tmp_path):
    answers.path = tmp_path / "short.csv"
    pd.read_csv(files[1]).drop(columns="x2").to_csv(answers.path, index=False)
    user.open(files[0])
    user.docks.bring("new_rows")
    user.settle()
    panel = user.docks.panels["new_rows"]
    user.click(panel.predict_file)
    assert "lacks the column 'x2'" in panel.summary.text()
    user.document.edit({Settings.exclude: ("x2",)})
    user.settle()
    assert len(column(panel.table, "Predicted")) == 8


def test_a_typed_row_is_predicted_as_least_squares_would(user, tmp_path):
    table = correlated(60, 2).rename(columns={"x0": "dose (mg)"}).assign(site=["a", "b", "c"] * 20)
    table[["dose (mg)", "x1", "site", "y"]].to_csv(tmp_path / "runs.csv", index=False)
    user.open(tmp_path / "runs.csv")
    user.session.edit({Settings.alpha: 0.0})
    user.trigger("Prediction")
    panel = user.docks.panels["new_rows"]
    user.click(panel.type_row)
    dialog = user.dialog(TypedRowDialog)
    dose, x1, site = dialog.boxes.values()
    dose.setText("0.5")
    x1.setText("much")
    site.setCurrentText("c")
    user.click(dialog.accept_button)
    assert dialog.remark.text() == "x1 needs a number." and user.document.project.new_rows is None
    x1.setText("-0.25")
    user.click(dialog.accept_button)

    design = np.column_stack([np.ones(60), table.iloc[:, :2], table.site == "b", table.site == "c"])
    expected = np.linalg.lstsq(design, table.y)[0] @ [1, 0.5, -0.25, 0, 1]
    assert user.results[predictions].predicted == pytest.approx([expected])
    assert len(column(panel.table, "Predicted")) == 1 and not panel.canvas.isVisible()
    save_project(user.document.project, tmp_path / "work.softmode")
    user.open(tmp_path / "work.softmode")
    user.trigger("Prediction")
    assert user.results[predictions].predicted == pytest.approx([expected])
    user.click(panel.type_row)
    dialog = user.dialog(TypedRowDialog)
    assert dialog.boxes["x1"].text() == "-0.25" and dialog.boxes["site"].currentText() == "c"
    dialog.reject()
