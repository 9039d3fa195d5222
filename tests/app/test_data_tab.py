"""The Data tab: the table, a column's summary, the scatter plot and the spectra."""

import numpy as np
import pytest
from driver import LEFT
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from samples import correlated

from softmode.analysis import Settings, prepare, read_example
from softmode.analysis.diagnostics.columns import summaries_frame, summarise_column
from softmode.app.window.tabs import Tab
from softmode.widgets.plotting.spec import Line, Points


@pytest.fixture
def table(user, tmp_path):
    rows = correlated(90, 2).assign(kind=list("abc") * 30)[["kind", "x0", "x1", "y"]]
    rows.loc[2, "x1"] = np.nan
    rows.loc[[4, 5], "x0"] = -9999
    rows.loc[7, "x1"] = 300
    rows.to_csv(tmp_path / "runs.csv", index=False)
    user.open(tmp_path / "runs.csv")
    user.trigger(Tab.DATA)
    return rows


def click_cell(user, row, column):
    view = user.docks.panels["table"].table
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(row, column)).center())
    user.settle()


def marks(user, panel, kind, plot=0):
    return [
        mark for mark in user.docks.panels[panel].canvas.figure.plots[plot].marks if isinstance(mark, kind)
    ]


def test_flagged_cells_say_why_and_a_row_is_left_out_and_put_back(user, table):
    assert {panel.name for panel in user.docks.shown} == {"table", "scatter"}
    panel = user.docks.panels["table"]
    model = panel.table.model()
    tinted = {
        (row, column)
        for row in range(90)
        for column in range(4)
        if model.index(row, column).data(Qt.ItemDataRole.BackgroundRole)
    }
    assert tinted == {(2, 2), (4, 1), (5, 1), (7, 2)}
    for row, words in ((2, "x1 is missing"), (4, "x0 is a missing code"), (7, "Row 8")):
        click_cell(user, row, 2)
        assert words in panel.remark.text()
    user.click(panel.leave_out)
    assert 7 not in user.results.data.rows and panel.remark.text() == "Left out by hand."
    user.click(panel.leave_out)
    assert 7 in user.results.data.rows
    click_cell(user, 0, 0)
    assert "kind, in the rows used: 3 different values" in panel.summary.text()


def test_the_summaries_are_those_of_pandas():
    rows = correlated(50, 2).assign(count=np.arange(50) % 4, kind=list("ab") * 25)
    data = prepare(rows, "y", drop_rows=1, log=[], features=["x0", "x1"])
    found, expected = summaries_frame(data), rows[1:].describe().T
    for ours, theirs in {"mean": "mean", "sd": "std", "min": "min", "median": "50%", "max": "max"}.items():
        assert_allclose(found.loc[expected.index, ours], expected[theirs])
    assert list(summarise_column(data, "count").counts) == [12, 13, 12, 12]
    assert summarise_column(data, "x0").counts.sum() == 49 and summarise_column(data, "kind").levels == (
        "b",
        "a",
    )


def test_the_scatter_plots_line_and_colours(user, table):
    panel = user.docks.panels["scatter"]
    QTest.keyClick(panel.x_box, Qt.Key.Key_End)
    QTest.keyClick(panel.x_box, Qt.Key.Key_Up)
    QTest.keyClick(panel.colour_box, Qt.Key.Key_Down)
    user.settle()
    used = table.drop([2, 4, 5])
    (line,) = marks(user, "scatter", Line)
    assert_allclose(line.y, np.polyval(np.polyfit(used.x1, used.y, 1), line.x))
    clouds = {mark.label: mark for mark in marks(user, "scatter", Points) if mark.label}
    assert list(clouds) == ["a", "b", "c", "row that a check names"]
    assert_allclose(clouds["b"].y, used.y[used.kind == "b"])


def test_the_spectra_follow_the_controls_beside_them(user):
    user.open("tecator")
    user.trigger(Tab.DATA)
    user.docks.panels["spectra"].fields.widget(Settings.snv).click()
    user.settle()
    rows = read_example("tecator").to_frame()
    leanest = rows.drop(columns="fat").filter(like="nm").to_numpy()[rows.fat.idxmin()]
    assert_allclose(marks(user, "spectra", Line, 0)[0].y[0], leanest)
    assert_allclose(
        marks(user, "spectra", Line, 1)[0].y[0], (leanest - leanest.mean()) / leanest.std(ddof=1), atol=1e-9
    )
