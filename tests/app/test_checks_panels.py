"""The findings, the residuals, and leaving a row out of any plot, as a user does it."""

import numpy as np
import pandas as pd
import pytest
from driver import LEFT
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from samples import correlated

from softmode.analysis import Settings
from softmode.analysis.checks.findings import CheckKind
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import PointLabels, Points

ODD = 11  # its index in the table


@pytest.fixture
def opened(user, tmp_path):
    def open_table(table, panel):
        table.to_csv(tmp_path / "table.csv", index=False)
        user.open(tmp_path / "table.csv")
        user.session.edit({Settings.n_resamples: 10})
        user.docks.bring(panel)
        user.settle()
        return user.docks.panels[panel]

    return open_table


def mistyped(n_rows=60):
    table = correlated(n_rows, 3, 0.3, noise=0.5)
    table.loc[ODD, "y"] = 90.0
    table.insert(0, "sample", [f"<b>S&{i}" for i in range(n_rows)])
    return table


def show_plot(panel, key):
    """Turn to the page that has it, and give its frame."""
    canvas = panel.canvas
    canvas.show_page(next(i for i, page in enumerate(canvas.pages) if key in [plot.key for plot in page]))
    return next(frame for frame in canvas.frames if frame.plot.key == key)


def place_of(user, panel, key, row):
    frame = show_plot(panel, key)
    targets = frame.plot.targets
    i = next(i for i in range(len(targets.x)) if targets.hit(i).row == row)
    return user.point(panel.name, targets.x[i], targets.y[i], panel.canvas.frames.index(frame))


def test_a_finding_shows_its_rows_and_its_remedy_takes_one_click(user, opened):
    panel = opened(mistyped(), "checks")
    (card,) = panel.findings.cards
    assert card.is_current and "Row 12 looks mistyped" in card.text.text()
    (frame,) = panel.canvas.frames
    assert frame.plot.title == "Wild values: row 12"
    labels = next(mark for mark in frame.plot.marks if isinstance(mark, PointLabels))
    assert [(labels.y[i], text) for i, text in labels.texts.items()] == [(pytest.approx(90), "12")]
    assert any(line.text().startswith("Curvature") for line in panel.findings.passed_lines)

    user.click(card.remedy)
    assert user.results.settings.drop_rows == (12,)
    assert not panel.findings.cards and panel.canvas.isHidden()
    assert any(line.text().startswith("Wild values") for line in panel.findings.passed_lines)
    user.trigger("Undo")
    assert len(panel.findings.cards) == 1 and not panel.canvas.isHidden()


def test_a_click_on_a_finding_turns_to_its_plot(user, opened):
    table = mistyped(200)
    table["y"] += table.x1**2
    panel = opened(table, "checks")
    first, second = panel.findings.cards
    assert second.finding.kind is CheckKind.CURVATURE
    user.click(second)
    assert [frame.plot.title for frame in panel.canvas.frames] == ["Curvature: x1"]
    assert second.is_current and not first.is_current
    user.click(second.remedy)
    assert user.results.settings.squares == ("x1",)
    assert [card.finding.kind for card in panel.findings.cards] == [CheckKind.WILD_ROWS]


def test_every_plot_of_rows_names_a_row_and_leaves_it_out(user, opened):
    opened(mistyped(), "residuals")
    user.session.edit({Settings.squares: ("x0",)})
    n_plots = 0
    for name in ("residuals", "checks", "scatter", "prediction", "curves"):
        user.docks.bring(name)
        user.settle()
        panel = user.docks.panels[name]
        for plot in panel.canvas.figure.plots:
            if plot.targets and plot.targets.are_rows:
                n_plots += 1
                user.session.edit({View.row: None})
                user.settle()
                assert panel.picked_row.button.isHidden()
                QTest.mouseClick(panel.canvas.viewport(), LEFT, pos=place_of(user, panel, plot.key, ODD))
                user.settle()
                assert panel.picked_row.button.text() == "Leave out row 12 (<b>S&&11)"
        user.click(panel.picked_row.button)
        assert user.results.settings.drop_rows == (12,) and ODD not in user.results.data.rows
        user.trigger("Undo")
    assert n_plots >= 10


def test_the_menu_and_the_delete_key_leave_a_row_out(user, opened):
    panel = opened(mistyped(), "residuals")
    viewport = panel.canvas.viewport()
    point = place_of(user, panel, "Against the fit", ODD)
    none = Qt.MouseButton.NoButton
    at = (QPointF(point), QPointF(viewport.mapToGlobal(point)))
    QApplication.sendEvent(
        viewport, QMouseEvent(QEvent.Type.MouseMove, *at, none, none, Qt.KeyboardModifier.NoModifier)
    )
    assert user.session.status.readout.text().startswith("row 12 (<b>S&11)   fitted y:")
    QApplication.sendEvent(
        viewport, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, viewport.mapToGlobal(point))
    )
    first = panel.menu.actions()[0]
    assert panel.menu.isVisible() and first.text().startswith("Leave out row 12")
    QTest.mouseClick(panel.menu, LEFT, pos=panel.menu.actionGeometry(first).center())
    user.settle()
    assert user.results.settings.drop_rows == (12,)

    panel.canvas.activateWindow()
    panel.canvas.setFocus()
    user.until(panel.canvas.hasFocus, 5)
    for key in (Qt.Key.Key_Delete, Qt.Key.Key_Right, Qt.Key.Key_Delete):  # the first has no row to leave out
        QTest.keyClick(panel.canvas, key)
        user.settle()
    assert user.results.settings.drop_rows == (12, 1)


def test_the_residuals_follow_the_chosen_feature_and_the_dates(user, opened):
    dates = pd.date_range("2024-03-01", periods=60).strftime("%Y-%m-%d")
    table = correlated(60, 2).assign(site=list("abc") * 20, day=dates)
    panel = opened(table[["day", "x0", "x1", "site", "y"]], "residuals")
    QTest.keyClick(panel.feature, Qt.Key.Key_End)
    user.settle()
    frame = show_plot(panel, "Against a feature")
    assert [tick.text for tick in frame.x_ticks.labels] == ["a", "b", "c"]
    frame = show_plot(panel, "Against time")
    assert len(frame.x_ticks.labels) >= 2
    for place, text in frame.x_ticks.labels:
        row = np.abs(frame.plot.targets.x - place).argmin()
        assert pd.Timestamp(dates[row]).strftime("%d %b") == text or text.endswith("2024")


def test_a_thinned_table_still_shows_its_odd_row_and_the_picked_one(user, opened):
    table = correlated(9000, 2)
    table.loc[4, "y"] += 5.5 * np.sign(table.y[4] - np.polyval(np.polyfit(table.x0, table.y, 1), table.x0[4]))
    panel = opened(table, "residuals")
    user.session.edit({View.row: 7})
    user.settle()
    for plot in panel.canvas.figure.plots:
        rows = [plot.targets.hit(i).row for i in range(len(plot.targets.x))]
        assert {4, 7} <= set(rows) and len(rows) < 2200 and "of the 9,000 rows" in plot.remark
        ring = next(mark for mark in plot.marks if isinstance(mark, Points) and mark.is_selection)
        assert ring.y.tolist() == [plot.targets.y[rows.index(7)]]
