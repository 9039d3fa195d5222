"""How an analysis declares its outputs. Each is a function of the results, and may raise `Unavailable`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import pandas as pd

from softmode.analysis.pipeline.results import Results

type Block = dict[str, object]  # of the JSON
type Blocks = Mapping[str, Callable[[Results], object]]
type Columns = dict[str, object]  # of a table

_NAME_COLUMNS = ("feature", "term", "group")  # their cells are names; a term in no group is its own


@dataclass(frozen=True)
class Numbers:
    """A table of results. Its name is that of its CSV file."""

    name: str
    build: Callable[[Results], pd.DataFrame]

    def labelled(self, results: Results) -> pd.DataFrame:
        """For people: with labels in place of the names of features and terms."""
        frame = self.build(results)
        if not results.settings.renames:
            return frame
        data = results.data
        if frame.index.name in _NAME_COLUMNS:
            frame = frame.rename(index=data.label)
        for column in _NAME_COLUMNS:
            if column in frame.columns and column not in data.table.columns:
                frame = frame.assign(**{column: frame[column].map(data.label)})
        has_a_column_for_each = set(data.features) <= set(frame.columns) or set(data.term_names) <= set(
            frame.columns
        )
        return frame.rename(columns=data.label) if has_a_column_for_each else frame


def numbers(build: Callable[[Results], pd.DataFrame]) -> Numbers:
    """Make a function such as `weights_table` the table `weights`."""
    return Numbers(build.__name__.removesuffix("_table"), build)


class Part(StrEnum):
    """The paragraphs of the report's methods, in their order."""

    DATA = "Data"
    MODEL = "Model"
    PREDICTION = "Prediction"
    INTERPRETATION = "Interpretation"


@dataclass(frozen=True, kw_only=True)
class Analysis:
    json: Blocks = field(default_factory=dict)  # by top-level key
    tables: Sequence[Numbers] = ()
    terminal: Callable[[Results], list[str]] = lambda results: []  # paragraphs that `analyze` prints
    methods: Callable[[Results], list[str]] = lambda results: []  # sentences for the report
    part: Part = Part.INTERPRETATION  # where those sentences go


def by_feature(results: Results, columns: Columns) -> pd.DataFrame:
    """Of columns in the data's order: a table in the order that is shown."""
    return pd.DataFrame(columns, pd.Index(results.data.features, name="feature")).iloc[results.order]


def shown_features(results: Results) -> list[str]:
    return [results.data.features[j] for j in results.order]
