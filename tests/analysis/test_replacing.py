"""A corrected file keeps the analysis."""

import numpy as np
import pandas as pd
import pytest
from samples import correlated

from softmode.analysis import InputError, Project, Settings, read_pasted, replace_data
from softmode.analysis.dataset.prepare import prepare_with
from softmode.analysis.settings.packed_rows import pack_rows, unpack_rows

N = 40


def as_file(frame):
    return read_pasted(frame.to_csv(index=False))


def replaced(old, new, **settings):
    return replace_data(Project(as_file(old), Settings(target="y", **settings)), as_file(new))


def told(project):
    return " ".join(notice.text for notice in project.table.notices)


def shuffled(frame):
    return frame.sample(frac=1, random_state=1)


def place(frame, old_index):
    return list(frame.index).index(old_index) + 1


def test_rows_left_out_or_held_back_are_found_by_their_content():
    old = correlated(N, 3)
    new = shuffled(old.drop([0, 1])).iloc[:, ::-1]
    project = replaced(old, new, drop_rows=[2, 8], judged_rows=pack_rows(np.arange(20)))
    assert project.settings.drop_rows == (place(new, 7),)
    assert set(new.index[unpack_rows(project.settings.judged_rows)]) == set(range(2, 20))
    assert "2 rows removed" in told(project)
    assert "old row 2, left out by hand, was not found" in told(project)


def test_a_corrected_row_is_recognised_by_its_other_cells():
    old = correlated(N, 3)
    new = old.copy()
    new.loc[7, ["x1", "y"]] /= 10
    new = shuffled(new)
    project = replaced(old, new, drop_rows=8)
    assert project.settings.drop_rows == (place(new, 7),)
    assert f"2 cells changed (x1 and y; row {place(new, 7)})" in told(project)
    assert "may be fit to put back" in told(project)


def test_a_row_of_a_design_is_recognised_though_no_cell_is_its_own():
    old = pd.DataFrame([(a, b, (a + b) % 3) for a in range(5) for b in range(5)], columns=["a", "b", "y"])
    new = shuffled(old.assign(y=old.y.where(old.index != 7, 1)))
    assert replaced(old, new, drop_rows=8).settings.drop_rows == (place(new, 7),)


@pytest.mark.parametrize("labels", [[f"well {i}" for i in range(N)], np.arange(1, N + 1)])
def test_a_row_measured_anew_is_found_by_its_label(labels):
    old = correlated(N, 3).assign(sample=labels)
    new = old.copy()
    new.loc[7, ["x0", "x1", "x2", "y"]] = [1.5, 2.5, 3.5, 4.5]
    new = shuffled(new)
    assert replaced(old, new, drop_rows=8).settings.drop_rows == (place(new, 7),)


def test_a_counter_that_was_numbered_anew_misleads_nothing():
    old = correlated(N, 3).assign(row=np.arange(1, N + 1))
    new = old.drop(7).assign(row=np.arange(1, N))
    project = replaced(old, new, drop_rows=[8, 20])
    assert project.settings.drop_rows == (19,)
    assert "cell" not in told(project)


def test_position_alone_finds_no_row():
    old = correlated(N, 3).assign(row=np.arange(1, N + 1))
    new = (old * 3 + 0.123).assign(row=old.row)
    project = replaced(old, new, drop_rows=8)
    assert project.settings.drop_rows == ()
    assert "none of them recognised" in told(project)


def test_the_settings_follow_the_columns_and_what_lapses_is_said():
    old = correlated(N, 4).assign(site=list("ABCD") * 10, mass=np.arange(N) % 7 + 1.5)
    new = old.drop(columns="x3").rename(columns={"x0": "X0"}).assign(extra=old.x1**3)
    new = new[new.site != "D"]
    project = replaced(
        old,
        new,
        exclude="x2",
        log="mass",
        squares="x0",
        products=[("x1", "x3")],
        references={"site": "D"},
        renames={"x0": "Heat", "x3": "Gone"},
        filters=["x0<9", "site!=D"],
        controls=["x3", "x0²"],
        groups={"pair": ["x0", "x1"], "lost": ["x3"]},
    )
    data = prepare_with(project.table, project.settings)
    assert data.term_names == ("X0", "x1", "site", "mass", "X0²")
    assert (data.label("X0²"), data.recipe.cleaning.logged) == ("Heat²", ("mass",))
    assert project.settings.controls == ("X0²",)
    assert project.settings.groups == (("pair", ("X0", "x1")),)
    assert project.settings.filters == ("X0<9",)
    for words in [
        "from the model: x3",
        "not in the model: extra",
        "term x1×x3",
        "level D of site",
        "group lost",
    ]:
        assert words in told(project)


def test_a_guessed_target_stays_and_a_missing_one_is_named():
    old = correlated(N, 2)
    project = Project(as_file(old))
    assert replace_data(project, old.assign(z=old.y**2)).settings.target == "y"
    with pytest.raises(InputError, match="lacks the target 'y'"):
        replace_data(project, old.drop(columns="y"))


def test_what_a_selection_chose_from_follows_the_new_spelling():
    old = correlated(N, 3)
    before = {"features_before": ["x0", "x1", "x2"], "squares_before": "x1", "products_before": ["x0", "x2"]}
    settings = replaced(old, old.rename(columns=str.upper), features="x0", **before).settings
    assert settings.features_before == ("X0", "X1", "X2")
    assert settings.squares_before == ("X1",)
    assert settings.products_before == (("X0", "X2"),)
