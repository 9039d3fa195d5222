"""The shortlists and the small model, as a user meets them."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.selection import comparison, selection
from softmode.app.window.tabs import Tab
from softmode.resources import example_path


def test_choose_a_size_swap_apply_and_go_back(user):
    user.open("diabetes")
    user.trigger(Tab.SMALL_MODEL)
    panel = user.docks.panels["selection"]
    words = user.docks.panels["shortlists"].words
    assert "bmi raises progression (over 99%)" in words.toPlainText()
    assert user.results.peek(comparison) is None  # the other methods wait for their switch

    user.click_plot("selection", 4)
    assert user.results[selection].size == 4
    user.click(panel.again)
    assert user.results.settings.n_features is None

    member, stand_in = panel.swaps[0]
    before = set(user.results[selection].features)
    QTest.keyClick(panel.members, Qt.Key.Key_Tab)
    QTest.keyClick(panel.members, Qt.Key.Key_Return)
    user.settle()
    chosen = user.results[selection]
    assert set(chosen.features) == before - {member} | {stand_in}

    user.click(panel.apply)
    assert user.results.data.features == chosen.features
    assert user.results[steps.verdict].reasons == chosen.verdict.reasons
    assert len(user.results[steps.shortlists].features) == 10
    user.trigger("Undo")
    assert user.results.data.n_features == 10 and not user.results[steps.verdict].after_selection
    user.click(panel.apply)
    user.click(panel.apply)
    assert user.results.data.n_features == 10 and user.results.settings.judged_rows is None


def test_the_other_methods_are_behind_a_switch(user):
    user.open("cement")
    user.trigger(Tab.SMALL_MODEL)
    panel = user.docks.panels["selection"]
    user.click(panel.others)
    assert user.docks.panels["other_methods"].isVisible() and "lasso" in user.results[comparison].paths


def test_a_table_too_small_to_split_is_one_click_from_its_small_model(user):
    user.open(example_path("cement"))
    user.trigger(Tab.SMALL_MODEL)
    panel = user.docks.panels["selection"]
    assert user.results.get(selection) is None and not panel.apply.isVisible()
    user.click(panel.on_all_rows)
    assert user.results[selection].r2 > 0.97 and not panel.on_all_rows.isVisible()
