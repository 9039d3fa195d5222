"""The import view: choosing among a file's tables, what became of each line, and codes for one column."""

import pandas as pd
import pyreadstat
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from samples import DATA, correlated

from softmode.analysis.settings import Reading, Settings
from softmode.widgets.controls.import_view import ImportView


def opened_view(user, path):
    user.open(path)
    user.trigger("Import view")
    return user.dialog(ImportView)


def test_it_lists_what_became_of_each_line(user):
    view = opened_view(user, DATA / "cases/foot_statistics.xlsx")
    assert view.tabs.tabText(1) == "Rows of the file: 3 left out"
    listed = view.lines.frame_model.cells
    assert listed[:3, :2].tolist() == [
        ["1", "column names"],
        ["2–41", "data"],
        ["42", "totals or statistics"],
    ]
    assert listed[3, 2].startswith("St. Dev. 1.641")
    view.reject()


def test_a_missing_code_is_set_for_one_column(user):
    view = opened_view(user, DATA / "cases/code_per_column.csv")
    view.view.selectColumn(0)
    QTest.keyClicks(view.own_codes, "-9x")
    user.click(view.accept_button)
    assert "must be numbers" in view.message.text()
    QTest.keyClick(view.own_codes, Qt.Key.Key_Backspace)
    user.click(view.accept_button)
    assert (user.results.settings.missing_codes, user.results.data.n_rows) == ((("a", -9),), 37)
    user.trigger("Import view")
    view = user.dialog(ImportView)
    assert view.own_codes.text() == "-9"
    view.view.selectColumn(1)
    assert view.own_codes.text() == ""
    view.reject()


def test_it_asks_which_run_and_offers_their_stack(user, tmp_path):
    rows = correlated(20, 2).to_csv(sep=" ", index=False, lineterminator="\n")
    run = f"Per MPI rank memory allocation = 3 Mbytes\n{rows}Loop time of 1 on 1 procs\n"
    (tmp_path / "log.lammps").write_text("LAMMPS (2 Aug 2023)\n" + 2 * run)
    user.open(tmp_path / "log.lammps")
    view = user.dialog(ImportView)
    assert "'run 1' and 'run 2'" in view.message.text()
    QTest.keyClick(view.sheet, Qt.Key.Key_End)
    user.settle()
    assert view.sheet.currentText() == "all runs"
    user.click(view.accept_button)
    assert (user.results.data.n_rows, user.results.data.features) == (40, ("x0", "x1"))


def test_value_labels_can_be_read_as_their_codes(user, tmp_path):
    frame = correlated(30, 2).assign(grade=[1.0, 2, 3] * 10)
    pyreadstat.write_sav(frame, tmp_path / "t.sav", variable_value_labels={"grade": {1: "A", 2: "B", 3: "C"}})
    view = opened_view(user, tmp_path / "t.sav")
    assert not view.table.is_numeric("grade")
    view.fields.widget(Reading.value_codes).click()
    user.settle()
    assert view.table.is_numeric("grade")
    view.reject()


def test_rows_left_out_of_one_sheet_are_not_left_out_of_another(user, tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        correlated(40, 2).to_excel(book, sheet_name="first", index=False)
        correlated(30, 2).to_excel(book, sheet_name="second", index=False)
    user.open(tmp_path / "t.xlsx")
    user.click(user.dialog(ImportView).accept_button)
    user.session.edit({Settings.drop_rows: (3,)})
    user.settle()
    for key, n_rows in ((Qt.Key.Key_Home, 39), (Qt.Key.Key_Down, 30)):
        user.trigger("Import view")
        view = user.dialog(ImportView)
        QTest.keyClick(view.sheet, key)
        user.settle()
        user.click(view.accept_button)
        assert user.results.data.n_rows == n_rows


def test_a_feature_that_is_no_longer_used_takes_its_square_along(user, tmp_path):
    correlated(40, 3).to_csv(tmp_path / "t.csv", index=False)
    user.open(tmp_path / "t.csv")
    user.session.edit({Settings.squares: ("x0",)})
    user.settle()
    user.trigger("Import view")
    view = user.dialog(ImportView)
    view.view.selectColumn(0)
    QTest.keyClick(view.role, Qt.Key.Key_End)
    user.click(view.accept_button)
    assert user.results.data.features == ("x1", "x2")
