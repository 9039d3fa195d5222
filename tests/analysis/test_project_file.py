"""Saving a project replaces only a project, and never erases what was saved from elsewhere."""

import os
import zipfile

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from samples import correlated

from softmode.analysis import (
    InputError,
    Project,
    Settings,
    analyze,
    load_project,
    pin,
    read_table,
    save_project,
)
from softmode.analysis.dataset.tables import as_table
from softmode.analysis.pipeline.project import ChangedElsewhere, stamp_of
from softmode.analysis.work import watched

TABLE = as_table(correlated(20, 3))


def test_new_rows_are_kept(tmp_path):
    new_rows = as_table(correlated(4, 3).assign(kind=["a", None, "b", "a"]))
    save_project(Project(TABLE, new_rows=new_rows), tmp_path / "a.softmode")
    again = load_project(tmp_path / "a.softmode")
    assert_frame_equal(again.table.to_frame(), TABLE.to_frame())
    assert_frame_equal(again.new_rows.to_frame(), new_rows.to_frame(), check_categorical=False)


def test_a_file_that_is_no_project_is_not_replaced(tmp_path):
    (tmp_path / "runs.softmode").write_text("a,b\n1,2\n")
    with zipfile.ZipFile(tmp_path / "book.softmode", "w") as archive:
        archive.writestr("sheet.xml", "<a/>")
    for path in list(tmp_path.iterdir()):
        before = path.read_bytes()
        with pytest.raises(InputError, match="not a Softmode project"):
            save_project(Project(TABLE), path)
        assert path.read_bytes() == before


def test_the_stamp_follows_the_content_and_not_the_date(tmp_path):
    path = tmp_path / "a.softmode"
    stamp = save_project(Project(TABLE), path)
    os.utime(path, (0, 0))
    assert stamp_of(path) == stamp
    assert save_project(Project(TABLE, Settings(seed=1)), path, expected_stamp=stamp) != stamp


def test_a_save_from_elsewhere_even_during_the_writing_is_not_erased(tmp_path):
    path = tmp_path / "a.softmode"
    stamp = save_project(Project(TABLE), path)

    def save_elsewhere(fraction, partial):
        with watched(lambda *_: None):
            save_project(Project(TABLE, Settings(seed=7)), path)

    with pytest.raises(ChangedElsewhere), watched(save_elsewhere):
        save_project(Project(TABLE, Settings(seed=1)), path, expected_stamp=stamp)
    assert load_project(path).settings.seed == 7 and list(tmp_path.iterdir()) == [path]


def test_the_sheet_that_is_analysed_is_the_one_that_is_saved(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        correlated(20, 2).drop(columns="y").to_excel(book, sheet_name="other", index=False)
        TABLE.to_frame().to_excel(book, sheet_name="runs", index=False)
    table = read_table(tmp_path / "book.xlsx")
    settings = Settings(target="y", n_resamples=20)
    save_project(Project(table, settings, (pin(analyze(table, settings)),)), tmp_path / "a.softmode")
    again = load_project(tmp_path / "a.softmode")
    assert_frame_equal(again.table.to_frame(), TABLE.to_frame())
    assert again.pins[0].table is again.table
