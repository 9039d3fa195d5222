"""What a plot shows cannot be misread."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QRectF
from samples import correlated, frame

from softmode.analysis import Settings, read_example
from softmode.analysis.dataset.tables import as_table
from softmode.analysis.pipeline.engine import Engine
from softmode.widgets.catalogue import FIGURES
from softmode.widgets.figures.status_markers import status_points
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.export import Page, for_paper
from softmode.widgets.plotting.frames import arrange
from softmode.widgets.plotting.heat import heat_image
from softmode.widgets.plotting.number_ticks import linear_ticks
from softmode.widgets.plotting.spec import Backdrop, Band, Line, Plot, Points, Whiskers
from softmode.widgets.plotting.theme import Theme

PAGE = QRectF(0, 0, 600, 400)


def plots_of(name, table, view=None, **settings):
    view = view or View()
    results = Engine().on_demand(as_table(table), Settings(n_resamples=20, **settings), view)
    return FIGURES[name].draw(results, view).plots


def labelled(plot, label):
    return next(mark for mark in plot.marks if mark.label == label)


@pytest.mark.parametrize(("low", "is_stricter"), [(-0.1, False), (0.1, True)])
def test_noisy_beside_a_bar_that_is_clear_of_zero_is_explained(low, is_stricter):
    bars = Whiskers(np.zeros(1), np.array([low]), np.ones(1))
    (points,) = status_points(np.zeros(1), np.full(1, 0.5), ["noisy"], 5, bars)
    assert ("stricter" in points.label) == is_stricter


def test_a_weight_with_no_value_has_a_marker_that_says_so():
    (points,) = status_points(np.arange(2.0), np.full(2, np.nan), ["unidentified"] * 2, 5)
    assert list(points.y) == [0, 0] and "no value" in points.label


def test_a_page_explains_a_mark_once(application):
    plots = [Plot(title, marks=[Points(np.zeros(1), np.zeros(1), label="fit")]) for title in "ab"]
    assert [len(each.heading.legend) for each in arrange(plots, (1,), PAGE, Theme())] == [1, 0]


def test_a_spectrum_keeps_its_colours_its_mean_and_its_ticks_beside_another_feature(application):
    table = read_example("tecator").to_frame()
    table.insert(0, "water", 80 - table.fat + np.sin(np.arange(len(table))))
    settings = {"target": "fat", "features": tuple(table.columns.drop("fat"))}
    heat = labelled(plots_of("correlation", table, **settings)[0], "below 0.96")
    assert heat.lowest == pytest.approx(0.96)
    image = heat_image(np.array([[-5.0, 0.0]]), heat.lowest)
    assert [image.pixelColor(x, 0).name() for x in range(2)] == [Theme().colour("muted").name(), "#f7f7f7"]

    plot = plots_of("eigenmodes", table, **settings)[-1]
    assert isinstance(labelled(plot, "mean spectrum"), Backdrop)
    (placed,) = arrange([plot], (1,), PAGE, Theme())
    assert [tick.text for tick in placed.x_ticks.labels] == ["water", "wavelength (nm)"]
    assert len(placed.x_ticks.numbers) > 2
    for place, text in placed.x_ticks.numbers:
        assert int(text) % 10 == 0
        assert float(table.columns[round(place)].split()[0]) == pytest.approx(int(text), abs=1.5)


def test_a_scatter_plot_names_the_levels_of_a_category_and_marks_their_means():
    table = correlated(60, 2).assign(sex=["female", "male", "male"] * 20)
    (plot,) = plots_of("scatter", table, View(pair=("sex=male", "y")), target="y")
    assert plot.x.label == "sex" and plot.x.names.labels == ("female", "male")
    np.testing.assert_allclose(labelled(plot, "mean").y, table.groupby("sex").y.mean())
    np.testing.assert_array_equal(np.round(plot.targets.x), table.sex == "male")
    assert len(set(plot.targets.x)) == len(table)


@pytest.mark.parametrize(("period", "kind"), [(4, Band), (80, Line)])
def test_a_rhythm_too_fast_to_draw_is_shown_by_its_range(period, kind):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(400, 2))
    table = frame(x, x[:, 0] + 2 * np.cos(2 * np.pi * np.arange(400) / period) + rng.normal(size=400))
    table.insert(0, "date", pd.date_range("2020-01-01", periods=400).astype(str))
    plot = plots_of("checks", table, target="y", features=("x0", "x1"))[0]
    (fitted,) = (mark for mark in plot.marks if mark.colour == "orange")
    assert isinstance(fitted, kind)
    assert (fitted.high if kind is Band else fitted.y).max() == pytest.approx(2, abs=0.3)


def test_the_ticks_of_an_axis_have_the_same_decimals():
    assert [tick.text for tick in linear_ticks((-0.051, 0.101), 4)] == ["−0.05", "0", "0.05", "0.10"]
    assert [tick.text for tick in linear_ticks((900, 2100), 3)] == ["1,000", "1,500", "2,000"]


def test_measured_against_predicted_stands_alone_and_fills_its_page(application):
    results = Engine().on_demand(as_table(correlated(40, 3)), Settings())
    paper = for_paper(FIGURES["prediction"].draw(results, View()), Page(85))
    (placed,) = arrange(paper.figure.plots, (1,), paper.rectangle, paper.theme)
    assert placed.area.width() > 0.8 * paper.rectangle.width()
    assert placed.x_ticks.labels == placed.y_ticks.labels


def test_an_axis_of_one_channels_values_is_not_taken_for_wavelengths():
    (plot,) = plots_of("scatter", read_example("tecator").to_frame(), target="fat")
    assert (plot.x.label, plot.y.label) == ("signal at 931 nm", "fat")
