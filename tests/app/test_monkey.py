"""A thousand random actions on the real window."""

import gc
import importlib
import os
import random
import sys
import threading

from driver import LEFT
from numpy.testing import assert_array_equal
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QMessageBox, QSlider, QToolButton
from samples import correlated

from softmode.analysis import Settings
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.engine import Engine
from softmode.app.window.tabs import Tab
from softmode.widgets.catalogue import FIGURES
from softmode.widgets.figures.view import View
from softmode.widgets.panels.commands import Command


class Monkey:
    def __init__(self, user, answers, folder, seed):
        self.user, self.answers, self.folder = user, answers, folder
        self.rng = random.Random(seed)
        self.pick = self.rng.choice
        tables = {
            "plain": correlated(150, 8, 0.95),
            "mixed": correlated(60, 3).assign(
                kind=list("abc") * 20, twin=lambda t: t.x0, run=list(range(15)) * 4, z=range(1, 61)
            ),
            "wide": correlated(12, 24),
        }
        for name, table in tables.items():
            table.to_csv(folder / f"{name}.csv", index=False)
        tables["plain"].tail(90).to_csv(folder / "corrected.csv", index=False)
        tables["mixed"].head(9).drop(columns="z").to_csv(folder / "new.csv", index=False)
        (folder / "empty.csv").touch()
        self.sources = ["cement", "diabetes", *sorted(folder.glob("*.csv"))]

    def open(self):
        self.user.shell.open(self.pick(self.sources))

    def second_file(self):
        self.answers.path = self.pick(self.sources[2:])
        if self.rng.random() < 0.5:
            self.user.session.commands.data_changes.take_dropped(self.answers.path)
        else:
            self.user.session.menus.actions[self.pick(["Predict a file", "Replace the data"])].trigger()

    def pin(self):
        commands, pins = self.user.session.commands, self.user.document.project.pins
        if pins and self.rng.random() < 0.6:
            command = self.pick([Command.RENAME_PIN, Command.REMOVE_PIN, Command.GO_BACK_TO_PIN])
            commands.run(command, self.pick(pins).name)
        else:
            self.answers.path = self.pick(self.sources[2:])
            self.pick([commands.pinning.pin_present, commands.pinning.pin_files])()

    def menu(self):
        names = [
            "Undo",
            "Undo",
            "Redo",
            "Cancel work",
            "Lower alpha",
            "Raise alpha",
            "Default alpha",
            "Reset layout",
            "Next panel",
        ]
        names += [
            "Maximise or restore panel",
            "Pin to compare",
            "Copy figure",
            "Import view",
            *Tab,
            self.pick(list(FIGURES)),
        ]
        self.user.session.menus.actions[self.pick(names)].trigger()

    def toggle(self):
        variables = self.user.docks.variables
        variables.list.setCurrentIndex(variables.model.index(self.rng.randrange(variables.model.rowCount())))
        if self.rng.random() < 0.6:
            QTest.keyClick(variables.list, self.pick([Qt.Key.Key_Space, Qt.Key.Key_Space, Qt.Key.Key_Down]))
        elif variables.list.selectedIndexes():
            menu = variables.menu()
            self.pick(menu.actions()).trigger()
            menu.deleteLater()

    def control(self):
        root = self.pick(
            [
                self.user.session.alpha,
                self.user.session.answer,
                self.user.docks.variables,
                *self.user.docks.shown,
            ]
        )
        widgets = [
            w for kind in (QSlider, QComboBox, QToolButton) for w in root.findChildren(kind) if w.isVisible()
        ]
        if not widgets:
            return
        widget = self.pick(widgets)
        if not isinstance(widget, QToolButton):
            QTest.keyClick(
                widget, self.pick([Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageDown, Qt.Key.Key_End])
            )
        elif widget.menu() is None:
            self.answers.path = self.pick(self.sources[2:])
            widget.click()

    def setting(self):
        options = {
            "groups": [None, "names", "clusters", "bands"],
            "order": [None, "clustered"],
            "alpha": [0.0, 0.0123, 1e-20, 1e6],
            "resample": ["auto", "blocks"],
            "sample_size": [None, 3, 30],
            **{
                name: [True, False]
                for name in ("intervals", "more_measures", "ridge_game", "percent", "by_size")
            },
        }
        name = self.pick(list(options))
        self.user.session.edit(
            {getattr(Settings, name, None) or getattr(View, name): self.pick(options[name])}
        )

    def point(self):
        if self.user.docks.shown:
            canvas = self.pick(self.user.docks.shown).canvas
            start, end = (
                QPoint(self.rng.randrange(canvas.width()), self.rng.randrange(canvas.height()))
                for _ in range(2)
            )
            end = self.pick([start, end])
            QTest.mousePress(canvas.viewport(), LEFT, pos=start)
            QTest.mouseMove(canvas.viewport(), end)
            QTest.mouseRelease(canvas.viewport(), LEFT, pos=end)
            QTest.keyClick(
                canvas, self.pick([Qt.Key.Key_Plus, Qt.Key.Key_Minus, Qt.Key.Key_Right, Qt.Key.Key_PageDown])
            )

    def dock(self):
        if self.user.docks.shown:
            panel = self.pick(self.user.docks.shown)
            self.answers.path = self.folder / "out" / "file"
            self.pick(panel.menu.actions()).trigger()

    def save(self):
        self.answers.path = self.folder / "out" / "work"
        self.user.session.menus.actions["Save project"].trigger()
        if (saved := self.answers.path.with_suffix(".softmode")).exists() and self.rng.random() < 0.5:
            self.user.shell.open(saved)

    def act(self):
        actions = {
            self.open: 1,
            self.menu: 8,
            self.toggle: 4,
            self.control: 5,
            self.setting: 3,
            self.point: 5,
            self.dock: 2,
            self.save: 0.5,
            self.second_file: 1.5,
            self.pin: 1,
        }
        self.rng.choices(list(actions), list(actions.values()))[0]()
        self.user.turn()
        for dialog in self.user.shell.findChildren(QDialog):
            self.answers.path = self.folder / "out" / "figure"
            if not dialog.isVisible():
                continue
            if isinstance(dialog, QMessageBox):
                self.pick(dialog.buttons()).click()
            else:
                self.pick([dialog.accept, dialog.reject])()


