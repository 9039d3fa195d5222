"""The options for terms, names, missing codes and corrected data."""

import json

import numpy as np
import pytest
from samples import correlated

from softmode.analysis import Project, Settings, load_project, read_table, save_project
from softmode.app.cli.progress import Progress
from softmode.app.main import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        assert main(line.split()) == status
        printed = capsys.readouterr()
        return json.loads(printed.out) if status == 0 else printed.err

    return run


def test_a_project_runs_on_corrected_data(run):
    frame = correlated(40, 2).assign(site=["A", "B"] * 20)
    frame.to_csv("runs.csv", index=False)
    options = "--target Y --square x0 --product x1 site --reference site=B --resamples 20"
    run(f"analyze runs.csv {options} --drop-row 3 --save p.softmode --json")
    frame.iloc[::-1].to_csv("new.csv", index=False, sep=";", decimal=",")
    replaced = run("analyze p.softmode --data new.csv --json")
    direct = run(f"analyze new.csv {options} --drop-row 38 --json")
    assert replaced["settings"]["drop_rows"] == [38]
    assert replaced["features"] == ["x0", "x1", "site=A", "x0²", "x1×site=A"]
    np.testing.assert_allclose(replaced["ols"]["raw_weights"], direct["ols"]["raw_weights"])
    assert "name a .softmode file" in run("analyze runs.csv --data new.csv", 2)


def test_a_transposed_file_is_replaced_by_another(run):
    frame = correlated(30, 2).rename(index="s{}".format)
    frame.T.to_csv("runs.csv")
    run("analyze runs.csv --transpose --target y --resamples 20 --save p.softmode --json")
    frame.iloc[5:].T.to_csv("new.csv")
    assert run("analyze p.softmode --data new.csv --json")["n_rows"] == 25


def test_a_selection_that_drops_a_renamed_square_can_be_opened(run):
    table = correlated(100, 3, r=0)
    table.assign(y=table.y + 9 * table.x0).to_csv("three.csv", index=False)
    run("select three.csv --square x1 --rename x1²=curve -n 1 --save small.softmode --json")
    assert run("analyze small.softmode --resamples 20 --json")["features"] == ["x0"]


@pytest.mark.parametrize("command", ["analyze", "select", "predict"])
def test_no_command_erases_what_was_saved_while_it_ran(run, monkeypatch, command):
    table = correlated(60, 2)
    table.loc[0, "y"] = np.nan
    table.to_csv("two.csv", index=False)
    save_project(Project(read_table("two.csv")), "a.softmode")
    results = Progress.results

    def save_meanwhile(progress, project):
        save_project(Project(project.table, Settings(seed=7)), "a.softmode")
        return results(progress, project)

    monkeypatch.setattr(Progress, "results", save_meanwhile)
    assert "from elsewhere" in run(f"{command} a.softmode --resamples 20 --save a.softmode", status=2)
    assert load_project("a.softmode").settings.seed == 7
