"""A second file on an open analysis, and the comparison of models, as a user does them."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QInputDialog, QMessageBox
from samples import correlated

from softmode.analysis import Project, Settings, load_project, read_table, save_project

RUNS = (
    correlated(60, 3).round(4).assign(sample=[f"s{i}" for i in range(60)])[["sample", "x0", "x1", "x2", "y"]]
)


@pytest.fixture
def write(tmp_path):
    def to_file(frame, name):
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return to_file


def table_of(panel):
    """The text in the Compare panel's table, by the titles of its rows."""
    model = panel.table.model()
    lines = [[model.index(i, j).data() for j in range(model.columnCount())] for i in range(model.rowCount())]
    return {line[0]: line[1:] for line in lines}


def first_number(cell):
    return float(cell.split()[0].replace("−", "-"))


def slope_of_x0(frame):
    X = np.column_stack([np.ones(len(frame)), frame[["x0", "x1"]]])
    return np.linalg.lstsq(X, frame.y)[0][1]


def test_a_saved_project_to_a_corrected_file_and_a_comparison(user, answers, write, tmp_path):
    mistyped = RUNS.copy()
    mistyped.loc[20, "x0"] = 40.0
    settings = Settings(target="y", exclude=("x2",), drop_rows=(4,), n_resamples=30)
    save_project(Project(read_table(write(mistyped, "runs.csv")), settings), tmp_path / "work.softmode")
    user.open(tmp_path / "work.softmode")
    user.docks.bring("compare")
    user.settle()
    panel = user.docks.panels["compare"]
    user.click(user.session.toolbar.pin)
    user.click(panel.rename)
    user.dialog(QInputDialog).setTextValue("with the typo")
    user.dialog(QInputDialog).accept()

    user.drop(write(RUNS[::-1], "corrected.csv"))
    user.answer("Replace the data")
    data = user.results.data
    assert data.features == ("x0", "x1") and "s3" not in np.array(data.table.columns["sample"])[data.rows]
    assert any(notice.kind == "replaced_data" for notice in user.results.notices)
    shown = table_of(panel)
    assert shown["Data"] == ["runs.csv", "corrected.csv"] and shown["What changed"] == ["", "other data"]
    assert first_number(shown["Held-out R²"][1]) > first_number(shown["Held-out R²"][0])
    for cell, frame in zip(shown["x0"], (mistyped, RUNS), strict=True):
        assert first_number(cell) == pytest.approx(slope_of_x0(frame.drop(3)), abs=0.05)
    assert [mark.label for mark in panel.canvas.figure.plots[0].marks if mark.label] == [
        "with the typo",
        "present model",
    ]

    answers.path = tmp_path / "weights.csv"
    panel.request("save_numbers", "compare_weights")
    user.trigger("Save project")
    saved = pd.read_csv(answers.path).set_index(["model", "feature"]).ols_raw_weight
    assert saved["present model", "x0"] == pytest.approx(slope_of_x0(RUNS.drop(3)))

    user.open("cement")
    user.open(tmp_path / "work.softmode")
    user.trigger("Compare")
    assert table_of(panel) == shown and answers.questions == 0
    user.click(panel.go_back)
    assert user.results.table.name == "runs.csv" and user.results.settings.drop_rows == (4,)
    assert table_of(panel)["Data"] == ["runs.csv"]
    user.trigger("Undo")
    user.click(panel.remove)
    assert table_of(panel)["Data"] == ["corrected.csv"] and not panel.go_back.isEnabled()


@pytest.mark.parametrize(
    ("frame", "offered"),
    [
        (RUNS, {"Predict", "Replace", "Open", "Cancel"}),
        (RUNS[["x2", "x1", "x0"]].rename(columns=str.upper), {"Predict", "Open", "Cancel"}),
        (RUNS.rename(columns={"x1": "a", "x2": "b"}), set()),
    ],
)
def test_a_dropped_file_is_asked_about_only_if_it_has_the_models_columns(user, write, frame, offered):
    user.open(write(RUNS, "runs.csv"))
    user.drop(write(frame, "new.csv"))
    boxes = user.shell.findChildren(QMessageBox)
    assert {button.text().replace("&", "").split()[0] for box in boxes for button in box.buttons()} == offered
    if offered:
        assert user.results.table.name == "runs.csv"
        user.answer("Open")
    assert user.results.table.name == "new.csv"


def test_rows_to_predict_are_read_as_the_data_was_and_can_be_undone(user, write, tmp_path):
    frame = RUNS.set_index("sample")
    frame.T.to_csv(tmp_path / "runs.csv")
    frame.head(5).drop(columns="y").T.to_csv(tmp_path / "new.csv")
    table = read_table(tmp_path / "runs.csv", transpose=True)
    save_project(Project(table, Settings(target="y", n_resamples=30)), tmp_path / "work.softmode")
    user.open(tmp_path / "work.softmode")
    user.drop(tmp_path / "new.csv")
    user.answer("Predict")
    assert user.document.project.new_rows.n_rows == 5 and user.docks.panels["new_rows"].isVisible()
    user.trigger("Undo")
    assert user.document.project.new_rows is None


def test_added_files_get_weights_and_no_other_data_travels_in_the_project(user, answers, write, tmp_path):
    user.open("cement")
    user.trigger("Pin to compare")
    user.open(write(RUNS, "runs.csv"))
    user.docks.bring("compare")
    user.settle()
    panel = user.docks.panels["compare"]
    answers.path = write(RUNS.head(40)[["y", "x0", "x1"]], "early.csv")
    panel.request("pin_files")
    user.settle()
    assert first_number(table_of(panel)["x0"][1]) == pytest.approx(slope_of_x0(RUNS.head(40)), abs=0.05)
    answers.path = tmp_path / "work.softmode"
    user.trigger("Save project")
    saved = load_project(answers.path)
    assert [pin.name for pin in saved.pins] == ["cement", "early.csv"] and len(saved.tables) == 1


def test_the_data_can_be_replaced_while_nothing_is_ticked(user, answers, write):
    user.open(write(RUNS, "runs.csv"))
    user.session.edit({Settings.features: ()})
    answers.path = write(RUNS.head(50), "corrected.csv")
    user.trigger("Replace the data")
    assert (user.results.table.n_rows, user.results.settings.features) == (50, ())
