"""What one cell of a lab's table holds: a number in any usual spelling, a gap, a date or text."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from itertools import islice

type Grid = list[list[str]]


class Kind(IntEnum):
    """Whole numbers, so that an array can hold them. The kinds from DATE up are words."""

    EMPTY = 0
    NUMBER = 1
    GAP = 2  # a word that stands for no number: n.d., <0.01, #DIV/0!
    DATE = 3
    TEXT = 4


# Missing in a column of any type. Case matters: Na is sodium, and Nan is a name.
NO_VALUE = frozenset(
    ["", "NA", "na", "N/A", "n/a", "NaN", "nan", "NAN", "NULL", "null", "#N/A", "<NA>", "?", "."]
)
_ELEMENTS = ("Na", "Nd")  # spelt like "not available" and "not detected"

_NUMBER = re.compile(
    r"""
    (?P<sign>[-+]?) [$€£¥]? [ ]?
    (?P<digits>
        \d{1,3} (?:['’ \u2009]\d{3})+ (?:[.,]\d+)?      # 1 234,5 and 1'234.5
      | \d[\d.,]* (?<!,)
      | [.,]\d+
    )
    (?:
        (?P<letter> [eEdDqQ] | [ ]?[x×·*][ ]?10\^ ) (?P<power>[-+]?\d+)
      | [ED][ ] (?P<blank_power>\d\d)                   # old Fortran writes a blank for the plus sign
      | (?<=\d{4}) (?P<bare_power>[-+]\d{3})            # Fortran drops the E before three digits
    )?
    \s? [%‰$€£¥]?
    """,
    re.ASCII | re.VERBOSE,
)
_PLAIN_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?", re.ASCII)
_DECIMAL_OR_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_THOUSANDS = re.compile(
    r"""
      [1-9]\d{0,2} ([.,])\d{3} (?:\1\d{3})*
    | [1-9]\d? (?:,\d\d)+ ,\d{3}                        # as in India: 12,34,567
    """,
    re.VERBOSE,
)
_GAP = re.compile(
    r"""
    [-+]?
    (?:
        n[./]?[ ]?[adm]\.? | nan | inf(?:inity)? | null | nil | none | missing | <na>
      | b\.?d\.?l?\.? | lo[dq] | [<>≤≥]=?[ ]?(?:[\d.,]+\S*|lo[dq]|dl)       # beyond a limit of detection
      | err(?:or)? | ovf | 1\.\#\w+                                         # from programs
      | \#[a-z/0 ]+[!?] | \#n/?[av] | \#+ | err:\d+                         # from spreadsheets
      | [-–—.?*_/]+
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_DATE = re.compile(
    r"""
    (?:
        \d{4}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)? | \d{4}-\d\d | \d{8}(?=[ T])
      | (?:\d\d?[- ])? (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? [- ] (?:\d\d?,?[ ])? \d{2,4}
    )
    (?: ,?[ T]+ \d\d?:\d\d.* )?
    | \d\d?:\d\d (?::\d\d(?:[.,]\d+)?)? (?:[ ]?[ap]m)?                      # a time of day alone
    """,
    re.IGNORECASE | re.VERBOSE,
)
_FAILURE = re.compile(
    r"\b(?:no|not|off|fail\w*|lost|broken|invalid|dead|skipped|error|cannot)\b", re.IGNORECASE
)
_REMARK = re.compile(r"(?:#|%|!|//)(?!\d+$|[0-9A-Fa-f]{6}$)")  # not a sample called #3, nor a colour
_RULE = re.compile(r"[#%]?\s*(?:[-=_:+ ]{3,})?")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # as East Asian keyboards type ASCII
_TO_ASCII = str.maketrans("−–\u00a0\u202f", "--  ") | _FULL_WIDTH
_VOTING_CELLS = 41  # enough to outvote a few typing slips; odd, so that there is no tie


def as_text(cell: object) -> str:
    """A cell of any type as trimmed text, with accents in one spelling."""
    if cell is None:
        return ""
    if not isinstance(cell, float):
        return unicodedata.normalize("NFC", str(cell).strip())
    if math.isnan(cell):
        return ""
    return f"{cell:.0f}" if cell.is_integer() else repr(float(cell))


def to_number(cell: str, decimal: str = ".") -> float:
    """The cell's number, or NaN. `decimal` settles only the likes of 1,234."""
    match = _match_number(cell)
    if match is None or _is_identifier(match):
        return math.nan
    digits = match["digits"]
    power = _power(match)
    if power:  # a mantissa has no thousands
        decimal = "," if "," in digits else "."
    whole, _, fraction = digits.partition(_proven_mark(digits) or decimal)
    if _has_mark(fraction) or (_has_mark(whole) and not _THOUSANDS.fullmatch(whole)):
        return math.nan
    whole = re.sub("[^0-9]", "", whole)
    return float(f"{match['sign']}{whole}.{fraction}0e{power or 0}")


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> Kind:
    cell = cell.strip()
    if not cell:
        return Kind.EMPTY
    if _PLAIN_NUMBER.fullmatch(cell) or not math.isnan(to_number(cell)):
        return Kind.NUMBER
    if _GAP.fullmatch(cell) and cell not in _ELEMENTS:
        return Kind.GAP
    return Kind.DATE if _DATE.fullmatch(cell) else Kind.TEXT


def is_number(cell: str) -> bool:
    return kind_of(cell) == Kind.NUMBER


def is_word(cell: str) -> bool:
    return kind_of(cell) >= Kind.DATE


def tell_of_failure(cells: Iterable[str]) -> bool:
    """Whether these cells all say why there is no number, as against naming columns."""
    return all(_FAILURE.search(cell) for cell in cells)


def count_numbers(row: Iterable[str]) -> int:
    return sum(map(is_number, row))


def pattern_of(cell: str) -> str:
    """The cell with each run of digits as 0, so that S1 and S12 are alike."""
    return re.sub(r"\d+", "0", cell.strip())


def is_remark(row: list[str]) -> bool:
    """Whether a row starts with a comment sign, as against an error such as #DIV/0!."""
    first = row[0].strip() if row else ""
    is_unit = first == "%" and len(row) > 1
    return bool(_REMARK.match(first)) and kind_of(first) != Kind.GAP and not is_unit


def is_rule(row: list[str]) -> bool:
    """Whether a row is blank, or a line drawn across the table."""
    return row.count("%") < 2 and all(_RULE.fullmatch(cell.strip()) for cell in row)  # not units


def is_blank(row: list[str]) -> bool:
    return not any(cell.strip() for cell in row)


def proven_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that most of the first telling cells prove, if any does."""
    matches = (_match_number(cell) for cell in cells if is_number(cell))
    marks = (_proven_mark(match["digits"]) for match in matches if match)
    votes = Counter(islice(filter(None, marks), _VOTING_CELLS))
    return votes.most_common(1)[0][0] if votes else None


def has_unsure_mark(cell: str) -> bool:
    """Whether the mark in this cell may be a decimal mark or may group thousands."""
    match = _match_number(cell)
    return bool(match and not _power(match) and _DECIMAL_OR_THOUSANDS.fullmatch(match["digits"]))


def _match_number(cell: str) -> re.Match[str] | None:
    cell = cell.strip().translate(_TO_ASCII).removeprefix("'")
    if cell.startswith("(") and cell.endswith(")"):  # an accountant's minus
        cell = "-" + cell[1:-1]
    elif cell.endswith("-"):  # a mainframe's minus
        cell = "-" + cell[:-1]
    return _NUMBER.fullmatch(cell)


def _power(match: re.Match[str]) -> str | None:
    return match["power"] or match["blank_power"] or match["bare_power"]


def _is_identifier(match: re.Match[str]) -> bool:
    """Fortran's exponents follow a decimal point. Without one, 2020-001 and the well 1D2 are names."""
    if _has_mark(match["digits"]):
        return False
    if match["bare_power"] or match["blank_power"]:
        return True
    return match["letter"] in ("d", "D", "q", "Q") and match["power"].isdigit()


def _has_mark(digits: str) -> bool:
    return "." in digits or "," in digits


def _proven_mark(digits: str) -> str | None:
    """The decimal mark that these digits prove, or None if they prove none."""
    marks = [character for character in digits if character in ".,"]
    if not marks or _DECIMAL_OR_THOUSANDS.fullmatch(digits):
        return None
    if len(marks) > 1 and len(set(marks)) == 1:  # a mark that repeats groups thousands
        return "," if marks[0] == "." else "."
    return marks[-1]
