"""A sheet's cells as its user sees them: merged cells, percentages, durations and formulas."""

import datetime
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from statistics import median

from softmode.analysis.messages import Notice, count, listing
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.reading.cells import is_number, to_number
from softmode.analysis.reading.markup import Area, Markup, Place, places_in
from softmode.analysis.reading.table import Doubt, Table, is_missing
from softmode.analysis.settings import Reading

type Values = list[list[object]]

RECALCULATE = "open the workbook in Excel or LibreOffice and save it"


@dataclass(frozen=True)
class Sheet:
    values: Values
    uncalculated: list[Place]  # formulas with no stored value
    has_durations: bool


def as_seen(values: Values, merged: list[Area], markup: Markup | None) -> Sheet:
    """Changes `values` in place. `markup` is None for the formats that are not XML."""
    if markup is None:
        _match_percent_text(values)
        markup = Markup()
    for row, column in _within(values, markup.percentages):
        values[row][column] = _as_percentage(values[row][column])
    has_durations = _durations_to_seconds(values, markup.durations)
    for area in [*merged, *markup.merged]:
        _spread(values, area)
    return Sheet(values, markup.uncalculated, has_durations)


def with_notices(table: Table, sheet: Sheet, *, is_chosen: bool) -> Table:
    notices = []
    doubt = table.doubt
    if sheet.has_durations:
        notices.append(Notice(NoticeKind.DURATIONS, "Durations are read as seconds."))
    if sheet.uncalculated:
        problem = describe_uncalculated(sheet)
        notices.append(Notice(NoticeKind.UNCALCULATED, f"{problem}, so are read as missing; {RECALCULATE}."))
        empty = [name for name, column in table.columns.items() if is_missing(column).all()]
        if empty and not is_chosen:
            message = f"{problem}, which leaves {listing(empty)} empty; {RECALCULATE}, or choose this sheet as it is."
            doubt = Doubt(message, Reading.sheet)
    return replace(table, notices=(*table.notices, *notices), doubt=doubt)


def describe_uncalculated(sheet: Sheet) -> str:
    row, column = sheet.uncalculated[0]
    cells = count(len(sheet.uncalculated), "cell")
    return f"The formulas in {cells}, from row {row + 1} of column {column + 1}, have no stored value"


def _within(values: Values, places: Iterable[Place]) -> Iterator[Place]:
    return ((row, column) for row, column in places if row < len(values) and column < len(values[row]))


def _as_percentage(cell: object) -> object:
    """The cell that shows 42% holds 0.42. It is read as 42, like the text."""
    if isinstance(cell, bool) or not isinstance(cell, int | float):
        return cell
    return float(f"{100 * cell:.15g}")  # 100 × 0.07 is not quite 7


def _match_percent_text(values: Values) -> None:
    """Where formats are unknown, numbers a hundred times smaller than the text 43% beside them are percentages."""
    for column, cells in enumerate(zip(*values, strict=True)):
        texts = [cell for cell in cells if isinstance(cell, str) and cell.rstrip().endswith("%")]
        written = [abs(to_number(text)) for text in texts if is_number(text)]
        stored = [abs(cell) for cell in cells if isinstance(cell, float)] if written else []
        if stored and 10 * median(stored) < median(written):  # 10 is halfway from 1 to 100, as ratios go
            for row in values:
                row[column] = _as_percentage(row[column])


def _durations_to_seconds(values: Values, formatted: list[Place]) -> bool:
    """A time of day is a duration too if its format says so, or if its column holds other durations."""
    rows = [row for row in values if datetime.timedelta in map(type, row)]
    columns = {
        place for row in rows for place, cell in enumerate(row) if isinstance(cell, datetime.timedelta)
    }
    places = [*formatted, *((row, column) for column in columns for row in range(len(values)))]
    is_found = False
    for row, column in _within(values, places):
        cell = values[row][column]
        if isinstance(cell, datetime.time):
            cell = datetime.datetime.combine(datetime.date.min, cell) - datetime.datetime.min
        if isinstance(cell, datetime.timedelta):
            values[row][column] = cell.total_seconds()
            is_found = True
    return is_found


def _spread(values: Values, area: Area) -> None:
    """A merged cell holds its value in every row. Text stays in its first column, or a title would name them all."""
    (top, left), (bottom, right) = area
    if top >= len(values) or left >= len(values[top]):
        return
    value = values[top][left]
    last_column = left if isinstance(value, str) else min(right, len(values[top]) - 1)
    for row, column in places_in(((top, left), (min(bottom, len(values) - 1), last_column))):
        values[row][column] = value
