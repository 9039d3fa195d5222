import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from samples import correlated, public

from softmode.analysis import Settings, Toy, read_example, read_table
from softmode.analysis.dataset.tables import as_table
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.engine import Engine
from softmode.analysis.pipeline.pinning import pin
from softmode.widgets.catalogue import FIGURES
from softmode.widgets.figures.along_features import row_of
from softmode.widgets.figures.view import View
from softmode.widgets.plotting import painting
from softmode.widgets.plotting.export import Page, encode, for_paper, to_image
from softmode.widgets.plotting.frames import arrange
from softmode.widgets.plotting.grid import is_grouped, turned_to_fit
from softmode.widgets.plotting.spec import (
    Axis,
    Figure,
    Line,
    LineLabels,
    Names,
    Plot,
    PointLabels,
    Points,
    Rule,
    Whiskers,
)
from softmode.widgets.plotting.theme import PAPER, Theme
from softmode.widgets.plotting.ticks import find_ticks

LONG = {
    f"x{j}": f"{word} at the far end of the second sample holder"
    for j, word in enumerate(["heat", "flow", "mass", "drag", "lift", "spin"])
}
CASES = {
    "glass": lambda: (read_example("glass"), {"groups": "names"}),
    "cement": lambda: (read_example("cement"), {"intervals": True, "holdout": 0}),
    "long names": lambda: (as_table(correlated(90, 6, 0.95).rename(columns=LONG)), {}),
    "one feature": lambda: (as_table(correlated(30, 1)), {}),
    "wide": lambda: (as_table(correlated(24, 150, 0.99)), {"tolerance": 0.1, "target": "y"}),
    "twins and a category": lambda: (
        as_table(
            correlated(60, 3)
            .assign(twin=lambda t: t.x0, kind=list("abc") * 20, z=lambda t: t.y)
            .drop(columns="y")
        ),
        {},
    ),
    "perfect fit": lambda: (as_table(correlated(40, 3, noise=0)), {}),
    "no target": lambda: (as_table(correlated(40, 3)), {"no_target": True}),
}


@pytest.fixture(scope="module", params=CASES)
def results(request):
    table, changes = CASES[request.param]()
    engine, settings = Engine(), Settings(n_resamples=40, **changes)
    pinned = pin(engine.on_demand(table, settings)).without_data()
    toy = Toy(kind="toeplitz" if len(table.columns) > 6 else "pair")
    return engine.on_demand(table, settings, View(toy=toy, pins=(pinned,)))


@pytest.fixture
def texts(application, monkeypatch):
    """The outline of each title, legend entry and label that is painted."""
    found, draw = [], painting._text

    def record(painter, x, middle, text, theme, anchor=0.0):
        width = theme.width_of(text)
        box = QRectF(x - anchor * width, middle - 0.4 * theme.text_size, width, 0.8 * theme.text_size)
        found.extend([(text, painter.transform().map(box))] * bool(text))
        draw(painter, x, middle, text, theme, anchor)

    monkeypatch.setattr(painting, "_text", record)
    return found


@pytest.fixture
def captions(application, monkeypatch):
    """The texts that are painted beside points and lines."""
    found = []
    monkeypatch.setattr(
        "softmode.widgets.plotting.captions._write_on_ground",
        lambda painter, box, text, theme: found.append(text),
    )
    return found


def assert_legible(texts, page):
    for text, outline in texts:
        assert page.adjusted(-1, -1, 1, 1).contains(outline.boundingRect()), f"'{text}' is clipped"
    for (first, a), (second, b) in combinations(texts, 2):
        assert not a.intersects(b), f"'{first}' overlaps '{second}'"
    texts.clear()


@pytest.mark.parametrize("name", FIGURES)
def test_no_label_overlaps_or_clips_on_paper_or_in_a_small_panel(results, name, texts):
    view = View()
    figure = FIGURES[name].draw(results, view)
    assert not any(plot.pending for plot in figure.plots)
    for width in (85, 170):
        assert_legible(texts, QRectF(to_image(figure, Page(width, dpi=96)).rect()))
    image = QImage(370, 260, QImage.Format.Format_RGB32)
    for start in range(len(figure.plots)):
        plots = figure.plots[
            start : start + (1 if figure.least_height > 130 or any(p.square for p in figure.plots) else 2)
        ]
        plots = turned_to_fit(plots, (1,), image.width(), 60, Theme())
        with QPainter(image) as painter:
            for frame in arrange(plots, (1,), QRectF(image.rect()), Theme()):
                painting.paint_frame(painter, frame, Theme())
        assert_legible(texts, QRectF(image.rect()))


