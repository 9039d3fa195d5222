"""What became of each line of a file: it is data, it names the columns, or a notice counts it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from softmode.analysis.arrays import Array
from softmode.analysis.messages import Notice, count, listing
from softmode.analysis.notice_kinds import NoticeKind

_MOST_TEXTS = 2000  # nobody reads more of the lines that were left out
_LONGEST_TEXT = 200
_LONGEST_QUOTE = 30


class Use(StrEnum):
    DATA = "data"
    NAMES = "column names"
    UNITS = "units"
    HEADER = "more of the header"
    ABOVE = "above the table"
    BELOW = "below the table"
    REMARK = "remark"
    OTHER_TEXT = "other text"
    REPEATED_HEADER = "repeated header"
    SUMMARY = "totals or statistics"
    CUT_SHORT = "cut short"
    OTHER_TABLE = "another table"
    BLANK = "blank"


_USES = list(Use)
# How a notice words the lines that are not read, after "3 lines".
_LEFT_OUT = {
    Use.ABOVE: "above the table",
    Use.HEADER: "more of the header",
    Use.REMARK: "of remarks",
    Use.OTHER_TEXT: "of other text",
    Use.REPEATED_HEADER: "repeating the header",
    Use.SUMMARY: "of totals or statistics",
    Use.CUT_SHORT: "cut short",
    Use.BELOW: "below the table",
    Use.OTHER_TABLE: "of other tables",
    Use.BLANK: "left blank",
}
_WORTH_QUOTING = (Use.REMARK, Use.SUMMARY, Use.BELOW)


@dataclass(frozen=True)
class Stretch:
    """Neighbouring lines with the same use. They count from 1."""

    first: int
    last: int
    use: Use
    text: str  # of the first line, where it was kept

    @property
    def span(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}–{self.last}"


@dataclass(frozen=True, eq=False)
class Lines:
    """The use of each line of a text, or of each row of a sheet."""

    uses: Array  # for each line, an index into `Use`
    texts: Mapping[int, str]  # by index, for the first lines that are not data
    stray_quotes: tuple[int, ...] = ()  # the lines with a quotation mark that nothing closes
    noun: str = "line"
    source: str = ""  # the title of its sheet, in a workbook

    def having(self, use: Use) -> Array:
        return self.uses == _USES.index(use)

    def with_uses(self, indices_by_use: Mapping[Use, Sequence[int]]) -> Lines:
        uses = self.uses.copy()
        for use, indices in indices_by_use.items():
            uses[list(indices)] = _USES.index(use)
        return replace(self, uses=uses)

    @property
    def n_left_out(self) -> int:
        return int(sum(self.having(use).sum() for use in _LEFT_OUT))

    def stretches(self) -> Iterator[Stretch]:
        """Runs of lines with one use. A line whose text was kept stands alone."""
        is_start = np.diff(self.uses, prepend=-1) != 0
        is_start[list(self.texts)] = True
        starts = np.flatnonzero(is_start).tolist()
        for start, stop in zip(starts, [*starts[1:], len(self.uses)], strict=True):
            yield Stretch(start + 1, stop, _USES[self.uses[start]], self.texts.get(start, ""))

    def within(self, start: int, n_lines: int) -> Lines:
        """These lines as part of a longer file, whose other lines hold other tables."""
        uses = np.full(n_lines, _USES.index(Use.OTHER_TABLE), np.int8)
        uses[start : start + len(self.uses)] = self.uses
        texts = {start + index: text for index, text in self.texts.items()}
        stray_quotes = tuple(start + index for index in self.stray_quotes)
        return replace(self, uses=uses, texts=texts, stray_quotes=stray_quotes)

    def followed_by(self, use: Use, text: str) -> Lines:
        uses = np.append(self.uses, np.int8(_USES.index(use)))
        return replace(self, uses=uses, texts={**self.texts, len(self.uses): _shortened(text, _LONGEST_TEXT)})

    def joined(self, other: Lines) -> Lines:
        """The lines of two tables of the same file, once they are stacked."""
        uses = np.where(self.having(Use.OTHER_TABLE), other.uses, self.uses)
        texts = {**other.texts, **self.texts}
        return replace(self, uses=uses, texts=texts, stray_quotes=self.stray_quotes + other.stray_quotes)

    def notices(self) -> list[Notice]:
        notices = self._left_out_notices()
        if self.stray_quotes:
            places = listing((f"{index + 1:,}" for index in self.stray_quotes), 3)
            text = f'A quotation mark (") that is never closed is ignored: {self.noun} {places}.'
            notices.append(Notice(NoticeKind.STRAY_QUOTE, text))
        return notices

    def _left_out_notices(self) -> list[Notice]:
        """Blank lines around a table are no loss, so they alone get no notice."""
        left_out = {use: np.flatnonzero(self.having(use)) for use in _LEFT_OUT}
        left_out = {use: indices for use, indices in left_out.items() if len(indices)}
        if not left_out or (list(left_out) == [Use.BLANK] and not self._lie_amid_data(left_out[Use.BLANK])):
            return []
        clauses = [self._clause(use, indices) for use, indices in left_out.items()]
        return [Notice(NoticeKind.SKIPPED_ROWS, f"Not read as data: {listing(clauses, len(clauses))}.")]

    def _lie_amid_data(self, indices: Array) -> bool:
        data = np.flatnonzero(self.having(Use.DATA))
        return bool(len(data) and ((indices > data[0]) & (indices < data[-1])).any())

    def _clause(self, use: Use, indices: Array) -> str:
        """Such as: 2 lines of remarks (14, 90: '# paused')."""
        runs = np.split(indices + 1, np.flatnonzero(np.diff(indices) > 1)[:3] + 1)
        spans = [str(run[0]) if len(run) == 1 else f"{run[0]}–{run[-1]}" for run in runs[:3]]
        place = ", ".join(spans) + (", …" if len(runs) > 3 else "")
        text = self.texts.get(int(indices[0]), "")
        if text and use in _WORTH_QUOTING:
            place += f": '{_shortened(text, _LONGEST_QUOTE)}'"
        return f"{count(len(indices), self.noun)} {_LEFT_OUT[use]} ({place})"


class Ledger:
    """Collects the uses of lines while a table is read. A later entry overrules an earlier one."""

    def __init__(self) -> None:
        self._entries: list[tuple[Array | Sequence[int] | int, Use]] = []
        self._texts: dict[int, str] = {}

    def enter(self, index: int, use: Use, text: str = "") -> None:
        self._entries.append((index, use))
        text = " ".join(text[: 2 * _LONGEST_TEXT].split())
        if text and use != Use.BLANK and len(self._texts) < _MOST_TEXTS:
            self._texts[index] = _shortened(text, _LONGEST_TEXT)

    def enter_all(self, indices: Array | Sequence[int], use: Use) -> None:
        self._entries.append((indices, use))

    def closed(self, n_lines: int, otherwise: Use) -> Lines:
        uses = np.full(n_lines, _USES.index(otherwise), np.int8)
        for indices, use in self._entries:
            uses[indices] = _USES.index(use)
        return Lines(uses, self._texts)


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
