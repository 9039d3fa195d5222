"""Names in a small panel can be told apart, and none is left out unsaid."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from softmode.widgets.figures.along_features import row_of
from softmode.widgets.plotting import captions
from softmode.widgets.plotting.abbreviations import abbreviated
from softmode.widgets.plotting.frames import arrange
from softmode.widgets.plotting.grid import turned_to_fit
from softmode.widgets.plotting.spec import Axis, Line, LineLabels, Names, Plot, Points
from softmode.widgets.plotting.theme import Theme

WAFER = (
    "Annealing temperature at the centre of the wafer (°C)",
    "Annealing temperature at the edge of the wafer (°C)",
    "Annealing time in the second furnace (min)",
    "Thickness of the film before annealing (nm)",
    "Thickness of the buffer layer before annealing (nm)",
    "Supplier of the substrate: Northern Crystal Works Ltd against Acme",
    "Supplier of the substrate: University workshop against Acme",
    "Gas in the chamber during annealing: nitrogen against argon",
)
TELLING = ("centre", "edge", "time", "film", "buffer", "Northern", "University", "nitrogen")
STATISTICS = tuple(
    f"{weighted}{statistic}_{quantity}"
    for quantity in ("atomic_mass", "atomic_radius", "ThermalConductivity")
    for statistic in ("mean", "gmean", "range")
    for weighted in ("", "wtd_")
)
UNBROKEN = (
    "concentrationofnitrateintopsoil",
    "concentrationofnitriteintopsoil",
    "sensorreading12",
    "sensorreading13",
)


@pytest.mark.parametrize("names", [WAFER, STATISTICS, UNBROKEN])
@pytest.mark.parametrize("n_letters", [10, 14, 20, 30, 45])
def test_shortened_names_fit_and_differ(names, n_letters):
    short = abbreviated(names, lambda text: len(text) <= n_letters)
    assert len(set(short)) == len(names)
    for name, text in zip(names, short, strict=True):
        assert 0 < len(text) <= n_letters
        assert (text == name) == (len(name) <= n_letters)


@pytest.mark.parametrize(("width", "height"), [(330, 190), (370, 250), (680, 120), (300, 400)])
def test_a_small_panel_keeps_the_word_that_tells_each_name(application, width, height):
    plots = turned_to_fit([Plot("Weights", Axis(names=Names(WAFER)))], (1,), width, height - 70, Theme())
    (frame,) = arrange(plots, (1,), QRectF(0, 0, width, height), Theme())
    ticks = frame.y_ticks if frame.plot.is_turned else frame.x_ticks
    assert len({tick.text for tick in ticks.labels}) == len(WAFER)
    if frame.plot.is_turned:
        assert all(word in tick.text for word, tick in zip(TELLING, ticks.labels, strict=True))


@pytest.mark.parametrize(("n_names", "n_named"), [(12, 12), (18, 18), (36, 12)])
def test_a_matrix_names_every_row_or_says_that_it_does_not(application, n_names, n_named):
    names = Names(tuple(f"{WAFER[0]} {chr(65 + i)}" for i in range(n_names)))
    plot = Plot("Correlation", Axis("feature number"), Axis(names=names), square=True)
    (frame,) = arrange([plot], (1,), QRectF(0, 0, 370, 250), Theme())
    assert len(frame.y_ticks.labels) == n_named
    assert frame.y_title == ("" if n_named == n_names else "1 in 3 named; zoom for all")


def test_a_long_legend_does_not_cost_a_name_its_room(application):
    marks = [Points(np.zeros(1), np.zeros(1), label=f"a rather long entry, number {n}") for n in range(7)]
    x = Axis(names=Names(STATISTICS[:16]))
    plots = turned_to_fit([Plot("OLS", x, marks=marks), Plot("Ridge", x)], (1,), 685, 175, Theme())
    for frame in arrange(plots, (1,), QRectF(0, 0, 685, 245), Theme()):
        assert len((frame.y_ticks if frame.plot.is_turned else frame.x_ticks).labels) == 16


def test_groups_of_the_same_name_do_not_stand_for_their_features():
    places = [
        f"{side}{part}"
        for side in "LR"
        for part in ("eye", "ear", "lip", "jaw", "brow", "chin", "neck", "nose")
    ]
    names = [f"{prefix}_{place}" for prefix in ("T", "area") for place in places]
    names += [f"T_far{place}" for place in places]
    assert not row_of(tuple(names)).names.go_by_group
    assert row_of(tuple(name.replace("T_far", "far_") for name in names)).names.go_by_group


def test_a_unit_does_not_stand_alone_on_a_line(application):
    theme = Theme()
    assert theme.wrap(WAFER[0], theme.width_of(WAFER[0]) - 1).endswith("\nwafer (°C)")


def test_a_lines_name_is_not_shortened_to_fit_a_line_that_has_none(application, monkeypatch):
    written = []
    monkeypatch.setattr(captions, "_write_on_ground", lambda painter, box, text, theme: written.append(text))
    line = Line(np.arange(2.0), np.arange(2.0))
    plot = Plot("Trace", marks=[line, LineLabels([line], WAFER[:1], WAFER[1:])])
    (frame,) = arrange([plot], (1,), QRectF(0, 0, 370, 250), Theme())
    image = QImage(370, 250, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        captions.paint_line_labels(painter, plot.marks[1], frame, Theme())
    (text,) = written
    assert "centre" in text and "…" in text
