"""A file with several tables: sheets, runs or blocks. One is chosen, or those with the same columns are stacked."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd

from softmode.analysis import limits
from softmode.analysis.messages import InputError, Notice, count, listing, unknown
from softmode.analysis.names import find_name
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.reading.cells import as_text
from softmode.analysis.reading.column_types import text_column
from softmode.analysis.reading.table import AmbiguousReading, Column, Table, unique_names
from softmode.analysis.settings import Reading

_FEWEST_LONE_NUMBERS = 10  # rows; with fewer, a single column of numbers is a list of settings


def offered(tables: Mapping[str, Table], noun: str, chosen: str | None) -> Table:
    """The chosen table. With no choice, the likeliest, with the rest as its `other_sheets`."""
    if list(tables) == [""]:
        return tables[""]
    stacks = stack_titles({title: list(table.columns) for title, table in tables.items()}, noun)
    stack_of = {title: stack for stack, members in stacks.items() for title in members}
    titles = (*tables, *stacks)

    def titled(title: str, table: Table) -> Table:
        reading = replace(table.reading, sheet=title)
        is_minor = table.is_minor or not is_substantial(table)
        return replace(
            table, reading=reading, sheets=titles, stack=stack_of.get(title, ""), is_minor=is_minor
        )

    if chosen is not None:
        title = title_meant(chosen, titles, noun)
        if title in stacks:
            return titled(title, _stacked({member: tables[member] for member in stacks[title]}, noun))
        return titled(title, tables[title])
    candidates = [titled(title, table) for title, table in tables.items()]
    first, *others = sorted(candidates, key=lambda table: table.is_minor)
    return replace(first, other_sheets={other.reading.sheet or "": other for other in others})


def only_one(fitting: Sequence[Table]) -> Table:
    """Of the tables that have the columns that were asked for, the one that is meant; else ask."""
    likely = [table for table in fitting if not table.is_minor] or fitting[:1]
    first = likely[0]
    if len(likely) > 1:
        titles = listing(f"'{table.reading.sheet}'" for table in likely)
        stack = f", or '{first.stack}' to stack them" if first.stack else ""
        raise AmbiguousReading(
            f"The file holds several tables: {titles}; choose one{stack}.", first, Reading.sheet
        )
    if first.doubt:
        raise AmbiguousReading(first.doubt.message, first, first.doubt.setting)
    return first


def title_meant(chosen: str, titles: Sequence[str], noun: str) -> str:
    """A title; or one apart from case; or a place among them, counted from 1."""
    if (title := find_name(chosen, titles)) is not None:
        return title
    places = {str(place): title for place, title in enumerate(titles, 1)}
    if chosen in places:
        return places[chosen]
    raise InputError(str(unknown(chosen, titles, noun)), Reading.sheet)


def distinct_titles(titles: list[str], noun: str) -> list[str]:
    """These, if each table has one of its own; else 'run 1', 'run 2' and so on."""
    if len(set(filter(None, titles))) == len(titles):
        return titles
    return [f"{noun} {number}" for number in range(1, len(titles) + 1)]


def stack_titles(names_by_title: Mapping[str, Sequence[str]], noun: str) -> dict[str, list[str]]:
    """Each set of tables with the same columns, under a title such as 'all runs' or 'runs like run 2'."""
    titles_by_names = defaultdict(list)
    for title, names in names_by_title.items():
        titles_by_names[tuple(names)].append(title)
    return {
        f"all {noun}s" if len(members) == len(names_by_title) else f"{noun}s like {members[0]}": members
        for members in titles_by_names.values()
        if len(members) > 1
    }


def with_origin(table: Table, sizes: Mapping[str, int], noun: str) -> Table:
    """A stack, with a first column that says which of its tables each row came from."""
    name = unique_names([*table.columns, noun])[-1]
    codes = np.repeat(np.arange(len(sizes)), list(sizes.values()))
    titles: pd.Index = pd.Index(list(sizes))
    origin = pd.Categorical.from_codes(codes, titles)
    text = f"{count(len(sizes), noun)} with the same columns are stacked; the column '{name}' says which is which."
    return replace(
        table,
        columns={name: origin, **table.columns},
        labels=(name, *table.labels),
        notices=(Notice(NoticeKind.STACKED, text), *table.notices),
    )


def is_substantial(table: Table) -> bool:
    """Not some remarks that happen to hold a number or two."""
    has_columns = sum(map(table.is_numeric, table.columns)) >= 2
    is_long = table.n_rows >= _FEWEST_LONE_NUMBERS and len(table.columns) >= 2
    return table.n_rows >= limits.MIN_ROWS and (has_columns or is_long)


def _stacked(tables: Mapping[str, Table], noun: str) -> Table:
    first = next(iter(tables.values()))
    columns = {name: _joined([table.columns[name] for table in tables.values()]) for name in first.columns}
    notices = [notice for table in tables.values() for notice in table.notices]
    all_lines = {title: table.lines for title, table in tables.items() if table.lines}
    if all_lines and len({lines.source for lines in all_lines.values()}) == 1:
        lines = reduce(lambda upper, lower: upper.joined(lower), all_lines.values())
    else:
        lines = None
        for title, each in all_lines.items():
            notices += [replace(notice, text=f"{title}: {notice.text}") for notice in each.notices()]
    stack = replace(
        first,
        columns=columns,
        notices=tuple(notices),
        lines=lines,
        doubt=next((table.doubt for table in tables.values() if table.doubt), None),
        is_minor=False,
    )
    return with_origin(stack, {title: table.n_rows for title, table in tables.items()}, noun)


def _joined(columns: list[Column]) -> Column:
    if all(isinstance(column, np.ndarray) for column in columns):
        return np.concatenate(columns)
    return text_column([as_text(cell) for column in columns for cell in np.asarray(column, object)])
