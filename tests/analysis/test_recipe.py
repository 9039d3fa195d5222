"""A recipe is fitted once, and gives new rows the values that the fitted rows had."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from softmode.analysis import InputError, prepare, read_pasted
from softmode.analysis.dataset.subsets import take_rows, take_terms


def as_file(frame):
    return read_pasted(frame.to_csv(index=False))


def runs(n=60):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "dose": rng.lognormal(size=n),
            "T": rng.normal(300, 5, n),
            "site": rng.choice(["north", "south", "west"], n),
            "oven": rng.choice([1, 2, 3], n),
        }
    )
    return frame.assign(y=rng.lognormal(size=n))


CHOICES = {
    "log": ["dose", "y"],
    "categories": "oven",
    "squares": "T",
    "products": [("dose", "site")],
    "references": {"site": "south"},
}


def test_the_fitted_rows_get_the_same_values_in_any_order_of_columns_and_rows():
    frame = runs()
    data = prepare(frame, "y", **CHOICES)
    new = data.recipe.apply(frame.iloc[[7, 3], ::-1].rename(columns={"dose": "DOSE"}))
    assert_allclose(new.values(), data.values[[7, 3], :-1], atol=1e-12)
    assert_allclose(new.measured, frame.y[[7, 3]])
    assert_allclose(data.recipe.target_in_own_units(data.values[:, -1]), frame.y)


def test_a_row_that_cannot_be_computed_keeps_its_place_and_says_why():
    frame = runs()
    frame.loc[[0, 1], "T"] = -9999
    recipe = prepare(as_file(frame), "y", **CHOICES).recipe
    new = frame.iloc[10:17, :-1].reset_index(drop=True)
    new.loc[1, "T"] = np.nan
    new.loc[2, "site"] = "east"
    new.loc[3, "dose"] = 0
    new.loc[4, "dose"] = -9999  # proven in T
    new.loc[5, "site"] = None
    applied = recipe.apply(new)
    assert list(applied.reasons[1:6]) == [
        "T is missing.",
        "site is 'east', a level that the model has not seen.",
        "dose is zero or negative, so it has no logarithm.",
        "dose is missing.",
        "site is missing.",
    ]
    assert list(np.flatnonzero(applied.usable)) == [0, 6]
    assert list(np.isfinite(applied.values()).all(axis=1)) == list(applied.usable)
    assert applied.measured is None


def test_a_missing_column_is_named_and_its_namesake_does_not_stand_in():
    frame = runs().assign(t=np.arange(60.0) ** 2)
    recipe = prepare(frame, "y", exclude="t").recipe
    with pytest.raises(InputError, match="lacks the column 'T'"):
        recipe.apply(frame.drop(columns="T"))


def test_levels_match_between_numbers_and_text():
    frame = runs()
    padded = frame.assign(oven=frame.oven.map("{:02}".format))
    for fitted, new in [(frame, padded), (padded, frame)]:
        data = prepare(fitted, "y", categories="oven")
        assert_allclose(data.recipe.apply(new).values(), data.values[:, :-1], atol=1e-12)


def test_a_numeric_column_that_arrives_as_text_loses_only_its_words():
    frame = runs()
    data = prepare(frame, "y")
    new = data.recipe.apply(frame.head(2).assign(T=[repr(float(frame["T"][0])), "hot"]))
    assert_allclose(new.values()[0], data.values[0, :-1], atol=1e-12)
    assert new.reasons[1] == "T is missing, or not a number."


def test_other_units_are_pointed_out():
    fitted = read_pasted("T,y\nK,g\n300,1\n310,3\n320,2\n330,5\n")
    new = prepare(fitted, "y").recipe.apply(read_pasted("T,y\n°C,g\n20,1\n30,3\n40,2\n"))
    assert "T is in °C here and in K in the model" in new.notices[0].text


def test_a_part_of_a_data_set_keeps_a_recipe_that_gives_its_values():
    frame = runs()
    data = prepare(frame, "y", **CHOICES)
    part = take_terms(take_rows(data, np.arange(20, 60)), [4, 2])
    assert part.features == ("T²", "site=north", "site=west")
    assert part.recipe.needed_columns == ["T", "site"]
    assert_allclose(part.recipe.apply(frame[["site", "T"]][20:]).values(), part.values[:, :-1], atol=1e-12)


def test_terms_know_their_levels_parents_and_labels():
    data = prepare(runs(), "y", renames={"site": "Field site", "T": "Heat"}, units={"T": "K"}, **CHOICES)
    terms = {term.name: term for term in data.terms}
    assert (terms["site"].reference, terms["site"].levels) == ("south", ("north", "west"))
    assert (terms["T²"].parents, terms["T²"].label, terms["T²"].unit) == (("T", "T"), "Heat²", "K²")
    assert terms["dose×site"].levels == ("north", "west")
    assert data.label("dose×site=west") == "dose×Field site=west"
