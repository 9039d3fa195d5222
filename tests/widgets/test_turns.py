import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QColor, QPalette
from shiboken6 import delete

from softmode.widgets.plotting import turns as taking_turns
from softmode.widgets.plotting.canvas import Canvas
from softmode.widgets.plotting.spec import Axis, Figure, Line, Plot
from softmode.widgets.plotting.turns import Turns, turns


def test_each_owner_draws_once_in_order_unless_it_is_gone(application, qtbot, monkeypatch):
    monkeypatch.setattr(taking_turns, "_BUDGET_SECONDS", 1e-4)
    queue = Turns(None)
    first, second, gone = QObject(), QObject(), QObject()
    drawn = []
    queue.ask(first, lambda: drawn.append("outdated"))
    queue.ask(gone, lambda: drawn.append("gone"))
    queue.ask(second, lambda: drawn.append("second"))
    queue.ask(first, lambda: drawn.append("first"))
    delete(gone)
    assert not drawn
    qtbot.waitUntil(lambda: queue.is_idle)
    assert drawn == ["first", "second"]


def test_a_canvas_shows_its_latest_figure_in_the_latest_colours(application, qtbot):
    canvas = Canvas()
    qtbot.addWidget(canvas)
    canvas.resize(400, 300)
    canvas.show()

    def picture():
        qtbot.waitUntil(lambda: turns().is_idle)
        return canvas.grab().toImage()

    empty = picture()
    canvas.show_figure(Figure([Plot("line", Axis(), Axis(), [Line(np.arange(3.0), np.arange(3.0))])]))
    light = picture()
    assert light != empty

    canvas.setPalette(QPalette(QColor("#202020"), QColor("#202020")))
    assert picture().pixelColor(1, 1).lightness() < 100 < light.pixelColor(1, 1).lightness()
