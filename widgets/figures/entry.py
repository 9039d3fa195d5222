"""How a figure declares itself, and how it holds a plot that is not there yet."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from softmode.analysis.messages import Unavailable
from softmode.analysis.pipeline.declaration import Numbers
from softmode.analysis.pipeline.results import Pending, Results
from softmode.widgets.figures.view import View
from softmode.widgets.plotting.spec import Figure, Plot

type Builder = Callable[[Results, View], Plot]


@dataclass(frozen=True)
class Entry:
    name: str  # of its panel, its help page and its exported file
    title: str
    draw: Callable[[Results, View], Figure]
    tables: tuple[Numbers, ...] = ()  # its numbers, the main table first
    view_table: Callable[[Results, View], pd.DataFrame] | None = None  # for numbers that follow the view
    is_exported: Callable[[Results, View], bool] = lambda results, view: True  # by Export all
    # If not, its panel gives its room to the others. It should read only results that come at once.
    applies: Callable[[Results], bool] = lambda results: True

    @property
    def table_names(self) -> list[str]:
        names = [table.name for table in self.tables]
        return [self.name, *names] if self.view_table else names

    def numbers(self, table_name: str, results: Results, view: View) -> pd.DataFrame:
        if self.view_table and table_name == self.name:
            return self.view_table(results, view)
        return next(table for table in self.tables if table.name == table_name).labelled(results)


def attempt(key: str, build: Callable[[], Plot]) -> Plot:
    """The plot or, under the title `key`, why there is none."""
    try:
        return replace(build(), key=key)
    except Unavailable as error:
        return Plot(key, key=key, note=error.reason)
    except Pending:
        return Plot(key, key=key, note="Not worked out yet", pending=True)


def attempts(results: Results, view: View, builders: Mapping[str, Builder]) -> list[Plot]:
    return [attempt(key, partial(build, results, view)) for key, build in builders.items()]


def has_target(results: Results) -> bool:
    return results.data.target is not None


def has_ols(results: Results) -> bool:
    return has_target(results) and not results.modes.needs_ridge