def with_categories_and_long_names():
    suppliers = ["Northern Crystal Works Ltd", "Acme", "University workshop, second batch"]
    frame = correlated(90, 6, 0.95).rename(columns=LONG)
    frame.insert(6, "Supplier of the substrate", suppliers * 30)
    frame.insert(6, "relative_humidity_of_the_clean_room_percent", np.sin(np.arange(90)))
    return as_table(frame.rename(columns={"y": "Sheet resistance of the film after annealing (ohm)"}))


def some_superconductors():
    """The names are what matters here, and all the rows would take long."""
    return as_table(pd.read_csv(public("paper/superconductivity.csv.gz"), nrows=12_000)[::20])


TALLEST_MM = 247  # a full page of a large journal
JOURNAL_CASES = {
    "glass": lambda: (read_example("glass"), None),
    "cement": lambda: (read_example("cement"), None),
    "diabetes": lambda: (read_example("diabetes"), None),
    "tecator": lambda: (read_example("tecator"), "fat"),
    "superconductivity": lambda: (some_superconductors(), "critical_temp"),
    "gasoline": lambda: (read_table(public("spectra/gasoline_nir.csv")), "octane"),
    "categories and long names": lambda: (with_categories_and_long_names(), None),
}


@pytest.mark.parametrize("case", JOURNAL_CASES)
def test_no_exported_label_is_cut_left_out_or_overprinted(case, texts, captions):
    table, target = JOURNAL_CASES[case]()
    results = Engine().on_demand(table, Settings(target=target, n_resamples=20, tolerance=0.1))
    for name, entry in FIGURES.items():
        if not entry.is_exported(results, View()):
            continue
        figure = entry.draw(results, View(with_belsley=True, with_variance_split=True, with_likeness=True))
        for page in (Page(85, dpi=96), Page(170, dpi=96)):
            image = to_image(figure, page)
            painted = "".join(text for text, _ in texts).replace(" ", "")
            paper = for_paper(figure, page)
            usual = for_paper(entry.draw(results, View()), page)  # without the plots that are behind a switch
            assert usual.size_mm.height() <= TALLEST_MM, f"{name} at {page.width_mm} mm fits no page"
            assert unexplained(paper.figure) == [], name
            for plot in paper.figure.plots:
                assert not re.search(r"\d more", plot.title)
                assert set(names_on(plot)) <= set(captions), f"{name} at {page.width_mm} mm"
                for label in labels_of(plot):
                    assert label.replace(" ", "") in painted, f"{name} at {page.width_mm} mm lacks '{label}'"
            assert_legible(texts, QRectF(image.rect()))
            captions.clear()


def unexplained(figure):
    """The marks that nothing on the page explains. A plot's main mark is explained by its axes."""
    marks = [mark for plot in figure.plots for mark in plot.marks]
    explained = {"faint", *(mark.colour for mark in marks if mark.label)}
    explained |= {line.colour for mark in marks if isinstance(mark, LineLabels) for line in mark.lines}
    found = []
    for plot in figure.plots:
        points = [mark for mark in plot.marks if isinstance(mark, Points) and len(mark.x)]
        colours = dict.fromkeys(mark.colour for mark in points if mark.colour not in explained)
        found += [(plot.title, colour) for colour in list(colours)[1:]]
        rules = [mark for mark in plot.marks if isinstance(mark, Rule)]
        found += [(plot.title, "rule") for rule in rules if rule.colour not in explained]
    return found


def names_on(plot):
    """Of features. A row's number may give way in a crowd."""
    for mark in plot.marks:
        if isinstance(mark, LineLabels):
            yield from mark.texts
        elif isinstance(mark, PointLabels) and not plot.targets.are_rows:
            yield from mark.texts.values()


def labels_of(plot):
    """All that a reader must find whole: every name, or else every group's."""
    if plot.note:
        return []
    labels = [plot.title, plot.remark, *(mark.label for mark in plot.marks)]
    for axis in (plot.x, plot.y):
        labels.append(axis.label)
        if axis.names and is_grouped(axis.names):
            labels += [run[0] for run in axis.names.runs]
        elif axis.names and not axis.names.are_numbers:
            labels += axis.names.labels
    return labels


@pytest.mark.parametrize(
    ("names", "n_segments"),
    [
        (["age", "sex", "bmi", "ldl", "hdl", "glucose"], 0),
        ([f"x{n}" for n in range(1, 9)], 0),
        (["1210 nm", "1214 nm", "1360 nm", "1364 nm", "1690 nm"], 0),
        ([f"{family}_{n / 2}" for family in ("theta", "energy") for n in range(1, 11)], 18),
        ([f"{n} nm" for n in (*range(900, 940, 2), *range(1200, 1240, 2))], 38),
    ],
)
def test_lines_join_only_neighbours_in_a_series(names, n_segments):
    line = row_of(tuple(names)).line(np.ones(len(names)), "ink")
    assert np.isfinite(np.diff(line.x)).sum() == n_segments


