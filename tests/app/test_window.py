import json
import threading

import numpy as np
import pandas as pd
import pytest
from driver import LEFT, Driver
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog
from samples import correlated

from softmode.analysis import Settings, Toy, analyze, load_project, read_example, to_json
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.importance import importance
from softmode.analysis.settings import Reading
from softmode.analysis.work import checkpoint
from softmode.app import failures
from softmode.app.window.tabs import Tab
from softmode.widgets.catalogue import FIGURES
from softmode.widgets.controls.dialogs import PreparationDialog
from softmode.widgets.controls.export_dialog import ExportDialog
from softmode.widgets.controls.help import HelpDialog
from softmode.widgets.controls.import_view import ImportView

FIVE = {"correlation", "eigenmodes", "weights", "vif_roughness", "importance"}


@pytest.fixture
def csv(tmp_path):
    correlated(120, 6, 0.97).to_csv(tmp_path / "runs.csv", index=False)
    return tmp_path / "runs.csv"


@pytest.fixture
def held_bootstrap(monkeypatch):
    """The bootstrap runs, and can be cancelled, until the event is set."""
    release, function = threading.Event(), steps.bootstrap.function

    def slow(**inputs):
        while not release.wait(0.005):
            checkpoint(0.5)
        return function(**inputs)

    monkeypatch.setitem(vars(steps.bootstrap), "function", slow)
    return release


def test_an_example_fills_the_five_panels_with_the_apis_numbers(user):
    user.click(user.shell.welcome.buttons["cement"])
    assert {panel.name: panel.state for panel in user.docks.shown} == dict.fromkeys(FIVE, "ready")
    expected = analyze(read_example("cement"))
    assert user.results.summary == expected.summary
    assert to_json(user.results)["bootstrap"] == to_json(expected)["bootstrap"]


def test_drop_a_file_change_the_target_and_undo(user, csv):
    user.drop(csv)
    box = user.docks.variables.target
    assert box.currentText() == "y"
    QTest.keyClick(box, Qt.Key.Key_Up)
    user.settle()
    assert user.results.data.target == "x5" and "Correlation with x5" in user.titles("correlation")
    user.trigger("Undo")
    assert box.currentText() == "y" and not user.shell.isWindowModified()
    user.trigger("Redo")
    assert user.results.data.target == "x5"


def test_dragging_alpha_is_live_and_one_step_to_undo(user, csv):
    user.open(csv)
    start, canvas = user.results.alpha, user.docks.panels["vif_roughness"].canvas.viewport()
    QTest.mousePress(canvas, LEFT, pos=user.point("vif_roughness", start))
    for alpha in (0.1, 1, 10):
        QTest.mouseMove(canvas, user.point("vif_roughness", alpha))
        assert not user.session.tasks.running
        user.settle()
        assert user.results.alpha == pytest.approx(alpha, rel=0.3)
    QTest.mouseRelease(canvas, LEFT, pos=user.point("vif_roughness", 10))
    user.settle()
    assert user.titles("weights")[1].startswith("Ridge α = 10") and user.session.alpha.box.text() == "10"
    user.trigger("Undo")
    assert user.results.alpha == start
    QTest.keyClick(user.session.alpha.slider, Qt.Key.Key_Home)
    assert user.results.alpha == 0


@pytest.mark.parametrize(("typed", "alpha"), [("0,037", 0.037), ("OLS", 0), ("-1", None), ("much", None)])
def test_typing_alpha(user, csv, typed, alpha):
    user.open(csv)
    user.session.alpha.box.selectAll()
    QTest.keyClicks(user.session.alpha.box, typed)
    QTest.keyClick(user.session.alpha.box, Qt.Key.Key_Return)
    user.settle()
    assert user.results.settings.alpha == alpha and ("Alpha must be" in user.error) == (alpha is None)


def test_a_click_selects_everywhere_and_picks_a_mode(user, csv):
    user.open(csv)
    user.click_plot("weights", 2)
    assert [index.data() for index in user.docks.variables.list.selectedIndexes()] == ["x2"]
    assert user.titles("importance")[0].startswith("Fair share")  # selecting swaps no plots
    assert "Gain from x2" in [
        plot.title for plot in FIGURES["coalitions"].draw(user.results, user.document.view).plots
    ]
    user.click_plot("eigenmodes", 2)
    assert user.titles("eigenmodes")[2].startswith("Mode 2:")
    QTest.mouseMove(user.docks.panels["weights"].canvas.viewport(), user.point("weights", 4))
    assert user.session.status.readout.text().startswith("x4   w = ")


