"""The three cards, the line of what was done to the data, and the tabs."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from samples import correlated, frame

from softmode.analysis import Settings, analyze
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.answer import Tone, attention_cards, belief_card, prediction_card
from softmode.app.window.tabs import Tab
from softmode.widgets.controls.cards import CardView
from softmode.widgets.look import set_look


def planted(n_rows=300, seed=1):
    """x0 raises y, x1 lowers it, x2 does nothing; the noise has SD 1."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n_rows, 3))
    return frame(x, x @ [2, -1, 0] + rng.normal(size=n_rows))


@pytest.fixture
def csv(tmp_path):
    planted().to_csv(tmp_path / "runs.csv", index=False)
    return tmp_path / "runs.csv"


def shown(user):
    return {panel.name for panel in user.docks.shown}


def test_the_cards_tell_the_planted_truth_and_lead_to_it(user, csv):
    user.open(csv)
    answer = user.session.answer
    assert answer.prediction.card.title == "Predicts y well"
    r2, error = (float(part.split()[-1]) for part in answer.prediction.card.text.split(",")[:2])
    assert r2 == pytest.approx(5 / 6, abs=0.04) and error == pytest.approx(1, abs=0.1)
    assert answer.belief.card.title == "2 of 3 weights can be believed"
    assert answer.belief.card.text == "x0 (+) and x1 (−)"
    assert answer.attention.card.title == "Nothing needs attention"
    user.click(answer.belief.evidence)
    assert user.docks.tab is Tab.VERDICT and "coefficients" in shown(user)
    user.click(answer.prediction.evidence)
    assert user.session.toolbar.tabs.tabText(user.session.toolbar.tabs.currentIndex()) == "Prediction"


def test_the_error_of_a_logged_target_is_a_percentage():
    table = planted().assign(y=lambda t: np.exp(t.y / 10))
    card = prediction_card(analyze(table, "y", log="y", n_resamples=20))
    assert float(card.text.split("error ")[1].split("%")[0]) == pytest.approx(10.5, abs=1)


def test_pure_noise_gets_no_good_card():
    results = analyze(planted().assign(y=np.random.default_rng(5).normal(size=300)), "y", n_resamples=20)
    assert prediction_card(results).title == "Hardly predicts y"
    assert belief_card(results).title == "No weight can be believed"
    assert Tone.GOOD not in {card.tone for card in (prediction_card(results), belief_card(results))}


def test_where_twins_hide_the_weight_the_card_gives_the_shortlist():
    table = planted(100).drop(columns="x1")
    table["y"] = table.x0 + np.random.default_rng(2).normal(size=100)
    table["twin"] = table.x0 + np.random.default_rng(3).normal(size=100) / 50
    card = belief_card(analyze(table, "y", n_resamples=20))
    assert "shortlist" in card.title and "x0 or twin (+)" in card.text


def test_a_mistyped_row_comes_first_and_its_button_leaves_it_out(user, tmp_path):
    table = planted().assign(still=1.0)[["still", "x0", "x1", "x2", "y"]]
    table.loc[18, "x0"] = 400
    table.to_csv(tmp_path / "typo.csv", index=False)
    user.open(tmp_path / "typo.csv")
    answer = user.session.answer
    assert "Row 19" in answer.attention.card.text and answer.attention.card.tone is Tone.WARNING
    user.click(answer.attention.remedy)
    assert "299 of 300 rows (1 left out by hand)" in answer.done.text()

    user.click(answer.more)
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Escape)
    assert QApplication.activePopupWidget() is None
    user.click(answer.more)
    QTest.mouseClick(QApplication.activePopupWidget(), Qt.MouseButton.LeftButton, pos=QPoint(-20, -20))
    assert QApplication.activePopupWidget() is None

    user.click(answer.more)
    listed = QApplication.activePopupWidget().findChildren(CardView)
    assert any("constant: still" in view.card.text for view in listed)
    user.click(next(view for view in listed if view.card.remedy == "Put back").remedy)
    assert user.results.data.n_rows == 300 and QApplication.activePopupWidget() is None


def test_the_card_names_twins_that_can_be_believed_only_together():
    rng = np.random.default_rng(0)
    a, b, twin, noise = rng.normal(size=(4, 150))
    table = pd.DataFrame({"a": a, "b": b, "c": b + 0.05 * twin, "y": a + b + noise})
    assert belief_card(analyze(table, "y", n_resamples=20)).text == "a (+). Together only: b & c"


def test_every_notice_is_on_a_card():
    table = correlated(120, 4).assign(twin=lambda t: t.x0, still=1.0)
    table.loc[:30, "x2"] = np.nan
    results = analyze(table, "y", n_resamples=20, sample_size=500)
    texts = [card.text for card in attention_cards(results)]
    assert len(results.notices) >= 4
    assert all(notice.text in texts for notice in results.notices if notice.kind != "advice")