def assert_current(user):
    """What is shown as current is what a fresh analysis of the present settings gives."""
    user.document.resume()
    user.settle()
    results, project = user.results, user.document.project
    assert results.settings == project.settings and results.table is project.table
    assert len({pin.name for pin in project.pins}) == len(project.pins)
    for panel in user.docks.shown:
        assert panel.state != "busy"
        assert user.titles(panel.name) == [
            plot.title for plot in panel.entry.draw(results, user.document.view).plots
        ]
    if results.peek(steps.data):
        fresh = Engine().on_demand(project.table, project.settings)
        assert results.data.features == fresh.data.features
        compared = {
            steps.path: "weights",
            steps.validation: "r2",
            steps.bootstrap: "std",
            steps.verdict: "errors",
        }
        for step, field in compared.items():
            if shown := results.peek(step):  # the window works out only what its panels read
                assert_array_equal(getattr(shown, field), getattr(fresh[step], field))


def footprint(user):
    """Threads, widgets and Python's memory blocks, in a standard state."""
    importlib.import_module("sklearn.linear_model")  # Softmode loads it on first use, which is no leak
    user.session.commands.pinning.remove_all()
    user.settle()
    user.open("cement")
    for name in FIGURES:
        user.docks.panel(name)
    user.trigger("Overview")
    user.trigger("Reset layout")
    user.session.tasks.wait(60)
    user.until(lambda: user.session.commands.recovering.is_idle)
    gc.collect()
    return threading.active_count(), len(QApplication.allWidgets()), sys.getallocatedblocks()


def test_a_thousand_random_actions(user, answers, tmp_path):
    monkey = Monkey(user, answers, tmp_path, int(os.environ.get("SOFTMODE_MONKEY_SEED", "0")))
    user.open("cement")
    for step in range(1, 1001):
        monkey.act()
        if step % 25 == 0:
            assert_current(user)
        if step == 400:
            warm = footprint(user)
    threads, widgets, blocks = footprint(user)
    assert threads <= warm[0] and widgets <= warm[1] + 20 and blocks <= 1.05 * warm[2]
    user.shell.open("glass")
    user.until(lambda: user.results.table.name.startswith("glass") and user.session.tasks.running)
    assert user.shell.close()
