"""The numbers behind a figure: tables of results, and those few that depend on the view."""

import pandas as pd

from softmode.analysis.pipeline.pins import pin, pins_frame
from softmode.analysis.pipeline.results import Results
from softmode.analysis.pipeline.tables import TABLES
from softmode.analysis.pipeline.toy_study import study
from softmode.widgets.figures.scatter import columns_of, pair_of
from softmode.widgets.figures.view import View


def numbers(name: str, results: Results, view: View) -> pd.DataFrame:
    if name == "compare":
        return pins_frame([pin(results), *view.pins])
    if name == "toy":
        return study(view.toy).data.to_frame().rename_axis("row")
    if name == "scatter":
        columns = {each: results.data.raw(columns_of(results).index(each)) for each in pair_of(results, view)}
        return pd.DataFrame(columns, pd.Index(results.data.rows + 1, name="row"))
    return TABLES[name](results)