def test_what_was_done_to_the_data_is_in_sight(user, tmp_path):
    table = planted().assign(x2=lambda t: np.exp(t.x2), run=[f"r{i // 10}" for i in range(300)])
    table.to_csv(tmp_path / "runs.csv", index=False)
    user.open(tmp_path / "runs.csv")
    answer = user.session.answer
    assert answer.target.text() == "Target: y" and answer.guess.isVisible()
    assert not any("guess" in card.text for card in answer.cards)
    user.click(answer.keep_target)
    user.trigger(Tab.DATA)
    assert not answer.guess.isVisible()
    user.session.edit({Settings.log: ("x2",), Settings.filters: ("x0>-1",), Settings.cluster: "run"})
    user.settle()
    for phrase in (f"{(table.x0 > -1).sum()} of 300 rows (x0>-1)", "ln of x2", "30 clusters, by run"):
        assert phrase in answer.done.text()


def test_tabs_by_keyboard_alpha_where_it_acts_and_compare_with_the_first_pin(user, csv):
    user.open(csv)
    tabs, compare = user.session.toolbar.tabs, list(Tab).index(Tab.COMPARE)
    assert user.session.alpha.isVisible() and not tabs.isTabVisible(compare)
    QTest.keyClick(tabs, Qt.Key.Key_Right)
    user.settle()
    assert user.docks.tab is Tab.DATA and not user.session.alpha.isVisible()
    user.trigger(Tab.PREDICTION)
    user.session.edit({Settings.alpha: 0.5})
    user.settle()
    assert user.session.alpha.isVisible()
    user.click(user.session.toolbar.pin)
    assert tabs.isTabVisible(compare) and tabs.tabText(compare) == "Compare (1)"
    user.open("cement")
    assert user.docks.tab is Tab.OVERVIEW


def test_a_panel_with_nothing_to_show_gives_up_its_room(user, csv):
    user.open(csv)
    user.trigger(Tab.PREDICTION)
    assert "curves" not in shown(user)
    user.trigger(Tab.OVERVIEW)
    user.session.edit({Settings.squares: ("x0",)})
    user.trigger(Tab.PREDICTION)
    assert "curves" in shown(user)
    user.trigger("Undo")
    assert "curves" not in shown(user)


def test_the_plots_follow_a_change_to_the_dark_look(user, csv, application):
    user.open(csv)
    canvas = user.docks.panels["weights"].canvas
    try:
        set_look(application, dark=True)
        user.settle()
        assert canvas.grab().toImage().pixelColor(1, 1).lightness() < 60
    finally:
        set_look(application, dark=False)
    user.settle()
    assert canvas.grab().toImage().pixelColor(1, 1).lightness() == 255


def test_a_rare_reference_level_is_noted_with_a_way_to_change_it():
    table = (
        planted()
        .assign(soil=["alluvial"] * 6 + ["clay"] * 94 + ["sand"] * 200)
        .sample(frac=1, random_state=0)
    )
    results = analyze(table, "y", n_resamples=20)
    (card,) = (card for card in attention_cards(results) if "read against alluvial" in card.text)
    assert "only 2% of the rows" in card.text and card.changes == {Settings.references: (("soil", "sand"),)}
    chosen = analyze(table, "y", n_resamples=20, references={"soil": "alluvial"})
    assert not any("read against" in card.text for card in attention_cards(chosen))


def test_the_legend_of_a_mark_on_the_slider_goes_to_its_alpha(user):
    user.open("diabetes")
    best, at_limit = user.session.alpha.marks.values()
    user.click(at_limit)
    assert user.results.alpha == user.results[steps.vif_alpha] and at_limit.text() == "▲ VIF 10"
    user.click(best)
    assert user.results.alpha == user.results[steps.plateau].best_alpha


def test_f6_reaches_every_panel_and_each_opens_its_menu_by_keyboard(user, csv):
    user.open(csv)
    for tab in (Tab.VERDICT, Tab.PREDICTION):
        user.trigger(tab)
        user.shell.activateWindow()
        user.docks.variables.list.setFocus()
        user.until(user.docks.variables.list.hasFocus, 5)
        reached = set()
        for _ in user.docks.shown:
            user.trigger("Next panel")
            panel = user.docks.focused
            reached.add(panel.name)
            event = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(5, 5), QPoint(5, 5))
            QApplication.sendEvent(QApplication.focusWidget(), event)
            assert panel.menu.isVisible()
            panel.menu.close()
        assert reached == shown(user)


def test_an_empty_tick_box_can_be_seen_in_the_dark_look(user, csv, application):
    user.open(csv)
    user.session.edit({Settings.features: ("x1", "x2")})
    variables = user.docks.variables
    try:
        set_look(application, dark=True)
        user.settle()
        line = variables.list.visualRect(variables.model.index(0))
        image = variables.list.viewport().grab().toImage()
        across_the_box = [image.pixelColor(x, line.center().y()).lightness() for x in range(20)]
        assert max(across_the_box) > min(across_the_box) + 50
    finally:
        set_look(application, dark=False)
