"""A renamed column is shown by its label wherever people read, and keeps its name in the JSON."""

from dataclasses import fields, is_dataclass

import numpy as np
import pytest
from samples import correlated

from softmode.analysis import Settings, to_json
from softmode.analysis.dataset.tables import as_table
from softmode.analysis.pipeline.engine import Engine
from softmode.analysis.pipeline.outputs import available_tables, methods_by_part, terminal_text
from softmode.widgets.catalogue import FIGURES
from softmode.widgets.figures.view import View

NAMES = {"x0": "aa_q7", "x1": "bb_w7", "x2": "cc_e7z", "kind": "dd_r7", "y": "ee_t7"}
LABELS = dict(zip(NAMES.values(), ["Heat", "Flow", "Mass", "Site", "Yield"], strict=True))


@pytest.fixture(scope="module")
def results():
    frame = correlated(80, 3, 0.97).assign(kind=list("ab") * 40)
    frame["x2"] = np.exp(frame.x2)
    frame.loc[3, "x1"] = np.nan
    settings = Settings(
        target="ee_t7", renames=LABELS, squares="aa_q7", log="cc_e7z", groups="clusters", n_resamples=20
    )
    return Engine().on_demand(as_table(frame.rename(columns=NAMES)), settings)


def texts_in(part):
    if isinstance(part, str):
        return [part]
    if is_dataclass(part):
        return texts_in([getattr(part, field.name) for field in fields(part) if field.name != "key"])
    if isinstance(part, list | tuple):
        return [text for item in part for text in texts_in(item)]
    return []


def assert_no_name_in(text):
    assert [name for name in LABELS if name in text] == []


@pytest.mark.parametrize("name", FIGURES)
def test_figures(results, name):
    assert_no_name_in(" ".join(texts_in(FIGURES[name].draw(results, View()))))


def test_the_terminal_the_methods_and_the_main_tables(results):
    tables = available_tables(results)
    main = [
        tables[name].to_csv() for name in ("coefficients", "weights", "verdict", "importance", "correlation")
    ]
    for text in (terminal_text(results), " ".join(methods_by_part(results).values()), *main):
        assert "Heat" in text
        assert_no_name_in(text)


def test_the_json_keeps_the_names(results):
    document = to_json(results)
    assert document["features"] == ["aa_q7", "bb_w7", "cc_e7z", "dd_r7=b", "aa_q7²"]
    assert [row["feature"] for row in document["verdict"]] == document["features"]
    assert document["target"] == "ee_t7"
