"""What one cell of a lab's table holds: a number in any usual spelling, a gap, a date or text."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from itertools import islice


class Kind(IntEnum):
    EMPTY = 0
    NUMBER = 1
    GAP = 2  # a word that stands for no number: n.d., <0.01, #DIV/0!
    DATE = 3
    TEXT = 4


_GROUP = "['’ \u00a0\u202f\u2009]"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?)[$€£¥]? ?(?P<body>\d{{1,3}}(?:{_GROUP}\d{{3}})+(?:[.,]\d+)?|\d[\d.,]*(?<!,)|[.,]\d+)"
    r"(?:(?:[eEdDqQ]| ?[x×·*] ?10\^)(?P<power>[-+]?\d+)|(?<=\d{4})(?P<bare>[-+]\d{3}))?\s?[%‰$€£¥]?",
    re.ASCII,
)
_PLAIN = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?", re.ASCII)
_UNSURE = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{3})(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}")
_GAP = re.compile(
    r"[-+]?(?:n[./]? ?[adm]\.?|nan|inf(?:inity)?|null|nil|none|missing|b\.?d\.?l?\.?|lo[dq]|err(?:or)?|ovf"
    r"|<na>|[-–—.?*_/]+|#[a-z/0 ]+[!?]|#n/?[av]|#+|err:\d+|1\.#\w+|[<>≤≥]=? ?(?:[\d.,]+\S*|lo[dq]|dl))",
    re.IGNORECASE,
)
_DATE = re.compile(
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?|\d{4}-\d\d|\d{8}(?=[ T])"
    r"|(?:\d\d?[- ])?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[- ](?:\d\d?,? )?\d{2,4})"
    r"(?:,?[ T]+\d\d?:\d\d.*)?|\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?",
    re.IGNORECASE,
)
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # as East Asian keyboards type ASCII
_SIGNS = str.maketrans("−–\u00a0\u202f", "--  ") | _FULL_WIDTH


def _match(cell: str) -> re.Match[str] | None:
    cell = cell.strip().translate(_SIGNS).removeprefix("'")
    if cell[:1] == "(" and cell[-1:] == ")":  # an accountant's minus
        cell = "-" + cell[1:-1]
    return _NUMBER.fullmatch(cell)


def _mark(body: str) -> str | None:
    """The decimal mark that these digits prove, or None if they prove none."""
    marks = [character for character in body if character in ".,"]
    if not marks or _UNSURE.fullmatch(body):
        return None
    if len(set(marks)) == 1 and len(marks) > 1:
        return "," if marks[0] == "." else "."
    return marks[-1]


def to_number(cell: str, decimal: str = ".") -> float:
    """The cell's number, or NaN. `decimal` settles only the likes of 1,234."""
    if not (match := _match(cell)):
        return math.nan
    body = match["body"]
    power = match["power"] or match["bare"]  # Fortran drops the E before three digits
    if match["bare"] and "." not in body:  # an identifier, such as 2020-001
        return math.nan
    if power:  # a mantissa has no thousands
        decimal = "," if "," in body else "."
    whole, _, fraction = body.partition(_mark(body) or decimal)
    if re.search("[.,]", fraction) or (re.search("[.,]", whole) and not _THOUSANDS.fullmatch(whole)):
        return math.nan
    return float(f"{match['sign']}{re.sub('[^0-9]', '', whole)}.{fraction}0e{power or 0}")


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> Kind:
    cell = cell.strip()
    if not cell:
        return Kind.EMPTY
    if _PLAIN.fullmatch(cell) or not math.isnan(to_number(cell)):
        return Kind.NUMBER
    return Kind.GAP if _GAP.fullmatch(cell) else Kind.DATE if _DATE.fullmatch(cell) else Kind.TEXT


def proven_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that most of the first telling cells prove, if any does."""
    marks = (
        _mark(match["body"]) for cell in cells if kind_of(cell) == Kind.NUMBER and (match := _match(cell))
    )
    votes = Counter(islice(filter(None, marks), 41))
    return votes.most_common(1)[0][0] if votes else None


def unsure_cell(cells: Iterable[str]) -> str | None:
    """The first cell whose mark may be a decimal mark or may group thousands."""
    return next(
        (c.strip() for c in cells if (m := _match(c)) and not m["power"] and _UNSURE.fullmatch(m["body"])),
        None,
    )
