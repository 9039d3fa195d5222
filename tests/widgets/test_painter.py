"""The painter and the canvas, on values and names that are hard for them."""

import ast
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from softmode.widgets import plotting
from softmode.widgets.plotting.canvas import Canvas
from softmode.widgets.plotting.date_ticks import date_ticks
from softmode.widgets.plotting.export import Page, encode, to_image
from softmode.widgets.plotting.frames import arrange
from softmode.widgets.plotting.spec import Axis, Figure, Heat, Line, Names, Plot, PointLabels, Points, Shape
from softmode.widgets.plotting.theme import Theme
from softmode.widgets.plotting.turns import turns

STEPS = np.array([1.0, 1.2, 1.7])
EXTREMES = {
    "tiny": STEPS * 1e-300,
    "tiny and close": (1 + 1e-7 * STEPS) * 1e-300,
    "denormal": STEPS * 1e-320,
    "huge": STEPS * 1e307,
    "largest": STEPS * 1e308,
    "largest of both signs": np.array([-1.7e308, 0, 1.7e308]),
    "all the same": np.full(3, 1.7e308),
}


def wheel(canvas, point):
    position = QPointF(point)
    event = QWheelEvent(
        position,
        canvas.mapToGlobal(position),
        QPoint(),
        QPoint(0, 600),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(canvas.viewport(), event)


@pytest.fixture
def canvas(application, qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    widget = Canvas()
    QVBoxLayout(window).addWidget(widget)
    window.resize(400, 300)
    window.show()
    yield widget


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("case", EXTREMES)
def test_extreme_values_are_drawn_and_zoomed(canvas, qtbot, case, log):
    values = EXTREMES[case]
    marks = [Points(values, values), Line(np.array([0.0, 1.0]), np.array([0.0, 1.0]), guide=True)]
    figure = Figure([Plot("extreme", Axis(log=log), Axis(log=log), marks, key="extreme", square=True)])
    assert not to_image(figure, Page(85, dpi=72)).isNull()
    canvas.show_figure(figure)
    frame = canvas.frames[0]
    full = frame.x
    assert frame.y_ticks.labels
    if case in ("tiny", "huge", "largest"):
        pixels = frame.x_pixels(values)
        assert frame.area.left() < pixels[0] < pixels[1] < pixels[2] <= frame.area.right()
        assert frame.value_at(pixels[1], 0).x / values[1] == pytest.approx(1)

    for _ in range(25):
        wheel(canvas, frame.area.center())
    qtbot.waitUntil(lambda: turns().is_idle)
    low, high = canvas.frames[0].x
    assert full[0] < low < high < full[1]
    assert (high - low) / 2 == pytest.approx(1e-4 * (full[1] / 2 - full[0] / 2), rel=0.01, abs=0)


def test_a_drag_pans_a_zoomed_plot_by_as_much_as_the_pointer_moved(canvas):
    values = EXTREMES["tiny"]
    canvas.show_figure(Figure([Plot("tiny", marks=[Points(values, values)], key="tiny")]))
    start = canvas.frames[0].area.center().toPoint()
    wheel(canvas, start)
    before = canvas.frames[0].x_pixels(values[1])
    QTest.mousePress(canvas.viewport(), Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(canvas.viewport(), start + QPoint(30, 0))
    QTest.mouseRelease(canvas.viewport(), Qt.MouseButton.LeftButton, pos=start + QPoint(30, 0))
    assert canvas.frames[0].x_pixels(values[1]) - before == pytest.approx(30, abs=1)


def test_control_characters_in_names_leave_the_svg_valid(application):
    name = "a\x00b\x01c\x1bd\ufffee\udc80f"
    marks = [Points(np.zeros(1), np.zeros(1), label=name), PointLabels(np.zeros(1), np.zeros(1), {0: name})]
    drawn = Plot(name, Axis(name, names=Names((name,))), Axis(name), marks)
    for plot, n_texts in ((drawn, 6), (Plot(name, note=name), 2)):
        svg = ElementTree.fromstring(encode(Figure([plot]), Page(), "svg", {"table": f"<&{name}"}))
        texts = [each.text for each in svg.iter("{http://www.w3.org/2000/svg}text")]
        assert texts.count("a b c d e f") == n_texts


def test_every_shape_is_drawn_and_differs_from_the_others(application):
    pictures = set()
    for shape in Shape:
        figure = Figure([Plot("", marks=[Points(np.zeros(1), np.zeros(1), shape, 20)])])
        image = to_image(figure, Page(40, 30, dpi=96))
        pictures.add(bytes(image.constBits()))
    assert len(pictures) == len(Shape)


def test_a_heat_map_in_a_pdf_is_not_a_jpeg(application):
    names = Names(("a", "b"))
    plot = Plot("", Axis(names=names), Axis(names=names), [Heat(np.eye(2), np.arange(2), np.arange(2))])
    pdf = encode(Figure([plot]), Page(85), "pdf", {})
    assert b"/Subtype /Image" in pdf and b"/DCTDecode" not in pdf


def test_limits_that_are_equal_give_way_to_the_data(application):
    plot = Plot("", Axis(limits=(1, 1)), marks=[Points(STEPS, STEPS)])
    (frame,) = arrange([plot], (1,), QRectF(0, 0, 400, 300), Theme())
    assert frame.x[0] < 1 and frame.x[1] > 1.7


def test_only_the_top_level_of_pyqtgraph_is_imported():
    for path in Path(plotting.__file__).parents[1].rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not node.module.startswith("pyqtgraph."), path


@pytest.mark.parametrize(
    ("start", "end", "texts"),
    [
        ("1998-06-01", "2003-06-01", ["1999", "2000", "2001", "2002", "2003"]),
        ("2023-11-20", "2024-10-20", ["Jan 2024", "Apr 2024", "Jul 2024", "Oct 2024"]),
        ("2024-02-27 09:00", "2024-03-01 20:00", ["28 Feb", "29 Feb", "01 Mar"]),
        ("1900-01-01 08:10", "1900-01-01 09:10", ["08:15", "08:30", "08:45", "09:00"]),
    ],
)
def test_an_axis_of_time_has_round_dates(start, end, texts):
    span = tuple(1970 + (np.array([start, end], "datetime64[m]").astype(float) / (365.25 * 24 * 60)))
    assert [tick.text for tick in date_ticks(span, 5.2)] == texts