def test_measured_against_predicted_is_square_and_shows_the_headline_score(application):
    results = Engine().on_demand(as_table(correlated(30, 20, 0.9, noise=3)), Settings(target="y"))
    plot = FIGURES["prediction"].draw(results, View()).plots[0]
    points = next(mark for mark in plot.marks if isinstance(mark, Points))
    assert plot.square and plot.x.limits == plot.y.limits
    assert np.sqrt(np.mean(np.square(points.x - points.y))) == pytest.approx(results[steps.score].rmse)


def test_the_colours_fit_where_all_r_are_near_1():
    results = Engine().on_demand(read_example("tecator"), Settings(target="fat"))
    heat = FIGURES["correlation"].draw(results, View()).plots[0].marks[0]
    assert heat.matrix.min() - 0.01 < heat.lowest <= heat.matrix.min()


def test_an_svg_holds_each_line_of_mixed_scripts_in_one_piece(application):
    title = "Ridge α = 0.1, λ⁻² & R²"
    svg = ElementTree.fromstring(encode(Figure([Plot(title)]), Page(85), "svg", {}))
    (text,) = (element for element in svg.iterfind(".//{*}text") if "α" in element.text)
    assert text.text == title
    assert float(text.get("textLength")) == pytest.approx(PAPER.width_of(title, bold=True), abs=0.01)


def test_long_names_keep_what_differs_and_channels_get_round_ticks(application):
    def ticks(names):
        span = (-0.5, len(names.labels) - 0.5)
        return find_ticks(Axis(names=names), span, 400, 40, Theme(), vertical=False).labels

    assert ticks(Names(tuple(LONG.values())))[:2] == ((0, "heat…"), (1, "flow…"))
    assert ticks(Names(("flow at the inlet", "heat at the inlet")))[0] == (0, "flow at the inlet")
    falling = tuple(map(str, range(1700, 899, -2)))
    labels = ticks(Names(falling, are_numbers=True))
    assert len(labels) > 2
    for place, text in labels:
        assert text.endswith("00") and falling[round(place)] == text


@pytest.mark.parametrize("limits", [(-1e5, 8e4), (-0.05, 0.3), (2, 3000)])
def test_a_signed_log_axis_puts_each_tick_at_its_value(application, limits):
    plot = Plot("", Axis(), Axis(linear_within=0.04, limits=limits), [])
    (frame,) = arrange([plot], (1,), QRectF(0, 0, 400, 400), Theme())
    assert len(frame.y_ticks.labels) >= 2
    for place, text in frame.y_ticks.labels:
        value = float(re.sub("10(?=[⁻²³⁴⁵])", "1e", text).translate(str.maketrans("−⁻²³⁴⁵", "--2345", ",")))
        assert frame.y_pixels(value) == pytest.approx(frame.down(place))
        assert frame.value_at(0, frame.down(place))[1] == pytest.approx(value, abs=1e-9)


def test_an_undefined_quantity_says_why(application):
    results = Engine().on_demand(as_table(correlated(40, 3, noise=0)), Settings())
    assert all("fit is perfect" in plot.note for plot in FIGURES["uncertainty"].draw(results, View()).plots)


def test_the_error_bars_are_the_bootstraps(results):
    if bootstrap := results.get(steps.bootstrap):
        plot = next(plot for plot in FIGURES["weights"].draw(results, View()).plots[::-1] if not plot.note)
        bars = next(mark for mark in plot.marks if isinstance(mark, Whiskers))
        np.testing.assert_allclose((bars.high - bars.low) / 2, bootstrap.std[results.alpha_index], atol=1e-12)
    else:
        assert "target" in FIGURES["weights"].draw(results, View()).plots[0].note


FLAT = Figure(
    [
        Plot(
            "A <b>title",
            Axis("time"),
            Axis(limits=(0, 2)),
            [Line(np.arange(2.0), np.ones(2), 3, colour="red")],
        )
    ]
)


def test_lines_and_text_keep_their_size_on_paper_at_any_dpi(application):
    for dpi in (300, 600):
        image = to_image(FLAT, Page(85, 60, dpi))
        thickness = sum(
            image.pixelColor(image.width() // 2, y).name() == "#d55e00" for y in range(image.height())
        )
        assert thickness == pytest.approx(3 * PAPER.scale * dpi / 96, abs=1.6)
    assert PAPER.text_size * 72 / 96 >= 6


def test_svg_and_pdf_have_real_text_and_the_size_asked_for(application):
    svg, pdf = (encode(FLAT, Page(85, 60), kind, {"seed": "0"}) for kind in ("svg", "pdf"))
    assert b'width="85mm" height="60mm"' in svg and b">A &lt;b&gt;title</text>" in svg
    assert b"/FontFile" in pdf and b"/ToUnicode" in pdf and b"/Subtype /Image" not in pdf
    assert [
        float(side) for side in re.search(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)", pdf).groups()
    ] == pytest.approx([241, 170], abs=1)