def test_zooming_the_heat_map_reveals_names(user):
    user.open("glass")
    canvas, point = user.docks.panels["correlation"].canvas, QPointF(user.point("correlation", 5, 5))
    assert canvas.frames[0].y_ticks.labels[0][1] == "theta"
    for _ in range(8):
        event = QWheelEvent(
            point,
            canvas.mapToGlobal(point),
            QPoint(),
            QPoint(0, 120),
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(canvas.viewport(), event)
    assert "theta_3.0" in [text for _, text in canvas.frames[0].y_ticks.labels]
    QTest.keyClick(canvas, Qt.Key.Key_0)
    assert canvas.frames[0].y == (-0.5, 59.5)


def test_choosing_variables(user):
    user.open("tecator")
    variables = user.docks.variables
    QTest.keyClicks(variables.search, "900-910")
    user.click(variables.buttons["Only these"])
    assert user.results.data.features == ("901 nm", "903 nm", "905 nm", "907 nm", "909 nm")
    user.click(variables.buttons["None"])
    assert (
        user.docks.panels["weights"].state == "failed"
        and "Tick at least one" in user.session.answer.belief.card.text
    )
    variables.list.setCurrentIndex(variables.model.index(1))
    QTest.keyClick(variables.list, Qt.Key.Key_Space)
    user.settle()
    assert user.results.data.features == ("903 nm",)
    user.click(variables.buttons["All"])
    QTest.keyClick(variables.list, Qt.Key.Key_Up, Qt.KeyboardModifier.AltModifier)
    user.settle()
    assert list(user.results.order) == [1, 0, 2, 3, 4]


def test_cancel_leaves_nothing_stale_as_current_and_resume_finishes(user, csv, held_bootstrap):
    held_bootstrap.set()
    user.open(csv)
    held_bootstrap.clear()
    user.session.edit({Settings.seed: 1})
    user.until(lambda: [task.label for task in user.session.tasks.running] == ["Bootstrap"])
    user.click(user.session.status.button)
    assert all(plot.dimmed for plot in user.docks.panels["weights"].canvas.figure.plots)
    assert user.docks.panels["importance"].state == "ready"
    held_bootstrap.set()
    user.click(user.session.status.button)
    assert user.docks.panels["weights"].state == "ready"


def test_the_fit_is_shown_while_its_error_bars_are_worked_out(user, csv, held_bootstrap):
    user.shell.open(csv)
    user.until(lambda: user.docks.shown and "to come" in "".join(user.titles("weights")))
    panel = user.docks.panels["weights"]
    plot = panel.canvas.figure.plots[0]
    assert panel.state == "busy" and not plot.dimmed
    np.testing.assert_array_equal(plot.marks[-1].y, user.results.path.weights[0])
    held_bootstrap.set()
    user.settle()
    assert panel.state == "ready" and "bootstrap" in user.titles("weights")[0]


def test_a_new_setting_supersedes_the_work_in_flight(user, csv, held_bootstrap):
    user.shell.open(csv)
    user.until(lambda: [task.label for task in user.session.tasks.running] == ["Bootstrap"])
    first = user.session.tasks.running[0]
    user.session.edit({Settings.sample_size: 60})
    assert first.cancelled
    held_bootstrap.set()
    user.settle()
    assert user.results[steps.bootstrap].sample_size == 60


def test_quitting_in_the_middle_leaves_no_thread(user, csv, held_bootstrap):
    user.shell.open(csv)
    user.until(lambda: "Bootstrap" in [task.label for task in user.session.tasks.running])
    assert user.shell.close()
    user.until(lambda: not [thread for thread in threading.enumerate() if thread.name.startswith("softmode")])


def test_bad_input_leaves_the_open_analysis(user, csv, tmp_path):
    user.open(csv)
    before = user.results.data
    for name, content, cause in (
        ("empty.csv", "", "empty"),
        ("short.csv", "a,b\n1,2\n3,5\n", "Too few"),
        ("a.softmode", "x", "damaged"),
    ):
        (tmp_path / name).write_text(content)
        user.open(tmp_path / name)
        assert cause in user.error and user.results.data is before
    user.session.edit({Settings.log: ("x0",)})
    user.settle()
    assert "no logarithm" in user.error and user.results.settings.log == () and not user.document.history.past
    assert user.docks.panels["weights"].state == "ready"


def test_an_unexpected_error_is_logged_and_can_be_copied(user, csv, monkeypatch):
    monkeypatch.setitem(vars(importance), "function", lambda **inputs: 1 / 0)
    user.open(csv)
    assert "unexpected error" in user.error and "Traceback" not in user.error
    assert (user.docks.panels["importance"].state, user.docks.panels["weights"].state) == ("failed", "ready")
    user.click(user.shell.banner.buttons[0])
    assert QApplication.clipboard().text() in failures.log_path().read_text()
    failures.log_path().unlink()


def test_checks_that_failed_to_run_give_no_all_clear(user, csv, monkeypatch):
    monkeypatch.setitem(vars(steps.verdict), "function", lambda **inputs: 1 / 0)
    user.open(csv)
    assert user.session.answer.attention.card.title == "No answer"
    failures.log_path().unlink()


def test_a_notices_remedy(user, tmp_path):
    table = correlated(60, 3)
    table.loc[:19, "x1"] = np.nan
    table.to_csv(tmp_path / "gaps.csv", index=False)
    user.open(tmp_path / "gaps.csv")
    assert user.session.answer.attention.remedy.text() == "Leave out x1"
    user.click(user.session.answer.attention.remedy)
    assert (user.results.data.n_rows, user.results.data.features) == (60, ("x0", "x2"))


def test_a_doubtful_target_is_asked_for(user, tmp_path):
    correlated(5, 8).to_csv(tmp_path / "wide.csv", index=False)
    user.open(tmp_path / "wide.csv")
    dialog = user.dialog(QInputDialog)
    dialog.setTextValue("x3")
    dialog.accept()
    user.settle()
    assert user.results.data.target == "x3"


def test_an_ambiguous_paste_opens_the_import_view(user):
    QApplication.clipboard().setText(
        "a\tk\tb\n" + "".join(f"1,{i * 37:03}\t{i % 2}\t{i * i}\n" for i in range(12))
    )
    user.trigger("Paste table")
    view = user.dialog(ImportView)
    assert "thousands" in view.message.text() and "--" not in view.message.text()
    QTest.keyClick(view.fields.widget(Reading.decimal), Qt.Key.Key_Up)
    user.settle()
    view.view.selectColumn(1)
    QTest.keyClick(view.role, Qt.Key.Key_Down)
    user.click(view.accept_button)
    assert user.results.data.features == ("a", "k=1") and user.results.data.raw(0)[1] == pytest.approx(1037)
    user.trigger("Import view")
    view = user.dialog(ImportView)
    view.codes.setText("4")
    user.click(view.accept_button)
    assert user.results.data.n_rows == 11
    user.trigger("Undo")
    assert user.results.data.n_rows == 12


def test_filter_and_leave_out_a_row_from_the_scatter_plot(user, csv):
    user.open(csv)
    user.trigger("Filter rows and treat spectra")
    dialog, table = user.dialog(PreparationDialog), pd.read_csv(csv)
    dialog.filters.setPlainText("x0>0")
    user.click(dialog.accept_button)
    user.click_plot("correlation", 0, 3)
    row = table.x0.idxmax()
    user.click_plot("scatter", table.x0[row], table.x3[row])
    user.click(user.docks.panels["scatter"].picked_row.button)
    assert set(user.results.data.rows) == set(table.index[table.x0 > 0]) - {row}


def test_closing_asks_and_the_project_reopens(user, csv, answers, tmp_path):
    user.open(csv)
    original = csv.read_bytes()
    user.session.edit({Settings.alpha: 0.5, Settings.seed: 2, Settings.order: "clustered"})
    user.settle()
    before = to_json(user.results)
    answers.button = "Cancel"
    assert not user.shell.close()
    answers.button, answers.path = "Save", tmp_path / "work"
    user.open("cement")
    assert user.results.table.name == "cement" and answers.questions == 2
    user.open(tmp_path / "work.softmode")
    assert to_json(user.results) == before | {"notices": []} and csv.read_bytes() == original


def test_a_name_typed_without_its_suffix_replaces_nothing_unasked(user, csv, answers, tmp_path):
    user.open(csv)
    for action, name in (("Save project", "old.softmode"), ("Save report", "old.html")):
        (tmp_path / name).write_text("earlier work")
        answers.path, answers.button = tmp_path / "old", "No"
        user.trigger(action)
        assert (tmp_path / name).read_text() == "earlier work"
    assert answers.questions == 2


def test_closing_waits_for_a_save_under_way(user, csv, answers, tmp_path):
    user.open(csv)
    answers.path = tmp_path / "work.softmode"
    user.session.menus.actions["Save project"].trigger()
    assert not user.shell.close()
    user.until(user.shell.isHidden)
    assert load_project(answers.path).table.n_rows == 120 and answers.questions == 0


def test_export_one_plot_with_edits(user, csv, answers, tmp_path):
    user.open(csv)
    user.docks.panels["vif_roughness"].request("export_figure")
    user.settle()
    dialog = user.dialog(ExportDialog)
    dialog.part.setCurrentIndex(2)
    dialog.width_mm.setValue(85)
    dialog.height_mm.setValue(60)
    dialog.dpi.setCurrentText("600")
    QTest.keyClicks(dialog.plot_title, " of mine")
    QTest.keyClicks(dialog.y_axis.high, "7")
    assert [(plot.title, plot.y.limits[1]) for plot in dialog.figure.plots] == [
        ("How much the weights zigzag of mine", 7)
    ]
    answers.path = tmp_path / "one"
    user.click(dialog.accept_button)
    with Image.open(tmp_path / "one.png") as image:
        assert image.size == (2008, 1417) and image.info["dpi"] == pytest.approx((600, 600), abs=0.1)
        assert float(image.text["alpha"]) == user.results.alpha


def test_export_all_copy_and_never_the_source(user, csv, answers, tmp_path):
    user.open(csv)
    answers.path = tmp_path / "out"
    user.trigger("Export all")
    user.click(user.dialog(ExportDialog).accept_button)
    assert {path.stem for path in answers.path.glob("*.png")} >= FIVE | {
        "prediction",
        "ridge_trace",
        "uncertainty",
    }
    assert json.loads((answers.path / "results.json").read_text())["ols"] == to_json(user.results)["ols"]
    user.trigger("Copy figure")
    assert QApplication.clipboard().image().width() == 2008
    user.docks.panels["weights"].request("copy_numbers")
    user.settle()
    assert QApplication.clipboard().text().startswith("feature\tols_weight")
    answers.path, original = csv, csv.read_bytes()
    user.docks.panels["weights"].request("save_numbers")
    user.settle()
    assert "never written" in user.error and csv.read_bytes() == original


def test_a_verdict_leads_to_its_evidence(user):
    user.open("glass")
    user.trigger("Verdict")
    panel = user.docks.panels["verdict"]
    names = [panel.table.model().index(row, 0).data() for row in range(panel.table.model().rowCount())]
    assert len(names) < 20 and any(
        name.endswith(" more") for name in names
    )  # the crowd of noisy weights is one line
    panel.table.selectRow(names.index("theta, as a group"))
    user.click(panel.evidence)
    assert panel.canvas.isVisible() and panel.canvas.frames[-1].plot.title.startswith("Joint effects")
    user.click(panel.plot)
    panel.table.selectRow(names.index("energy_1.0"))
    user.click(panel.evidence)
    assert user.docks.panels["scatter"].isVisible() and user.document.view.pair[0] == "energy_1.0"


def test_a_toy_model_opens_as_data_and_pins_outlast_it(user):
    user.open("cement")
    user.trigger("Pin to compare")
    user.trigger(Tab.WHY)
    toy = user.docks.panels["toy"]
    QTest.keyClick(toy.fields.widget(Toy.kind), Qt.Key.Key_Down)
    QTest.keyClick(toy.fields.widget(Toy.size), Qt.Key.Key_Home)
    toy.request("open_toy")
    user.settle()
    user.trigger("Overview")
    assert user.results.data.n_features == 6
    assert "true" in [mark.label for mark in user.docks.panels["weights"].canvas.figure.plots[0].marks]
    user.trigger("Compare")
    assert any(
        mark.label.startswith("cement") for mark in user.docks.panels["compare"].canvas.figure.plots[0].marks
    )


def test_layouts_are_remembered_maximised_and_reset(user, csv):
    user.open(csv)
    panel = user.docks.panels["eigenmodes"]
    assert len(panel.canvas.pages) > 1
    QTest.mouseDClick(panel.titleBarWidget(), LEFT)
    user.settle()
    assert user.docks.shown == [panel] and len(panel.canvas.frames) > 3
    user.trigger("Maximise or restore panel")
    panel.close()
    user.shell.close()
    again = Driver()
    again.open(csv)
    assert {panel.name for panel in again.docks.shown} == FIVE - {"eigenmodes"}
    again.trigger("Reset layout")
    assert {panel.name for panel in again.docks.shown} == FIVE
    again.quit()


def test_a_layout_is_the_same_on_a_second_visit(user, csv):
    def visit(layout, user=user):
        user.trigger(layout)
        return {dock.objectName(): dock.geometry() for dock in (user.docks.variables, *user.docks.shown)}

    user.open(csv)
    first = {layout: visit(layout) for layout in Tab}
    for layout in [*Tab, *reversed(Tab)]:
        assert visit(layout) == first[layout]
    assert user.shell.height() == 740
    user.shell.close()
    again = Driver()
    again.open(csv)
    assert {layout: visit(layout, again) for layout in reversed(Tab)} == first
    again.quit()


@pytest.mark.parametrize("layout", Tab)
def test_every_panel_fits_has_help_and_gives_its_numbers(user, layout):
    user.open("suppressor")
    user.trigger(layout)
    assert user.shell.width() == 1366
    for panel in user.docks.shown:
        if panel.name == "new_rows":  # empty until there are some; test_predicting.py has it
            continue
        assert panel.state == "ready" and panel.width() >= 300
        panel.request("help")
        assert user.dialog(HelpDialog).browser.toPlainText().startswith(panel.entry.title)
        user.dialog(HelpDialog).close()
        QApplication.clipboard().clear()
        panel.request("copy_numbers", panel.entry.table_names[0])
        user.settle()
        assert QApplication.clipboard().text().count("\n") > 5
