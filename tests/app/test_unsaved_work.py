"""No work is lost: to a crash, to another window, or to something that was still under way."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from driver import Driver
from PySide6.QtWidgets import QMessageBox
from samples import correlated

from softmode.analysis import Project, Settings, load_project, read_table, save_project
from softmode.analysis.work import checkpoint
from softmode.app.document.recovery_copy import recovery_folder
from softmode.app.document.tasks import Lane
from softmode.app.window import exporting, loading, recovering, saving
from softmode.widgets.controls.dialogs import PreparationDialog
from softmode.widgets.controls.export_dialog import ExportDialog
from softmode.widgets.controls.import_view import ImportView


@pytest.fixture(autouse=True)
def _quick_copies(monkeypatch):
    monkeypatch.setattr(recovering, "_DELAY_MS", 0)


@pytest.fixture
def csv(tmp_path):
    correlated(40, 3).to_csv(tmp_path / "runs.csv", index=False)
    return tmp_path / "runs.csv"


@pytest.fixture
def project(csv):
    path = csv.with_name("work.softmode")
    save_project(Project(read_table(csv), Settings(target="y", n_resamples=20)), path)
    return path


@pytest.fixture
def hold(monkeypatch):
    """Make a module's function wait, and be open to cancelling, until the event that is given is set."""

    def held(module, name):
        release, real = threading.Event(), getattr(module, name)

        def waiting(*arguments, **keywords):
            while not release.wait(0.005):
                checkpoint()
            return real(*arguments, **keywords)

        monkeypatch.setattr(module, name, waiting)
        return release

    return held


@pytest.fixture
def second_window(user):
    opened = []

    def open_one():
        opened.append(Driver())
        return opened[-1]

    yield open_one
    for driver in opened:
        driver.quit()


def edit(user, **changes):
    user.session.edit({getattr(Settings, name): value for name, value in changes.items()})
    wait_for_copy(user)


def wait_for_copy(user):
    user.settle()
    user.until(lambda: user.session.commands.recovering.is_idle)


def copies():
    return sorted(recovery_folder().glob("*/*"))


KILLED = """
import os, sys
from pathlib import Path
from driver import Driver
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from softmode.analysis import Settings

application = QApplication([])
QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[2])
user = Driver()
user.open(Path(sys.argv[1]))
user.session.edit({Settings.seed: 5, Settings.exclude: ("x1",)})
user.settle()
user.until(lambda: user.session.commands.recovering.is_idle)
os._exit(9)
"""


def test_work_survives_a_kill_and_saves_into_its_project(user, second_window, project, tmp_path):
    paths = os.pathsep.join([str(Path(__file__).parents[1]), *sys.path])
    command = [sys.executable, "-c", KILLED, project, tmp_path / "settings"]
    assert subprocess.run(command, env=os.environ | {"PYTHONPATH": paths}).returncode == 9

    later = second_window()
    assert "work.softmode" in later.shell.offer.label.text()
    assert second_window().shell.offer.isHidden()  # one window at a time has the offer
    later.click(later.shell.offer.dismiss)
    again = second_window()
    again.click(again.shell.offer.buttons[0])
    assert again.results.data.features == ("x0", "x2") and again.results.settings.seed == 5
    assert again.shell.isWindowModified() and again.shell.offer.isHidden() and copies()
    again.trigger("Save project")
    wait_for_copy(again)
    assert load_project(project).settings.seed == 5 and not list(recovery_folder().iterdir())


def test_the_copy_is_private_cheap_and_not_offered_while_its_window_lives(user, second_window, csv):
    user.open(csv)
    wait_for_copy(user)
    assert not copies()
    edit(user, seed=1)
    table_file = max(copies(), key=lambda path: path.stat().st_size)
    written = table_file.stat().st_mtime_ns
    edit(user, seed=2)
    assert table_file.stat().st_mtime_ns == written and len(copies()) == 3
    assert sys.platform == "win32" or not any(
        path.stat().st_mode & 0o077 for path in (table_file.parent, *copies())
    )
    assert second_window().shell.offer.isHidden()


@pytest.mark.parametrize("ending", ["undo", "open", "quit"])
def test_the_copy_goes_with_the_changes(user, csv, ending):
    user.open(csv)
    edit(user, seed=1)
    assert copies()
    {"undo": user.document.undo, "open": lambda: user.open("cement"), "quit": user.shell.close}[ending]()
    wait_for_copy(user)
    assert not list(recovery_folder().iterdir())


def test_a_copy_can_be_discarded(user, second_window, csv):
    user.open(csv)
    edit(user, seed=1)
    user.session.commands.recovering.close(keep_copy=True)
    later = second_window()
    later.click(later.shell.offer.buttons[1])
    assert later.shell.offer.isHidden() and not list(recovery_folder().iterdir())


def test_the_user_is_told_once_if_no_copy_can_be_kept(user, csv):
    recovery_folder().parent.mkdir(parents=True)
    recovery_folder().touch()
    user.open(csv)
    edit(user, seed=1)
    assert "No recovery copy" in user.error
    edit(user, seed=2)
    assert not user.error


