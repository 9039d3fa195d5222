"""The real window: start-up, filling in, frames a second and stalls. Run it on a display, or under xvfb-run."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

os.environ.update(OPENBLAS_NUM_THREADS="1", XDG_CONFIG_HOME=tempfile.mkdtemp())

import numpy as np
from driver import Driver
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox
from samples import public
from scale import big_table
from timing import duration, row

from softmode.analysis import Toy
from softmode.app.window.shell import set_up_application
from softmode.app.window.tabs import Tab
from softmode.widgets.controls.export_dialog import ExportDialog
from softmode.widgets.figures.view import View

PARTS = ("start_up", "filling", "sliders", "stalls")
WELCOME_SECONDS = 1  # that a user takes to choose a file
FOLDER = Path(os.environ["XDG_CONFIG_HOME"])


@cache
def user():
    set_up_application(QApplication([]))
    QMessageBox.question = lambda *arguments: QMessageBox.StandardButton.Discard
    QFileDialog.getExistingDirectory = lambda *arguments: tempfile.mkdtemp(dir=FOLDER)
    driver = Driver(collect_garbage=True)
    end = time.perf_counter() + WELCOME_SECONDS
    driver.until(lambda: time.perf_counter() > end)
    return driver


def start_up():
    """Until the X server shows the window, which Qt paints as soon as it is shown. Needs xdotool."""
    commands = {
        "from source": [sys.executable, "-m", "softmode.app.main"],
        "frozen": [Path(__file__).parents[2] / "dist/softmode/softmode"],
    }
    for name, command in commands.items():
        times = []
        for _ in range(3 * Path(command[0]).exists()):
            start, process = time.perf_counter(), subprocess.Popen(command)
            while subprocess.call(
                ["xdotool", "search", "--onlyvisible", "--name", "^Softmode$"], stdout=subprocess.DEVNULL
            ):
                time.sleep(0.01)
            times.append(time.perf_counter() - start)
            process.kill()
            process.wait()
            time.sleep(0.3)
        if times:
            row(f"start to first paint, {name}", duration(np.median(times)))


def filling():
    driver = user()
    driver.shell.open(public("paper/superconductivity.csv.gz"))
    driver.until(
        lambda: [task for task in driver.session.tasks.running if task.label == "Preparing"] or driver.results
    )
    start = time.perf_counter()
    driver.until(lambda: sum(panel.state == "ready" for panel in driver.docks.shown) >= 3)
    first = time.perf_counter() - start
    driver.settle()
    row(
        "superconductivity, once read",
        f"first three panels in {duration(first)}, all in {duration(time.perf_counter() - start)}",
    )


def frame_rate(slider):
    driver, values = user(), np.linspace(0.25 * slider.maximum(), slider.maximum(), 40).round().astype(int)
    start = time.perf_counter()
    for value in np.unique(values):
        slider.setValue(int(value))
        driver.turn()
        while not driver.session.is_drawn:
            driver.turn()
        driver.turn()  # the last picture reaches the screen
    return f"{len(np.unique(values)) / (time.perf_counter() - start):.0f}"


def sliders():
    driver = user()
    driver.open(public("paper/superconductivity.csv.gz"))
    rates = []
    for layout in ("Overview", "Why"):
        driver.trigger(layout)
        rates.append(f"{layout} {frame_rate(driver.session.alpha.slider)}")
    row("frames a second, dragging alpha, d = 81", ", ".join(rates))
    rates = [f"soft mode {frame_rate(driver.docks.panels['soft_modes'].fields.widget(View.slide))}"]
    for kind, names in (("pair", ("r", "noise", "n_rows")), ("toeplitz", ("r", "size"))):
        driver.docks.panels["toy"].fields.changed.emit({Toy.kind: kind, Toy.n_rows: 200})
        rates += [
            f"{kind} {name} {frame_rate(driver.docks.panels['toy'].fields.widget(getattr(Toy, name)))}"
            for name in names
        ]
    row("frames a second, other sliders", ", ".join(rates))
    driver.trigger("Overview")


@contextmanager
def watch(label):
    """The longest gap between the ticks of a 2 ms timer."""
    ticks, timer = [time.perf_counter()], QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    yield
    timer.stop()
    row(f"longest stall, {label}", duration(np.diff(ticks).max()))


def spin(most=100):
    """Run the event loop as the application does, until all is drawn."""
    loop, end = QEventLoop(), time.perf_counter() + most
    timer = QTimer(interval=50)
    timer.timeout.connect(
        lambda: loop.quit() if user().session.is_idle or time.perf_counter() > end else None
    )
    timer.start()
    loop.exec()


def cancel():
    driver, start = user(), time.perf_counter()
    assert driver.session.tasks.running
    driver.session.commands.cancel()
    driver.turn()
    shown = time.perf_counter() - start
    driver.session.tasks.wait(60)
    return f"shown in {duration(shown)}; threads ended in {duration(time.perf_counter() - start)}"


def stalls():
    driver = user()
    driver.open("cement")
    with watch("opening superconductivity"):
        driver.shell.open(public("paper/superconductivity.csv.gz"))
        spin()
    with watch("going through all tabs"):
        for layout in [*Tab, Tab.OVERVIEW]:
            driver.docks.switch(layout)
            spin()
    driver.trigger("Export all")
    with watch("exporting all"):
        driver.dialog(ExportDialog).accept()
        spin()
    big_table(440_000, 49).to_csv(FOLDER / "big.csv", index=False, float_format="%.6g")
    for name, shape in (("flat", (60, 401)), ("tall", (1_000_000, 100)), ("wide", (5000, 2000))):
        np.savez(FOLDER / f"{name}.npz", **big_table(*shape))
    for name, label in (
        ("big.csv", "a CSV of 200 MB"),
        ("flat.npz", "60 × 401"),
        ("tall.npz", "1,000,000 × 100"),
        ("wide.npz", "5,000 × 2,000, first 60 s"),
    ):
        with watch(f"opening {label}"):
            driver.shell.open(FOLDER / name)
            spin(60)
    row("cancel, 5,000 × 2,000", cancel())
    for name, label, seconds in (("big.csv", "reading 200 MB", 0.2), ("tall.npz", "1,000,000 × 100", 3)):
        driver.shell.open(FOLDER / name)
        spin(seconds)
        row(f"cancel, {label}", cancel())
    for path in FOLDER.glob("*.*"):
        path.unlink()
