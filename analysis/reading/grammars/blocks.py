"""Named rows that a grammar has found among a file's lines, and the tables that are made of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from softmode.analysis import limits
from softmode.analysis.arrays import in_batches
from softmode.analysis.messages import InputError
from softmode.analysis.reading.body import joined, named_columns
from softmode.analysis.reading.cells import is_word
from softmode.analysis.reading.delimited import read_frame
from softmode.analysis.reading.layout import Layout, fitted
from softmode.analysis.reading.lines import Ledger, Lines, Use
from softmode.analysis.reading.parts import Part, to_part
from softmode.analysis.reading.several import distinct_titles, offered, stack_titles, title_meant, with_origin
from softmode.analysis.reading.survey import NO_TABLE
from softmode.analysis.reading.table import NO_SEPARATOR, Table
from softmode.analysis.settings import Reading
from softmode.analysis.work import checkpoint, parallel

_CELLS_PER_PART = 400_000
_MOST_OFFERED = 30  # nobody chooses among more runs than this
_FEWEST_ALIGNED_ROWS = 5  # of one length, to show that a shorter one was cut
_LINES_PER_CHECKPOINT = 50_000


@dataclass
class Block:
    names: list[str]  # "" where a column has none
    header_lines: list[int]
    title: str = ""
    units: list[str] = field(default_factory=list)
    numeric: list[bool] | None = None  # None: as the first row suggests
    separator: str = " "
    rows: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # those that the rows came from
    short_lines: list[int] = field(default_factory=list)

    def add(self, index: int, row: str) -> None:
        """Take a line of cells with spaces between them, if it has one for each name."""
        if index % _LINES_PER_CHECKPOINT == 0:
            checkpoint()
        n_cells = len(row.split())
        if n_cells == len(self.names) and '"' not in row:
            self.rows.append(row)
            self.lines.append(index)
        elif 0 < n_cells < len(self.names):
            self.short_lines.append(index)

    def add_cells(self, indices: Sequence[int], cells: Sequence[str]) -> None:
        """Take a row whose cells may hold anything."""
        if len(self.rows) % _LINES_PER_CHECKPOINT == 0:
            checkpoint()
        self.separator = NO_SEPARATOR
        quoted = ['"' + cell.replace('"', '""') + '"' if '"' in cell else cell for cell in cells]
        self.rows.append(NO_SEPARATOR.join(quoted))
        self.lines += indices


def read_blocks(
    blocks: list[Block], lines: list[str], reading: Reading, noun: str = "table", *, stacks: bool = False
) -> Table:
    """The chosen block, or the first with the others on offer. With `stacks`, like blocks are stacked unasked."""
    by_title = _titled([block for block in blocks if block.rows], noun)
    _drop_unfinished_row(next(reversed(by_title.values())), lines)
    account = _account(list(by_title.values()), lines)
    reading = Reading(sheet=reading.sheet, encoding=reading.encoding, value_codes=reading.value_codes)
    if len(by_title) == 1:
        return _table(next(iter(by_title.values())), account, replace(reading, sheet=None))

    members_of = stack_titles({title: block.names for title, block in by_title.items()}, noun)
    titles = (*by_title, *members_of)
    are_tiny = all(len(block.rows) < limits.MIN_ROWS for block in by_title.values())

    def table_titled(title: str) -> Table:
        own = replace(reading, sheet=title)
        if title in by_title:
            return _table(by_title[title], account, own)
        members = {member: by_title[member] for member in members_of[title]}
        table = _table(_merged(list(members.values())), account, own)
        return with_origin(table, {member: len(block.rows) for member, block in members.items()}, noun)

    if reading.sheet is not None:
        return replace(table_titled(title_meant(reading.sheet, titles, noun)), sheets=titles)
    candidates = list(by_title)
    if stacks or are_tiny or len(by_title) > _MOST_OFFERED:
        stacked = {member for members in members_of.values() for member in members}
        candidates = [*members_of, *(title for title in by_title if title not in stacked)]
    table = offered({title: table_titled(title) for title in candidates}, noun, None)
    others = {title: replace(other, sheets=titles) for title, other in table.other_sheets.items()}
    return replace(table, sheets=titles, other_sheets=others)


def _titled(blocks: list[Block], noun: str) -> dict[str, Block]:
    if not blocks:
        raise InputError(NO_TABLE)
    titles = distinct_titles([block.title for block in blocks], noun)
    return dict(zip(titles, blocks, strict=True))


def _drop_unfinished_row(block: Block, lines: list[str]) -> None:
    """A program that was stopped may have written half of its last number. Aligned rows show that."""
    *earlier, last = block.rows[-_FEWEST_ALIGNED_ROWS - 1 :]
    lengths = {len(row.rstrip()) for row in earlier}
    are_aligned = len(earlier) == _FEWEST_ALIGNED_ROWS and len(lengths) == 1 and "  " in earlier[0].strip()
    ends_file = block.separator == " " and block.lines[-1] == len(lines) - 1
    if are_aligned and ends_file and len(last.rstrip()) < min(lengths):
        block.rows.pop()
        block.short_lines.append(block.lines.pop())


def _account(blocks: list[Block], lines: list[str]) -> Lines:
    """The use of each line, with every block counted as some other table."""
    ledger = Ledger()
    for block in blocks:
        ledger.enter_all(block.lines, Use.OTHER_TABLE)
    for index in np.flatnonzero(ledger.closed(len(lines), Use.BLANK).having(Use.BLANK)).tolist():
        if lines[index].strip():
            ledger.enter(index, Use.OTHER_TEXT, lines[index])
    for block in blocks:
        ledger.enter_all([*block.header_lines, *block.short_lines], Use.OTHER_TABLE)
    return ledger.closed(len(lines), Use.BLANK)


def _merged(blocks: list[Block]) -> Block:
    return replace(
        blocks[0],
        header_lines=[index for block in blocks for index in block.header_lines],
        rows=[row for block in blocks for row in block.rows],
        lines=[index for block in blocks for index in block.lines],
        short_lines=[index for block in blocks for index in block.short_lines],
    )


def _table(block: Block, account: Lines, reading: Reading) -> Table:
    width = len(block.names)
    limits.check_table(len(block.rows), width)
    numeric = block.numeric or [not is_word(cell) for cell in block.rows[0].split()]
    step = max(1, _CELLS_PER_PART // width)

    def parse(rows: list[str]) -> Part:
        frame = read_frame("\n".join(rows) + "\n", numeric, block.separator, ".")
        return to_part(frame.iloc[:, :-1], numeric, ["."] * width)

    body = joined(parallel(parse, in_batches(block.rows, step)), width)
    has_names = any(block.names)
    table = named_columns(body, Layout(0, None, block.names, fitted(block.units, width), numeric))
    uses = {Use.NAMES: block.header_lines, Use.DATA: block.lines, Use.CUT_SHORT: block.short_lines}
    return replace(
        table, lines=account.with_uses(uses), reading=replace(reading, header_row=None if has_names else 0)
    )
