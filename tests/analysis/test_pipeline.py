import errno
import json
import os
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from samples import DATA, correlated

from softmode.analysis import (
    InputError,
    Project,
    Settings,
    analyze,
    bootstrap,
    inef,
    load_project,
    prepare,
    save_project,
    select,
    to_json,
    verdict,
)
from softmode.analysis.dataset.tables import as_table
from softmode.analysis.messages import number
from softmode.analysis.pipeline import steps
from softmode.analysis.pipeline.analyses.selection import applying_selection, comparison, selection, stability
from softmode.analysis.pipeline.csv_text import to_text
from softmode.analysis.pipeline.engine import Engine
from softmode.analysis.pipeline.migrations import PROJECT_FORMAT
from softmode.analysis.pipeline.outputs import available_tables
from softmode.analysis.pipeline.pinning import pin
from softmode.analysis.work import Cancelled, watched


def test_importing_the_api_leaves_the_slow_libraries_unloaded():
    code = "import sys, softmode.analysis; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded
    assert {"scipy", "sklearn", "bs4", "pyreadstat", "fastparquet"}.isdisjoint(loaded)


def test_importing_the_api_imports_no_qt():
    code = (
        "import sys, softmode.analysis; sys.exit(any('PySide' in m or 'pyqtgraph' in m for m in sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_pipeline_and_the_api_give_the_same_numbers():
    table = correlated(300, 30, 0.95)
    data, result = (
        prepare(table, "y"),
        to_json(analyze(table, target="y", alpha=0.037, seed=4, sample_size=200)),
    )
    assert_allclose(
        [result["bootstrap"][k] for k in ("ols_std", "ridge_std")],
        bootstrap(data, [0, 0.037], 500, 200, 4).std,
        rtol=1e-12,
    )
    assert result["importance"]["inef"] == inef(data, rng=4).shares.tolist()
    assert tuple(row["reason"] for row in result["verdict"]) == verdict(data, rng=4).reasons


def test_only_what_a_change_touches_runs_again():
    engine, table, settings = Engine(), as_table(correlated(100, 5)), Settings(target="y")

    def rerun(**changes):
        ran = []
        to_json(engine.on_demand(table, settings))
        to_json(
            engine.on_demand(
                table, settings.changed(**changes), starting=lambda job: ran.append(job.step.name)
            )
        )
        return set(ran)

    assert rerun(alpha=0.1) == set()
    assert rerun(order=["x3", "x1"]) == {"shown_order"}
    assert rerun(sample_size=50) == {"bootstrap"}
    assert rerun(alpha=0.0123).isdisjoint({"importance", "verdict", "modes"})


def test_the_order_moves_every_list_and_the_roughness():
    table = correlated(100, 4)
    moved = to_json(analyze(table, target="y", order=["x2", "x0", "x3", "x1"]))
    direct = to_json(analyze(table[["x2", "x0", "x3", "x1", "y"]], target="y"))
    assert moved["features"] == moved["importance"]["terms"] == direct["features"]
    for block, key in [
        ("ols", "weights"),
        ("ridge", "roughness"),
        ("bootstrap", "ols_std"),
        ("importance", "inef"),
    ]:
        assert_allclose(moved[block][key], direct[block][key])


def test_long_work_reports_progress_and_stops_when_told():
    seen = []

    def watcher(fraction, partial):
        seen.append(fraction)
        if fraction and fraction > 0.1:
            raise Cancelled

    data = prepare(correlated(100, 26), "y")
    inef(data, method="sampled")
    with watched(watcher), pytest.raises(Cancelled):
        inef(data)
    assert 0.1 < max(filter(None, seen)) < 0.2


@pytest.mark.parametrize("seed", range(40))
def test_awkward_tables_give_strict_json_or_a_clear_error(seed):
    rng = np.random.default_rng(seed)
    n, d = int(rng.choice([3, 4, 6, 12, 40])), int(rng.choice([1, 2, 5, 12]))
    table = correlated(n, d, seed=seed, noise=rng.choice([0, 1])).round(int(rng.choice([0, 9])))
    extras = {
        "twin": table.x0,
        "rare": np.arange(n) == 0,
        "kind": rng.choice(list("abc"), n),
        "copy": table.y,
    }
    table = table.assign(**{name: column for name, column in extras.items() if rng.random() < 0.4})
    options = {
        "intervals": True,
        "more_measures": True,
        "groups": "clusters",
        "n_resamples": 30,
        "holdout": 0,
    }
    settings = Settings(target="y", resample=str(rng.choice(["auto", "blocks"])), **options)
    try:
        results = analyze(table, settings)
        for step in (selection, comparison, stability):
            results.get(step)
    except InputError as error:
        assert "constant" in str(error)
        return
    document = json.loads(json.dumps(to_json(results), allow_nan=False))
    assert sum(document["importance"]["inef"]) == pytest.approx(document["importance"]["r2"], abs=1e-7)
    assert all(map(to_text, available_tables(results).values()))


def test_names_cannot_become_formulas():
    frame = pd.DataFrame({"=1+1": [-1.5], "note": ["@SUM(A1)"]}, pd.Index(["+cmd"], name="feature"))
    assert to_text(frame) == "feature,'=1+1,note\n'+cmd,-1.5,'@SUM(A1)\n"


def test_the_number_formatter():
    values = [0, -0.5, 1234.5, 1e-4, -2.5e7, 0.99999, np.nan, np.inf]
    assert list(map(number, values)) == ["0", "−0.5", "1,234", "10⁻⁴", "−2.5×10⁷", "1", "–", "∞"]


@pytest.fixture
def project():
    table = as_table(correlated(80, 6).assign(**{"../kind": ["a", "b", None, "=c"] * 20}))
    settings = Settings(
        target="y", seed=3, alpha=0.02, order=("x2",), groups=(("g", ("x0", "x1")),), filters=("x0>-2",)
    )
    return Project(table, settings, (pin(analyze(table, settings)),))


def test_a_project_reopens_to_the_same_numbers(project, tmp_path):
    save_project(project, tmp_path / "a.softmode")
    again = load_project(tmp_path / "a.softmode")
    assert again == project.with_tables({project.table: again.table})
    assert to_json(analyze(again.table, again.settings)) == to_json(analyze(project.table, project.settings))


def test_format_1_keeps_opening():
    project, expected = (
        load_project(DATA / "format1.softmode"),
        json.loads((DATA / "format1.json").read_text()),
    )
    result = to_json(analyze(project.table, project.settings))
    assert result["features"] == expected["features"] and len(project.pins) == 1
    assert [row["status"] for row in result["verdict"]] == expected["statuses"]
    for block, key in [("ridge", "weights"), ("bootstrap", "ridge_std"), ("importance", "inef")]:
        assert_allclose(result[block][key], expected[key], rtol=1e-8)


def test_format_2_keeps_opening():
    project = load_project(DATA / "format2.softmode")
    assert [table.n_rows for table in project.tables] == [50, 10, 40]
    assert [each.name for each in project.pins] == ["first try"]
    assert [(style.width_mm, style.edits[0].text) for style in project.styles] == [(85, "effect")]
    settings = project.settings
    assert (settings.renames, settings.units) == ((("T", "temperature"),), (("T", "K"),))
    assert (settings.filters, settings.level) == (("pH>5",), 0.9)

    rows = project.table.to_frame().drop(index=2)
    T, pH = rows["T"] - rows["T"].mean(), rows.pH - rows.pH.mean()
    terms = [T, np.log(rows.dose), pH, rows.site == "north", rows.site == "süd", T**2, T * pH, np.ones(49)]
    expected = np.linalg.lstsq(np.column_stack(terms).astype(float), rows["yield"])[0]
    assert_allclose(to_json(analyze(project.table, settings))["ols"]["raw_weights"], expected[:-1])


def test_an_applied_subset_is_still_judged_on_held_back_rows_after_reopening(tmp_path):
    table = as_table(correlated(200, 20))
    results = Engine().on_demand(table, Settings(target="y", n_features=4))
    save_project(
        Project(table, results.settings.edited(applying_selection(results))), tmp_path / "a.softmode"
    )
    again = load_project(tmp_path / "a.softmode")
    reopened = analyze(again.table, again.settings)
    assert reopened[steps.verdict].reasons == select(prepare(table, "y"), 4).verdict.reasons
    assert reopened[steps.verdict].n_rows == 100 and "dropped neighbours" in reopened.summary


def test_a_full_disk_leaves_the_old_project_intact(project, tmp_path, monkeypatch):
    path = tmp_path / "a.softmode"
    save_project(Project(project.table), path)
    old = path.read_bytes()

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="no space left"):
        save_project(project, path)
    assert path.read_bytes() == old and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": PROJECT_FORMAT + 1}, "newer Softmode"),
        ({"n_rows": 5}, "damaged"),
        ({"settings": {"seed": "x"}}, "damaged"),
        ({"settings": {"tolerance": "x"}}, "damaged"),
        ({"settings": {"target": ["a", "b"]}}, "damaged"),
        ({"columns": 7}, "damaged"),
    ],
)
def test_a_project_that_cannot_be_opened_says_why(change, cause, project, tmp_path):
    save_project(project, tmp_path / "a.softmode")
    with (
        zipfile.ZipFile(tmp_path / "a.softmode") as good,
        zipfile.ZipFile(tmp_path / "b.softmode", "w") as bad,
    ):
        for name in good.namelist():
            bad.writestr(
                name,
                json.dumps(json.loads(good.read(name)) | change)
                if name.endswith("json")
                else good.read(name),
            )
    with pytest.raises(InputError, match=cause):
        load_project(tmp_path / "b.softmode")
    (tmp_path / "c.softmode").write_bytes((tmp_path / "a.softmode").read_bytes()[:900])
    with pytest.raises(InputError, match="damaged"):
        load_project(tmp_path / "c.softmode")


def test_tables_keep_their_columns_in_place():
    tables = available_tables(analyze(correlated(30, 3), target="y", n_resamples=20))
    assert list(tables["alpha_path"])[-3:] == ["cv_r2", "cv_rmse", "roughness"]
    assert list(tables["uncertainty"])[:3] == ["bootstrap_std", "formula_std", "posterior_std"]
