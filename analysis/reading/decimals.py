"""The decimal mark of a file. It comes from the file's own numbers, never from the system's language."""

from dataclasses import dataclass

from softmode.analysis.messages import Notice
from softmode.analysis.notice_kinds import NoticeKind
from softmode.analysis.reading.cells import Grid, has_unsure_mark, is_number, proven_mark
from softmode.analysis.reading.layout import Layout
from softmode.analysis.reading.table import Doubt
from softmode.analysis.settings import Reading


@dataclass(frozen=True)
class Marks:
    of_file: str
    by_column: list[str]
    doubt: Doubt | None = None
    notices: tuple[Notice, ...] = ()

    @classmethod
    def everywhere(cls, mark: str, width: int) -> Marks:
        return cls(mark, [mark] * width)


def find_marks(grid: Grid, layout: Layout, reading: Reading) -> Marks:
    if reading.decimal:
        return Marks.everywhere(reading.decimal, layout.width)
    body = grid[layout.start :]
    columns = [
        [row[column].strip() for row in body if is_numeric and column < len(row)]
        for column, is_numeric in enumerate(layout.numeric)
    ]
    proven = [proven_mark(cells) for cells in columns]
    if not any(proven):
        return _unproven_marks(columns, layout, reading.separator)
    mark = "," if proven.count(",") > proven.count(".") else "."
    return Marks(mark, [own or mark for own in proven])


def _unproven_marks(columns: list[list[str]], layout: Layout, separator: str | None) -> Marks:
    """No cell settles it: all are whole numbers, or the likes of 1,234."""
    commas = [","] * layout.width
    numbers = [cell for cells in columns for cell in cells if is_number(cell)]
    all_alike = all("," in cell and has_unsure_mark(cell) for cell in numbers)
    if numbers and all_alike and separator != "," and sum(layout.numeric) > 1:
        # The other reading would scale every number alike, which changes no weight.
        text = f"Every number is like '{numbers[0]}'; the comma is read as a decimal mark, not as grouping thousands."
        return Marks(",", commas, notices=(Notice(NoticeKind.DECIMAL_MARK, text),))

    mark = "."
    for name, cells in zip(layout.names, columns, strict=True):
        unsure = next(filter(has_unsure_mark, cells), None)
        if unsure is None:
            continue
        has_whole_numbers = any(cell.lstrip("-").isdigit() and len(cell) > 1 for cell in cells)
        # Semicolons come with decimal commas; commas as separators come with decimal points.
        if separator == ";" and not has_whole_numbers:
            mark = "," if "," in unsure else mark
        elif separator == ";" or ("," in unsure and separator != ","):
            place = f" in column {name}" if name else ""
            message = (
                f"'{unsure}'{place} may be a decimal or a number in the thousands; choose the decimal mark."
            )
            return Marks(",", commas, Doubt(message, Reading.decimal))
    return Marks.everywhere(mark, layout.width)