@pytest.mark.parametrize(("choice", "seed"), [("Cancel", 1), ("Save as", 1), ("Replace", 2)])
def test_two_windows_on_one_project(user, second_window, project, answers, choice, seed):
    other = second_window()
    for window in (user, other):
        window.open(project)
    edit(other, seed=1)
    other.trigger("Save project")
    edit(user, seed=2)
    user.trigger("Save project")
    answers.path = project.with_name("mine.softmode")
    user.answer(choice)
    assert load_project(project).settings.seed == seed
    assert user.shell.isWindowModified() == (choice == "Cancel")
    assert choice != "Save as" or load_project(answers.path).settings.seed == 2


def test_saving_twice_in_a_row_is_no_conflict(user, project, hold):
    user.open(project)
    release = hold(saving, "save_project")
    for seed in (1, 2):
        user.session.edit({Settings.seed: seed})
        user.session.menus.actions["Save project"].trigger()
    release.set()
    user.settle()
    assert load_project(project).settings.seed == 2 and not user.shell.isWindowModified()


@pytest.mark.parametrize("reopened", [False, True])
def test_an_edit_made_while_another_file_loads(user, project, csv, answers, hold, reopened):
    user.open(project)
    release = hold(loading, "prepared")
    user.shell.open(project if reopened else csv)
    user.until(lambda: "Preparing" in [task.label for task in user.session.tasks.running])
    user.session.edit({Settings.seed: 3})
    answers.button = "Save"
    release.set()
    user.settle()
    assert load_project(project).settings.seed == 3 and answers.questions == 1
    assert user.results.settings.seed == (3 if reopened else 0)


def test_an_edit_made_while_the_import_view_is_applied(user, csv, hold):
    user.open(csv)
    release = hold(loading, "prepared")
    user.trigger("Import view")
    view = user.dialog(ImportView)
    view.codes.setText("-999")
    view.accept_button.click()
    user.session.edit({Settings.seed: 3})
    release.set()
    user.settle()
    assert (user.results.settings.seed, user.results.settings.missing_codes) == (3, (-999,))


def test_a_pin_lands_in_the_project_in_which_it_was_made(user, project, answers, tmp_path):
    user.open("cement")
    answers.button, answers.path = "Save", tmp_path / "cement.softmode"
    user.session.menus.actions["Pin to compare"].trigger()
    user.open(project)
    assert user.document.project.pins == () and len(load_project(answers.path).pins) == 1


def test_esc_does_not_cancel_a_save(user, project, hold):
    user.open(project)
    edit(user, seed=1)
    release = hold(saving, "save_project")
    user.session.menus.actions["Save project"].trigger()
    user.session.menus.actions["Cancel work"].trigger()
    release.set()
    user.settle()
    assert load_project(project).settings.seed == 1 and "Saved" in user.session.status.readout.text()


def test_quitting_over_a_save_that_hangs_keeps_the_copy(user, second_window, project, hold):
    user.open(project)
    edit(user, seed=1)
    release = hold(saving, "save_project")
    user.session.menus.actions["Save project"].trigger()
    assert not user.shell.close() and not user.shell.close()
    next(button for button in user.dialog(QMessageBox).buttons() if "anyway" in button.text()).click()
    assert user.shell.isHidden() and second_window().shell.offer.isVisible()
    release.set()


@pytest.fixture
def start_export(user, csv, answers, monkeypatch):
    monkeypatch.setattr(
        exporting, "analysis_files", lambda *_: {"results.json": b"{}", "report.html": b"ours"}
    )

    def start(folder):
        user.open(csv)
        answers.path = folder
        user.trigger("Export all")
        user.dialog(ExportDialog).accept_button.click()

    return start


@pytest.mark.parametrize("choice", ["Finish", "Stop"])
def test_quitting_during_export_all_asks(user, start_export, hold, tmp_path, choice):
    release = hold(exporting, "write_folder")
    start_export(tmp_path / "out")
    assert not user.shell.close()
    next(button for button in user.dialog(QMessageBox).buttons() if choice in button.text()).click()
    assert user.shell.isHidden() == (choice == "Stop")
    release.set()
    user.until(user.shell.isHidden)
    assert (tmp_path / "out/report.html").exists() == (choice == "Finish")


def test_a_cancelled_export_says_so(user, start_export, hold, tmp_path):
    hold(exporting, "write_folder")
    start_export(tmp_path / "out")
    user.trigger("Cancel work")
    user.until(lambda: not user.session.tasks.has_threads(Lane.EXPORTING))
    assert "cancelled" in user.session.status.readout.text() and not (tmp_path / "out").exists()


def test_export_all_offers_a_new_folder_in_place_of_replacing(user, start_export, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    start_export(tmp_path)
    user.settle()
    assert "report.html" in user.dialog(QMessageBox).text() and not (tmp_path / "results.json").exists()
    user.answer("Export into a new folder")
    assert (tmp_path / "report.html").read_text() == "mine"
    assert (tmp_path / "runs_results/report.html").read_text() == "ours"


def test_an_error_leads_to_the_control_that_would_settle_it(user, csv):
    user.open(csv)
    edit(user, window=4, derivative=1)
    user.click(user.shell.banner.buttons[0])
    assert user.dialog(PreparationDialog).isVisible()
